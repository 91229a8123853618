"""Link layers other than Ethernet and Linux's: what each carries, and where that begins."""

import struct
from collections.abc import Callable

from netscli.core.capture.file import LINKTYPE_RADIOTAP, LINKTYPE_RAW

# An EtherType, or None for something that is not decoded, and its place in the packet.
Next = tuple[int | None, int]

IPV4, IPV6, MPLS_UNICAST = 0x0800, 0x86DD, 0x8847
IP_VERSIONS = {4: IPV4, 6: IPV6}
PPP_PROTOCOLS = {0x21: IPV4, 0x57: IPV6, 0x281: MPLS_UNICAST}
LOOPBACK_LINKS = (0, 108)  # BSD, macOS and Windows: an address family, then the packet.
RAW_LINKS = (LINKTYPE_RAW, 12, 14, 228, 229)
LINKTYPE_WIFI = 105
NFLOG_PAYLOAD = 9


def bare_ip(data: bytes, at: int) -> Next:
    """Systems number IPv6 differently, so go by the IP version."""
    return IP_VERSIONS.get(data[at] >> 4), at


def ppp(data: bytes, at: int) -> Next:
    at += 2 if data.startswith(b"\xff\x03", at) else 0
    size = 1 if data[at] & 1 else 2  # An odd first byte is a compressed protocol number.
    return PPP_PROTOCOLS.get(int.from_bytes(data[at : at + size])), at + size


def _cisco_hdlc(data: bytes) -> Next:
    return struct.unpack_from("!2xH", data)[0], 4


def _serial(data: bytes) -> Next:
    return _cisco_hdlc(data) if data[0] in (0x0F, 0x8F) else ppp(data, 0)


def _nflog(data: bytes) -> Next:
    # The writer's byte order: the first attribute's type is a small number.
    layout, at = "<HH" if data[6] else ">HH", 4
    while at < len(data):
        size, kind = struct.unpack_from(layout, data, at)
        if kind == NFLOG_PAYLOAD:
            return bare_ip(data, at + 4)
        at += max(size + -size % 4, 4)
    return None, at


# By LINKTYPE number: the protocol of a packet that holds nothing known, and its reader.
PLAIN_LINKS: dict[int, tuple[str, Callable[[bytes], Next]]] = {
    **dict.fromkeys(RAW_LINKS, ("Unknown", lambda data: bare_ip(data, 0))),
    **dict.fromkeys(LOOPBACK_LINKS, ("Unknown", lambda data: bare_ip(data, 4))),
    **dict.fromkeys((9, 50), ("PPP", _serial)),
    51: ("PPP", lambda data: ppp(data, 6)),
    104: ("HDLC", _cisco_hdlc),
    117: ("pflog", lambda data: bare_ip(data, data[0] + -data[0] % 4)),
    239: ("NFLOG", _nflog),
}

# Headers in front of another link layer. Each gives that layer's LINKTYPE number and its place.
WRAPPERS: dict[int, Callable[[bytes], tuple[int, ...]]] = {
    LINKTYPE_RADIOTAP: lambda data: (LINKTYPE_WIFI, *struct.unpack_from("<2xH", data)),
    119: lambda data: (LINKTYPE_WIFI, 144),  # Prism
    163: lambda data: (LINKTYPE_WIFI, *struct.unpack_from("!4xI", data)),  # AVS
    192: lambda data: struct.unpack_from("<2xHI", data)[::-1],  # PPI
    258: lambda data: struct.unpack_from("<I4xI", data)[::-1],  # Apple's PKTAP
}

WIFI_CONTROL, WIFI_DATA = 1, 2
WIFI_RETRY, WIFI_PROTECTED, WIFI_ORDER = 0x08, 0x40, 0x80
WIFI_QOS, WIFI_NO_BODY = 0x80, 0x40
# Where the source and destination lie, by the two bits that say "to" and "from" the access point.
WIFI_ADDRESSES = ((10, 4), (10, 16), (16, 4), (24, 16))


def wifi_addresses(data: bytes, at: int) -> tuple[bytes, bytes]:
    if data[at] >> 2 & 3 == WIFI_CONTROL:  # Some name only their receiver.
        return b"", struct.unpack_from("6s", data, at + 4)[0]
    source, destination = (
        struct.unpack_from("6s", data, at + place)[0] for place in WIFI_ADDRESSES[data[at + 1] & 3]
    )
    return source, destination


def wifi_body(data: bytes, at: int) -> Next:
    kind, flags = data[at], data[at + 1]
    if kind >> 2 & 3 != WIFI_DATA or kind & WIFI_NO_BODY or flags & WIFI_PROTECTED:
        return None, at
    at += 30 if flags & 3 == 3 else 24
    if kind & WIFI_QOS:
        aggregated = data[at] & 0x80  # Of several packets in one frame, the first is read.
        at += (6 if flags & WIFI_ORDER else 2) + (14 if aggregated else 0)
    for padding in (0, 2):  # Some drivers align the body.
        if data.startswith(b"\xaa\xaa\x03\0\0", at + padding):
            return struct.unpack_from("!H", data, at + padding + 6)[0], at + padding + 8
    return None, at
