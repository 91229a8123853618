from typing import Annotated

from netscli.capability import STRUCTURED, Capability, Command, Effects, Function, Group, Tool
from netscli.capability.common import (
    MAX_PORTS_FLAG,
    Concurrency,
    Identify,
    IncludeClosed,
    OneHostArgs,
    OnlyOpen,
    Ports,
)
from netscli.capability.parameters import InCommand
from netscli.core.results import Inspection
from netscli.features.history.events import DevicesChanged
from netscli.features.scan.flags import FailOnChange, Fast, TopPorts, Xml, XmlFile


class InspectArgs(OneHostArgs, kw_only=True):
    ports: Annotated[
        Ports,
        'Up to 4096 ports; "22,80-90" works too. Default: those likely for it',
        InCommand(help="Such as ssh,80-90,U:53 (default: 22,80,443 and those likely for it)"),
    ] = None
    top_ports: TopPorts = None
    fast: Fast = False
    identify: Identify = True
    include_closed: IncludeClosed = None
    only_open: OnlyOpen = False
    concurrency: Concurrency = None
    xml: Xml = False
    xml_file: XmlFile = None
    fail_on_change: FailOnChange = False
    output_format: str | None = None


INSPECT = Capability(
    summary="Describe one host: name, ping, ports and likely OS.",
    run="netscli.features.inspect.run:inspect",
    args=InspectArgs,
    result=Inspection,
    events=[DevicesChanged],
    tools=[
        Tool(
            "inspect_host",
            "Inspect a host",
            ["network"],
            Effects.SENDS_PROBES,
            "Describe one host: ping, TCP ports, names, MAC, vendor, and its likely kind and OS, "
            "each with evidence.",
        )
    ],
    command=Command(
        "inspect",
        Group.FIND,
        "netscli.features.inspect.view:InspectView",
        STRUCTURED,
        examples=["nas -p 1-1024"],
        settings=[MAX_PORTS_FLAG],
        run="netscli.features.inspect.run:inspect_as_command",
    ),
    function=Function("inspect", ["host", "ports"]),
)
