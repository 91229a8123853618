"""A sweep, recorded in the history."""

from functools import partial

from netscli.capability.inputs import targets_of
from netscli.core.results import Outcome, SweptHost
from netscli.core.scanners.scan_coverage import ScanCoverage
from netscli.features.history.recording import recorded
from netscli.features.scan import command
from netscli.features.sweep import scan
from netscli.features.sweep.spec import SweepArgs
from netscli.runtime import Call


def sweep_as_command(args: SweepArgs, call: Call) -> Outcome[list[SweptHost]]:
    args.ports = command.chosen_ports(args, call, identify=args.identify)
    return command.reported(partial(sweep, args, call), args, call, only_open=args.only_open)


def sweep(
    args: SweepArgs, call: Call, coverage: ScanCoverage | None = None
) -> Outcome[list[SweptHost]]:
    work = partial(
        scan.sweep,
        targets_of(args, call.run),
        call.run,
        ports=args.ports,
        wait_for_names=args.resolve,
        identify=args.identify,
    )
    found = recorded(work, call, coverage)
    if args.only_open:
        found.value = [swept for swept in found.value if swept.open_ports]
    return found
