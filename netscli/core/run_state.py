"""One call's deadline, cancellation and events, and what it has to tell its caller."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from netscli.core import clock
from netscli.core.errors import CouldNotTest
from netscli.core.events import Event, EventListener, Progress
from netscli.core.results import Outcome
from netscli.core.threads import Task

T = TypeVar("T")

# No loop blocks for longer than this before it looks at `stopped` again.
TICK_S = 0.05


class RunState:
    """The part of a `Run` that sends nothing, which is all that the policy itself needs.

    Work that is stopped returns what it has, and calls `cut_short` to mark the result partial.
    """

    def __init__(
        self, time_limit_s: float | None = None, on_event: EventListener | None = None
    ) -> None:
        self.cancelled = False  # Not an Event, whose lock a signal handler could find held.
        self._time_limit_s = time_limit_s
        self._started_at = clock.monotonic()
        self.on_event = on_event
        self.parent: RunState | None = None
        self.last_progress = Progress(0.0, "starting")
        self._span = (0.0, 1.0)
        self._warnings: dict[str, None] = {}
        self._notes: dict[str, None] = {}
        self._partial = False

    def clamp(self, what: str, value: int, lowest: int, highest: int) -> int:
        used = max(lowest, min(value, highest))
        if used != value:
            self.warn(f"The {what} must be from {lowest:,} to {highest:,}; used {used:,}.")
        return used

    def cancel(self) -> None:
        self.cancelled = True

    @property
    def stopped(self) -> bool:
        if self.parent and self.parent.stopped:
            return True
        limit = self._time_limit_s
        return self.cancelled or (
            limit is not None and clock.monotonic() - self._started_at >= limit
        )

    def sleep(self, seconds: float) -> None:
        until = clock.monotonic() + seconds
        while not self.stopped and (left := until - clock.monotonic()) > 0:
            time.sleep(min(left, TICK_S))
            clock.now()  # Or it would take the sleep for a stall.

    def wait_for(self, what: str, blocking_call: Callable[[], T]) -> T:
        """Make a call that cannot be interrupted, such as `getaddrinfo`, and stay stoppable."""
        task = Task(blocking_call)
        while not task.wait(TICK_S):
            if self.stopped:
                raise CouldNotTest(f"{self.why_stopped} while waiting for {what}.")
        return task.result()

    def progress(self, fraction: float, message: str) -> None:
        start, end = self._span
        self.last_progress = Progress(start + (end - start) * min(fraction, 1.0), message)
        self.emit(self.last_progress)

    def emit(self, event: Event) -> None:
        if self.on_event:
            self.on_event(event)

    @contextmanager
    def phase(self, start: float, end: float) -> Iterator[None]:
        """Map the progress reported inside the block onto this part of the whole."""
        outer = low, high = self._span
        self._span = (low + (high - low) * start, low + (high - low) * end)
        try:
            yield
        finally:
            self._span = outer

    def note(self, message: str) -> None:
        self._notes[message] = None

    def warn(self, message: str) -> None:
        self._warnings[message] = None

    def mark_partial(self, message: str) -> None:
        """Record work that was asked for and not done, which makes the result partial."""
        self._partial = True
        self.warn(message)

    def adopt_messages(self, child: "RunState") -> None:
        self._warnings |= child._warnings
        self._notes |= child._notes
        self._partial |= child._partial

    def forget_messages(self) -> None:
        """Before the same work is done again."""
        self._warnings, self._notes, self._partial = {}, {}, False

    def cut_short(self, what_is_missing: str) -> None:
        self.mark_partial(f"{self.why_stopped}: {what_is_missing}")

    @property
    def why_stopped(self) -> str:
        if self.parent and not self.cancelled:
            return self.parent.why_stopped
        if self.cancelled:
            return "Stopped on request"
        return f"Reached the {self._time_limit_s:g} s limit for one call"

    def finish(self, value: T, **counts: int) -> Outcome[T]:
        return Outcome(value, list(self._warnings), list(self._notes), counts, self._partial)
