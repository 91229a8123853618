from typing import Annotated

from msgspec import Meta

from netscli.capability import (
    STRUCTURED,
    TABULAR,
    Capability,
    Command,
    Effects,
    Function,
    Group,
    Tool,
)
from netscli.capability.common import Count, Offset
from netscli.capability.parameters import Args, InCommand, InTool, Only
from netscli.inventory.results import ChangeLog, InventoryChange, KnownDevice, SwitchPort

MAX_TOOL_ROWS = 5000
DEFAULT_SINCE = "24h"
# Without a stated length, a tool takes an empty argument for one that was left out.
MayBeEmpty = Annotated[str, Meta(min_length=0)]


class DevicesArgs(Args):
    search: Annotated[
        str | None,
        "A subnet, or part of an address, MAC, name, label or service",
        InCommand("SEARCH", nargs="*", combine=" ".join),
    ] = None
    limit: Annotated[
        Count | None,
        "List at most this many",
        InTool(type=Count, default=100, help=f"Rows (1-{MAX_TOOL_ROWS})"),
        InCommand(minimum=1),
    ] = None
    offset: Offset = 0
    max_limit: int | None = None


DEVICES = Capability(
    summary="List the devices that earlier scans saw.",
    run="netscli.features.history.run:devices",
    args=DevicesArgs,
    result=list[KnownDevice],
    tools=[
        Tool(
            "list_devices",
            "List known devices",
            ["history"],
            Effects.READS_THIS_MACHINE,
            "List the devices that earlier scans saw, with names, vendor, kind, services, and when "
            "each was first and last seen. Sends nothing.",
            fixed={"max_limit": MAX_TOOL_ROWS},
            page="devices",
        )
    ],
    command=Command(
        "devices",
        Group.HISTORY,
        "netscli.features.history.view:DevicesView",
        TABULAR,
        examples=["", "printer", "10.0.0.0/24 --csv"],
    ),
    function=Function("devices", ["search"], [SwitchPort]),
)


class LabelArgs(Args):
    device: Annotated[str, "IP address or MAC"]
    label: Annotated[MayBeEmpty, "Replaces the label. Empty removes it"]
    notes: Annotated[
        MayBeEmpty | None,
        "Replaces the notes. Empty removes them. Default: keep",
        InCommand(metavar="TEXT"),
    ] = None


LABEL = Capability(
    summary="Give a device a name of your own.",
    run="netscli.features.history.run:label",
    args=LabelArgs,
    result=KnownDevice,
    tools=[
        Tool(
            "label_device",
            "Label a device",
            ["history"],
            Effects.OVERWRITES_OUR_RECORDS,
            "Give a known device a name of the user's own, which follows it to a new address.",
            run="netscli.features.history.run:label_and_repeat_notes",
            renamed={"notes": "device_notes"},
        )
    ],
    command=Command(
        "label",
        Group.HISTORY,
        "netscli.features.history.view:LabelView",
        STRUCTURED,
        examples=["10.0.0.40 'Upstairs printer' --notes 'toner TN-2420'"],
    ),
    function=Function("label", ["device", "label"]),
)


class ChangesArgs(Args):
    since: Annotated[
        str | None,
        f"Such as 7d, yesterday or an ISO 8601 time. Default: {DEFAULT_SINCE}",
        InCommand(metavar="WHEN"),
    ] = None
    fail_on_change: Annotated[bool, "Exit with 1 if anything changed", Only("command")] = False
    limit: int | None = None
    device: KnownDevice | None = None


CHANGES = Capability(
    summary="List what is new, what moved and what is gone.",
    run="netscli.features.history.run:changes",
    args=ChangesArgs,
    result=ChangeLog,
    tools=[
        Tool(
            "network_changes",
            "List network changes",
            ["history"],
            Effects.READS_THIS_MACHINE,
            "List what recorded scans found changed, newest first: devices new, gone or moved, "
            "MACs, ports and versions. Sends nothing, so discover or sweep first. A range's first "
            "scan is its baseline.",
            fixed={"limit": MAX_TOOL_ROWS},
        )
    ],
    command=Command(
        "changes",
        Group.HISTORY,
        "netscli.features.history.view:ChangesView",
        TABULAR,
        details="It compares recorded scans and sends nothing, so run discover or sweep first.",
        examples=["", "--since 7d --json"],
    ),
    function=Function("changes", ["since"], [InventoryChange]),
)
