"""ICMP on macOS, where anyone may open a datagram ICMP socket. Paths are in XNU's bsd/.

Such a socket is a raw one that may send only requests (netinet/ip_icmp.c, icmp_dgram_attach). So
it keeps the IPv4 header and our identifier, and hears every process's replies and errors.
"""

import socket
import struct
import sys
import time
from contextlib import suppress

from netscli.core import clock
from netscli.core.system.fallback import icmp as fallback
from netscli.core.system.icmp_types import ReceivedPacket

assert sys.platform != "win32"

TRACE_PROTOCOLS = ("icmp", "udp", "tcp")
SWEEPS_WITHOUT_ICMPLIB = False
RESOLVES_NEIGHBOURS = False
MAY_HIDE_NEIGHBOURS = True  # From macOS 26, `arp -an` can print nothing and succeed.

ICMPV6 = 58
SO_TIMESTAMP, SCM_TIMESTAMP = 0x400, 2
IP_DONTFRAG = 67 if sys.platform.startswith("freebsd") else 28
IPV6_RECVHOPLIMIT, IPV6_HOPLIMIT, IPV6_DONTFRAG = 37, 47, 62
_TIMEVAL = struct.Struct("li")  # The microseconds have 32 bits.

allow_fragments = fallback.allow_fragments
ask_for_errors = fallback.ask_for_errors
duplicate_addresses = fallback.duplicate_addresses
echo_api = fallback.echo_api
open_packet_socket = fallback.open_packet_socket
queued_error = fallback.queued_error
resolve_neighbour = fallback.resolve_neighbour


def open_error_listener(family: int, protocol: int) -> socket.socket | None:
    try:
        return socket.socket(family, socket.SOCK_RAW, protocol)
    except PermissionError:
        return socket.socket(family, socket.SOCK_DGRAM, protocol)


def forbid_fragments(sock: socket.socket) -> bool:
    """Set Don't Fragment. Returns False if the kernel will still fragment a large packet."""
    if (sock.type, sock.proto) == (socket.SOCK_DGRAM, ICMPV6):
        return False  # The option is for root alone (netinet6/icmp6.c, icmp6_dgram_ctloutput).
    try:
        if sock.family == socket.AF_INET6:
            sock.setsockopt(socket.IPPROTO_IPV6, IPV6_DONTFRAG, 1)
        else:
            sock.setsockopt(socket.IPPROTO_IP, IP_DONTFRAG, 1)
    except OSError:
        return False
    return True


def ask_for_arrival_details(sock: socket.socket) -> None:
    """Ask for timestamps and IPv6 hop limits. An IPv4 packet's TTL comes in its header."""
    with suppress(OSError):
        sock.setsockopt(socket.SOL_SOCKET, SO_TIMESTAMP, 1)
    if sock.family == socket.AF_INET6:
        with suppress(OSError):
            sock.setsockopt(socket.IPPROTO_IPV6, IPV6_RECVHOPLIMIT, 1)


def read(sock: socket.socket) -> ReceivedPacket:
    data, ancillary, _, sender = sock.recvmsg(2048, 256)
    arrival = ReceivedPacket(data, sender, clock.monotonic())
    for level, option, value in ancillary:
        if (level, option) == (socket.SOL_SOCKET, SCM_TIMESTAMP) and len(value) >= _TIMEVAL.size:
            seconds, microseconds = _TIMEVAL.unpack_from(value)
            arrival.at -= max(0.0, time.time() - seconds - microseconds / 1e6)
        elif (level, option) == (socket.IPPROTO_IPV6, IPV6_HOPLIMIT):
            arrival.ttl = int.from_bytes(value, sys.byteorder)
    return arrival
