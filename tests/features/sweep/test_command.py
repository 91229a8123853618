"""`sweep`, as a person or a script meets it."""

import csv
from contextlib import closing

import pytest

from tests.network.hosts import Host


def test_sweep_gives_a_spreadsheet_a_row_for_each_open_port(lab, netscli):
    rows = csv.DictReader(netscli("sweep web 192.168.50.100 -p 22,80 --csv").out.splitlines())
    assert [(row["ip"], row["port"], row["product"]) for row in rows] == [
        (lab.web.ip, "22", "OpenSSH"),
        (lab.web.ip, "80", "nginx"),
        ("192.168.50.100", "", ""),
    ]


def open_ports(done):
    return {row["host"]["ip"]: [port["port"] for port in row["open_ports"]] for row in done.json}


@pytest.mark.slow
def test_ports_are_scanned_once_while_discovery_still_listens(lab, netscli):
    syns = lab.web.count("tcp dport 80 tcp flags syn")
    done = netscli("sweep 192.168.50.8/29 -p 80,81,82 --no-identify --debug --json")
    assert open_ports(done) == {lab.web.ip: [80]}
    assert "scanning 1 hosts while discovery listens" in done.err
    assert syns.packets == 1


@pytest.mark.slow
def test_a_host_that_answers_after_the_port_scan_began_is_scanned_too(lab, netscli):
    with closing(Host("sleeper")) as sleeper:
        lab.switch.plug(sleeper, "192.168.50.12/24")
        lab.switch.delay(sleeper, each_way_ms=125)
        sleeper.serve_tcp(81, lambda peer: None)
        done = netscli("sweep 192.168.50.8/29 -p 80,81,82 --no-identify --json")
    assert open_ports(done) == {lab.web.ip: [80], sleeper.ip: [81]}
    assert done.status == 0
