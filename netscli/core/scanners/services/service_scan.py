"""Asking many open TCP ports what they are, within the run's budget of connections."""

import threading
from collections import deque
from contextlib import ExitStack
from functools import partial
from typing import Self

from netscli.core.budget import Slots
from netscli.core.identify.identity import ServiceIdentity
from netscli.core.policy import Endpoint, Target
from netscli.core.run import TICK_S, Run
from netscli.core.scanners.services.service_detect import STALLED, identify
from netscli.core.text import counted
from netscli.core.threads import Task

MAX_WORKERS = 64


class ServiceScan:
    """Identifies each port as soon as it is added, while other hosts are still being scanned."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._found: dict[Endpoint, ServiceIdentity] = {}
        self._added: set[Endpoint] = set()
        self._waiting: deque[Endpoint] = deque()
        self._workers: list[Task[None]] = []
        self._busy = 0
        self._turn = threading.Condition()
        self._claim = ExitStack()
        self._slots: Slots | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._waiting.clear()
        with self._claim:
            for worker in self._workers:
                worker.result()

    def add(self, target: Target, port: int) -> None:
        run = self._run
        if (target, port) in self._added:
            return
        if not self._slots:
            self._slots = Slots(self._claim.enter_context(run.budget.share(run.max_concurrency)))
        with self._turn:
            self._added.add((target, port))
            self._waiting.append((target, port))
            if self._busy < min(run.max_concurrency, run.budget.capacity, MAX_WORKERS):
                self._busy += 1
                self._workers.append(Task(partial(self._work, self._slots)))

    def results(self) -> dict[Endpoint, ServiceIdentity]:
        found = self._found
        for worker in self._workers:
            while not worker.wait(TICK_S):
                self._run.progress(
                    len(found) / len(self._added), f"{len(found)} services identified"
                )
        if missing := len(self._added) - len(found):
            self._run.cut_short(f"{counted(missing, 'open port')} went unidentified.")
        if stalled := sum(identity.error == STALLED for identity in found.values()):
            self._run.mark_partial(
                f"Could not identify {counted(stalled, 'open port')}: netscli was paused or short "
                "of CPU time. Scan again when this machine is less busy."
            )
        return found

    def _work(self, slots: Slots) -> None:
        while port := self._next(slots):
            identity = identify(*port, self._run, slots, starttls=True)
            with self._turn:
                slots.give_back()
                self._turn.notify()
                if not self._run.stopped or identity != ServiceIdentity():
                    self._found[port] = identity

    def _next(self, slots: Slots) -> Endpoint | None:
        with self._turn:
            while self._waiting and not self._run.stopped:
                if slots.take():
                    return self._waiting.popleft()
                self._turn.wait(TICK_S / 5)
            self._busy -= 1
            return None
