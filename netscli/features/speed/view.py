"""The rates and the verdict, or a line for each client of the server."""

from netscli.core.events import Event
from netscli.core.results import Outcome
from netscli.core.text import bit_rate
from netscli.features.speed.results import (
    SpeedClientServed,
    SpeedReport,
    SpeedServerReady,
    Throughput,
)
from netscli.features.speed.rules import delay_text
from netscli.features.speed.spec import SpeedArgs
from netscli.output.cells import Cell, Column
from netscli.output.screen import Screen
from netscli.output.view import View


class SpeedView(View[SpeedArgs, SpeedReport | None]):
    def show_event(self, screen: Screen, event: Event) -> None:
        if isinstance(event, SpeedServerReady):
            clients = "local and allowed" if self.args.allow else "local"
            screen.line(f"Serving {clients} clients on port {event.port}. Ctrl-C ends it.")
        elif isinstance(event, SpeedClientServed):
            screen.line(f"{event.client}  {event.outcome}")

    def show(self, screen: Screen, outcome: Outcome[SpeedReport | None]) -> None:
        if not (report := outcome.value):
            return
        rows = [_row(test) for test in report.directions]
        if report.idle_latency_ms is not None:
            rows.insert(0, ("idle", None, delay_text(report.idle_latency_ms), None))
        headings = ("RATE", "LATENCY", "RETRANSMITTED")
        screen.section([Column("LOAD"), *(Column(name, right=True) for name in headings)], rows)
        verdict = report.verdict
        steps = dict.fromkeys(finding.next_step for finding in verdict.findings)
        screen.facts(
            [
                ("Server", report.target),
                ("Link", report.link_mbps and f"{report.interface}, {bit_rate(report.link_mbps)}"),
                ("Verdict", (verdict.cause, "green" if verdict.cause == "ok" else "yellow")),
                ("Why", verdict.summary),
                ("Next", " ".join(steps)),
                ("Not measured", " ".join(verdict.not_measured)),
            ]
        )


def _row(test: Throughput) -> tuple[Cell, ...]:
    latency, lost = test.loaded_latency_ms, test.retransmissions
    return (
        test.direction,
        bit_rate(test.mbps),
        None if latency is None else delay_text(latency),
        None if lost is None else f"{lost:,} ({test.retransmitted_pct:.2f}%)",
    )
