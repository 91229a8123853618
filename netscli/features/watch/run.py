"""Scans in rounds. The history finds the changes."""

import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from netscli.capability.inputs import targets_of
from netscli.core.errors import CouldNotTest, InvalidInput, LookupFailed
from netscli.core.events import Event
from netscli.core.results import Outcome
from netscli.features.discover.run import discover
from netscli.features.discover.spec import DiscoverArgs
from netscli.features.history.events import DevicesChanged
from netscli.features.notify.events import NotificationFailed
from netscli.features.notify.sending import notifying
from netscli.features.watch.ports import PortWatch
from netscli.features.watch.spec import RoundFinished, WatchArgs
from netscli.inventory.results import InventoryChange
from netscli.runtime import Call, Runtime

MAX_CHANGES_RETURNED = 10_000


def watch(args: WatchArgs, call: Call) -> Outcome[list[InventoryChange]]:
    """Returns the latest changes, with the last round's warnings. Events tell of all of them."""
    if args.interval_s < 1 or (args.count is not None and args.count < 1):
        raise InvalidInput("The interval must be 1 s or more, and the count 1 or more.")
    run, listener = call.run, call.run.on_event
    changes: deque[InventoryChange] = deque(maxlen=MAX_CHANGES_RETURNED)
    failures: dict[str, None] = {}

    def keep_changes(event: Event) -> None:
        if isinstance(event, DevicesChanged):
            changes.extend(event.changes)
        elif isinstance(event, NotificationFailed):
            failures[event.warning] = None
        if listener:
            listener(event)

    run.on_event = keep_changes
    targets = targets_of(args, run)
    with notifying(call) as end_round, _with_history(call.runtime) as runtime:
        for last in _rounds(targets, args, Call(run, runtime)):
            end_round()
            run.emit(last)
            if changes and args.fail_on_change:
                break
    warnings = list(dict.fromkeys([*last.warnings, *failures]))
    return Outcome(list(changes), warnings, [], {"rounds": last.number}, False)


def _rounds(targets: Sequence[str], args: WatchArgs, call: Call) -> Iterator[RoundFinished]:
    run, port_watch = call.run, PortWatch(args.ports, call) if args.ports else None
    for number in count(1):
        started_at, hosts = time.monotonic(), None
        try:
            found = (
                port_watch.scan(targets)
                if port_watch
                else discover(DiscoverArgs(targets=targets or None), call)
            )
            hosts, warnings = found.counts["hosts"], list(dict.fromkeys(found.warnings))
        except (CouldNotTest, LookupFailed) as error:
            if number == 1:
                raise
            warnings = [str(error)]  # The link may well come back.
        yield RoundFinished(number, hosts, [] if run.stopped else warnings)
        if number != args.count:
            run.sleep(started_at + args.interval_s - time.monotonic())
        if number == args.count or run.stopped:
            return
        run.forget_messages()


@contextmanager
def _with_history(runtime: Runtime) -> Iterator[Runtime]:
    """With history off, scans are compared in a file that goes when the watch ends."""
    if runtime.settings.history:
        yield runtime
        return
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = Path(folder, "history.sqlite")
        yield Runtime.for_person(replace(runtime.settings, history=True, history_file=path))
