"""The busiest hosts, conversations, processes and ports: redrawn in a terminal, or printed once."""

from collections.abc import Iterable, Iterator
from typing import Any

from rich.control import Control
from rich.segment import ControlType
from rich.text import Text

from netscli.core.events import Event
from netscli.core.results import Outcome
from netscli.core.text import bit_rate, host_and_port, printable
from netscli.features.top.results import ConversationRate, ProcessRate, RatesMeasured, TopReport
from netscli.features.top.run import is_live
from netscli.features.top.spec import TopArgs
from netscli.output.cells import Cell, Column, brand
from netscli.output.screen import Screen
from netscli.output.table import lay_out, styled
from netscli.output.view import View

Section = tuple[list[Column], list[list[Cell]]]

RATES = [Column("Down", right=True), Column("Up", right=True)]
SCOPE = "A switched port sees only its own traffic and broadcasts. Ctrl-C ends."
ERASE_LINE_AND_GO_UP = (ControlType.ERASE_IN_LINE, 2), (ControlType.CURSOR_UP, 1)


class TopView(View[TopArgs, TopReport]):
    _lines_drawn = 0

    def show_event(self, screen: Screen, event: Event) -> None:
        if not is_live(self.args) or screen.console.is_dumb_terminal:
            return
        if isinstance(event, RatesMeasured):
            lines = _frame(event, screen)
            with screen.console:  # One write, so that it does not flicker.
                self._erase(screen)
                for line in lines:
                    screen.console.print(line, no_wrap=True, overflow="ellipsis")
            self._lines_drawn = len(lines)

    def show(self, screen: Screen, outcome: Outcome[TopReport]) -> None:
        self._erase(screen)
        screen.line(_heading(outcome.value, "over"), "bold")
        for columns, rows in _sections(outcome.value):
            if rows:
                screen.line()
                screen.table(columns, rows)

    def rows(self, value: TopReport) -> Iterable[Any]:
        return value.conversations if value.captured else value.interfaces

    def _erase(self, screen: Screen) -> None:
        if self._lines_drawn:
            codes = ERASE_LINE_AND_GO_UP * self._lines_drawn
            erase_line = ERASE_LINE_AND_GO_UP[0]
            screen.console.control(Control(ControlType.CARRIAGE_RETURN, *codes, erase_line))


def _frame(event: RatesMeasured, screen: Screen) -> list[Text]:
    """As many rows of each list as fit the terminal."""
    console = screen.console
    top = [Text(printable(_heading(event.report, "in the last")), "bold"), Text(SCOPE, "dim")]
    for warning in event.warnings:
        top += Text(printable(warning), "yellow").wrap(console, console.width)
    sections = [section for section in _sections(event.report) if section[1]]
    room = console.height - 1
    for limit in range(min(room, max((len(rows) for _, rows in sections), default=0)), 0, -1):
        lines = list(top)
        for columns, rows in sections:
            lines += [Text(), *map(styled, lay_out(columns, rows[:limit], console.width))]
        if len(lines) <= room or limit == 1:
            return lines[:room]
    return top[:room]


def _heading(report: TopReport, span: str) -> str:
    period = f"{span} {report.duration_s:.0f} s" if report.duration_s >= 1 else "for a moment"
    if report.received_mbps is None:
        return f"{report.interface}, {period}"
    down, up = _rate(report.received_mbps), _rate(report.sent_mbps)
    return f"{report.interface}: {down} down, {up} up, {period}"


def _sections(report: TopReport) -> Iterator[Section]:
    yield (
        [
            Column("Host"),
            Column("Name", cuts=True),
            Column("From it", right=True),
            Column("To it", right=True),
        ],
        [
            [
                host.ip,
                host.label or host.name or brand(host.vendor),
                _rate(host.sent_mbps),
                _rate(host.received_mbps),
            ]
            for host in report.hosts
        ],
    )
    yield (
        [Column("Conversation", wraps=True), Column("Process", cuts=True), *RATES],
        [[_conversation(row), row.process, *_down_and_up(row)] for row in report.conversations],
    )
    yield (
        [
            Column("Process", cuts=True),
            Column("PID", right=True),
            Column("Conversations" if report.captured else "Connections", right=True),
            *RATES,
        ],
        [
            [
                _process(row),
                row.pid,
                row.conversations,
                _rate(row.received_mbps),
                _rate(row.sent_mbps),
            ]
            for row in report.processes
        ],
    )
    yield (
        [
            Column("Switch", cuts=True),
            Column("Port"),
            Column("Description", cuts=True),
            Column("In", right=True),
            Column("Out", right=True),
        ],
        [
            [port.switch, port.port, port.description, _rate(port.in_mbps), _rate(port.out_mbps)]
            for port in report.switch_ports
        ],
    )
    yield (
        [Column("Other interface", cuts=True), *RATES],
        [
            [other.name, _rate(other.received_mbps), _rate(other.sent_mbps)]
            for other in report.interfaces
            if other.name != report.interface
        ],
    )


def _conversation(row: ConversationRate) -> str:
    peer = host_and_port(row.peer_ip, row.peer_port)
    vlan = f", VLAN {row.vlan}" if row.vlan else ""
    if not row.is_local:
        return f"{row.protocol} {host_and_port(row.ip, row.port)} with {peer}{vlan}"
    own_port = "" if row.port is None else f":{row.port} "
    return f"{row.protocol} {own_port}with {peer}{vlan}"


def _down_and_up(row: ConversationRate) -> tuple[Cell, Cell]:
    """All that others send each other comes down this machine's link."""
    if row.is_local:
        return _rate(row.received_mbps), _rate(row.sent_mbps)
    return _rate(row.received_mbps + row.sent_mbps), "0"


def _process(row: ProcessRate) -> Cell:
    return row.process or ("unknown", "dim")


def _rate(mbps: float | None) -> str | None:
    if mbps is None:
        return None
    return bit_rate(mbps) if mbps else "0"
