"""Why one host, port or URL cannot be reached."""

from typing import Annotated

from msgspec import Meta

from netscli.core.diagnose.connection.models import Diagnosis
from netscli.core.models import Outcome
from netscli.tools.declare import Args, Call, Effects
from netscli.tools.diagnostics import diagnostics


class DiagnoseArgs(Args):
    target: Annotated[str, Meta(description="Host, host:port or URL")]


@diagnostics.tool("Diagnose a connection", Effects.SENDS_PROBES)
def diagnose_connection(args: DiagnoseArgs, call: Call) -> Outcome[Diagnosis]:
    """Find why a host, TCP port or URL is unreachable, slow or flaky. Start here. Checks DNS,
    route, gateway, IP conflict, path, loss, latency, MTU, port, TLS and HTTP, and names the root
    cause with evidence. Takes up to 15 s."""
    from netscli.core.diagnose.connection.walk import diagnose

    return diagnose(args.target, call.run)
