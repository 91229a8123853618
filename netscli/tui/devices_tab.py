"""The first tab: the table, and a panel for the selected device or for a command run on it."""

from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container, Horizontal
from textual.widget import Widget
from textual.widgets import Label

from netscli.core.results import Outcome
from netscli.core.text import printable
from netscli.features.diagnose.spec import WHY, DiagnoseArgs
from netscli.features.discover.spec import DiscoverArgs
from netscli.features.history.spec import CHANGES, LABEL, ChangesArgs, LabelArgs
from netscli.features.ping.spec import PING, PingArgs
from netscli.features.scan.spec import SCAN, ScanArgs
from netscli.features.trace.spec import TRACE, TraceArgs
from netscli.features.wake.spec import WAKE, WakeArgs
from netscli.inventory.results import KnownDevice
from netscli.output.cells import shown_of
from netscli.tui.device_list import DeviceList, likeness
from netscli.tui.device_page import device_page, device_title
from netscli.tui.device_sources import DeviceSources
from netscli.tui.device_table import DeviceTable
from netscli.tui.results import Result, state_text
from netscli.tui.spec import UiArgs
from netscli.tui.tabs import Page
from netscli.tui.transcript import Transcript
from netscli.tui.widgets import Bar, Field, Pager
from netscli.tui.work import Failure, Runner, Work

PINGS, PING_INTERVAL_MS, SCANNED_PORTS, CHANGES_SHOWN = 5, 250, 1000, 50


def probe_of(command: str, ip: str) -> tuple[list[str], Result]:
    """What a key runs, and the words of the command that does the same."""
    probes = {
        "why": ("", WHY, DiagnoseArgs(targets=[ip])),
        "ping": (
            f"-c {PINGS}",
            PING,
            PingArgs(targets=[ip], count=PINGS, interval_ms=PING_INTERVAL_MS),
        ),
        "trace": ("", TRACE, TraceArgs(host=ip)),
        "scan": (
            f"--top-ports {SCANNED_PORTS}",
            SCAN,
            ScanArgs(targets=[ip], top_ports=SCANNED_PORTS),
        ),
    }
    flags, capability, args = probes[command]
    return [command, ip, *flags.split()], Result(capability, args)


class Split(Container):
    BLANK = True  # Or Textual draws each of its lines, only to cover them with its children's.


class DevicesPage(Page):
    heading, field_name, placeholder = "Devices", "Search", "name, address, subnet, MAC"

    def __init__(self, runner: Runner, args: UiArgs) -> None:
        super().__init__(runner)
        self.devices = DeviceList()
        self.table = DeviceTable(self.devices)
        self.label_field = Field("empty removes the label")
        discovery = DiscoverArgs(targets=args.targets, interface=args.interface)
        self.sources = DeviceSources(self.devices, runner, discovery)
        self._runner = runner
        self._count = Bar(id="count")
        self._messages = Pager("messages")
        self._label_prompt = Label(markup=False)
        self._label_row = Horizontal(self._label_prompt, self.label_field, classes="field")
        self._labelling: KnownDevice | None = None
        self._is_following = False  # The panel shows whichever device is selected.
        self._opened: KnownDevice | None = None
        self._reading_changes: Work | None = None
        self._reads_opened = False  # Or else that read is of a device that was open before.
        self.panel.display = self._label_row.display = False

    def compose(self) -> ComposeResult:
        yield Horizontal(Label(self.field_name), self.field, self._count, classes="field")
        yield Split(self.table, self.panel, id="split")
        yield self._messages
        yield self._label_row

    @property
    def body(self) -> Widget:
        return self.table

    @property
    def is_busy(self) -> bool:
        discovery = self.sources.discovery
        return super().is_busy or bool(discovery and discovery.can_stop)

    @property
    def escape_does(self) -> str:
        idle = "back" if self.panel.display else "clear" if self.devices.search else ""
        return super().escape_does or idle

    @property
    def beside_table(self) -> Pager | None:
        """Where Tab leads: the panel, or else the messages if some are out of view."""
        if self.panel.display:
            return self.panel.pager
        return self._messages if self._messages.max_scroll_y else None

    def enter(self) -> None:
        pass

    def run(self) -> None:
        self.sources.discover()
        self._show_sources()

    def poll(self) -> None:
        if self.sources.poll():
            self._show_sources()
        self.panel.poll()
        if self._labelling and self.screen.focused not in (self.label_field, None):
            self.abandon(self.label_field)
        self._poll_changes()
        self._show_count()

    def stop(self) -> None:
        """The first that applies: stop the work, close the panel, clear the search."""
        if self.is_busy:
            self.panel.stop()
            if self.sources.discovery and self.sources.discovery.can_stop:
                self.sources.discovery.stop()
        elif self.panel.display:
            self._show_panel(False)
        else:
            self.abandon(self.field)

    # The table

    def search(self) -> None:
        if self.field.value.strip() != self.devices.search:
            self.devices.set_search(self.field.value)
            self._show_rows()
            self.table.reveal_cursor()

    def select(self, number: int) -> None:
        self.devices.select(number)
        self.table.reveal_cursor()
        self._follow()

    def move(self, rows: int) -> None:
        self.search()
        cursor = self.devices.cursor
        self.select(0 if cursor is None else cursor + rows)

    def sort_by(self, heading: str) -> None:
        """The same heading again reverses the order."""
        devices = self.devices
        devices.sort(heading, descending=heading == devices.sorted_by and not devices.descending)
        self._show_rows()
        self.table.reveal_cursor()

    def sort_by_next(self) -> None:
        headings = [*(self.devices.widths or ["ADDRESS"]), "SEEN"]
        now = self.devices.sorted_by
        self.sort_by(headings[(headings.index(now) + 1) % len(headings) if now in headings else 0])

    def _show_sources(self) -> None:
        self._messages.show(self.sources.messages())
        if self._messages.has_focus and not self.beside_table:
            self.screen.set_focus(self.table)
        self._show_rows()

    def _show_rows(self) -> None:
        self.table.redraw()
        self._show_count()
        self._follow()

    def _show_count(self) -> None:
        devices, discovery = self.devices, self.sources.discovery
        count = Text(shown_of(len(devices.shown), len(devices.rows), "device"))
        if discovery:
            count.append("  ●", "green").append(f" {devices.answered:,} answered")
            if discovery.state != "done":
                count.append("  ").append(state_text(discovery))
        self._count.show(Text(), count)
        if devices.rows:
            when_empty = "No device matches. Esc clears the search."
        else:
            when_empty = "Looking…" if self.sources.is_running else "No devices. r discovers."
        if when_empty != self.table.when_empty:
            self.table.when_empty = when_empty
            self.table.refresh()

    # The panel

    def open(self) -> None:
        if self.devices.selected:
            self._show_panel(True)
            self._is_following = True
            self._follow()

    def _show_panel(self, shown: bool) -> None:
        self._is_following, self._opened, self._reads_opened = False, None, False
        self.panel.display, self._messages.display = shown, not shown
        if not shown or self._messages.has_focus:
            self.screen.set_focus(self.table)

    def _follow(self) -> None:
        device, before = self.devices.selected, self._opened
        if not self._is_following or device == before:
            return
        self._opened, self._reads_opened = device, False
        if not device:
            self.panel.show("No device is selected", Transcript())
        elif not (before and likeness(before, device)):  # Otherwise, wait for its changes.
            self.panel.show(device_title(device), device_page(device, None))
        self._poll_changes()

    def _poll_changes(self) -> None:
        """One read at a time, so that a held key does not pile them up."""
        if not (device := self._opened):
            return
        reading = self._reading_changes
        for update in reading.updates() if reading else ():
            if self._reads_opened and isinstance(update, Outcome | Failure):
                self.panel.show(device_title(device), device_page(device, update), from_top=False)
        if not self._reads_opened and not (reading and reading.is_running):
            args = ChangesArgs(since="all", limit=CHANGES_SHOWN, device=device)
            self._reads_opened = True
            self._reading_changes = self._runner.start(partial(CHANGES.perform, args))

    # Commands on the selected device

    def in_view(self) -> KnownDevice | None:
        """The selected device, if the user can see it. If not, it is scrolled into view."""
        if self.table.shows_cursor:
            return self.devices.selected
        self.table.reveal_cursor()
        return None

    def probe(self, command: str) -> None:
        if device := self.devices.selected:
            self.table.reveal_cursor()
            self._run_in_panel(*probe_of(command, device.ip), rereads=command == "scan")

    def wake(self) -> None:
        if not (device := self.in_view()):
            return
        if device.mac:  # Never the address, which may be another device's by now.
            self._run_in_panel(["wake", device.mac], Result(WAKE, WakeArgs(device=device.mac)))
        else:
            self._refuse(device, "Its MAC is not known, and Wake-on-LAN needs it.")

    def ask_for_label(self) -> None:
        if not (device := self.in_view()):
            return
        if not device.mac and self.devices.shares_its_address(device):
            self._refuse(device, "It has no MAC to tell it from another device at that address.")
            return
        self._labelling, self._label_row.display = device, True
        self._label_prompt.update(Text(printable(f"Label for {device.ip}")))
        self.label_field.value = device.label or ""
        self.screen.set_focus(self.label_field)
        self.label_field.select_all()

    def submit(self, field: Field) -> None:
        if field is self.field:
            self.search()
        elif device := self._labelling:
            self.abandon(field)
            if field.value != printable(device.label or ""):
                args = LabelArgs(device.mac or device.ip, field.value)
                words = ["label", args.device, args.label]
                self._run_in_panel(words, Result(LABEL, args), rereads=True)

    def abandon(self, field: Field) -> None:
        if field is self.field:
            field.value = ""
            self.search()
        else:
            self._labelling, self._label_row.display = None, False

    def _run_in_panel(self, words: list[str], result: Result, *, rereads: bool = False) -> None:
        self._show_panel(True)
        self.panel.start(words, result)
        if rereads and self.panel.work:
            self.sources.read_history_after(self.panel.work)

    def _refuse(self, device: KnownDevice, reason: str) -> None:
        transcript = Transcript()
        transcript.error(reason)
        self._show_panel(True)
        self.panel.show(device_title(device), transcript)
