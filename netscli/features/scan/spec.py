from typing import Annotated

from netscli.capability import TABULAR, Capability, Command, Effects, Function, Group, Tool
from netscli.capability.common import (
    MAX_PORTS_FLAG,
    Identify,
    IncludeClosed,
    OnlyOpen,
    ScanningArgs,
    TargetsArgument,
)
from netscli.capability.parameters import REQUIRED, InFunction, InTool, Only
from netscli.core.errors import UsageError
from netscli.core.results import Http, Port, Tls
from netscli.core.targets import Targets
from netscli.features.history.events import DevicesChanged
from netscli.features.scan.flags import (
    FailOnChange,
    Fast,
    PortsOfBothProtocols,
    TopPorts,
    Xml,
    XmlFile,
)


class ScanArgs(ScanningArgs, kw_only=True):
    targets: Annotated[
        TargetsArgument,
        InTool("host", type=str, default=REQUIRED, help="IP address or host name"),
        InFunction(type=Targets, default=REQUIRED),
    ] = None
    ports: PortsOfBothProtocols = None
    top_ports: TopPorts = None
    fast: Fast = False
    udp: Annotated[bool, "Scan UDP instead. Default ports: 53, 123, 137, 1900, 5353"] = False
    identify: Identify = True
    include_closed: IncludeClosed = None
    only_open: OnlyOpen = False
    xml: Xml = False
    xml_file: XmlFile = None
    fail_on_change: FailOnChange = False
    fail_on_closed: Annotated[bool, "Exit with 1 unless every port is open", Only("command")] = (
        False
    )
    output_format: str | None = None

    def check_usage(self) -> None:
        super().check_usage()
        if not self.targets and not self.reads_a_file:
            raise UsageError("give a target, or --targets-file")
        if self.udp and not self.identify:
            raise UsageError(
                "--no-identify cannot go with --udp: a UDP port answers only a request"
            )


SCAN = Capability(
    summary="Scan ports, and identify what runs on the open ones.",
    run="netscli.features.scan.run:scan",
    args=ScanArgs,
    result=list[Port],
    events=[DevicesChanged],
    tools=[
        Tool(
            "scan_ports",
            "Scan ports",
            ["network"],
            Effects.SENDS_PROBES,
            "Scan one host's TCP or UDP ports. Each has a status and the reason for it; open ones "
            'add banner, product, HTTP and TLS details. Status "error" means that the port was not '
            "tested.",
            run="netscli.features.scan.run:scan_one_host",
        )
    ],
    command=Command(
        "scan",
        Group.FIND,
        "netscli.features.scan.view:ScanView",
        TABULAR,
        details="Every address given is scanned. To skip absent hosts, use sweep.",
        examples=[
            "nas -p 1-1024",
            "router --udp",
            "nas -p- --open",
            "router -p T:ssh,U:53",
            "-iL hosts.txt --top-ports 200 --xml",
            "db -p 5432 --fail-on-closed -q",
        ],
        settings=[MAX_PORTS_FLAG],
        run="netscli.features.scan.run:scan_as_command",
    ),
    function=Function("scan", ["targets", "ports"], [Http, Tls]),
)
