"""Discovery, recorded in the history."""

from functools import partial

from netscli.capability.inputs import targets_of
from netscli.core.results import Host, Outcome
from netscli.core.scanners.discovery import discover as discovery
from netscli.core.scanners.scan_coverage import ScanCoverage
from netscli.features.discover.spec import DiscoverArgs
from netscli.features.history.recording import recorded
from netscli.features.scan import command
from netscli.runtime import Call


def discover_as_command(args: DiscoverArgs, call: Call) -> Outcome[list[Host]]:
    return command.reported(partial(discover, args, call), args, call)


def discover_with_events(args: DiscoverArgs, call: Call) -> Outcome[list[Host]]:
    """Those who only use a discovery, such as `watch`, keep its hosts out of their own events."""
    return discover(args, call, emit_hosts=bool(call.run.on_event))


def discover(
    args: DiscoverArgs,
    call: Call,
    coverage: ScanCoverage | None = None,
    *,
    emit_hosts: bool = False,
) -> Outcome[list[Host]]:
    """Pass a `coverage` to learn afterwards what was searched."""
    targets = targets_of(args, call.run)
    scan = partial(
        discovery.discover, targets, call.run, wait_for_names=args.resolve, emit_hosts=emit_hosts
    )
    return recorded(scan, call, coverage)
