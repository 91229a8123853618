"""Turns probes and replies into outages, spikes, route changes and gaps. Pure."""

import math
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

from msgspec import Struct
from msgspec.structs import asdict

from netscli.core.debug_log import DebugLog
from netscli.core.events import Event
from netscli.features.monitor import events
from netscli.features.monitor.hops import Routers
from netscli.features.monitor.placement import Subject, place_delay, place_outage
from netscli.features.monitor.results import (
    LatencySpike,
    MonitorGap,
    Outage,
    Roam,
    RouteChange,
    SeriesSummary,
    Where,
)
from netscli.features.monitor.series import CERTAIN_OUTAGE_S, ProbeReply, ProbeSeries, Sent
from netscli.features.monitor.spikes import Spike, SpikeFinder

log = DebugLog(__name__)

MAX_LISTED = 1000
GAP_S = 1.0
RECONNECT_S = 10.0  # What Wi-Fi may take after a sleep.
HURRY_S = 6.0  # Extra probes go out for this long after the first miss.
ARP_RETRY_S = 1.2  # After the carrier is back, the kernel may take this long to ask again.
WIFI_NEAR_S = 3.0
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


class Judge:
    """Times are monotonic seconds. `wall` is the Unix time at that same moment."""

    def __init__(self, subjects: Sequence[Subject], now: float, wall: float) -> None:
        self.subjects = subjects
        self.outages: deque[Outage] = deque(maxlen=MAX_LISTED)
        self.spikes: deque[LatencySpike] = deque(maxlen=MAX_LISTED)
        self.route_changes: deque[RouteChange] = deque(maxlen=MAX_LISTED)
        self.gaps: deque[MonitorGap] = deque(maxlen=MAX_LISTED)
        self.roams: deque[Roam] = deque(maxlen=MAX_LISTED)
        self.totals: Counter[str] = Counter()
        self.outages_at: Counter[Where | None] = Counter()  # None for those not placed.
        self.longest_s = 0.0
        self._now, self._offset = now, wall - now
        self._woke_at: float | None = None
        self._open: dict[str, _Open] = {}
        self._events: list[Event] = []
        self._wifi: deque[tuple[float, str]] = deque(maxlen=600)
        self._series: dict[str, ProbeSeries] = {}
        self._finders: dict[str, SpikeFinder] = defaultdict(SpikeFinder)
        self._targets = {
            series.name: subject
            for subject in subjects
            for series in subject.deciding
            if not subject.is_dns
        }
        self._hops = {
            hop.series.name: (subject.hops, ttl)
            for subject in subjects
            if subject.hops
            for ttl, hop in subject.hops.by_ttl.items()
        }
        self.follow_series()

    def follow_series(self) -> None:
        """Call it again when a subject has got another link or gateway."""
        for subject in self.subjects:
            self._series |= {one.name: one for one in (*subject.witnesses, *subject.deciding)}

    def advance(self, now: float, wall: float, messages: Iterable[Sent | ProbeReply]) -> None:
        if now - self._now > GAP_S or abs(wall - now - self._offset) > GAP_S:
            self._gap(now, wall)
        self._now, self._offset = now, wall - now
        for message in messages:
            if isinstance(message, ProbeReply):
                self._receive(message)
            elif self._woke_at is None or message.at >= self._woke_at:
                self._series[message.series].add(message)
        for subject in self.subjects:
            if ongoing := self._open.get(subject.name):
                ongoing.outage.seconds = round(now - ongoing.start, 2)
            else:
                self._look_for_outage(subject)
            if subject.hops and (change := subject.hops.take_change(now)):
                self._route_changed(subject, *change)

    def finish(self) -> None:
        """Close whatever is open, since nothing more is known of it."""
        for subject in self.subjects:
            if subject.name in self._open:
                self._end_outage(subject, self._now, is_over=False)
        for name, finder in self._finders.items():
            self._report_spike(self._series[name], finder.close())

    def take_events(self) -> list[Event]:
        taken, self._events = self._events, []
        return taken

    def take_samples(
        self, *, is_last: bool = False
    ) -> list[tuple[ProbeSeries, float, float | None]]:
        """Each newly settled probe's Unix time, and its round trip in ms."""
        return [
            (series, probe.at + self._offset, None if probe.rtt_s is None else probe.rtt_s * 1000)
            for series in self._series.values()
            for probe in series.settle(self._now, is_last=is_last)
            if series.has_answered or not series.is_stand_in
        ]

    @property
    def open_outages(self) -> list[Outage]:
        return [ongoing.outage for ongoing in self._open.values()]

    def hurried(self) -> set[str]:
        """The series that need extra probes now, to time an outage or to place it."""
        names, now = set(), self._now
        for subject in self.subjects:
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

    def summaries(self) -> list[SeriesSummary]:
        ips = {
            router.series.name: router.ip
            for subject in self.subjects
            if subject.hops
            for router in subject.hops.routers
        }
        order = ["link", "gateway", "dns", "hop", "host", "target"]
        return [
            series.summary(ips.get(series.name))
            for series in sorted(self._series.values(), key=lambda one: order.index(one.kind))
            if series.kind != "hop" or series.name in ips
            if series.has_answered or not series.is_stand_in
        ]

    def timestamp(self, at: float) -> str:
        moment = datetime.fromtimestamp(at + self._offset, UTC)
        return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")

    def diagnosed(self, outage: Outage, cause: str, summary: str) -> None:
        is_open = any(outage is other for other in self.open_outages)
        # `why` looks the name up again, and any outage can make that fail or take long.
        is_side_effect = cause.startswith("dns_") and outage.where != "dns"
        if cause == "ok" or is_side_effect or (not is_open and cause in _AFTER_EFFECTS):
            outage.diagnosis = "`why` found no cause. The outage may have ended first."
            return
        outage.cause, outage.diagnosis = cause, summary
        if is_open and not outage.placed and cause in _PLACES:
            outage.where, outage.placed, outage.summary = _PLACES[cause], True, summary
        self._events.append(events.OutageDiagnosed(outage.target, outage.start, cause, summary))

    def next_hop_changed(
        self, subject: Subject, at: float, before: str | None, after: str | None
    ) -> None:
        if subject.hops:  # Or the same change would be found again from the routers' answers.
            subject.hops.forget()
        self._route_changed(subject, at, [before], [after])

    def _route_changed(self, subject: Subject, at: float, before: Routers, after: Routers) -> None:
        was, now = (" > ".join(ip or "*" for ip in way) or "direct" for way in (before, after))
        change = RouteChange(
            target=subject.name,
            start=self.timestamp(at),
            before=before,
            after=after,
            summary=f"The route changed from {was} to {now}.",
        )
        self.route_changes.append(change)
        self.totals["route_changes"] += 1
        self._events.append(events.RouteChanged(**asdict(change)))

    def weak_signal(self, at: float, words: str) -> None:
        self._wifi.append((at, words))

    def roamed(self, at: float, before: str, after: str) -> None:
        summary = f"Wi-Fi roamed from {before} to {after}."
        roam = Roam(start=self.timestamp(at), before=before, after=after, summary=summary)
        self.roams.append(roam)
        self.totals["roams"] += 1
        self._wifi.append((at, summary))
        self._events.append(events.Roamed(**asdict(roam)))

    def _receive(self, reply: ProbeReply) -> None:
        series = self._series[reply.series]
        if series.kind == "dns" and not (series.has_answered or reply.failure):
            self._first_dns_answer(series)
        if not (probe := series.answer(reply)) or reply.failure:
            return
        if series.name in self._hops:
            hops, ttl = self._hops[series.name]
            hops.answered(ttl, reply.detail, reply.at)
        for subject in self.subjects:
            ongoing = self._open.get(subject.name)
            if ongoing and series in ongoing.down and probe.at >= ongoing.first_miss:
                self._end_outage(subject, self._end_of(subject, ongoing, series), is_over=True)
        target = self._targets.get(series.name)
        if target and probe.rtt_s is not None and not probe.in_outage:
            self._report_spike(series, self._finders[series.name].add(probe.at, probe.rtt_s))

    def _first_dns_answer(self, series: ProbeSeries) -> None:
        """Until now, the resolvers might have been a leftover setting that nothing needs."""
        subject = next(subject for subject in self.subjects if subject.is_dns)
        group = subject.groups[0]
        is_down = all(one.heard_at is None and one.is_down(self._now) for one in group)
        is_first = series in group and not any(one.has_answered for one in group)
        if is_down and is_first and not self._is_explained(subject):
            self._start_outage(subject, group, series)

    def _look_for_outage(self, subject: Subject) -> None:
        now = self._now
        for group in subject.groups:
            if not all(series.is_down(now) for series in group):
                continue
            if subject.is_dns and not any(series.has_answered for series in group):
                continue
            last = max(group, key=lambda one: (one.heard_at or -math.inf, not one.is_stand_in))
            is_waking = self._woke_at is not None and now < self._woke_at + RECONNECT_S
            if (is_waking and last.heard_at is None) or self._is_explained(subject):
                return
            self._start_outage(subject, group, last)
            return

    def _is_explained(self, subject: Subject) -> bool:
        """A broken network takes the resolvers with it, and that is one outage."""
        if not subject.is_dns:
            return False
        if any(outage.where != "target" for outage in self.open_outages):
            return True
        firsts = (other.deciding[0] for other in self.subjects if other is not subject)
        return not self._open and any(
            len(misses := series.current_misses(self._now)) > 0
            and self._now - misses[0].at < CERTAIN_OUTAGE_S
            for series in firsts
        )

    def _start_outage(self, subject: Subject, down: list[ProbeSeries], last: ProbeSeries) -> None:
        assert last.silent_since is not None
        start = first_miss = last.silent_since
        if last.heard_at is not None:  # It began between the last answer and the first miss.
            start -= min((first_miss - last.heard_at) / 2, LONGEST_HALF_STEP_S)
        found = place_outage(subject, last, self._now, self.subjects)
        outage = Outage(
            target=subject.name,
            start=self.timestamp(start),
            seconds=round(self._now - start, 2),
            where=found.where,
            placed=found.placed,
            summary=found.summary,
            open_at_start=last.heard_at is None,
        )
        log.debug("an outage of %s has started: %s", subject.name, found)
        self._open[subject.name] = _Open(outage, start, first_miss, down)
        self.outages.append(outage)
        self.totals["outages"] += 1
        self._events.append(
            events.OutageStarted(
                outage.target, outage.where, outage.start, outage.placed, outage.summary
            )
        )

    def _end_of(self, subject: Subject, ongoing: _Open, series: ProbeSeries) -> float:
        assert series.heard_at is not None
        end = series.heard_at
        link_misses = subject.link.misses(ongoing.start, self._now) if subject.link else []
        if link_misses and subject.link and end - link_misses[-1].at < ARP_RETRY_S:
            series = subject.link
            later = (probe.at for probe in series.probes if probe.at > link_misses[-1].at)
            end = min(next(later, end), end)
        earlier = [probe.at for probe in series.probes if probe.at < end - 0.001]
        return end - min((end - max(earlier, default=end)) / 2, LONGEST_HALF_STEP_S)

    def _end_outage(self, subject: Subject, end: float, *, is_over: bool) -> None:
        ongoing = self._open.pop(subject.name)
        outage = ongoing.outage
        outage.seconds, outage.open_at_end = round(max(end - ongoing.start, 0), 2), not is_over
        outage.summary += self._wifi_between(ongoing.start, end)
        self.outages_at[outage.where if outage.placed else None] += 1
        self.longest_s = max(self.longest_s, outage.seconds)
        shared = [other for other in self.subjects if other.is_dns and outage.where != "target"]
        for affected in (subject, *shared):
            for series in (*affected.deciding, *affected.witnesses):
                for probe in series.probes:
                    probe.in_outage |= probe.at >= ongoing.start and probe.rtt_s is None
            if is_over and affected.name not in self._open:
                for series in affected.deciding:
                    if series.heard_at is not None or not series.is_stand_in:
                        series.hear(self._now)
        for series in ongoing.down:  # Those that waited in a queue are no spike.
            for probe in series.probes:
                probe.in_outage |= ongoing.start <= probe.at <= end
        self._events.append(
            events.OutageEnded(
                outage.target, outage.where, outage.start, outage.seconds, outage.cause,
                outage.summary, outage.placed, outage.open_at_end,
            )
        )  # fmt: skip

    def _report_spike(self, series: ProbeSeries, found: Spike | None) -> None:
        if not found:
            return
        subject = self._targets[series.name]
        added_s = found.total_s / found.slow - found.usual_s
        where, words = place_delay(subject, series, found.start, found.end, added_s)
        if series.patience_s and where != "target":
            return  # The network's delay is reported once, from the handshakes.
        peak_ms, usual_ms = round(found.peak_s * 1000, 1), round(found.usual_s * 1000, 2)
        spike = LatencySpike(
            target=subject.name,
            start=self.timestamp(found.start),
            seconds=round(found.end - found.start, 2),
            peak_ms=peak_ms,
            usual_ms=usual_ms,
            where=where,
            summary=f"Round trips rose from {usual_ms:g} to {peak_ms:g} ms. {words}"
            + self._wifi_between(found.start, found.end),
        )
        self.spikes.append(spike)
        self.totals["latency_spikes"] += 1
        self._events.append(events.LatencySpiked(**asdict(spike)))

    def _wifi_between(self, start: float, end: float) -> str:
        near = [words for at, words in self._wifi if start - WIFI_NEAR_S <= at <= end + WIFI_NEAR_S]
        roams = {roam.summary for roam in self.roams}
        weak = [words for words in near if words not in roams]
        return "".join(f" {words}" for words in weak[:1] + [w for w in near if w in roams][-1:])

    def _gap(self, now: float, wall: float) -> None:
        self.finish()
        seconds = wall - self._now - self._offset
        summary = "This machine slept, netscli was paused, or the clock moved."
        if seconds < 0:
            summary = f"The clock was set back by {-seconds:.0f} s."
        gap = MonitorGap(
            start=self.timestamp(self._now), seconds=round(max(seconds, 0), 2), summary=summary
        )
        self.gaps.append(gap)
        self.totals["gaps"] += 1
        self._events.append(events.GapEnded(**asdict(gap)))
        self._woke_at = now
        for series in self._series.values():
            series.forget()
