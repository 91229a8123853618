from typing import Annotated

from netscli.capability import STRUCTURED, Capability, Command, Effects, Function, Group, Tool
from netscli.capability.common import IpVersion
from netscli.capability.parameters import Args, InCommand, InTool, Only
from netscli.core.durations import parse_duration
from netscli.core.errors import UsageError
from netscli.features.monitor import events
from netscli.features.monitor.results import MonitorReport
from netscli.features.notify.events import NotificationFailed


class MonitorArgs(Args, kw_only=True):
    targets: Annotated[
        str | list[str],
        "Up to 8 of host, host:port or URL",
        InCommand("TARGET", nargs="+"),
        InTool(type=list[str]),
    ]
    duration_s: Annotated[
        float | None,
        "Seconds to watch for. None goes on until it is stopped",
        InTool("duration", type=float, default=20, help="Seconds, up to 86400. Default: 20"),
        InCommand(
            "--duration",
            read=parse_duration,
            default=None,
            metavar="TIME",
            help="Such as 90 or 8h (default: until Ctrl-C)",
        ),
    ] = 60
    interval_s: Annotated[
        float,
        "Seconds between probes",
        InTool("interval", help="Seconds between probes. Default: 1"),
        InCommand(
            "--interval",
            read=parse_duration,
            default="1s",
            metavar="TIME",
            help="Such as 200ms or 5",
        ),
    ] = 1
    ip_version: IpVersion = None
    jsonl: Annotated[
        bool, "Print each event as a line of JSON", InCommand("--jsonl"), Only("command")
    ] = False
    output_format: str | None = None

    def check_usage(self) -> None:
        if self.jsonl and self.output_format:
            raise UsageError(f"--jsonl cannot go with --{self.output_format}")


MONITOR = Capability(
    summary="Watch a connection: when it drops or slows, and where.",
    run="netscli.features.monitor.run:monitor",
    args=MonitorArgs,
    result=MonitorReport,
    events=[
        events.MonitorStarted,
        events.OutageStarted,
        events.OutageEnded,
        events.OutageDiagnosed,
        events.LatencySpiked,
        events.RouteChanged,
        events.GapEnded,
        events.Roamed,
        events.Sampled,
        NotificationFailed,
    ],
    tools=[
        Tool(
            "monitor_network",
            "Monitor a connection",
            ["diagnostics"],
            Effects.SENDS_PROBES,
            "Watch targets over time, for faults that come and go. Times each outage and places "
            "it: local, gateway, path, dns or target. Also gives latency spikes, route changes "
            "and percentiles. A long run becomes a job.",
            run="netscli.features.monitor.run:monitor_for_an_assistant",
            may_outlast_call=True,
            page="timeline",
        )
    ],
    command=Command(
        "monitor",
        Group.DIAGNOSE,
        "netscli.features.monitor.view:MonitorView",
        STRUCTURED,
        details="It watches this machine's link, the gateway, the resolver and the path too. "
        "Ctrl-C ends it, and prints the summary.",
        examples=[
            "nas:445",
            "https://wiki.office.example --duration 8h --interval 200ms",
            "10.0.0.1 vpn.office.example --jsonl",
        ],
        shows_progress=False,
    ),
    function=Function("monitor", ["targets"]),
)
