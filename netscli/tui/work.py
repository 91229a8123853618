"""Runs capabilities on daemon threads. The screen collects what they report, and never waits."""

from collections import deque
from collections.abc import Callable, Iterator
from typing import Any

from msgspec import Struct

from netscli.core import clock
from netscli.core.error_messages import user_message
from netscli.core.events import Progress
from netscli.core.results import Outcome
from netscli.core.threads import Task
from netscli.runtime import Call

CLOSING_S = 1.0  # For stopped work to save what it has.

# Applied to each event and to the outcome, on the work's thread, for what is too slow for a key.
Prepare = Callable[[object], object]


class Failure(Struct, frozen=True):
    message: str


class Work:
    """One call. Its updates are its events, and then an `Outcome` or a `Failure`."""

    def __init__(
        self,
        perform: Callable[[Call], Outcome[Any]],
        parent: Call,
        prepare: Prepare,
        on_end: Callable[[], object],
    ) -> None:
        self.is_running = True  # Until its last update has been collected.
        self.has_failed = False
        self._prepare, self._on_end = prepare, on_end
        self._updates: deque[object] = deque()
        self._run = parent.runtime.new_run(on_event=self._report)
        self._run.max_concurrency = parent.run.max_concurrency
        self.task = Task(lambda: self._perform(perform, Call(self._run, parent.runtime)))

    def _perform(self, perform: Callable[[Call], Outcome[Any]], call: Call) -> None:
        try:
            self._report(perform(call))
        except Exception as error:
            self._updates.append(Failure(user_message(error)))
        self._updates.append(None)
        self._on_end()

    def _report(self, update: object) -> None:
        if not isinstance(update, Progress):  # The run keeps the latest.
            self._updates.append(self._prepare(update))

    def updates(self) -> Iterator[object]:
        for _ in range(len(self._updates)):
            if (update := self._updates.popleft()) is None:
                self.is_running = False
            else:
                self.has_failed |= isinstance(update, Failure)
                yield update

    def stop(self) -> None:
        self._run.cancel()

    @property
    def state(self) -> str:
        if self._run.cancelled:
            return "stopping" if self.is_running else "stopped"
        if not self.is_running:
            return "failed" if self.has_failed else "done"
        fraction = self._run.last_progress.fraction
        return f"running, {fraction:.0%}" if 0.01 <= fraction <= 0.99 else "running"

    @property
    def can_stop(self) -> bool:
        return self.is_running and not self._run.cancelled


class Runner:
    def __init__(self, call: Call, on_end: Callable[[], object]) -> None:
        """`on_end` is called on a work's thread, once its last update can be collected."""
        self._call, self._on_end = call, on_end
        self._started: list[Work] = []

    def start(
        self, perform: Callable[[Call], Outcome[Any]], prepare: Prepare = lambda update: update
    ) -> Work:
        """`perform` is a capability's, with its arguments given."""
        work = Work(perform, self._call, prepare, self._on_end)
        self._started = [earlier for earlier in self._started if not earlier.task.wait(0)]
        self._started.append(work)
        return work

    def close(self) -> None:
        for work in self._started:
            work.stop()
        deadline = clock.monotonic() + CLOSING_S
        for work in self._started:
            work.task.wait(max(0, deadline - clock.monotonic()))
