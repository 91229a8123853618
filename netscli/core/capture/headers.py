"""What a packet's headers say, from the link up to TCP, UDP, ICMP or ARP."""

import struct
from socket import AF_INET6, inet_ntoa, inet_ntop

from msgspec import Struct

from netscli.core.capture.file import LINKTYPE_ETHERNET, LINKTYPE_RAW

IPV4, ARP, REVERSE_ARP, IPV6, PPPOE, BRIDGED = 0x0800, 0x0806, 0x8035, 0x86DD, 0x8864, 0x6558
VLAN_TAGS, MPLS = (0x8100, 0x88A8, 0x9100), (0x8847, 0x8848)
LONGEST_802_3 = 1500  # A smaller EtherType is a length.
SNAP = b"\xaa\xaa\x03\0\0\0"
PPP_PROTOCOLS = {b"\x00\x21": IPV4, b"\x00\x57": IPV6}
IP_VERSIONS = {4: IPV4, 6: IPV6}
ICMP, TCP, UDP, FRAGMENT, GRE, AUTHENTICATION, ICMPV6 = 1, 6, 17, 44, 47, 51, 58
IPV6_OPTIONS = (0, 43, 60)
TUNNELS = {4: IPV4, 41: IPV6}

LINKTYPE_SLL, LINKTYPE_SLL2 = 113, 276
LOOPBACK_LINKS = (0, 108)  # BSD, macOS and Windows: an address family, then the packet.
RAW_LINKS = (LINKTYPE_RAW, 12, 14, 228, 229)
PPP_LINKS = (9, 50)
DECODED_LINKS = frozenset(
    (LINKTYPE_ETHERNET, LINKTYPE_SLL, LINKTYPE_SLL2, *LOOPBACK_LINKS, *RAW_LINKS, *PPP_LINKS)
)

_SHORT = struct.Struct("!H").unpack_from
_TWO_SHORTS = struct.Struct("!HH").unpack_from
_ETHERNET = struct.Struct("!6s6sH").unpack_from
_SLL = struct.Struct("!4xH8sH").unpack_from
_SLL2 = struct.Struct("!H9xB8s").unpack_from
_IPV4 = struct.Struct("!BxH2xHxB2x4s4s").unpack_from
_IPV6 = struct.Struct("!B3xHBx16s16s").unpack_from
_TCP = struct.Struct("!4xIIBBH4x").unpack_from


class Headers(Struct, gc=False):
    """A field is set only if the packet holds it. In a tunnel, the innermost packet counts."""

    protocol: str = "Unknown"
    source: str = ""
    destination: str = ""
    malformed: bool = False
    ethernet_source: str | None = None
    ethernet_destination: str | None = None
    vlans: tuple[int, ...] = ()
    ether_type: int | None = None
    ip_protocol: int | None = None
    fragment_offset: int = 0
    source_port: int | None = None
    destination_port: int | None = None
    tcp_flags: int | None = None
    sequence: int = 0
    acknowledgement: int = 0
    window: int = 0
    icmp_type: int | None = None
    icmp_code: int | None = None
    arp_operation: int | None = None
    arp_sender_mac: str | None = None
    payload_at: int = 0
    payload_length: int = 0  # As sent, which may be more than was captured.


def dissect(link_type: int, length: int, data: bytes) -> Headers:
    found = Headers()
    try:
        kind, at = _link(found, link_type, data)
        while kind is not None:  # Every step moves forward, so the data's end ends this.
            kind, at = _step(found, kind, data, at, length)
    except (struct.error, IndexError, ValueError):
        found.malformed = True
    return found


def _link(found: Headers, link_type: int, data: bytes) -> tuple[int | None, int]:
    if link_type == LINKTYPE_ETHERNET:
        return _ethernet(found, data, 0)
    if link_type in (LINKTYPE_SLL, LINKTYPE_SLL2):
        if link_type == LINKTYPE_SLL:
            (size, address, kind), at = _SLL(data), 16
        else:
            (kind, size, address), at = _SLL2(data), 20
        found.protocol, found.source = "SLL", address[:size].hex(":").upper()
        found.ether_type = kind
        return kind, at
    if link_type in PPP_LINKS:
        found.protocol, at = "PPP", 2 if data.startswith(b"\xff\x03") else 0
        return PPP_PROTOCOLS.get(data[at : at + 2]), at + 2
    if link_type in DECODED_LINKS:  # Systems number IPv6 differently, so go by the IP version.
        at = 4 if link_type in LOOPBACK_LINKS else 0
        return IP_VERSIONS.get(data[at] >> 4), at
    return None, 0


def _ethernet(found: Headers, data: bytes, at: int) -> tuple[int, int]:
    destination, source, kind = _ETHERNET(data, at)
    found.source = found.ethernet_source = source.hex(":").upper()
    found.destination = found.ethernet_destination = destination.hex(":").upper()
    found.protocol, found.ether_type = "Ethernet", kind
    return kind, at + 14


def _step(found: Headers, kind: int, data: bytes, at: int, length: int) -> tuple[int | None, int]:
    """Read the header with this EtherType, and give the type and place of the next."""
    if kind == IPV4:
        return _ipv4(found, data, at, length)
    if kind == IPV6:
        return _ipv6(found, data, at, length)
    if kind in VLAN_TAGS:
        tag, found.ether_type = _TWO_SHORTS(data, at)
        found.vlans = (*found.vlans[:7], tag & 0xFFF)
        return found.ether_type, at + 4
    if kind == BRIDGED:
        return _ethernet(found, data, at)
    if kind == PPPOE:
        return PPP_PROTOCOLS.get(data[at + 6 : at + 8]), at + 8
    if kind in MPLS:
        return IP_VERSIONS.get(data[at + 4] >> 4) if data[at + 2] & 1 else kind, at + 4
    if kind <= LONGEST_802_3 and data.startswith(SNAP, at):
        return _SHORT(data, at + 6)[0], at + 8
    if kind in (ARP, REVERSE_ARP):
        _arp(found, data, at)
    return None, at


def _arp(found: Headers, data: bytes, at: int) -> None:
    kind, mac_size, ip_size, operation = struct.unpack_from("!2xHBBH", data, at)
    if (kind, mac_size, ip_size) == (IPV4, 6, 4):
        mac, sender, target = struct.unpack_from("6s4s6x4s", data, at + 8)
        found.source, found.destination = inet_ntoa(sender), inet_ntoa(target)
        found.arp_sender_mac = mac.hex(":").upper()
    found.protocol, found.arp_operation = "ARP", operation


def _ipv4(found: Headers, data: bytes, at: int, length: int) -> tuple[int | None, int]:
    first, size, fragment, protocol, source, destination = _IPV4(data, at)
    if not 0x45 <= first <= 0x4F:
        raise ValueError("not an IPv4 header")
    found.source, found.destination = inet_ntoa(source), inet_ntoa(destination)
    found.protocol, found.fragment_offset = "IPv4", (fragment & 0x1FFF) * 8
    end = at + size if size else length  # Zero where the network card fills it in.
    return _inside_ip(found, protocol, data, at + (first & 15) * 4, end)


def _ipv6(found: Headers, data: bytes, at: int, length: int) -> tuple[int | None, int]:
    first, size, protocol, source, destination = _IPV6(data, at)
    if first >> 4 != 6:
        raise ValueError("not an IPv6 header")
    found.source, found.destination = inet_ntop(AF_INET6, source), inet_ntop(AF_INET6, destination)
    found.protocol = "IPv6"
    return _inside_ip(found, protocol, data, at + 40, at + 40 + size if size else length)


def _inside_ip(
    found: Headers, protocol: int, data: bytes, at: int, end: int
) -> tuple[int | None, int]:
    while protocol != TCP and not found.fragment_offset:
        if protocol == AUTHENTICATION:
            size = (data[at + 1] + 2) * 4
        elif found.protocol == "IPv6" and protocol in IPV6_OPTIONS:
            size = (data[at + 1] + 1) * 8
        elif found.protocol == "IPv6" and protocol == FRAGMENT:
            size, found.fragment_offset = 8, _SHORT(data, at + 2)[0] & 0xFFF8
        else:
            break
        protocol, at = data[at], at + size
    found.ip_protocol = protocol
    if found.fragment_offset:
        return None, at
    if protocol in TUNNELS:
        return TUNNELS[protocol], at
    if protocol == GRE:
        flags, kind = _TWO_SHORTS(data, at)  # Checksum, key and number each add four bytes.
        return None if flags & 0x4007 else kind, at + 4 + 4 * (flags & 0xB000).bit_count()
    _transport(found, protocol, data[: min(end, at + 20)], at, end)
    return None, at


def _transport(found: Headers, protocol: int, data: bytes, at: int, end: int) -> None:
    if protocol in (TCP, UDP):
        found.source_port, found.destination_port = _TWO_SHORTS(data, at)
    if protocol == TCP:
        found.protocol = "TCP"
        found.sequence, found.acknowledgement, words, found.tcp_flags, found.window = _TCP(data, at)
        at += (words >> 4) * 4
        found.malformed = words < 0x50
    elif protocol == UDP:
        found.protocol = "UDP"
        size = _TWO_SHORTS(data, at + 4)[0]
        at, end = at + 8, at + size if size else end
    elif protocol in (ICMP, ICMPV6):
        found.icmp_type, found.icmp_code = struct.unpack_from("BB", data, at)
        found.protocol = "ICMP" if protocol == ICMP else "ICMPv6"
        at += 8
    found.payload_at, found.payload_length = at, max(end - at, 0)
