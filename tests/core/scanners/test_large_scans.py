"""From 256 ports on, a scan goes by SYN or on reused sockets. Both must give the same answers."""

import pytest

from netscli.core.identify.port_names import TCP_NAMES
from tests.core.access import NOTHING, ROOT, access
from tests.core.scanners.test_scan import open_ports, states

PORTS = "1001-1300"


@pytest.fixture(params=[ROOT, NOTHING])
def scan(request, lab, tools):
    def scan(host, **arguments):
        with access(lab, request.param):
            result = tools.call("scan_ports", host=host, ports=PORTS, **arguments)
        assert ("by SYN" in result["notes"][0]) == (request.param == ROOT)
        return result

    return scan


def greet(host, *ports):
    for port in ports:
        host.serve_tcp(port, lambda peer: peer.sendall(b"SSH-2.0-Test\r\n"))


@pytest.mark.parametrize("family", ["ip", "ipv6"])
def test_each_state_has_its_reason(device, scan, family):
    greet(device, 1001)
    device.filter("tcp dport 1002 drop; tcp dport 1003 reject with icmpx admin-prohibited")
    device.filter("tcp dport 1004 reject with icmpx port-unreachable")
    result = scan(getattr(device, family), include_closed=True, timeout=100)
    assert list(states(result).values())[:5] == [
        ("open", "syn-ack"),
        ("filtered", "no-response"),
        ("filtered", "icmp-prohibited"),
        ("filtered", "icmp-port-unreachable"),
        ("closed", "reset"),
    ]
    assert result["counts"] == {"ports": 300, "open": 1, "closed": 296, "filtered": 3}


def test_this_machine_can_be_scanned_by_syn(alone, tools):
    greet(alone, 1200)
    result = tools.call("scan_ports", host="127.0.0.1", ports=PORTS)
    assert (open_ports(result), result["counts"]["closed"]) == ([1200], 299)


def test_a_lost_syn_ack_does_not_make_an_open_port_closed(device, scan):
    greet(device, 1100)
    device.filter("tcp sport 1100 numgen inc mod 1000 < 1 drop", hook="output")
    assert open_ports(scan(device.ip)) == [1100]


def test_one_host_unreachable_does_not_make_a_port_filtered(device, scan):
    greet(device, 1100)
    device.filter("tcp dport 1100 numgen inc mod 1000 < 1 reject with icmp host-unreachable")
    device.filter("tcp dport 1101 reject with icmp host-unreachable")
    found = states(scan(device.ip, include_closed=True, timeout=100))
    assert (found[1100], found[1101]) == (
        ("open", "syn-ack"),
        ("filtered", "icmp-host-unreachable"),
    )


def test_a_syn_scan_completes_no_connection(device, netscli):
    listener = device.listen(1100)
    (row,) = netscli(f"scan {device.ip} -p {PORTS} --no-identify --open --json").json
    listener.setblocking(False)
    assert row["port"] == 1100
    with pytest.raises(BlockingIOError):
        listener.accept()


@pytest.mark.slow
def test_a_slow_link_costs_no_port(lab, device, scan):
    greet(device, 1001, 1300)
    lab.switch.delay(device, each_way_ms=50)
    result = scan(device.ip)
    assert (open_ports(result), result["counts"]["closed"]) == ([1001, 1300], 298)


def test_a_listing_gives_each_closed_port_its_own_usual_service(device, netscli):
    rows = netscli(f"scan {device.ip} -p 1-300 --json").json
    assert [(row["port"], row["status"], row["service"]) for row in rows] == [
        (port, "closed", TCP_NAMES.get(port)) for port in range(1, 301)
    ]


def test_a_port_that_this_machine_may_not_probe_costs_no_other(lab, device, tools):
    greet(device, 1051, 1201)
    with lab.scanner.filter("tcp dport { 1050, 1200 } drop", hook="output"):
        result = tools.call("scan_ports", host=device.ip, ports=PORTS)
    assert states(result) == {
        **dict.fromkeys((1050, 1200), ("error", "could-not-send")),
        **dict.fromkeys((1051, 1201), ("open", "syn-ack")),
    }
    assert result["counts"]["closed"] == 296


def test_a_firewall_that_rejects_every_port_by_icmp_is_heard_for_each(alone, netscli):
    alone.filter("tcp dport 1001-1300 reject with icmp admin-prohibited")
    rows = netscli(f"scan 127.0.0.1 -p {PORTS} --json").json
    assert [row["reason"] for row in rows] == ["icmp-prohibited"] * 300


@pytest.mark.slow
def test_a_firewalled_port_whose_first_syn_is_lost_is_still_found(device, tools):
    greet(device, 1500, 1999)
    device.filter("tcp dport 1500 numgen inc mod 1000 < 1 drop")
    device.filter("tcp dport 1999 numgen inc mod 1000 < 1 drop")
    device.filter("tcp dport != { 1001, 1500, 1999 } drop")
    result = tools.call("scan_ports", host=device.ip, ports="1001-2000")
    assert open_ports(result) == [1500, 1999]
    assert result["counts"] == {"ports": 1000, "open": 2, "closed": 1, "filtered": 997}
