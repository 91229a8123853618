"""Runs `why` beside the monitor when an outage starts, but seldom for a link that flaps."""

from collections.abc import Iterator
from functools import partial

from netscli.core import clock
from netscli.core.debug_log import DebugLog
from netscli.core.errors import NetscliError
from netscli.core.run import TICK_S, Run
from netscli.core.threads import Task
from netscli.features.diagnose.diagnosis import diagnose
from netscli.features.diagnose.results import Diagnosis
from netscli.features.monitor.results import Outage, Where

log = DebugLog(__name__)

# `why` makes real connections, which sshd and MySQL count. So the wait doubles each time.
FIRST_WAIT_S, LONGEST_WAIT_S = 30.0, 6 * 3600.0

_Fault = tuple[str, Where]  # The target, and where its outage lies.


class Diagnoses:
    def __init__(self, run: Run) -> None:
        self._run = run.child()
        self._running: dict[_Fault, tuple[Outage, Task[Diagnosis | None]]] = {}
        self._allowed: dict[_Fault, tuple[float, float]] = {}  # From when, and the next wait.

    def start(self, outage: Outage, question: str, now: float) -> None:
        fault = outage.target, outage.where
        allowed_at, wait_s = self._allowed.get(fault, (now, FIRST_WAIT_S))
        if now < allowed_at or fault in self._running:
            outage.diagnosis = "`why` was not run, since it ran for an earlier outage."
            return
        log.debug("asking why %s is down", outage.target)
        self._allowed[fault] = now + wait_s, min(2 * wait_s, LONGEST_WAIT_S)
        outage.diagnosis = "The monitor ended before `why` did."
        self._running[fault] = outage, Task(partial(self._diagnose, outage, question))

    def _diagnose(self, outage: Outage, question: str) -> Diagnosis | None:
        try:
            outcome = diagnose(question, self._run.child())
        except (NetscliError, OSError) as error:
            outage.diagnosis = f"`why` could not run. {error}"
            return None
        return None if outcome.partial and self._run.stopped else outcome.value

    def finished(self) -> Iterator[tuple[Outage, Diagnosis]]:
        for fault, (outage, task) in list(self._running.items()):
            if task.wait(0):
                del self._running[fault]
                if diagnosis := task.result():
                    yield outage, diagnosis

    def wait(self, timeout_s: float) -> None:
        until = clock.monotonic() + timeout_s
        for _, task in self._running.values():
            while not (self._run.stopped or task.wait(TICK_S) or clock.monotonic() > until):
                pass

    def stop(self) -> None:
        self._run.cancel()
