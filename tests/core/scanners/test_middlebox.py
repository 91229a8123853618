"""An answer that every port or every address gives is no evidence of a service or a host."""

import itertools

import pytest

from netscli import settings
from netscli.inventory.since import BEGINNING
from netscli.inventory.store import Inventory
from tests.core.access import NOTHING, ROOT, access
from tests.core.scanners.test_scan import open_ports, states
from tests.network.hosts import raise_interface

RANGE, SERVER = "10.8.0.8-14", "10.8.0.10"
ABSENT = [f"10.8.0.{number}" for number in (8, 9, 11, 12, 13, 14)]


@pytest.fixture
def firewall(alone, spare):
    """This machine's router. Behind it is one host, `firewall.server`."""
    router, server = spare("firewall"), spare("server")
    alone.configure(f"link add eth0 type veth peer name lan netns {router.name}")
    router.configure(f"link add wan type veth peer name eth0 netns {server.name}")
    raise_interface(router, "lan", "10.9.0.1/24")
    raise_interface(server, "eth0", f"{SERVER}/24")
    raise_interface(router, "wan", "10.8.0.1/24")
    raise_interface(alone, "eth0", "10.9.0.2/24")
    alone.configure("route add default via 10.9.0.1")
    server.configure("link show eth0", "route add default via 10.8.0.1")
    router.sysctl("ipv4/ip_forward", 1)
    router.server = server
    return router


def redirect(host, match, port):
    chain = f"type nat hook prerouting priority -100; {match} redirect to :{port};"
    host.run("nft", f"table ip nat {{ chain c {{ {chain} }}; }}")


def proxy_syns(router):
    router.sysctl("netfilter/nf_conntrack_tcp_loose", 0)
    router.run(
        "nft",
        "table ip guard { chain early { type filter hook prerouting priority -300;"
        " ip daddr 10.8.0.0/24 tcp flags syn notrack; }; }",
    )
    router.filter(
        "ip daddr 10.8.0.0/24 meta l4proto tcp ct state invalid,untracked synproxy mss 1460;"
        "ct state invalid drop",
        hook="forward",
        family="ip",
    )


def saying(words):
    return lambda peer: peer.sendall(words)


def remembered():
    devices, _ = Inventory(settings.load().history_file).devices()
    return {device.ip: [service.port for service in device.services] for device in devices}


def confirmed(result):
    return [host["ip"] for host in result["results"] if host["confirmed"]]


@pytest.mark.parametrize("ports", ["5432", "1-300"])
def test_a_syn_proxy_does_not_open_the_ports_of_an_absent_host(firewall, netscli, ports):
    proxy_syns(firewall)
    done = netscli(f"scan {ABSENT[0]} -p {ports} --no-identify --json", status=3)
    assert {(row["status"], row["reason"]) for row in done.json} == {
        ("open|filtered", "every-port-accepts")
    }
    assert "SYN proxy" in done.err
    assert remembered() == {}


def test_a_service_behind_a_syn_proxy_is_open_because_it_speaks(firewall, tools):
    firewall.server.serve_tcp(22, saying(b"SSH-2.0-Test_1.0\r\n"))
    proxy_syns(firewall)
    result = tools.call("scan_ports", host=SERVER, ports="1-300", timeout=200)
    assert (open_ports(result), result["counts"]["open|filtered"]) == ([22], 299)
    assert remembered() == {SERVER: [22]}


@pytest.mark.slow
def test_a_port_in_doubt_is_not_remembered_as_closed(firewall, tools, netscli):
    firewall.server.serve_tcp(22, saying(b"SSH-2.0-Test_1.0\r\n"))
    firewall.server.listen(7001)
    netscli(f"scan {SERVER} -p 22,7001,7002 --no-identify")
    proxy_syns(firewall)
    tools.call("scan_ports", host=SERVER, ports=[22, 7001, 7002], timeout=100)
    assert remembered() == {SERVER: [22, 7001]}
    assert Inventory(settings.load().history_file).changes(BEGINNING)[0] == []


@pytest.mark.parametrize(
    "banners", [["SSH-2.0-Pit_1.0"], [f"SSH-2.0-Pit_{n}.0" for n in range(99)]]
)
def test_a_greeting_that_every_port_gives_is_no_service(firewall, tools, banners):
    banner = itertools.cycle(banners)
    firewall.server.serve_tcp(7, lambda peer: peer.sendall(f"{next(banner)}\r\n".encode()))
    redirect(firewall.server, "tcp dport 1-65535", 7)
    result = tools.call("inspect_host", host=SERVER, ports=[22, 23, 2222])
    assert (result["open_ports"], result["partial"]) == ([], True)
    assert remembered() == {SERVER: []}


@pytest.mark.slow
def test_a_tarpit_that_ends_below_the_control_ports_is_recognised(firewall, tools):
    firewall.server.serve_tcp(7, saying(b"SSH-2.0-Pit_1.0\r\n"))
    redirect(firewall.server, "tcp dport 1-1024", 7)
    result = tools.call("scan_ports", host=SERVER, ports="1-1024")
    assert (result["results"], result["counts"]["open|filtered"]) == ([], 1024)


@pytest.mark.slow
def test_a_tarpit_is_asked_about_only_its_likeliest_ports(firewall, tools):
    firewall.server.serve_tcp(7, lambda peer: peer.makefile("rb").read())
    redirect(firewall.server, "tcp dport 1-65535", 7)
    result = tools.call("scan_ports", host=SERVER, ports="1-4096", timeout=200)
    assert (result["results"], result["counts"]["open|filtered"]) == ([], 4096)
    assert "Did not try to identify 4,000 ports" in " ".join(result["notes"])


@pytest.mark.parametrize("level", [ROOT, pytest.param(NOTHING, marks=pytest.mark.slow)])
@pytest.mark.parametrize("middlebox", ["syn proxy", "resets", "web proxy"])
@pytest.mark.slow
def test_a_middlebox_that_answers_for_a_range_confirms_no_host(
    alone, firewall, tools, middlebox, level
):
    if middlebox == "syn proxy":
        proxy_syns(firewall)
    elif middlebox == "resets":
        firewall.filter("meta l4proto tcp reject with tcp reset", hook="forward")
    else:
        firewall.listen(3128)
        redirect(firewall, "tcp dport 80", 3128)
    with access(alone, level):
        result = tools.call("discover_network", subnet=RANGE, timeout=60)
    assert (confirmed(result), result["partial"]) == ([SERVER], True)
    assert "may be answering for them" in " ".join(result["warnings"])
    assert list(remembered()) == [SERVER]


def test_a_tarpit_that_also_answers_ping_for_a_range_confirms_no_host(firewall, tools):
    firewall.configure(*(f"route add local {ip} dev lo" for ip in ABSENT))
    firewall.listen(7)
    redirect(firewall, f"ip daddr != {SERVER} tcp dport 1-65535", 7)
    result = tools.call("discover_network", subnet=RANGE, timeout=100)
    assert (confirmed(result), result["partial"]) == ([SERVER], True)


@pytest.mark.parametrize("targets", [RANGE, " ".join([SERVER, *ABSENT])], ids=["range", "list"])
@pytest.mark.slow
def test_resets_for_every_address_are_not_closed_ports(firewall, netscli, targets):
    firewall.filter(f"ip daddr != {SERVER} ip saddr 10.9.0.2 reject with tcp reset", hook="forward")
    done = netscli(f"scan {targets} -p 80 --timeout 60 --json", status=3)
    assert {row["ip"]: row["reason"] for row in done.json} == {SERVER: "reset"} | dict.fromkeys(
        ABSENT, "every-address-resets"
    )
    assert list(remembered()) == [SERVER]


@pytest.mark.slow
def test_a_host_that_ignores_ping_is_told_from_a_firewalls_resets(firewall, tools):
    firewall.server.listen(443)
    passed = f"ip daddr {SERVER} tcp dport 443 accept"
    firewall.filter(f"iif wan accept; {passed}; reject with tcp reset; drop", hook="forward")
    assert confirmed(tools.call("discover_network", subnet=RANGE, timeout=60)) == [SERVER]


@pytest.mark.slow
@pytest.mark.parametrize("command", ["scan", "sweep"])
def test_a_port_that_is_proxied_for_every_address_is_open_on_none(firewall, netscli, command):
    firewall.server.serve_tcp(22, saying(b"SSH-2.0-Test_1.0\r\n"))
    firewall.serve_tcp(2525, saying(b"220 filter ESMTP Postfix\r\n"))
    redirect(firewall, "tcp dport 25", 2525)
    done = netscli(f"{command} {RANGE} -p 22,25 --timeout 60", status=3)
    assert "Port 25 answers for every address" in done.err
    assert remembered() == {SERVER: [22]}


@pytest.mark.slow
@pytest.mark.parametrize("level", [ROOT, NOTHING])
def test_a_range_full_of_real_hosts_is_not_doubted(alone, firewall, tools, netscli, level):
    firewall.server.configure(*(f"addr add {ip}/24 dev eth0" for ip in ABSENT))
    firewall.server.listen(80)
    firewall.server.filter("icmp type echo-request drop")
    with access(alone, level):
        result = tools.call("discover_network", subnet=RANGE, timeout=100)
    assert (len(confirmed(result)), result["partial"]) == (7, False)
    done = netscli(f"scan {RANGE} -p 80 --no-identify --timeout 100 --json")
    assert [row["open"] for row in done.json] == [True] * 7


def test_hosts_named_one_by_one_may_all_answer_alike(firewall, netscli):
    firewall.server.configure(*(f"addr add {ip}/24 dev eth0" for ip in ABSENT))
    firewall.server.listen(80)
    firewall.server.filter("tcp dport 80 accept; drop")
    done = netscli(f"scan {' '.join(ABSENT)} -p 80 --no-identify --json")
    assert [row["open"] for row in done.json] == [True] * 6


def test_control_probes_go_only_to_addresses_that_were_asked_for(alone, firewall, netscli):
    firewall.listen(2525)
    redirect(firewall, "tcp dport 25", 2525)
    elsewhere = "ip daddr != { 127.0.0.0/8, 10.8.0.9-10.8.0.14 }"
    strays = alone.count(f"udp dport 53 accept; {elsewhere}", hook="output")  # Less reverse DNS.
    netscli(f"sweep {RANGE} --exclude {ABSENT[0]} -p 25 --no-identify --timeout 60", status=3)
    assert strays.packets == 0


def test_a_host_with_a_closed_port_is_sent_no_control_probe(firewall, tools):
    firewall.server.serve_tcp(22, saying(b"SSH-2.0-Test_1.0\r\n"))
    controls = firewall.server.count("tcp dport > 1000")
    assert states(tools.call("scan_ports", host=SERVER, ports=[22, 23]))[22][0] == "open"
    assert controls.packets == 0
