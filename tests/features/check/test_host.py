"""Routes, gateways, subnets and counters, and the check as a whole."""

import itertools
import socket
import threading
import time
from contextlib import suppress

import pytest

from netscli.core.scanners.hosts import neighbour_table
from netscli.features.check.evidence import InterfaceCounters
from netscli.features.check.gather import gateway
from netscli.features.check.rules.host import judge_interface_errors
from tests.network import daemons, seal
from tests.network.hosts import raise_interface

OVERLAP = ["failed", "warning overlapping_subnets"]


def add_interface(host, name, *addresses):
    host.configure(f"link add {name} type veth peer name {name}-end", f"link set {name}-end up")
    raise_interface(host, name, *addresses)


def test_a_missing_default_route_is_found_though_ipv6_has_one(home):
    assert home.verdict("default_route") == ["ok"]
    home.me.configure("route del default")
    assert home.verdict("default_route") == ["failed", "error no_default_route"]
    assert home.verdict("gateway") == ["not tested"]
    home.me.configure("route add default via fd09::1")
    assert home.verdict("default_route") == ["failed", "warning no_default_route"]


def test_an_ipv6_only_host_with_a_container_bridge_is_healthy(home):
    home.me.configure("addr del 10.9.0.2/24 dev eth0", "route add default via fd09::1")
    add_interface(home.me, "docker0", "172.17.0.1/16")
    for name in ("default_route", "gateway", "subnets"):
        assert home.verdict(name) == ["ok"]


@pytest.mark.parametrize(
    "routes",
    [
        ("route add 0.0.0.0/1 dev tun0", "route add 128.0.0.0/1 dev tun0"),
        ("route add default dev tun0 table 51820", "rule add not fwmark 51820 table 51820"),
    ],
)
def test_a_vpns_catch_all_and_host_routes_are_healthy(home, routes):
    add_interface(home.me, "tun0", "10.200.0.2/24")
    home.me.configure("route del default", "route add 10.9.0.99 dev tun0", *routes)
    home.me.configure("route add 10.0.0.0/8 dev tun0")
    assert home.verdict("default_route") == home.verdict("subnets") == ["ok"]


@pytest.mark.slow
def test_a_gateway_that_drops_everything_is_still_there(home):
    home.router.filter("drop")
    with seal.without_privileges():
        assert home.verdict("gateway") == ["ok"]
    assert home.verdict("gateway") == ["ok"]


@pytest.mark.slow
def test_a_dead_gateway_is_found_with_and_without_privileges(home):
    home.me.configure("route replace default via 10.9.0.254")
    assert home.verdict("gateway") == ["failed", "error gateway_unreachable"]
    with seal.without_privileges():
        assert home.verdict("gateway") == ["failed", "error gateway_unreachable"]


@pytest.mark.slow
def test_a_stale_entry_does_not_vouch_for_a_dead_gateway(home):
    home.me.configure(
        "route replace default via 10.9.0.254",
        "neigh add 10.9.0.254 lladdr 02:00:00:00:00:99 dev eth0 nud stale",
    )
    with seal.without_privileges():
        assert home.verdict("gateway") == ["failed", "error gateway_unreachable"]


@pytest.mark.slow
@pytest.mark.parametrize("mishap", ["the kernel deletes the entry", "we are paused"])
def test_a_dead_gateway_is_found_on_a_busy_machine(home, monkeypatch, mishap):
    home.me.configure("route replace default via 10.9.0.254")
    monkeypatch.setattr(gateway, "KERNEL_SETTLES_S", 2.5)
    read_table, readings = neighbour_table.after_probing, itertools.count(1)

    def after_probing(**family):
        table, number = read_table(**family), next(readings)
        if mishap == "we are paused" and number == 1:
            time.sleep(gateway.KERNEL_SETTLES_S)
        return [] if mishap == "the kernel deletes the entry" and number == 2 else table

    monkeypatch.setattr(neighbour_table, "after_probing", after_probing)
    with seal.without_privileges():
        assert home.verdict("gateway") == ["failed", "error gateway_unreachable"]


@pytest.mark.slow
@pytest.mark.parametrize("address", ["10.9.0.200/24", "10.9.5.1/16", "10.9.0.129/25", "fd09::9/64"])
def test_a_subnet_on_two_different_links_overlaps_until_one_is_down(home, address):
    add_interface(home.me, "docker0", address)
    assert home.verdict("subnets") == OVERLAP
    home.me.configure("link set docker0 down")
    assert home.verdict("subnets") == ["ok"]


def test_a_vpn_route_into_the_lan_overlaps(home):
    add_interface(home.me, "tun0", "10.200.0.2/24")
    home.me.configure("route add 10.9.0.0/25 dev tun0")
    assert home.verdict("subnets") == OVERLAP


def test_two_interfaces_on_one_link_do_not_overlap(home):
    home.switch.plug(home.me, "10.9.0.3/24", "fd09::3/64", interface="wlan0")
    with seal.without_privileges():
        assert home.verdict("subnets") == ["ok"]


@pytest.mark.slow
def test_errors_count_only_while_they_rise(home):
    # The tunnel's peer has no route, so each packet is a send error.
    home.me.configure(
        "route add unreachable 10.99.0.1",
        "link add vx0 type vxlan id 9 remote 10.99.0.1 dstport 4789",
    )
    home.me.configure("link set vx0 arp off")
    home.me.sysctl("ipv6/conf/vx0/disable_ipv6", 1)
    raise_interface(home.me, "vx0", "10.98.0.1/24")
    done = threading.Event()

    def talk():
        with socket.socket(type=socket.SOCK_DGRAM) as sock:
            for _ in range(500):
                with suppress(OSError):
                    sock.sendto(b"", ("10.98.0.2", 9))
                if done.wait(0.05):
                    return

    (talker := threading.Thread(target=talk)).start()
    rising = home.verdict("interface_errors")
    done.set()
    talker.join()
    assert rising == ["failed", "warning interface_errors"]
    assert home.verdict("interface_errors")[0] == "ok"


def test_a_few_errors_on_a_busy_link_are_normal():
    before, after = InterfaceCounters(10**6, 500, 0), InterfaceCounters(2 * 10**6, 505, 0)
    assert judge_interface_errors({"eth0": before}, {"eth0": after}, 2).findings == []


@pytest.mark.slow
def test_a_healthy_network_has_no_finding(home, tools):
    advertising = daemons.advertising(home.router, "fd09::")[0]
    daemons.dhcp_server(home.router, "10.9.0.100", "10.9.0.150", advertising, "--local=/test/")
    home.router.filter("icmp type echo-request drop")
    add_interface(home.me, "docker0", "172.17.0.1/16")
    health = tools.call("check_network")
    checks = {check["name"]: check for check in health["checks"]}
    assert health["findings"] == []
    assert [name for name, check in checks.items() if check["outcome"] != "ok"] == ["internet"]
    assert "NETSCLI_INTERNET_CHECK_URL" in checks["internet"]["detail"]
    assert checks["dhcp_servers"]["detail"].startswith("One server: 10.9.0.1 ")
    assert checks["ipv6_routers"]["detail"].startswith("One router")


@pytest.mark.slow
def test_without_privileges_the_command_names_the_fix_and_exits_by_its_findings(home, netscli):
    home.serve_dns(home.router)
    checks = netscli("check --json", prefix=seal.UNPRIVILEGED).json["checks"]
    lacking = [check["name"] for check in checks if "NET_RAW" in check["detail"]]
    assert lacking == ["ip_conflicts", "dhcp_servers", "ipv6_routers"]
    assert {check["outcome"] for check in checks if check["name"] in lacking} == {"not tested"}
    home.me.configure("route del default")
    shown = netscli("check -i eth0", prefix=seal.UNPRIVILEGED, status=1).out
    assert shown.startswith("1 problem found.")
    assert max(map(len, shown.splitlines())) <= 80


@pytest.mark.slow
def test_a_check_that_runs_out_of_time_claims_nothing(home, tools, monkeypatch):
    monkeypatch.setenv("NETSCLI_MCP_CALL_TIMEOUT", "1")
    home.router.filter("udp dport 53 drop")
    health = tools.call("check_network")
    outcomes = {check["name"]: check["outcome"] for check in health["checks"]}
    assert (health["findings"], health["partial"]) == ([], True)
    assert outcomes["dhcp_servers"] == outcomes["dns_servers"] == "not tested"


def test_an_unknown_interface_is_refused(home, tools):
    assert "There is no interface 'eth9'" in tools.error("check_network", interface="eth9")
