"""The functions of `backend.icmp` that only one system can carry out."""

import errno
import socket
from ipaddress import IPv6Address

from netscli.core.system.icmp_types import EchoApi, QueuedError


def echo_api(family: int) -> EchoApi | None:
    """Only Windows has a system call that pings."""
    return None


def resolve_neighbour(ip: str, source: str) -> bytes | None:
    raise OSError(errno.EOPNOTSUPP, "this system has no call that resolves a neighbour")


def open_packet_socket() -> socket.socket:
    raise OSError(errno.EAFNOSUPPORT, "packet sockets exist only on Linux")


def allow_fragments(sock: socket.socket) -> None:
    """Only Linux sets Don't Fragment on an echo unasked."""


def ask_for_errors(sock: socket.SocketType) -> None:
    """Only Linux queues ICMP errors on the socket that provoked them."""


def queued_error(sock: socket.SocketType) -> QueuedError | None:
    return None


def duplicate_addresses(interface: str) -> list[IPv6Address]:
    raise OSError(errno.EOPNOTSUPP, "duplicate addresses are read only on Linux")
