from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from netscli.core.errors import InvalidInput
from netscli.core.ports import parse_ports, ports_by_protocol
from netscli.core.targets import parse_host
from netscli.core.top_ports import ranked, top_ports


def test_services_are_ports_in_any_case() -> None:
    assert parse_ports("SSH, https,netbios-ssn,80-81") == [22, 80, 81, 139, 443]
    assert parse_ports(["domain", "http-alt", "rtsp"]) == [53, 554, 8080]


def test_an_unknown_service_gets_the_nearest() -> None:
    with pytest.raises(InvalidInput, match=r"'htps' is not a port.*Did you mean 'https'"):
        parse_ports("htps")


@pytest.mark.parametrize("text", ["nas:ssh", "10.0.0.1:SSH", "[fd00::1]:ssh"])
def test_a_host_takes_a_service_for_its_port(text: str) -> None:
    assert parse_host(text).port == 22


@pytest.mark.parametrize(
    ("text", "ports"),
    [
        ("-", range(1, 65_536)),
        ("65533-", [65_533, 65_534, 65_535]),
        ("-3", [1, 2, 3]),
        ("65535-,22, -2", [1, 2, 22, 65_535]),
        ("80 - 81", [80, 81]),
    ],
)
def test_a_range_may_leave_out_either_end(text, ports):
    assert parse_ports(text) == list(ports)


def test_a_negative_number_is_no_range():
    with pytest.raises(InvalidInput, match="out of range"):
        parse_ports([-80])


def test_a_protocol_lasts_until_the_next_or_the_end_of_its_item():
    assert ports_by_protocol(["21,u:53,ntp,T: 22,U:161", 80], "tcp") == {
        "tcp": [21, 22, 80],
        "udp": [53, 123, 161],
    }
    assert ports_by_protocol("53,T:22", "udp") == {"tcp": [22], "udp": [53]}


def test_udp_is_never_taken_for_tcp():
    with pytest.raises(InvalidInput, match="Write U:snmp"):
        ports_by_protocol("snmp", "tcp")
    with pytest.raises(InvalidInput, match="without T: or U:"):
        parse_ports("U:53")


@given(st.lists(st.sampled_from(["T:", "U:", "ssh", "7", "0", "65535", *"-,: "]), max_size=6))
def test_any_list_gives_ports_in_order_or_a_message(pieces):
    with suppress(InvalidInput):
        for ports in ports_by_protocol("".join(pieces), "tcp").values():
            assert ports == sorted(set(ports))
            assert 1 <= ports[0] <= ports[-1] <= 65_535


def test_the_ranking_is_long_enough_and_is_filled_past_its_end():
    tcp, udp = ranked("tcp"), ranked("udp")
    assert len(tcp) >= 1000
    assert len(udp) >= 100
    assert {22, 80, 443, 445, 3389, 9100} <= set(top_ports(20, tcp))
    assert len(set(top_ports(3000, tcp))) == 3000
