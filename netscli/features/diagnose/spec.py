from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from netscli.capability import STRUCTURED, Capability, Command, Effects, Function, Group, Tool
from netscli.capability.common import Exclude, IpVersion, Numeric, TargetsArgs, TargetsArgument
from netscli.capability.parameters import REQUIRED, InCommand, InFunction, InTool, Only
from netscli.core.errors import UsageError
from netscli.features.diagnose.results import Diagnosis, DiagnosisStep


class DiagnoseArgs(TargetsArgs, kw_only=True):
    target: Annotated[
        str,
        "Host, host:port, host:port/udp or URL",
        InTool(default=REQUIRED),
        InFunction(default=REQUIRED),
        Only("tool", "function"),
    ] = ""
    targets: Annotated[
        TargetsArgument,
        InCommand("TARGET", nargs="*", help="Host, host:port, HOST PORT, host:port/udp or URL"),
        Only("command"),
    ] = None
    resolve: Annotated[
        Sequence[str],
        "Use this address for that name and port, in place of DNS",
        InCommand(action="append", metavar="NAME:PORT:ADDRESS"),
        Only("command", "function"),
    ] = ()
    ca_file: Annotated[
        str | Path | None,
        "Trust only the authorities in this PEM file",
        InCommand("--cacert", "--ca-file", metavar="FILE"),
        Only("command", "function"),
    ] = None
    insecure: Annotated[
        bool,
        "Go on without verifying the certificate",
        InCommand("-k", "--insecure"),
        Only("command", "function"),
    ] = False
    ip_version: IpVersion = None
    numeric: Numeric = False
    exclude: Annotated[Exclude, Only()] = ()

    def check_usage(self) -> None:
        super().check_usage()
        if self.targets is None and not self.reads_a_file:
            raise UsageError("the following arguments are required: TARGET")


WHY = Capability(
    summary="Find why a host, port or URL cannot be reached.",
    run="netscli.features.diagnose.run:why",
    args=DiagnoseArgs,
    result=Diagnosis,
    tools=[
        Tool(
            "diagnose_connection",
            "Diagnose a connection",
            ["diagnostics"],
            Effects.SENDS_PROBES,
            "Find why a host, port or URL is unreachable, slow or flaky. Start here. Checks this "
            "machine's settings and proxy, DNS, the path, loss, MTU, TLS and the service's own "
            'answer, and names the root cause with evidence. "inconclusive" means not known. Takes '
            "up to 15 s.",
            page="diagnosis",
        )
    ],
    command=Command(
        "why",
        Group.DIAGNOSE,
        "netscli.features.diagnose.view:DiagnosisView",
        STRUCTURED,
        details="Exits with 0 if no fault is found, 1 for a fault, and 3 if the evidence is "
        "inconclusive. With several targets, the worst of them decides.",
        examples=[
            "nas",
            "10.0.0.5 5432",
            "nas:ssh router:53/udp",
            "https://wiki.office.example/login",
            "https://wiki --resolve wiki:443:10.0.0.7 --cacert office.pem",
        ],
        run="netscli.features.diagnose.run:why_targets",
    ),
    function=Function("why", ["target"], [DiagnosisStep]),
)
