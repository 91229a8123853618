"""Keeps the device list filled, from the history and from a discovery."""

from functools import partial
from typing import Any

from msgspec import Struct

from netscli.core.events import HostAnswered, HostsDescribed
from netscli.core.results import Outcome
from netscli.features.discover.spec import DISCOVER, DiscoverArgs
from netscli.features.history.run import NO_SCAN_YET
from netscli.features.history.spec import DEVICES, DevicesArgs
from netscli.tui.device_list import DeviceList, DeviceRow, row_of, row_of_answer
from netscli.tui.transcript import Transcript
from netscli.tui.work import Failure, Runner, Work

Ending = Outcome[Any] | Failure | None


class DescribedRows(Struct):
    rows: list[DeviceRow]


class DeviceSources:
    def __init__(self, devices: DeviceList, runner: Runner, args: DiscoverArgs) -> None:
        self.discovery: Work | None = None
        self._devices, self._runner, self._args = devices, runner, args
        self._reading: Work | None = None
        self._writing: list[Work] = []
        self._read: Ending = None
        self._discovered: Ending = None

    @property
    def is_running(self) -> bool:
        return any(work and work.is_running for work in (self._reading, self.discovery))

    def read_history(self) -> None:
        self._reading = self._runner.start(partial(DEVICES.perform, DevicesArgs()), _known_rows)

    def read_history_after(self, work: Work) -> None:
        """Even if the user has moved on from it by then."""
        self._writing.append(work)

    def discover(self) -> None:
        if not (self.discovery and self.discovery.can_stop):
            self._discovered = None
            self.discovery = self._runner.start(partial(DISCOVER.perform, self._args), _found_rows)

    def poll(self) -> bool:
        """Returns whether there was any news."""
        if ended := [work for work in self._writing if work.task.wait(0)]:
            self._writing = [work for work in self._writing if work not in ended]
            self.read_history()
        read = list(self._reading.updates()) if self._reading else []
        for update in read:
            if isinstance(update, Outcome):
                self._devices.set_known(update.value)
            if isinstance(update, Outcome | Failure):
                self._read = update
        found = list(self.discovery.updates()) if self.discovery else []
        if answers := [update for update in found if isinstance(update, DeviceRow)]:
            self._devices.add_answers(answers)
        for update in found:
            if isinstance(update, DescribedRows):
                self._devices.set_answers(update.rows)
            elif isinstance(update, Outcome):
                self._discovered = update
                self.read_history()
            elif isinstance(update, Failure):
                self._discovered = update
                self._devices.set_answers([])
        return bool(read or found)

    def messages(self) -> Transcript:
        """The gravest first, since only a few lines are in view."""
        transcript, endings = Transcript(), (self._discovered, self._read)
        for ending in endings:
            if isinstance(ending, Failure):
                transcript.error(ending.message)
        if isinstance(self._read, Outcome):
            # Its advice to discover first is no use to someone who is doing just that.
            warnings = self._read.warnings
            transcript.warnings(text for text in warnings if text != NO_SCAN_YET)
        if isinstance(self._discovered, Outcome):
            transcript.remarks(self._discovered)
        return transcript


def _known_rows(update: object) -> object:
    if isinstance(update, Outcome):
        update.value = [row_of(device) for device in update.value]
    return update


def _found_rows(update: object) -> object:
    if isinstance(update, HostAnswered):
        return row_of_answer(update)
    if isinstance(update, HostsDescribed):
        return DescribedRows([row_of_answer(host) for host in update.hosts])
    return update
