"""Asking many open TCP ports what they are, within the run's budget of connections."""

import threading
from collections import deque
from collections.abc import Sequence

from netscli.core.budget import Share
from netscli.core.conversation import MOST_CONNECTIONS, identify
from netscli.core.identify.identity import Identity
from netscli.core.policy import Target
from netscli.core.run import TICK_S, Run
from netscli.core.text import counted
from netscli.core.threads import Task

MAX_INTERVIEWS = 64

OpenPort = tuple[Target, int]


class _Slots:
    """One for each open connection, shared by the interviews."""

    def __init__(self, share: Share) -> None:
        self._share = share
        self._taken = 0
        self._lock = threading.Lock()

    def take(self) -> bool:
        with self._lock:
            free = self._share.room(self._taken) > 0
            self._taken += free
            return free

    def give_back(self) -> None:
        with self._lock:
            self._taken -= 1


def interview_all(ports: Sequence[OpenPort], run: Run) -> dict[OpenPort, Identity]:
    waiting = deque(ports)
    found: dict[OpenPort, Identity] = {}
    turn = threading.Condition()

    def work() -> None:
        while waiting and not run.stopped:
            with turn:
                if not waiting or not slots.take():
                    turn.wait(TICK_S / 5)
                    continue
                port = waiting.popleft()
            identity = identify(*port, run, slots)
            with turn:
                slots.give_back()
                turn.notify()
                if not run.stopped or identity != Identity():
                    found[port] = identity
                run.progress(len(found) / len(ports), f"{len(found)} services identified")

    interviews = min(run.window, run.budget.capacity, MAX_INTERVIEWS, len(ports))
    with run.budget.share(min(run.window, interviews * MOST_CONNECTIONS)) as share:
        slots = _Slots(share)
        for task in [Task(work) for _ in range(interviews)]:
            task.result()
    if missing := len(ports) - len(found):
        run.cut_short(f"{counted(missing, 'open port')} went unidentified.")
    return found
