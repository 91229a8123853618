"""Traceroute, with every hop in flight at once and few of the routers' ICMP errors spent.

Linux sends one host a burst of six errors and then one a second, and other routers do much the
same. So a round goes no further than it must, and silence is tried again a second later. Rounds
follow each other at once while the furthest hop answers them all, since it vouches for the others.
Once it misses one, they go out a second apart, so that what a router misses is really lost.
"""

import errno
from collections.abc import Callable, Iterable
from contextlib import closing

from netscli.core import clock
from netscli.core.debug_log import DebugLog
from netscli.core.errors import CouldNotTest
from netscli.core.policy import Target
from netscli.core.protocols.exchange import send_and_wait
from netscli.core.run import Run
from netscli.core.scanners.hosts.send_errors import SendErrors
from netscli.core.scanners.outgoing_link import OutgoingLink
from netscli.core.scanners.path.hop_log import HopLog, TtlProbe
from netscli.core.scanners.path.hop_loss import CONVINCING_RUN
from netscli.core.scanners.path.results import Path, TraceProtocol
from netscli.core.scanners.path.ttl_probes import UDP_PORT, open_transport
from netscli.core.scanners.path.ttl_transport import TtlResponse, TtlTransport
from netscli.core.system import backend

log = DebugLog(__name__)

MAX_HOPS, MAX_COUNT = 255, 100
TCP_PORT = 80
TIMEOUT_S = 1.0
REFILL_S = 1.05  # After this long, a router that rations its errors has another.
HEAD_START_S = 0.02  # How long a hop has to prove itself the last, before the next is probed.
LATER_HEAD_START_S = 0.004
LEAST_GRACE_S = 0.15
MAX_RETRIES = 4
BURST = 5  # This many rounds fit in the errors that a rested router sends at once.
EXTRAS_AT_ONCE = 10
NEIGHBOUR_TIMEOUT_S = 3.3  # A router tries ARP for 3 s before it calls a host unreachable.


def trace_path(
    target: Target,
    run: Run,
    *,
    protocol: TraceProtocol | None = None,
    port: int | None = None,
    max_hops: int = 30,
    count: int = 3,
) -> Path:
    """With no protocol: TCP if there is a port, else ICMP, or UDP where ICMP is not allowed.

    Raises CouldNotTest if this machine cannot send there, or its link is down or goes down.
    """
    link = OutgoingLink(target)
    if cause := link.refusal():
        raise CouldNotTest(f"Could not trace {target.label}: {cause}.")
    try:
        transport, protocol, port = _choose_transport(target, protocol, port, run)
        with closing(transport):
            log.debug("tracing %s by %s, port %s", target.label, type(transport).__name__, port)
            tracer = _Tracer(transport, HopLog(target.ip, max_hops), link, run)
            # Echoes cost the target nothing. More connections or datagrams might get us banned.
            hop_log = tracer.trace(count, may_send_extras=protocol == "icmp" and count > 1)
    except OSError as error:
        cause = link.outage() or SendErrors().explain(error, target)
        raise CouldNotTest(f"Could not trace {target.label}: {cause}.") from None
    if not hop_log.reached:
        link.judge_silence("trace", run)
    if not transport.constant_flow:
        run.note("The probes were not one flow, so a load balancer may have mixed several paths.")
    refusal = hop_log.refusal
    return Path(
        reached=hop_log.reached,
        protocol=protocol,
        port=port,
        loop=hop_log.loop,
        unreachable=refusal.reason if refusal else None,
        unreachable_from=refusal.sender if refusal else None,
        hops=hop_log.hops(),
    )


def _choose_transport(
    target: Target, asked: TraceProtocol | None, port: int | None, run: Run
) -> tuple[TtlTransport, TraceProtocol, int | None]:
    protocol = asked or ("tcp" if port else "icmp")
    port = port or (TCP_PORT if protocol == "tcp" else UDP_PORT)
    try:
        transport = open_transport(target, protocol, port)
        return transport, protocol, None if protocol == "icmp" else port
    except PermissionError:
        if protocol not in backend.icmp.TRACE_PROTOCOLS:
            run.warn(f"This system offers no {protocol.upper()} trace, so ICMP stood in for it.")
            return open_transport(target, "icmp"), "icmp", None
        if protocol != "icmp":
            raise
        if asked:
            run.warn(f"ICMP is not allowed here, so UDP stood in for it. {backend.host.ping_fix()}")
        return open_transport(target, "udp"), "udp", UDP_PORT


class _Tracer:
    def __init__(
        self, transport: TtlTransport, hop_log: HopLog, link: OutgoingLink, run: Run
    ) -> None:
        self._transport, self._hop_log, self._link, self._run = transport, hop_log, link, run
        self._timeout_s = run.timeout_s or TIMEOUT_S

    def trace(self, count: int, *, may_send_extras: bool) -> HopLog:
        hop_log, rounds = self._hop_log, 0
        unpaced: int | None = None  # How many probes went out before rounds were spaced.
        while rounds < count and not self._run.stopped and not hop_log.loop:
            if unpaced:
                self._await_rate_limit()
            last = hop_log.last_ttl - bool(hop_log.refusal)
            was_constant = self._transport.constant_flow
            probes = self._round(range(1, last + 1))
            if was_constant != self._transport.constant_flow:  # Some answers could not be placed.
                self._discount(probes)
            elif not unpaced and self._maybe_rate_limited(hop_log.probes):
                # No later hop can vouch for the last, so it gets only as much as it would answer.
                unpaced = len(hop_log.probes)
                rounds = sum(
                    bool(probe.response) for probe in hop_log.probes if probe.ttl == hop_log.end
                )
            else:
                rounds += 1
                if not unpaced and count > BURST and self._furthest_hop_missed():
                    unpaced = len(hop_log.probes)
            self._run.progress(rounds / count, f"{rounds} of {count} rounds")
        self._retry_silent_hops()
        self._discount(self._maybe_rate_limited(hop_log.probes[:unpaced]))
        if unpaced and count > BURST:  # Our own haste may have spent the routers' errors.
            routers = {ttl for ttl in hop_log.answers if ttl != hop_log.end}
            self._discount(probe for probe in hop_log.probes[:unpaced] if probe.ttl in routers)
        if may_send_extras:
            self._test_the_whole_path()
        if self._run.stopped:
            self._discount(
                probe
                for probe in hop_log.probes
                if clock.monotonic() - probe.sent_at < self._timeout_s
            )
        return hop_log

    def _furthest_hop_missed(self) -> bool:
        """Whether the furthest hop has missed a probe, in rounds that are not slow already."""
        hop_log, furthest = self._hop_log, self._hop_log.furthest_measured
        waits_out_silence = not hop_log.end and self._timeout_s >= TIMEOUT_S
        missed = any(
            probe.ttl == furthest and probe.counts and not probe.response
            for probe in hop_log.probes
        )
        return missed and not waits_out_silence

    def _test_the_whole_path(self) -> None:
        """If only routers missed answers, the target can show whether any traffic is lost."""
        hop_log = self._hop_log
        if not hop_log.end or not hop_log.reached or hop_log.refusal:
            return
        if all(hop.rate_limited or hop.received in (0, hop.sent) for hop in hop_log.hops()):
            return
        probes = [probe for probe in hop_log.probes if probe.ttl == hop_log.end]
        while len(probes) < CONVINCING_RUN and all(probe.response for probe in probes):
            if self._run.stopped:
                return
            probes += self._round([hop_log.end] * EXTRAS_AT_ONCE, extra=True)

    def _round(self, ttls: Iterable[int], *, extra: bool = False) -> list[TtlProbe]:
        hop_log, first = self._hop_log, len(self._hop_log.probes)
        head_start_s = LATER_HEAD_START_S if first else HEAD_START_S
        for ttl in ttls:
            if ttl > hop_log.last_ttl or self._run.stopped:
                break
            hop_log.probes.append(TtlProbe(ttl, clock.monotonic(), extra=extra))
            self._transport.send(len(hop_log.probes) - 1, ttl)
            self._listen(
                clock.monotonic() + head_start_s, lambda: bool(hop_log.probes[-1].response)
            )
        probes, sent_at = hop_log.probes[first:], clock.monotonic()

        def settled() -> bool:
            last = hop_log.last_ttl
            waiting = [probe.ttl for probe in probes if probe.ttl <= last and not probe.response]
            grace_s = max(LEAST_GRACE_S, 3 * hop_log.slowest_s)
            return not waiting or (
                last not in waiting and bool(hop_log.end) and clock.monotonic() > sent_at + grace_s
            )

        self._listen(sent_at + self._timeout_s, settled)
        heard = sum(bool(probe.response) for probe in probes)
        log.debug(
            "sent %d probes, %d answered; the path ends at %s", len(probes), heard, hop_log.end
        )
        if not settled() and (cause := self._link.outage()):
            raise OSError(errno.ENETDOWN, cause)
        return probes

    def _maybe_rate_limited(self, probes: Iterable[TtlProbe]) -> list[TtlProbe]:
        """Those that the target missed, if it answers with ICMP errors."""
        hop_log, end = self._hop_log, self._hop_log.end
        if not end or not hop_log.reached or not hop_log.answers[end].reason:
            return []
        return [probe for probe in probes if probe.ttl == end and not probe.response]

    def _retry_silent_hops(self) -> None:
        """For as long as that brings news, since each hop of a loop draws on the same ration."""
        hop_log = self._hop_log
        for _ in range(MAX_RETRIES):
            ttls = [ttl for ttl in range(1, hop_log.last_ttl + 1) if ttl not in hop_log.answers]
            if len(hop_log.loop) > 1 or not ttls:  # One router alone makes no loop.
                return
            known = len(hop_log.answers)
            self._await_rate_limit()
            self._round(ttls)
            if len(hop_log.answers) == known:
                break
        silent = [
            probe.sent_at for probe in hop_log.probes if probe.ttl > max(hop_log.answers, default=0)
        ]
        if silent and not self._run.timeout_s:
            self._listen(silent[0] + NEIGHBOUR_TIMEOUT_S, lambda: bool(hop_log.end or hop_log.loop))

    def _await_rate_limit(self) -> None:
        self._listen(self._hop_log.last_heard_at + REFILL_S, lambda: False)

    def _listen(self, until: float, done: Callable[[], bool]) -> None:
        wait_s = until - clock.monotonic()
        for response in send_and_wait(self._receive, self._run, wait_s, done=done):
            self._hop_log.record(response)

    def _receive(self, wait_s: float) -> list[TtlResponse]:
        responses = self._transport.receive(wait_s)
        if cause := self._link.outage(at_once=False):
            raise OSError(errno.ENETDOWN, cause)
        return responses

    @staticmethod
    def _discount(probes: Iterable[TtlProbe]) -> None:
        for probe in probes:
            probe.counts = False
