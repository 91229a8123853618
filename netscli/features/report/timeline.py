"""The monitor's samples as charts: delay, loss and outages along one time axis."""

from collections.abc import Mapping
from itertools import groupby

from msgspec import Struct

from netscli.inventory.rows import timestamp
from netscli.inventory.samples import Mark, MonitoredPeriod, SampleBucket

COLUMNS = 720
HEIGHT = 100
AXIS_LABELS = 5
ROUND_CEILINGS = [digit * 10**power for power in range(6) for digit in (1, 2, 5)]


class Band(Struct):
    """A mark, as a share of the chart's width."""

    mark: Mark
    left_pct: float
    width_pct: float


class Chart(Struct):
    name: str
    totals: SampleBucket
    ceiling_ms: int
    # SVG paths, in which x counts buckets.
    mean: str
    peak: str
    loss: str


class Timeline(Struct):
    period: MonitoredPeriod
    width: float  # In buckets.
    axis: list[str]
    charts: list[Chart]
    bands: list[Band]

    @property
    def outages(self) -> list[Mark]:
        return [mark for mark in self.period.marks if mark.kind == "outage"]

    @property
    def down_s(self) -> float:
        """Time in which several targets were down counts once."""
        total, reached = 0.0, 0.0
        for outage in self.outages:
            total += max(0, outage.start + outage.seconds - max(outage.start, reached))
            reached = max(reached, outage.start + outage.seconds)
        return total


def timeline_of(period: MonitoredPeriod) -> Timeline:
    length_s = period.end - period.start
    moments = (period.start + length_s * n / (AXIS_LABELS - 1) for n in range(AXIS_LABELS))
    shown = slice(5, 16) if length_s > 86_400 else slice(11, 16 if length_s > 3600 else 19)
    return Timeline(
        period=period,
        width=length_s / period.step_s,
        axis=[timestamp(moment)[shown].replace("T", " ") for moment in moments],
        charts=[_chart(name, buckets) for name, buckets in period.series.items()],
        bands=[
            Band(mark, 100 * (mark.start - period.start) / length_s, 100 * mark.seconds / length_s)
            for mark in period.marks
        ],
    )


def _chart(name: str, buckets: Mapping[int, SampleBucket]) -> Chart:
    totals = SampleBucket()
    for bucket in buckets.values():
        totals.add(bucket)
    ceiling = next((ms for ms in ROUND_CEILINGS if ms * 1000 >= totals.max_us), ROUND_CEILINGS[-1])

    def y(ms: float) -> str:
        return f"{HEIGHT * max(0, 1 - ms / ceiling):.1f}"

    means = {x: bucket.mean_ms for x, bucket in buckets.items() if bucket.mean_ms is not None}
    mean = peak = ""
    # No line is drawn across a bucket with no answer.
    for _, pairs in groupby(enumerate(means), key=lambda pair: pair[1] - pair[0]):
        run = [x for _, x in pairs]
        mean += f"M{run[0]} {y(means[run[0]])}" + "".join(f"V{y(means[x])}h1" for x in run)
        steps = "".join(f"V{y(buckets[x].max_us / 1000)}h1" for x in run)
        peak += f"M{run[0]} {HEIGHT}{steps}V{HEIGHT}z"
    loss = "".join(
        f"M{x} 0h1v{max(4, HEIGHT * bucket.loss_pct / 100):.0f}h-1z"
        for x, bucket in buckets.items()
        if bucket.lost
    )
    return Chart(name, totals, ceiling, mean, peak, loss)
