"""Hands each probe and reply to what finds outages, spikes and route changes. Pure."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from netscli.features.monitor.findings import Findings
from netscli.features.monitor.outages import OutageFinder
from netscli.features.monitor.placement import Subject, place_delay
from netscli.features.monitor.results import LatencySpike, SeriesSummary
from netscli.features.monitor.series import ProbeReply, ProbeSeries, Sent
from netscli.features.monitor.spikes import Spike, SpikeFinder

GAP_S = 1.0


class Judge:
    """Times are monotonic seconds. `wall` is the Unix time at that same moment."""

    def __init__(self, subjects: Sequence[Subject], now: float, wall: float) -> None:
        self.subjects = subjects
        self.findings = Findings(wall - now)
        self.outage_finder = OutageFinder(subjects, self.findings)
        self._now = now
        self._woke_at: float | None = None
        self._series: dict[str, ProbeSeries] = {}
        self._spike_finders: dict[str, SpikeFinder] = defaultdict(SpikeFinder)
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
        if now - self._now > GAP_S or abs(wall - now - self.findings.unix_offset_s) > GAP_S:
            self._gap(now, wall)
        self._now, self.findings.unix_offset_s = now, wall - now
        for message in messages:
            if isinstance(message, ProbeReply):
                self._receive(message)
            elif self._woke_at is None or message.at >= self._woke_at:
                self._series[message.series].add(message)
        for subject in self.subjects:
            self.outage_finder.review(subject, now, self._woke_at)
            if subject.hops and (change := subject.hops.take_change(now)):
                self.findings.route_changed(subject.name, *change)

    def finish(self) -> None:
        """Close whatever is open, since nothing more is known of it."""
        self.outage_finder.close(self._now)
        for name, finder in self._spike_finders.items():
            self._report_spike(self._series[name], finder.close())

    def take_samples(
        self, *, is_last: bool = False
    ) -> list[tuple[ProbeSeries, float, float | None]]:
        """Each newly settled probe's Unix time, and its round trip in ms."""
        return [
            (
                series,
                probe.at + self.findings.unix_offset_s,
                None if probe.rtt_s is None else probe.rtt_s * 1000,
            )
            for series in self._series.values()
            for probe in series.settle(self._now, is_last=is_last)
            if series.has_answered or not series.is_stand_in
        ]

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

    def next_hop_changed(
        self, subject: Subject, at: float, before: str | None, after: str | None
    ) -> None:
        if subject.hops:  # Or the same change would be found again from the routers' answers.
            subject.hops.forget()
        self.findings.route_changed(subject.name, at, [before], [after])

    def _receive(self, reply: ProbeReply) -> None:
        series = self._series[reply.series]
        if series.kind == "dns" and not (series.has_answered or reply.failure):
            self.outage_finder.first_dns_answer(series, self._now)
        if not (probe := series.answer(reply)) or reply.failure:
            return
        if series.name in self._hops:
            hops, ttl = self._hops[series.name]
            hops.answered(ttl, reply.detail, reply.at)
        self.outage_finder.answered(series, probe, self._now)
        target = self._targets.get(series.name)
        if target and probe.rtt_s is not None and not probe.in_outage:
            self._report_spike(series, self._spike_finders[series.name].add(probe.at, probe.rtt_s))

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
            start=self.findings.timestamp(found.start),
            seconds=round(found.end - found.start, 2),
            peak_ms=peak_ms,
            usual_ms=usual_ms,
            where=where,
            summary=f"Round trips rose from {usual_ms:g} to {peak_ms:g} ms. {words}"
            + self.findings.wifi_between(found.start, found.end),
        )
        self.findings.latency_spiked(spike)

    def _gap(self, now: float, wall: float) -> None:
        self.finish()
        self.findings.gap_ended(self._now, wall - self._now - self.findings.unix_offset_s)
        self._woke_at = now
        for series in self._series.values():
            series.forget()
