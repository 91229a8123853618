"""Interfaces, neighbours and routes on Linux, read through netlink and /sys."""

import errno
import os
import socket
import struct
from array import array
from collections.abc import Iterator
from importlib import import_module
from ipaddress import IPv4Interface, IPv6Interface, ip_address
from pathlib import Path

from netscli.core.system.link import LinkEntry
from netscli.core.system.neighbour import Neighbour, NeighbourState, unicast_mac
from netscli.core.system.route import Route, RouteKind

AF_NETLINK, NETLINK_ROUTE = 16, 0
RTM_NEWNEIGH, RTM_DELNEIGH, RTM_GETNEIGH, RTM_GETNEIGHTBL = 28, 29, 30, 66
NLMSG_ERROR, NLMSG_DONE, NLM_F_REQUEST_DUMP = 2, 3, 0x301
NLM_F_REQUEST_ACK, NLM_F_CREATE_OR_REPLACE = 0x5, 0x500
NDA_DST, NDA_LLADDR = 1, 2
NDTA_THRESH3, NDTA_CONFIG = 4, 5
NUD_NOARP, NUD_PERMANENT = 0x40, 0x80
RTM_GETROUTE = 26
RTM_F_CLONED, RTM_F_LOOKUP_TABLE, RTM_F_FIB_MATCH = 0x200, 0x1000, 0x2000
RTA_DST, RTA_OIF, RTA_GATEWAY, RTA_PRIORITY, RTA_PREFSRC = 1, 4, 5, 6, 7
RTA_METRICS, RTA_MULTIPATH, RTA_TABLE, RTA_VIA = 8, 9, 15, 18
RTAX_MTU = 2
RTM_GETLINK, IFLA_ADDRESS, IFLA_IFNAME, IFLA_MTU, IFLA_CARRIER_CHANGES = 18, 1, 3, 4, 35
IFF_RUNNING, IFF_LOWER_UP = 0x40, 0x10000
RTM_GETADDR, IFA_ADDRESS, IFA_LOCAL, IFA_CACHEINFO, IFA_F_PERMANENT = 22, 1, 2, 6, 0x80
SIOCETHTOOL, ETHTOOL_GSET = 0x8946, 1

_NETLINK_HEADER = struct.Struct("=IHHII")
_NEIGHBOUR_HEADER = struct.Struct("=BxxxiHBB")
_ROUTE_HEADER = struct.Struct("=BBxxBxxBI")  # Family, prefix length, table, type, flags.
_LINK_HEADER = struct.Struct("=4xiI4x")  # Interface, flags.
_ADDRESS_HEADER = struct.Struct("=BBBxI")  # Family, prefix length, flags, interface.
_NEXT_HOP_HEADER = struct.Struct("=HxxI")  # Length, interface.
_ETHTOOL_SETTINGS = struct.Struct("=12xH14xh14x")  # ethtool_cmd: the two halves of the speed.
_LINK_FLAGS = {0x1: "up", 0x8: "loopback", 0x10: "pointopoint", 0x80: "noarp", 0x1000: "multicast"}
_TABLES = {253: "default", 254: "main", 255: "local"}
_ROUTE_KINDS: dict[int, RouteKind] = {
    1: "unicast",
    2: "local",
    3: "unicast",  # Broadcast and anycast, which only the local table holds.
    4: "local",
    6: "blackhole",
    7: "unreachable",
    8: "prohibit",
    9: "throw",
}
# What a lookup gives for no route, and for an unreachable, prohibit or blackhole one.
_NO_ROUTE_ERRORS = (errno.ENETUNREACH, errno.EHOSTUNREACH, errno.EACCES, errno.EINVAL)
_STATES: dict[int, NeighbourState] = {
    0x02: "reachable",
    0x04: "stale",
    0x08: "stale",  # DELAY and PROBE: stale, and being checked.
    0x10: "stale",
    NUD_PERMANENT: "permanent",
}


def neighbours() -> list[Neighbour]:
    names = dict(socket.if_nameindex())
    found = []
    for message in _netlink_request(RTM_GETNEIGH, bytes(_NEIGHBOUR_HEADER.size)):
        family, index, state, _, _ = _NEIGHBOUR_HEADER.unpack_from(message)
        if family not in (socket.AF_INET, socket.AF_INET6) or state & NUD_NOARP:
            continue
        fields = _attributes(message, _NEIGHBOUR_HEADER.size)
        mac = unicast_mac(fields.get(NDA_LLADDR, b"")) if state in _STATES else None
        ip = socket.inet_ntop(family, fields[NDA_DST])
        interface = names.get(index, str(index))
        found.append(Neighbour(ip, mac, interface, _STATES.get(state, "unresolved")))
    return found


def add_neighbour(ip: str, mac: bytes, interface: str) -> None:
    request = _neighbour_request(ip, interface) + _attribute(NDA_LLADDR, mac)
    list(_netlink_request(RTM_NEWNEIGH, request, NLM_F_REQUEST_ACK | NLM_F_CREATE_OR_REPLACE))


def delete_neighbour(ip: str, interface: str) -> None:
    list(_netlink_request(RTM_DELNEIGH, _neighbour_request(ip, interface), NLM_F_REQUEST_ACK))


def neighbour_room() -> int:
    """How many more IPv4 entries fit. The table is shared by every namespace on the machine."""
    for message in _netlink_request(RTM_GETNEIGHTBL, struct.pack("=Bxxx", socket.AF_INET)):
        fields = _attributes(message, 4)
        if NDTA_CONFIG in fields:
            (limit,) = struct.unpack("=I", fields[NDTA_THRESH3])
            (entries,) = struct.unpack_from("=I", fields[NDTA_CONFIG], 4)
            return int(limit - entries)
    return 0


def routes(*, only_default: bool = False) -> list[Route]:
    names = dict(socket.if_nameindex())
    found: list[Route] = []
    for message in _netlink_request(RTM_GETROUTE, bytes(_ROUTE_HEADER.size)):
        _, prefix_length, _, _, flags = _ROUTE_HEADER.unpack_from(message)
        if not (flags & RTM_F_CLONED or (only_default and prefix_length)):
            found += _parse_route(message, names)
    return [route for route in found if route.table != "local"]


def route_to(ip: str, interface: str | None) -> Route | None:
    names = dict(socket.if_nameindex())
    address = ip_address(ip)
    family = socket.AF_INET6 if address.version == 6 else socket.AF_INET
    attributes = _attribute(RTA_DST, address.packed)
    if interface:
        attributes += _attribute(RTA_OIF, struct.pack("=I", interface_index(interface)))

    def look_up(flags: int) -> Route | None:
        header = _ROUTE_HEADER.pack(family, address.max_prefixlen, 0, 0, flags)
        try:
            message, *_ = _netlink_request(RTM_GETROUTE, header + attributes, NLM_F_REQUEST_ACK)
        except OSError as error:
            if error.errno in _NO_ROUTE_ERRORS:
                return None
            raise
        return next(_parse_route(message, names), None)

    # The first answer has the next hop and source; the second, the entry that they came from.
    chosen = look_up(RTM_F_LOOKUP_TABLE)
    if chosen and (entry := look_up(RTM_F_FIB_MATCH)):
        chosen.destination, chosen.metric, chosen.mtu = entry.destination, entry.metric, entry.mtu
    return chosen


def _parse_route(message: bytes, names: dict[int, str]) -> Iterator[Route]:
    """The routes in one message: a multipath route gives one for each next hop."""
    family, prefix_length, table, kind, _ = _ROUTE_HEADER.unpack_from(message)
    if family not in (socket.AF_INET, socket.AF_INET6) or kind not in _ROUTE_KINDS:
        return
    fields = _attributes(message, _ROUTE_HEADER.size)
    network = _address(fields.get(RTA_DST, bytes(4 if family == socket.AF_INET else 16)))
    table = _number(fields, RTA_TABLE) or table
    for index, hop in _next_hops(fields):
        yield Route(
            destination=f"{network}/{prefix_length}",
            gateway=_address(hop.get(RTA_GATEWAY) or hop.get(RTA_VIA, b"")[2:]),
            interface=names.get(index),
            source=_address(fields.get(RTA_PREFSRC, b"")),
            metric=_number(fields, RTA_PRIORITY),
            table=_TABLES.get(table, str(table)),
            mtu=_number(_attributes(fields.get(RTA_METRICS, b""), 0), RTAX_MTU) or None,
            kind=_ROUTE_KINDS[kind],
        )


def _next_hops(fields: dict[int, bytes]) -> Iterator[tuple[int, dict[int, bytes]]]:
    if not (several := fields.get(RTA_MULTIPATH)):
        yield _number(fields, RTA_OIF), fields
    while several:
        length, index = _NEXT_HOP_HEADER.unpack_from(several)
        yield index, _attributes(several[:length], _NEXT_HOP_HEADER.size)
        several = several[length:]


def _address(packed: bytes) -> str | None:
    family = socket.AF_INET if len(packed) == 4 else socket.AF_INET6
    return socket.inet_ntop(family, packed) if packed else None


def _number(fields: dict[int, bytes], kind: int) -> int:
    return int(struct.unpack("=I", fields.get(kind, bytes(4)))[0])


def interface_index(name: str) -> int:
    return socket.if_nametoindex(name)


def link_state(name: str) -> tuple[bool, int | None]:
    """Whether it has a carrier, and how often that has changed."""
    request = _LINK_HEADER.pack(interface_index(name), 0)
    message, *_ = _netlink_request(RTM_GETLINK, request, NLM_F_REQUEST_ACK)
    _, flags = _LINK_HEADER.unpack_from(message)
    fields = _attributes(message, _LINK_HEADER.size)
    changes = _number(fields, IFLA_CARRIER_CHANGES) if IFLA_CARRIER_CHANGES in fields else None
    return bool(flags & IFF_RUNNING and flags & IFF_LOWER_UP), changes


def links() -> list[LinkEntry]:
    found = {}
    with socket.socket(AF_NETLINK, socket.SOCK_RAW, NETLINK_ROUTE) as any_socket:
        for message in _netlink_request(RTM_GETLINK, bytes(_LINK_HEADER.size)):
            index, flags = _LINK_HEADER.unpack_from(message)
            fields = _attributes(message, _LINK_HEADER.size)
            name = fields[IFLA_IFNAME].rstrip(b"\0")
            found[index] = LinkEntry(
                name=os.fsdecode(name),
                mac=unicast_mac(fields.get(IFLA_ADDRESS, b"")),
                is_up=bool(flags & IFF_RUNNING),
                flags=[word for bit, word in _LINK_FLAGS.items() if flags & bit],
                mtu=_number(fields, IFLA_MTU) or None,
                speed_mbps=_speed_mbps(any_socket, name),
            )
    for message in _netlink_request(RTM_GETADDR, bytes(_ADDRESS_HEADER.size)):
        family, prefix_length, _, index = _ADDRESS_HEADER.unpack_from(message)
        fields = _attributes(message, _ADDRESS_HEADER.size)
        # On a point-to-point link, IFA_ADDRESS is the other end's.
        address = fields.get(IFA_LOCAL) or fields.get(IFA_ADDRESS), prefix_length
        if index in found and family == socket.AF_INET:
            found[index].ipv4.append(IPv4Interface(address))
        elif index in found and family == socket.AF_INET6:
            found[index].ipv6.append(IPv6Interface(address))
    return list(found.values())


def _speed_mbps(sock: socket.socket, name: bytes) -> int | None:
    fcntl = import_module("fcntl")  # This file is type-checked for Windows too.
    settings = array("B", struct.pack("=I", ETHTOOL_GSET).ljust(_ETHTOOL_SETTINGS.size, b"\0"))
    try:
        fcntl.ioctl(sock, SIOCETHTOOL, struct.pack("16sP16x", name, settings.buffer_info()[0]))
    except OSError:  # Loopback, Wi-Fi and most tunnels have none.
        return None
    low, high = _ETHTOOL_SETTINGS.unpack(settings)
    return max(high << 16 | low, 0) or None  # Unknown is -1.


def leases(interface: str) -> dict[str, int]:
    """Seconds left for each address that has a lifetime, as those from DHCP do."""
    leased, wanted = {}, interface_index(interface)
    for message in _netlink_request(RTM_GETADDR, _ADDRESS_HEADER.pack(socket.AF_INET, 0, 0, 0)):
        _, _, flags, index = _ADDRESS_HEADER.unpack_from(message)
        if index == wanted and not flags & IFA_F_PERMANENT:
            fields = _attributes(message, _ADDRESS_HEADER.size)
            _, valid_s = struct.unpack_from("=II", fields[IFA_CACHEINFO])
            leased[socket.inet_ntoa(fields[IFA_LOCAL])] = valid_s
    return leased


def is_wireless(name: str) -> bool:
    return Path("/sys/class/net", name, "phy80211").exists()


def _neighbour_request(ip: str, interface: str) -> bytes:
    family = socket.AF_INET6 if ":" in ip else socket.AF_INET
    header = _NEIGHBOUR_HEADER.pack(family, interface_index(interface), NUD_PERMANENT, 0, 0)
    return header + _attribute(NDA_DST, ip_address(ip).packed)


def _attribute(kind: int, value: bytes) -> bytes:
    return struct.pack("=HH", 4 + len(value), kind) + value + bytes(-len(value) % 4)


def _netlink_request(
    request_type: int, request: bytes, flags: int = NLM_F_REQUEST_DUMP
) -> Iterator[bytes]:
    size = _NETLINK_HEADER.size
    with socket.socket(AF_NETLINK, socket.SOCK_RAW, NETLINK_ROUTE) as netlink:
        header = _NETLINK_HEADER.pack(size + len(request), request_type, flags, 1, 0)
        netlink.send(header + request)
        while data := netlink.recv(65_536):
            offset = 0
            while offset < len(data):
                length, kind, *_ = _NETLINK_HEADER.unpack_from(data, offset)
                if kind == NLMSG_DONE:
                    return
                if kind == NLMSG_ERROR:
                    (code,) = struct.unpack_from("=i", data, offset + size)
                    if not code:  # An acknowledgement.
                        return
                    raise OSError(-code, os.strerror(-code))
                yield data[offset + size : offset + length]
                offset += (length + 3) & ~3


def _attributes(message: bytes, offset: int) -> dict[int, bytes]:
    fields = {}
    while offset + 4 <= len(message):
        length, kind = struct.unpack_from("=HH", message, offset)
        fields[kind] = message[offset + 4 : offset + length]
        offset += max(4, (length + 3) & ~3)
    return fields
