"""The rarer link types and the tunnels give the addresses and ports that tshark finds."""

import struct
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from netscli.core.capture.headers import dissect, layer_by_layer
from tests.capture.files import ethernet, ipv4, section, timed_pcap, udp
from tests.capture.packets import Talk
from tests.capture.test_reading import rows_of
from tests.capture.traffic import tshark
from tests.capture.verdicts import analysed, ours
from tests.network.hosts import require

FRAME = Talk(client=("10.7.0.1", 40_000), server=("10.7.0.2", 81)).up("R")
IP, SNAP = FRAME[14:], b"\xaa\xaa\3\0\0\0\x08\0"
WIFI = b"\x08\x01" + bytes(22) + SNAP + IP
PACKETS = [
    (105, WIFI),
    (105, b"\x88\x03" + bytes(30) + SNAP + IP),  # QoS, with four addresses.
    (127, struct.pack("<2xHI", 8, 0) + WIFI),
    (119, struct.pack("<II136x", 0x44, 144) + WIFI),
    (163, struct.pack("!II56x", 0x80211001, 64) + WIFI),
    (192, struct.pack("<2xHI", 8, 105) + WIFI),
    (258, struct.pack("<III96x", 108, 1, 1) + FRAME),
    (104, b"\x0f\0\x08\0" + IP),
    (50, b"\xff\3\0\x21" + IP),
    (9, b"\x21" + IP),
    (51, struct.pack("!BBHHH", 0x11, 0, 1, len(IP) + 2, 0x21) + IP),
    (117, b"\x3d\2" + bytes(62) + IP),
    (239, b"\2\0\0\0" + struct.pack("<HH4xHH", 8, 1, 4 + len(IP), 9) + IP),
    (101, ipv4(udp(4789, b"\x08\0\0\0\0\0\7\0" + FRAME))),
    (101, ipv4(udp(6081, b"\0\0\x65\x58\0\0\7\0" + FRAME))),
    (101, ipv4(udp(2152, struct.pack("!BBHI", 0x30, 255, len(IP), 7) + IP))),
    (101, ipv4(b"\x10\0\x88\xbe\0\0\0\1\x10" + bytes(7) + FRAME, 47)),
    (101, ipv4(b"\x10\0\x22\xeb\0\0\0\1\x20" + bytes(11) + FRAME, 47)),
]


def test_each_link_and_tunnel_leads_to_the_packet_that_tshark_finds(tmp_path):
    (path := tmp_path / "a").write_bytes(section(PACKETS))
    assert tshark(path, "tcp.srcport", "tcp.dstport") == [["40000", "81"]] * len(PACKETS)
    found = [(row.source, row.source_port, row.destination_port) for row in rows_of(path)]
    assert found == [("10.7.0.1", 40_000, 81)] * len(PACKETS)


@given(st.integers(0, 53), st.binary(max_size=2), st.integers(50, 60))
def test_the_short_cut_for_plain_tcp_reads_what_the_long_way_does(at, new, size):
    frame = Talk().up("A", b"abcdef")
    data = (frame[:at] + new + frame[at + len(new) :])[:size]
    assert dissect(1, 60, data) == layer_by_layer(1, 60, data)


def test_other_traffic_on_a_tunnels_port_stays_a_datagram():
    for port in (4789, 6081, 2152):
        data = ethernet(ipv4(udp(port, b"hello, world" * 9)))
        assert dissect(1, len(data), data).destination_port == port


def test_encrypted_wifi_is_said_to_be_unchecked(tmp_path):
    (path := tmp_path / "a").write_bytes(section([(105, b"\x08\x41" + WIFI[2:])]))
    assert analysed(path).warnings == ["1 encrypted Wi-Fi frame could not be checked."]


@pytest.mark.parametrize("kind", ["pcapng", "nsecpcap", "modpcap"])
def test_a_file_rewritten_by_editcap_has_the_same_findings(tmp_path, kind):
    require("editcap")
    (path := tmp_path / "a").write_bytes(timed_pcap([(0, Talk().up("S")), (2, FRAME)]))
    subprocess.run(["editcap", "-F", kind, path, tmp_path / "b"], check=True, timeout=60)
    assert ours(tmp_path / "b") == {"unanswered_syn": [1], "tcp_reset": [2]}


@given(st.sampled_from(PACKETS), st.integers(0, 60), st.binary(max_size=4), st.integers(0, 200))
def test_a_damaged_link_header_gives_no_ports_that_the_packet_lacks(packet, at, new, size):
    link_type, data = packet
    data = (data[:at] + new + data[at + len(new) :])[:size]
    found = dissect(link_type, len(data), data)
    assert found.source_port is None or found.transport_at + 4 <= len(data)
