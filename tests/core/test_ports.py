import pytest

from netscli.core.errors import InvalidInput
from netscli.core.ports import parse_ports
from netscli.core.targets import parse_host


def test_services_are_ports_in_any_case() -> None:
    assert parse_ports("SSH, https,netbios-ssn,80-81") == [22, 80, 81, 139, 443]
    assert parse_ports(["domain", "http-alt", "rtsp"]) == [53, 554, 8080]


def test_an_unknown_service_gets_the_nearest() -> None:
    with pytest.raises(InvalidInput, match=r"'htps' is not a port.*Did you mean 'https'"):
        parse_ports("htps")


@pytest.mark.parametrize("text", ["nas:ssh", "10.0.0.1:SSH", "[fd00::1]:ssh"])
def test_a_host_takes_a_service_for_its_port(text: str) -> None:
    assert parse_host(text).port == 22
