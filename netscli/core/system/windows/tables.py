"""Interfaces, neighbours and routes on Windows, from the IP Helper API.

The output of `arp` and `netsh` is translated, so it cannot be parsed.
"""

import ctypes
import re
import struct
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import cache
from ipaddress import IPv4Interface, ip_address

from netscli.core.system.fallback.links import from_psutil
from netscli.core.system.link import LinkDetails, LinkEntry
from netscli.core.system.neighbour import Neighbour, NeighbourState, unicast_mac
from netscli.core.system.route import Route
from netscli.core.system.windows.adapters import (
    WINDOWS_AF_INET6,
    WindowsAdapter,
    ip_of,
    parse_adapters,
)
from netscli.core.system.windows.dll import library

WINDOWS_AF_INET = 2
IF_TYPE_IEEE80211 = 71
TUNNEL_TYPES = (23, 53, 131)  # IF_TYPE_PPP, IF_TYPE_PROP_VIRTUAL and IF_TYPE_TUNNEL.
SKIP_ANYCAST_AND_MULTICAST = 0x6
ERROR_BUFFER_OVERFLOW, ERROR_NO_DATA = 111, 232
PERMANENT = 6
ERROR_ACCESS_DENIED, ERROR_NOT_FOUND = 5, 1168
ERROR_NETWORK_UNREACHABLE, ERROR_HOST_UNREACHABLE = 1231, 1232

# MIB_IPNET_ROW2: address, interface LUID, physical address and its length, state.
NEIGHBOUR_ROW = struct.Struct("<28s4xQ32sII8x")
# MIB_IPFORWARD_ROW2: interface LUID, prefix and its length, next hop, metric.
ROUTE_ROW = struct.Struct("<Q4x28sB3x28s12xI16x")
# MIB_IPINTERFACE_ROW: family, interface LUID, metric, Connected, DisableDefaultRoutes.
INTERFACE_ROW = struct.Struct("<H6xQ132xI4x?9x?x")
# These pose as Ethernet, under names such as "Ethernet 3".
_VPN_DRIVER = re.compile(r"vpn|\btap-|anyconnect|pangp|fortinet|juniper|zerotier", re.I)
_STATES: dict[int, NeighbourState] = {
    2: "stale",  # Probe and Delay: stale, and being checked.
    3: "stale",
    4: "stale",
    5: "reachable",
    PERMANENT: "permanent",
}


def neighbours() -> list[Neighbour]:
    return parse_neighbours(_table("GetIpNetTable2", 0, NEIGHBOUR_ROW.size), cache(_alias))


def add_neighbour(ip: str, mac: bytes, interface: str) -> None:
    with suppress(FileNotFoundError):  # Windows will not create an entry over another.
        delete_neighbour(ip, interface)
    _call("CreateIpNetEntry2", neighbour_row(ip, mac, _luid(interface).value))


def delete_neighbour(ip: str, interface: str) -> None:
    _call("DeleteIpNetEntry2", neighbour_row(ip, b"", _luid(interface).value))


def neighbour_row(ip: str, mac: bytes, luid: int) -> bytes:
    return NEIGHBOUR_ROW.pack(socket_address(ip), luid, mac, len(mac), PERMANENT)


def socket_address(ip: str, scope_id: int = 0) -> bytes:
    """A SOCKADDR_INET."""
    packed = ip_address(ip).packed
    if ":" in ip:
        return struct.pack("<H6x16sI", WINDOWS_AF_INET6, packed, scope_id)
    return struct.pack("<H2x4s20x", WINDOWS_AF_INET, packed)


def neighbour_room() -> int:
    return 256  # The default neighbour cache limit of an interface on desktop editions.


def routes(*, only_default: bool = False) -> list[Route]:
    rows = _table("GetIpForwardTable2", 0, ROUTE_ROW.size)
    found = parse_routes(rows, _table("GetIpInterfaceTable", 0, INTERFACE_ROW.size), cache(_alias))
    if only_default:
        return [route for route in found if route.is_default]
    return without_local_entries(found, adapters())


def without_local_entries(table: Sequence[Route], known: Sequence[WindowsAdapter]) -> list[Route]:
    """Windows lists a route for each own, broadcast, loopback and multicast address."""
    local = {"255.255.255.255/32", "127.0.0.0/8", "224.0.0.0/4", "ff00::/8"}
    for adapter in known:
        for ip, length in adapter.prefix_lengths.items():
            local.add(f"{ip}/{ip_address(ip).max_prefixlen}")
            if ":" not in ip and length < 31:
                local.add(f"{IPv4Interface((ip, length)).network.broadcast_address}/32")
    return [route for route in table if route.gateway or route.destination not in local]


def route_to(ip: str, interface: str | None) -> Route | None:
    luid = ctypes.byref(_luid(interface)) if interface else None
    row, source = ctypes.create_string_buffer(ROUTE_ROW.size), ctypes.create_string_buffer(28)
    scope_id = interface_index(interface) if interface and ip.startswith("fe80:") else 0
    try:
        _call("GetBestRoute2", luid, 0, None, socket_address(ip, scope_id), 0, row, source)
    except FileNotFoundError:
        return None
    interfaces = _table("GetIpInterfaceTable", 0, INTERFACE_ROW.size)
    (route,) = parse_routes(row.raw, interfaces, _alias, keep_unusable=True)
    route.source = ip_of(source.raw)
    if route.source == ip:
        route.kind = "local"
    return route


def adapters() -> list[WindowsAdapter]:
    size = ctypes.c_uint32(15_000)
    for _ in range(4):  # The list may grow between two calls.
        buffer = ctypes.create_string_buffer(size.value)
        code = library("iphlpapi").GetAdaptersAddresses(
            0, SKIP_ANYCAST_AND_MULTICAST, None, buffer, ctypes.byref(size)
        )
        if code != ERROR_BUFFER_OVERFLOW:
            break
    if code not in (0, ERROR_NO_DATA):
        raise OSError(f"GetAdaptersAddresses failed with Windows error {code}")
    return [] if code else parse_adapters(ctypes.addressof(buffer))


def links() -> list[LinkEntry]:
    return from_psutil(link_details)


def link_details(names: Collection[str]) -> dict[str, LinkDetails]:
    return {adapter.name: details_of(adapter) for adapter in adapters() if adapter.name in names}


def details_of(adapter: WindowsAdapter) -> LinkDetails:
    return LinkDetails(
        is_tunnel=adapter.if_type in TUNNEL_TYPES or bool(_VPN_DRIVER.search(adapter.description)),
        prefix_lengths=adapter.prefix_lengths,
    )


def link_state(name: str) -> tuple[bool, int | None]:
    """Whether it has a carrier. Changes are not counted."""
    return any(adapter.is_up for adapter in adapters() if adapter.name == name), None


def leases(interface: str) -> dict[str, int]:
    """Seconds left for each leased address."""
    return next((adapter.leases for adapter in adapters() if adapter.name == interface), {})


def interface_index(name: str) -> int:
    index = ctypes.c_ulong()
    _call("ConvertInterfaceLuidToIndex", ctypes.byref(_luid(name)), ctypes.byref(index))
    return index.value


def is_wireless(name: str) -> bool:
    return _luid(name).value >> 48 == IF_TYPE_IEEE80211


def parse_neighbours(rows: bytes, alias: Callable[[int], str]) -> list[Neighbour]:
    found = []
    for address, luid, physical, length, code in NEIGHBOUR_ROW.iter_unpack(rows):
        ip = ip_of(address)
        if code not in _STATES:
            found.append(Neighbour(ip, None, alias(luid), "unresolved"))
        elif mac := unicast_mac(physical[:length]):
            found.append(Neighbour(ip, mac, alias(luid), _STATES[code]))
    return found


def parse_routes(
    rows: bytes, interfaces: bytes, alias: Callable[[int], str], *, keep_unusable: bool = False
) -> list[Route]:
    """A route's metric, usually 0, is only an offset to its interface's."""
    states = {row[:2]: row[2:] for row in INTERFACE_ROW.iter_unpack(interfaces)}
    found = []
    for luid, prefix, length, hop, offset in ROUTE_ROW.iter_unpack(rows):
        base, is_connected, bars_default = states.get((prefix[0], luid), (0, True, False))
        if keep_unusable or (is_connected and (length or not bars_default)):
            route = Route(
                destination=f"{ip_of(prefix)}/{length}",
                gateway=None if ip_of(hop) in ("0.0.0.0", "::") else ip_of(hop),
                interface=alias(luid),
                metric=base + offset,
            )
            found.append(route)
    return found


def _table(function: str, family: int, row_bytes: int) -> bytes:
    table = ctypes.c_void_p()
    if code := getattr(library("iphlpapi"), function)(family, ctypes.byref(table)):
        if code == ERROR_NOT_FOUND:  # How Windows says that a table has no rows.
            return b""
        raise OSError(f"{function} failed with Windows error {code}")
    try:
        (count,) = struct.unpack("<I", ctypes.string_at(table, 4))
        return ctypes.string_at(table, 8 + count * row_bytes)[8:]
    finally:
        library("iphlpapi").FreeMibTable(table)


def _alias(luid: int) -> str:
    alias = ctypes.create_unicode_buffer(257)
    size = ctypes.c_size_t(len(alias))
    _call("ConvertInterfaceLuidToAlias", ctypes.byref(ctypes.c_uint64(luid)), alias, size)
    return str(alias.value)


def _luid(alias: str) -> ctypes.c_uint64:
    luid = ctypes.c_uint64()
    _call("ConvertInterfaceAliasToLuid", alias, ctypes.byref(luid))
    return luid


def _call(function: str, *arguments: object) -> None:
    if code := getattr(library("iphlpapi"), function)(*arguments):
        missing = (ERROR_NOT_FOUND, ERROR_NETWORK_UNREACHABLE, ERROR_HOST_UNREACHABLE)
        kinds = {ERROR_ACCESS_DENIED: PermissionError, **dict.fromkeys(missing, FileNotFoundError)}
        raise kinds.get(code, OSError)(f"{function} failed with Windows error {code}")
