"""Tunnel headers: what each carries, and where that begins."""

import struct
from collections.abc import Callable

from netscli.core.capture.links import Next, bare_ip

BRIDGED = 0x6558  # An Ethernet frame.
ERSPAN_2, ERSPAN_3 = 0x88BE, 0x22EB
GRE_NUMBERED = 0x1000
GTP_USER_DATA = 255


def gre(data: bytes, at: int) -> Next:
    flags, kind = struct.unpack_from("!HH", data, at)
    at += 4 + 4 * (flags & 0xB000).bit_count()  # Checksum, key and number each add four bytes.
    if flags & 0x4007:
        return None, at
    if kind == ERSPAN_2:  # Type I has the same number, and no header.
        return BRIDGED, at + (8 if flags & GRE_NUMBERED else 0)
    if kind == ERSPAN_3:
        return BRIDGED, at + (20 if data[at + 11] & 1 else 12)
    return kind, at


def _vxlan(data: bytes, at: int) -> Next:
    return BRIDGED if data[at] & 0x7F == 0x08 and not data[at + 7] else None, at + 8


def _geneve(data: bytes, at: int) -> Next:
    words, kind = struct.unpack_from("!BxH", data, at)
    return BRIDGED if words < 64 and kind == BRIDGED else None, at + 8 + 4 * words


def _gtp(data: bytes, at: int) -> Next:
    flags = data[at]
    if flags >> 4 != 3 or data[at + 1] != GTP_USER_DATA:
        return None, at
    at += 12 if flags & 7 else 8
    while flags & 4 and data[at - 1]:  # Each extension ends with the type of the next.
        at += 4 * max(data[at], 1)
    return bare_ip(data, at)


# By destination port. 8472 is where Linux puts VXLAN unless told otherwise.
OVER_UDP: dict[int | None, Callable[[bytes, int], Next]] = {
    4789: _vxlan,
    8472: _vxlan,
    6081: _geneve,
    2152: _gtp,
}
