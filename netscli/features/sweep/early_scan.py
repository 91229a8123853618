"""A port scan that starts while discovery still listens for sleeping hosts and for names.

It counts only if discovery ends with the very hosts that it began with. Otherwise it is dropped,
since telling a middlebox from a host takes the whole list of hosts and of vacant addresses.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Self

from netscli.core.debug_log import DebugLog
from netscli.core.run import TICK_S, Run
from netscli.core.scanners.discovery.host_search import FoundHost
from netscli.core.scanners.port_survey import PortSurvey
from netscli.core.threads import Task

log = DebugLog(__name__)


class EarlyScan:
    def __init__(
        self, scan: Callable[[Sequence[FoundHost], Run], list[PortSurvey]], run: Run
    ) -> None:
        self._scan = scan
        self._run, self._own_run = run, run.child()
        self._own_run.max_concurrency = run.max_concurrency
        self._hosts: Sequence[FoundHost] = ()
        self._task: Task[list[PortSurvey]] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._drop()

    def expect(self, hosts: Sequence[FoundHost]) -> None:
        """Start on the hosts that discovery is likely to end with, or stop if they change."""
        if self._task and hosts != self._hosts:
            self._drop()
        elif hosts and not self._hosts:
            log.debug("scanning %d hosts while discovery listens", len(hosts))
            self._hosts, self._task = hosts, Task(partial(self._scan, hosts, self._own_run))

    def result(self, hosts: Sequence[FoundHost]) -> list[PortSurvey]:
        """The scan of the hosts that discovery did end with."""
        if hosts != self._hosts:
            self._drop()
        if not self._task:
            return self._scan(hosts, self._run)
        while not self._task.wait(TICK_S):
            progress = self._own_run.last_progress
            self._run.progress(progress.fraction, progress.message)
        self._run.adopt_messages(self._own_run)
        return self._task.result()

    def _drop(self) -> None:
        if self._task:
            self._own_run.cancel()
            self._task.wait()
            self._task = None
