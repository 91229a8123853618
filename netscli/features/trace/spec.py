from typing import Annotated

from netscli.capability import TABULAR, Capability, Command, Effects, Function, Group, Tool
from netscli.capability.common import Count, HostName, InterfaceName, IpVersion, Numeric, Timeout
from netscli.capability.parameters import Args, InCommand, InTool, OneOf, Only
from netscli.core.errors import UsageError
from netscli.core.scanners.path.results import Hop, Path, TraceProtocol
from netscli.features.ping.values import parse_wait_ms

_WAIT = OneOf()


class Trace(Path, kw_only=True):
    host: str
    ip: str
    summary: str
    path_mtu: int | None
    mtu_signalled_by: str | None = None
    mtu_black_hole: bool = False


class TraceArgs(Args, kw_only=True):
    host: HostName
    max_hops: Annotated[
        Count,
        "The most hops to try (1-255)",
        InTool("maxHops"),
        InCommand("-m", "--max-hops", minimum=1),
    ] = 30
    resolve: Annotated[bool, "Wait longer for slow hop names"] = False
    protocol: Annotated[TraceProtocol | None, "Default: tcp with a port, else icmp or udp"] = None
    protocol_flag: Annotated[
        TraceProtocol | None,
        "traceroute's spellings of the protocol",
        InCommand(
            "-I",
            "-T",
            "-U",
            sets={"icmp": "Use ICMP", "tcp": "Use TCP", "udp": "Use UDP, to port 53 without -p"},
        ),
        Only("command"),
    ] = None
    port: Annotated[
        Count | None, "Default: 80 for tcp, 33434 for udp", InCommand("-p", "--port")
    ] = None
    count: Annotated[
        Count, "Probes for each hop (1-100)", InCommand("-c", "--count", minimum=1)
    ] = 3
    timeout_ms: Annotated[Timeout, InCommand(one_of=_WAIT), Only("command", "function")] = None
    wait_ms: Annotated[
        int | None,
        "As --timeout, in seconds",
        InCommand("-w", read=parse_wait_ms, one_of=_WAIT, metavar="SECONDS"),
        Only("command"),
    ] = None
    interface: InterfaceName = None
    ip_version: IpVersion = None
    numeric: Numeric = False

    def check_usage(self) -> None:
        if self.protocol and self.protocol_flag not in (None, self.protocol):
            raise UsageError(f"choose one protocol, not {self.protocol} and {self.protocol_flag}")
        if self.numeric and self.resolve:
            raise UsageError("-n looks up no names, so it cannot go with --resolve")


TRACE = Capability(
    summary="Show the routers on the way to a host, and the path MTU.",
    run="netscli.features.trace.run:trace",
    args=TraceArgs,
    result=Trace,
    tools=[
        Tool(
            "trace_route",
            "Trace a route",
            ["diagnostics"],
            Effects.SENDS_PROBES,
            "List the routers on the way to a host, with loss and times, and the path MTU. Finds "
            "loops and MTU black holes. Loss at a silent or rate_limited hop is not loss of "
            "traffic.",
        )
    ],
    command=Command(
        "trace",
        Group.DIAGNOSE,
        "netscli.features.trace.view:TraceView",
        TABULAR,
        examples=["10.60.0.10", "intranet:443 -c 10", "-n -T -p 443 -m 10 intranet"],
    ),
    function=Function("trace", ["host"], [Hop]),
)
