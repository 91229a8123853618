"""Reading a packet together with when it arrived, which may be well before we got to it."""

import socket
import struct
import sys
import time
from contextlib import suppress
from typing import Any

from msgspec import Struct

SO_TIMESTAMP = 29
IP_RECVTTL = 12
_TIMEVAL = struct.Struct("ll")


class Arrival(Struct, gc=False):
    data: bytes
    sender: Any
    at: float  # On the monotonic clock.
    ttl: int | None = None


def prepare(sock: socket.socket) -> None:
    sock.setblocking(False)
    with suppress(OSError):  # Some systems refuse a size that Linux would merely cap.
        sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2**20)
        sock.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 2**20)
    if sys.platform == "linux":
        sock.setsockopt(socket.SOL_SOCKET, SO_TIMESTAMP, 1)
        if sock.family == socket.AF_INET:
            sock.setsockopt(socket.IPPROTO_IP, IP_RECVTTL, 1)
        elif sock.family == socket.AF_INET6:
            sock.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_RECVHOPLIMIT, 1)


def read(sock: socket.socket) -> Arrival:
    """Raises BlockingIOError when nothing is waiting."""
    if sys.platform != "linux":
        return Arrival(*sock.recvfrom(65_535), time.monotonic())
    data, ancillary, _, sender = sock.recvmsg(2048, 256)
    arrival = Arrival(data, sender, time.monotonic())
    for level, option, value in ancillary:
        if (level, option) == (socket.SOL_SOCKET, SO_TIMESTAMP):
            seconds, microseconds = _TIMEVAL.unpack(value)
            arrival.at -= max(0.0, time.time() - seconds - microseconds / 1e6)
        elif option in (socket.IP_TTL, socket.IPV6_HOPLIMIT):
            arrival.ttl = int.from_bytes(value, sys.byteorder)
    return arrival
