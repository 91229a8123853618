"""Arguments that several capabilities take."""

from typing import Annotated, Any, Literal

from msgspec import Meta

from netscli.capability.parameters import (
    Args,
    InCommand,
    InTool,
    Only,
    Parameter,
    RunOption,
)
from netscli.core.errors import UsageError
from netscli.core.ports import PortList
from netscli.core.targets import Targets
from netscli.settings.integrations import Backend

Count = Annotated[int, Meta(ge=0)]
Offset = Annotated[int, Meta(ge=0, le=10**9), "Rows to skip"]
HostName = Annotated[str, "IP address or host name", InCommand(help="An address, a name or a URL")]
BackendName = Annotated[Backend | None, "Needed only if both are set up"]
ResolveNames = Annotated[bool, "Wait longer for slow names. Quick ones are always looked up"]

Timeout = Annotated[
    Count | None,
    "The most that one probe waits, in ms (10-600000)",
    InTool("timeout"),
    InCommand("--timeout", metavar="MS"),
    RunOption,
]
Concurrency = Annotated[
    Count | None,
    "Probes in flight (1-1024). Default: 256",
    InTool("maxConcurrent"),
    Only("tool", "function"),  # Every command takes -j.
    RunOption,
]
InterfaceName = Annotated[
    str | None,
    "Use only this interface",
    InCommand("-i", "--interface", metavar="NAME"),
    Only("command", "function"),
    RunOption,
]
Exclude = Annotated[
    Targets,
    "Do not probe these",
    InCommand(action="append", metavar="TARGETS"),
    Only("command", "function"),
    RunOption,
]
IpVersion = Annotated[
    Literal[4, 6] | None,
    "Use only this version of IP",
    InCommand("-4", "-6", sets={4: "Use only IPv4", 6: "Use only IPv6"}),
    Only("command", "function"),
    RunOption,
]
Numeric = Annotated[
    bool,
    "Make no reverse DNS lookups",
    InCommand("-n", "--numeric"),
    Only("command", "function"),
    RunOption,
]
MaxPorts = Annotated[int | None, "Raise the limit of 4096 ports", Only("function"), RunOption]

Ports = Annotated[
    PortList | None,
    'Up to 4096 ports; "22,80-90" works too. Default: 22, 80, 443',
    InTool(type=list[int]),
    InCommand(
        "-p", "--ports", action="append", help="Such as ssh,80-90,6000- (default: 22,80,443)"
    ),
]
Identify = Annotated[
    bool,
    "Ask open ports what they run",
    InCommand("--no-identify", help="States only: send open ports no bytes"),
]
IncludeClosed = Annotated[
    bool | None,
    "List closed and filtered ports. Default: only for up to 32 ports",
    Only("tool", "function"),
]
OnlyOpen = Annotated[bool, "List only what is open", InCommand("--open"), Only("command")]
TargetsArgument = Annotated[
    Targets | None,
    "Addresses, names, subnets, or ranges such as 10.0.0.5-20",
    InCommand(
        "TARGET", nargs="*", help="Addresses, names, subnets, 10.0.0.5-20, 10.0.0.*, or - for stdin"
    ),
    InTool(
        "subnet",
        type=str | None,
        help="CIDR up to a /16, a range like 10.0.0.5-20, or an on-link IPv6 /64 "
        "(fe80::%eth0/64 too). Default: this machine's IPv4 subnet",
    ),
]


class TargetsArgs(Args, kw_only=True):
    """Read them with `capability.inputs.targets_of`."""

    targets: TargetsArgument = None
    targets_file: Annotated[
        str | None,
        "One target a line, CSV, or netscli's JSON; - for stdin",
        InCommand(metavar="FILE"),
        Only("command"),
    ] = None
    input_list: Annotated[
        str | None,
        "The same, but with any number of targets on a line",
        InCommand("-iL", metavar="FILE"),
        Only("command"),
    ] = None
    targets_column: Annotated[
        str | None,
        "The CSV column to use, by heading or number",
        InCommand(metavar="NAME"),
        Only("command"),
    ] = None
    exclude: Exclude = ()

    @property
    def reads_a_file(self) -> bool:
        return self.targets_file is not None or self.input_list is not None

    def check_usage(self) -> None:
        # Settled here, since only a command may read standard input: a server's is its client.
        if isinstance(self.targets, list) and "-" in self.targets:
            if self.targets_file is not None:
                raise UsageError("the target - cannot go with --targets-file")
            self.targets = [target for target in self.targets if target != "-"] or None
            self.targets_file = "-"
        if self.targets_file == self.input_list == "-":
            raise UsageError("standard input can be read only once")
        if self.targets_column and not self.reads_a_file:
            raise UsageError("--targets-column needs --targets-file")


class ScanningArgs(TargetsArgs, kw_only=True):
    timeout_ms: Timeout = None
    interface: InterfaceName = None
    ip_version: IpVersion = None
    numeric: Numeric = False
    concurrency: Concurrency = None
    max_ports: MaxPorts = None


class OneHostArgs(Args, kw_only=True):
    host: HostName
    timeout_ms: Timeout = None
    interface: InterfaceName = None
    ip_version: IpVersion = None
    numeric: Numeric = False
    concurrency: Annotated[Concurrency, Only("function")] = None
    exclude: Annotated[Exclude, Only("function")] = ()
    max_ports: MaxPorts = None


class LocalTableArgs(Args, kw_only=True):
    ip_version: IpVersion = None
    numeric: Annotated[Numeric, "Changes nothing: no name is looked up", Only("command")] = False

    def wants(self, ip: str) -> bool:
        return self.ip_version in (None, 6 if ":" in ip else 4)


def lists_closed(asked: bool | None, only_open: bool, output_format: str | None) -> bool | None:
    """A program that reads a command's output gets every port, unless it gave --open."""
    if only_open:
        return False
    return True if output_format else asked


def setting_flag(
    flag: str, setting: str, help: str, *, type: Any = str, sets: bool | None = None
) -> Parameter:
    """A flag that overrides a setting. With `sets`, it takes no value."""
    argparse: dict[str, Any] = {"action": "store_const", "const": sets}
    if sets is None:
        argparse = {"metavar": "N" if type is int else flag.rpartition("-")[2].upper()}
    return Parameter(
        field=setting,
        names=(flag,),
        type=type,
        default=None,
        help=help,
        minimum=1,
        argparse=argparse,
    )


MAX_PORTS_FLAG = setting_flag(
    "--max-ports", "NETSCLI_MAX_PORTS", "Raise the limit of 4096 ports", type=int
)
LISTENING_FLAGS = (
    setting_flag("--host", "MCP_HOST", "The address to listen on (default: 127.0.0.1)"),
    setting_flag("--port", "MCP_PORT", "The port to listen on (default: 8000)"),
)
NETBOX_FLAGS = (
    setting_flag("--netbox-url", "NETBOX_URL", "NetBox's address"),
    setting_flag("--netbox-token", "NETBOX_TOKEN", "Other users see a flag: prefer NETBOX_TOKEN"),
    setting_flag("--no-verify-ssl", "VERIFY_SSL", "Accept any certificate from NetBox", sets=False),
    setting_flag(
        "--enable-plugin-discovery", "ENABLE_PLUGIN_DISCOVERY", "Add its plugins' types", sets=True
    ),
)
