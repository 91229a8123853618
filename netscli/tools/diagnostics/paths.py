"""Tools for the way to a host, and for this machine's end of it."""

from typing import Annotated

from msgspec import Meta, field

from netscli.core.models import Outcome
from netscli.core.path_models import ListeningPort, RouteTable, Trace, TraceProtocol
from netscli.tools.declare import Args, Call, Effects
from netscli.tools.diagnostics import diagnostics
from netscli.tools.network import Count, OneHost


class TraceArgs(Args):
    host: OneHost
    max_hops: Annotated[Count, Meta(description="1-255")] = field(default=30, name="maxHops")
    resolve: Annotated[bool, Meta(description="Wait longer for slow hop names")] = False
    protocol: Annotated[
        TraceProtocol | None, Meta(description="Default: tcp with a port, else icmp or udp")
    ] = None
    port: Annotated[Count | None, Meta(description="Default: 80 for tcp, 33434 for udp")] = None
    count: Annotated[Count, Meta(description="Probes for each hop (1-100)")] = 3


@diagnostics.tool("Trace a route", Effects.SENDS_PROBES)
def trace_route(args: TraceArgs, call: Call) -> Outcome[Trace]:
    """List the routers on the way to a host, with loss and times, and the path MTU. Finds loops
    and MTU black holes. Loss at a silent or rate_limited hop is not loss of traffic."""
    from netscli.core.trace_report import trace

    return trace(
        args.host,
        call.run,
        protocol=args.protocol,
        port=args.port,
        max_hops=args.max_hops,
        count=args.count,
        wait_for_names=args.resolve,
    )


@diagnostics.tool("List routes", Effects.READS_THIS_MACHINE)
def list_routes(args: Args, call: Call) -> Outcome[RouteTable]:
    """List this machine's IPv4 and IPv6 routes, DNS resolvers and search domains."""
    from netscli.core.route_table import route_table

    return route_table(call.run)


@diagnostics.tool("List listening ports", Effects.READS_THIS_MACHINE)
def list_listening_ports(args: Args, call: Call) -> Outcome[list[ListeningPort]]:
    """List the TCP and UDP ports that this machine listens on, with the owning process."""
    from netscli.core.listening import listening_ports

    return listening_ports(call.run)
