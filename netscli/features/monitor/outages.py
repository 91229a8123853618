"""When an outage starts and ends, from the probes that were missed. Pure."""

import math
from collections.abc import Sequence

from msgspec import Struct

from netscli.core.debug_log import DebugLog
from netscli.features.monitor.findings import Findings
from netscli.features.monitor.placement import Subject, place_outage
from netscli.features.monitor.results import Outage, Where
from netscli.features.monitor.series import CERTAIN_OUTAGE_S, ProbeSeries, SentProbe

log = DebugLog(__name__)

RECONNECT_S = 10.0  # What Wi-Fi may take after a sleep.
HURRY_S = 6.0  # Extra probes go out for this long after the first miss.
ARP_RETRY_S = 1.2  # After the carrier is back, the kernel may take this long to ask again.
LONGEST_HALF_STEP_S = 0.75

# What `why` concludes when an outage ends while it runs.
_AFTER_EFFECTS = ("inconclusive", "packet_loss", "high_latency", "service_slow", "mtu_black_hole")
# Causes from `why` that settle an outage which the probes could not place.
_PLACES: dict[str, Where] = {
    "local_config": "local", "no_route": "local", "gateway_unreachable": "gateway",
    "path_broken": "path", "routing_loop": "path", "host_down": "target",
}  # fmt: skip


class _Open(Struct):
    outage: Outage
    start: float
    first_miss: float
    down: list[ProbeSeries]


class OutageFinder:
    """Times are monotonic seconds."""

    def __init__(self, subjects: Sequence[Subject], findings: Findings) -> None:
        self._subjects, self._findings = subjects, findings
        self._open: dict[str, _Open] = {}

    @property
    def open_outages(self) -> list[Outage]:
        return [ongoing.outage for ongoing in self._open.values()]

    def review(self, subject: Subject, now: float, woke_at: float | None) -> None:
        if ongoing := self._open.get(subject.name):
            ongoing.outage.seconds = round(now - ongoing.start, 2)
        else:
            is_waking = woke_at is not None and now < woke_at + RECONNECT_S
            self._look_for_outage(subject, now, is_waking=is_waking)

    def answered(self, series: ProbeSeries, probe: SentProbe, now: float) -> None:
        for subject in self._subjects:
            ongoing = self._open.get(subject.name)
            if ongoing and series in ongoing.down and probe.at >= ongoing.first_miss:
                end = self._end_of(subject, ongoing, series, now)
                self._end_outage(subject, end, now, is_over=True)

    def close(self, now: float) -> None:
        for subject in self._subjects:
            if subject.name in self._open:
                self._end_outage(subject, now, now, is_over=False)

    def hurried(self, now: float) -> set[str]:
        """The series that need extra probes now, to time an outage or to place it."""
        names = set()
        for subject in self._subjects:
            for series in subject.deciding:
                since = series.silent_since
                if since is None or now - since > HURRY_S + series.patience_s:
                    continue
                if misses := len(series.current_misses(now)):
                    names.add(series.name)
                    names |= {other.name for other in subject.groups[0] if other.is_stand_in}
                if misses >= 2 and subject.name not in self._open:
                    names |= {witness.name for witness in subject.witnesses}
        return names

    def diagnosed(self, outage: Outage, cause: str, summary: str) -> None:
        is_open = any(outage is other for other in self.open_outages)
        # `why` looks the name up again, and any outage can make that fail or take long.
        is_side_effect = cause.startswith("dns_") and outage.where != "dns"
        if cause == "ok" or is_side_effect or (not is_open and cause in _AFTER_EFFECTS):
            outage.diagnosis = "`why` found no cause. The outage may have ended first."
            return
        if is_open and not outage.placed and cause in _PLACES:
            outage.where, outage.placed, outage.summary = _PLACES[cause], True, summary
        self._findings.outage_diagnosed(outage, cause, summary)

    def first_dns_answer(self, series: ProbeSeries, now: float) -> None:
        """Until now, the resolvers might have been a leftover setting that nothing needs."""
        subject = next(subject for subject in self._subjects if subject.is_dns)
        group = subject.groups[0]
        is_down = all(one.heard_at is None and one.is_down(now) for one in group)
        is_first = series in group and not any(one.has_answered for one in group)
        if is_down and is_first and not self._is_explained(subject, now):
            self._start_outage(subject, group, series, now)

    def _look_for_outage(self, subject: Subject, now: float, *, is_waking: bool) -> None:
        for group in subject.groups:
            if not all(series.is_down(now) for series in group):
                continue
            if subject.is_dns and not any(series.has_answered for series in group):
                continue
            last = max(group, key=lambda one: (one.heard_at or -math.inf, not one.is_stand_in))
            if (is_waking and last.heard_at is None) or self._is_explained(subject, now):
                return
            self._start_outage(subject, group, last, now)
            return

    def _is_explained(self, subject: Subject, now: float) -> bool:
        """A broken network takes the resolvers with it, and that is one outage."""
        if not subject.is_dns:
            return False
        if any(outage.where != "target" for outage in self.open_outages):
            return True
        firsts = (other.deciding[0] for other in self._subjects if other is not subject)
        return not self._open and any(
            len(misses := series.current_misses(now)) > 0 and now - misses[0].at < CERTAIN_OUTAGE_S
            for series in firsts
        )

    def _start_outage(
        self, subject: Subject, down: list[ProbeSeries], last: ProbeSeries, now: float
    ) -> None:
        assert last.silent_since is not None
        start = first_miss = last.silent_since
        if last.heard_at is not None:  # It began between the last answer and the first miss.
            start -= min((first_miss - last.heard_at) / 2, LONGEST_HALF_STEP_S)
        found = place_outage(subject, last, now, self._subjects)
        outage = Outage(
            target=subject.name,
            start=self._findings.timestamp(start),
            seconds=round(now - start, 2),
            where=found.where,
            placed=found.placed,
            summary=found.summary,
            open_at_start=last.heard_at is None,
        )
        log.debug("an outage of %s has started: %s", subject.name, found)
        self._open[subject.name] = _Open(outage, start, first_miss, down)
        self._findings.outage_started(outage)

    def _end_of(self, subject: Subject, ongoing: _Open, series: ProbeSeries, now: float) -> float:
        assert series.heard_at is not None
        end = series.heard_at
        link_misses = subject.link.misses(ongoing.start, now) if subject.link else []
        if link_misses and subject.link and end - link_misses[-1].at < ARP_RETRY_S:
            series = subject.link
            later = (probe.at for probe in series.probes if probe.at > link_misses[-1].at)
            end = min(next(later, end), end)
        earlier = [probe.at for probe in series.probes if probe.at < end - 0.001]
        return end - min((end - max(earlier, default=end)) / 2, LONGEST_HALF_STEP_S)

    def _end_outage(self, subject: Subject, end: float, now: float, *, is_over: bool) -> None:
        ongoing = self._open.pop(subject.name)
        outage = ongoing.outage
        outage.seconds, outage.open_at_end = round(max(end - ongoing.start, 0), 2), not is_over
        outage.summary += self._findings.wifi_between(ongoing.start, end)
        shared = [other for other in self._subjects if other.is_dns and outage.where != "target"]
        for affected in (subject, *shared):
            for series in (*affected.deciding, *affected.witnesses):
                for probe in series.probes:
                    probe.in_outage |= probe.at >= ongoing.start and probe.rtt_s is None
            if is_over and affected.name not in self._open:
                for series in affected.deciding:
                    if series.heard_at is not None or not series.is_stand_in:
                        series.hear(now)
        for series in ongoing.down:  # Those that waited in a queue are no spike.
            for probe in series.probes:
                probe.in_outage |= ongoing.start <= probe.at <= end
        self._findings.outage_ended(outage)
