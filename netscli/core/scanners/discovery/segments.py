"""Splits targets by how they are reached: on this machine, on one of its links, or by a router."""

from collections.abc import Sequence
from ipaddress import IPv4Interface, IPv6Interface, ip_address

from msgspec import Struct

from netscli.core.policy import Target
from netscli.core.system.interfaces import Adapter


class Segment(Struct):
    """Targets on one subnet of one interface."""

    adapter: Adapter
    own: IPv4Interface | IPv6Interface
    targets: list[Target] = []


def partition(
    targets: Sequence[Target], adapters: Sequence[Adapter]
) -> tuple[dict[Target, Adapter], list[Segment], list[Target]]:
    """This machine's own addresses with their adapters, the targets on each link, and the rest."""
    mine = {
        f"{own.ip}%{adapter.name}"
        if own.version == 6 and own.is_link_local
        else str(own.ip): adapter
        for adapter in adapters
        for own in adapter.addresses
    }
    segments = [
        Segment(adapter, address)
        for adapter in adapters
        if adapter.has_neighbours
        for address in adapter.addresses
    ]
    segments.sort(key=lambda segment: -segment.own.network.prefixlen)
    own, routed = {}, []
    for target in targets:
        if target.label in mine:
            own[target] = mine[target.label]
            continue
        address = ip_address(target.ip)
        for segment in segments:
            reaches = (target.zone or target.via) in (None, segment.adapter.name)
            if reaches and address in segment.own.network:
                segment.targets.append(target)
                break
        else:
            routed.append(target)
    return own, [segment for segment in segments if segment.targets], routed
