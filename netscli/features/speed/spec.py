from typing import Annotated

from netscli.capability import STRUCTURED, Capability, Command, Effects, Function, Group, Tool
from netscli.capability.common import Count, InterfaceName, IpVersion
from netscli.capability.parameters import Args, InCommand, Only
from netscli.core.errors import UsageError
from netscli.core.targets import Targets
from netscli.features.speed.results import SpeedReport

MAX_DURATION_S, MAX_STREAMS, MAX_MEGABYTES = 60, 32, 100_000


class SpeedArgs(Args, kw_only=True):
    target: Annotated[
        str,
        "An iperf3 server as host[:port], or the URL of a large file",
        InCommand("TARGET", nargs="?", default=""),
    ]
    duration_s: Annotated[
        Count,
        f"Seconds each way (1-{MAX_DURATION_S})",
        InCommand("-t", "--duration", minimum=1, metavar="SECONDS"),
    ] = 5
    streams: Annotated[
        Count,
        f"Connections to an iperf3 server (1-{MAX_STREAMS})",
        InCommand("-P", "--streams", minimum=1),
    ] = 1
    max_megabytes: Annotated[
        Count,
        f"The most to move each way (1-{MAX_MEGABYTES})",
        InCommand("--max-megabytes", minimum=1),
    ] = 10_000
    interface: InterfaceName = None
    ip_version: IpVersion = None
    serve: Annotated[bool, "Be the server, for netscli or iperf3", Only("command")] = False
    port: Annotated[
        int | None, "With --serve: the port (default: 5201)", InCommand(minimum=1), Only("command")
    ] = None
    allow: Annotated[
        Targets,
        "With --serve: take these clients as well as local ones",
        InCommand(action="append", metavar="RANGES"),
        Only("command"),
    ] = ()
    output_format: str | None = None

    def check_usage(self) -> None:
        if self.serve == bool(self.target):
            raise UsageError("give either a TARGET or --serve. There is no built-in server")
        if not self.serve and (self.port or self.allow):
            raise UsageError("--port and --allow need --serve. Write a server's port as HOST:PORT")
        if self.serve and (self.output_format or self.interface):
            raise UsageError("--serve prints only text, and listens on every interface")


SPEED = Capability(
    summary="Measure throughput and delay under load, and name the limit.",
    run="netscli.features.speed.run:measure",
    args=SpeedArgs,
    result=SpeedReport,
    tools=[
        Tool(
            "measure_speed",
            "Measure throughput",
            ["diagnostics"],
            Effects.FILLS_A_LINK,
            "Measure throughput and latency under load, and name the limit: bufferbloat, a slow "
            "link, loss, the TCP window or CPU. It fills the link, which slows other users.",
            may_outlast_call=True,
        )
    ],
    command=Command(
        "speed",
        Group.DIAGNOSE,
        "netscli.features.speed.view:SpeedView",
        STRUCTURED,
        details="The other end runs `iperf3 -s` or `netscli speed --serve`, or is a web server.",
        examples=["nas", "https://nas/big.iso", "--serve"],
        run="netscli.features.speed.run:measure_or_serve",
    ),
    function=Function("speed", ["target"]),
)
