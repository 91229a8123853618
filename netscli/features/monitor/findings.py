"""What a monitor has found so far: its lists, their totals, and the events not yet sent. Pure."""

from collections import Counter, deque
from datetime import UTC, datetime

from msgspec.structs import asdict

from netscli.core.events import Event
from netscli.features.monitor import events
from netscli.features.monitor.hops import Routers
from netscli.features.monitor.results import (
    LatencySpike,
    MonitorGap,
    Outage,
    Roam,
    RouteChange,
    Where,
)

MAX_LISTED = 1000
WIFI_NEAR_S = 3.0


class Findings:
    """Times are monotonic seconds. Adding `unix_offset_s` to one gives the Unix time."""

    def __init__(self, unix_offset_s: float) -> None:
        self.unix_offset_s = unix_offset_s
        self.outages: deque[Outage] = deque(maxlen=MAX_LISTED)
        self.spikes: deque[LatencySpike] = deque(maxlen=MAX_LISTED)
        self.route_changes: deque[RouteChange] = deque(maxlen=MAX_LISTED)
        self.gaps: deque[MonitorGap] = deque(maxlen=MAX_LISTED)
        self.roams: deque[Roam] = deque(maxlen=MAX_LISTED)
        self.totals: Counter[str] = Counter()
        self.outages_at: Counter[Where | None] = Counter()  # None for those not placed.
        self.longest_s = 0.0
        self._events: list[Event] = []
        self._wifi: deque[tuple[float, str]] = deque(maxlen=600)

    def timestamp(self, at: float) -> str:
        moment = datetime.fromtimestamp(at + self.unix_offset_s, UTC)
        return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")

    def take_events(self) -> list[Event]:
        taken, self._events = self._events, []
        return taken

    def outage_started(self, outage: Outage) -> None:
        self.outages.append(outage)
        self.totals["outages"] += 1
        self._events.append(
            events.OutageStarted(
                outage.target, outage.where, outage.start, outage.placed, outage.summary
            )
        )

    def outage_diagnosed(self, outage: Outage, cause: str, summary: str) -> None:
        outage.cause, outage.diagnosis = cause, summary
        self._events.append(events.OutageDiagnosed(outage.target, outage.start, cause, summary))

    def outage_ended(self, outage: Outage) -> None:
        self.outages_at[outage.where if outage.placed else None] += 1
        self.longest_s = max(self.longest_s, outage.seconds)
        self._events.append(
            events.OutageEnded(
                outage.target, outage.where, outage.start, outage.seconds, outage.cause,
                outage.summary, outage.placed, outage.open_at_end,
            )
        )  # fmt: skip

    def latency_spiked(self, spike: LatencySpike) -> None:
        self.spikes.append(spike)
        self.totals["latency_spikes"] += 1
        self._events.append(events.LatencySpiked(**asdict(spike)))

    def gap_ended(self, start: float, seconds: float) -> None:
        summary = "This machine slept, netscli was paused, or the clock moved."
        if seconds < 0:
            summary = f"The clock was set back by {-seconds:.0f} s."
        gap = MonitorGap(
            start=self.timestamp(start), seconds=round(max(seconds, 0), 2), summary=summary
        )
        self.gaps.append(gap)
        self.totals["gaps"] += 1
        self._events.append(events.GapEnded(**asdict(gap)))

    def route_changed(self, target: str, at: float, before: Routers, after: Routers) -> None:
        was, now = (" > ".join(ip or "*" for ip in way) or "direct" for way in (before, after))
        change = RouteChange(
            target=target,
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

    def wifi_between(self, start: float, end: float) -> str:
        near = [words for at, words in self._wifi if start - WIFI_NEAR_S <= at <= end + WIFI_NEAR_S]
        roams = {roam.summary for roam in self.roams}
        weak = [words for words in near if words not in roams]
        return "".join(f" {words}" for words in weak[:1] + [w for w in near if w in roams][-1:])
