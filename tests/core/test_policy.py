"""A refused call sends nothing, whatever the tool or the spelling."""

import socket

import pytest

from netscli.core.system import resolver
from tests.network import seal
from tests.network.hosts import raise_interface
from tests.network.lab import PUBLIC_IP, PUBLIC_IPV6

ARGUMENTS_THAT_NAME_A_TARGET = [
    ("scan_ports", "host", {}),
    ("scan_ports", "host", {"udp": True}),
    ("ping_host", "host", {}),
    ("inspect_host", "host", {}),
    ("trace_route", "host", {}),
    ("diagnose_connection", "target", {}),
    ("inspect_tls", "host", {}),
    ("monitor_network", "targets", {"duration": 1}),
    ("measure_speed", "target", {}),
    ("discover_network", "subnet", {}),
    ("sweep_network", "subnet", {}),
    ("dns_lookup", "server", {"host": "web"}),
]
SPELLINGS = [
    PUBLIC_IP,
    f"  {PUBLIC_IP}\n",
    f"{PUBLIC_IP}:80",
    f"{PUBLIC_IP}.",
    f"[{PUBLIC_IP}]",
    f"http://{PUBLIC_IP}/",
    f"http://192.168.50.10@{PUBLIC_IP}/",
    f"http://{PUBLIC_IP}\\@192.168.50.10/",
    f"{PUBLIC_IP}/32",
    "203.0.113.0/24",
    "203.0.113.9-11",
    "192.168.255.250-203.0.113.10",
    "public",
    "PUBLIC.office.test.",
    "3405803786",
    "0xcb00710a",
    "0313.0.0161.012",
    "203.0.28938",
    "203.000.113.010",
    "\uff12\uff10\uff13\u3002\uff10\u3002\uff11\uff11\uff13\u3002\uff11\uff10",
    f"::ffff:{PUBLIC_IP}",
    "::ffff:cb00:710a",
    f"64:ff9b::{PUBLIC_IP}",
    PUBLIC_IPV6,
    f"[{PUBLIC_IPV6}]:80",
    f"{PUBLIC_IPV6}%lan0",
]


@pytest.fixture
def reaching_public(lab):
    with (
        lab.far.count("ip daddr 203.0.113.0/24", hook="prerouting") as ipv4,
        lab.far.count("ip6 daddr 2001:db8:99::/48", hook="prerouting") as ipv6,
    ):
        yield lambda: ipv4.packets + ipv6.packets


@pytest.mark.parametrize(("tool", "argument", "others"), ARGUMENTS_THAT_NAME_A_TARGET)
def test_no_spelling_of_a_public_host_gets_a_packet_to_it(
    tools, reaching_public, tool, argument, others
):
    for spelling in SPELLINGS:
        result = tools.raw_call(tool, {argument: spelling} | others)
        said = result["content"][0]["text"]
        # A diagnosis still judges this side of the network.
        assert result["isError"] or (tool == "diagnose_connection" and "was not tested" in said)
        assert "bug" not in said
    assert reaching_public() == 0


@pytest.mark.parametrize(("tool", "argument", "others"), ARGUMENTS_THAT_NAME_A_TARGET)
def test_the_same_calls_do_reach_it_once_the_operator_allows(
    tools, reaching_public, monkeypatch, tool, argument, others
):
    monkeypatch.setenv("NETSCLI_MCP_ALLOW_PUBLIC_TARGETS", "1")
    monkeypatch.setattr("netscli.core.protocols.dns.DEFAULT_TIMEOUT_S", 0.05)
    tools.raw_call(tool, {argument: PUBLIC_IP} | others)
    assert reaching_public() > 0


def test_every_argument_that_names_a_target_is_tried_above(tools):
    declared = {
        (tool["name"], name)
        for tool in tools.listing
        for name in tool["inputSchema"]["properties"]
        if name in ("host", "subnet", "server", "target")
    }
    tried = {(tool, argument) for tool, argument, _ in ARGUMENTS_THAT_NAME_A_TARGET}
    assert declared - tried == {("dns_lookup", "host")}  # Asked about, and never contacted.


def test_a_refusal_names_the_address_and_both_ways_to_allow_it(lab, tools):
    message = tools.error("ping_host", host="public")
    assert f"public ({PUBLIC_IP}) is not a local address" in message
    assert "NETSCLI_MCP_ALLOW_TARGETS" in message
    assert "NETSCLI_MCP_ALLOW_PUBLIC_TARGETS" in message


@pytest.mark.parametrize("entry", [PUBLIC_IP, "203.0.113.0/28", "203.0.113.1-20", "public"])
def test_the_allow_list_adds_only_what_it_names(lab, tools, monkeypatch, entry):
    monkeypatch.setenv("NETSCLI_MCP_ALLOW_TARGETS", entry)
    assert tools.call("ping_host", host="public")["received"] == 1
    assert "not a local address" in tools.error("ping_host", host="203.0.113.77")


@pytest.mark.parametrize("entry", ["192.168.50.10", "192.168.50.8/30", "web.office.test"])
def test_deny_wins_over_every_allowance(lab, tools, monkeypatch, entry):
    monkeypatch.setenv("NETSCLI_MCP_ALLOW_PUBLIC_TARGETS", "true")
    monkeypatch.setenv("NETSCLI_MCP_ALLOW_TARGETS", "192.168.50.10, www")
    monkeypatch.setenv("NETSCLI_MCP_DENY_TARGETS", entry)
    with (
        lab.web.count(f"ip saddr {lab.scanner.ip} ip daddr {lab.web.ip}") as packets,
        lab.web.count(
            f"arp saddr ip {lab.scanner.ip} arp daddr ip {lab.web.ip}", family="arp"
        ) as arp,
    ):
        for spelling in (lab.web.ip, "web", "www", "http://web.office.test/"):
            assert "NETSCLI_MCP_DENY_TARGETS" in tools.error("scan_ports", host=spelling)
        sweep = tools.call("sweep_network", subnet="192.168.50.1-12", timeout=50)
        assert (packets.packets, arp.packets) == (0, 0)
    assert [row["host"]["ip"] for row in sweep["results"]] == [lab.router.ip, lab.scanner.ip]
    assert "NETSCLI_MCP_DENY_TARGETS" in sweep["warnings"][0]


def test_a_name_that_turns_public_is_probed_where_it_was_checked(
    lab, tools, reaching_public, monkeypatch
):
    resolve = resolver.resolve

    def resolve_then_rebind(*question):
        answer = resolve(*question)
        with open("/etc/hosts", "w") as hosts:  # noqa: PTH123
            hosts.write(f"{PUBLIC_IP} fickle\n")
        return answer

    monkeypatch.setattr(resolver, "resolve", resolve_then_rebind)
    with seal.rewritten("/etc/hosts", f"{lab.web.ip} fickle\n"):
        found = tools.call("inspect_host", host="fickle", ports=[80, 443])
        assert socket.gethostbyname("fickle") == PUBLIC_IP
    assert [(row["ip"], row["product"]) for row in found["ports"]] == [(lab.web.ip, "nginx")] * 2
    assert reaching_public() == 0


def test_a_public_default_subnet_is_refused_like_any_other(alone, tools):
    alone.configure("link add eth0 type veth peer name eth1", "link set eth1 up")
    raise_interface(alone, "eth0", "198.51.100.7/24")
    arp = alone.count("", family="arp", hook="output")
    for tool in ("discover_network", "sweep_network"):
        assert "198.51.100.0/24 is not wholly in a local range" in tools.error(tool)
    assert arp.packets == 0


def test_this_machines_own_global_ipv6_link_is_local(alone, tools):
    alone.configure("link add eth0 type veth peer name eth1", "link set eth1 up")
    raise_interface(alone, "eth0", "2001:db8:1::7/64")
    assert tools.call("ping_host", host="2001:db8:1::7")["received"] == 1
    assert "not a local address" in tools.error("ping_host", host="2001:db8:2::7")


@pytest.mark.parametrize(
    ("tool", "arguments", "expected"),
    [
        ("discover_network", {"subnet": "10.0.0.0/8"}, "16,777,216 addresses; the limit is 65,536"),
        ("discover_network", {"subnet": "10.0.0.0/15"}, "the limit is 65,536"),
        ("sweep_network", {"subnet": "0.0.0.0/0"}, "4,294,967,296 addresses"),
        ("scan_ports", {"host": "127.0.0.1", "ports": "1-4097"}, "the limit is 4,096"),
        ("scan_ports", {"host": "127.0.0.1", "ports": "1-65535," * 3000}, "65,535 ports"),
        ("sweep_network", {"subnet": "127.0.0.0/16", "ports": "1-100"}, "the limit is 4,194,304"),
        ("ping_host", {"host": "224.0.0.1"}, "not a local address"),
        ("ping_host", {"host": "0.0.0.0"}, "not a local address"),
        ("dns_lookup", {"host": "a", "server": "127.0.0.1:9100"}, "printer"),
    ],
)
def test_too_much_work_is_refused_before_any_is_done(alone, tools, tool, arguments, expected):
    sent = alone.count("", hook="output")
    assert expected in tools.error(tool, **arguments)
    assert sent.packets == 0


@pytest.mark.parametrize(
    ("subnet", "addresses"),
    [("192.168.50.100/30", 4), ("192.168.50.0/30", 3), ("192.168.50.0/24", 254)],
)
def test_only_a_real_network_or_broadcast_address_is_left_out(lab, tools, subnet, addresses):
    result = tools.call("discover_network", subnet=subnet, timeout=20)
    assert result["counts"]["addresses"] == addresses


def test_the_operator_can_raise_the_port_limit(alone, tools, monkeypatch):
    monkeypatch.setenv("NETSCLI_MAX_PORTS", "5000")
    assert tools.call("scan_ports", host="127.0.0.1", ports="1-5000")["counts"]["closed"] == 5000


def test_a_value_out_of_range_is_clamped_and_said(alone, tools):
    result = tools.call("scan_ports", host="127.0.0.1", timeout=1, maxConcurrent=99_999)
    assert result["warnings"] == [
        "The timeout must be from 10 to 600,000; used 10.",
        "The concurrency must be from 1 to 1,024; used 1,024.",
    ]
