"""The scanning and naming commands, as a person or a script meets them."""

import csv
import signal

import pytest
import yaml

from tests import terminal
from tests.network import seal
from tests.network.hosts import Switch, wait_until


def test_no_command_prints_help_with_examples(netscli):
    assert "netscli discover" in netscli("").out.partition("examples:")[2]


@pytest.mark.parametrize(
    ("line", "status", "cause"),
    [
        ("frobnicate", 2, "invalid choice"),
        ("scan", 2, "give a target"),
        ("scan localhost --json --csv", 2, "not allowed with"),
        ("scan localhost --udp --no-identify", 2, "cannot go with"),
        ("ping localhost -c 0", 2, "1 or more"),
        ("scan localhost -p 0", 1, "out of range"),
        ("scan localhost -p 1-5000", 1, "--max-ports"),
        ("discover ''", 1, "empty"),
        ("discover -i nope", 1, "no interface 'nope'"),
        ("ping localhost --env-file nope.env", 1, "Cannot read nope.env"),
    ],
)
def test_a_mistake_gets_its_cause_on_stderr_and_its_exit_status(netscli, line, status, cause):
    finished = netscli(line, status=status)
    assert (finished.out, cause in finished.err) == ("", True), finished.err


def test_discover_prints_a_table_of_this_machines_subnet(lab, netscli):
    lines = netscli("discover").out.splitlines()
    assert lines[0].split() == ["ADDRESS", "NAME", "MAC", "VENDOR", "KIND"]
    assert [line.split()[0] for line in lines[1:-2]] == lab.addresses
    assert lines[3].split()[1:4] == ["web.office.test", lab.web.mac, "Raspberry"]
    assert lines[-1] == "46 hosts in 254 addresses"
    assert max(map(len, lines)) <= 80


def test_json_lists_every_port_unless_only_the_open_are_asked_for(lab, netscli):
    assert len(netscli("scan web -p 1-100 --json").json) == 100
    assert [row["port"] for row in netscli("scan web -p 1-100 --json --open").json] == [22, 80]


def test_several_targets_may_stand_anywhere_on_the_line(lab, netscli):
    rows = netscli("-j 8 scan web,far -p 22 nas -p 25 192.168.50.100-101 --yaml").out
    found = [(row["ip"], row["port"]) for row in yaml.safe_load(rows) if row["open"]]
    assert found == [(lab.web.ip, 22), (lab.walled.ip, 22)]
    assert len(yaml.safe_load(rows)) == 10


def test_one_name_that_does_not_resolve_costs_only_itself(lab, netscli):
    finished = netscli("scan nope web -p 22 --json", status=3)
    assert [row["ip"] for row in finished.json] == [lab.web.ip]
    assert "Could not resolve nope" in finished.err


def test_an_excluded_host_is_sent_nothing(lab, netscli):
    with lab.web.count(f"arp daddr ip {lab.web.ip}", family="arp") as asked:
        found = netscli("sweep 192.168.50.1-20 web --exclude www,192.168.50.16/29 --json").json
        assert asked.packets == 0
    assert [each["host"]["ip"] for each in found] == [lab.router.ip, lab.scanner.ip]


def test_no_identify_sends_no_bytes(device, netscli):
    heard = []
    device.serve_tcp(80, lambda peer: heard.append(peer.recv(100)))
    (row,) = netscli(f"scan {device.ip} -p 80 --no-identify --json", prefix=seal.UNPRIVILEGED).json
    wait_until(lambda: heard, "the connection to end")
    assert (row["status"], heard) == ("open", [b""])


@pytest.mark.parametrize("prefix", [(), seal.UNPRIVILEGED])
def test_the_interface_chooses_between_two_networks_with_one_range(alone, spare, netscli, prefix):
    for name, own, mac in (("left", 2, "02:00:00:00:00:0A"), ("right", 3, "02:00:00:00:00:0B")):
        switch, peer = spare(Switch), spare(name)
        switch.plug(alone, f"10.1.1.{own}/29", interface=name)
        switch.plug(peer, "10.1.1.1/29", mac=mac)
    peer.listen(81)
    alone.sysctl("ipv4/conf/all/rp_filter", 0)
    found = netscli("discover -i right --timeout 50 --json", prefix=prefix).json
    assert found[0]["mac"] == "02:00:00:00:00:0B"
    scan = "scan 10.1.1.1 -p 81 --no-identify --json -i"
    assert netscli(scan, "right", prefix=prefix).json[0]["status"] == "open"
    assert netscli(scan, "left", prefix=prefix).json[0]["status"] == "closed"


def test_sweep_gives_a_spreadsheet_a_row_for_each_open_port(lab, netscli):
    rows = csv.DictReader(netscli("sweep web 192.168.50.100 -p 22,80 --csv").out.splitlines())
    assert [(row["ip"], row["port"], row["product"]) for row in rows] == [
        (lab.web.ip, "22", "OpenSSH"),
        (lab.web.ip, "80", "nginx"),
        ("192.168.50.100", "", ""),
    ]


def test_inspect_shows_the_host_then_its_ports(lab, netscli):
    text = " ".join(netscli("inspect web -p 443").out.split())
    assert "Vendor Raspberry Pi Foundation" in text
    assert '"Office wiki"' in text
    assert "web.office.test, self-signed, 30 days left" in text


def test_ping_prints_each_reply_as_it_comes_and_ctrl_c_sums_them_up(lab):
    ping = terminal.start("ping far -c 200")
    assert ping.stdout.readline().startswith(b"10.60.0.10  seq 1  ")
    ping.send_signal(signal.SIGINT)
    finished = terminal.finish(ping)
    assert (finished.status, "0% loss" in finished.out) == (3, True)


def test_no_ping_reply_is_a_failure_with_the_figures(lab, netscli):
    assert netscli("ping nas -c 1 --timeout 50 --json", status=1).json["loss_pct"] == 100


def test_ctrl_c_prints_what_a_scan_has_found(device):
    device.listen(22)
    ignored = device.filter("tcp dport != 22 counter name seen drop")
    scan = terminal.start(f"scan {device.ip} -p 1-4000 -j 1 --open --json")
    wait_until(lambda: ignored.packets > 5, "the scan to pass port 22")
    scan.send_signal(signal.SIGINT)
    finished = terminal.finish(scan)
    assert ([row["port"] for row in finished.json], finished.status) == ([22], 3)
    assert "Stopped on request" in finished.err


def test_dns_and_reverse(lab, netscli):
    assert netscli("dns www --record a").out.splitlines()[1].split()[1::2] == [
        "CNAME",
        "web.office.test",
    ]
    assert netscli(f"reverse {lab.web.ip}").out == "web.office.test\n"
    assert netscli("reverse 192.168.50.99 --json").json is None
    assert "NXDOMAIN" in netscli("dns nope.office.test.", status=1).err
    assert "no reply" in netscli("reverse 10.0.0.1 --server nas --timeout 20", status=1).err


def test_mdns_lists_what_is_advertised(lab, netscli):
    assert "Service  Office Printer\n" in netscli("mdns --timeout-ms 400").out
