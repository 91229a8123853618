"""`trace`, as a person or a script meets it."""

import pytest

from tests.network.hosts import require
from tests.network.paths import Chain


def test_a_trace_names_its_hops_and_gives_the_mtu(lab, netscli):
    found = netscli("trace far --resolve --json").json
    assert (found["ip"], found["reached"], found["path_mtu"]) == (lab.far.ip, True, 1500)
    assert [hop["hostname"] for hop in found["hops"]] == ["router.office.test", "far.office.test"]


def test_a_port_typed_with_the_host_is_traced_by_tcp(lab, netscli):
    assert "in 1 hop, by TCP port 443" in netscli("trace https://web:443/").out


def test_a_trace_that_falls_short_says_why_and_fails(spare, netscli):
    chain = Chain(spare, 2)
    with chain.client.entered():
        shown = netscli(f"trace {chain.server.ip} --max-hops 2", status=1).out
    assert "within the limit of 2 hops" in shown


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flags", "protocol", "port"),
    [("-I", "icmp", None), ("-T", "tcp", 80), ("-T -p 443", "tcp", 443), ("-U", "udp", 53)],
)
def test_traceroutes_flags_give_traceroutes_hops(spare, netscli, flags, protocol, port):
    require("traceroute")
    chain = Chain(spare, 1)
    for host in chain.hops:
        host.sysctl("ipv4/icmp_ratemask", 0)
    line = f"-4 -n -m 5 -w 1 {flags} {chain.server.ip}"
    theirs = chain.client.run("traceroute", *line.split()).splitlines()[1:]
    with chain.client.entered():
        found = netscli(f"trace {line} --json").json
    assert [hop["ip"] for hop in found["hops"]] == [row.split()[1] for row in theirs]
    assert (found["protocol"], found.get("port")) == (protocol, port)


@pytest.mark.slow
def test_with_n_no_name_is_asked_for_and_6_chooses_the_address(lab, netscli):
    with lab.router.count("udp dport 53") as questions:
        found = netscli(f"trace -n {lab.far.ip} --json").json
        assert (questions.packets, any(hop.get("hostname") for hop in found["hops"])) == (0, False)
    assert netscli("trace -6 web --json").json["ip"] == lab.web.ipv6
