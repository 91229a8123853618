"""The ICMP errors that a probe can provoke, and how Linux hands them to ordinary sockets."""

import socket
import struct
import sys
import time

from msgspec import Struct

from netscli.core.probes.arrival import SO_TIMESTAMP

IP_RECVERR, IPV6_RECVERR = 11, 25
ORIGIN_ICMP, ORIGIN_ICMP6 = 2, 3

PORT_UNREACHABLE = "icmp-port-unreachable"
HOST_UNREACHABLE = "icmp-host-unreachable"
NET_UNREACHABLE = "icmp-net-unreachable"
PROHIBITED = "icmp-prohibited"
TIME_EXCEEDED = "icmp-time-exceeded"
TOO_BIG = "icmp-too-big"

_V4_UNREACHABLE = {0: NET_UNREACHABLE, 1: HOST_UNREACHABLE, 3: PORT_UNREACHABLE}
_V4_UNREACHABLE |= dict.fromkeys((9, 10, 13), PROHIBITED)
_V6_UNREACHABLE = {0: NET_UNREACHABLE, 3: HOST_UNREACHABLE, 4: PORT_UNREACHABLE}
_V6_UNREACHABLE |= dict.fromkeys((1, 5, 6), PROHIBITED)


class IcmpError(Struct, frozen=True):
    reason: str
    sender: str
    quoted_payload: bytes = b""
    mtu: int | None = None  # Of the next link, if the packet was too big for it.
    age_s: float = 0.0  # How long it lay unread, on a socket that keeps timestamps.


def reason_for(kind: int, code: int, *, ipv6: bool) -> str | None:
    """None for a message that does not mean that the probe was stopped."""
    if (kind == 2) if ipv6 else (kind, code) == (3, 4):
        return TOO_BIG
    if kind == (1 if ipv6 else 3):
        return (_V6_UNREACHABLE if ipv6 else _V4_UNREACHABLE).get(code, "icmp-unreachable")
    return TIME_EXCEEDED if kind == (3 if ipv6 else 11) else None


def without_ip_header(packet: bytes, *, ipv6: bool) -> bytes:
    """Raw IPv4 sockets, and ping sockets on macOS, keep the IP header."""
    has_header = not ipv6 and len(packet) >= 20 and packet[0] >> 4 == 4
    return packet[(packet[0] & 0xF) * 4 :] if has_header else packet


def parse_error(
    message: bytes, sender: str, *, protocol: int, destination: bytes
) -> IcmpError | None:
    """An ICMP error about a packet of this protocol to this address, quoting from its header on."""
    ipv6, quote = len(destination) == 16, message[8:]
    if len(quote) < (48 if ipv6 else 28):
        return None
    reason = reason_for(message[0], message[1], ipv6=ipv6)
    about = (quote[6], quote[24:40]) if ipv6 else (quote[9], quote[16:20])
    if not reason or about != (protocol, destination):
        return None
    mtu = int.from_bytes(message[4 if ipv6 else 6 : 8]) if reason == TOO_BIG else None
    return IcmpError(reason, sender, quote[40 if ipv6 else (quote[0] & 0xF) * 4 :], mtu)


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
    age_s = 0.0
    for level, option, data in ancillary:
        if (level, option) == (socket.SOL_SOCKET, SO_TIMESTAMP):  # It comes before the error.
            seconds, microseconds = struct.unpack("ll", data)
            age_s = max(0.0, time.time() - seconds - microseconds / 1e6)
        elif option in (IP_RECVERR, IPV6_RECVERR):
            origin, kind, code, detail = struct.unpack_from("=4xBBBxI", data)
            ipv6 = origin == ORIGIN_ICMP6
            reason = reason_for(kind, code, ipv6=ipv6)
            if reason and origin in (ORIGIN_ICMP, ORIGIN_ICMP6):
                # The sender's sockaddr follows the 16-byte sock_extended_err.
                sender = socket.inet_ntop(sock.family, data[24:40] if ipv6 else data[20:24])
                mtu = detail if reason == TOO_BIG else None
                return IcmpError(reason, sender, payload, mtu, age_s)
    return None
