"""ICMP echo requests and replies, as bytes."""

import socket
import struct

from msgspec import Struct

from netscli.core.protocols import icmp_unreachable

ECHO_REQUEST_V4, ECHO_REPLY_V4, ECHO_REQUEST_V6, ECHO_REPLY_V6 = 8, 0, 128, 129
ICMPV6 = 58
TOKEN_BYTES = 12
_HEADER = struct.Struct("!BBHHH")


class Echo(Struct, frozen=True):
    """An echo reply, or an error that quotes an echo request."""

    identifier: int
    sequence: int
    payload: bytes
    ttl: int | None = None
    error: str | None = None
    mtu: int | None = None


def checksum(data: bytes) -> int:
    """The Internet checksum. Folding carries into 16 bits is the same as reducing by 0xFFFF."""
    return -int.from_bytes(data + b"\0" * (len(data) % 2)) % 0xFFFF


def echo_request(identifier: int, sequence: int, payload: bytes, *, ipv6: bool) -> bytes:
    kind = ECHO_REQUEST_V6 if ipv6 else ECHO_REQUEST_V4
    unsummed = _HEADER.pack(kind, 0, 0, identifier, sequence) + payload
    # The kernel fills in the IPv6 checksum, which covers the addresses.
    total = 0 if ipv6 else checksum(unsummed)
    return _HEADER.pack(kind, 0, total, identifier, sequence) + payload


def parse_echo(packet: bytes, *, ipv6: bool) -> Echo | None:
    ttl = None
    # Raw IPv4 sockets, and ping sockets on macOS, keep the IP header.
    if not ipv6 and len(packet) >= 20 and packet[0] >> 4 == 4:
        ttl, packet = packet[8], packet[(packet[0] & 0xF) * 4 :]
    if len(packet) < _HEADER.size:
        return None
    kind, code, _, identifier, sequence = _HEADER.unpack_from(packet)
    body = packet[_HEADER.size :]
    if kind == (ECHO_REPLY_V6 if ipv6 else ECHO_REPLY_V4):
        return Echo(identifier, sequence, body, ttl)
    reason = icmp_unreachable.reason_for(kind, code, ipv6=ipv6)
    if reason and body:
        mtu = int.from_bytes(packet[4 if ipv6 else 6 : 8])
        quote = body[40 if ipv6 else (body[0] & 0xF) * 4 :]
        return quoted_request(quote, reason, mtu if reason == icmp_unreachable.TOO_BIG else None)
    return None


def quoted_request(quote: bytes, reason: str, mtu: int | None = None) -> Echo | None:
    if len(quote) < _HEADER.size or quote[0] not in (ECHO_REQUEST_V4, ECHO_REQUEST_V6):
        return None
    *_, identifier, sequence = _HEADER.unpack_from(quote)
    return Echo(identifier, sequence, quote[_HEADER.size :], error=reason, mtu=mtu or None)


def open_socket(family: socket.AddressFamily) -> socket.socket:
    protocol = ICMPV6 if family == socket.AF_INET6 else socket.IPPROTO_ICMP
    try:
        return socket.socket(family, socket.SOCK_RAW, protocol)
    except PermissionError:
        return socket.socket(family, socket.SOCK_DGRAM, protocol)
