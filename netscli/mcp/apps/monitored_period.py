"""One run of the monitor as a period: the events from its report, the samples from the history."""

import math
from pathlib import Path

from netscli.features.monitor.marks import mark_of
from netscli.features.monitor.results import MonitorReport
from netscli.features.report.timeline import COLUMNS
from netscli.inventory import samples
from netscli.inventory.samples import Mark, MonitoredPeriod, unix_time


def period_of(report: MonitorReport, history_file: Path | None) -> MonitoredPeriod:
    began = unix_time(report.start)
    start, end = int(began), int(began + report.seconds) + 1
    recorded = samples.periods(history_file, start, columns=COLUMNS) if history_file else []
    # A long sleep divides a run into several periods. Other runs leave their samples there too.
    parts = [part for part in reversed(recorded) if part.start < end]
    step_s = max([math.ceil((end - start) / COLUMNS), *(part.step_s for part in parts)])
    period = MonitoredPeriod(start, end, step_s, {}, _marks(report))
    targets_first = sorted(report.series, key=lambda series: series.kind != "target")
    for name in (series.name for series in targets_first):
        for part in parts:
            for number, bucket in part.series.get(name, {}).items():
                if (at := max(start, part.start + number * part.step_s)) < end:
                    buckets = period.series.setdefault(name, {})
                    buckets.setdefault((at - start) // step_s, samples.SampleBucket()).add(bucket)
    return period


def _marks(report: MonitorReport) -> list[Mark]:
    marks = [
        *map(mark_of, report.outages),
        *map(mark_of, report.gaps),
        *map(mark_of, report.route_changes),
        *map(mark_of, report.roams),
    ]
    return sorted(marks, key=lambda mark: mark.start)
