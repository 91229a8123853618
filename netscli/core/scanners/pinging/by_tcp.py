"""Pings as TCP handshakes, one at a time."""

from collections.abc import Iterator, Sequence

from netscli.core import clock
from netscli.core.results import Ping, milliseconds
from netscli.core.run import TICK_S, Run
from netscli.core.scanners.pinging.series import REFUSED, TIMEOUT, PingSeries
from netscli.core.scanners.ports import connect, scan_engine
from netscli.core.scanners.ports.connect import HalfOpenTransport
from netscli.core.scanners.ports.host_scan import HostScan, RetryPolicy


def tcp_pings(series: PingSeries, run: Run) -> Iterator[tuple[PingSeries, Ping]]:
    """With no port asked for, a refusal shows that the host is up, and so is a reply."""
    series.method = "tcp-connect"
    ports: Sequence[int] = [series.port] if series.port else connect.LIVENESS_PORTS
    while series.has_more and not run.stopped:
        started_at = clock.monotonic()
        ping, answering_port = _handshake(series, ports, started_at, run)
        if answering_port:
            ports = [answering_port]  # Later pings measure the same thing.
        if ping:
            yield series, ping
        due_at = started_at + series.plan.interval_s
        while series.has_more and not run.stopped and (left_s := due_at - clock.monotonic()) > 0:
            run.sleep(min(left_s, TICK_S))


def _handshake(
    series: PingSeries, ports: Sequence[int], started_at: float, run: Run
) -> tuple[Ping | None, int | None]:
    def watch_link() -> None:
        if clock.monotonic() > started_at + TICK_S:
            series.link.outage(at_once=False)

    seq, lost_at = series.begin_ping(started_at)
    wait_s = lost_at - started_at
    retry = RetryPolicy(wait_s, wait_s, max_rounds=1, first_answer_is_enough=True)
    scan = HostScan(series.target, ports, retry)
    scan_engine.run_scans(HalfOpenTransport(), [scan], run, on_tick=watch_link)
    if heard := scan.first_host_answer():
        port, answer = heard
        if (answer.rtt_s or 0) > wait_s:  # Such as the kernel's second SYN.
            return series.settle(series.lost(seq, TIMEOUT)), None
        if series.port and answer.status == "closed":
            return series.settle(series.lost(seq, REFUSED)), None
        rtt_ms = milliseconds(answer.rtt_s or clock.monotonic() - started_at)
        reply = Ping(
            ip=series.target.label, rtt_ms=rtt_ms, alive=True, seq=seq, method="tcp-connect"
        )
        return series.settle(reply), port
    if cause := scan.local_failure():
        return series.could_not_send(seq, cause), None
    reason = next((answer.reason for answer in scan.answers.values()), TIMEOUT)
    return series.settle(series.lost(seq, reason)) if scan.finished else None, None
