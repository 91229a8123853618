"""`scan`, as a person or a script meets it."""

import signal
import socket

import pytest

from tests import terminal
from tests.network import seal
from tests.network.hosts import wait_until


def test_json_lists_every_port_unless_only_the_open_are_asked_for(lab, netscli):
    assert len(netscli("scan web -p 1-100 --json").json) == 100
    assert [row["port"] for row in netscli("scan web -p 1-100 --json --open").json] == [22, 80]


def test_one_name_that_does_not_resolve_costs_only_itself(lab, netscli):
    finished = netscli("scan nope web -p 22 --json", status=3)
    assert [row["ip"] for row in finished.json] == [lab.web.ip]
    assert "Could not resolve nope" in finished.err


def test_no_identify_sends_no_bytes(device, netscli):
    heard = []
    device.serve_tcp(80, lambda peer: heard.append(peer.recv(100)))
    (row,) = netscli(f"scan {device.ip} -p 80 --no-identify --json", prefix=seal.UNPRIVILEGED).json
    wait_until(lambda: heard, "the connection to end")
    assert (row["status"], heard) == ("open", [b""])


@pytest.mark.slow
def test_ctrl_c_prints_what_a_scan_has_found(device):
    device.listen(22)
    ignored = device.filter("tcp dport != 22 counter name seen drop")
    scan = terminal.start(f"scan {device.ip} -p 1-4000 -j 1 --open --json")
    wait_until(lambda: ignored.packets > 5, "the scan to pass port 22")
    scan.send_signal(signal.SIGINT)
    finished = terminal.finish(scan)
    assert ([row["port"] for row in finished.json], finished.status) == ([22], 3)
    assert "Stopped on request" in finished.err


@pytest.mark.parametrize("ports", ["[]", '""', "null"])
def test_a_tool_given_no_ports_scans_the_usual_ones(netscli, ports):
    rows = netscli("call scan_ports --args", f'{{"host": "127.0.0.1", "ports": {ports}}}').json
    assert [row["port"] for row in rows] == [22, 80, 443]


@pytest.mark.slow
def test_an_open_range_lifts_only_the_commands_default_limit(device, netscli):
    device.listen(65_535)
    rows = netscli(f"scan {device.ip} -p- --open --no-identify --json").json
    assert [row["port"] for row in rows] == [65_535]
    assert "the limit is 5,000" in netscli("scan web -p6000- --max-ports 5000", status=1).err
    assert "the limit is 99" in netscli("scan web -p-", status=1, NETSCLI_MAX_PORTS="99").err
    refused = netscli("call scan_ports --args", '{"host": "web", "ports": "-"}', status=1)
    assert "the limit is 4,096" in refused.err


@pytest.mark.slow
def test_ports_and_lists_are_read_as_nmap_reads_them(lab, netscli):
    def ports(line, **options):
        return [row["port"] for row in netscli(f"{line} --no-identify --json", **options).json]

    assert ports("scan -iL - -p -2 -p22", typed=b"web far") == [1, 2, 22] * 2
    assert ports("scan -iL- -p 22", typed=b"web") == [22]
    assert "by itself" in netscli("scan -niL hosts", status=2).err
    assert ports("scan web --top-ports 3") == [22, 80, 443]
    assert len(ports("scan web -F")) == 100
    assert "only one of" in netscli("scan web -F -p 22", status=2).err
    assert "list of targets" in netscli("inspect -iL hosts", status=2).err


@pytest.mark.slow
def test_each_protocol_of_a_scan_has_its_own_history(device, netscli):
    def changes():
        return [
            (change["kind"], change["port"], change["protocol"])
            for change in netscli("changes --json").json["changes"]
        ]

    line = f"scan {device.ip} -p T:7001,U:7002 --fail-on-change"
    netscli(line)
    # Neither of these two was asked for above, so neither is news.
    device.serve_udp(7001, lambda request: b"hello")
    device.serve_tcp(7002, socket.socket.close)
    device.serve_udp(7002, lambda request: b"hello")
    assert "port_opened" in netscli(f"{line} -p T:7002,U:7001", status=1).err
    assert changes() == [("port_opened", 7002, "udp")]
    netscli("changes --fail-on-change -q", status=1)


@pytest.mark.slow
def test_the_exit_status_says_whether_every_port_is_open(lab, netscli):
    flags = "--no-identify --fail-on-closed"
    assert netscli(f"scan web -p 22,80 {flags} -q").out == ""
    netscli(f"scan web -p 22,81 {flags}", status=1)
    netscli(f"scan web nope -p 22 {flags}", status=3)


@pytest.mark.slow
def test_what_could_not_be_compared_does_not_pass_for_unchanged(device, netscli):
    netscli("changes --fail-on-change", status=3)
    device.filter("meta l4proto tcp drop")
    line = f"scan {device.ip} -p 22 --timeout 30 --fail-on-change"
    assert "Could not tell" in netscli(line, status=3).err
    assert "NETSCLI_HISTORY" in netscli(line, status=1, NETSCLI_HISTORY="0").err


@pytest.mark.slow
def test_a_watch_can_end_at_the_first_change(device, netscli):
    netscli(f"sweep {device.ip} -p 7001")
    device.serve_tcp(7001, socket.socket.close)
    assert "port_opened" in netscli(f"watch {device.ip} -p 7001 --fail-on-change", status=1).out
