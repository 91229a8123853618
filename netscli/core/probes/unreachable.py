"""The ICMP errors that a probe can provoke, and how Linux hands them to ordinary sockets."""

import socket
import struct
import sys

from msgspec import Struct

IP_RECVERR, IPV6_RECVERR = 11, 25
ORIGIN_ICMP, ORIGIN_ICMP6 = 2, 3

PORT_UNREACHABLE = "icmp-port-unreachable"
HOST_UNREACHABLE = "icmp-host-unreachable"
NET_UNREACHABLE = "icmp-net-unreachable"
PROHIBITED = "icmp-prohibited"

_V4_UNREACHABLE = {0: NET_UNREACHABLE, 1: HOST_UNREACHABLE, 3: PORT_UNREACHABLE}
_V4_UNREACHABLE |= dict.fromkeys((9, 10, 13), PROHIBITED)
_V6_UNREACHABLE = {0: NET_UNREACHABLE, 3: HOST_UNREACHABLE, 4: PORT_UNREACHABLE}
_V6_UNREACHABLE |= dict.fromkeys((1, 5, 6), PROHIBITED)


class IcmpError(Struct, frozen=True):
    reason: str
    sender: str
    quoted_payload: bytes = b""


def reason_for(kind: int, code: int, *, ipv6: bool) -> str | None:
    """None for a message that does not mean that the probe was stopped."""
    if kind == (1 if ipv6 else 3):
        return (_V6_UNREACHABLE if ipv6 else _V4_UNREACHABLE).get(code, "icmp-unreachable")
    return "icmp-time-exceeded" if kind == (3 if ipv6 else 11) else None


def ask_for_errors(sock: socket.SocketType) -> None:
    """Also makes Linux report a full neighbour table, which it otherwise hides from `send`."""
    if sys.platform == "linux":
        if sock.family == socket.AF_INET6:
            sock.setsockopt(socket.IPPROTO_IPV6, IPV6_RECVERR, 1)
        else:
            sock.setsockopt(socket.IPPROTO_IP, IP_RECVERR, 1)


def queued_error(sock: socket.SocketType) -> IcmpError | None:
    """The next ICMP error on the socket. Always None off Linux."""
    if sys.platform != "linux":
        return None
    try:
        payload, ancillary, _, _ = sock.recvmsg(128, 256, socket.MSG_ERRQUEUE)
    except BlockingIOError:
        return None
    for _, option, data in ancillary:
        if option in (IP_RECVERR, IPV6_RECVERR):
            origin, kind, code = struct.unpack_from("=4xBBB", data)
            ipv6 = origin == ORIGIN_ICMP6
            reason = reason_for(kind, code, ipv6=ipv6)
            if reason and origin in (ORIGIN_ICMP, ORIGIN_ICMP6):
                # The sender's sockaddr follows the 16-byte sock_extended_err.
                sender = socket.inet_ntop(sock.family, data[24:40] if ipv6 else data[20:24])
                return IcmpError(reason, sender, payload)
    return None
