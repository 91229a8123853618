"""Conflicts, DHCP servers and IPv6 routers, and what only looks like them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from netscli.core.address_rules import TargetList
from netscli.core.policy import Policy
from netscli.core.protocols import dhcp, ndp, router_discovery
from netscli.features.check.rules.dhcp import count_servers
from netscli.features.check.rules.link import judge_ipv6_routers
from tests.network import daemons, seal
from tests.network.hosts import raise_interface, wait_until

CONFLICT = ["failed", "error ip_conflict"]


@pytest.mark.slow
def test_every_kind_of_conflict_is_named_with_its_macs(home):
    one = home.add("one", "10.9.0.77/24", "10.9.0.78/24", "fd09::77/64")
    two = home.add("two", "10.9.0.77/24", "10.9.0.78/24", "fd09::77/64")
    thief = home.add("thief", "10.9.0.2/24", "fd09::2/64")
    quiet = home.add("quiet", "10.9.0.1/24")
    quiet.filter("drop")
    _, findings = home.check("ip_conflicts")
    named = {
        finding.summary.split()[0].rstrip(","): {line.split()[0] for line in finding.evidence}
        for finding in findings
    }
    clones, ours = {one.mac, two.mac}, {home.me.mac, thief.mac}
    assert named == {
        "10.9.0.1": {home.router.mac, quiet.mac},
        **dict.fromkeys(("10.9.0.2", "fd09::2"), ours),
        **dict.fromkeys(("10.9.0.77", "10.9.0.78", "fd09::77"), clones),
    }


@pytest.mark.slow
def test_several_addresses_or_two_interfaces_on_one_host_are_no_conflict(home):
    home.add("aliases", *(f"10.9.0.{number}/24" for number in range(30, 40)))
    for name, first, second in (("nas", 50, [51]), ("walled", 60, [61]), ("spare", 70, [])):
        host = home.add(name, f"10.9.0.{first}/24")
        home.switch.plug(host, *(f"10.9.0.{address}/24" for address in second), interface="eth1")
        for interface in ("all", "eth0", "eth1"):
            host.sysctl(f"ipv4/conf/{interface}/rp_filter", 0)
        if name == "walled":
            host.filter("drop")
    home.switch.plug(home.me, "10.9.0.3/24", interface="eth1")
    check, findings = home.check("ip_conflicts")
    assert (check.outcome, findings) == ("ok", [])
    assert all(f"10.9.0.{number}" in check.detail for number in (50, 51, 60, 61, 70))


@pytest.mark.slow
def test_proxy_arp_is_no_conflict_and_hides_none(home):
    for name, value in (("ip_forward", 1), ("conf/eth0/proxy_arp_pvlan", 1)):
        home.router.sysctl(f"ipv4/{name}", value)
    home.router.sysctl("ipv4/neigh/eth0/proxy_delay", 0)
    home.add("open", "10.9.0.50/24")
    home.add("walled", "10.9.0.60/24").filter("drop")
    for name in ("one", "two"):
        home.add(name, "10.9.0.77/24")
    check, findings = home.check("ip_conflicts")
    assert [finding.summary for finding in findings] == ["10.9.0.77 is held by 2 devices on eth0."]
    assert "Several MACs answer for 10.9.0.50, 10.9.0.60," in check.detail


@pytest.mark.slow
def test_the_sweep_leaves_out_denied_addresses(home):
    asked = home.me.count("arp daddr ip 10.9.0.77", family="arp", hook="output")
    heard = home.router.count("arp daddr ip 10.9.0.77", family="arp")
    others = home.router.count("arp daddr ip 10.9.0.78", family="arp")
    home.check("ip_conflicts", policy=Policy(deny=TargetList.parse(["10.9.0.77"])))
    assert (asked.packets, heard.packets, others.packets) == (0, 0, 3)


@pytest.mark.slow
def test_a_subnet_that_is_not_local_is_not_swept_for_an_assistant(home):
    home.me.configure("addr add 198.51.100.7/24 dev eth0")
    heard = home.router.count("arp daddr ip 198.51.100.0/24", family="arp")
    check, _ = home.check("ip_conflicts", policy=Policy(local_only=True))
    assert (check.outcome, heard.packets) == ("not tested", 0)
    assert "198.51.100.0/24 is not wholly in a local range" in check.detail


def test_the_kernels_own_ipv6_conflict_is_reported_without_privileges(home):
    home.me.sysctl("ipv6/conf/eth0/accept_dad", 1)
    home.me.configure("addr add fd09::1/64 dev eth0")
    wait_until(lambda: "dadfailed" in home.me.run("ip", "addr"), "duplicate address detection")
    with seal.without_privileges():
        assert home.verdict("ip_conflicts") == CONFLICT


@pytest.mark.slow
def test_a_slow_second_dhcp_server_is_found_and_no_lease_is_taken(home):
    rogue = home.add("rogue", "192.168.1.1/24")
    leases = [
        daemons.dhcp_server(home.router, "10.9.0.100", "10.9.0.150", "--no-ping"),
        daemons.dhcp_server(rogue, "192.168.1.100", "192.168.1.150"),
    ]
    _, [finding] = home.check("dhcp_servers")
    assert (finding.code, finding.severity) == ("multiple_dhcp_servers", "warning")
    assert f"192.168.1.1 at {rogue.mac} offers 192.168.1." in finding.evidence[1]
    assert [lease.read_text() for lease in leases] == ["", ""]
    log = (rogue.folder / "dnsmasq.log").read_text()
    assert "DHCPOFFER" in log
    assert "DHCPREQUEST" not in log


@pytest.mark.slow
def test_one_dhcp_server_behind_two_relays_is_one_server(home):
    server = home.spare("server")
    for number, relay in enumerate((home.router, home.add("standby", "10.9.0.254/24"))):
        relay.configure(f"link add up0 type veth peer name down{number} netns {server.name}")
        raise_interface(relay, "up0", f"10.8.{number}.1/24")
        raise_interface(server, f"down{number}", f"10.8.{number}.2/24")
        relay.configure(f"route add 10.7.0.1 via 10.8.{number}.2")
        server.configure(f"route add {relay.ip} via 10.8.{number}.1")
        daemons.dnsmasq(relay, f"--dhcp-relay={relay.ip},10.7.0.1")
    server.configure("addr add 10.7.0.1/32 dev lo")
    options = ("--no-ping", "--dhcp-option=6,10.9.0.1")
    daemons.dhcp_server(server, "10.9.0.100", "10.9.0.150,255.255.255.0", *options)
    check, findings = home.check("dhcp_servers")
    assert (check.outcome, findings) == ("ok", []), check.detail
    assert "through the relay" in check.detail


@pytest.mark.slow
def test_a_second_ipv6_router_is_found_but_not_one_with_no_lifetime(home):
    rogue, border = home.add("rogue", "fd66::1/64"), home.add("border", "fd77::1/64")
    daemons.dnsmasq(home.router, *daemons.advertising(home.router, "fd09::"))
    daemons.dnsmasq(rogue, *daemons.advertising(rogue, "fd66::"))
    daemons.dnsmasq(border, *daemons.advertising(border, "fd77::"), "--ra-param=eth0,60,0")
    _, [finding] = home.check("ipv6_routers")
    assert (finding.code, finding.severity) == ("multiple_ipv6_routers", "warning")
    assert len(finding.evidence) == 2
    assert f"{rogue.mac} advertises fd66::/64" in str(finding.evidence)


def severities(verdict):
    return [finding.severity for finding in verdict.findings]


def test_dhcp_servers_are_told_apart_by_mac_and_a_pair_that_agrees_is_only_noted():
    def offer(server, mac, router):
        return dhcp.DhcpOffer(
            server, f"02:00:00:00:00:0{mac}", "10.0.0.9", "10.0.0.0/24", (router,)
        )

    first = offer("10.0.0.1", 1, "10.0.0.1")
    for second, expected in (
        (offer("10.0.0.2", 2, "10.0.0.1"), ["info"]),
        (offer("10.0.0.2", 2, "10.0.0.2"), ["warning"]),
        (offer("10.0.0.1", 2, "10.0.0.1"), ["warning"]),
    ):
        assert severities(count_servers([first, second], "eth0")) == expected


def test_one_router_that_advertises_from_two_addresses_is_one_router():
    heard = [
        router_discovery.Advertisement(ip, "02:00:00:00:00:01", 600)
        for ip in ("fe80::1", "fe80::2")
    ]
    assert severities(judge_ipv6_routers(heard, "eth0")) == []


@given(st.binary(max_size=120))
def test_any_options_in_an_offer_are_survived(options):
    reply = bytearray(dhcp.discover(b"1234", bytes(6))[: 28 + 240])
    reply[28], reply[44:48] = dhcp.BOOTREPLY, bytes([10, 0, 0, 9])
    offer = dhcp.parse_offer(bytes(reply) + b"\x35\x01\x02" + options, b"1234", None)
    assert offer is None or offer.address == "10.0.0.9"
    assert dhcp.parse_offer(bytes(reply) + b"\x35\x01\x02", b"4321", None) is None


@given(st.lists(st.tuples(st.sampled_from([1, 3, 25]), st.integers(0, 5), st.binary(max_size=40))))
def test_any_options_in_an_advertisement_are_survived(options):
    tail = b"".join(bytes([kind, length]) + body for kind, length, body in options)
    icmp = bytes([134, 0, 0, 0, 64, 0, 2, 88]) + bytes(8) + tail
    packet = ndp.build_packet(b"\xfe\x80" + bytes(14), bytes(16), icmp)
    assert router_discovery.parse_advertisement(packet, None).lifetime_s == 600
