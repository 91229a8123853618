import errno
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from netscli.core.policy import Target
from netscli.core.protocols.icmp import checksum
from netscli.core.results import Ping
from netscli.core.scanners.hosts.echo import EchoSocket
from netscli.core.scanners.pinging.totals import PingTotals
from netscli.core.system import poller
from tests.core.access import EVERY_ACCESS, NOTHING, PING_SOCKETS, ROOT, access


def warnings(result):
    return " ".join(result.get("warnings", []))


@contextmanager
def answering_pings(host, count, *, delays_s=None, source=None, alter=bytes):
    """Answers in the kernel's place, so that a reply can be late or wrong."""
    host.sysctl("ipv4/icmp_echo_ignore_all", 1)
    with host.entered():
        ear, mouth = (socket.socket(type=socket.SOCK_RAW, proto=socket.IPPROTO_ICMP) for _ in "12")
    ear.settimeout(10)
    mouth.bind((source or host.ip, 0))
    timers = []

    def answer():
        for delay_s in delays_s or [0] * count:
            packet, sender = ear.recvfrom(2048)
            rest = packet[24:28] + alter(packet[28:])
            reply = bytes(2) + checksum(rest).to_bytes(2) + rest
            timers.append(threading.Timer(delay_s, mouth.sendto, (reply, sender)))
            timers[-1].start()

    with ear, mouth, ThreadPoolExecutor(1) as pool:
        answering = pool.submit(answer)
        yield
        answering.result()
        for timer in timers:
            timer.join()


@pytest.mark.parametrize("level", EVERY_ACCESS)
@pytest.mark.parametrize(("host", "icmp"), [("web", "icmpv4"), ("fd50::10", "icmpv6")])
def test_ping_uses_the_best_method_allowed_and_names_it(lab, tools, level, host, icmp):
    with access(lab, level):
        result = tools.call("ping_host", host=host, count=2, timeout=5000)
    assert result["ip"] == (lab.web.ip if host == "web" else host)
    assert (result["sent"], result["received"], result["loss_pct"]) == (2, 2, 0)
    assert 0 < result["rtt_ms_min"] <= result["rtt_ms_avg"] <= result["rtt_ms_max"]
    assert result["method"] == ("tcp-connect" if level == NOTHING else icmp)
    assert ("net.ipv4.ping_group_range" in warnings(result)) == (level == NOTHING)


def test_loss_is_counted(device, tools):
    device.filter("icmp type echo-request numgen inc mod 4 0 drop")
    result = tools.call("ping_host", host=device.ip, count=4, timeout=300)
    assert (result["sent"], result["received"], result["loss_pct"]) == (4, 3, 25)


def test_uneven_delays_show_as_jitter(device, tools):
    with answering_pings(device, 3, delays_s=[0, 0.4, 0]):
        result = tools.call("ping_host", host=device.ip, count=3, timeout=5000)
    assert result["received"] == 3
    assert result["rtt_ms_max"] >= 400
    assert result["jitter_ms"] > 200


def summarise(host, pings):
    totals = PingTotals()
    for ping in pings:
        totals.add(ping)
    return totals.summary(host)


def test_jitter_follows_the_order_of_sending_and_skips_lost_pings():
    times = {3: None, 4: 12.0, 1: 10.0, 2: 20.0}
    pings = [Ping(ip="10.0.0.1", rtt_ms=ms, alive=bool(ms), seq=seq) for seq, ms in times.items()]
    summary = summarise("host", pings)
    assert (summary.jitter_ms, summary.rtt_ms_avg, summary.loss_pct) == (9, 14, 25)
    assert summarise("host", pings[1:2]).jitter_ms is None


@pytest.mark.parametrize("level", [ROOT, PING_SOCKETS])
def test_a_reply_with_the_wrong_payload_does_not_count(lab, device, tools, level):
    with answering_pings(device, 1, alter=lambda payload: payload[::-1]), access(lab, level):
        assert tools.call("ping_host", host=device.ip, timeout=150)["received"] == 0


@pytest.mark.parametrize("level", [ROOT, PING_SOCKETS])
def test_a_reply_from_another_address_counts_and_is_named(lab, device, tools, level):
    device.configure("addr add 192.168.50.61/24 dev eth0")
    with answering_pings(device, 1, source="192.168.50.61"), access(lab, level):
        result = tools.call("ping_host", host=device.ip, timeout=5000)
    assert (result["received"], result["answered_by"]) == (1, ["192.168.50.61"])
    assert "Replies came from 192.168.50.61" in warnings(result)


def test_a_router_answers_for_its_subnets_anycast_address(lab, tools):
    lab.router.sysctl("ipv6/neigh/eth0/proxy_delay", 0)
    lab.router.sysctl("ipv6/neigh/eth0/anycast_delay", 0)
    result = tools.call("ping_host", host="fd50::", timeout=5000)
    assert (result["received"], result["answered_by"]) == (1, [lab.router.ipv6])
    assert (
        f"It answered as {lab.router.ipv6}" in tools.call("trace_route", host="fd50::")["summary"]
    )


@pytest.mark.slow
@pytest.mark.parametrize("level", [ROOT, NOTHING])
@pytest.mark.parametrize(
    ("port", "received", "said"),
    [(22, 2, ""), (25, 0, "the port was closed"), (80, 0, "ignores connections to port 80")],
)
def test_a_port_is_pinged_by_tcp(lab, tools, level, port, received, said):
    with access(lab, level):
        result = tools.call("ping_host", host=f"nas:{port}", count=2, timeout=300)
    assert (result["method"], result["port"], result["received"]) == ("tcp-connect", port, received)
    assert said in warnings(result)
    assert "ICMP is not allowed" not in warnings(result)


@pytest.mark.parametrize("form", ["{0.ip}:3306", "[{0.ipv6}]:3306"])
def test_a_pinged_service_gets_no_connection_to_hold_against_us(device, tools, form):
    listener = device.listen(3306)
    assert tools.call("ping_host", host=form.format(device), count=3)["received"] == 3
    assert not poller.wait([listener], poller.READ, 0.3)


@pytest.mark.slow
def test_more_than_256_pings_are_all_sent(sealed, netscli):
    found = netscli("ping 127.0.0.1 -c 300 --interval 10 --json")
    assert (found.json["sent"], found.json["received"], found.err) == (300, 300, "")


def test_parallel_pings_do_not_take_each_others_replies(lab, tools):
    def received(host):
        timeout = 5000 if host == lab.web.ip else 300
        return tools.call("ping_host", host=host, count=3, timeout=timeout)["received"]

    assert tools.listing
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(received, [lab.web.ip, "192.168.50.77"] * 3)) == [3, 0] * 3


def test_a_host_that_ignores_ping_is_said_to_be_on_the_link(lab, tools):
    result = tools.call("ping_host", host=lab.phone.ip, timeout=150)
    assert (result["loss_pct"], result["rtt_ms_avg"]) == (100, None)
    assert f"as {lab.phone.mac}: it is probably up" in warnings(result)


@pytest.mark.parametrize("level", EVERY_ACCESS)
def test_a_firewalls_rejection_is_loss_with_its_reason(lab, device, tools, level):
    device.filter("reject with icmpx admin-prohibited")
    with access(lab, level):
        result = tools.call("ping_host", host=device.ip)
    assert result["received"] == 0
    assert "icmp-prohibited" in warnings(result)


@pytest.mark.parametrize("level", EVERY_ACCESS)
def test_no_route_is_not_packet_loss(alone, tools, level):
    with access(alone, level):
        assert "this machine has no route" in tools.error("ping_host", host="10.9.0.2")


@pytest.mark.parametrize("sent", [0, 2])
def test_a_full_neighbour_table_is_not_packet_loss(lab, tools, monkeypatch, sent):
    real, allowance = EchoSocket.send, iter(range(sent))

    def send(echo, target, **options):
        if next(allowance, None) is None:
            raise OSError(errno.ENOBUFS, "No buffer space available")
        real(echo, target, **options)

    monkeypatch.setattr(EchoSocket, "send", send)
    if sent:
        result = tools.call("ping_host", host=lab.web.ip, count=5)
        assert (result["sent"], result["loss_pct"], result["partial"]) == (2, 0, True)
        assert "neighbour table" in warnings(result)
    else:
        assert "neighbour table" in tools.error("ping_host", host=lab.web.ip, count=5)


@pytest.mark.parametrize("family", ["ip", "ipv6"])
def test_a_padded_ping_has_the_size_asked_for(device, family):
    device.filter("icmp type echo-request meta length != 1400 drop")
    device.filter("icmpv6 type echo-request meta length != 1400 drop")
    target = Target(getattr(device, family))
    echo = EchoSocket(target.family)
    with echo.sock:
        for size in (1399, 1401, 1400):
            echo.send(target, size=size)
        poller.wait([echo.sock], poller.READ, 5)
        assert [reply.number for reply in echo.receive()] == [2]
