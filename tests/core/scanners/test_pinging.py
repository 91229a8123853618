"""Pings of a chosen size, to many hosts, and with no end."""

import gc
import time

import pytest

from netscli.core.budget import Budget
from netscli.core.errors import CouldNotTest, InvalidInput, Refused
from netscli.core.events import PingFinished
from netscli.core.policy import Policy
from netscli.core.results import Ping
from netscli.core.run import Run
from netscli.core.scanners.hosts.echo import EchoSocket
from netscli.core.scanners.ping import ping, ping_hosts
from netscli.core.scanners.pinging.plan import PingPlan
from netscli.core.scanners.pinging.totals import PingTotals
from tests.core.access import NOTHING, PING_SOCKETS, ROOT, access
from tests.network.paths import Chain


@pytest.fixture
def chain(spare):
    chain = Chain(spare, 2, mtus={1: 1300})
    with chain.client.entered():
        yield chain


def new_run(on_ping=lambda ping: None):
    def on_event(event):
        if isinstance(event, PingFinished):
            on_ping(event.ping)

    return Run(Policy(), Budget(16), on_event=on_event, time_limit_s=20)


def whole(size):
    return PingPlan(count=2, interval_s=0.01, size=size, dont_fragment=True)


@pytest.mark.parametrize("level", [ROOT, pytest.param(PING_SOCKETS, marks=pytest.mark.slow)])
@pytest.mark.parametrize(
    ("family", "fits"), [("ip", 1272), pytest.param("ipv6", 1252, marks=pytest.mark.slow)]
)
def test_too_big_names_the_mtu_and_who_said_so(chain, level, family, fits):
    server, router = (getattr(host, family) for host in (chain.server, chain.routers[0]))
    with access(chain.client, level):
        ping(server, new_run(), PingPlan(count=1, deadline_s=9))  # NDP can be slow to start.
        assert ping(server, new_run(), whole(fits)).value.received == 2
        found = ping(server, new_run(), whole(fits + 1)).value
        assert (found.received, found.mtu, found.mtu_signalled_by) == (0, 1300, router)
        assert [probe.mtu for probe in found.probes] == [1300, 1300]
        with pytest.raises(CouldNotTest, match=f"MTU through out is 1500.* is {fits + 200}"):
            ping(server, new_run(), whole(fits + 201))


@pytest.mark.slow
def test_without_dont_fragment_not_even_the_first_large_ping_is_lost(chain):
    large = chain.routers[0].count("ip length 1428", hook="prerouting")
    assert ping(chain.server.ip, new_run(), PingPlan(size=1400)).value.received == 1
    assert large.packets >= 1


@pytest.mark.slow
def test_large_pings_that_vanish_point_to_trace(chain):
    with chain.hide_too_big(chain.routers[0]):
        found = ping(chain.server.ip, new_run(), whole(1400))
    assert (found.value.loss_pct, found.value.mtu) == (100, None)
    assert "netscli trace" in found.warnings[0]


def test_a_size_is_never_dropped_in_silence(alone):
    with pytest.raises(InvalidInput, match="TCP handshake"):
        ping("127.0.0.1:22", new_run(), whole(100))
    with pytest.raises(InvalidInput, match="16 to 65,507"):
        ping("127.0.0.1", new_run(), whole(65_508))
    with access(alone, NOTHING), pytest.raises(CouldNotTest, match="needs ICMP"):
        ping("127.0.0.1", new_run(), whole(100))


@pytest.mark.slow
def test_as_many_hosts_as_are_allowed_each_get_their_own_replies(alone):
    hosts = [f"127.0.1.{n}" for n in range(256)]
    found = ping_hosts(hosts, new_run(), PingPlan(count=2)).value
    assert [(host.ip, host.received, host.answered_by) for host in found] == [
        (ip, 2, []) for ip in hosts
    ]
    with pytest.raises(Refused, match="limit is 256"):
        ping_hosts([*hosts, "127.0.0.1"], new_run(), PingPlan())


def test_a_pause_just_before_sending_is_not_the_hosts_loss(alone, monkeypatch):
    send = EchoSocket.send

    def send_late(echo, target, **options):
        time.sleep(0.3)
        send(echo, target, **options)

    monkeypatch.setattr(EchoSocket, "send", send_late)
    assert ping("127.0.0.1", new_run(), PingPlan(deadline_s=0.2)).value.loss_pct == 0


def test_a_long_series_keeps_its_last_probes_and_counts_them_all():
    totals = PingTotals(most_probes=10)
    for seq in range(1, 1001):
        totals.add(Ping(ip="10.0.0.1", rtt_ms=float(seq), alive=True, seq=seq))
    found = totals.summary("host")
    assert (found.sent, found.rtt_ms_min, found.rtt_ms_avg, found.jitter_ms) == (1000, 1, 500.5, 1)
    assert [probe.seq for probe in found.probes] == list(range(991, 1001))


@pytest.mark.slow
def test_the_socket_of_a_series_with_no_end_keeps_no_settled_request(alone):
    def look(result):
        if result.seq == 200:
            sockets = [found for found in gc.get_objects() if isinstance(found, EchoSocket)]
            kept.extend(len(echo._requests) for echo in sockets if echo.sock.fileno() >= 0)
            run.cancel()

    run, kept = new_run(look), []
    assert not ping("127.0.0.1", run, PingPlan(count=None, interval_s=0.001)).partial
    assert max(kept) < 10


@pytest.mark.slow
@pytest.mark.parametrize(("port", "deadline_s"), [("", None), (":80", 15)])
def test_with_no_count_it_outlasts_a_pulled_cable_and_counts_no_loss(chain, port, deadline_s):
    def replug(result):
        if result.seq == 2:
            chain.routers[0].configure("link set eth0 down")
        elif result.untested and not plugged_in:
            plugged_in.append(chain.routers[0].configure("link set eth0 up"))
        elif result.alive and plugged_in:
            run.cancel()

    chain.routers[0].listen(80)
    run, plugged_in = new_run(replug), []
    plan = PingPlan(count=None, interval_s=0.2, deadline_s=deadline_s)
    found = ping(chain.routers[0].ip + port, run, plan)
    assert (found.value.loss_pct, found.value.probes[-1].alive) == (0, True)
    assert found.partial == bool(deadline_s)
    assert found.value.untested
    assert "link out" in " ".join(found.warnings)


@pytest.mark.slow
def test_over_mcp_the_probes_are_cut_at_the_size_cap(alone, tools, monkeypatch):
    monkeypatch.setattr("netscli.mcp.paging.MAX_RESULT_BYTES", 1000)
    found = tools.call("ping_host", host="127.0.0.1", count=12)
    assert (found["sent"], found["truncated"], found["total"]) == (12, True, 12)
    assert 0 < len(found["probes"]) < 12
