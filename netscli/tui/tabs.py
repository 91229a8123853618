"""What every tab has, and the tabs that show one command each."""

from collections.abc import Callable

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widget import Widget
from textual.widgets import Label

from netscli.features.check.spec import CHECK, CheckArgs
from netscli.features.history.spec import CHANGES, DEFAULT_SINCE, ChangesArgs
from netscli.features.monitor.spec import MonitorArgs
from netscli.features.top.spec import TOP, TopArgs
from netscli.tui.results import MonitorResult, Result, ResultPanel, TopResult
from netscli.tui.transcript import Transcript
from netscli.tui.widgets import Field
from netscli.tui.work import Runner

MOST_CHANGES = 1000
WIDTH_BESIDE_SPARKLINE = 50


class Page(Vertical):
    """A tab: one field to type in, and what it leads to."""

    BLANK = True

    heading: str
    field_name: str
    placeholder: str

    def __init__(self, runner: Runner, typed: str | None = None) -> None:
        super().__init__()
        self.field = Field(self.placeholder, typed or "")
        self.panel = ResultPanel(runner)
        self._accepted = self.field.value

    def compose(self) -> ComposeResult:
        yield Horizontal(Label(self.field_name), self.field, classes="field")
        yield self.panel

    @property
    def body(self) -> Widget:
        """What has the focus while nothing is being typed."""
        return self.panel.pager

    @property
    def is_busy(self) -> bool:
        return bool(self.panel.work and self.panel.work.can_stop)

    @property
    def escape_does(self) -> str:
        return "stop" if self.is_busy else ""

    def enter(self) -> None:
        """The tab has come into view."""
        if not self.panel.work:
            self.run()

    def run(self) -> None:
        raise NotImplementedError

    def submit(self, field: Field) -> None:
        self.run()

    def abandon(self, field: Field) -> None:
        """Esc was pressed in it."""
        field.value = self._accepted

    def stop(self) -> None:
        self.panel.stop()

    def poll(self) -> None:
        self.panel.poll()

    @property
    def _typed(self) -> str | None:
        return self.field.value.strip() or None

    def _as_option(self, flag: str) -> list[str]:
        return [flag, self._typed] if self._typed else []

    def _start(self, words: list[str], result: Result) -> None:
        self._accepted = self.field.value
        self.panel.start(words, result)


class CheckPage(Page):
    heading, field_name, placeholder = "Check", "Interface", "all"

    def run(self) -> None:
        result = Result(CHECK, CheckArgs(interface=self._typed))
        self._start(["check", *self._as_option("-i")], result)


class ChangesPage(Page):
    heading, field_name = "Changes", "Since"
    placeholder = f"{DEFAULT_SINCE}, or such as 7d, yesterday or all"

    def enter(self) -> None:
        self.run()

    def run(self) -> None:
        result = Result(CHANGES, ChangesArgs(since=self._typed, limit=MOST_CHANGES))
        self._start(["changes", *self._as_option("--since")], result)


class MonitorPage(Page):
    heading, field_name, placeholder = "Monitor", "Targets", "host, host:port or URL"

    def __init__(self, runner: Runner, selected_address: Callable[[], str | None]) -> None:
        super().__init__(runner)
        self._selected_address = selected_address

    def enter(self) -> None:
        if not self.panel.work:
            self.field.value = self._typed or self._selected_address() or ""
            self.run()

    def run(self) -> None:
        if targets := self.field.value.split():
            seconds = max(10, self.app.size.width - WIDTH_BESIDE_SPARKLINE)
            args = MonitorArgs(targets=targets, duration_s=None)
            self._start(["monitor", *targets], MonitorResult(args, seconds))
        else:
            hint = Transcript()
            hint.line("Press / and type what to watch, or press m on a device.", "dim")
            self.panel.show("netscli monitor", hint)


class TopPage(Page):
    heading, field_name, placeholder = "Top", "Interface", "the one that leads to the LAN"

    def run(self) -> None:
        self._start(["top", *self._as_option("-i")], TopResult(TOP, TopArgs(interface=self._typed)))
