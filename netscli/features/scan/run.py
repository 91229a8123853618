"""A port scan, recorded in the history."""

from collections.abc import Sequence
from functools import partial

from netscli.capability.common import lists_closed
from netscli.capability.inputs import targets_of
from netscli.core.errors import InvalidInput
from netscli.core.policy import Target
from netscli.core.results import Outcome, Port
from netscli.core.scanners import port_scan
from netscli.core.scanners.scan_coverage import ScanCoverage
from netscli.features.history.recording import recorded
from netscli.features.scan import command
from netscli.features.scan.spec import ScanArgs
from netscli.runtime import Call


def scan_as_command(args: ScanArgs, call: Call) -> Outcome[list[Port]]:
    args.ports = command.chosen_ports(args, call, identify=args.identify, udp=args.udp)
    return command.reported(partial(scan, args, call), args, call, only_open=args.only_open)


def scan(args: ScanArgs, call: Call, coverage: ScanCoverage | None = None) -> Outcome[list[Port]]:
    if not (targets := targets_of(args, call.run)):
        raise InvalidInput("The list of targets is empty.")
    return _scan(call.run.policy.targets(targets, call.run).hosts, args, call, coverage)


def scan_one_host(args: ScanArgs, call: Call) -> Outcome[list[Port]]:
    return _scan([call.run.policy.host(str(args.targets), call.run)], args, call)


def _scan(
    hosts: Sequence[Target], args: ScanArgs, call: Call, coverage: ScanCoverage | None = None
) -> Outcome[list[Port]]:
    work = partial(
        port_scan.scan,
        hosts,
        call.run,
        ports=args.ports,
        udp=args.udp,
        include_closed=lists_closed(args.include_closed, args.only_open, args.output_format),
        identify=args.identify,
    )
    found = recorded(work, call, coverage)
    if args.only_open:
        found.value = [port for port in found.value if port.open]
    return found
