"""A `Screen` that keeps what a view writes, to be laid out at any width."""

import io
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from rich.console import Console
from rich.text import Text

from netscli.core.results import Outcome
from netscli.core.text import printable
from netscli.output.cells import Cell, Column
from netscli.output.screen import Screen
from netscli.output.table import lay_out, styled


class Transcript(Screen):
    def __init__(self) -> None:
        super().__init__(io.StringIO(), colour=False)
        self._parts: list[Text | tuple[Sequence[Column], list[Sequence[Cell]]]] = []

    @property
    def width(self) -> int:
        return self.console.width

    def line(self, text: str = "", style: str = "") -> None:
        self._parts.append(Text(printable(text), style))

    def table(self, columns: Sequence[Column], rows: Iterable[Sequence[Cell]]) -> None:
        self._parts.append((columns, list(rows)))

    def warnings(self, warnings: Iterable[str]) -> None:
        for warning in warnings:
            self.line(f"warning: {warning}", "yellow")

    def remarks(self, outcome: Outcome[Any]) -> None:
        self.warnings(outcome.warnings)
        for note in outcome.notes:
            self.line(note, "dim")

    def error(self, message: str) -> None:
        self.line(f"error: {message}", "red")

    def lines(self, width: int) -> Iterator[Text]:
        console = self.console
        console.width = width
        return self._laid_out(console)

    def _laid_out(self, console: Console) -> Iterator[Text]:
        for part in list(self._parts):
            if isinstance(part, Text):
                yield from part.wrap(console, console.width, overflow="fold")
            else:
                yield from map(styled, lay_out(*part, console.width))
