"""Changes as they are found, and each warning when it first appears."""

from collections.abc import Sequence

from netscli.core.events import Event
from netscli.core.results import Outcome
from netscli.core.text import counted
from netscli.features.history.events import DevicesChanged
from netscli.features.history.view import change_line
from netscli.features.notify.events import NotificationFailed
from netscli.features.watch.spec import RoundFinished, WatchArgs
from netscli.inventory.results import InventoryChange
from netscli.output import formats, streams
from netscli.output.screen import Screen
from netscli.output.view import FAILED, View


class WatchView(View[WatchArgs, list[InventoryChange]]):
    shows_warnings_itself = True
    _warned: Sequence[str] = ()

    def __init__(self, args: WatchArgs, colour: bool | None) -> None:
        super().__init__(args, colour)
        if args.as_json:
            streams.escape_for_a_legacy_code_page("json")

    def show_event(self, screen: Screen, event: Event) -> None:
        if isinstance(event, DevicesChanged):
            for change in event.changes:
                if self.args.as_json:
                    print(formats.json_line(change), flush=True)
                else:
                    change_line(screen, change)
        elif isinstance(event, NotificationFailed):
            self.stderr.line(f"warning: {event.warning}", "yellow")
            self._warned = [*self._warned, event.warning]  # The round may repeat it.
        elif isinstance(event, RoundFinished):
            if event.number == 1:
                hosts = counted(event.hosts or 0, "host")
                self.stderr.line(f"Watching {hosts}, every {self.args.interval_s:g} s.", "dim")
            for warning in event.warnings:
                if warning not in self._warned:
                    self.stderr.line(f"warning: {warning}", "yellow")
            self._warned = event.warnings

    def exit_status(self, outcome: Outcome[list[InventoryChange]]) -> int | None:
        return FAILED if self.args.fail_on_change and outcome.value else None
