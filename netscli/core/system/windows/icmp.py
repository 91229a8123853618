"""ICMP and ARP on Windows: the IP Helper API, which needs no administrator and blocks."""

import ctypes
import errno
import socket
import struct
from ipaddress import ip_address

from netscli.core import clock
from netscli.core.system.fallback import icmp as fallback
from netscli.core.system.icmp_types import (
    EchoApi,
    EchoRequest,
    EchoResult,
    ReceivedPacket,
)
from netscli.core.system.windows import tables
from netscli.core.system.windows.dll import last_error, library

TRACE_PROTOCOLS = ("icmp",)
SWEEPS_WITHOUT_ICMPLIB = False
RESOLVES_NEIGHBOURS = True
MAY_HIDE_NEIGHBOURS = True

INVALID_HANDLE = ctypes.c_void_p(-1).value
IP_FLAG_DF = 0x2
IP_SUCCESS, IP_DEST_HOST_UNREACHABLE, IP_PACKET_TOO_BIG, IP_REQ_TIMED_OUT = 0, 11003, 11009, 11010
ERROR_BAD_NET_NAME = 67
SPARE_REPLY_BYTES = 256  # For the reply's structure, an ICMP error and an IO_STATUS_BLOCK.
MATCHED_BYTES = 16  # Some hosts echo only the start of a payload.

# ICMP_ECHO_REPLY: address, status, milliseconds, and the TTL that follows the pointer to the data.
_REPLY_V4 = struct.Struct(f"<4sII{4 + struct.calcsize('P')}xB")
_REPLY_V6 = struct.Struct("<6x16s6xII")  # ICMPV6_ECHO_REPLY, which has no hop limit.
_OPTIONS = struct.Struct("BBBBP")  # IP_OPTION_INFORMATION: TTL, TOS, flags, and no IP options.
# The ICMP type and code behind each status. 11004 means one thing in IPv4 and another in IPv6.
_ERRORS_V4 = {
    11002: (3, 0),
    IP_DEST_HOST_UNREACHABLE: (3, 1),
    11004: (3, 2),
    11005: (3, 3),
    IP_PACKET_TOO_BIG: (3, 4),
    11012: (3, 5),
    11013: (11, 0),
    11014: (11, 1),
}
_ERRORS_V6 = {
    11002: (1, 0),
    IP_DEST_HOST_UNREACHABLE: (1, 3),
    11004: (1, 1),
    11005: (1, 4),
    IP_PACKET_TOO_BIG: (2, 0),
    11013: (3, 0),
    11014: (3, 1),
    11040: (1, 2),
    11041: (3, 0),
    11045: (1, 2),
}
_NO_ROUTE = errno.ENETUNREACH, "there is no route"
_NO_RESOURCES = errno.ENOBUFS, "Windows is short of resources"
_FAILURES = {
    5: (errno.EACCES, "access is denied"),
    8: _NO_RESOURCES,
    1214: (errno.EADDRNOTAVAIL, "the source address is not this machine's"),
    1231: _NO_ROUTE,
    1232: _NO_ROUTE,
    11002: _NO_ROUTE,
    11006: _NO_RESOURCES,
    11018: (errno.EINVAL, "Windows does not ping that address"),
    11050: (errno.EIO, "Windows reports a general failure, as when a firewall or VPN forbids it"),
}

allow_fragments = fallback.allow_fragments
ask_for_errors = fallback.ask_for_errors
duplicate_addresses = fallback.duplicate_addresses
open_packet_socket = fallback.open_packet_socket
queued_error = fallback.queued_error


def echo_api(family: int) -> EchoApi | None:
    """None if this Windows has no ICMP service for that family."""
    try:
        library("iphlpapi").IcmpCloseHandle(_open(ipv6=family == socket.AF_INET6))
    except OSError:
        return None
    return echo


def echo(request: EchoRequest) -> EchoResult | None:
    api, ipv6, payload = library("iphlpapi"), ":" in request.ip, request.payload
    reply = ctypes.create_string_buffer(len(payload) + SPARE_REPLY_BYTES)
    options = _OPTIONS.pack(request.ttl, 0, IP_FLAG_DF * request.dont_fragment, 0, 0)
    if ipv6:
        source_scope = request.scope_id if ip_address(request.source).is_link_local else 0
        send = api.Icmp6SendEcho2
        ends: tuple[object, object] = (
            tables.socket_address(request.source, source_scope),
            tables.socket_address(request.ip, request.scope_id),
        )
    else:  # IcmpSendEcho2 with a source address, which chooses the interface.
        send, ends = api.IcmpSendEcho2Ex, (_ip_addr(request.source), _ip_addr(request.ip))
    rest = (payload, len(payload), options, reply, len(reply), round(request.wait_s * 1000))
    handle = _open(ipv6=ipv6)
    try:
        sent_at = clock.monotonic()
        failure = 0 if send(handle, None, None, None, *ends, *rest) else last_error()
        took_s = clock.monotonic() - sent_at
    finally:
        api.IcmpCloseHandle(handle)
    return parse_reply(request, reply.raw, failure, took_s)


def parse_reply(
    request: EchoRequest, reply: bytes, failure: int, took_s: float
) -> EchoResult | None:
    """`failure` is the call's error code, which may itself be the status of an ICMP error."""
    ipv6 = ":" in request.ip
    address, status, milliseconds, *ttl = (_REPLY_V6 if ipv6 else _REPLY_V4).unpack_from(reply)
    if failure and failure != status:  # The buffer was not filled in.
        address, status = b"", failure
    error = (_ERRORS_V6 if ipv6 else _ERRORS_V4).get(status)
    if not any(address):
        if status in (IP_PACKET_TOO_BIG, IP_DEST_HOST_UNREACHABLE):
            return EchoResult(request.source, took_s, error)
    elif error:
        return EchoResult(str(ip_address(address)), took_s, error)
    elif status == IP_SUCCESS and request.payload[:MATCHED_BYTES] in reply:
        # Windows counts whole milliseconds, and our own figure includes the wait for a thread.
        rtt_s = min(took_s, (milliseconds + 1) / 1000)
        return EchoResult(str(ip_address(address)), rtt_s, None, ttl[0] if ttl else None)
    elif status not in _FAILURES:
        return None  # A message that says nothing of where the request got to.
    if status in (IP_SUCCESS, IP_REQ_TIMED_OUT):
        return None
    raise OSError(*_FAILURES.get(status, (errno.EIO, f"ping failed with Windows error {status}")))


def resolve_neighbour(ip: str, source: str) -> bytes | None:
    """The neighbour's MAC, perhaps from the table, or None after about 3 s of unanswered ARP."""
    if ":" in ip:
        raise OSError(errno.EAFNOSUPPORT, "SendARP is for IPv4")
    mac, length = ctypes.create_string_buffer(8), ctypes.c_ulong(8)
    send_arp = library("iphlpapi").SendARP
    code = send_arp(_ip_addr(ip), _ip_addr(source), mac, ctypes.byref(length))
    if code == ERROR_BAD_NET_NAME:
        return None
    if code:
        raise OSError(f"SendARP failed with Windows error {code}")
    return mac.raw[: length.value]


def open_error_listener(family: int, protocol: int) -> socket.socket | None:
    raise OSError(errno.EAFNOSUPPORT, "Windows offers no ICMP service for that kind of address")


def forbid_fragments(sock: socket.socket) -> bool:
    return False


def ask_for_arrival_details(sock: socket.socket) -> None:
    """On Windows, Python has no `recvmsg` with which to read timestamps and TTLs."""


def read(sock: socket.socket) -> ReceivedPacket:
    return ReceivedPacket(
        *sock.recvfrom(65_535), clock.monotonic()
    )  # A short buffer is an error here.


def _ip_addr(ip: str) -> ctypes.c_uint32:
    return ctypes.c_uint32.from_buffer_copy(socket.inet_aton(ip))


def _open(*, ipv6: bool) -> ctypes.c_void_p:
    api = library("iphlpapi")
    create = api.Icmp6CreateFile if ipv6 else api.IcmpCreateFile
    create.restype = ctypes.c_void_p
    if (handle := create()) in (None, INVALID_HANDLE):
        raise OSError(errno.EIO, f"the ICMP service gave Windows error {last_error()}")
    return ctypes.c_void_p(handle)
