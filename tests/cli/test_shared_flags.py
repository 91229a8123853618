"""-4, -6, -n and -q."""

import socket

import pytest


@pytest.mark.parametrize("version", [4, 6])
def test_the_version_chooses_among_a_names_addresses(lab, netscli, version):
    [port] = netscli(f"scan -{version} web -p 22 --no-identify --json").json
    assert port["ip"] == {4: lab.web.ip, 6: lab.web.ipv6}[version]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("scan -4 fd50::10", "fd50::10 is IPv6, but only IPv4"),
        ("discover -6 192.168.50.0/30", "is IPv4, but only IPv6"),
        ("ping -6 nas", "Could not resolve nas to an IPv6 address"),
        ("monitor -6 nas --duration 1", "Could not resolve nas to an IPv6 address"),
    ],
)
def test_a_target_of_the_other_version_is_refused(lab, netscli, line, cause):
    assert cause in netscli(line, status=1).err


@pytest.mark.slow
def test_discover_6_searches_this_machines_own_prefixes(lab, netscli):
    found = [host["ip"] for host in netscli("discover -6 --json").json]
    assert lab.web.ipv6 in found and all(":" in ip for ip in found)


def test_this_machines_tables_are_filtered_by_version(lab, netscli):
    for ip in (lab.web.ip, lab.web.ipv6):
        socket.create_connection((ip, 80)).close()
    assert lab.web.ipv6 in (listed := [row["ip"] for row in netscli("arp -n6 --json").json])
    assert lab.web.ip not in listed
    routes = netscli("routes -4 --json").json["routes"]
    assert routes and not any(":" in route["destination"] for route in routes)
    with socket.create_server(("::1", 0), family=socket.AF_INET6), socket.create_server(("", 0)):
        assert {row["ip"] for row in netscli("listening -6 --json").json} == {"::1"}


def test_numeric_asks_dns_nothing_and_the_history_keeps_the_name(lab, netscli):
    assert netscli(f"discover {lab.web.ip} --json").json[0]["hostname"] == "web.office.test"
    with lab.router.count("udp dport 53") as asked:
        assert not netscli(f"discover -n {lab.web.ip} --json").json[0].get("hostname")
        assert asked.packets == 0
    assert "web.office.test" in netscli("devices").out


@pytest.mark.slow
@pytest.mark.parametrize(("line", "status"), [("-q ping web -c 1", 0), ("why -q web:81", 1)])
def test_quiet_leaves_only_the_exit_status(lab, netscli, line, status):
    finished = netscli(line, status=status)
    assert (finished.out, finished.err) == ("", "")


def test_quiet_still_says_why_a_command_could_not_run(netscli):
    assert "out of range" in netscli("scan -q localhost -p 0", status=1).err
