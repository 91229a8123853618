"""This machine's interfaces as psutil lists them, completed by what only the system knows."""

import re
import socket
from collections.abc import Callable
from ipaddress import IPv4Interface, IPv6Interface, ip_address

import psutil

from netscli.core.system.link import LinkDetails, LinkEntry
from netscli.core.system.neighbour import unicast_mac


def from_psutil(details_of: Callable[[list[str]], dict[str, LinkDetails]]) -> list[LinkEntry]:
    found = {
        name: LinkEntry(
            name=name,
            is_up=stats.isup,
            flags=stats.flags.split(",") if stats.flags else [],
            mtu=stats.mtu if stats.mtu > 0 else None,
            speed_mbps=stats.speed or None,
        )
        for name, stats in psutil.net_if_stats().items()
    }
    for name, details in details_of(list(found)).items():
        found[name].details = details
        found[name].is_up &= not details.lacks_carrier
    for name, addresses in psutil.net_if_addrs().items():
        link = found.setdefault(name, LinkEntry(name=name))
        for entry in addresses:
            if entry.family == socket.AF_INET:
                link.ipv4.append(IPv4Interface(_cidr(entry.address, entry.netmask, link)))
            elif entry.family == socket.AF_INET6:
                link.ipv6.append(IPv6Interface(_cidr(entry.address, entry.netmask, link)))
            elif entry.family == psutil.AF_LINK:
                link.mac = unicast_mac(bytes.fromhex(re.sub("[:-]", "", entry.address)))
    return list(found.values())


def _cidr(address: str, netmask: str | None, link: LinkEntry) -> str:
    bare = address.partition("%")[0]
    if netmask:
        return f"{bare}/{int(ip_address(netmask)).bit_count()}"
    length = link.details.prefix_lengths.get(str(ip_address(bare)))
    return f"{bare}/{length}" if length else bare
