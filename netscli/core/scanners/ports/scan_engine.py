"""The port-scan engine: many probes in flight on one poller, for any number of hosts."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from operator import length_hint
from typing import Protocol

from netscli.core import clock
from netscli.core.debug_log import DebugLog
from netscli.core.protocols.icmp_unreachable import HOST_UNREACHABLE
from netscli.core.run import DEFAULT_CONCURRENCY, Run
from netscli.core.scanners.ports.host_scan import HostScan, PortAnswer
from netscli.core.system import backend

log = DebugLog(__name__)

EXPIRY_CHECK_S = 0.005
SHORTAGE_TIMEOUT_S = 3.0


class PortTransport(Protocol):
    """One way of asking a port. It reports each probe to its scan exactly once."""

    capacity: int
    burst: int  # The most to send between reads. It inflates the round trips that we measure.

    def __len__(self) -> int:
        """The probes in flight."""

    def overtaken(self, now: float) -> int:
        """How many of those are still listened for, but no longer load the path or this machine."""

    def send(self, scan: HostScan, ports: Iterator[int]) -> None:
        """Raises OSError if this machine could not send to the port that it took last."""

    def receive(self, wait_s: float) -> Iterable[HostScan]:
        """Wait for answers, and return the scans that got some."""

    def expire(self, now: float) -> Iterable[HostScan]:
        """Give up on overdue probes, and return their scans."""

    def close(self) -> None: ...


def run_scans(
    transport: PortTransport,
    scans: Iterable[HostScan],
    run: Run,
    *,
    on_tick: Callable[[], None] = lambda: None,
    on_finished: Callable[[HostScan], None] = lambda scan: None,
) -> None:
    """Probe until every scan is finished or the run stops. Scans are started only as needed."""
    sender = _Sender(transport, scans, on_finished)
    next_expiry_at = 0.0
    is_gentle = run.max_concurrency < DEFAULT_CONCURRENCY  # Then every unanswered probe counts.
    try:
        with run.budget.share(min(run.max_concurrency, transport.capacity)) as share:
            while not run.stopped and (sender.has_work or len(transport)):
                load = len(transport) - (0 if is_gentle else transport.overtaken(clock.now()))
                sent = sender.send(min(share.room(load), transport.burst))
                # Read before expiring, against the earlier clock: our own stall is not silence.
                now = clock.now()
                sender.review(transport.receive(0 if sent else max(next_expiry_at - now, 0)))
                if now >= next_expiry_at:
                    sender.review(transport.expire(now))
                    next_expiry_at = now + EXPIRY_CHECK_S
                    on_tick()
    finally:
        transport.close()


class _Sender:
    def __init__(
        self,
        transport: PortTransport,
        scans: Iterable[HostScan],
        on_finished: Callable[[HostScan], None],
    ) -> None:
        self._transport = transport
        self._on_finished = on_finished
        self._unstarted = iter(scans)
        self._upcoming = next(self._unstarted, None)
        self._ready: deque[HostScan] = deque()
        self._short_since: float | None = None
        self._unsent_answers: dict[tuple[HostScan, int | None], PortAnswer] = {}

    @property
    def has_work(self) -> bool:
        return bool(self._ready) or self._upcoming is not None

    def send(self, room: int) -> int:
        sent = 0
        untried = len(self._ready)
        while sent < room:
            if untried:
                scan, untried = self._ready.popleft(), untried - 1
            elif self._upcoming:
                scan, self._upcoming = self._upcoming, next(self._unstarted, None)
            else:
                break
            ports = scan.take(room - sent, clock.now())
            launched = self._launch(scan, ports)
            sent += launched
            if scan.queue:
                self._ready.append(scan)
            else:
                self.review([scan])
            if launched < len(ports):
                break
        return sent

    def review(self, scans: Iterable[HostScan]) -> None:
        for scan in scans:
            if scan.queue or scan.in_flight or scan.finished:
                continue
            if scan.next_round(clock.now()):
                self._ready.append(scan)
            else:
                self._on_finished(scan)

    def _launch(self, scan: HostScan, ports: list[int]) -> int:
        done = 0
        while done < len(ports):
            rest = iter(ports[done:])
            try:
                self._transport.send(scan, rest)
            except OSError as error:
                done = max(done, len(ports) - length_hint(rest) - 1)
                if error.errno in backend.sockets.SHORTAGES and self._worth_waiting():
                    scan.put_back(ports[done:])
                    return done
                scan.answered(ports[done], self._unsent(scan, error))
                done += 1
            else:
                self._short_since, done = None, len(ports)
        return done

    def _unsent(self, scan: HostScan, error: OSError) -> PortAnswer:
        """Worked out once for a host, since that may take a look at the routes."""
        if (key := (scan, error.errno)) not in self._unsent_answers:
            failure = backend.sockets.classify(error, scan.target.ip, scan.target.via)
            log.debug("could not send to %s: %s (%s)", scan.target.label, error, failure)
            self._unsent_answers[key] = (
                PortAnswer("filtered", HOST_UNREACHABLE)
                if failure == "no_neighbour"
                else PortAnswer(
                    "error", "could-not-send", detail=backend.sockets.explain(error, failure)
                )
            )
        return self._unsent_answers[key]

    def _worth_waiting(self) -> bool:
        now = clock.now()
        if self._short_since is None or len(self._transport):
            self._short_since = now
        return now - self._short_since < SHORTAGE_TIMEOUT_S
