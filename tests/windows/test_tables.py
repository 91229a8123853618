"""Windows' addresses, routes, neighbours and resolvers are read as Linux's are."""

from tests.network import seal
from tests.windows.wine import TCPIP


def test_addresses_have_their_real_prefix_lengths(windows, netscli):
    def addresses(run):
        (lan,) = (link for link in run("interfaces --json").json if link["name"] == "lan0")
        return lan["mac"], sorted(lan["ips"])

    assert addresses(windows.netscli) == addresses(netscli)


def test_routes_leave_out_own_broadcast_and_multicast_entries(lab, windows):
    routes = windows.netscli("routes --json").json["routes"]
    assert {(route["destination"], route.get("gateway")) for route in routes} == {
        ("0.0.0.0/0", lab.router.ip),
        ("192.168.50.0/24", None),
        ("::/0", lab.router.ipv6),
        ("fd50::/64", None),
        ("fe80::/64", None),
    }


def test_neighbours_of_both_families_are_listed(lab, windows):
    for ip in (lab.web.ip, lab.web.ipv6):
        lab.scanner.run("ping", "-c1", ip)
    macs = {entry["ip"]: entry["mac"] for entry in windows.netscli("arp --json").json}
    assert macs[lab.web.ip] == macs[lab.web.ipv6] == lab.web.mac


def test_dns_gives_the_same_records_as_on_linux(lab, windows, netscli):
    records = windows.netscli("dns www --json").json
    assert [record["value"] for record in records] == ["web.office.test", lab.web.ip, lab.web.ipv6]
    on_linux = netscli("dns www --json").json
    assert [row | {"rtt_ms": 0} for row in records] == [row | {"rtt_ms": 0} for row in on_linux]


def test_the_resolvers_are_those_in_use_and_not_those_left_in_the_registry(lab, device, windows_on):
    servers = [lab.router.ip, lab.router.ipv6]
    with seal.rewritten("/etc/resolv.conf", "".join(f"nameserver {ip}\n" for ip in servers)):
        windows = windows_on(device)
        windows.run("reg", "add", TCPIP, "/v", "NameServer", "/d", "192.168.50.78", "/f")
        assert windows.netscli("routes --json").json["resolvers"] == servers


def test_the_self_test_finds_only_what_wine_lacks(windows):
    """Wine never passes on an ICMP port-unreachable, so a closed UDP port looks silent."""
    report = windows.netscli("doctor --self-test --json", status=1).json
    outcomes = {row["name"]: row["outcome"] for row in report["comparisons"]}
    assert [name for name in outcomes if outcomes[name] == "mismatch"] == ["UDP, IPv4", "UDP, IPv6"]
    for name in ("clock", "certificate trust", "TCP, IPv4", "trace, IPv4", "trace, IPv6"):
        assert outcomes[name] == "match"
