"""Daemon threads. One stuck in `getaddrinfo` must not hold up the exit, as an executor's would."""

import threading
from collections import deque
from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")


class Task(Generic[T]):
    """One function, started at once on its own thread."""

    def __init__(self, function: Callable[[], T]) -> None:
        self._value: T
        self._error: Exception | None = None
        self._thread = threading.Thread(target=self._call, args=(function,), daemon=True)
        self._thread.start()

    def _call(self, function: Callable[[], T]) -> None:
        try:
            self._value = function()
        except Exception as error:
            self._error = error

    def wait(self, timeout_s: float | None = None) -> bool:
        self._thread.join(timeout_s)
        return not self._thread.is_alive()

    def result(self) -> T:
        self.wait()
        if self._error:
            raise self._error
        return self._value


class Workers:
    """At most `size` threads, which exist only while there is work. Work must not raise."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._threads = 0
        self._queue: deque[Callable[[], None]] = deque()
        self._idle = threading.Condition()

    def submit(self, work: Callable[[], None]) -> None:
        with self._idle:
            self._queue.append(work)
            if self._threads == self._size:
                return
            self._threads += 1
        threading.Thread(target=self._drain, daemon=True).start()

    def withdraw(self, work: Callable[[], None]) -> bool:
        """Take back work that has not started, and say whether it was still waiting."""
        with self._idle:
            waiting = work in self._queue
            if waiting:
                self._queue.remove(work)
            return waiting

    def clear(self) -> None:
        with self._idle:
            self._queue.clear()

    def wait(self, timeout_s: float) -> bool:
        with self._idle:
            return self._idle.wait_for(lambda: not self._threads, timeout_s)

    def _drain(self) -> None:
        while True:
            with self._idle:
                if not self._queue:
                    self._threads -= 1
                    self._idle.notify_all()
                    return
                work = self._queue.popleft()
            work()
