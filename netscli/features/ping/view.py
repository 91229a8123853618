"""Pings as text: a line for each as it ends, then the totals."""

from datetime import datetime

from msgspec.structs import replace

from netscli.core.events import Event, PingFinished
from netscli.core.results import Outcome, Ping, PingSummary
from netscli.core.targets import listed_targets, parse_host
from netscli.core.text import host_and_port
from netscli.features.ping.spec import PingArgs
from netscli.output.cells import Cell, Column, duration
from netscli.output.screen import Screen
from netscli.output.view import FAILED, View

Summaries = PingSummary | list[PingSummary]
LIKELY_MILLISECONDS = 500


class PingView(View[PingArgs, Summaries]):
    last_columns = ("size", "mtu", "mtu_signalled_by", "untested")

    def __init__(self, args: PingArgs, colour: bool | None) -> None:
        super().__init__(args, colour)
        typed = listed_targets(args.targets)
        self._names_hosts = len(typed) > 1 or args.reads_a_file
        self._width = max((len(_label(host)) for host in typed), default=0)
        self._doubts_deadline = (args.deadline_s or 0) >= LIKELY_MILLISECONDS

    def show_event(self, screen: Screen, event: Event) -> None:
        if self._doubts_deadline:
            self._doubts_deadline, seconds = False, f"{self.args.deadline_s:g}"
            self.stderr.line(f"-w is {seconds} seconds. For Windows's -w, use --timeout {seconds}.")
        if not isinstance(event, PingFinished) or self.args.output_format:
            return
        ping, who = event.ping, event.ping.ip
        if self._names_hosts and event.host:
            self._width = max(self._width, len(who := _label(event.host)))
            who = who.ljust(self._width)
        when = f"[{_local_time(ping.time)}] " if ping.time else ""
        style = "" if ping.alive else "yellow"
        screen.line(f"{when}{who}  seq {ping.seq}  {ping_result(ping)}", style)

    def show(self, screen: Screen, outcome: Outcome[Summaries]) -> None:
        screen.line()
        if isinstance(outcome.value, list):
            self._show_table(screen, outcome.value)
            return
        totals, limit = outcome.value, self.args.max_loss
        over = f", over the limit of {limit:g}%" if self._is_over_limit(totals) else ""
        screen.line(
            f"{totals.sent} sent, {totals.received} received, {totals.loss_pct:g}% loss{over}"
        )
        figures = _figures(totals).items()
        if known := [f"{name} {duration(ms)}" for name, ms in figures if ms is not None]:
            screen.line(", ".join(known))

    def rows(self, value: Summaries) -> list[PingSummary]:
        return [replace(totals, probes=[]) for totals in _listed(value)]

    def exit_status(self, outcome: Outcome[Summaries]) -> int | None:
        return FAILED if any(map(self._fails, _listed(outcome.value))) else None

    def _fails(self, totals: PingSummary) -> bool:
        args = self.args
        if args.deadline_s and args.count and totals.received < args.count:
            return True
        return not totals.received if args.max_loss is None else self._is_over_limit(totals)

    def _is_over_limit(self, totals: PingSummary) -> bool:
        """Not by `loss_pct`, which is rounded."""
        limit = self.args.max_loss
        return limit is not None and 100 * (totals.sent - totals.received) / totals.sent > limit

    def _show_table(self, screen: Screen, hosts: list[PingSummary]) -> None:
        numbers = ("SENT", "RECEIVED", "LOSS", "MIN MS", "AVG MS", "MAX MS", "JITTER")
        columns = [Column("HOST"), *(Column(heading, right=True) for heading in numbers)]
        screen.table(columns, map(self._row, hosts))

    def _row(self, totals: PingSummary) -> list[Cell]:
        loss = f"{totals.loss_pct:g}%", "red" if self._fails(totals) else ""
        times = (None if ms is None else f"{ms:.2f}" for ms in _figures(totals).values())
        return [(_label(totals.host), "cyan"), totals.sent, totals.received, loss, *times]


def ping_result(ping: Ping) -> str:
    if ping.untested:
        return f"not tested: {ping.error}"
    if not ping.alive:
        mtu = f", MTU {ping.mtu}" if ping.mtu else ""
        return "no reply" if ping.error == "timeout" else f"no reply: {ping.error}{mtu}"
    how = "by TCP" if ping.method == "tcp-connect" else ping.ttl and f"TTL {ping.ttl}"
    return "  ".join(filter(None, (duration(ping.rtt_ms), how or None)))


def _listed(value: Summaries) -> list[PingSummary]:
    return value if isinstance(value, list) else [value]


def _figures(totals: PingSummary) -> dict[str, float | None]:
    return {
        "min": totals.rtt_ms_min,
        "average": totals.rtt_ms_avg,
        "max": totals.rtt_ms_max,
        "jitter": totals.jitter_ms,
    }


def _label(host: str) -> str:
    """Without the rest of a URL, which may hold a password."""
    spec = parse_host(host)
    return host_and_port(spec.label, spec.port)


def _local_time(iso: str) -> str:
    local = datetime.fromisoformat(iso).astimezone().replace(tzinfo=None)
    return local.isoformat(" ", "milliseconds")
