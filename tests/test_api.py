"""What `netscli.__all__` promises."""

import re
import subprocess
import sys
from ipaddress import ip_network
from pathlib import Path

import pytest

import netscli


def test_every_public_name_exists_and_is_documented():
    page = (Path(__file__).parent.parent / "docs" / "python.md").read_text(encoding="utf-8")
    for name in netscli.__all__:
        assert getattr(netscli, name)
        assert f"`{name}" in page


def test_importing_the_package_loads_nothing_else():
    script = "import netscli, sys; print([m for m in sys.modules if m.startswith('netscli')])"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "['netscli']\n"


def test_the_example_in_the_manual_prints_what_it_shows(lab, capsys):
    page = (Path(__file__).parent.parent / "docs" / "python.md").read_text(encoding="utf-8")
    code, shown = re.findall(r"```(?:python|text)\n(.*?)```", page, re.DOTALL)[:2]
    exec(code, {})
    assert capsys.readouterr().out == shown


def test_each_function_returns_its_rows(lab):
    found = netscli.discover(ip_network("192.168.50.8/30"), exclude="192.168.50.9").value
    assert [(type(host), host.ip) for host in found] == [(netscli.Host, lab.web.ip)]
    assert [port.status for port in netscli.scan("web", 23).value] == ["closed"]
    assert netscli.inspect("web", "22").value.os_hint.family == "Linux"
    assert netscli.ping("public", count=1).value.received == 1
    assert netscli.dns_lookup("nas", "a").value[0].value == lab.walled.ip
    assert netscli.mdns("pdl-datastream", timeout_ms=300).value[0].port == 9100
    assert lab.web.mac in [entry.mac for entry in netscli.arp_table().value]
    assert [each.name for each in netscli.interfaces().value] == ["lo", "lan0"]


def test_the_size_limits_bind_a_script_too(alone):
    with pytest.raises(netscli.Refused, match="the limit is 4,096"):
        netscli.scan("127.0.0.1", "1-5000")
    assert netscli.scan("127.0.0.1", range(1, 5001), max_ports=5000).counts["closed"] == 5000


@pytest.mark.parametrize("nothing", [[], "", " "])
def test_an_empty_target_does_not_mean_the_whole_subnet(alone, nothing):
    with pytest.raises(netscli.InvalidInput, match="empty"):
        netscli.discover(nothing)
