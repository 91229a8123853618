"""The small parts of the screen. They draw rich's `Text`, so that no string is read as markup."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from rich.style import Style
from rich.text import Text
from textual import events
from textual.binding import Binding
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.widget import Widget
from textual.widgets import Input

from netscli.core.text import printable
from netscli.tui.keys import Key
from netscli.tui.transcript import Transcript

LINES_AT_ONCE = 60  # A long table is laid out in parts, with keys answered in between.
KEY_STYLE = "bold cyan"


def strip_of(text: Text, widget: Widget, width: int) -> Strip:
    """Rendering leaves out a text's own style, so that is applied here."""
    console, base = widget.app.console, widget.visual_style.rich_style
    strip = Strip(text.render(console)).apply_style(base + console.get_style(text.style or "none"))
    return strip.adjust_cell_length(width, base)


class Bar(Widget):
    """One line, with a text at each end."""

    ALLOW_SELECT = False
    _ends = Text(), Text()

    def show(self, left: Text, right: Text | None = None) -> None:
        if (ends := (left, right or Text())) != self._ends:
            self._ends = ends
            self.refresh()

    def render_line(self, y: int) -> Strip:
        (left, right), width = self._ends, self.size.width
        left = left.copy()
        left.truncate(max(1, width - right.cell_len), overflow="ellipsis", pad=True)
        return strip_of(Text.assemble(left, right), self, width)


def clickable(text: Text, action: str) -> Text:
    text.stylize(Style.from_meta({"action": action}))
    return text


class KeyBar(Widget):
    """The keys that work now, on as many lines as they need. A click does the same."""

    ALLOW_SELECT = False
    _keys: Sequence[Key] = ()

    def show(self, keys: Sequence[Key]) -> None:
        if keys != self._keys:
            self._keys = keys
            self.refresh(layout=len(self._lines(self.size.width)) > self.size.height)

    def _lines(self, width: int) -> list[Text]:
        lines = [Text()]
        for key in self._keys:
            hint = Text.assemble((key.shown_as, KEY_STYLE), f" {key.description}")
            if lines[-1] and lines[-1].cell_len + hint.cell_len > width:
                lines.append(Text())
            lines[-1].append(clickable(hint, key.action)).append("  ")
        return lines

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        """It shrinks only with a new width, so that the rest does not jump as the keys change."""
        return max(self.size.height if width == self.size.width else 0, len(self._lines(width)))

    def render_line(self, y: int) -> Strip:
        lines = self._lines(self.size.width)
        return strip_of(lines[y] if y < len(lines) else Text(), self, self.size.width)


class Field(Input):
    """A line to type in."""

    # Otherwise a backspace waits its turn behind the letters that were typed after it.
    BINDINGS = [
        replace(binding, priority=True)
        for binding in Input.BINDINGS
        if isinstance(binding, Binding) and binding.key != "enter"
    ]

    def __init__(self, placeholder: str, value: str = "", *, id: str | None = None) -> None:
        super().__init__(value, placeholder, compact=True, id=id)
        self.cursor_blink = False

    def validate_value(self, value: str) -> str:
        return printable(value.replace("\ufeff", "").replace("\t", " "))


class Pager(ScrollView, can_focus=True):
    """Shows a transcript, and scrolls."""

    ALLOW_SELECT = False

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self._transcript = Transcript()
        self._lines: list[Text] = []
        self._width = 0
        self._unfinished: tuple[list[Text], Iterator[Text]] | None = None

    def show(self, transcript: Transcript, *, from_top: bool = False) -> None:
        self._transcript = transcript
        if from_top:
            self._lines = []
            self.scroll_to(y=0, animate=False)
        if self._width:
            self._unfinished = [], transcript.lines(self._width)
            self.lay_out_more()

    def lay_out_more(self) -> None:
        if not self._unfinished:
            return
        lines, rest = self._unfinished
        lines += (part := list(islice(rest, LINES_AT_ONCE)))
        if len(part) < LINES_AT_ONCE:
            self._unfinished = None
        # The old lines stay until there are as many new ones, or the scroll would jump.
        if not self._unfinished or len(lines) >= len(self._lines):
            self._lines = lines
            self.virtual_size = Size(self._width, len(lines))
            self.refresh()

    def on_resize(self, event: events.Resize) -> None:
        if (width := self.size.width - 2) > 0 and width != self._width:  # Less the scroll bar.
            self._width = width
            self.show(self._transcript)

    def render_line(self, y: int) -> Strip:
        at = self.scroll_offset.y + y
        return strip_of(self._lines[at] if at < len(self._lines) else Text(), self, self.size.width)
