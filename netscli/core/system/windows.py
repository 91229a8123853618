"""Windows: the IP Helper API, since the output of `arp` and `netsh` is translated."""

import ctypes
import socket
import struct
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from netscli.core.system.neighbour import Neighbour, NeighbourState, unicast_mac

WINDOWS_AF_INET, WINDOWS_AF_INET6 = 2, 23
IF_TYPE_IEEE80211 = 71
UNICAST_IF = 31
PERMANENT = 6
ERROR_ACCESS_DENIED, ERROR_NOT_FOUND = 5, 1168
SIO_TCP_INITIAL_RTO = 0x98000011
TCP_INITIAL_RTO_NO_SYN_RETRANSMISSIONS = 0xFE

# MIB_IPNET_ROW2: address, interface LUID, physical address and its length, state.
NEIGHBOUR_ROW = struct.Struct("<28s4xQ32sII8x")
# MIB_IPFORWARD_ROW2: interface LUID, prefix length, metric.
ROUTE_ROW = struct.Struct("<Q4x28xB3x28x12xI16x")
# MIB_IPINTERFACE_ROW: interface LUID, metric.
INTERFACE_ROW = struct.Struct("<8xQ132xI16x")
_STATES: dict[int, NeighbourState] = {
    2: "stale",  # Probe and Delay: stale, and being checked.
    3: "stale",
    4: "stale",
    5: "reachable",
    PERMANENT: "permanent",
}


def neighbours() -> list[Neighbour]:
    return parse_neighbours(_table("GetIpNetTable2", 0, NEIGHBOUR_ROW.size), _alias)


def add_neighbour(ip: str, mac: bytes, interface: str) -> None:
    with suppress(FileNotFoundError):  # Windows will not create an entry over another.
        delete_neighbour(ip, interface)
    _call("CreateIpNetEntry2", neighbour_row(ip, mac, _luid(interface).value))


def delete_neighbour(ip: str, interface: str) -> None:
    _call("DeleteIpNetEntry2", neighbour_row(ip, b"", _luid(interface).value))


def neighbour_row(ip: str, mac: bytes, luid: int) -> bytes:
    if ":" in ip:
        address = struct.pack("<H6x16s", WINDOWS_AF_INET6, socket.inet_pton(socket.AF_INET6, ip))
    else:
        address = struct.pack("<H2x4s", WINDOWS_AF_INET, socket.inet_aton(ip))
    return NEIGHBOUR_ROW.pack(address, luid, mac, len(mac), PERMANENT)


def neighbour_room() -> int:
    return 256  # The default neighbour cache limit of an interface on desktop editions.


def default_route_interfaces() -> list[str]:
    routes = _table("GetIpForwardTable2", WINDOWS_AF_INET, ROUTE_ROW.size)
    interfaces = _table("GetIpInterfaceTable", WINDOWS_AF_INET, INTERFACE_ROW.size)
    return parse_default_routes(routes, interfaces, _alias)


def interface_index(name: str) -> int:
    index = ctypes.c_ulong()
    _call("ConvertInterfaceLuidToIndex", ctypes.byref(_luid(name)), ctypes.byref(index))
    return index.value


def bind_to_interface(sock: socket.SocketType, name: str) -> None:
    if sock.family == socket.AF_INET6:
        sock.setsockopt(socket.IPPROTO_IPV6, UNICAST_IF, interface_index(name))
    else:  # This one alone takes the index in network order.
        sock.setsockopt(socket.IPPROTO_IP, UNICAST_IF, interface_index(name).to_bytes(4))


def is_wireless(name: str) -> bool:
    return _luid(name).value >> 48 == IF_TYPE_IEEE80211


def turn_off_syn_retries(sock: socket.SocketType) -> None:
    """Windows answers a reset by trying twice more, so a closed port would look filtered."""
    # An unspecified round trip, and no retransmissions. Builds before 1709 refuse, harmlessly.
    parameters = struct.pack("<HBx", 0xFFFF, TCP_INITIAL_RTO_NO_SYN_RETRANSMISSIONS)
    _library("ws2_32").WSAIoctl(
        ctypes.c_size_t(sock.fileno()),
        ctypes.c_ulong(SIO_TCP_INITIAL_RTO),
        parameters,
        len(parameters),
        None,
        0,
        ctypes.byref(ctypes.c_ulong()),
        None,
        None,
    )


def parse_neighbours(rows: bytes, alias: Callable[[int], str]) -> list[Neighbour]:
    found = []
    for address, luid, physical, length, code in NEIGHBOUR_ROW.iter_unpack(rows):
        if address[0] == WINDOWS_AF_INET6:
            ip = socket.inet_ntop(socket.AF_INET6, address[8:24])
        else:
            ip = socket.inet_ntoa(address[4:8])
        if code not in _STATES:
            found.append(Neighbour(ip, None, alias(luid), "unresolved"))
        elif mac := unicast_mac(physical[:length]):
            found.append(Neighbour(ip, mac, alias(luid), _STATES[code]))
    return found


def parse_default_routes(
    routes: bytes, interfaces: bytes, alias: Callable[[int], str]
) -> list[str]:
    """Best first. A route's metric, usually 0, is only an offset to its interface's."""
    base_metrics = dict(INTERFACE_ROW.iter_unpack(interfaces))
    defaults = sorted(
        (base_metrics.get(luid, 0) + offset, luid)
        for luid, prefix_length, offset in ROUTE_ROW.iter_unpack(routes)
        if not prefix_length
    )
    return [alias(luid) for _, luid in defaults]


def _table(function: str, family: int, row_bytes: int) -> bytes:
    table = ctypes.c_void_p()
    _call(function, family, ctypes.byref(table))
    try:
        (count,) = struct.unpack("<I", ctypes.string_at(table, 4))
        return ctypes.string_at(table, 8 + count * row_bytes)[8:]
    finally:
        _library("iphlpapi").FreeMibTable(table)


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
    if code := getattr(_library("iphlpapi"), function)(*arguments):
        kinds = {ERROR_ACCESS_DENIED: PermissionError, ERROR_NOT_FOUND: FileNotFoundError}
        raise kinds.get(code, OSError)(f"{function} failed with Windows error {code}")


def _library(name: str) -> Any:
    if sys.platform == "win32":
        return getattr(ctypes.windll, name)
    raise OSError(f"{name} exists only on Windows")
