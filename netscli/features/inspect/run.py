"""An inspection, recorded in the history."""

from contextlib import suppress
from functools import partial

from netscli.capability.common import lists_closed
from netscli.core.errors import NetscliError
from netscli.core.results import Inspection, Outcome
from netscli.core.scanners.scan_coverage import ScanCoverage
from netscli.features.history.recording import recorded
from netscli.features.inspect import inspection
from netscli.features.inspect.spec import InspectArgs
from netscli.features.scan import command
from netscli.features.switch.supplies import SupplyReading
from netscli.inventory.results import KnownDevice
from netscli.runtime import Call


def inspect_as_command(args: InspectArgs, call: Call) -> Outcome[Inspection]:
    args.ports = command.chosen_ports(args, call, identify=args.identify)
    return command.reported(partial(inspect, args, call), args, call, only_open=args.only_open)


def inspect(
    args: InspectArgs, call: Call, coverage: ScanCoverage | None = None
) -> Outcome[Inspection]:
    work = partial(
        inspection.inspect,
        args.host,
        call.run,
        ports=args.ports,
        include_closed=lists_closed(args.include_closed, args.only_open, args.output_format),
        identify=args.identify,
        recall=partial(_recall, call),
    )
    supplies = SupplyReading(args.host, call)
    return supplies.add_to(recorded(work, call, coverage))


def _recall(call: Call, ip: str, mac: str | None) -> KnownDevice | None:
    """What the history has on the device that is at this address now."""
    settings = call.runtime.settings
    if not settings.history:
        return None
    with suppress(NetscliError, ImportError):  # Recording will say what is wrong with the history.
        from netscli.inventory.store import Inventory

        devices, _ = Inventory(settings.history_file).devices(mac or ip)
        same = [known for known in devices if known.mac == mac and (mac or ip in known.addresses)]
        return max(same, key=lambda known: known.last_seen, default=None)
    return None
