from typing import Annotated

from netscli.capability import Capability, Command, Function, Group
from netscli.capability.common import Ports, ScanningArgs
from netscli.capability.parameters import InCommand, Only
from netscli.core.durations import parse_length
from netscli.core.errors import InvalidInput
from netscli.core.events import Event
from netscli.features.history.events import DevicesChanged
from netscli.features.notify.events import NotificationFailed
from netscli.inventory.results import InventoryChange


class RoundFinished(Event, frozen=True):
    """One scan of a watch has ended."""

    number: int  # From 1.
    hosts: int | None  # None if it could not scan.
    warnings: list[str]


def parse_interval(text: str) -> float:
    seconds = parse_length(text)
    if seconds is None or seconds < 1:
        raise InvalidInput(f"{text!r} is not a time of 1 s or more, such as 30 or 5m")
    return seconds


class WatchArgs(ScanningArgs, kw_only=True):
    ports: Annotated[Ports, "Watch these TCP ports too, such as 22,80-90"] = None
    interval_s: Annotated[
        float,
        "Seconds from one scan to the next",
        InCommand(
            "--interval",
            read=parse_interval,
            default="60s",
            metavar="TIME",
            help="Such as 30 or 5m",
        ),
    ] = 60
    count: Annotated[
        int | None, "Stop after this many scans", InCommand("-c", "--count", minimum=1)
    ] = None
    as_json: Annotated[
        bool, "Print each change as a line of JSON", InCommand("--json", "--jsonl"), Only("command")
    ] = False
    fail_on_change: Annotated[
        bool, "Stop after the first scan that finds a change, and exit with 1", Only("command")
    ] = False


WATCH = Capability(
    summary="Scan again and again, and report each change.",
    run="netscli.features.watch.run:watch",
    args=WatchArgs,
    result=list[InventoryChange],
    events=[DevicesChanged, RoundFinished, NotificationFailed],
    command=Command(
        "watch",
        Group.HISTORY,
        "netscli.features.watch.view:WatchView",
        details="With no target, it watches this machine's own subnet. Ctrl-C ends it.",
        examples=["", "10.0.0.0/24 -p 22,80,443 --interval 5m --json"],
        shows_progress=False,
    ),
    function=Function("watch", ["targets", "ports"]),
)
