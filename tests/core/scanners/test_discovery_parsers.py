"""The ARP, ICMP, mDNS and TXT parsers, against other encoders and against damage."""

import dns.message
import dns.rrset
from hypothesis import given
from hypothesis import strategies as st
from scapy.layers.inet import ICMP, IP
from scapy.layers.l2 import ARP

from netscli.core.protocols import arp, icmp, mdns
from netscli.core.protocols.mdns_records import TYPE_SRV, parse_response
from netscli.core.scanners.dns_sd import MAX_PROPERTIES, Directory, parse_properties

addresses = st.ip_addresses(v=4).map(str)
shorts = st.integers(0, 0xFFFF)


@st.composite
def damaged(draw, packet):
    data = bytearray(packet)
    for _ in range(draw(st.integers(0, 4))):
        data[draw(st.integers(0, len(data) - 1))] = draw(st.integers(0, 255))
    return bytes(data[: draw(st.just(len(data)) | st.integers(0, len(data)))])


def arp_packet(operation, ip, mac):
    return bytes(ARP(op=operation, hwsrc=mac, psrc=ip, pdst="10.0.0.2"))


def in_ip(message, ttl=64):
    return bytes(IP(src="10.0.0.1", dst="10.0.0.2", ttl=ttl, proto=1) / message)


def announcement(*records):
    message = dns.message.Message(0)
    message.flags = 0x8400
    message.answer = [dns.rrset.from_text(name, ttl, "IN", *rest) for name, ttl, *rest in records]
    return message.to_wire()


POINTER = ("_ipp._tcp.local.", 120, "PTR", "Laser._ipp._tcp.local.")
PRINTER = announcement(
    POINTER,
    ("Laser._ipp._tcp.local.", 120, "SRV", "0 0 631 laser.local."),
    ("Laser._ipp._tcp.local.", 120, "TXT", '"ty=Laser" "duplex"'),
    ("laser.local.", 120, "A", "10.0.0.4"),
    ("laser.local.", 120, "AAAA", "fd00::4"),
)
UNREACHABLE = in_ip(bytes(ICMP(type=3, code=13)) + in_ip(ICMP(id=7, seq=9) / b"token"))


def directory_of(*packets):
    directory = Directory()
    for packet in packets:
        for record in parse_response(packet).records:
            directory.add(record)
    return directory


@given(addresses, st.binary(min_size=5, max_size=5), st.binary(max_size=18))
def test_an_arp_reply_gives_its_sender_whatever_the_padding(ip, tail, padding):
    mac = f"02:{tail.hex(':').upper()}"
    assert arp.parse_reply(arp_packet("is-at", ip, mac) + padding) == (ip, mac)
    assert arp.parse_reply(arp_packet("who-has", ip, mac) + padding) is None


@given(damaged(arp_packet("is-at", "10.0.0.1", "02:00:00:00:00:01")))
def test_a_damaged_arp_reply_is_dropped_or_names_one_device(packet):
    if sender := arp.parse_reply(packet):
        assert len(packet) == 28
        assert not int(sender[1][:2], 16) & 1


@given(shorts, shorts, st.binary(max_size=64))
def test_an_echo_request_is_byte_for_byte_what_scapy_builds(identifier, sequence, payload):
    expected = bytes(ICMP(id=identifier, seq=sequence) / payload)
    assert icmp.echo_request(identifier, sequence, payload, ipv6=False) == expected


@given(shorts, shorts, st.binary(max_size=64), st.integers(1, 255))
def test_an_echo_reply_is_read_with_or_without_its_ip_header(identifier, sequence, payload, ttl):
    reply, fields = ICMP(type=0, id=identifier, seq=sequence) / payload, (identifier, sequence)
    assert icmp.parse_echo(bytes(reply), ipv6=False) == icmp.Echo(*fields, payload)
    assert icmp.parse_echo(in_ip(reply, ttl), ipv6=False) == icmp.Echo(*fields, payload, ttl)


def test_an_icmp_error_gives_the_request_that_it_quotes():
    expected = icmp.Echo(7, 9, b"token", error="icmp-prohibited")
    assert icmp.parse_echo(UNREACHABLE, ipv6=False) == expected


@given(damaged(UNREACHABLE) | st.binary(max_size=80), st.booleans())
def test_damaged_icmp_is_dropped_or_read_within_its_bounds(packet, ipv6):
    echo = icmp.parse_echo(packet, ipv6=ipv6)
    assert echo is None or packet.endswith(echo.payload)


def test_an_announcement_gives_a_service_and_a_goodbye_takes_it_away():
    (service,) = directory_of(PRINTER).services()
    assert (service.port, service.addresses) == (631, ["10.0.0.4", "fd00::4"])
    assert service.properties == {"ty": "Laser", "duplex": ""}
    assert directory_of(PRINTER, announcement((POINTER[0], 0, *POINTER[2:]))).services() == []


@given(damaged(PRINTER) | st.binary(max_size=80))
def test_a_damaged_mdns_packet_spoils_neither_later_answers_nor_our_questions(packet):
    for query in mdns.query_packets(directory_of(packet).questions()):
        assert dns.message.from_wire(query).question
    assert 631 in [service.port for service in directory_of(packet, PRINTER).services()]


@given(st.text(min_size=1, max_size=15))
def test_any_instance_name_is_asked_for_as_one_label(label):
    (query,) = mdns.query_packets([(f"{label}._ipp._tcp.local.", TYPE_SRV)])
    (question,) = dns.message.from_wire(query).question
    assert question.name.labels == (label.encode(), b"_ipp", b"_tcp", b"local", b"")


@given(st.dictionaries(st.text("abcXYZ_", min_size=1, max_size=9), st.text("a=é/", max_size=40)))
def test_txt_properties_come_back_as_written(properties):
    entries = [f"{key}={value}".encode() for key, value in properties.items()]
    assert parse_properties(b"".join(bytes([len(each)]) + each for each in entries)) == properties


@given(st.binary(max_size=2000))
def test_any_txt_record_gives_a_bounded_set_of_properties(text):
    properties = parse_properties(text)
    assert len(properties) <= MAX_PROPERTIES
    assert all(len(key) + len(value) <= 255 for key, value in properties.items())
