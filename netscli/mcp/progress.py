"""A run's progress as MCP notifications: strictly rising, and not too often."""

import threading
import time
from collections.abc import Callable

from netscli.mcp import revisions
from netscli.mcp.jsonrpc import Json, notification

TOTAL = 1000
INTERVAL_S = 0.25


class Progress:
    def __init__(self, token: str | int, revision: str, send: Callable[[Json], None]) -> None:
        self._token = token
        self._with_message = revision >= revisions.SINCE_ANNOTATIONS
        self._send = send
        self._lock = threading.Lock()
        self._sent = -1
        self._next_at = 0.0

    def report(self, fraction: float, message: str) -> None:
        step = min(int(fraction * TOTAL), TOTAL - 1)
        with self._lock:
            if step > self._sent and time.monotonic() >= self._next_at:
                self._notify(step, message)

    def end(self, *, completed: bool) -> None:
        """Nothing is sent after this."""
        with self._lock:
            if completed and 0 <= self._sent < TOTAL:
                self._notify(TOTAL, "done")
            self._sent = TOTAL

    def _notify(self, step: int, message: str) -> None:
        self._sent, self._next_at = step, time.monotonic() + INTERVAL_S
        params: Json = {"progressToken": self._token, "progress": step, "total": TOTAL}
        if self._with_message:
            params["message"] = message
        self._send(notification("notifications/progress", params))
