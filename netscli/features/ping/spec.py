from typing import Annotated, Literal

from netscli.capability import TABULAR, Capability, Command, Effects, Function, Group, Tool
from netscli.capability.common import (
    Concurrency,
    Count,
    Exclude,
    InterfaceName,
    ScanningArgs,
    TargetsArgument,
    Timeout,
)
from netscli.capability.parameters import REQUIRED, InCommand, InFunction, InTool, OneOf, Only
from netscli.core.errors import UsageError
from netscli.core.events import PingFinished
from netscli.core.results import Ping, PingSummary
from netscli.core.targets import listed_targets
from netscli.features.ping import values

DEFAULT_COUNT = 4
_LENGTH, _WAIT, _FRAGMENTS = OneOf(), OneOf(), OneOf()


class PingArgs(ScanningArgs, kw_only=True):
    host: Annotated[
        str,
        "IP address or host name. host:port pings a TCP port",
        InTool(default=REQUIRED),
        InFunction(default=REQUIRED),
        Only("tool", "function"),
    ] = ""
    targets: Annotated[
        TargetsArgument,
        InCommand("HOST", nargs="*", help="Addresses or names. host:port pings a TCP port"),
        Only("command"),
    ] = None
    count: Annotated[
        Count | None,
        "Pings to send, up to 100000",
        InTool(default=1, type=Count, help="Pings to send (1-100000), 10 a second"),
        InFunction(type=int),
        InCommand(
            "-c",
            "--count",
            default=None,
            help=f"Pings to send, up to 100000 (default: {DEFAULT_COUNT})",
            read=values.parse_count,
            one_of=_LENGTH,
            metavar="N",
        ),
    ] = DEFAULT_COUNT
    forever: Annotated[
        bool, "Go on until Ctrl-C", InCommand("-t", "--forever", one_of=_LENGTH), Only("command")
    ] = False
    deadline_s: Annotated[
        float | None,
        "Go on for this long or, with -c, until that many replies have come",
        InCommand("-w", "--deadline", read=values.parse_deadline_s, metavar="SECONDS"),
        Only("command"),
    ] = None
    interval_ms: Annotated[
        int,
        "Between pings, in ms",
        InCommand(
            "--interval",
            default=250,
            help="Between pings: in ms, or such as 0.2s",
            read=values.parse_interval_ms,
            metavar="TIME",
        ),
        Only("command", "function"),
    ] = 100
    size: Annotated[
        int | None,
        "Bytes of data. The headers add 28, or 48 in IPv6",
        InCommand("-s", "--size", metavar="BYTES"),
        Only("command", "function"),
    ] = None
    dont_fragment: Annotated[
        bool,
        "Forbid fragments, and report the MTU that is in the way",
        InCommand(one_of=_FRAGMENTS),
        Only("command", "function"),
    ] = False
    mtu_discovery: Annotated[
        Literal["do", "probe", "want", "dont"] | None,
        "As in iputils: do and probe mean --dont-fragment",
        InCommand("-M", one_of=_FRAGMENTS),
        Only("command"),
    ] = None
    timestamps: Annotated[
        bool, "Give each ping's time", InCommand("-D", "--timestamps"), Only("command", "function")
    ] = False
    max_loss: Annotated[
        float | None,
        "Exit with 1 if a host loses more than this",
        InCommand(read=values.parse_percent, metavar="PERCENT"),
        Only("command"),
    ] = None
    timeout_ms: Annotated[Timeout, InCommand(one_of=_WAIT)] = None
    wait_ms: Annotated[
        int | None,
        "As --timeout, in seconds",
        InCommand("-W", read=values.parse_wait_ms, one_of=_WAIT, metavar="SECONDS"),
        Only("command"),
    ] = None
    interface: Annotated[InterfaceName, InCommand("-i", "-I", "--interface")] = None
    concurrency: Annotated[Concurrency, Only("function")] = None
    exclude: Annotated[Exclude, Only("function")] = ()
    output_format: str | None = None

    def check_usage(self) -> None:
        super().check_usage()
        if self.targets is None and not self.reads_a_file:
            raise UsageError("the following arguments are required: HOST")
        hosts = listed_targets(self.targets)
        numbers = [word for word in hosts if word.replace(".", "", 1).isdecimal()]
        if numbers and (len(hosts) > 1 or self.reads_a_file):
            raise UsageError(f"{numbers[0]:.20} is not a host. {self._meant_by(numbers[0][:20])}")

    def _meant_by(self, number: str) -> str:
        """Other systems' pings give -n and -t a value."""
        if self.forever:
            return f"Here -t means no end. To stop after {number} seconds, use -w {number}."
        if self.numeric:
            return f"Here -n means no reverse lookups. For a count, use -c {number}."
        return f"For a count, use -c {number}. For a TCP port, write HOST:{number}."


PING = Capability(
    summary="Measure round-trip time, jitter and loss.",
    run="netscli.features.ping.run:ping",
    args=PingArgs,
    result=PingSummary,
    events=[PingFinished],
    tools=[
        Tool(
            "ping_host",
            "Ping a host",
            ["network"],
            Effects.SENDS_PROBES,
            "Measure round-trip time, jitter and loss to a host. Many hosts ignore ping, so total "
            "loss does not prove that one is down.",
        )
    ],
    command=Command(
        "ping",
        Group.DIAGNOSE,
        "netscli.features.ping.view:PingView",
        TABULAR,
        details="Exits with 1 if a host never answers, or loses more than --max-loss.",
        examples=[
            "router -c 20",
            "nas:22",
            "router nas --forever -D --interval 1s",
            "nas -s 1472 --dont-fragment",
            "nas -c 100 --max-loss 2 -q",
        ],
        run="netscli.features.ping.run:ping_targets",
        shows_progress=False,
    ),
    function=Function("ping", ["host", "count"], [Ping]),
)
