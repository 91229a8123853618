"""Hosts, ranges and ports as people type them."""

import itertools
import socket
from contextlib import suppress
from ipaddress import ip_network

import pytest
from hypothesis import given
from hypothesis import strategies as st

from netscli.core.errors import InvalidInput
from netscli.core.ports import parse_ports
from netscli.core.targets import HostSpec, each_target, parse_host, parse_target


@pytest.mark.parametrize(
    ("text", "host", "zone", "port"),
    [
        (" 192.168.1.13\t", "192.168.1.13", None, None),
        ("NAS.Local", "nas.local", None, None),
        ("https://admin:secret@nas:5001/login?next=/", "nas", None, 5001),
        ("nas:22", "nas", None, 22),
        ("[::1]", "::1", None, None),
        ("[fd00::0001]:8080", "fd00::1", None, 8080),
        ("fe80::1%en0", "fe80::1", "en0", None),
        ("http://[fe80::1%25eth0]/", "fe80::1", "eth0", None),
        ("büro.test", "xn--bro-hoa.test", None, None),
        ("3com-switch", "3com-switch", None, None),
    ],
)
def test_a_host_is_read_as_it_was_plainly_meant(text, host, zone, port):
    spec = parse_host(text)
    assert (spec.name or str(spec.address), spec.zone, spec.port) == (host, zone, port)


def test_a_password_in_a_url_is_not_repeated():
    assert parse_host("https://admin:secret@nas/").reading == "Read the URL as the host nas."


@pytest.mark.parametrize(
    ("text", "first", "last", "reading"),
    [
        ("192.168.1.13/29", "192.168.1.8", "192.168.1.15", "as the subnet 192.168.1.8/29"),
        ("10.0.0.0 / 24", "10.0.0.0", "10.0.0.255", None),
        ("10.0.0.0/255.255.255.0", "10.0.0.0", "10.0.0.255", None),
        ("10.0.0.0 255.255.255.252", "10.0.0.0", "10.0.0.3", None),
        ("10.0.0.0  0.0.0.255", "10.0.0.0", "10.0.0.255", None),
        ("10.0.0.7 0.0.0.0", "10.0.0.7", "10.0.0.7", None),
        ("10.0.0.7 255.255.255.255", "10.0.0.7", "10.0.0.7", None),
        ("10.0.0.7 netmask 0xffffff00", "10.0.0.0", "10.0.0.255", "as the subnet 10.0.0.0/24"),
        ("10.0.0.5-20", "10.0.0.5", "10.0.0.20", None),
        ("10.0.0.250 \N{EN DASH} 10.0.1.4", "10.0.0.250", "10.0.1.4", None),
    ],
)
def test_a_range_is_read_as_it_was_plainly_meant(text, first, last, reading):
    span = parse_target(text)
    assert (str(span.first), str(span.last)) == (first, last)
    assert reading in span.reading if reading else span.reading is None


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("010.0.0.1", "no leading zeros"),
        ("10.1", "not a plain IPv4 address"),
        ("-", "No list can be piped in here"),
        ("0x7f.1", "not a plain IPv4 address"),
        ("2130706433", "not a plain IPv4 address"),
        ("10.0.0.256", "0 to 255"),
        ("::ffff:10.0.0.1", "Write 10.0.0.1"),
        ("10.0.0.20-5", "runs backwards"),
        ("10.0.0.0/33", "prefix length"),
        ("10.0.0.0 0.0.255.0", "ones must be adjacent"),
        ("nas:70000", "out of range"),
        ("two words", "not an IP address or a host name"),
        ("nas\0.evil", "not an IP address or a host name"),
        ("", "empty"),
        ("a" * 3000, "the limit is 2,048"),
    ],
)
def test_an_ambiguous_or_broken_target_is_refused_with_the_cause(text, cause):
    with pytest.raises(InvalidInput, match=cause):
        parse_target(text)


@given(st.text() | st.text("0123456789abcdefx.:/-%[]@ \uff11\u3002", max_size=24))
def test_no_name_that_we_accept_is_an_address_to_the_c_library(text):
    with suppress(InvalidInput):
        spec = parse_target(text)
        if isinstance(spec, HostSpec) and spec.name:
            with pytest.raises(OSError):
                socket.inet_aton(spec.name)


@given(st.ip_addresses().filter(lambda address: not getattr(address, "ipv4_mapped", None)))
def test_every_address_survives_being_written_and_read(address):
    assert parse_host(address.exploded).address == address


@pytest.mark.parametrize(
    "ports",
    ["22,80-82", " 80 - 82, 22,", "22 80 81 82 22", "22;80\N{EN DASH}82", [81, "80-82", 22]],
)
def test_ports_are_read_as_they_were_plainly_meant(ports):
    assert parse_ports(ports) == [22, 80, 81, 82]


@pytest.mark.parametrize(
    ("ports", "cause"),
    [("0", "out of range"), ("65536", "out of range"), ("90-80", "80-90"), ("80x", "not a port")],
)
def test_a_bad_port_is_refused_with_the_cause(ports, cause):
    with pytest.raises(InvalidInput, match=cause):
        parse_ports(ports)


@given(st.lists(st.tuples(st.integers(1, 300), st.integers(0, 40))))
def test_port_ranges_give_each_port_once_in_order(spans):
    text = ",".join(f"{first}-{first + extra}" for first, extra in spans)
    expected = {port for first, extra in spans for port in range(first, first + extra + 1)}
    assert parse_ports(text) == sorted(expected)


@given(st.text() | st.text("0123456789,- ", max_size=12))
def test_any_text_gives_real_ports_or_a_message(text):
    with suppress(InvalidInput):
        assert all(1 <= port <= 65_535 for port in parse_ports(text))


@given(st.ip_addresses(v=4), st.integers(8, 31), st.sampled_from(["netmask", "hostmask"]))
def test_a_mask_joins_its_address_however_the_words_are_split(address, length, kind):
    mask = str(getattr(ip_network(f"0.0.0.0/{length}"), kind))
    expected = ["nas", f"{address}/{length}"]
    assert each_target([f"nas,{address} {mask}"]) == expected
    assert each_target(["nas", str(address), mask]) == expected


def test_a_mask_with_no_address_is_no_target():
    with pytest.raises(InvalidInput, match="is a mask"):
        each_target(["nas", "255.255.255.0"])


@pytest.mark.parametrize("read", [parse_ports, each_target])
@pytest.mark.parametrize(
    "given", [["80," * 1_000_000], itertools.repeat("80")], ids=["3MB", "endless"]
)
def test_an_enormous_list_is_refused_with_the_limit(read, given):
    with pytest.raises(InvalidInput, match="the limit"):
        read(given)


def test_every_port_may_be_written_out():
    every = range(1, 65_536)
    assert parse_ports(", ".join(map(str, every))) == parse_ports(every) == list(every)
