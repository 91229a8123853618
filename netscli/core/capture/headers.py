"""What a packet's headers say, from the link up to TCP, UDP, ICMP or ARP."""

import struct
from functools import lru_cache
from socket import AF_INET6, inet_ntoa, inet_ntop

from msgspec import Struct

from netscli.core.capture import links, tunnels
from netscli.core.capture.file import LINKTYPE_ETHERNET
from netscli.core.capture.links import IP_VERSIONS, IPV4, IPV6, Next

ARP, REVERSE_ARP, PPPOE = 0x0806, 0x8035, 0x8864
VLAN_TAGS, MPLS = (0x8100, 0x88A8, 0x9100), (0x8847, 0x8848)
LONGEST_802_3 = 1500  # A smaller EtherType is a length.
SNAP = b"\xaa\xaa\x03\0\0\0"
ICMP, TCP, UDP, FRAGMENT, GRE, AUTHENTICATION, ICMPV6 = 1, 6, 17, 44, 47, 51, 58
SCTP = 132
IPV6_OPTIONS = (0, 43, 60)
TUNNELS = {4: IPV4, 41: IPV6}
SMALLEST_TUNNELLED = 28  # A tunnel's header, and an IP header.

LINKTYPE_SLL, LINKTYPE_SLL2 = 113, 276
DECODED_LINKS = frozenset(
    (LINKTYPE_ETHERNET, LINKTYPE_SLL, LINKTYPE_SLL2, links.LINKTYPE_WIFI)
).union(links.PLAIN_LINKS, links.WRAPPERS)

_SHORT = struct.Struct("!H").unpack_from
_TWO_SHORTS = struct.Struct("!HH").unpack_from
_ETHERNET = struct.Struct("!6s6sH").unpack_from
_SLL = struct.Struct("!H2xH8sH").unpack_from
_SLL2 = struct.Struct("!H2xI2xBB8s").unpack_from
_IPV4 = struct.Struct("!BxHHHBB2x4s4s").unpack_from
_IPV6 = struct.Struct("!B3xHBB16s16s").unpack_from
_TCP = struct.Struct("!4xIIBBH4x").unpack_from
_PLAIN_TCP = struct.Struct("!12sHBxHHHBB2x8sHHIIBBH").unpack_from  # In Ethernet and IPv4.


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
    interface: int = 0  # The index that a Linux cooked header gives.
    passage: int = 0  # Tells sightings apart: in or out by a cooked header, or a Wi-Fi retry.
    encrypted: bool = False  # By Wi-Fi.
    network_at: int = 0  # Where the IP or ARP header begins.
    ip_id: int = 0
    hop_limit: int = 0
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
    transport_at: int = 0
    payload_at: int = 0
    payload_length: int = 0  # As sent, which may be more than was captured.


def dissect(link_type: int, length: int, data: bytes) -> Headers:
    """Most packets of a large capture are plain TCP, which one unpack reads sooner."""
    if link_type != LINKTYPE_ETHERNET or len(data) < 54 or data[23] != TCP:
        return layer_by_layer(link_type, length, data)
    found = Headers("TCP")
    (
        macs, found.ether_type, first, size, found.ip_id, fragment, found.hop_limit,
        found.ip_protocol, ips, found.source_port, found.destination_port, found.sequence,
        found.acknowledgement, words, found.tcp_flags, found.window,
    ) = _PLAIN_TCP(data)  # fmt: skip
    found.network_at, found.transport_at, found.payload_at = 14, 34, 34 + (words >> 4) * 4
    found.payload_length = 14 + size - found.payload_at
    is_plain = found.ether_type == IPV4 and first == 0x45 and not fragment & 0x1FFF
    if not is_plain or words < 0x50 or found.payload_length < 0:
        return layer_by_layer(link_type, length, data)
    names = _addresses(macs + ips)
    found.ethernet_destination, found.ethernet_source, found.source, found.destination = names
    return found


@lru_cache(4096)
def _addresses(packed: bytes) -> tuple[str, str, str, str]:
    macs = packed[:6].hex(":").upper(), packed[6:12].hex(":").upper()
    return *macs, inet_ntoa(packed[12:16]), inet_ntoa(packed[16:])


def layer_by_layer(link_type: int, length: int, data: bytes) -> Headers:
    found = Headers()
    try:
        kind, at = _link(found, link_type, data)
        while kind is not None:  # Every step moves forward, so the data's end ends this.
            kind, at = _step(found, kind, data, at, length)
    except (struct.error, IndexError, ValueError):
        found.malformed = True
    return found


def _link(found: Headers, link_type: int, data: bytes) -> Next:
    if link_type == LINKTYPE_ETHERNET:
        return _ethernet(found, data, 0)
    if link_type in (LINKTYPE_SLL, LINKTYPE_SLL2):
        if link_type == LINKTYPE_SLL:
            (found.passage, size, address, kind), at = _SLL(data), 16
        else:
            (kind, found.interface, found.passage, size, address), at = _SLL2(data), 20
        found.protocol, found.source = "SLL", address[:size].hex(":").upper()
        found.ether_type = kind
        return kind, at
    at = 0
    if link_type in links.WRAPPERS:
        link_type, at = links.WRAPPERS[link_type](data)
    if link_type == LINKTYPE_ETHERNET:
        return _ethernet(found, data, at)
    if link_type == links.LINKTYPE_WIFI:
        return _wifi(found, data, at)
    if link_type not in links.PLAIN_LINKS:
        return None, at
    found.protocol, read = links.PLAIN_LINKS[link_type]
    inside, size = read(data[at:])
    return inside, at + size


def _wifi(found: Headers, data: bytes, at: int) -> Next:
    found.protocol = "802.11"
    found.source, found.destination = (
        address.hex(":").upper() for address in links.wifi_addresses(data, at)
    )
    found.passage = data[at + 1] & (links.WIFI_RETRY | 3)
    found.encrypted = bool(data[at + 1] & links.WIFI_PROTECTED)
    found.ether_type, at = links.wifi_body(data, at)
    return found.ether_type, at


def _ethernet(found: Headers, data: bytes, at: int) -> tuple[int, int]:
    destination, source, kind = _ETHERNET(data, at)
    found.source = found.ethernet_source = source.hex(":").upper()
    found.destination = found.ethernet_destination = destination.hex(":").upper()
    found.protocol, found.ether_type = "Ethernet", kind
    return kind, at + 14


def _step(found: Headers, kind: int, data: bytes, at: int, length: int) -> Next:
    """Read the header with this EtherType, and give the type and place of the next."""
    if kind == IPV4:
        return _ipv4(found, data, at, length)
    if kind == IPV6:
        return _ipv6(found, data, at, length)
    if kind in VLAN_TAGS:
        tag, found.ether_type = _TWO_SHORTS(data, at)
        found.vlans = (*found.vlans[:7], tag & 0xFFF)
        return found.ether_type, at + 4
    if kind == tunnels.BRIDGED:
        return _ethernet(found, data, at)
    if kind == PPPOE:
        return links.ppp(data, at + 6)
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
    found.protocol, found.arp_operation, found.network_at = "ARP", operation, at


def _ipv4(found: Headers, data: bytes, at: int, length: int) -> Next:
    first, size, found.ip_id, fragment, found.hop_limit, protocol, source, destination = _IPV4(
        data, at
    )
    if not 0x45 <= first <= 0x4F:
        raise ValueError("not an IPv4 header")
    found.source, found.destination = inet_ntoa(source), inet_ntoa(destination)
    found.protocol, found.fragment_offset = "IPv4", (fragment & 0x1FFF) * 8
    found.network_at = at
    end = at + size if size else length  # Zero where the network card fills it in.
    return _inside_ip(found, protocol, data, at + (first & 15) * 4, end)


def _ipv6(found: Headers, data: bytes, at: int, length: int) -> Next:
    first, size, protocol, found.hop_limit, source, destination = _IPV6(data, at)
    if first >> 4 != 6:
        raise ValueError("not an IPv6 header")
    found.source, found.destination = inet_ntop(AF_INET6, source), inet_ntop(AF_INET6, destination)
    found.protocol, found.network_at, found.ip_id = "IPv6", at, 0
    return _inside_ip(found, protocol, data, at + 40, at + 40 + size if size else length)


def _inside_ip(found: Headers, protocol: int, data: bytes, at: int, end: int) -> Next:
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
        return tunnels.gre(data, at)
    _transport(found, protocol, data[: min(end, at + 20)], at, end)
    if protocol == UDP and found.destination_port in tunnels.OVER_UDP:
        return _inside_udp(found, data)
    return None, at


def _inside_udp(found: Headers, data: bytes) -> Next:
    """The port may be in use for something else, which stays a datagram."""
    if min(found.payload_length, len(data) - found.payload_at) < SMALLEST_TUNNELLED:
        return None, 0
    kind, at = tunnels.OVER_UDP[found.destination_port](data, found.payload_at)
    if kind is not None:
        found.source_port = found.destination_port = found.ip_protocol = None
    return kind, at


def _transport(found: Headers, protocol: int, data: bytes, at: int, end: int) -> None:
    found.transport_at = at
    if protocol in (TCP, UDP, SCTP):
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
    elif protocol == SCTP:
        found.protocol, at = "SCTP", at + 12
    elif protocol in (ICMP, ICMPV6):
        found.icmp_type, found.icmp_code = struct.unpack_from("BB", data, at)
        found.protocol = "ICMP" if protocol == ICMP else "ICMPv6"
        at += 8
    found.payload_at, found.payload_length = at, max(end - at, 0)
