"""Reads the Wi-Fi link on a thread of its own, since the system may be slow to answer."""

from collections import deque
from collections.abc import Collection

from netscli.core import clock
from netscli.core.debug_log import DebugLog
from netscli.core.errors import NetscliError
from netscli.core.run import Run
from netscli.core.system.wifi import current_link
from netscli.core.threads import Task
from netscli.features.monitor.findings import Findings
from netscli.features.wifi.rules import signal_problem

log = DebugLog(__name__)

POLL_S = 1.0


class WifiWatch:
    """`interfaces` may grow while it runs."""

    def __init__(self, interfaces: Collection[str], run: Run) -> None:
        self._interfaces, self._run = interfaces, run.child()
        self._readings: deque[tuple[float, str, str | None, str | None]] = deque(maxlen=1000)
        self._bssids: dict[str, str] = {}
        Task(self._poll)

    def _poll(self) -> None:
        while not self._run.stopped:
            for interface in list(self._interfaces):
                try:
                    link = current_link(interface)
                except (OSError, NetscliError) as error:
                    log.debug("cannot read the Wi-Fi link of %s: %s", interface, error)
                    continue
                if link:
                    reading = clock.monotonic(), interface, link.bssid, signal_problem(link)
                    self._readings.append(reading)
            self._run.sleep(POLL_S)

    def tell(self, findings: Findings) -> None:
        while self._readings:
            at, interface, bssid, problem = self._readings.popleft()
            if problem:
                findings.weak_signal(at, problem)
            if bssid:
                if (before := self._bssids.get(interface, bssid)) != bssid:
                    findings.roamed(at, before, bssid)
                self._bssids[interface] = bssid

    def stop(self) -> None:
        self._run.cancel()
