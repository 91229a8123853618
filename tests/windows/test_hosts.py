"""Discovery, scans and ping on Windows find what Linux finds."""

import pytest

from tests.network.lab import SENSORS
from tests.windows.wine import PATIENCE_S


def only(rows, *fields):
    return [{field: row.get(field) for field in fields} for row in rows]


def test_discovery_finds_every_host_with_its_mac(lab, windows):
    found = windows.netscli("discover --json")
    hosts = {host["ip"]: host for host in found.json}
    assert list(hosts) == lab.addresses
    macs = {host.ip: host.mac for host in (lab.router, lab.web, lab.phone, lab.walled, lab.printer)}
    macs |= {f"192.168.50.{number}": f"24:0A:C4:50:00:{number - 100:02X}" for number in SENSORS}
    assert {ip: hosts[ip]["mac"] for ip in macs} == macs
    assert all(host["confirmed"] for host in hosts.values())
    assert hosts[lab.web.ip]["hostname"] == "web.office.test"
    assert hosts[lab.printer.ip]["hostname"] == "printer.local"
    assert hosts[lab.phone.ip]["vendor"].startswith("Apple")
    assert "Administrator" not in found.err


def test_a_scan_names_the_same_services_as_on_linux(windows, netscli):
    line = "scan web -p 22,80,81,443,2022,3111,6379 --json"
    ports = windows.netscli(line).json
    assert {port["port"]: (port["status"], port.get("product")) for port in ports} == {
        22: ("open", "OpenSSH"),
        80: ("open", "nginx"),
        81: ("closed", None),
        443: ("open", "nginx"),
        2022: ("open", "OpenSSH"),
        3111: ("open", "nginx"),
        6379: ("open", "Redis"),
    }
    fields = ("port", "reason", "service", "version", "banner", "tls")
    assert only(ports, *fields) == only(netscli(line).json, *fields)


def test_a_scan_tells_closed_from_filtered(windows):
    ports = windows.netscli("scan nas -p 22,25,80 --no-identify --json").json
    assert [port["status"] for port in ports] == ["open", "closed", "filtered"]


def test_more_silent_ports_than_select_can_watch_are_all_scanned(lab, windows):
    scan = "scan -p 1-1100 -j 1024 --timeout 300 --no-identify --json"
    ports = windows.netscli(scan, lab.walled.ip).json
    assert len(ports) == 1100
    answered = {port["port"]: port["status"] for port in ports if port["status"] != "filtered"}
    assert answered == {22: "open", 25: "closed"}


def test_a_refusal_that_takes_two_seconds_is_closed_where_syn_retries_stay_on(windows, device):
    """Such a Windows reports a reset only after its last SYN. Here the first ones are dropped."""
    # Each connection's SYNs at 0 s and 1 s. Its next is refused.
    device.filter("tcp dport 81 meter syns { tcp sport limit rate 1/hour burst 2 packets } drop")
    scan = f"scan {device.ip} -p 81 --no-identify --json"
    assert windows.netscli(scan, WITHOUT_STAND_INS="WSAIoctl").json[0]["status"] == "closed"
    assert windows.netscli(scan).json[0]["status"] == "filtered"


def test_a_prohibited_route_is_named_and_is_no_unknown_error(lab, windows):
    lab.scanner.configure("route add prohibit 10.61.0.0/24")
    try:
        with windows.start("scan 10.61.0.1 -p 80 --no-identify") as process:
            said = b"".join(process.communicate(timeout=PATIENCE_S)).decode()
    finally:
        lab.scanner.configure("route del prohibit 10.61.0.0/24")
    assert "firewall" in said
    assert "unknown error" not in said.lower()


@pytest.mark.parametrize("address", ["ip", "ipv6"])
def test_an_ordinary_user_pings_with_icmp(windows, device, address):
    requests = device.count("meta l4proto { icmp, icmpv6 } @th,0,8 { 8, 128 }")
    pinged = windows.netscli("ping -c 3 --json", getattr(device, address))
    assert (pinged.json["received"], requests.packets) == (3, 3)
    assert pinged.json["method"].startswith("icmp")
    assert not pinged.err


def test_wines_own_echo_call_agrees_with_its_stand_in(lab, windows):
    """A second opinion on the layout of the request and the reply."""
    pinged = windows.netscli("ping -c 1", lab.far.ip, WITHOUT_STAND_INS="IcmpSendEcho2Ex")
    assert "TTL 63" in pinged.out
    assert "TTL 63" in windows.netscli("ping -c 1", lab.far.ip).out


def test_round_trips_are_finer_than_the_tick_of_windows(lab, windows):
    """The tick is about 16 ms, so it would give 0 or 16 for a host on the same switch."""
    for target in (lab.web.ip, f"{lab.web.ip}:80"):
        assert 0 < windows.netscli("ping -c 5 --json", target).json["rtt_ms_min"] < 14


def test_a_host_that_drops_ping_loses_every_one(lab, windows):
    pinged = windows.netscli("ping -c 2 --timeout 300 --json", lab.phone.ip, status=1).json
    assert (pinged["sent"], pinged["received"]) == (2, 0)


def test_mdns_finds_the_printer(windows):
    assert "Office Printer" in windows.netscli("mdns -t _pdl-datastream._tcp --timeout 1500").out
