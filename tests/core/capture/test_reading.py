"""Saved files give what tshark finds in them, and damaged ones what they hold."""

import gzip
import struct
import subprocess
import tracemalloc
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from netscli.core.budget import Budget
from netscli.core.capture.listing import read
from netscli.core.errors import InvalidInput
from netscli.core.policy import Policy
from netscli.core.run import Run
from netscli.output import formats
from tests.core.capture.files import block, ethernet, ipv4, ipv6, pcap, section, udp
from tests.core.capture.traffic import tshark
from tests.network.hosts import require

V4, V6 = ipv4(udp()), ipv6(udp())
SYN = struct.pack("!HHIIBBH4x", 1234, 80, 1, 0, 0x50, 2, 9)
LINKS = [
    (1, ethernet(V4)),
    (1, ethernet(b"\0\7\x81\0\0\x08\x86\xdd" + V6, 0x88A8)),
    (1, ethernet(b"\x11\0\0\1\0\x21\0\x21" + V4, 0x8864)),
    (1, ethernet(b"\0\1\0\x40\0\1\1\x40" + V4, 0x8847)),
    (1, ethernet(b"\xaa\xaa\3\0\0\0\x08\0" + V4, 8 + len(V4))),
    (113, bytes.fromhex("0000 0001 0006 02000000000a0000 0800") + V4),
    (276, bytes.fromhex("86dd 0000 00000001 0001 00 06 02000000000a0000") + V6),
    (0, b"\2\0\0\0" + V4),
    (0, b"\0\0\0\x1e" + V6),
    (108, b"\0\0\0\x18" + V6),
    (9, b"\xff\3\0\x21" + V4),
    (228, ipv4(SYN, 6)),
    (229, ipv6(b"\6\0\1\4\0\0\0\0" + SYN, 0)),
    (101, ipv4(udp(payload=bytes(16)), fragment=0x2000)),
    (101, ipv4(bytes(range(16)), fragment=3)),
]
THREE = [ethernet(ipv4(udp(port))) for port in (7, 8, 9)]
FILES = {"pcap": pcap(THREE), "pcapng": section([(1, frame) for frame in THREE])}
FIELDS = (
    "frame.time_epoch frame.len frame.cap_len ip.src ipv6.src arp.src.proto_ipv4 ip.dst ipv6.dst "
    "arp.dst.proto_ipv4 tcp.srcport udp.srcport tcp.dstport udp.dstport icmp.type icmpv6.type "
    "eth.src eth.dst tcp.len"
)


def opened(path, *arguments):
    return read(path, Run(Policy(), Budget(16)), *arguments)


def rows_of(path, *arguments):
    return list(opened(path, *arguments).value.packets)


def assert_as_tshark(rows, path):
    for row, line in zip(rows, tshark(path, *FIELDS.split()), strict=True):
        time = line[0] and line[0][: line[0].index(".") + 7]
        assert [row.timestamp, str(row.length), str(row.captured_length)] == [time, *line[1:3]]
        assert row.source == ("".join(line[3:6]) or line[15].upper())
        assert row.destination == ("".join(line[6:9]) or line[16].upper())
        if icmp_type := "".join(line[13:15]):
            assert row.icmp_type == int(icmp_type)
        else:
            ports = [str(port or "") for port in (row.source_port, row.destination_port)]
            assert ports == ["".join(line[9:11]), "".join(line[11:13])]
            assert not line[17] or "DNS" in row.info or f"len={line[17]}" in row.info.split()


def test_every_public_capture_reads_as_in_tshark(public_data, tmp_path):
    require("mergecap")
    paths = sorted((public_data / "captures").glob("*.pcap*"))
    # Joined for tshark alone, which is slow to start.
    subprocess.run(["mergecap", "-a", "-w", tmp_path / "all", *paths], check=True, timeout=60)
    rows = [row for path in paths for row in rows_of(path)]
    assert len(rows) > 400
    assert_as_tshark(rows, tmp_path / "all")


def test_every_link_type_byte_order_and_clock_of_pcapng_reads_as_in_tshark(tmp_path):
    path = tmp_path / "a.pcapng"
    simple = block("<", 3, struct.pack("<I", len(THREE[0])) + THREE[0])
    path.write_bytes(section(LINKS, "<", 9) + section(LINKS[:1], "<", 128 + 10) + simple)
    assert_as_tshark(rows_of(path), path)
    path.write_bytes(gzip.compress(section(LINKS, ">", 3, 100)))
    assert_as_tshark(rows_of(path), path)


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize(("magic", "fraction"), [(0xA1B2C3D4, "123456"), (0xA1B23C4D, "000123")])
def test_pcap_is_read_in_either_byte_order_and_resolution(tmp_path, order, magic, fraction):
    (path := tmp_path / "a").write_bytes(pcap(THREE, 1, order, magic))
    last = rows_of(path)[2]
    assert (last.timestamp, last.destination_port) == (f"1700000002.{fraction}", 9)


@pytest.mark.parametrize("tunnel", [ipv4(V6, 41), ipv4(b"\x20\0\x86\xddkey!" + V6, 47)])
def test_a_tunnel_shows_its_innermost_packet(tmp_path, tunnel):
    (path := tmp_path / "a").write_bytes(pcap([tunnel], 101))
    assert [(row.source[:4], row.info) for row in rows_of(path)] == [("fd11", "1234 > 9 len=3")]


@pytest.mark.parametrize("kind", FILES)
def test_a_file_cut_inside_its_last_packet_gives_the_others_and_says_so(tmp_path, kind):
    for missing in range(1, len(THREE[2]) + 16):
        (path := tmp_path / "a").write_bytes(FILES[kind][:-missing])
        found = opened(path)
        assert [row.destination_port for row in found.value.packets] == [7, 8]
        assert found.partial
        assert found.warnings == [f"{path} is cut short after 2 whole packets."]


def test_a_cut_gzip_file_gives_what_it_holds(tmp_path):
    (path := tmp_path / "a").write_bytes(gzip.compress(FILES["pcap"], 0)[:-20])
    found = opened(path).value
    assert (len(list(found.packets)), "cut short" in found.error) == (2, True)


def test_a_filter_applies_to_each_link_type_and_keeps_the_numbers(tmp_path):
    (path := tmp_path / "a").write_bytes(section(LINKS))
    assert [row.index for row in rows_of(path, "ip6 and udp port 9")] == [7, 9, 10]
    with pytest.raises(InvalidInput, match="is not valid"):
        opened(path, "inbound")


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("hostile") / "a"


@pytest.mark.slow
@settings(max_examples=300)
@given(
    st.sampled_from(list(FILES.values())),
    st.lists(st.tuples(st.integers(1, 110), st.sampled_from([0, 1, 13, 2**20, 2**30, 2**32 - 4]))),
    st.booleans(),
)
def test_a_hostile_length_allocates_nothing_huge(scratch, original, changes, zipped):
    data = bytearray(original)
    for word, value in changes:
        struct.pack_into("<I", data, word * 4 % (len(data) - 3), value)
    scratch.write_bytes(gzip.compress(data) if zipped else data)
    tracemalloc.start()
    try:
        with suppress(InvalidInput):
            found = opened(scratch).value
            assert len(list(found.packets)) == found.total_packets
        assert tracemalloc.get_traced_memory()[1] < 4 * 2**20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("name", ["json", "yaml", "csv", "md"])
def test_every_format_writes_before_it_has_read_every_packet(tmp_path, name):
    class Enough(Exception):
        pass

    class Head:
        def write(self, text):
            if "10.0.0.1" in text:
                raise Enough

        def writelines(self, lines):
            for line in lines:
                self.write(line)

    (path := tmp_path / "a").write_bytes(pcap(THREE * formats.BATCH))
    capture = opened(path).value
    with pytest.raises(Enough):
        formats.write(name, capture, capture.packets, Head())
    assert next(capture.packets).index <= formats.BATCH + 2
