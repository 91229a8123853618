from typing import Annotated

from netscli.capability import TABULAR, Capability, Command, Effects, Function, Group, Tool
from netscli.capability.parameters import Args, InCommand, InTool, Only
from netscli.core.durations import parse_duration
from netscli.features.top.results import RatesMeasured, TopReport


class TopArgs(Args, kw_only=True):
    interface: Annotated[
        str | None,
        "Default: the one that leads to the LAN",
        InCommand("-i", "--interface", metavar="NAME"),
    ] = None
    duration_s: Annotated[
        float | None,
        "Seconds to measure for. Default: 5",
        InTool("duration", help="Seconds, up to 40. Default: 5"),
        InCommand(
            "--duration",
            read=parse_duration,
            metavar="TIME",
            help="Such as 30 or 5m (default: until Ctrl-C in a terminal, otherwise 5s)",
        ),
    ] = None
    limit: Annotated[int, "Rows in each list", InCommand("-n", "--limit", minimum=1)] = 10
    promiscuous: Annotated[
        bool,
        "Count frames for other machines too, as on a mirror port",
        Only("command", "function"),
    ] = False
    switches: Annotated[
        bool,
        "Rank switch ports, if SNMP is set up",
        InCommand("--no-switches", help="Do not ask the switches in NETSCLI_SNMP_HOSTS"),
    ] = True
    output_format: str | None = None


TOP = Capability(
    summary="Show who uses the link now, by host, conversation and process.",
    run="netscli.features.top.run:top",
    args=TopArgs,
    result=TopReport,
    events=[RatesMeasured],
    tools=[
        Tool(
            "top_talkers",
            "Show who uses the link",
            ["diagnostics"],
            Effects.READS_ANOTHER_SYSTEM,
            "Who uses this machine's link now, in Mbit/s, by host, conversation and process. "
            "Other devices' traffic shows only in switch_ports, which needs SNMP. Partial "
            "without capture privileges.",
            run="netscli.features.top.run:top_within_a_call",
        )
    ],
    command=Command(
        "top",
        Group.DIAGNOSE,
        "netscli.features.top.view:TopView",
        TABULAR,
        details="In a terminal it refreshes until Ctrl-C. Piped, or with a format, it measures "
        "for 5 s and prints once. With SNMP set up, it ranks switch ports too.",
        examples=["", "-i wg0", "--duration 30 --json"],
        run="netscli.features.top.run:top_as_a_command",
        shows_progress=False,
    ),
    function=Function("top", ["interface"]),
)
