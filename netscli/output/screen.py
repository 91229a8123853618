"""Text for people. Everything passes through `printable`, and nothing is read as markup."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, TextIO

from netscli.core.system import backend
from netscli.core.text import printable
from netscli.output.cells import Cell, Column
from netscli.output.streams import terminal_width
from netscli.output.table import Span, lay_out, styled

if TYPE_CHECKING:
    from rich.console import Console

# ECMA-48's Select Graphic Rendition, for the words that views use as styles.
SGR = {"bold": "1", "dim": "2", "red": "31", "green": "32", "yellow": "33", "cyan": "36"}


class Screen:
    """With `carries_on`, lines that nobody reads are dropped, so that the command can finish."""

    def __init__(self, stream: TextIO, colour: bool | None, *, carries_on: bool = False) -> None:
        self._stream, self._carries_on = stream, carries_on
        self._colour = stream.isatty() if colour is None else colour
        # rich is slow to load, and only the old Windows console needs it for colour.
        self._needs_rich = self._colour and not backend.host.CONSOLE_READS_ANSI

    @cached_property
    def console(self) -> "Console":
        from rich.console import Console

        class Raising(Console):
            def on_broken_pipe(self) -> None:
                raise BrokenPipeError  # rich would exit with 1, whatever the command had found.

        return Raising(
            file=self._stream,
            force_terminal=self._colour or self._stream.isatty(),
            color_system="standard" if self._colour else None,
            markup=False,
            emoji=False,
            highlight=False,
        )

    @property
    def width(self) -> int:
        return self.console.width if self._needs_rich else terminal_width()

    def line(self, text: str = "", style: str = "") -> None:
        """Never broken, so that a command in it can be pasted."""
        try:
            self._print([(printable(text), style)])
            self._stream.flush()
        except BrokenPipeError:
            if not self._carries_on:
                raise

    def table(self, columns: Sequence[Column], rows: Iterable[Sequence[Cell]]) -> None:
        """A column with nothing in it is left out, and so is a table with no rows."""
        for line in lay_out(columns, list(rows), self.width):
            self._print(line)

    def section(self, columns: Sequence[Column], rows: Sequence[Sequence[Cell]]) -> None:
        """A table and an empty line, if there are any rows."""
        if rows:
            self.table(columns, rows)
            self.line()

    def facts(self, pairs: Iterable[tuple[str, Cell]]) -> None:
        """Labels with their values, less those that have none."""
        rows = [((label, "dim"), value) for label, value in pairs if value not in (None, "")]
        self.table([Column(""), Column("", wraps=True)], rows)

    def _print(self, line: Sequence[Span]) -> None:
        if self._needs_rich:
            self.console.print(styled(line), soft_wrap=True)
        else:
            parts = (_with_sgr(text, style) if self._colour else text for text, style in line)
            print("".join(parts), file=self._stream)


def _with_sgr(text: str, style: str) -> str:
    codes = ";".join(SGR[word] for word in style.split() if word in SGR)
    return f"\x1b[{codes}m{text}\x1b[0m" if text and codes else text
