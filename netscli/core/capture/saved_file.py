"""Reads a saved capture through a filter, and reports whatever it could not read."""

import time
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from msgspec import Struct

from netscli.core.capture.file import LINKTYPE_ETHERNET
from netscli.core.capture.headers import DECODED_LINKS
from netscli.core.capture.offline_filter import OfflineFilter
from netscli.core.capture.reader import Opener, PcapReader, Record
from netscli.core.debug_log import DebugLog
from netscli.core.errors import CouldNotTest
from netscli.core.run import TICK_S, Run
from netscli.core.text import counted, printable, some_of
from netscli.core.threads import Task

log = DebugLog(__name__)

CHECK_STOP_EVERY, PROGRESS_EVERY = 64, 4096
WRITER_EXIT_S = 1.0


class SavedFile(Struct, frozen=True):
    path: Path | None  # None is standard input.
    opener: Opener | None = None
    packets_so_far: int | None = None  # Of a file that is still being written.
    streamed: bool = False  # Its packets are shown as they are read, in place of progress.


class FilteredReader:
    """Yields the packets that match, each with its number in the file."""

    def __init__(self, file: SavedFile, run: Run, bpf_filter: str | None = None) -> None:
        self.total = self.matched = 0
        self.error: str | None = None  # Why the file could not be read to its end.
        self.stopped_early = False
        self._packets_so_far, self._run = file.packets_so_far, run
        self._streamed = file.streamed
        self.file = _open(file, run)
        self.name = self.file.name.encode(errors="replace").decode()
        link_type = LINKTYPE_ETHERNET if self.file.link_type is None else self.file.link_type
        try:
            self.filter = OfflineFilter(bpf_filter, link_type) if bpf_filter else None
        except BaseException:
            self.file.close()
            raise

    def close(self) -> None:
        self.file.close()
        if self.filter:
            self.filter.close()

    def __iter__(self) -> Iterator[tuple[int, Record]]:
        reader, offline_filter, run = self.file, self.filter, self._run
        link_types = set()
        stop_ended_the_input = reader.piped and (run.stopped or self._streamed)
        for number, record in enumerate(islice(reader, self._packets_so_far), 1):
            if not number % CHECK_STOP_EVERY:
                if not (number % PROGRESS_EVERY or self._streamed):
                    run.progress(reader.fraction_read, counted(number, "packet"))
                if run.stopped and not stop_ended_the_input:
                    run.cut_short(f"read only the first {counted(self.total, 'packet')}.")
                    self.stopped_early = True
                    break
            self.total = number
            link_types.add(record[1])
            if not offline_filter or offline_filter.matches(record[1], record[2], record[3]):
                self.matched += 1
                yield number, record
        log.debug(
            "read %d packets of link types %s; %d matched", self.total, link_types, self.matched
        )
        if unknown := sorted(link_types - DECODED_LINKS):
            run.warn(f"Link type {some_of(unknown)} is not decoded. Open the file in Wireshark.")
        if reader.damage and self._packets_so_far is None:  # A live file may end mid-packet.
            whole = counted(self.total, "whole packet")
            self.error = printable(f"{self.name} {reader.damage} after {whole}.")
            run.mark_partial(self.error)


class _PipeWait:
    """Ctrl-C also reaches the writer, such as tcpdump, and what that has sent is wanted."""

    def __init__(self, name: object, run: Run) -> None:
        self._name, self._run = name, run
        self._give_up_at: float | None = None

    def __call__(self, read: Callable[[], bytes]) -> bytes:
        reading = Task(read)
        while not self._gave_up():
            if reading.wait(TICK_S):
                return reading.result()
        self._run.cut_short(f"{self._name} had not ended.")
        return b""

    def _gave_up(self) -> bool:
        if not self._run.stopped:
            return False
        self._give_up_at = self._give_up_at or time.monotonic() + WRITER_EXIT_S
        return time.monotonic() > self._give_up_at


def _open(file: SavedFile, run: Run) -> PcapReader:
    """Open the file on another thread, because a pipe is read to its end and may never close."""
    name = file.path or "standard input"
    wait = _PipeWait(name, run) if file.streamed else None
    opening = Task(lambda: PcapReader(file.path, file.opener, wait))
    while not opening.wait(TICK_S):
        if run.stopped and not opening.wait(WRITER_EXIT_S):
            raise CouldNotTest(f"{run.why_stopped}, before {name} had ended.")
    return opening.result()
