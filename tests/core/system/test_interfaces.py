import socket
from types import SimpleNamespace

import psutil
import pytest

from netscli.core.policy import Policy
from netscli.core.run import Run
from netscli.core.system import backend
from netscli.core.system.fallback.links import from_psutil
from netscli.core.system.linux import tables as linux
from tests.network import seal
from tests.network.hosts import wait_until


def interfaces(tools):
    return {row["name"]: row for row in tools.call("list_network_interfaces")["results"]}


def cable(host, name, *addresses, metric=None):
    """An interface with a live link to nothing."""
    host.configure(
        f"link add {name} up type veth peer name end-{name}",
        f"link set end-{name} up",
        *(f"addr add {address} dev {name}" for address in addresses),
        *([f"route add default dev {name} metric {metric}"] if metric else []),
    )
    wait_until(lambda: "state UP" in host.run("ip", "link", "show", name), name)


def default_subnet():
    run = Run(Policy(), None)
    return run.policy.targets([], run).label, run.finish(None).warnings


def test_an_interface_has_its_addresses_mtu_and_speed(alone, tools):
    cable(alone, "eth0", "10.9.0.1/22", "fd09::1/64")
    alone.configure(
        "link set eth0 mtu 1400 address 00:1b:21:0a:0b:0c",
        "addr add 10.8.0.1/24 dev eth0 label eth0:1",
    )
    with seal.without_privileges():
        rows = interfaces(tools)
    assert set(rows) == {"lo", "eth0", "end-eth0"}
    eth0, lo = rows["eth0"], rows["lo"]
    assert {"10.9.0.1/22", "10.8.0.1/24", "fd09::1/64"} <= set(eth0["ips"])
    assert (eth0["mac"], eth0["mtu"], eth0["speed_mbps"]) == ("00:1B:21:0A:0B:0C", 1400, 10_000)
    assert (eth0["is_up"], eth0["is_loopback"]) == (True, False)
    assert (lo["is_loopback"], lo["mac"], lo["speed_mbps"]) == (True, None, None)


def test_traffic_and_drops_are_counted(alone, tools):
    alone.sysctl("ipv6/conf/default/disable_ipv6", 1)
    cable(alone, "eth0")
    alone.configure("link set end-eth0 mtu 500")
    with socket.socket(socket.AF_PACKET, socket.SOCK_RAW) as sock:
        sock.bind(("eth0", 0))
        sock.send(bytes(100))
        for _ in range(3):
            with pytest.raises(OSError, match="No buffer space"):
                sock.send(bytes(1000))
    eth0 = interfaces(tools)["eth0"]
    assert (eth0["tx_bytes"], eth0["tx_dropped"]) == (100, 3)
    assert (eth0["rx_bytes"], eth0["rx_dropped"], eth0["tx_errors"]) == (0, 0, 0)


def test_each_error_counter_lands_in_its_own_field(alone, tools, monkeypatch):
    faulty = psutil.net_io_counters(pernic=True)["lo"]._replace(errin=7, errout=9)
    monkeypatch.setattr(psutil, "net_io_counters", lambda **_: {"lo": faulty})
    lo = interfaces(tools)["lo"]
    assert (lo["rx_errors"], lo["tx_errors"]) == (7, 9)


def test_a_down_interface_is_listed_as_down(alone, tools):
    alone.configure("link add off type veth peer name off2", "addr add 10.9.0.1/24 dev off")
    rows = interfaces(tools)
    assert (rows["off"]["is_up"], rows["off"]["ips"]) == (False, ["10.9.0.1/24"])
    assert rows["off2"]["ips"] == []


def test_an_interface_with_no_netmask_mac_or_counters_is_listed(alone, tools, monkeypatch):
    address = SimpleNamespace(family=socket.AF_INET, address="10.9.0.1", netmask=None)
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: {"utun3": [address]})
    monkeypatch.setattr(backend.tables, "links", lambda: from_psutil(lambda names: {}))
    row = interfaces(tools)["utun3"]
    assert row["ips"] == ["10.9.0.1/32"]
    assert (row["mac"], row["mtu"], row["rx_errors"]) == (None, None, None)


def test_netlink_and_psutil_list_the_same_interfaces(alone):
    cable(alone, "eth0", "10.9.1.77/22")
    alone.configure(
        "addr add 10.8.0.1/24 dev eth0",
        "addr add 10.7.0.1 peer 10.7.0.2/32 dev eth0",
        "addr add fd09::1/48 dev eth0 nodad",
        "link set eth0 arp off multicast off",
        "link add empty type bridge",
    )
    ours, theirs = backend.tables.links(), from_psutil(lambda names: {})
    for link in theirs:
        link.flags = [flag for flag in link.flags if flag not in ("broadcast", "running")]
    assert {link.name: link for link in ours} == {link.name: link for link in theirs}


def test_the_default_subnet_is_that_of_the_best_default_route(alone):
    cable(alone, "docker0", "172.17.0.1/16")
    cable(alone, "wlan0", "192.168.7.9/24", metric=600)
    cable(alone, "eth0", "10.9.1.77/22", metric=100)
    assert default_subnet() == ("10.9.0.0/22", [])


@pytest.mark.parametrize("address", ["10.8.0.2/32", "10.8.0.2/24"])
def test_under_a_vpn_the_default_subnet_is_the_physical_one(alone, address):
    cable(alone, "docker0", "172.17.0.1/16")
    cable(alone, "wg0", address, metric=1)
    cable(alone, "eth0", "192.168.7.9/24")
    assert default_subnet() == ("192.168.7.0/24", [])


def test_a_default_subnet_wider_than_the_limit_shrinks_to_our_own_24(alone):
    cable(alone, "eth0", "10.9.8.7/8", metric=1)
    label, (warning,) = default_subnet()
    assert label == "10.9.8.0/24"
    assert "10.0.0.0/8" in warning


@pytest.mark.parametrize("tool", ["discover_network", "sweep_network"])
def test_a_public_default_subnet_is_refused_and_sent_nothing(alone, tools, tool):
    alone.sysctl("ipv6/conf/default/disable_ipv6", 1)
    cable(alone, "eth0", "198.51.100.7/24", metric=1)
    assert "198.51.100.0/24 is not wholly in a local range" in tools.error(tool)
    assert interfaces(tools)["eth0"]["tx_bytes"] == 0


def test_with_no_live_interface_no_subnet_is_guessed(alone, tools):
    alone.configure("link add off type veth peer name off2", "addr add 10.9.0.1/24 dev off")
    assert "No usable interface" in tools.error("discover_network")


def test_the_arp_table_lists_resolved_entries_in_address_order(alone, tools):
    cable(alone, "eth0", "10.9.0.1/24")
    alone.configure(
        "neigh add 10.9.0.10 lladdr 00:00:0c:00:00:10 dev eth0 nud stale",
        "neigh add 10.9.0.9 lladdr 02:00:00:00:00:09 dev eth0 nud permanent",
        "neigh add fe80::5 lladdr 02:00:00:00:00:05 dev eth0 nud reachable",
        "neigh add 10.9.0.11 dev eth0 nud failed",
        "neigh add 224.0.0.251 lladdr 01:00:5e:00:00:fb dev eth0 nud noarp",
    )
    with seal.without_privileges():
        rows = tools.call("get_arp_table")["results"]
    assert [(row["ip"], row["mac"], row["interface"], row["state"]) for row in rows] == [
        ("10.9.0.9", "02:00:00:00:00:09", "eth0", "permanent"),
        ("10.9.0.10", "00:00:0C:00:00:10", "eth0", "stale"),
        ("fe80::5", "02:00:00:00:00:05", "eth0", "reachable"),
    ]
    assert rows[0]["vendor"] is None
    assert rows[1]["vendor"].startswith("Cisco")


def test_a_neighbour_table_of_several_netlink_messages_is_read_whole(alone):
    cable(alone, "eth0", "10.9.0.1/16")
    ips = {f"10.9.{number // 200 + 1}.{number % 200}" for number in range(600)}
    # Permanent entries do not count against the kernel's limit.
    alone.configure(*(f"neigh add {ip} lladdr 02:00:00:00:00:01 dev eth0" for ip in ips))
    assert {entry.ip for entry in linux.neighbours()} == ips
