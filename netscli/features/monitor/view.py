"""Sparklines in a terminal, a line for each event anywhere, and the summary at the end."""

import sys
from collections import deque
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from msgspec.structs import asdict
from rich.live import Live
from rich.text import Text

from netscli.core.events import Event, Progress
from netscli.core.results import Outcome
from netscli.core.text import length_of_time, printable
from netscli.features.monitor import events
from netscli.features.monitor.results import MonitorReport, Outage
from netscli.features.monitor.spec import MonitorArgs
from netscli.features.notify.events import NotificationFailed
from netscli.output import formats, streams
from netscli.output.cells import Cell, Column, duration, local_time
from netscli.output.screen import Screen
from netscli.output.table import lay_out, styled
from netscli.output.view import View

BARS, LOST = "▁▂▃▄▅▆▇█", "x"
SECONDS_SHOWN = 30
FLATTEST_MS = 5.0  # Or the noise of a quick link would fill the whole height.

Second = Sequence[float | None]


def sparkline(seconds: Sequence[Second]) -> str:
    """One character a second: its slowest round trip, or a cross if a probe was lost."""
    rtts = [[rtt for rtt in second if rtt is not None] for second in seconds]
    top = max([FLATTEST_MS, *(rtt for second in rtts for rtt in second)])
    return "".join(
        LOST if None in second else BARS[round(max(heard) / top * (len(BARS) - 1))]
        for second, heard in zip(seconds, rtts, strict=True)
    )


def event_line(event: Event) -> tuple[str, str, str] | None:
    """Its time, its words and their style."""
    match event:
        case events.OutageStarted():
            where = event.where if event.placed else "not placed"
            return event.start, f"{event.target} is down ({where}). {event.summary}", "red"
        case events.OutageEnded(open_at_end=False):
            end = datetime.fromisoformat(event.start) + timedelta(seconds=event.seconds)
            words = f"{event.target} is back after {length_of_time(event.seconds)}."
            return end.isoformat(), words, "green"
        case events.OutageDiagnosed():
            now = datetime.now(UTC).isoformat()
            return now, f"why {event.target}: {event.cause}. {event.summary}", ""
        case events.LatencySpiked():
            words = f"{event.target} was slow for {length_of_time(event.seconds)}. {event.summary}"
            return event.start, words, "yellow"
        case events.RouteChanged():
            return event.start, f"{event.target}: {event.summary}", "yellow"
        case events.GapEnded():
            return event.start, f"A gap of {length_of_time(event.seconds)}. {event.summary}", "dim"
        case events.Roamed():
            return event.start, event.summary, "yellow"
    return None


class RecentProbes:
    """The last seconds of each series, as a table with a sparkline."""

    def __init__(self, seconds_shown: int = SECONDS_SHOWN) -> None:
        self._seconds_shown = seconds_shown
        self._recent: dict[str, deque[Second]] = {}

    def add(self, event: events.Sampled) -> None:
        for name, second in event.rtt_ms.items():
            self._recent.setdefault(name, deque(maxlen=self._seconds_shown)).append(second)

    def table(self) -> tuple[list[Column], list[list[Cell]]]:
        rows: list[list[Cell]] = []
        for name, seconds in self._recent.items():
            probes = [rtt for second in seconds for rtt in second]
            loss = probes.count(None) / len(probes)
            latest = "up" if name.startswith("link ") else duration(probes[-1])
            rows.append(
                [
                    printable(name),
                    (f"{loss:.0%}", "red" if loss else ""),
                    ("lost", "red") if probes[-1] is None else latest,
                    sparkline(seconds),
                ]
            )
        columns = [
            Column("Probe", cuts=True),
            Column("Loss", right=True),
            Column("Latest", right=True),
            Column("Lately"),
        ]
        return columns, rows


class MonitorView(View[MonitorArgs, MonitorReport]):
    def __init__(self, args: MonitorArgs, colour: bool | None) -> None:
        super().__init__(args, colour)
        self._live: Live | None = None
        self._recent = RecentProbes()
        self._warned: Sequence[str] = ()
        self.shows_warnings_itself = not args.output_format
        if args.jsonl:
            streams.escape_for_a_legacy_code_page("json")

    def show_event(self, screen: Screen, event: Event) -> None:
        if isinstance(event, NotificationFailed) and self.shows_warnings_itself:
            self._clear()
            self._warned = [*self._warned, event.warning]
            self.stderr.line(f"warning: {event.warning}", "yellow")
        if self.args.output_format or isinstance(event, Progress):
            return
        if self.args.jsonl:
            print(formats.json_line(event), flush=True)
        elif isinstance(event, events.MonitorStarted):
            until = (
                f"for {length_of_time(self.args.duration_s)}"
                if self.args.duration_s
                else "until Ctrl-C"
            )
            self.stderr.line(f"Probing every {self.args.interval_s:g} s, {until}.", "dim")
            self._warned = [*self._warned, *event.warnings]
            for warning in event.warnings:
                self.stderr.line(f"warning: {warning}", "yellow")
        elif isinstance(event, events.Sampled):
            if sys.stdout.isatty():
                self._draw(screen, event)
        elif line := event_line(event):
            start, words, style = line
            self._clear()
            screen.line(f"{local_time(start, '%Y-%m-%d %H:%M:%S')}  {words}", style)

    def _draw(self, screen: Screen, event: events.Sampled) -> None:
        self._recent.add(event)
        columns, rows = self._recent.table()
        if not self._live:
            self._live = Live(
                console=screen.console,
                auto_refresh=False,
                transient=True,
                redirect_stdout=False,
                redirect_stderr=False,
            )
            self._live.start()
            screen.console.show_cursor()  # An error would otherwise leave it hidden.
        lines = map(styled, lay_out(columns, rows, screen.width))
        self._live.update(Text("\n").join(lines), refresh=True)

    def _clear(self) -> None:
        if self._live:
            self._live.stop()
            self._live = None

    def show(self, screen: Screen, outcome: Outcome[MonitorReport]) -> None:
        self._clear()
        for warning in outcome.warnings:
            if warning not in self._warned:
                self.stderr.line(f"warning: {warning}", "yellow")
        report = outcome.value
        if self.args.jsonl:
            print(formats.json_line({"event": "MonitorEnded", **asdict(report)}), flush=True)
            return
        screen.line()
        screen.section(
            [
                Column("Probe", cuts=True),
                *(Column(name, right=True) for name in ("Sent", "Loss", "Median", "p95", "Max")),
            ],
            [
                [
                    f"{' '.join(row.name.split()[:2])} {row.ip or '*'}"
                    if row.kind == "hop"
                    else row.name,
                    row.sent,
                    f"{row.loss_pct:.1f}%",
                    *map(duration, (row.p50_ms, row.p95_ms, row.max_ms)),
                ]
                for row in report.series
            ],
        )
        screen.section(
            [
                Column("Outage"),
                Column("For", right=True),
                Column("Target", cuts=True),
                Column("Where"),
                Column("Cause", wraps=True),
            ],
            [
                [
                    local_time(outage.start, "%m-%d %H:%M:%S"),
                    _at_least(outage),
                    outage.target,
                    outage.where if outage.placed else "not placed",
                    outage.cause,
                ]
                for outage in report.outages
            ],
        )
        screen.line(report.summary, "bold")


def _at_least(outage: Outage) -> str:
    length = length_of_time(outage.seconds)
    return f"over {length}" if outage.open_at_start or outage.open_at_end else length
