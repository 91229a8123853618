"""Linux: netlink, /proc and /sys."""

import os
import socket
import struct
from collections.abc import Iterator
from ipaddress import ip_address
from pathlib import Path

from netscli.core.system.neighbour import Neighbour, NeighbourState, unicast_mac

RTM_NEWNEIGH, RTM_DELNEIGH, RTM_GETNEIGH, RTM_GETNEIGHTBL = 28, 29, 30, 66
NLMSG_ERROR, NLMSG_DONE, NLM_F_REQUEST_DUMP = 2, 3, 0x301
NLM_F_REQUEST_ACK, NLM_F_CREATE_OR_REPLACE = 0x5, 0x500
NDA_DST, NDA_LLADDR = 1, 2
NDTA_THRESH3, NDTA_CONFIG = 4, 5
NUD_NOARP, NUD_PERMANENT = 0x40, 0x80
RTF_UP, RTF_REJECT = 0x1, 0x200

_NETLINK_HEADER = struct.Struct("=IHHII")
_NEIGHBOUR_HEADER = struct.Struct("=BxxxiHBB")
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
    for message in _ask(RTM_GETNEIGH, bytes(_NEIGHBOUR_HEADER.size)):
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
    list(_ask(RTM_NEWNEIGH, request, NLM_F_REQUEST_ACK | NLM_F_CREATE_OR_REPLACE))


def delete_neighbour(ip: str, interface: str) -> None:
    list(_ask(RTM_DELNEIGH, _neighbour_request(ip, interface), NLM_F_REQUEST_ACK))


def neighbour_room() -> int:
    """How many more IPv4 entries fit. The table is shared by every namespace on the machine."""
    for message in _ask(RTM_GETNEIGHTBL, struct.pack("=Bxxx", socket.AF_INET)):
        fields = _attributes(message, 4)
        if NDTA_CONFIG in fields:
            (limit,) = struct.unpack("=I", fields[NDTA_THRESH3])
            (entries,) = struct.unpack_from("=I", fields[NDTA_CONFIG], 4)
            return int(limit - entries)
    return 0


def default_route_interfaces() -> list[str]:
    """Best first. Reads the main table, where a VPN leaves the physical default route."""
    defaults = []
    with Path("/proc/net/route").open() as routes:
        for name, _, _, flags, _, _, metric, mask, *_ in map(str.split, routes):
            if mask == "00000000" and int(flags, 16) & (RTF_UP | RTF_REJECT) == RTF_UP:
                defaults.append((int(metric), name))
    return [name for _, name in sorted(defaults)]


def interface_index(name: str) -> int:
    return socket.if_nametoindex(name)


def bind_to_interface(sock: socket.SocketType, name: str) -> None:
    sock.setsockopt(socket.SOL_SOCKET, socket.SO_BINDTODEVICE, os.fsencode(name))


def is_wireless(name: str) -> bool:
    return Path("/sys/class/net", name, "phy80211").exists()


def _neighbour_request(ip: str, interface: str) -> bytes:
    family = socket.AF_INET6 if ":" in ip else socket.AF_INET
    header = _NEIGHBOUR_HEADER.pack(family, interface_index(interface), NUD_PERMANENT, 0, 0)
    return header + _attribute(NDA_DST, ip_address(ip).packed)


def _attribute(kind: int, value: bytes) -> bytes:
    return struct.pack("=HH", 4 + len(value), kind) + value + bytes(-len(value) % 4)


def _ask(request_type: int, request: bytes, flags: int = NLM_F_REQUEST_DUMP) -> Iterator[bytes]:
    size = _NETLINK_HEADER.size
    with socket.socket(socket.AF_NETLINK, socket.SOCK_RAW, socket.NETLINK_ROUTE) as netlink:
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
