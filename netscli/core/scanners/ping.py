"""Ping: ICMP where the kernel allows it; otherwise, or to a port, TCP, labelled as such."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import partial

from netscli.core.debug_log import DebugLog
from netscli.core.errors import CouldNotTest, LookupFailed, NetscliError, Refused
from netscli.core.events import PingFinished
from netscli.core.policy import Target
from netscli.core.protocols.icmp_unreachable import TOO_BIG
from netscli.core.results import Outcome, Ping, PingSummary
from netscli.core.run import TICK_S, Run
from netscli.core.scanners.hosts import neighbour_table
from netscli.core.scanners.hosts.echo import EchoSocket
from netscli.core.scanners.outgoing_link import approved_host
from netscli.core.scanners.pinging import packet_size
from netscli.core.scanners.pinging.by_icmp import IcmpPinger
from netscli.core.scanners.pinging.by_tcp import tcp_pings
from netscli.core.scanners.pinging.plan import INTERVAL_S, MAX_COUNT, PingPlan
from netscli.core.scanners.pinging.series import REFUSED, TIMEOUT, PingSeries
from netscli.core.scanners.pinging.totals import PingTotals
from netscli.core.scanners.ports import connect
from netscli.core.system import backend
from netscli.core.text import counted, some_of
from netscli.core.threads import Task

log = DebugLog(__name__)

MAX_HOSTS = 256
SMALLEST_USUAL_MTU = 1280
ONE_PING = PingPlan()

SettledPings = Iterator[tuple[PingSeries, Ping]]


def ping(host: str, run: Run, plan: PingPlan = ONE_PING) -> Outcome[PingSummary]:
    """A port in `host` makes it a TCP ping, in which only an open port counts as a reply."""
    return run.finish(ping_hosts([host], run, plan).value[0])


def ping_hosts(hosts: Sequence[str], run: Run, plan: PingPlan) -> Outcome[list[PingSummary]]:
    """All at once. A host that cannot be pinged is a warning, unless none can."""
    if len(hosts) > MAX_HOSTS:
        raise Refused(
            f"{len(hosts):,} hosts were given; the limit is {MAX_HOSTS}. Nothing was sent. "
            "Give them in parts, or use discover to learn which are up."
        )
    asked: dict[PingSeries, str] = {}
    errors: list[NetscliError] = []
    for host in hosts:
        try:
            target = approved_host(host, run)
            packet_size.require_valid_size(target, plan)
            asked[PingSeries(target, target.port, plan, run)] = host
        except (LookupFailed, CouldNotTest) as error:
            errors.append(error)
    totals, summaries = _ping_all(asked, plan, run), []
    for series, host in asked.items():
        try:
            summaries.append(_summary(host, series, totals[series], run))
        except CouldNotTest as error:
            errors.append(error)
    if not summaries:
        kind = LookupFailed if isinstance(errors[0], LookupFailed) else CouldNotTest
        reasons = some_of(list(dict.fromkeys(map(str, errors))), separator=" ")
        raise errors[0] if len(errors) == 1 else kind(reasons)
    for failure in errors:
        run.mark_partial(str(failure))
    return run.finish(summaries)


def ping_series(
    target: Target, count: int, run: Run, interval_s: float = INTERVAL_S
) -> Iterator[Ping]:
    """Each ping as it is settled. One that is still waiting when the run stops is left out."""
    series = PingSeries(target, None, PingPlan(count=count, interval_s=interval_s), run)
    with ExitStack() as sockets:
        for pings in _by_best_method([series], sockets, run):
            yield from (result for _, result in pings)
    series.report_failure()


def _ping_all(
    asked: dict[PingSeries, str], plan: PingPlan, run: Run
) -> dict[PingSeries, PingTotals]:
    totals = {series: PingTotals(MAX_COUNT // len(asked)) for series in asked}
    reporting, settled = threading.Lock(), 0
    expected = 0 if plan.is_open_ended else (plan.count or 0) * len(asked)

    def follow(pings: SettledPings) -> None:
        nonlocal settled
        for series, result in pings:
            with reporting:
                totals[series].add(result)
                settled += 1
                run.emit(PingFinished(result, asked[series]))
                if expected:
                    run.progress(settled / expected, f"{settled} of {expected} pings")

    with ExitStack() as sockets:
        streams = _by_best_method(list(asked), sockets, run)
        others = [Task(partial(follow, pings)) for pings in streams[1:]]
        for pings in streams[:1]:
            follow(pings)
        for task in others:
            while not task.wait(TICK_S):  # On Windows, Ctrl-C does not interrupt a longer wait.
                pass
            task.result()
    return totals


def _by_best_method(
    hosts: Sequence[PingSeries], sockets: ExitStack, run: Run
) -> list[SettledPings]:
    """A stream for each family's echoes, and for each host that is pinged by TCP."""
    for series in hosts:
        log.debug("pinging %s, port %s: %s", series.target.label, series.port, series.plan)
    streams = [tcp_pings(series, run) for series in hosts if series.port]
    by_echo = [series for series in hosts if not series.port and not series.failure]
    for family in {series.target.family for series in by_echo}:
        alike = [series for series in by_echo if series.target.family == family]
        streams += _by_echo(alike, sockets, run)
    return streams


def _by_echo(hosts: Sequence[PingSeries], sockets: ExitStack, run: Run) -> list[SettledPings]:
    target, plan = hosts[0].target, hosts[0].plan
    try:
        echo = EchoSocket(target.family, target.via, any_sender=True, wait_s=run.timeout_s)
    except OSError:
        if plan.needs_icmp:
            fix = str(backend.host.ping_fix()).removesuffix(".")
            return _fail(hosts, f"a size or don't-fragment needs ICMP, which is not allowed. {fix}")
        run.warn(
            "ICMP is not allowed here, so TCP handshakes with ports "
            f"{some_of(connect.LIVENESS_PORTS)} "
            f"stood in for ping. {backend.host.ping_fix()}"
        )
        return [tcp_pings(series, run) for series in hosts]
    sockets.enter_context(echo.sock)
    if plan.dont_fragment and not echo.forbid_fragments():
        return _fail(hosts, "this system would fragment it anyway. Run as root, or use trace")
    if plan.size and not plan.dont_fragment:
        echo.allow_fragments()
    return [IcmpPinger(echo, hosts, run).pings()]


def _fail(hosts: Sequence[PingSeries], cause: str) -> list[SettledPings]:
    for series in hosts:
        series.failure = cause
    return []


def _summary(host: str, series: PingSeries, totals: PingTotals, run: Run) -> PingSummary:
    target, plan = series.target, series.plan
    series.report_failure()
    if not totals.sent:
        raise CouldNotTest(
            f"{run.why_stopped} before the first ping to {target.label} was settled."
        )
    summary = totals.summary(host)
    summary.port, summary.size = target.port, plan.size
    if run.stopped and plan.count and not plan.is_open_ended and totals.sent < plan.count:
        run.cut_short(f"only {totals.sent} of {plan.count} pings were settled.")
    if len(summary.probes) < totals.sent + totals.untested:
        run.note(
            f"Only the last {len(summary.probes):,} probes of a host are kept. All are counted."
        )
    if totals.last_untested:  # With a deadline, a script may be waiting for the verdict.
        (run.mark_partial if plan.deadline_s else run.warn)(
            f"Left out of the figures: {counted(totals.untested, 'ping')} to {target.label}, "
            f"as {totals.last_untested.error}."
        )
    if (too_big := totals.too_big) and too_big.mtu_signalled_by:
        summary.mtu_signalled_by = router = too_big.mtu_signalled_by
        summary.mtu = too_big.mtu or packet_size.measured_mtu(target, plan, run)
        run.warn(packet_size.too_big_warning(target, plan, router, summary.mtu))
    _explain_losses(series, totals, summary, run)
    return summary


def _explain_losses(series: PingSeries, totals: PingTotals, summary: PingSummary, run: Run) -> None:
    target = series.target
    reported = sorted(totals.errors.keys() - {TIMEOUT, REFUSED})
    if errors := [error for error in reported if not error.startswith(TOO_BIG)]:
        run.warn(f"The network reported {some_of(errors)}.")
    if summary.answered_by:
        run.warn(
            f"Replies came from {some_of(summary.answered_by)}, not from {target.label}. "
            "That is usual for an anycast or shared address, or a host with several."
        )
    if refused := totals.errors.get(REFUSED):
        run.warn(
            f"{target.label} refused {refused:,} of {counted(totals.sent, 'connection')} to port "
            f"{target.port}: the host or its firewall answers, but the port was closed."
        )
    elif not summary.received and not totals.too_big:
        series.link.judge_silence("ping", run)
        if not reported and series.plan.packet_bytes(target) > SMALLEST_USUAL_MTU:
            run.warn(
                f"If {target.label} answers small pings, large ones vanish on the way. "
                "netscli trace finds the largest that passes."
            )
        else:
            _explain_silence(series, run)


def _explain_silence(series: PingSeries, run: Run) -> None:
    target, link = series.target, series.link
    ignored = f"connections to port {target.port}" if target.port else "ping"
    for entry in neighbour_table.hints():
        if (entry.label, entry.interface, entry.state) == (target.label, link.name, "reachable"):
            run.warn(
                f"{target.label} answered on the link lately, as {entry.mac}: "
                f"it is probably up and ignores {ignored}."
            )
