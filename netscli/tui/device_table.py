"""Draws the device list. Only the lines in view are made, so its length costs a key nothing."""

from datetime import date

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual import events
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from netscli.output.cells import local_time
from netscli.output.table import GAP
from netscli.tui.device_list import HEADINGS, DeviceList, DeviceRow
from netscli.tui.widgets import strip_of

SEEN_WIDTH = len("2026-01-31")
# These may be cut: to the first width before any column is left out, and always to the second.
CUT_WIDTHS = {"NAME": (18, 40), "DEVICE": (13, 32), "SWITCH PORT": (14, 28), "PORTS": (11, 40)}
LEFT_OUT_FIRST = ("NETWORK", "MAC", "SWITCH PORT", "KIND", "PORTS", "DEVICE", "SEEN")
MARKS = {"answered": ("● ", "green"), "unconfirmed": ("? ", "yellow"), "remembered": ("  ", "")}
MARK_WIDTH = 2


def fitted(natural: dict[str, int], room: int, keep: str) -> dict[str, int]:
    """The columns that fit, each with its width. A heading has room for its arrow."""
    wanted = {name: max(width, len(name) + 1) for name, width in natural.items()}
    most = {name: min(width, CUT_WIDTHS.get(name, (0, width))[1]) for name, width in wanted.items()}
    widths = {name: min(width, CUT_WIDTHS.get(name, (width,))[0]) for name, width in most.items()}

    def spare() -> int:
        return room - sum(widths.values()) - len(GAP) * (len(widths) - 1)

    for name in LEFT_OUT_FIRST:
        if spare() < 0 and name != keep:
            widths.pop(name, None)
    while spare() > 0 and (cut := [name for name in widths if widths[name] < most[name]]):
        widths[min(cut, key=widths.__getitem__)] += 1
    return widths


class DeviceTable(ScrollView, can_focus=True):
    """Its first line is the headings, which do not scroll."""

    ALLOW_SELECT = False

    def __init__(self, devices: DeviceList) -> None:
        super().__init__()
        self.when_empty = ""
        self._devices = devices
        self._fitted: tuple[int, dict[str, int]] | None = None  # A width, and its columns.
        self._cursor_line: int | None = 0  # Counted from the first row in view, if it is in view.

    @property
    def page_rows(self) -> int:
        return max(1, self.size.height - 1)

    @property
    def shows_cursor(self) -> bool:
        cursor = self._devices.cursor
        return cursor is not None and 0 <= cursor - self.scroll_offset.y < self.page_rows

    @property
    def _columns(self) -> dict[str, int]:
        """Fitted as they are drawn, since a resize is announced only after its first frame."""
        devices, width = self._devices, self.size.width
        if not self._fitted or self._fitted[0] != width:
            natural = {"ADDRESS": 0} | devices.widths | {"SEEN": SEEN_WIDTH}
            self._fitted = width, fitted(natural, width - MARK_WIDTH - 1, devices.sorted_by)
        return self._fitted[1]

    def redraw(self) -> None:
        """After the rows changed. A scrolled table keeps the selected one on the same line."""
        devices, self._fitted = self._devices, None
        self.virtual_size = Size(0, len(devices.shown) + 1)
        if devices.cursor is not None and self._cursor_line is not None:
            if self.scroll_offset.y:
                self._scroll(devices.cursor - self._cursor_line)
            self.reveal_cursor()
        self.refresh()

    def reveal_cursor(self) -> None:
        self._scroll_to_cursor()
        self.refresh()

    def _scroll_to_cursor(self) -> None:
        cursor = self._devices.cursor or 0
        self._scroll(max(cursor - self.page_rows + 1, min(self.scroll_offset.y, cursor)))
        self._cursor_line = cursor - self.scroll_offset.y

    def _scroll(self, first_row: int) -> None:
        self.scroll_to(y=first_row, animate=False, force=True)

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        cursor = self._devices.cursor or 0
        self._cursor_line = cursor - round(new_value) if self.shows_cursor else None

    def on_resize(self, event: events.Resize) -> None:
        self._scroll_to_cursor()

    async def on_click(self, event: events.Click) -> None:
        if not (offset := event.get_content_offset(self)) or not offset.y:
            return
        if (number := self.scroll_offset.y + offset.y - 1) < len(self._devices.shown):
            await self.app.run_action(f"select({number}, {event.chain > 1})")

    def render_line(self, y: int) -> Strip:
        devices, number = self._devices, self.scroll_offset.y + y - 1
        if y and number < len(devices.shown):
            return self._row(devices.shown[number], is_selected=number == devices.cursor)
        if devices.shown:
            line = Text() if y else self._headings()
        else:
            line = Text(f"  {self.when_empty}" if y == 1 else "", "dim")
        return strip_of(line, self, self.size.width)

    def _headings(self) -> Text:
        line, devices = Text(" " * MARK_WIDTH), self._devices
        for name, width in self._columns.items():
            arrow = "" if name != devices.sorted_by else "▼" if devices.descending else "▲"
            style = Style(bold=True, meta={"action": f"sort_by({name!r})"})
            line.append((name + arrow).ljust(width) + GAP, style)
        return line

    def _row(self, row: DeviceRow, *, is_selected: bool) -> Strip:
        """Straight from segments, which is several times quicker than through a `Text`."""
        device, base = row.device, self.visual_style.rich_style
        texts = dict(zip(HEADINGS, (*row.texts, _last_seen(row)), strict=True))
        styles = {"ADDRESS": "cyan", "NAME": "bold" if device.label else "", "MAC": "dim"}
        styles |= {"NETWORK": "dim", "SEEN": "red" if device.gone else "dim"}
        cells = [("x ", "red") if device.gone else MARKS[row.presence]]
        for name, width in self._columns.items():
            text = _cut(texts[name], width, at_a_space=name == "PORTS")
            cells.append((text + GAP, styles.get(name, "")))
        if is_selected:  # In reverse, which needs no colour.
            base, cells = base + Style(reverse=True), [(text, "") for text, _ in cells]
        segments = [Segment(text, base + Style.parse(style)) for text, style in cells]
        return Strip(segments).adjust_cell_length(self.size.width, base).simplify()


def _cut(text: str, width: int, *, at_a_space: bool) -> str:
    if cell_len(text) > width:
        text = set_cell_size(text, width - 1)
        text = f"{text.rpartition(' ')[0]} …" if at_a_space else f"{text}…"
    return set_cell_size(text, width)


def _last_seen(row: DeviceRow) -> str:
    if row.presence == "unconfirmed":
        return "unsure"
    day, time = local_time(row.device.last_seen).split()
    when = time if day == date.today().isoformat() else day
    return f"gone {when[-5:]}" if row.device.gone else when
