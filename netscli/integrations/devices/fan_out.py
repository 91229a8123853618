"""The same work on many devices at once. One device's failure does not stop the others."""

import queue
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from typing import TypeVar

from netscli.core.debug_log import DebugLog
from netscli.core.error_messages import user_message
from netscli.core.errors import NetscliError
from netscli.core.run import TICK_S, Run
from netscli.core.text import some_of
from netscli.core.threads import Workers
from netscli.integrations.devices.results import DeviceFailed, endpoint
from netscli.integrations.devices.ssh import SshServer

log = DebugLog(__name__)

T = TypeVar("T")

AT_ONCE = 16


def run_on_all(
    devices: Sequence[SshServer], work: Callable[[SshServer], T], doing: str, run: Run
) -> tuple[dict[SshServer, T], dict[SshServer, str]]:
    """Returns the results of the devices that worked, and the reasons of those that failed."""
    ended: queue.SimpleQueue[tuple[SshServer, T | DeviceFailed]] = queue.SimpleQueue()

    def attempt(device: SshServer) -> None:
        try:
            outcome: T | DeviceFailed = work(device)
        except Exception as error:
            outcome = DeviceFailed(user_message(error))
            is_unexpected = not isinstance(error, NetscliError)
            log.debug("%s: %s", name_of(device), outcome, exc_info=is_unexpected)
        if not run.stopped:  # An interrupted answer may be incomplete, so it is dropped.
            ended.put((device, outcome))

    workers = Workers(min(AT_ONCE, run.max_concurrency))
    for device in () if run.stopped else devices:
        workers.submit(partial(attempt, device))
    outcomes: dict[SshServer, T | DeviceFailed] = {}
    while len(outcomes) < len(devices) and not (run.stopped and ended.empty()):
        run.progress(len(outcomes) / len(devices), f"{doing}: {len(outcomes)} of {len(devices)}")
        with suppress(queue.Empty):
            outcomes.update([ended.get(timeout=TICK_S)])
    workers.clear()
    results, reasons = {}, {}
    for device in devices:
        outcome = outcomes[device] if device in outcomes else DeviceFailed(f"{run.why_stopped}.")
        if isinstance(outcome, DeviceFailed):
            reasons[device] = str(outcome)
        else:
            results[device] = outcome
    return results, reasons


def name_of(server: SshServer) -> str:
    return endpoint(server[0].label, server[1])


def grouped(reasons: Iterable[tuple[str, str]]) -> list[str]:
    """One line for each reason, with the devices that it is true of."""
    devices = defaultdict(list)
    for device, reason in reasons:
        devices[reason].append(device)
    return [f"{some_of(names)}: {reason}" for reason, names in devices.items()]
