"""Our reader of mDNS records, against dnspython's writer and against damage."""

import struct
from ipaddress import ip_address

import dns.message
import dns.name
import dns.rdata
import dns.rrset
import pytest
from hypothesis import given
from hypothesis import strategies as st

from netscli.core.protocols.mdns_records import (
    AddressRecord,
    PointerRecord,
    Response,
    ServiceRecord,
    TextRecord,
    parse_response,
)
from tests.core.scanners.test_discovery_parsers import PRINTER, damaged

# Without capitals, since a compressed name takes the case of the one that it points to.
usual = st.sampled_from(["local", "_tcp", "hub v2.1"])
labels = (usual | st.text("az9 .\\\0é家", min_size=1, max_size=9)).map(str.encode)
names = st.lists(labels, max_size=5).map(lambda parts: dns.name.Name([*parts, b""]))


def spelt(name):
    return b".".join(name.labels).decode() or "."


@st.composite
def records(draw):
    """One as dnspython holds it, and what we should make of it."""
    name, target, ttl = draw(names), draw(names), draw(st.sampled_from([0, 120, 2**31 - 1]))
    ip, port = draw(st.ip_addresses()), draw(st.integers(0, 0xFFFF))
    text = bytes([len(entry := draw(st.binary(max_size=40)))]) + entry
    head = spelt(name), not ttl
    kind, data, ours = draw(
        st.sampled_from([
            ("A" if ip.version == 4 else "AAAA", str(ip), AddressRecord(*head, ip.packed)),
            ("PTR", str(target), PointerRecord(*head, spelt(target))),
            ("SRV", f"1 2 {port} {target}", ServiceRecord(*head, spelt(target), port)),
            ("TXT", rf"\# {len(text)} {text.hex()}", TextRecord(*head, text)),
            ("MX", f"1 {target}", None),
        ])
    )  # fmt: skip
    return dns.rrset.from_rdata(name, ttl, dns.rdata.from_text("IN", kind, data)), ours


def response_of(*answers):
    return struct.pack("!6H", 0, 0x8400, 0, len(answers), 0, 0) + b"".join(answers)


def answer(kind, data, name=b"\1a\0"):
    return name + struct.pack("!HHIH", kind, 0x8001, 120, len(data)) + data


WHOLE = answer(1, ip_address("10.0.0.4").packed)
ITS_RECORD = AddressRecord("a.", False, ip_address("10.0.0.4").packed)


@given(names, st.lists(records(), max_size=4), st.integers(0, 4))
def test_records_are_read_as_dnspython_wrote_them(asked, written, split):
    message = dns.message.make_response(dns.message.make_query(asked, "PTR"))
    rrsets = [rrset for rrset, _ in written]
    message.answer, message.additional = rrsets[:split], rrsets[split:]
    expected = [ours for _, ours in written if ours]
    assert parse_response(message.to_wire(max_size=9000)) == Response(expected, is_whole=True)


@given(damaged(PRINTER) | st.binary(max_size=80).map(PRINTER[:12].__add__))
def test_a_damaged_response_gives_only_well_formed_records(packet):
    for record in parse_response(packet).records:
        assert record.name.endswith(".")
        assert len(record.name) < 255
        assert not isinstance(record, AddressRecord) or len(record.address) in (4, 16)


@given(st.integers(0, len(PRINTER) - 1))
def test_a_response_cut_anywhere_keeps_its_first_records_and_is_not_whole(length):
    cut = parse_response(PRINTER[:length])
    assert not cut.is_whole
    assert cut.records == parse_response(PRINTER).records[: len(cut.records)]


@pytest.mark.parametrize(
    "bad",
    [
        pytest.param(answer(1, bytes(16)), id="address of the wrong size"),
        pytest.param(answer(12, b"\xc0\x19"), id="pointer to itself"),
        pytest.param(answer(12, b"\1b\xc0\x19"), id="endless name"),
        pytest.param(answer(12, b"\xff\xff"), id="pointer past the end"),
        pytest.param(answer(12, b"\x80\x0c"), id="reserved label type"),
        pytest.param(answer(12, b"\1b"), id="name longer than its record"),
        pytest.param(answer(33, b"\0"), id="service with no port"),
    ],
)
def test_a_bad_record_does_not_hide_the_next(bad):
    assert parse_response(response_of(bad, WHOLE)) == Response([ITS_RECORD], is_whole=False)


def test_nothing_is_read_beyond_the_largest_packet_allowed():
    packet = response_of(WHOLE, answer(16, bytes(9000)), WHOLE)
    assert parse_response(packet) == Response([ITS_RECORD], is_whole=False)


def test_the_known_answers_in_a_query_are_not_announcements():
    assert parse_response(bytes(4) + PRINTER[4:]).records == []
