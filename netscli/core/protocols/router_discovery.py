"""An IPv6 router solicitation, and every advertisement that it draws (RFC 4861)."""

from collections.abc import Iterator
from ipaddress import IPv6Address, IPv6Network

from msgspec import Struct

from netscli.core.debug_log import DebugLog
from netscli.core.policy import Link
from netscli.core.protocols import ndp, packet_socket
from netscli.core.run import Run
from netscli.core.system.neighbour import unicast_mac

log = DebugLog(__name__)

SOLICITATION, ADVERTISEMENT = 133, 134
SOURCE_MAC, PREFIX, DNS_SERVERS = 1, 3, 25
ALL_ROUTERS = IPv6Address("ff02::2").packed
PREFERENCES = ("medium", "high", "medium", "low")
# A router may hold its answer for 3.5 s, if it has just advertised.
WINDOW_S = 4.0
MAX_ADVERTISEMENTS = 32


class Advertisement(Struct, frozen=True):
    router: str
    mac: str | None
    lifetime_s: int  # 0: it does not offer to be a default router.
    preference: str = "medium"
    prefixes: tuple[str, ...] = ()
    dns_servers: tuple[str, ...] = ()


def collect_advertisements(link: Link, source: IPv6Address, run: Run) -> list[Advertisement]:
    """Each sender's latest. Raises OSError without CAP_NET_RAW, and off Linux."""
    icmp = bytes([SOLICITATION]) + bytes(7) + ndp.SOURCE_MAC_OPTION
    packet = ndp.build_packet(
        source.packed, ALL_ROUTERS, icmp + packet_socket.mac_bytes(link.adapter)
    )
    link_socket = ndp.LinkSocket(link.adapter)
    latest: dict[tuple[str, str | None], Advertisement] = {}
    with link_socket.sock:
        for heard in packet_socket.solicit(
            link_socket.sock, lambda: link_socket.multicast(packet), WINDOW_S, run
        ):
            found = parse_advertisement(heard.data, unicast_mac(heard.sender[4]))
            if found and ((found.router, found.mac) in latest or len(latest) < MAX_ADVERTISEMENTS):
                latest[found.router, found.mac] = found
    log.debug("solicited routers on %s: %s", link.adapter.name, list(latest.values()))
    return list(latest.values())


def parse_advertisement(packet: bytes, mac: str | None) -> Advertisement | None:
    """None for anything that a host would not accept as one."""
    message = ndp.parse_message(packet)
    if not message or message.icmp[:2] != bytes([ADVERTISEMENT, 0]) or len(message.icmp) < 16:
        return None
    router, icmp = IPv6Address(message.source), message.icmp
    if message.hop_limit != ndp.UNROUTED or not router.is_link_local:
        return None
    prefixes, servers = [], []
    for option in _options(icmp[16:]):
        if option[0] == SOURCE_MAC:
            mac = unicast_mac(option[2:]) or mac
        elif not any(option[4:8]):
            continue  # Its lifetime is over: it is being withdrawn.
        elif option[0] == PREFIX and len(option) == 32 and option[2] <= 128:
            prefixes.append(str(IPv6Network((option[16:], option[2]), strict=False)))
        elif option[0] == DNS_SERVERS:
            starts = range(8, len(option) - 15, 16)
            servers += [str(IPv6Address(option[at : at + 16])) for at in starts]
    lifetime_s, preference = int.from_bytes(icmp[6:8]), PREFERENCES[icmp[5] >> 3 & 3]
    return Advertisement(
        str(router), mac, lifetime_s, preference, tuple(prefixes[:8]), tuple(servers[:8])
    )


def _options(data: bytes) -> Iterator[bytes]:
    while len(data) >= 8 and data[1]:
        yield data[: 8 * data[1]]
        data = data[8 * data[1] :]
