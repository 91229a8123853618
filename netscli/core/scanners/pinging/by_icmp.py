"""Echoes to any number of hosts on one socket, since every raw socket hears every reply."""

import errno
from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from netscli.core import clock
from netscli.core.protocols.host_reply import HostReply
from netscli.core.protocols.icmp_unreachable import TOO_BIG
from netscli.core.results import Ping, milliseconds
from netscli.core.run import TICK_S, Run
from netscli.core.scanners.hosts.echo import EchoSocket
from netscli.core.scanners.pinging.packet_size import local_refusal, source_address
from netscli.core.scanners.pinging.series import TIMEOUT, PingSeries
from netscli.core.system import poller

HOST_GAP_S = 0.001  # So that a round to many hosts is no burst.


class _WaitingEcho(NamedTuple):
    series: PingSeries
    seq: int
    sent_at: float
    lost_at: float


class IcmpPinger:
    def __init__(self, echo: EchoSocket, hosts: Sequence[PingSeries], run: Run) -> None:
        self._echo, self._run = echo, run
        now = clock.monotonic()
        self._due = deque((now + at * HOST_GAP_S, series) for at, series in enumerate(hosts))
        self._waiting: dict[int, _WaitingEcho] = {}  # By the socket's number, oldest first.
        self._next_review_at = now

    def pings(self) -> Iterator[tuple[PingSeries, Ping]]:
        while (self._due or self._waiting) and not self._run.stopped:
            for series, ping in self._step():
                if ping:
                    yield series, ping

    def _step(self) -> Iterator[tuple[PingSeries, Ping | None]]:
        now = clock.monotonic()
        if self._due and now >= self._due[0][0]:
            series = self._due.popleft()[1]
            if series.has_more:
                yield series, self._send(series, now)
                self._due.append((now + series.plan.interval_s, series))
        wake_at = min(now + TICK_S, self._due[0][0]) if self._due else now + TICK_S
        if oldest := next(iter(self._waiting.values()), None):
            wake_at = min(wake_at, oldest.lost_at)
        poller.wait([self._echo.sock], poller.READ, max(0.0, wake_at - now))
        for reply in self._echo.receive():
            waiting = self._waiting.get(reply.number) if reply.number is not None else None
            if waiting and reply.number is not None and reply.at <= waiting.lost_at:
                self._forget(reply.number)
                yield waiting.series, self._settle(waiting, reply)
        while self._waiting and self._waiting[number := next(iter(self._waiting))].lost_at <= now:
            series, seq, *_ = self._forget(number)
            yield series, series.settle(series.lost(seq, TIMEOUT))
        if now >= self._next_review_at:
            self._next_review_at = now + TICK_S
            self._watch_links(now)
        self._drop_finished()

    def _send(self, series: PingSeries, now: float) -> Ping | None:
        seq, lost_at = series.begin_ping(now)
        number = self._echo.sent
        try:
            self._echo.send(series.target, size=series.plan.packet_bytes(series.target))
        except OSError as error:
            return self._unsent(series, seq, error)
        held_up_s = clock.monotonic() - now  # Our delay, which the host must not pay for.
        self._waiting[number] = _WaitingEcho(series, seq, now, lost_at + held_up_s)
        return None

    def _settle(self, waiting: _WaitingEcho, reply: HostReply) -> Ping | None:
        series, target = waiting.series, waiting.series.target
        if reply.unsent:
            return self._unsent(series, waiting.seq, reply.unsent)
        is_too_big = reply.reason == TOO_BIG
        if is_too_big and reply.sender == source_address(target):  # How Windows refuses one.
            return self._unsent(series, waiting.seq, OSError(errno.EMSGSIZE, TOO_BIG))
        return series.settle(
            Ping(
                ip=target.label,
                rtt_ms=milliseconds(reply.rtt_s),
                ttl=reply.ttl,
                alive=not reply.error,
                seq=waiting.seq,
                error=reply.error,
                method=series.method,
                answered_by=None if reply.error or reply.sender == target.ip else reply.sender,
                mtu_signalled_by=reply.sender if is_too_big else None,
                mtu=reply.mtu,
            )
        )

    def _unsent(self, series: PingSeries, seq: int, error: OSError) -> Ping | None:
        if error.errno == errno.EMSGSIZE:  # Trying again would not help.
            series.failure = series.failure or local_refusal(series.target, series.plan, self._run)
            return None
        return series.could_not_send(seq, self._echo.explain(error, series.target))

    def _watch_links(self, now: float) -> None:
        """A link may be up again by the time that a ping is lost."""
        for series in {
            echo.series for echo in self._waiting.values() if now > echo.sent_at + TICK_S
        }:
            series.link.outage(at_once=False)

    def _drop_finished(self) -> None:
        """So that the end waits neither for an interval, nor for replies that are not needed."""
        while self._due and not self._due[0][1].has_more:
            self._due.popleft()
        while (
            self._waiting and self._waiting[number := next(iter(self._waiting))].series.is_answered
        ):
            self._forget(number)

    def _forget(self, number: int) -> _WaitingEcho:
        self._echo.forget(number)
        return self._waiting.pop(number)
