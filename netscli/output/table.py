"""Borderless tables that fit the terminal.

rich's own `Table` takes a millisecond a row, and when space is short it narrows addresses along
with everything else. It is also slow to load, so we use it only to wrap, and for wide characters.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import zip_longest
from typing import TYPE_CHECKING

from netscli.core.text import printable
from netscli.output.cells import Cell, Column

if TYPE_CHECKING:
    from rich.console import Console
    from rich.text import Text

GAP = "  "
NARROWEST = 13

Span = tuple[str, str]  # Text and its style.


def lay_out(
    columns: Sequence[Column], rows: Sequence[Sequence[Cell]], room: int
) -> Iterator[list[Span]]:
    filled = [n for n in range(len(columns)) if any(row[n] not in (None, "") for row in rows)]
    columns = [columns[n] for n in filled]
    spans = [[_span(row[n]) for n in filled] for row in rows]
    if any(column.heading for column in columns):
        spans.insert(0, [(column.heading, "bold") for column in columns])
    natural = [max(_width(text) for text, _ in cells) for cells in zip(*spans, strict=True)]
    widths = _fit(columns, natural, room)
    for row in spans:
        parts = map(_lines, (text for text, _ in row), columns, widths)
        for texts in zip_longest(*parts, fillvalue=""):
            line: list[Span] = []
            for text, (_, style), column, width in zip(texts, row, columns, widths, strict=True):
                cell, padding = (text, style), (" " * (width - _width(text)), "")
                line += [padding, cell, (GAP, "")] if column.right else [cell, padding, (GAP, "")]
            yield _without_trailing_space(line)


def styled(line: Sequence[Span]) -> "Text":
    from rich.text import Text

    return Text.assemble(*line)


def _span(cell: Cell) -> Span:
    words, style = cell if isinstance(cell, tuple) else (cell, "")
    return "" if words is None else printable(str(words)), style


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def _fit(columns: Sequence[Column], natural: Sequence[int], room: int) -> list[int]:
    """Narrow the columns that may be cut, then those that wrap, and only then the rest."""
    widths = list(natural)
    for _ in range(sum(widths) + len(GAP) * (len(widths) - 1) - room):
        roomy = [n for n, width in enumerate(widths) if width > NARROWEST]
        givers = (
            [n for n in roomy if columns[n].cuts]
            or [n for n in roomy if columns[n].wraps]
            or range(len(widths))
        )
        widest = max(givers, key=widths.__getitem__)
        widths[widest] = max(widths[widest] - 1, 2)
    return widths


def _lines(text: str, column: Column, width: int) -> list[str]:
    if _width(text) <= width:
        return [text]
    if column.cuts:
        from rich.cells import set_cell_size

        return [f"{set_cell_size(text, width - 1)}…"]
    lines = styled([(text, "")]).wrap(_for_wrapping(), width, overflow="fold")
    return [line.plain for line in lines]


@cache
def _for_wrapping() -> "Console":
    from rich.console import Console

    return Console()


def _without_trailing_space(line: list[Span]) -> list[Span]:
    while line:
        text, style = line.pop()
        if text := text.rstrip():
            return [*line, (text, style)]
    return line
