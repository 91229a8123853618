"""A host's figures, kept up as its pings are settled, in memory that does not grow."""

from collections import deque

from netscli.core.results import Ping, PingSummary
from netscli.core.scanners.pinging.plan import MAX_COUNT

MAX_DISTINCT = 100  # Of errors and of senders, which come from the network.


class PingTotals:
    """Jitter is the mean difference between consecutive round trips."""

    def __init__(self, most_probes: int = MAX_COUNT) -> None:
        self.sent = self.received = self.untested = 0
        self.errors: dict[str, int] = {}
        self.last_untested: Ping | None = None
        self.too_big: Ping | None = None  # The one that tells the most.
        self._probes: deque[Ping] = deque(maxlen=most_probes)
        self._early: dict[int, Ping] = {}  # Settled before one that was sent earlier.
        self._next_seq = 1
        self._senders: set[str] = set()
        self._least_ms: float | None = None
        self._most_ms: float | None = None
        self._last_ms: float | None = None
        self._total_ms = self._changes_ms = 0.0

    def add(self, ping: Ping) -> None:
        if ping.untested:
            self.untested, self.last_untested = self.untested + 1, ping
        else:
            self.sent += 1
            if ping.error and (ping.error in self.errors or len(self.errors) < MAX_DISTINCT):
                self.errors[ping.error] = self.errors.get(ping.error, 0) + 1
        if ping.answered_by and len(self._senders) < MAX_DISTINCT:
            self._senders.add(ping.answered_by)
        if ping.mtu_signalled_by and not (self.too_big and self.too_big.mtu):
            self.too_big = ping
        self._early[ping.seq] = ping
        while self._next_seq in self._early:
            self._add_in_order(self._early.pop(self._next_seq))
            self._next_seq += 1

    def summary(self, host: str) -> PingSummary:
        """Call it at the end, with at least one ping sent."""
        for seq in sorted(self._early):
            self._add_in_order(self._early.pop(seq))
        first, received = self._probes[0], self.received
        return PingSummary(
            host=host,
            ip=first.ip,
            sent=self.sent,
            received=received,
            loss_pct=round(100 * (1 - received / self.sent), 2),
            rtt_ms_min=self._least_ms,
            rtt_ms_max=self._most_ms,
            rtt_ms_avg=round(self._total_ms / received, 3) if received else None,
            jitter_ms=round(self._changes_ms / (received - 1), 3) if received > 1 else None,
            method=first.method or "icmpv4",
            answered_by=sorted(self._senders),
            untested=self.untested,
            probes=list(self._probes),
        )

    def _add_in_order(self, ping: Ping) -> None:
        self._probes.append(ping)
        if (ms := ping.rtt_ms) is None:
            return
        self.received += 1
        self._total_ms += ms
        self._least_ms = ms if self._least_ms is None else min(ms, self._least_ms)
        self._most_ms = max(ms, self._most_ms or 0.0)
        self._changes_ms += 0 if self._last_ms is None else abs(ms - self._last_ms)
        self._last_ms = ms
