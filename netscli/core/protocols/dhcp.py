"""Broadcasts a DHCPDISCOVER on a Linux packet socket, and collects the offers.

Nothing here can build a DHCPREQUEST, so no lease is ever taken. scapy is not used, because
the standalone build lacks it and its DHCP layer takes a quarter of a second to load.
"""

import os
import socket
import struct
from collections.abc import Callable
from ipaddress import IPv4Network

from msgspec import Struct

from netscli.core.debug_log import DebugLog
from netscli.core.policy import Link
from netscli.core.protocols import packet_socket
from netscli.core.protocols.packet_socket import ETHERTYPE_IPV4
from netscli.core.run import Run
from netscli.core.system.neighbour import unicast_mac

log = DebugLog(__name__)

SERVER_PORT, CLIENT_PORT = 67, 68
BOOTREQUEST, BOOTREPLY, BROADCAST_FLAG = 1, 2, 0x8000
PAD, NETMASK, ROUTERS, DNS_SERVERS, OVERLOAD, END = 0, 1, 3, 6, 52, 255
MESSAGE_TYPE, SERVER_ID, WANTED_OPTIONS = 53, 54, 55
HOST_NAME, REQUESTED_ADDRESS, VENDOR_CLASS, USER_CLASS, CLIENT_FQDN = 12, 50, 60, 77, 81
DISCOVER, OFFER, DECLINE, ACK, RELEASE = 1, 2, 4, 5, 7
COOKIE = bytes([99, 130, 83, 99])
SMALLEST_MESSAGE = 300  # Relays may drop a shorter one (RFC 1542).
# dnsmasq pings an address for 3 s before it offers it, and the first DISCOVER may be lost.
WINDOW_S = 4.5
MAX_OFFERS = 32

# Operation, hardware type and length, id, flags, offered address, relay, MAC, two names, cookie.
_MESSAGE = struct.Struct("!BBBx4s2xH4x4s4x4s16s64s128s4s")
_ONLY_FROM_SERVERS = (
    (0x30, 0, 0, 9),  # Load the protocol.
    (0x15, 0, 4, socket.IPPROTO_UDP),
    (0xB1, 0, 0, 0),  # Skip the IP header.
    (0x48, 0, 0, 2),  # Load the destination port.
    (0x15, 0, 1, CLIENT_PORT),
    packet_socket.KEEP,
    packet_socket.DROP,
)


class DhcpOffer(Struct, frozen=True):
    server: str
    mac: str | None  # The relay's, if there is one.
    address: str
    subnet: str | None = None
    routers: tuple[str, ...] = ()
    dns_servers: tuple[str, ...] = ()
    relay: str | None = None


class DhcpMessage(Struct, frozen=True, kw_only=True):
    operation: int
    transaction: bytes
    client_mac: str | None
    client_address: str | None  # ciaddr: one that the client already uses.
    your_address: str | None  # yiaddr: the one that the server gives it.
    relay: str | None
    options: dict[int, bytes]

    @property
    def type(self) -> int:
        return int.from_bytes(self.options.get(MESSAGE_TYPE, b""))

    def addresses(self, option: int) -> tuple[str, ...]:
        return _addresses(self.options.get(option, b""))


def collect_offers(
    link: Link, run: Run, *, on_offer: Callable[[DhcpOffer], None] = lambda _: None
) -> list[DhcpOffer]:
    """Each server's first offer. Raises OSError without CAP_NET_RAW, and off Linux."""
    transaction = os.urandom(4)
    # Our real MAC, since Wi-Fi and DHCP snooping drop any other.
    packet = discover(transaction, packet_socket.mac_bytes(link.adapter))
    offers: dict[tuple[str, str | None], DhcpOffer] = {}
    with packet_socket.open_socket(link.adapter, ETHERTYPE_IPV4, _ONLY_FROM_SERVERS) as sock:
        log.debug("sending DHCPDISCOVER %s on %s", transaction.hex(), link.adapter.name)
        broadcast = (link.adapter.name, ETHERTYPE_IPV4, 0, 0, packet_socket.BROADCAST)
        for received in packet_socket.solicit(
            sock, lambda: sock.sendto(packet, broadcast), WINDOW_S, run
        ):
            offer = parse_offer(received.data, transaction, unicast_mac(received.sender[4]))
            if offer and len(offers) < MAX_OFFERS and (offer.server, offer.mac) not in offers:
                offers[offer.server, offer.mac] = offer
                log.debug("received %s", offer)
                on_offer(offer)
    return list(offers.values())


def discover(transaction: bytes, mac: bytes) -> bytes:
    fields = (BOOTREQUEST, 1, len(mac), transaction, BROADCAST_FLAG, b"", b"", mac, b"", b"")
    options = (MESSAGE_TYPE, 1, DISCOVER, WANTED_OPTIONS, 3, NETMASK, ROUTERS, DNS_SERVERS, END)
    message = (_MESSAGE.pack(*fields, COOKIE) + bytes(options)).ljust(SMALLEST_MESSAGE, b"\0")
    udp = struct.pack("!HHH2x", CLIENT_PORT, SERVER_PORT, 8 + len(message)) + message
    return packet_socket.ipv4_packet(bytes(4), b"\xff" * 4, socket.IPPROTO_UDP, udp)


def parse_message(message: bytes) -> DhcpMessage | None:
    if len(message) < _MESSAGE.size:
        return None
    operation, _, length, transaction, _, address, relay, mac, name, file, cookie = (
        _MESSAGE.unpack_from(message)
    )
    if cookie != COOKIE:
        return None
    options = _options(message[_MESSAGE.size :])
    overloaded = int.from_bytes(options.get(OVERLOAD, b""))
    options = _options(file * (overloaded & 1)) | _options(name * (overloaded >> 1 & 1)) | options
    client_address, your_address, relay_address = (
        socket.inet_ntoa(packed) if any(packed) else None
        for packed in (message[12:16], address, relay)
    )
    return DhcpMessage(
        operation=operation,
        transaction=transaction,
        client_mac=unicast_mac(mac[:length]),
        client_address=client_address,
        your_address=your_address,
        relay=relay_address,
        options=options,
    )


def parse_offer(packet: bytes, transaction: bytes, mac: str | None) -> DhcpOffer | None:
    """`packet` begins with its IP header."""
    message = parse_message(packet[(packet[0] & 0xF) * 4 + 8 :] if len(packet) > 20 else b"")
    if not message or (message.transaction, message.type) != (transaction, OFFER):
        return None
    return offer_in(message, socket.inet_ntoa(packet[12:16]), mac)


def offer_in(message: DhcpMessage, sender: str, mac: str | None) -> DhcpOffer | None:
    """What a server's reply gives the client."""
    # A PXE boot server answers too, but offers no address.
    if message.operation != BOOTREPLY or not (address := message.your_address):
        return None
    prefix_length = int.from_bytes(message.options.get(NETMASK, b"")[:4]).bit_count()
    return DhcpOffer(
        server=(message.addresses(SERVER_ID) or [sender])[0],
        mac=mac,
        address=address,
        subnet=str(IPv4Network((address, prefix_length), strict=False)) if prefix_length else None,
        routers=message.addresses(ROUTERS),
        dns_servers=message.addresses(DNS_SERVERS),
        relay=message.relay,
    )


def _options(data: bytes) -> dict[int, bytes]:
    options: dict[int, bytes] = {}
    while len(data := data.lstrip(bytes([PAD]))) > 1 and data[0] != END:
        options[data[0]] = options.get(data[0], b"") + data[2 : 2 + data[1]]
        data = data[2 + data[1] :]
    return options


def _addresses(data: bytes) -> tuple[str, ...]:
    """The addresses in an option, without the 0.0.0.0 that home routers put in unused slots."""
    packed = (data[at : at + 4] for at in range(0, len(data) - 3, 4))
    return tuple(dict.fromkeys(socket.inet_ntoa(ip) for ip in packed if any(ip)))[:8]
