"""One host's pings: whether another is due, and whether a missing reply is the host's loss."""

import math
from datetime import UTC, datetime

from netscli.core import clock
from netscli.core.errors import CouldNotTest
from netscli.core.policy import Target
from netscli.core.results import Ping, PingMethod
from netscli.core.run import Run
from netscli.core.scanners.hosts.host_sweep import DEFAULT_TIMEOUT_S
from netscli.core.scanners.outgoing_link import OutgoingLink
from netscli.core.scanners.pinging.plan import PingPlan

TIMEOUT, REFUSED = "timeout", "refused"  # The errors of a ping that no ICMP message gave.
LEAST_WAIT_S = 0.05


class PingSeries:
    """A fault of this machine ends it, unless it is open-ended: that kind is for watching one."""

    def __init__(self, target: Target, port: int | None, plan: PingPlan, run: Run) -> None:
        self.target, self.port, self.plan, self._run = target, port, plan, run
        self.link = OutgoingLink(target)
        self.method: PingMethod = "icmpv6" if target.is_ipv6 else "icmpv4"
        self.timeout_s = run.timeout_s or DEFAULT_TIMEOUT_S
        self.sent = self._settled = self._received = 0
        self.failure = self.link.refusal()  # Why it ended early.
        self._ends_at = math.inf
        self._slowest_s = 0.0
        self._outage, self._last_in_outage = "", 0

    @property
    def has_more(self) -> bool:
        if self.failure:
            return False
        if self.plan.deadline_s is None:
            return self.plan.count is None or self.sent < self.plan.count
        # A ping that has no time left to be answered in would read as loss.
        needs_s = min(self.timeout_s, 2 * self._slowest_s + LEAST_WAIT_S)
        return not self.is_answered and clock.monotonic() + needs_s < self._ends_at

    @property
    def is_answered(self) -> bool:
        return self.plan.count is not None and self._received >= self.plan.count

    def begin_ping(self, now: float) -> tuple[int, float]:
        """Its sequence number, and when it is lost."""
        if not self.sent and self.plan.deadline_s:
            self._ends_at = now + self.plan.deadline_s
        self.sent += 1
        return self.sent, min(now + self.timeout_s, self._ends_at)

    def lost(self, seq: int, error: str) -> Ping:
        ip, method = self.target.label, self.method
        return Ping(ip=ip, rtt_ms=None, alive=False, seq=seq, error=error, method=method)

    def settle(self, ping: Ping) -> Ping | None:
        """The ping as it is to be reported, or None if it is left out."""
        if self.is_answered:
            return None
        if not ping.alive:
            if cause := self.link.outage():
                return self.could_not_send(ping.seq, cause)
            if ping.seq <= self._last_in_outage:
                return self._untested(ping.seq, self._outage)
        self._settled += 1
        self._received += ping.alive
        self._slowest_s = max(self._slowest_s, (ping.rtt_ms or 0) / 1000)
        return self._stamped(ping)

    def could_not_send(self, seq: int, cause: str) -> Ping | None:
        if not (self.plan.is_open_ended and self._settled):
            self.failure = self.failure or self.link.outage() or cause
            return None
        if outage := self.link.outage():  # The pings that still wait may have met it too.
            self._outage, self._last_in_outage = outage, self.sent
            self.link.forget_outage()
        return self._untested(seq, outage or cause)

    def report_failure(self) -> None:
        if self.failure and not self._settled:
            raise CouldNotTest(f"Could not ping {self.target.label}: {self.failure}.")
        if self.failure:
            self._run.mark_partial(f"Could not go on pinging {self.target.label}: {self.failure}.")

    def _untested(self, seq: int, cause: str) -> Ping:
        ping = self.lost(seq, cause)
        ping.untested = True
        return self._stamped(ping)

    def _stamped(self, ping: Ping) -> Ping:
        if self.plan.timestamps:
            ping.time = datetime.now(UTC).isoformat(timespec="milliseconds")
        return ping
