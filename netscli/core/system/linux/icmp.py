"""ICMP on Linux: raw and ping sockets, the error queue, and packet sockets."""

import os
import socket
import struct
import sys
import time
from contextlib import suppress
from ipaddress import IPv6Address
from pathlib import Path

from netscli.core import clock
from netscli.core.system.fallback import icmp as fallback
from netscli.core.system.icmp_types import QueuedError, ReceivedPacket

assert sys.platform == "linux"

TRACE_PROTOCOLS = ("icmp", "udp", "tcp")
SWEEPS_WITHOUT_ICMPLIB = True
RESOLVES_NEIGHBOURS = False
MAY_HIDE_NEIGHBOURS = False

SO_TIMESTAMP = 29
IP_MTU_DISCOVER, IP_RECVERR, IP_RECVTTL = 10, 11, 12
IPV6_MTU_DISCOVER, IPV6_RECVERR = 23, 25
PMTUDISC_DONT, PMTUDISC_PROBE = 0, 3
ORIGIN_ICMP, ORIGIN_ICMP6 = 2, 3
IFA_F_DADFAILED = 0x08
_TIMEVAL = struct.Struct("ll")

echo_api = fallback.echo_api
resolve_neighbour = fallback.resolve_neighbour


def open_error_listener(family: int, protocol: int) -> socket.socket | None:
    """A socket that hears every ICMP error. Without one, each socket's error queue has its own."""
    with suppress(PermissionError):
        return socket.socket(family, socket.SOCK_RAW, protocol)
    return None


def open_packet_socket() -> socket.socket:
    return socket.socket(socket.AF_PACKET, socket.SOCK_DGRAM, 0)


def forbid_fragments(sock: socket.socket) -> bool:
    """Set Don't Fragment, and ignore the path MTU that the kernel has cached."""
    if sock.family == socket.AF_INET6:
        sock.setsockopt(socket.IPPROTO_IPV6, IPV6_MTU_DISCOVER, PMTUDISC_PROBE)
    else:
        sock.setsockopt(socket.IPPROTO_IP, IP_MTU_DISCOVER, PMTUDISC_PROBE)
    return True


def allow_fragments(sock: socket.socket) -> None:
    """Linux sets Don't Fragment on any IPv4 packet that fits the MTU that it knows of."""
    if sock.family == socket.AF_INET:
        sock.setsockopt(socket.IPPROTO_IP, IP_MTU_DISCOVER, PMTUDISC_DONT)


def ask_for_arrival_details(sock: socket.socket) -> None:
    sock.setsockopt(socket.SOL_SOCKET, SO_TIMESTAMP, 1)
    if sock.family == socket.AF_INET:
        sock.setsockopt(socket.IPPROTO_IP, IP_RECVTTL, 1)
    elif sock.family == socket.AF_INET6:
        sock.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_RECVHOPLIMIT, 1)


def read(sock: socket.socket) -> ReceivedPacket:
    data, ancillary, _, sender = sock.recvmsg(2048, 256)
    arrival = ReceivedPacket(data, sender, clock.monotonic())
    for level, option, value in ancillary:
        if (level, option) == (socket.SOL_SOCKET, SO_TIMESTAMP):
            arrival.at -= _age_s(value)
        elif option in (socket.IP_TTL, socket.IPV6_HOPLIMIT):
            arrival.ttl = int.from_bytes(value, sys.byteorder)
    return arrival


def ask_for_errors(sock: socket.SocketType) -> None:
    """Queue ICMP errors on the socket. This also makes `send` report a full neighbour table."""
    if sock.family == socket.AF_INET6:
        sock.setsockopt(socket.IPPROTO_IPV6, IPV6_RECVERR, 1)
    else:
        sock.setsockopt(socket.IPPROTO_IP, IP_RECVERR, 1)


def queued_error(sock: socket.SocketType) -> QueuedError | None:
    try:
        payload, ancillary, _, _ = sock.recvmsg(128, 256, socket.MSG_ERRQUEUE)
    except BlockingIOError:
        return None
    age_s = 0.0
    for level, option, data in ancillary:
        if (level, option) == (socket.SOL_SOCKET, SO_TIMESTAMP):  # It comes before the error.
            age_s = _age_s(data)
        elif option in (IP_RECVERR, IPV6_RECVERR):
            origin, kind, code, mtu = struct.unpack_from("=4xBBBxI", data)
            if origin in (ORIGIN_ICMP, ORIGIN_ICMP6):
                ipv6 = origin == ORIGIN_ICMP6
                # The sender's sockaddr follows the 16-byte sock_extended_err.
                sender = socket.inet_ntop(sock.family, data[24:40] if ipv6 else data[20:24])
                return QueuedError(kind, code, ipv6, sender, payload, mtu, age_s)
    return None


def duplicate_addresses(interface: str) -> list[IPv6Address]:
    """The interface's IPv6 addresses that failed duplicate address detection."""
    rows = map(bytes.split, Path("/proc/net/if_inet6").read_bytes().splitlines())
    return [
        IPv6Address(int(address, 16))
        for address, *_, flags, name in rows
        if os.fsdecode(name) == interface and int(flags, 16) & IFA_F_DADFAILED
    ]


def _age_s(timeval: bytes) -> float:
    seconds, microseconds = _TIMEVAL.unpack(timeval)
    return max(0.0, time.time() - float(seconds) - float(microseconds) / 1e6)
