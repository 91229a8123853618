"""The largest packet that reaches a host, and whether larger ones are refused or just vanish.

Sizes go out in volleys, largest first. An answer to one shows that the target was willing to
answer the larger ones just before it, so a host that rations its errors is no black hole.
"""

from collections.abc import Sequence
from contextlib import closing

from netscli.core import clock
from netscli.core.debug_log import DebugLog
from netscli.core.policy import Target
from netscli.core.protocols.exchange import send_and_wait
from netscli.core.protocols.icmp_unreachable import TIME_EXCEEDED, TOO_BIG
from netscli.core.run import Run
from netscli.core.scanners.path.results import PathMtu, TraceProtocol
from netscli.core.scanners.path.ttl_probes import open_transport
from netscli.core.scanners.path.ttl_transport import SMALL_BYTES, TtlResponse, TtlTransport
from netscli.core.system import backend
from netscli.core.system.routes import route_to

log = DebugLog(__name__)

LARGEST_PACKET, USUAL_MTU, TTL = 65_535, 1500, 64
TIMEOUT_S = 0.55  # Two of these outlast a host's wait for its next ICMP error.
GAP_S, LEAST_GRACE_S = 0.002, 0.05
STEPS, REPEATS = 40, 6
MAX_VOLLEYS, MAX_SILENT_VOLLEYS = 24, 3


def measure_path_mtu(target: Target, run: Run) -> PathMtu:
    """By ping or, failing that, by UDP to a closed port."""
    if not (route := route_to(target)):
        return PathMtu(mtu=None, not_tested="this machine has no route there")
    ceiling = min(route.mtu or USUAL_MTU, LARGEST_PACKET)
    by_ping = _measure(target, "icmp", ceiling, run)
    if by_ping.mtu and not by_ping.black_hole:
        return by_ping
    if "udp" not in backend.icmp.TRACE_PROTOCOLS:
        return by_ping
    # Some firewalls drop large pings and nothing else, so a black hole gets a second opinion.
    by_udp = _measure(target, "udp", ceiling, run, known=by_ping.mtu)
    return by_ping if by_ping.mtu and (by_udp.mtu or 0) <= by_ping.mtu else by_udp


def _measure(
    target: Target, protocol: TraceProtocol, ceiling: int, run: Run, known: int | None = None
) -> PathMtu:
    try:
        with closing(open_transport(target, protocol)) as transport:
            if transport.may_fragment:
                return PathMtu(mtu=None, not_tested="this system would fragment the probes")
            search = _MtuSearch(transport, target, ceiling, run)
            if known and not search.anything_passes_above(known):
                return PathMtu(mtu=None)
            return search.measure()
    except OSError as error:
        return PathMtu(mtu=None, not_tested=backend.sockets.explain(error))


class _MtuSearch:
    def __init__(self, transport: TtlTransport, target: Target, ceiling: int, run: Run) -> None:
        self._transport, self._target, self._run = transport, target, run
        self._ceiling = ceiling  # Nothing larger can pass.
        self._passed = 0
        self._signalled_by: str | None = None
        self._obstacle: str | None = None
        self._sent: list[tuple[int, float]] = []
        self._answers = 0
        self._rtt_s = 0.0

    def anything_passes_above(self, size: int) -> bool:
        self._volley([self._ceiling, size + 1])
        return self._passed > size

    def measure(self) -> PathMtu:
        silent, confirmations = 0, 0
        failed = self._ceiling  # The smallest size that seems not to pass.
        for _ in range(MAX_VOLLEYS):
            if self._run.stopped or self._obstacle or silent == MAX_SILENT_VOLLEYS:
                break
            before = self._passed, self._ceiling
            sizes = self._next_sizes(failed)
            answered = self._volley(sizes)
            log.debug("MTU probes of %s bytes: it is %d to %d", sizes, self._passed, self._ceiling)
            if self._passed >= self._ceiling:
                return self._result(black_hole=False)
            silent = 0 if answered else silent + 1
            if answered:
                confirming = failed == self._passed + 1 and before == (self._passed, self._ceiling)
                confirmations = confirmations + 1 if confirming else 0
                failed = min([self._ceiling, *(size for size in sizes if size > self._passed)])
            if confirmations == 2:
                return self._result(black_hole=True)
        return PathMtu(
            mtu=None,
            signalled=bool(self._signalled_by),
            signalled_by=self._signalled_by,
            not_tested=self._why_unknown(),
        )

    def _next_sizes(self, failed: int) -> list[int]:
        """Each volley ends with a size that should pass."""
        if not self._passed:
            return [self._ceiling, SMALL_BYTES]
        if failed == self._passed + 1:
            return [self._ceiling, *[failed] * REPEATS, self._passed]
        step = max(1, -((self._passed - failed) // STEPS))
        return [self._ceiling, *range(failed - 1, self._passed, -step), self._passed]

    def _volley(self, sizes: Sequence[int]) -> bool:
        """Stops at the first answer, since the sizes after it would only use up more."""
        answers = self._answers
        for size in sizes:
            self._sent.append((size, clock.monotonic()))
            self._transport.send(len(self._sent) - 1, TTL, size)
            if self._listen(GAP_S, answers):
                break
        answered = self._listen(self._run.timeout_s or TIMEOUT_S + 2 * self._rtt_s, answers)
        if answered and self._ceiling in sizes and self._passed < self._ceiling:
            # Larger packets are slower, and a router's complaint may be slower still.
            self._listen(max(LEAST_GRACE_S, self._rtt_s), self._answers)
        return answered

    def _listen(self, seconds: float, answers_before: int) -> bool:
        def is_answered() -> bool:
            return self._answers > answers_before

        for reply in send_and_wait(self._transport.receive, self._run, seconds, done=is_answered):
            if reply.number < len(self._sent):
                self._record(reply)
        return is_answered()

    def _record(self, response: TtlResponse) -> None:
        size, sent_at = self._sent[response.number]
        arrived = response.sender == self._target.ip and response.reason != TIME_EXCEEDED
        if response.reason == TOO_BIG:
            # Old routers, and Windows, do not give the size that would fit.
            fits = response.mtu if SMALL_BYTES <= (response.mtu or 0) < size else None
            if (limit := fits or size - 1) < self._ceiling:
                self._ceiling, self._signalled_by = limit, response.sender
            self._answers += bool(fits)
            return
        self._answers += 1
        if arrived or response.reason is None:
            self._passed = max(self._passed, size)
            self._rtt_s = max(self._rtt_s, response.at - sent_at)
        else:
            self._obstacle = f"{response.sender} answered with {response.reason}"

    def _result(self, *, black_hole: bool) -> PathMtu:
        by = None if black_hole else self._signalled_by
        return PathMtu(mtu=self._passed, signalled=bool(by), signalled_by=by, black_hole=black_hole)

    def _why_unknown(self) -> str:
        if self._run.stopped:
            return self._run.why_stopped.lower()
        if self._passed:
            return self._obstacle or "too many probes went unanswered"
        return self._obstacle or f"{self._target.label} answered no ping or UDP probe that was sent"
