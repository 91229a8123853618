"""This machine's routes, and the one that it would pick for a target. Nothing is sent."""

import socket
from contextlib import suppress
from typing import Any, Protocol

from netscli.core.debug_log import DebugLog
from netscli.core.ports import DISCARD_PORT
from netscli.core.system import backend
from netscli.core.system.route import SCOPED_TABLE
from netscli.core.system.route import Route as Route

log = DebugLog(__name__)


class Routable(Protocol):
    """The part of the policy's `Target` that a route lookup reads."""

    @property
    def ip(self) -> str: ...
    @property
    def zone(self) -> str | None: ...
    @property
    def via(self) -> str | None: ...
    @property
    def family(self) -> socket.AddressFamily: ...
    def socket_address(self, port: int) -> tuple[Any, ...]: ...


def routes() -> list[Route]:
    """Both families and every table, less the entries for own and broadcast addresses."""
    return backend.tables.routes()


def default_routes() -> list[Route]:
    """Best first, and the main table's before any other's."""
    table = backend.tables.routes(only_default=True)
    found = [route for route in table if route.is_default and not route.is_placeholder]
    return sorted(found, key=lambda route: (route.table != "main", route.metric or 0))


def default_route_interfaces() -> list[str]:
    """The interfaces with an IPv4 default route, best first. A VPN's own table is ignored."""
    usual = [route for route in default_routes() if route.table in ("main", SCOPED_TABLE)]
    return [route.interface for route in usual if route.interface and not route.is_ipv6]


def default_gateways() -> set[str]:
    """The label of each default gateway. They are only hints, so an error gives an empty set."""
    try:
        return {route.gateway_label for route in default_routes() if route.gateway_label}
    except OSError:
        log.debug("cannot read the default routes", exc_info=True)
        return set()


def route_to(target: Routable) -> Route | None:
    """The kernel's route, or None if it would drop the packet. The MTU is the first link's."""
    import psutil

    route = backend.tables.route_to(target.ip, target.zone or target.via)
    log.debug("the route to %s is %s", target.ip, route)
    if route is None or route.kind not in ("unicast", "local"):
        return None
    route.source = route.source or _source_for(target)
    if not route.mtu and (link := psutil.net_if_stats().get(route.interface or "")):
        route.mtu = link.mtu or None
    return route


def _source_for(target: Routable) -> str | None:
    with suppress(OSError), socket.socket(target.family, socket.SOCK_DGRAM) as sock:
        if target.via:
            backend.sockets.bind_to_interface(sock, target.via)
        sock.connect(target.socket_address(DISCARD_PORT))
        return str(sock.getsockname()[0]).partition("%")[0]
    return None
