"""Echoes of a chosen size: which sizes can be sent, and what to say when one is too big."""

from netscli.core.errors import InvalidInput
from netscli.core.policy import Target
from netscli.core.run import Run
from netscli.core.scanners.path.mtu import measure_path_mtu
from netscli.core.scanners.pinging.plan import LARGEST_PACKET, LEAST_SIZE, PingPlan, header_bytes
from netscli.core.system.routes import route_to

IPV6_HEADER_BYTES = 40  # Which its length field does not count.


def require_valid_size(target: Target, plan: PingPlan) -> None:
    if plan.needs_icmp and target.port:
        raise InvalidInput(
            f"A ping to port {target.port} is a TCP handshake, which has no size and is never "
            "fragmented. Leave out the port, or the size and don't-fragment."
        )
    most = LARGEST_PACKET - header_bytes(target) + IPV6_HEADER_BYTES * target.is_ipv6
    if plan.size is not None and not LEAST_SIZE <= plan.size <= most:
        raise InvalidInput(f"The size is {plan.size:,} bytes; give {LEAST_SIZE} to {most:,}.")


def source_address(target: Target) -> str | None:
    route = route_to(target)
    return route.source if route else None


def local_refusal(target: Target, plan: PingPlan, run: Run) -> str:
    """Why this machine would not send the packet."""
    route, packet = route_to(target), plan.packet_bytes(target)
    refused = f"this machine refuses to send a packet of {packet} bytes unfragmented"
    if route and route.mtu and route.mtu < packet:
        limit = f"the MTU through {route.interface} is {route.mtu}"
        return f"{refused}: {limit}. {_fit(target, route.mtu)}"
    if mtu := measured_mtu(target, plan, run):  # macOS and Windows go by what a router once said.
        return f"{refused}: it has learnt that the path MTU is {mtu}. {_fit(target, mtu)}"
    return f"{refused}. Try a smaller size"


def measured_mtu(target: Target, plan: PingPlan, run: Run) -> int | None:
    """For when it was not told: Windows, and old routers, leave it out."""
    mtu = measure_path_mtu(target, run).mtu
    return mtu if mtu and mtu < plan.packet_bytes(target) else None


def too_big_warning(target: Target, plan: PingPlan, router: str, mtu: int | None) -> str:
    said = f"{router} said that a packet of {plan.packet_bytes(target)} bytes is too big"
    if not mtu:
        return f"{said} for the way to {target.label}, but not what would fit."
    advice = _fit(target, mtu) if plan.dont_fragment else "Later pings are sent in fragments"
    return f"{said}: the MTU on the way to {target.label} is {mtu}. {advice}."


def _fit(target: Target, mtu: int) -> str:
    return f"The largest size that fits is {max(0, mtu - header_bytes(target))}"
