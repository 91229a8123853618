from typing import Annotated

from netscli.capability import TABULAR, Capability, Command, Effects, Function, Group, Tool
from netscli.capability.common import ResolveNames, ScanningArgs
from netscli.capability.parameters import InTool
from netscli.core.events import HostAnswered, HostsDescribed
from netscli.core.results import Host
from netscli.features.history.events import DevicesChanged
from netscli.features.scan.flags import FailOnChange, Xml, XmlFile


class DiscoverArgs(ScanningArgs, kw_only=True):
    resolve: Annotated[ResolveNames, InTool("resolveHostnames")] = False
    xml: Xml = False
    xml_file: XmlFile = None
    fail_on_change: FailOnChange = False
    output_format: str | None = None


DISCOVER = Capability(
    summary="Find the hosts on a network, with names and makers.",
    run="netscli.features.discover.run:discover_with_events",
    args=DiscoverArgs,
    result=list[Host],
    events=[HostAnswered, HostsDescribed, DevicesChanged],
    tools=[
        Tool(
            "discover_network",
            "Discover hosts",
            ["network"],
            Effects.SENDS_PROBES,
            "Find the hosts on a subnet, with MAC, vendor, name and likely kind, even those that "
            "ignore ping. Start here to learn what is on the network. A host with confirmed=false "
            "may not be there. An IPv6 /64 is searched by multicast, which is not exhaustive.",
            run="netscli.features.discover.run:discover",
            page="devices",
        )
    ],
    command=Command(
        "discover",
        Group.FIND,
        "netscli.features.discover.view:DiscoverView",
        TABULAR,
        details="With no target, it searches this machine's own subnet.",
        examples=["", "10.0.0.0/24 10.0.1.5-20 --exclude 10.0.0.1", "-i eth1 --json"],
        run="netscli.features.discover.run:discover_as_command",
    ),
    function=Function("discover", ["targets"]),
)
