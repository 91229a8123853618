"""One call's result as it builds up, in the words of its command's own view."""

import shlex
from collections import deque
from collections.abc import Sequence
from typing import Any

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical

from netscli.capability import Capability
from netscli.capability.declaration import load
from netscli.capability.parameters import Args
from netscli.core.error_messages import user_message
from netscli.core.events import Event
from netscli.core.results import Outcome
from netscli.core.text import printable
from netscli.features.monitor import events as monitor_events
from netscli.features.monitor.spec import MONITOR, MonitorArgs
from netscli.features.monitor.view import RecentProbes, event_line
from netscli.features.notify.events import NotificationFailed
from netscli.features.top.results import RatesMeasured
from netscli.output.cells import local_time
from netscli.output.view import View
from netscli.runtime import Call
from netscli.tui.transcript import Transcript
from netscli.tui.widgets import Bar, Pager
from netscli.tui.work import Failure, Runner, Work

MONITOR_EVENTS_KEPT = 500
STATE_STYLES = {"done": "dim", "stopped": "yellow", "failed": "red"}


def state_text(work: Work) -> Text:
    return Text(work.state, STATE_STYLES.get(work.state, "cyan"))


class Result:
    """A command's lines, as a terminal would get them."""

    def __init__(self, capability: Capability, args: Args) -> None:
        self.transcript = Transcript()
        self._capability, self._args = capability, args

    def perform(self, call: Call) -> Outcome[Any]:
        """On the work's thread, where the view is loaded too, since that may be slow."""
        command = self._capability.command
        assert command and command.view
        self.view: View[Any, Any] = load(command.view)(self._args, False)
        self.view.stderr = Transcript()  # What it says there is in the outcome too.
        return self._capability.perform(self._args, call, command.run)

    def add(self, update: object) -> None:
        if isinstance(update, Event):
            self.add_event(update)
        elif isinstance(update, Outcome):
            self.add_outcome(update)
        elif isinstance(update, Failure):
            self.transcript.error(update.message)

    def add_event(self, event: Event) -> None:
        self.view.show_event(self.transcript, event)

    def add_outcome(self, outcome: Outcome[Any]) -> None:
        self.view.show(self.transcript, outcome)
        if outcome.warnings or outcome.notes:
            self.transcript.line()
            self.transcript.remarks(outcome)


class TopResult(Result):
    """Each measurement replaces the last."""

    def add_event(self, event: Event) -> None:
        if isinstance(event, RatesMeasured):
            self.add_outcome(Outcome(event.report, event.warnings, [], {}, False))

    def add_outcome(self, outcome: Outcome[Any]) -> None:
        self.transcript = Transcript()
        super().add_outcome(outcome)


class MonitorResult(Result):
    """The sparklines or, at the end, the summary. Under them is what happened, newest first."""

    def __init__(self, args: MonitorArgs, seconds_shown: int) -> None:
        super().__init__(MONITOR, args)
        self._recent = RecentProbes(seconds_shown)
        self._warnings: list[str] = []
        self._log: deque[tuple[str, str]] = deque(maxlen=MONITOR_EVENTS_KEPT)

    def add_event(self, event: Event) -> None:
        if isinstance(event, monitor_events.Sampled):
            self._recent.add(event)
        elif isinstance(event, monitor_events.MonitorStarted):
            self._warnings += event.warnings
        elif isinstance(event, NotificationFailed):
            self._warnings.append(event.warning)
        elif line := event_line(event):
            start, words, style = line
            self._log.appendleft((f"{local_time(start, '%m-%d %H:%M:%S')}  {words}", style))
        self.transcript = Transcript()
        self.transcript.section(*self._recent.table())
        self.transcript.warnings(self._warnings)
        self._write_log()

    def add_outcome(self, outcome: Outcome[Any]) -> None:
        self.transcript = Transcript()
        super().add_outcome(outcome)
        self.transcript.line()
        self._write_log()

    def _write_log(self) -> None:
        for text, style in self._log:
            self.transcript.line(text, style)


class ResultPanel(Vertical):
    """A title, with the state of the work, over its lines."""

    def __init__(self, runner: Runner) -> None:
        super().__init__()
        self.pager = Pager()
        self.work: Work | None = None
        self._runner = runner
        self._bar = Bar(classes="title")
        self._title = ""
        self._result: Result | None = None

    def compose(self) -> ComposeResult:
        yield self._bar
        yield self.pager

    def start(self, words: Sequence[str], result: Result) -> None:
        """The title is the command line that does the same."""
        self.show(shlex.join(["netscli", *words]), result.transcript)
        self._result = result
        self.work = self._runner.start(result.perform)
        self._show_title()

    def show(self, title: str, transcript: Transcript, *, from_top: bool = True) -> None:
        """In place of whatever was running."""
        self.stop()
        self._title, self.work, self._result = title, None, None
        self.pager.show(transcript, from_top=from_top)
        self._show_title()

    def stop(self) -> bool:
        if not (self.work and self.work.can_stop):
            return False
        self.work.stop()
        self._show_title()
        return True

    def poll(self) -> None:
        self.pager.lay_out_more()
        if not (self.work and self.work.is_running and (result := self._result)):
            return
        updates = list(self.work.updates())
        for update in updates:
            try:
                result.add(update)
            except Exception as error:  # A fault in one view must not end the others' work.
                result.add(Failure(user_message(error)))
                self.work.has_failed = True
        if updates:
            self.pager.show(result.transcript)
        self._show_title()

    def _show_title(self) -> None:
        right = Text(" ").append(state_text(self.work)) if self.work else None
        self._bar.show(Text(printable(self._title), "bold"), right)
