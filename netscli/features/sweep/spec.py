from netscli.capability import TABULAR, Capability, Command, Effects, Function, Group, Tool
from netscli.capability.common import MAX_PORTS_FLAG, Identify, OnlyOpen
from netscli.core.results import SweptHost
from netscli.features.discover.spec import DiscoverArgs
from netscli.features.history.events import DevicesChanged
from netscli.features.scan.flags import (
    Fast,
    PortsOfBothProtocols,
    TopPorts,
)


class SweepArgs(DiscoverArgs, kw_only=True):
    ports: PortsOfBothProtocols = None
    top_ports: TopPorts = None
    fast: Fast = False
    identify: Identify = True
    only_open: OnlyOpen = False


SWEEP = Capability(
    summary="Find the hosts on a network, and scan each one.",
    run="netscli.features.sweep.run:sweep",
    args=SweepArgs,
    result=list[SweptHost],
    events=[DevicesChanged],
    tools=[
        Tool(
            "sweep_network",
            "Sweep a network",
            ["network"],
            Effects.SENDS_PROBES,
            "Find the hosts on a subnet and scan each one's TCP ports. Hosts with none open are "
            "kept.",
            page="devices",
        )
    ],
    command=Command(
        "sweep",
        Group.FIND,
        "netscli.features.sweep.view:SweepView",
        TABULAR,
        details="With no target, it searches this machine's own subnet.",
        examples=["-p 22,80,443,8080 --open", "--targets-file sites.txt --csv"],
        settings=[MAX_PORTS_FLAG],
        run="netscli.features.sweep.run:sweep_as_command",
    ),
    function=Function("sweep", ["targets", "ports"]),
)
