"""The monitor's round-trip times and outages. Times are Unix seconds."""

import sqlite3
from collections.abc import Iterable, Mapping
from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct, convert
from msgspec.structs import astuple

from netscli.inventory import database
from netscli.inventory.results import YEAR_3000

MarkKind = Literal["outage", "gap", "route_change", "roam"]
HOUR_S = 3600
# Samples older than the first number are merged into buckets as wide as the second.
THINNING = ((6 * HOUR_S, 60), (30 * 24 * HOUR_S, HOUR_S))
MAX_MARKS = 100_000
_Second = Annotated[int, Meta(ge=0, lt=YEAR_3000)]
_Positive = Annotated[int, Meta(gt=0)]
_ADD_TO_BUCKET = """
    ON CONFLICT (width, series, start) DO UPDATE SET sent = sent + excluded.sent,
    lost = lost + excluded.lost, total_us = total_us + excluded.total_us,
    max_us = max(max_us, excluded.max_us)"""


class SampleBucket(Struct):
    """The probes of one series in one stretch of time."""

    sent: int = 0
    lost: int = 0
    total_us: int = 0  # Of those that were answered.
    max_us: int = 0

    def add(self, other: "SampleBucket") -> None:
        self.sent += other.sent
        self.lost += other.lost
        self.total_us += other.total_us
        self.max_us = max(self.max_us, other.max_us)

    @property
    def mean_ms(self) -> float | None:
        return self.total_us / (self.sent - self.lost) / 1000 if self.sent > self.lost else None

    @property
    def loss_pct(self) -> float:
        return 100 * self.lost / self.sent


class Mark(Struct, frozen=True):
    """Something that happened on the timeline."""

    kind: MarkKind
    start: float
    target: str  # Empty if it concerns all.
    seconds: float
    where: str | None
    summary: str | None


class MonitoredPeriod(Struct):
    start: int
    end: int
    step_s: int
    series: dict[str, dict[int, SampleBucket]]  # Each series' buckets, by their number from 0.
    marks: list[Mark]


def write(
    db: sqlite3.Connection, seconds: Mapping[tuple[str, int], SampleBucket], marks: Iterable[Mark]
) -> None:
    """`seconds` is keyed by series and second. A mark replaces an earlier state of itself."""
    names = dict.fromkeys(name for name, _ in seconds)
    db.executemany("INSERT OR IGNORE INTO series (name) VALUES (?)", zip(names))
    db.executemany(
        "INSERT INTO samples SELECT 1, id, ?, ?, ?, ?, ? FROM series WHERE name = ?"
        + _ADD_TO_BUCKET,
        [(second, *astuple(bucket), name) for (name, second), bucket in seconds.items()],
    )
    db.executemany("REPLACE INTO marks VALUES (?, ?, ?, ?, ?, ?)", map(astuple, marks))


def thin(db: sqlite3.Connection, now: float) -> None:
    """Keeps every count and maximum, so a wrong clock costs only detail."""
    finer = 1
    for age_s, width in THINNING:
        old = "width = :finer AND series IN (SELECT id FROM series) AND start < :before"
        values = {"finer": finer, "width": width, "before": (now - age_s) // width * width}
        db.execute(
            "INSERT INTO samples SELECT :width, series, start / :width * :width, sum(sent), "
            f"sum(lost), sum(total_us), max(max_us) FROM samples WHERE {old} GROUP BY 2, 3"
            + _ADD_TO_BUCKET,
            values,
        )
        db.execute(f"DELETE FROM samples WHERE {old}", values)
        finer = width
    db.execute(
        "DELETE FROM marks WHERE start < "
        "(SELECT start FROM marks ORDER BY start DESC LIMIT 1 OFFSET ?)",
        (MAX_MARKS,),
    )


def periods(path: Path, since: float, *, columns: int) -> list[MonitoredPeriod]:
    """The stretches that were monitored, newest first. An hour with no samples ends one."""
    with database.reading(path) as db:
        hours = db.execute(
            "SELECT min(start), max(start + width), max(width) FROM samples "
            f"WHERE start + width > ? GROUP BY start / {HOUR_S} ORDER BY 1",
            (since,),
        ).fetchall()
        spans: list[tuple[int, int, int]] = []
        for start, end, width in convert(hours, list[tuple[_Second, _Second, _Positive]]):
            if spans and start - spans[-1][1] < HOUR_S:
                start, _, widest = spans.pop()
                width = max(width, widest)
            spans.append((start, end, width))
        return [_period(db, *span, columns) for span in reversed(spans)]


def _period(
    db: sqlite3.Connection, start: int, end: int, widest: int, columns: int
) -> MonitoredPeriod:
    step_s = -((start - end) // (columns * widest)) * widest
    series: dict[str, dict[int, SampleBucket]] = {}
    found = db.execute(
        "SELECT name, (start - :start) / :step, sum(sent), sum(lost), sum(total_us), max(max_us) "
        "FROM samples JOIN series ON series.id = series WHERE start >= :start AND start < :end "
        "GROUP BY series, 2 ORDER BY series, 2",
        {"start": start, "end": end, "step": step_s},
    ).fetchall()
    for name, number, *totals in convert(found, list[tuple[str, int, _Positive, int, int, int]]):
        series.setdefault(name, {})[number] = SampleBucket(*totals)
    marks = db.execute(
        "SELECT * FROM marks WHERE start + seconds >= ? AND start < ? ORDER BY start", (start, end)
    ).fetchall()
    checked = convert(marks, list[tuple[MarkKind, float, str, float, str | None, str | None]])
    return MonitoredPeriod(start, end, step_s, series, [Mark(*row) for row in checked])


def unix_time(timestamp: str) -> float:
    """An ISO 8601 time from a result, as marks and samples hold it."""
    return datetime.fromisoformat(timestamp).timestamp()
