"""The monitor's loop: it hands probes to the judge, and its findings to the caller and history."""

import math
import time
from collections import defaultdict

from netscli.core import clock
from netscli.core.errors import InvalidInput
from netscli.core.results import Outcome
from netscli.core.run import TICK_S
from netscli.core.text import counted
from netscli.features.history.samples import SampleWriter
from netscli.features.monitor import events
from netscli.features.monitor.diagnoses import Diagnoses
from netscli.features.monitor.findings import MAX_LISTED
from netscli.features.monitor.judge import Judge
from netscli.features.monitor.marks import mark_of
from netscli.features.monitor.plan import Plan, approve
from netscli.features.monitor.results import MonitorReport, Outage
from netscli.features.monitor.spec import MonitorArgs
from netscli.features.monitor.wifi_watch import WifiWatch
from netscli.features.monitor.wording import headline
from netscli.features.notify.sending import notifying
from netscli.runtime import Call

SHORTEST_INTERVAL_S, LONGEST_INTERVAL_S = 0.05, 60.0
LONGEST_JOB_S = 86_400
REPORT_EVERY_S = 1.0
LAST_DIAGNOSIS_S = 5.0  # How long `why` may outlast the duration.


def monitor_for_an_assistant(args: MonitorArgs, call: Call) -> Outcome[MonitorReport]:
    if args.duration_s is None or args.duration_s > LONGEST_JOB_S:
        raise InvalidInput(f"The duration must be at most {LONGEST_JOB_S:,} s, which is a day.")
    return monitor(args, call)


def monitor(args: MonitorArgs, call: Call) -> Outcome[MonitorReport]:
    if not SHORTEST_INTERVAL_S <= args.interval_s <= LONGEST_INTERVAL_S:
        raise InvalidInput(f"The interval must be from 50 ms to 60 s, not {args.interval_s:g} s.")
    duration_s = math.inf if args.duration_s is None else args.duration_s
    if not duration_s >= 1:
        raise InvalidInput(f"The duration must be 1 s or more, not {duration_s:g} s.")
    texts = [args.targets] if isinstance(args.targets, str) else args.targets
    plan = Plan(approve(texts, call.run), args.interval_s, call.run)
    with notifying(call), SampleWriter(call) as history, plan:
        report = _Monitor(plan, history, call).watch(duration_s, args.interval_s)
    return call.run.finish(report, outages=len(report.outages))


class _Monitor:
    def __init__(self, plan: Plan, history: SampleWriter, call: Call) -> None:
        self._plan, self._history, self._run = plan, history, call.run
        self._started_at, self._started_wall = clock.monotonic(), time.time()
        self._judge = Judge(plan.subjects, self._started_at, self._started_wall)
        self._findings = self._judge.findings
        self._outages: dict[str, Outage] = {}  # Those that are open, by target.
        self._diagnoses = Diagnoses(call.run)
        self._wifi = WifiWatch(plan.interfaces, call.run)

    def watch(self, duration_s: float, interval_s: float) -> MonitorReport:
        run, judge, findings = self._run, self._judge, self._findings
        start = findings.timestamp(self._started_at)
        report_at, elapsed_s = self._started_at + REPORT_EVERY_S, 0.0
        try:
            run.emit(events.MonitorStarted(start, self._plan.series_names, self._plan.warnings))
            while not run.stopped and elapsed_s < duration_s:
                time.sleep(TICK_S)
                now = self._step()
                # The monotonic clock may stand still in a sleep, and the wall's may be set back.
                elapsed_s = max(now - self._started_at, time.time() - self._started_wall)
                if now >= report_at:
                    report_at = now + REPORT_EVERY_S
                    self._follow_routes(now)
                    self._report_samples(now)
                    found = counted(findings.totals["outages"], "outage")
                    run.progress(elapsed_s / duration_s, f"{found} in {elapsed_s:.0f} s")
            self._plan.stop()
            self._report_samples(clock.monotonic(), is_last=True)
            self._diagnoses.wait(LAST_DIAGNOSIS_S)
            self._attach_diagnoses()
        finally:
            self._diagnoses.stop()
            self._wifi.stop()
        judge.finish()
        self._report_events(clock.monotonic())
        self._explain_limits(is_cut_short=elapsed_s < duration_s < math.inf)
        return MonitorReport(
            start=start,
            seconds=round(elapsed_s, 2),
            interval_s=interval_s,
            summary=headline(findings, elapsed_s),
            outages=list(findings.outages),
            latency_spikes=list(findings.spikes),
            route_changes=list(findings.route_changes),
            gaps=list(findings.gaps),
            roams=list(findings.roams),
            series=judge.summaries(),
        )

    def _step(self) -> float:
        waiting, judge = self._plan.messages, self._judge
        messages = [waiting.popleft() for _ in range(len(waiting))]
        now = clock.monotonic()  # Afterwards, so that a pause in between is seen first.
        judge.advance(now, time.time(), messages)
        self._plan.steer(judge.outage_finder.hurried(now), now)
        self._wifi.tell(self._findings)
        self._attach_diagnoses()
        self._report_events(now)
        return now

    def _attach_diagnoses(self) -> None:
        for outage, diagnosis in self._diagnoses.finished():
            self._judge.outage_finder.diagnosed(outage, diagnosis.cause, diagnosis.summary)
            self._history.mark(mark_of(outage))

    def _follow_routes(self, now: float) -> None:
        changes = self._plan.follow_routes()
        self._judge.follow_series()
        for subject, before, after in changes:
            self._judge.next_hop_changed(subject, now, before, after)

    def _report_events(self, now: float) -> None:
        for event in self._findings.take_events():
            if isinstance(event, events.OutageStarted | events.OutageEnded):
                self._follow_outage(event, now)
            elif isinstance(event, events.GapEnded | events.RouteChanged | events.Roamed):
                self._history.mark(mark_of(event))
            self._run.emit(event)

    def _follow_outage(self, event: events.OutageStarted | events.OutageEnded, now: float) -> None:
        if isinstance(event, events.OutageEnded):
            self._history.mark(mark_of(self._outages.pop(event.target)))
            return
        outage = self._outages[event.target] = next(
            outage for outage in reversed(self._findings.outages) if outage.target == event.target
        )
        self._history.mark(mark_of(outage))
        self._diagnoses.start(outage, self._plan.questions[event.target], now)

    def _report_samples(self, now: float, *, is_last: bool = False) -> None:
        rtts: dict[str, list[float | None]] = defaultdict(list)
        for series, at, rtt_ms in self._judge.take_samples(is_last=is_last):
            if series.kind not in ("hop", "link"):  # Routers limit these, and a link has no RTT.
                self._history.add(series.name, at, rtt_ms)
            if series.kind != "hop":
                rtts[series.name].append(rtt_ms and round(rtt_ms, 3))
        for outage in self._judge.outage_finder.open_outages:
            self._history.mark(mark_of(outage))
        if rtts:
            self._run.emit(events.Sampled(self._findings.timestamp(now), dict(rtts)))

    def _explain_limits(self, *, is_cut_short: bool) -> None:
        run = self._run
        if is_cut_short:
            run.cut_short("the rest of the duration was not watched.")
        for kind, total in self._findings.totals.items():
            if total > MAX_LISTED:
                words = kind.replace("_", " ")
                run.warn(f"Only the last {MAX_LISTED:,} of {total:,} {words} are listed.")
        for subject in self._plan.subjects:
            if subject.is_dns and not any(series.has_answered for series in subject.groups[0]):
                run.warn("No resolver ever answered. Find out why with `netscli check`.")
            elif subject.is_dns and not any(series.has_answered for series in subject.groups[1]):
                run.note("The resolver looked up no new name, so only its cache was watched.")
            if subject.gateway and not subject.gateway.has_answered:
                run.note(f"The {subject.gateway.name} answered no probe. It may only ignore them.")
