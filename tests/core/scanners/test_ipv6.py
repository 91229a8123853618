"""IPv6 in every tool, and the search of a /64."""

from ipaddress import IPv6Address

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scapy.layers import inet6

from netscli.core.budget import Budget
from netscli.core.policy import Policy
from netscli.core.protocols import ndp
from netscli.core.run import Run
from netscli.core.scanners.hosts import ipv6_multicast
from netscli.core.targets import parse_target
from tests.core.access import NOTHING, PING_SOCKETS, ROOT, access
from tests.core.scanners.test_discover import discover
from tests.network import daemons
from tests.network.hosts import Switch

PREFIX, OWN = "fd09::/64", "fd09::2"
UNGUESSABLE = "fd09::8d3c:41f7:9a02:6be5"
WEB_LINK_LOCAL = "fe80::ba27:ebff:fe50:10%lan0"
ROUTER_LINK_LOCAL = "fe80::200:cff:fe50:1%lan0"
ONLY_NDP = "icmpv6 type { nd-neighbor-solicit, nd-neighbor-advert } accept; drop"


@pytest.fixture
def plug(spare, alone):
    """Adds a host to a link that has only IPv6."""
    switch = spare(Switch)
    switch.plug(alone, f"{OWN}/64", mac="02:09:00:00:00:02")

    def add(*addresses, mac=None):
        switch.plug(host := spare("node"), *(f"{each}/64" for each in addresses), mac=mac)
        return host

    return add


@pytest.mark.parametrize("level", [ROOT, pytest.param(PING_SOCKETS, marks=pytest.mark.slow)])
def test_a_host_with_an_unguessable_address_answers_the_all_nodes_echo(plug, alone, tools, level):
    host = plug(UNGUESSABLE, mac="00:11:32:00:00:07")
    with access(alone, level):
        found, warnings = discover(tools, PREFIX)
    assert list(found) == [OWN, UNGUESSABLE]
    assert found[OWN]["evidence"] == ["self"]
    assert (found[UNGUESSABLE]["mac"], found[UNGUESSABLE]["confirmed"]) == (host.mac, True)
    assert "all-nodes" in found[UNGUESSABLE]["evidence"]
    assert "not exhaustive" in warnings


@pytest.mark.slow
def test_hosts_that_ignore_multicast_ping_are_found_in_other_ways(plug, alone, tools):
    plug(UNGUESSABLE).sysctl("ipv6/icmp/echo_ignore_all", 1)
    only_mld = f"icmpv6 type mld-listener-query accept; {ONLY_NDP}"
    no_objection = "icmpv6 type parameter-problem drop"
    by_group, by_id = plug("fd09::ab:cdef"), plug("fd09::211:32ff:fe00:9", mac="00:11:32:00:00:09")
    by_mac, by_hand = plug("fd09::211:32ff:fe00:a", mac="00:11:32:00:00:0A"), plug("fd09::53")
    gateway, hidden = plug("fd09::1:0:0:1"), plug("fd09::1111:2222:3333:4444")
    for host in (by_group, by_id, by_mac, by_hand, gateway, hidden):
        host.filter(only_mld if host in (by_group, by_id) else ONLY_NDP)
        host.filter(no_objection, hook="output")
    alone.configure(
        f"neigh add 10.9.0.10 lladdr {by_mac.mac} dev eth0 nud stale",
        f"route add default via {gateway.ipv6}",
    )
    advertisements = hidden.count("icmpv6 type nd-router-advert", hook="prerouting")
    found, _ = discover(tools, PREFIX)
    guessed = {host.ipv6 for host in (by_group, by_id, by_mac, by_hand, gateway)}
    assert set(found) == {OWN, UNGUESSABLE, *guessed}
    assert found[UNGUESSABLE]["evidence"] == ["ndp", "icmp-error"]
    assert found[gateway.ipv6]["kind"] == "router"
    assert advertisements.packets == 0


@pytest.mark.slow
def test_without_any_icmp_a_host_is_found_by_mdns(plug, alone, tools):
    daemons.avahi(plug(UNGUESSABLE), "laser", {"Laser": ("_ipp._tcp", 631)})
    with access(alone, NOTHING):
        found, warnings = discover(tools, PREFIX, timeout=1000)
    host = found[UNGUESSABLE]
    assert (host["hostname"], host["kind"], host["confirmed"]) == ("laser.local", "printer", True)
    assert "ping_group_range" in warnings


def test_what_multicast_reveals_is_still_subject_to_the_deny_list(plug, tools, monkeypatch):
    denied, other = plug(UNGUESSABLE), plug("fd09::7", "fd0a::7")
    monkeypatch.setenv("NETSCLI_MCP_DENY_TARGETS", UNGUESSABLE)
    # The kernel's own answers to its solicitations are no probes.
    probes = denied.count(f"ip6 daddr {UNGUESSABLE} meta l4proto {{ tcp, udp }}")
    pings = denied.count(f"ip6 daddr {UNGUESSABLE} icmpv6 type echo-request")
    asking_for = "icmpv6 type nd-neighbor-solicit @th,64,128 0x{}".format
    solicitations = denied.count(asking_for(IPv6Address(UNGUESSABLE).packed.hex()))
    allowed = other.count(asking_for(IPv6Address(other.ipv6).packed.hex()))
    result = tools.call("sweep_network", subnet=PREFIX)
    assert [row["host"]["ip"] for row in result["results"]] == [OWN, other.ipv6]
    assert result["counts"]["ports"] == 6
    assert (probes.packets, pings.packets, solicitations.packets) == (0, 0, 0)
    assert allowed.packets > 0
    assert "NETSCLI_MCP_DENY_TARGETS" in result["warnings"][0]


def test_a_table_of_long_addresses_fits_and_leaves_out_the_excluded(plug, netscli):
    plug(UNGUESSABLE, mac="B8:27:EB:00:00:07")
    plug("fd09::7", "fd09::8")
    lines = netscli(f"discover {PREFIX} --exclude fd09::8").out.splitlines()
    assert [line.split()[0] for line in lines[1:-2]] == [OWN, "fd09::7", UNGUESSABLE]
    assert max(map(len, lines)) <= 80


def test_a_link_local_prefix_never_admits_the_metadata_address(plug):
    policy = Policy(local_only=True)
    (prefix,) = policy.targets(["fe80::/64"], Run(policy, Budget(1)), searching=True).prefixes
    assert prefix.admit(IPv6Address("fe80::a9fe:a9fd")).label == "fe80::a9fe:a9fd%eth0"
    assert prefix.admit(IPv6Address("fe80::a9fe:a9fe")) is None
    assert prefix.admit(IPv6Address("fd09::7")) is None


def test_a_prefix_that_cannot_be_searched_is_refused_with_the_reason(plug, alone, tools, netscli):
    sent = alone.count("icmpv6 type echo-request", hook="output")
    for subnet in ("fd77::/64", "fd09::/48"):
        message = tools.error("discover_network", subnet=subnet)
        assert "not within a link of this machine" in message
        assert PREFIX in message
    assert "not wholly in a local range" in tools.error("sweep_network", subnet="2001:db8::/64")
    assert "sweep" in tools.error("scan_ports", host=PREFIX)
    assert "Use sweep" in netscli(f"scan {PREFIX}", status=1).err
    assert sent.packets == 0


def test_a_denied_ipv6_link_gets_no_multicast(plug, tools, monkeypatch):
    monkeypatch.setenv("NETSCLI_MCP_DENY_TARGETS", PREFIX)
    for subnet in (PREFIX, "fe80::/64"):
        assert "NETSCLI_MCP_DENY_TARGETS" in tools.error("discover_network", subnet=subnet)


def test_the_link_local_prefix_is_swept_with_its_zone(lab, tools):
    rows = tools.call("sweep_network", subnet="fe80::%lan0/64", ports=[22], timeout=300)["results"]
    open_ports = {row["host"]["ip"]: [port["port"] for port in row["open_ports"]] for row in rows}
    assert (open_ports[WEB_LINK_LOCAL], open_ports[ROUTER_LINK_LOCAL]) == ([22], [])


@pytest.mark.parametrize("level", [ROOT, pytest.param(NOTHING, marks=pytest.mark.slow)])
def test_a_small_range_is_asked_address_by_address(lab, tools, level):
    with access(lab, level):
        found, warnings = discover(tools, "fd50::/122")
    assert list(found) == ["fd50::1", "fd50::2", "fd50::10", "fd50::30"]  # No anycast fd50::.
    assert found["fd50::30"]["evidence"][0] == ("ndp" if level == ROOT else "neighbor")
    assert found["fd50::30"]["mac"] == lab.walled.mac
    assert "exhaustive" not in warnings


@pytest.mark.parametrize("level", [ROOT, NOTHING])
@pytest.mark.parametrize(
    ("web", "router"), [("fd50::10", "fd50::1"), (WEB_LINK_LOCAL, ROUTER_LINK_LOCAL)]
)
def test_each_tool_works_over_ipv6(lab, tools, web, router, level, monkeypatch):
    monkeypatch.setattr("netscli.core.scanners.discovery.names.PATIENT_MDNS_WAIT_S", 0.05)
    with access(lab, level):
        assert tools.call("ping_host", host=web)["received"] == 1
        many = tools.call("scan_ports", host=web, ports="1-500")["results"]
        udp = tools.call("scan_ports", host=router, ports=[53, 54], udp=True)["results"]
        records = tools.call("dns_lookup", host="web", type="AAAA", server=router)["results"]
        found = tools.call("inspect_host", host=web, ports=[80])
        table = tools.call("get_arp_table")["results"]
    assert [(row["ip"], row["port"]) for row in many] == [(web, 22), (web, 80), (web, 443)]
    assert [row["status"] for row in udp] == ["open", "closed"]
    assert [record["value"] for record in records] == [lab.web.ipv6]
    assert (found["mac"], found["ports"][0]["http"]["title"]) == (lab.web.mac, "Office wiki")
    assert (web.partition("%")[0], lab.web.mac) in [(row["ip"], row["mac"]) for row in table]


def test_the_commands_take_a_zone_or_an_interface(lab, netscli):
    bare = WEB_LINK_LOCAL.partition("%")[0]
    assert netscli(f"ping {bare} -i lan0 -c 1 --json").json["ip"] == WEB_LINK_LOCAL
    assert netscli(f"scan [{WEB_LINK_LOCAL}]:80 --json").json[0]["product"] == "nginx"
    assert "fd50::10" in netscli(f"dns web --server {ROUTER_LINK_LOCAL}").out


@pytest.mark.slow
def test_mdns_hears_a_device_with_only_ipv6_on_a_link_that_has_both(lab, spare, tools):
    lab.switch.plug(host := spare("modern"), "fd50::61/64")
    daemons.avahi(host, "modern", {"Modern": ("_http._tcp", 80)})
    found = tools.call("discover_mdns", service_types=["http"], timeout_ms=500)["results"]
    assert [(each["hostname"], each["addresses"]) for each in found] == [
        ("modern.local.", ["fd50::61"])
    ]


@pytest.mark.parametrize(
    ("text", "label", "zone"),
    [
        ("fe80::%eth0/64", "fe80::/64", "eth0"),
        ("fe80::/64%eth0", "fe80::/64", "eth0"),
        ("[FD00::]/64", "fd00::/64", None),
        ("fd00::10-2f", "fd00::10-fd00::2f", None),
        ("fe80::1-fe80::9%br-1", "fe80::1-fe80::9", "br-1"),
    ],
)
def test_an_ipv6_range_is_read_as_people_write_it(text, label, zone):
    span = parse_target(text)
    assert (span.label, span.zone) == (label, zone)


addresses = st.ip_addresses(v=6)


@given(addresses, addresses, st.binary(min_size=6, max_size=6))
def test_our_solicitation_is_the_one_that_scapy_builds(source, target, mac):
    group = IPv6Address(ndp.SOLICITED_NODES + target.packed[13:])
    expected = (
        inet6.IPv6(src=str(source), dst=str(group), hlim=255)
        / inet6.ICMPv6ND_NS(tgt=str(target))
        / inet6.ICMPv6NDOptSrcLLAddr(lladdr=mac.hex(":"))
    )
    assert ndp.solicitation(source.packed, mac, target.packed) == bytes(expected)


@given(st.sampled_from([131, 136, 143]), st.binary(max_size=120), st.sampled_from([0, 58]))
def test_damaged_icmpv6_is_dropped_or_read_within_its_bounds(kind, rest, following):
    header = bytes([0x60, 0, 0, 0, 0, 200, following, 255]) + bytes(32)
    options = b"" if following else bytes([58]) + bytes(7)
    message = ndp.parse_message(header + options + bytes([kind]) + rest)
    assert (message is not None) == (len(rest) >= 7)
    if message:
        assert all(each < 2**24 for each in ipv6_multicast.reported_endings(message.icmp))
        assert bool(ndp.parse_advertisement(message)) == (kind == 136 and len(rest) >= 23)
