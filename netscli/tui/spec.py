"""The command that opens the screen."""

from typing import Annotated, Literal

from netscli.capability import Capability, Command, Group
from netscli.capability.common import InterfaceName, TargetsArgument
from netscli.capability.parameters import Args, InCommand

ThemeName = Literal["terminal", "dark", "light"]


class UiArgs(Args, kw_only=True):
    targets: TargetsArgument = None
    interface: InterfaceName = None
    discover: Annotated[
        bool, "Discover at the start", InCommand("--no-discover", help="Send nothing at the start")
    ] = True
    theme: Annotated[ThemeName, "terminal (its own colours), dark or light"] = "terminal"


UI = Capability(
    summary="Browse the network on a live screen.",
    run="netscli.tui.run:open_screen",
    args=UiArgs,
    result=None,
    command=Command(
        "ui",
        Group.FIND,
        None,
        details="It lists the known devices, and discovers the targets or this machine's own "
        "subnet. The keys are shown on the screen, and q quits. It needs the ui extra.",
        examples=["", "10.0.0.0/23 --theme light", "--no-discover"],
        shows_progress=False,
    ),
)
