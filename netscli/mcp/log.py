"""The server's log. A thread writes it, so a stderr that nobody reads holds up nothing."""

import os
import threading
import time
from collections import deque
from contextlib import suppress

from netscli.core.text import counted, printable

LEVELS = ("debug", "info", "warning", "error", "critical")
MAX_WAITING_LINES = 2000


class Log:
    def __init__(self, level: str | None) -> None:
        """With no level, nothing is written."""
        self._shown = LEVELS[LEVELS.index(level) :] if level else ()
        self._lines: deque[bytes] = deque()
        self._lost = 0
        self._changed = threading.Condition()
        if level:
            threading.Thread(target=self._drain, daemon=True).start()

    def write(self, level: str, text: str) -> None:
        if level not in self._shown:
            return
        with self._changed:
            if self._lost or len(self._lines) >= MAX_WAITING_LINES:
                self._lost += 1
            else:
                self._lines.append(_line(level, text))
                self._changed.notify_all()

    def flush(self, timeout_s: float) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self._lines, timeout_s)

    def _drain(self) -> None:
        while True:
            with self._changed:
                rest = self._changed.wait_for(lambda: self._lines)[0]
            with suppress(OSError):
                while rest:  # Not through sys.stderr, whose lock a stuck write would keep.
                    rest = rest[os.write(2, rest) :]
            with self._changed:
                self._lines.popleft()
                if self._lost and not self._lines:
                    lost, self._lost = counted(self._lost, "log line"), 0
                    self._lines.append(_line("warning", f"Lost {lost}: stderr was not read."))
                self._changed.notify_all()


def _line(level: str, text: str) -> bytes:
    return f"{time.strftime('%Y-%m-%dT%H:%M:%S%z')} {level.upper()} {printable(text)}\n".encode()
