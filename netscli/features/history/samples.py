"""Writes a monitor's samples to the history as it runs, without making it wait for the disk."""

import threading
import time
from typing import Self

from netscli.core.error_messages import user_message
from netscli.core.threads import Task
from netscli.inventory import database, samples
from netscli.inventory.samples import Mark, SampleBucket
from netscli.runtime import Call

FLUSH_EVERY_S = 2.0
THIN_EVERY_S = 600.0
BUSY_TIMEOUT_S = 1.0
MAX_WAITING = 50_000  # While the file cannot be written. The oldest go first.


class SampleWriter:
    """Any thread may call `add` and `mark`. With history off, they do nothing."""

    def __init__(self, call: Call) -> None:
        self._run, self._settings = call.run, call.runtime.settings
        self._seconds: dict[tuple[str, int], SampleBucket] = {}
        self._marks: dict[tuple[str, float, str], Mark] = {}
        self._lock, self._closing = threading.Lock(), threading.Event()
        self._thin_at = 0.0
        self._failure: str | None = None
        self._has_dropped = False

    def __enter__(self) -> Self:
        self._flusher = Task(self._flush_until_closed)
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        self._flusher.result()
        self._flush()
        if self._seconds or self._marks or self._has_dropped:
            self._run.warn(f"Some samples were not recorded. {self._failure}")

    def add(self, series: str, at: float, rtt_ms: float | None) -> None:
        """None is a probe that was lost."""
        if self._settings.history:
            rtt_us = round((rtt_ms or 0) * 1000)
            probe = SampleBucket(1, int(rtt_ms is None), rtt_us, rtt_us)
            with self._lock:
                self._seconds.setdefault((series, int(at)), SampleBucket()).add(probe)

    def mark(self, mark: Mark) -> None:
        """Replaces any mark of the same kind, start and target."""
        if self._settings.history:
            with self._lock:
                self._marks[mark.kind, mark.start, mark.target] = mark

    def _flush_until_closed(self) -> None:
        while not self._closing.wait(FLUSH_EVERY_S):
            self._flush()

    def _flush(self) -> None:
        with self._lock:
            seconds, marks, self._seconds, self._marks = self._seconds, self._marks, {}, {}
        if not (seconds or marks):
            return
        try:
            with database.writing(self._settings.history_file, BUSY_TIMEOUT_S) as db:
                samples.write(db, seconds, marks.values())
                if time.monotonic() >= self._thin_at:
                    samples.thin(db, time.time())
                    self._thin_at = time.monotonic() + THIN_EVERY_S
        except Exception as error:  # Whatever went wrong, the monitor goes on.
            self._failure = user_message(error)
            self._has_dropped |= max(len(seconds), len(marks)) > MAX_WAITING
            with self._lock:
                for key, bucket in self._seconds.items():
                    seconds.setdefault(key, SampleBucket()).add(bucket)
                self._seconds = dict(list(seconds.items())[-MAX_WAITING:])
                self._marks = dict(list((marks | self._marks).items())[-MAX_WAITING:])
