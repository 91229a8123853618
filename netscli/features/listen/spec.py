from typing import Annotated

from netscli.capability import TABULAR, Capability, Command, Effects, Function, Group, Tool
from netscli.capability.parameters import Args, InCommand, InTool
from netscli.core.durations import parse_duration
from netscli.features.history.events import DevicesChanged
from netscli.features.listen import results


class ListenArgs(Args, kw_only=True):
    interface: Annotated[
        str | None,
        "Default: the one that leads to the LAN",
        InCommand("-i", "--interface", metavar="NAME"),
    ] = None
    duration_s: Annotated[
        float,
        "Seconds to listen for",
        InTool("duration", default=35, help="Seconds, up to 120. Default: 35"),
        InCommand(
            "--duration",
            read=parse_duration,
            default="60s",
            metavar="TIME",
            help="Such as 90 or 5m",
        ),
    ] = 60


LISTEN = Capability(
    summary="Hear devices and this machine's switch port, sending nothing.",
    run="netscli.features.listen.run:listen",
    args=ListenArgs,
    result=results.ListenReport,
    events=[
        results.ListeningStarted,
        results.DeviceHeard,
        results.NeighborHeard,
        results.DhcpServerHeard,
        results.RouterHeard,
        results.VlanHeard,
        DevicesChanged,
    ],
    tools=[
        Tool(
            "listen_to_network",
            "Listen to the network",
            ["listen"],
            Effects.READS_ANOTHER_SYSTEM,
            "Listen without probing. Finds this machine's switch port (LLDP, CDP), VLANs, and "
            "devices that sleep or have a wrong address. Partial without privileges.",
            run="netscli.features.listen.run:listen_within_a_call",
        )
    ],
    command=Command(
        "listen",
        Group.FIND,
        "netscli.features.listen.view:ListenView",
        TABULAR,
        details="It hears ARP, DHCP, mDNS, SSDP, IPv6 routers, VLAN tags, LLDP and CDP. Without "
        "the right to capture, it hears only some of those. Ctrl-C ends it early.",
        examples=["", "-i eth1 --duration 10m", "--duration 35 --json"],
        shows_progress=False,
    ),
    function=Function("listen", ["interface"]),
)
