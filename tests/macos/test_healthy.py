"""On a healthy network, an ordinary user of a Mac gets the answers that root gets on Linux."""

import pytest

from tests.network.lab import SUBNET

# These need BPF, which macOS gives only to root.
NEED_FRAMES = {"conflict", "ip_conflicts", "dhcp_servers", "ipv6_routers"}


def columns(rows, *names):
    return [tuple(row.get(name) for name in names) for row in rows]


@pytest.mark.slow
def test_discover_finds_every_host_with_its_mac_and_name(lab, mac, netscli):
    """arp.tproj/arp.c:674 prints a MAC without its leading zeros."""
    found = mac(f"discover {SUBNET} --json").json
    assert [host["ip"] for host in found] == lab.addresses
    fields = ("ip", "mac", "vendor", "hostname", "confirmed")
    assert columns(found, *fields) == columns(netscli(f"discover {SUBNET} --json").json, *fields)


@pytest.mark.slow
def test_a_second_discover_still_lists_the_hosts_that_answer_only_arp(lab, mac):
    """arp.tproj/arp.c:693 shows no state, so an old entry cannot be told from a new one."""
    for _ in range(2):
        found = mac("discover 192.168.50.0/27 --json").json
        assert [host["ip"] for host in found] == lab.addresses[:5]


@pytest.mark.slow
@pytest.mark.parametrize(
    "arguments",
    ["web -p 21-23,80,443,6379", "fd50::10 -p 22,23", "nas -p 22,25,26", "router --udp -p 53,54"],
)
def test_a_scan_gives_the_same_states_and_services(lab, mac, netscli, arguments):
    """kern/sys_generic.c:1880: `poll` never calls a refused connection writable."""
    line, fields = f"scan {arguments} --json", ("port", "status", "reason", "service", "product")
    found = mac(line).json
    assert {"open", "closed"} <= {port["status"] for port in found}
    assert columns(found, *fields) == columns(netscli(line).json, *fields)


@pytest.mark.slow
def test_a_large_scan_fits_in_the_default_limit_of_256_descriptors(lab, mac):
    """sys/param.h:101 sets the limit, and kern/kern_descrip.c:1222 gives EMFILE."""
    found = mac("scan web -p 1-4096 --open --no-identify --json").json
    assert columns(found, "port", "status") == [(n, "open") for n in (22, 80, 443, 2022, 3111)]


@pytest.mark.parametrize(("family", "method"), [("ip", "icmpv4"), ("ipv6", "icmpv6")])
def test_ping_uses_icmp_without_root(lab, mac, family, method):
    """netinet/raw_ip.c:227 keeps the IPv4 header on a datagram socket; IPv6 has none."""
    found = mac(f"ping {getattr(lab.web, family)} -c 2 --interval 50 --json").json
    assert (found["method"], found["sent"], found["received"]) == (method, 2, 2)


@pytest.mark.slow
@pytest.mark.parametrize("family", ["ip", "ipv6"])
@pytest.mark.parametrize("protocol", ["icmp", "udp", "tcp"])
def test_a_trace_finds_every_hop(chain, mac, family, protocol):
    """netinet/raw_ip.c:269: errors reach a datagram ICMP socket as packets. netinet6/icmp6.c:3225
    refuses IPV6_DONTFRAG there, and netinet/tcp_subr.c:2478 ends a handshake whose TTL ran out.
    """
    expected = [getattr(host, family) for host in chain.hops]
    found = mac(f"trace {expected[-1]} --protocol {protocol} -c 1 --json").json
    assert [hop["ip"] for hop in found["hops"]] == expected
    assert (found["reached"], found["protocol"]) == (True, protocol)


@pytest.mark.slow
@pytest.mark.parametrize("family", ["ip", "ipv6"])
def test_a_trace_measures_the_narrow_link(chain, mac, family):
    """netinet6/icmp6.c:3225: over IPv6, only UDP can be kept from fragmenting."""
    assert mac(f"trace {getattr(chain.server, family)} -c 1 --json").json["path_mtu"] == 1300


@pytest.mark.slow
def test_a_ping_takes_a_size_and_dont_fragment(chain, mac):
    """netinet6/icmp6.c:3225: over IPv6, only root can keep an echo from fragmenting."""
    line = f"ping {chain.server.ip} -c 1 --dont-fragment --json -s"
    assert mac(f"{line} 1272").json["received"] == 1
    found = mac(f"{line} 1273", status=1).json
    assert (found["mtu"], found["mtu_signalled_by"]) == (1300, chain.routers[0].ip)
    assert "refuses to send" in mac(f"{line} 1473", status=1).err
    assert "Run as root" in mac(f"ping {chain.server.ipv6} --dont-fragment", status=1).err
    assert mac(f"ping {chain.server.ip} -c 1 -s 9000 --json").json["received"] == 1


@pytest.mark.slow
@pytest.mark.parametrize("target", ["web:22", "http://far/", "http://[fd60::10]/"])
def test_why_passes_the_same_steps(lab, mac, netscli, target):
    """kern/uipc_socket.c:4878 refuses options on a socket that the other end has reset."""
    found, on_linux = (run("why --json", target).json for run in (mac, netscli))
    assert found["cause"] == "ok", found
    steps = [
        [step for step in columns(result["steps"], "step", "outcome") if step[0] not in NEED_FRAMES]
        for result in (found, on_linux)
    ]
    assert steps[0] == steps[1], found


@pytest.mark.slow
def test_check_finds_nothing_and_says_what_it_could_not_test(lab, mac):
    """netstat.tproj/route.c:136: the default routes of utun interfaces are flagged `I`."""
    finished = mac("--mac-utun utun0 --mac-utun utun1 check --json")
    outcomes = dict(columns(finished.json["checks"], "name", "outcome"))
    assert finished.json["findings"] == []
    untested = {name for name, outcome in outcomes.items() if outcome != "ok"}
    assert untested == NEED_FRAMES - {"conflict"} | {"internet"}
    assert "ICMP is not allowed" not in finished.err


@pytest.mark.slow
def test_mdns_finds_the_printer_and_also_asks_from_port_5353(lab, mac, netscli):
    """netinet/udp_usrreq.c:1726: a socket bound to a multicast address cannot send."""
    query = f"ip saddr {lab.scanner.ip} udp sport 5353 udp dport 5353"
    with lab.printer.count(query) as queries:
        found = mac("mdns --json").json
        assert queries.packets > 0
    assert [service["port"] for service in found] == [9100]
    assert found == netscli("mdns --json").json


def test_routes_lists_the_same_routes_and_resolvers(chain, mac, netscli):
    """netstat.tproj/route.c:613 leaves out the zeros and the length that a class implies."""
    networks = ("11.0.0.0/8", "172.20.0.0/16", "172.24.0.0/14", "192.168.0.0/24", "10.5.0.9/32")
    chain.client.configure(*(f"route add {network} via 10.70.0.2" for network in networks))
    found, on_linux = mac("routes --json").json, netscli("routes --json").json
    routes = [
        {row for row in columns(table, "destination", "gateway", "interface") if row[2] != "lo"}
        for table in (found["routes"], on_linux["routes"])
    ]
    assert routes[0] > routes[1] > {(network, "10.70.0.2", "out") for network in networks}
    assert {gateway for _, gateway, _ in routes[0] - routes[1]} == {None}  # Such as 169.254/16.
    assert found["resolvers"] == on_linux["resolvers"]


@pytest.mark.slow
def test_the_self_test_finds_no_mismatch(lab, mac):
    """route.tproj/route.c:1787 and netstat.tproj/route.c:328 are its second opinions."""
    mac(f"ping {lab.web.ip} -c 1")
    report = mac("doctor --self-test").out
    assert " 0 mismatch, 2 not tested" in report  # The simulation has no `ping` or `ping6`.
