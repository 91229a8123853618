"""Reads a packet's headers, from the link layer up to TCP, UDP, ICMP or ARP.

scapy does not do this job. It takes over 30 times as long for each packet, it reaches the inner
packet in about a third of the encapsulations that are read here, and the standalone build lacks it.
"""

import struct
from collections.abc import Iterator
from functools import lru_cache
from socket import AF_INET6, inet_ntoa, inet_ntop

from msgspec import Struct

from netscli.core.capture import numbers, tags, tunnels, udp_tunnels, wifi
from netscli.core.capture.file import LINKTYPE_ETHERNET
from netscli.core.capture.links import LINKS
from netscli.core.capture.next_layer import (
    ARP,
    ETHERNET,
    IPV4,
    IPV6,
    LINK,
    LLC,
    MPLS,
    PPP,
    RADIOTAP,
    SWAPPED_WIFI,
    VLAN_TAGS,
    WIFI,
    Next,
    NotDecoded,
    Reason,
)
from netscli.core.protocols import sflow

REVERSE_ARP = 0x8035
LONGEST_802_3 = 1500  # A smaller EtherType is a length.
ICMP, TCP, UDP, FRAGMENT, AUTHENTICATION, ICMPV6, SCTP = 1, 6, 17, 44, 51, 58, 132
IPV6_OPTIONS = (0, 43, 60)
DNS_PORT = 53
MAX_HEADERS = 64  # Also ends a header that claims no length, and so leads to itself.

LINKTYPE_SLL, LINKTYPE_SLL2 = 113, 276
ARPHRD_RADIOTAP, ARPHRD_NETLINK = 803, 824
# By LINKTYPE number: the bytes of a switch's tag, between the addresses and the EtherType.
ETHERNET_LINKS = {LINKTYPE_ETHERNET: 0, 281: 4, 284: 4, 285: 8}
DECODED_LINKS = frozenset((LINKTYPE_SLL, LINKTYPE_SLL2, WIFI - LINK, *ETHERNET_LINKS, *LINKS))
SAMPLE_KINDS = {
    sflow.ETHERNET: ETHERNET, sflow.PPP: PPP, sflow.IPV4: IPV4, sflow.IPV6: IPV6, sflow.MPLS: MPLS,
    sflow.WIFI: WIFI,
}  # fmt: skip

_SHORT = struct.Struct("!H").unpack_from
_TWO_SHORTS = struct.Struct("!HH").unpack_from
_ETHERNET = struct.Struct("!6s6sH").unpack_from
_SLL = struct.Struct("!HHH8sH").unpack_from
_SLL2 = struct.Struct("!H2xIHBB8s").unpack_from
_IPV4 = struct.Struct("!BxHHHBB2x4s4s").unpack_from
_IPV6 = struct.Struct("!B3xHBB16s16s").unpack_from
_TCP = struct.Struct("!4xIIBBH4x").unpack_from
_PLAIN_TCP = struct.Struct("!12sHBxHHHBB2x8sHHIIBBH").unpack_from  # In Ethernet and IPv4.
_PLAIN_UDP = struct.Struct("!12sHBxHHHBB2x8sHHH").unpack_from


class Headers(Struct, gc=False):
    """A field is set only if the packet holds it. For a tunnel, they describe the inner packet."""

    protocol: str = "Unknown"
    source: str = ""
    destination: str = ""
    undecoded: tuple[Reason, str] | None = None  # Why the traffic inside was not reached.
    ethernet_source: str | None = None
    ethernet_destination: str | None = None
    vlans: tuple[int, ...] = ()
    ether_type: int | None = None
    interface: int = 0  # The index that a Linux cooked header gives.
    direction: int = 0  # A cooked header's packet type, or Wi-Fi's DS and retry bits.
    network_id: bytes = b""  # The VNI of VXLAN or Geneve.
    # Other packets in the same frame: sFlow's samples, or the rest of a Wi-Fi aggregate.
    parts: tuple[wifi.Part, ...] = ()
    parts_are_samples: bool = False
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

    def payload(self, data: bytes) -> bytes:
        return data[self.payload_at : self.payload_at + self.payload_length]


def dissect(link_type: int, length: int, data: bytes) -> Headers:
    """Read any packet. Plain TCP and UDP over IPv4, the usual case, take a single unpack."""
    if link_type != LINKTYPE_ETHERNET or len(data) < 54:
        return layer_by_layer(link_type, length, data)
    if data[23] != TCP:
        return _udp_fast_path(data) or layer_by_layer(link_type, length, data)
    headers = Headers("TCP")
    (
        macs, headers.ether_type, first, size, headers.ip_id, fragment, headers.hop_limit,
        headers.ip_protocol, ips, headers.source_port, headers.destination_port, headers.sequence,
        headers.acknowledgement, words, headers.tcp_flags, headers.window,
    ) = _PLAIN_TCP(data)  # fmt: skip
    headers.network_at, headers.transport_at, headers.payload_at = 14, 34, 34 + (words >> 4) * 4
    headers.payload_length = 14 + size - headers.payload_at
    is_plain = headers.ether_type == IPV4 and first == 0x45 and not fragment & 0x1FFF
    if not is_plain or words < 0x50 or headers.payload_length < 0:
        return layer_by_layer(link_type, length, data)
    names = _addresses(macs + ips)
    headers.ethernet_destination, headers.ethernet_source, headers.source, headers.destination = (
        names
    )
    return headers


def _udp_fast_path(data: bytes) -> Headers | None:
    headers = Headers("UDP")
    (
        macs, headers.ether_type, first, size, headers.ip_id, fragment, headers.hop_limit,
        headers.ip_protocol, ips, source, destination, udp_size,
    ) = _PLAIN_UDP(data)  # fmt: skip
    is_plain = headers.ether_type == IPV4 and first == 0x45 and not fragment & 0x1FFF
    if not is_plain or headers.ip_protocol != UDP or not 8 <= udp_size == size - 20:
        return None
    if not udp_tunnels.is_plain(source, destination, data, 42):
        return None
    headers.source_port, headers.destination_port = source, destination
    headers.network_at, headers.transport_at, headers.payload_at = 14, 34, 42
    headers.payload_length = udp_size - 8
    names = _addresses(macs + ips)
    headers.ethernet_destination, headers.ethernet_source, headers.source, headers.destination = (
        names
    )
    return headers


@lru_cache(4096)
def _addresses(packed: bytes) -> tuple[str, str, str, str]:
    macs = packed[:6].hex(":").upper(), packed[6:12].hex(":").upper()
    return *macs, inet_ntoa(packed[12:16]), inet_ntoa(packed[16:])


def layer_by_layer(link_type: int, length: int, data: bytes) -> Headers:
    kind = ETHERNET if link_type == LINKTYPE_ETHERNET else LINK + link_type
    return _follow(Headers(), kind, data, length)


def parts_of(frame: Headers, data: bytes) -> Iterator[tuple[Headers, bytes]]:
    for kind, start, end in frame.parts:
        part = data[start:end]
        headers = _follow(
            Headers(vlans=frame.vlans, direction=frame.direction), kind, part, end - start
        )
        if headers.parts:
            headers.undecoded = "unopened", "aggregate inside another"
        yield headers, part


def _follow(headers: Headers, kind: int, data: bytes, length: int) -> Headers:
    at = 0
    try:
        for _ in range(MAX_HEADERS):
            following, at = _step(headers, kind, data, at, length)
            if following is None:
                if headers.ip_protocol is None:  # Such as LLDP.
                    headers.payload_at = at
                return headers
            kind = following
        headers.undecoded = "unopened", f"stack of over {MAX_HEADERS} headers"
    except NotDecoded as error:
        headers.undecoded = error.reason, error.name
    except (struct.error, IndexError):
        headers.undecoded = "truncated", _packet_name(headers)
    except ValueError:
        headers.undecoded = "malformed", _packet_name(headers)
    return headers


def _packet_name(headers: Headers) -> str:
    return "link header" if headers.protocol == "Unknown" else f"{headers.protocol} packet"


def _step(headers: Headers, kind: int, data: bytes, at: int, length: int) -> Next:
    """Read the header of this kind, and give the kind and place of the next."""
    if kind == IPV4:
        return _ipv4(headers, data, at, length)
    if kind == ETHERNET:
        return _ethernet(headers, data, at)
    if kind == IPV6:
        return _ipv6(headers, data, at, length)
    if kind in VLAN_TAGS:
        tag, headers.ether_type = _TWO_SHORTS(data, at)
        headers.vlans = (*headers.vlans[:7], tag & 0xFFF)
        return headers.ether_type, at + 4
    if kind in (WIFI, SWAPPED_WIFI):
        return _wifi(headers, data, at, swapped=kind == SWAPPED_WIFI)
    if kind >= LINK:
        return _link(headers, kind - LINK, data, at)
    if kind in tags.TAGS:
        return tags.TAGS[kind](data, at)
    if kind <= LONGEST_802_3:
        return tags.llc(data, at)
    if kind in (ARP, REVERSE_ARP):
        _arp(headers, data, at)
        return None, at
    headers.ether_type = kind
    if kind not in numbers.ETHER_TYPES:
        raise NotDecoded("unknown", f"EtherType 0x{kind:04x}")
    return None, at


def _link(headers: Headers, link_type: int, data: bytes, at: int) -> Next:
    if link_type in (LINKTYPE_SLL, LINKTYPE_SLL2):
        return _linux_cooked(headers, link_type, data, at)
    if link_type in ETHERNET_LINKS:
        at = _ethernet(headers, data, at)[1] + ETHERNET_LINKS[link_type]
        (headers.ether_type,) = _SHORT(data, at - 2)
        return headers.ether_type, at
    if link_type not in LINKS:
        raise NotDecoded("unknown", f"link type {link_type}")
    protocol, read = LINKS[link_type]
    headers.protocol = protocol or headers.protocol
    return read(data, at)


def _linux_cooked(headers: Headers, link_type: int, data: bytes, at: int) -> Next:
    if link_type == LINKTYPE_SLL:
        (headers.direction, device, size, address, kind), at = _SLL(data, at), at + 16
    else:
        kind, headers.interface, device, headers.direction, size, address = _SLL2(data, at)
        at += 20
    headers.protocol, headers.source = "SLL", address[:size].hex(":").upper()
    headers.ether_type = kind
    if device == ARPHRD_RADIOTAP:
        return RADIOTAP, at
    if device == ARPHRD_NETLINK:
        raise NotDecoded("unopened", "netlink message")
    if kind <= LONGEST_802_3 and kind != LLC:  # Linux's own numbers, such as CAN's.
        raise NotDecoded("unknown", f"Linux protocol 0x{kind:04x}")
    return kind, at


def _wifi(headers: Headers, data: bytes, at: int, *, swapped: bool) -> Next:
    headers.protocol, headers.ether_type, headers.ip_protocol = "802.11", None, None
    kind, flags = (data[at + 1], data[at]) if swapped else (data[at], data[at + 1])
    headers.source, headers.destination = (
        address.hex(":").upper() for address in wifi.addresses(data, at, kind, flags)
    )
    headers.direction = flags & (wifi.RETRY | 3)
    if not (packets := wifi.packets(data, at, kind, flags)):
        return None, at
    headers.ether_type, at, _ = packets[0]
    headers.parts += tuple(packets[1:])
    return headers.ether_type, at


def _ethernet(headers: Headers, data: bytes, at: int) -> tuple[int, int]:
    destination, source, kind = _ETHERNET(data, at)
    headers.source = headers.ethernet_source = source.hex(":").upper()
    headers.destination = headers.ethernet_destination = destination.hex(":").upper()
    headers.protocol, headers.ether_type, headers.ip_protocol = "Ethernet", kind, None
    return kind, at + 14


def _arp(headers: Headers, data: bytes, at: int) -> None:
    kind, mac_size, ip_size, operation = struct.unpack_from("!2xHBBH", data, at)
    if (kind, mac_size, ip_size) == (IPV4, 6, 4):
        mac, sender, target = struct.unpack_from("6s4s6x4s", data, at + 8)
        headers.source, headers.destination = inet_ntoa(sender), inet_ntoa(target)
        headers.arp_sender_mac = mac.hex(":").upper()
    headers.protocol, headers.arp_operation, headers.network_at = "ARP", operation, at


def _ipv4(headers: Headers, data: bytes, at: int, length: int) -> Next:
    first, size, headers.ip_id, fragment, headers.hop_limit, protocol, source, destination = _IPV4(
        data, at
    )
    if not 0x45 <= first <= 0x4F:
        raise ValueError("not an IPv4 header")
    headers.source, headers.destination = inet_ntoa(source), inet_ntoa(destination)
    headers.protocol, headers.fragment_offset = "IPv4", (fragment & 0x1FFF) * 8
    headers.network_at = at
    end = at + size if size else length  # With segmentation offload, the size is zero.
    return _inside_ip(headers, protocol, data, at + (first & 15) * 4, end)


def _ipv6(headers: Headers, data: bytes, at: int, length: int) -> Next:
    first, size, protocol, headers.hop_limit, source, destination = _IPV6(data, at)
    if first >> 4 != 6:
        raise ValueError("not an IPv6 header")
    headers.source, headers.destination = (
        inet_ntop(AF_INET6, source),
        inet_ntop(AF_INET6, destination),
    )
    headers.protocol, headers.network_at, headers.ip_id = "IPv6", at, 0
    return _inside_ip(headers, protocol, data, at + 40, at + 40 + size if size else length)


def _inside_ip(headers: Headers, protocol: int, data: bytes, at: int, end: int) -> Next:
    while protocol != TCP and not headers.fragment_offset:
        if protocol == AUTHENTICATION:
            size = (data[at + 1] + 2) * 4
        elif headers.protocol == "IPv6" and protocol in IPV6_OPTIONS:
            size = (data[at + 1] + 1) * 8
        elif headers.protocol == "IPv6" and protocol == FRAGMENT:
            size, headers.fragment_offset = 8, _SHORT(data, at + 2)[0] & 0xFFF8
        else:
            break
        protocol, at = data[at], at + size
    headers.ip_protocol = protocol
    if protocol in tunnels.OPAQUE:
        raise NotDecoded(*tunnels.OPAQUE[protocol])
    if headers.fragment_offset:
        return None, at
    if protocol in tunnels.OVER_IP:
        return tunnels.OVER_IP[protocol](data, at)
    if protocol not in numbers.IP_PROTOCOLS:
        raise NotDecoded("unknown", f"IP protocol {protocol}")
    _transport(headers, protocol, data[: min(end, at + 20)], at, end)
    if protocol == UDP and headers.payload_length >= udp_tunnels.SMALLEST:
        return _inside_udp(headers, data)
    return None, at


def _inside_udp(headers: Headers, data: bytes) -> Next:
    at, end = headers.payload_at, headers.payload_at + headers.payload_length
    source, destination = headers.source_port, headers.destination_port
    if DNS_PORT in (source, destination):  # A client's port may happen to be a tunnel's.
        return None, at
    usual = udp_tunnels.BY_PORT.get(destination) or udp_tunnels.TWO_WAY.get(source)
    if usual and (inside := _try_tunnel(headers, usual, data, at, end)):
        return inside
    if data[at : at + 8] in sflow.STARTS:
        _samples(headers, data[:end], at)
    elif candidates := udp_tunnels.candidates(data, at, end):
        for decapsulate in candidates:
            if inside := _try_tunnel(headers, decapsulate, data, at, end):
                return inside
        raise NotDecoded("unknown", f"tunnel to UDP port {destination}")
    return None, at


def _try_tunnel(
    headers: Headers, decapsulate: udp_tunnels.Decapsulator, data: bytes, at: int, end: int
) -> Next | None:
    try:
        kind, inside_at = decapsulate(data, at, end)
    except (struct.error, IndexError):
        if len(data) < end:  # The capture cut it, so a tunnel cannot be ruled out.
            raise
        return None
    if kind is None:
        return None
    if decapsulate in udp_tunnels.WITH_NETWORK_ID:
        headers.network_id = data[at + 4 : at + 7]
    headers.source_port = headers.destination_port = headers.ip_protocol = None
    headers.payload_length = 0
    return kind, inside_at


def _samples(headers: Headers, data: bytes, at: int) -> None:
    samples = list(sflow.sampled_headers(data, at))
    if unknown := {protocol for protocol, _, _ in samples} - SAMPLE_KINDS.keys():
        raise NotDecoded("unknown", f"sFlow header protocol {min(unknown)}")
    headers.parts = tuple((SAMPLE_KINDS[protocol], start, end) for protocol, start, end in samples)
    headers.parts_are_samples = True


def _transport(headers: Headers, protocol: int, data: bytes, at: int, end: int) -> None:
    headers.transport_at = at
    if protocol in (TCP, UDP, SCTP):
        headers.source_port, headers.destination_port = _TWO_SHORTS(data, at)
    if protocol == TCP:
        headers.protocol = "TCP"
        headers.sequence, headers.acknowledgement, words, headers.tcp_flags, headers.window = _TCP(
            data, at
        )
        at += (words >> 4) * 4
        if words < 0x50:
            raise ValueError("too short for a TCP header")
    elif protocol == UDP:
        headers.protocol = "UDP"
        size = _TWO_SHORTS(data, at + 4)[0]
        at, end = at + 8, at + size if size else end
    elif protocol == SCTP:
        headers.protocol, at = "SCTP", at + 12
    elif protocol in (ICMP, ICMPV6):
        headers.icmp_type, headers.icmp_code = struct.unpack_from("BB", data, at)
        headers.protocol = "ICMP" if protocol == ICMP else "ICMPv6"
        at += 8
    headers.payload_at, headers.payload_length = at, max(end - at, 0)
