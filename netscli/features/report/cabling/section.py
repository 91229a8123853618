"""What the cabling's template shows."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec import Struct

from netscli.features.report.cabling import known_devices
from netscli.features.report.cabling.drawing import MOST_BOXES, MOST_LINES, Drawing, draw, groups_of
from netscli.features.report.content import DeviceEntry
from netscli.inventory.cabling.links import join
from netscli.inventory.cabling.names import natural_order
from netscli.inventory.cabling.results import LldpDevice, TopologyLink, TopologyNode


class LinkRow(Struct):
    """A link, told from one of its ends."""

    port: str
    peer: str
    peer_port: str
    link: TopologyLink


class CablingSection(Struct):
    nodes: dict[str, TopologyNode]
    links: list[TopologyLink]
    doubts: list[str]
    groups: list[list[TopologyNode]]  # Each is one box, and one run of rows in the table.
    drawings: list[Drawing]
    ports: dict[str, list[LinkRow]]
    entries: dict[str, DeviceEntry]  # Of the devices that the history knows.
    most_boxes: int = MOST_BOXES
    most_lines: int = MOST_LINES


def cabling_section(
    lldp_devices: Sequence[LldpDevice], entries: Sequence[DeviceEntry]
) -> CablingSection:
    cabling = join(lldp_devices)
    nodes, groups = {node.name: node for node in cabling.nodes}, groups_of(cabling)
    devices = [entry.device for entry in entries] if nodes else []
    known = known_devices.match(cabling, lldp_devices, devices)
    return CablingSection(
        nodes,
        cabling.links,
        cabling.doubts,
        groups,
        draw(groups, cabling.links),
        _ports(cabling.links),
        {name: entries[at] for name, at in known.items()},
    )


def _ports(links: Sequence[TopologyLink]) -> dict[str, list[LinkRow]]:
    rows = defaultdict(list)
    for link in links:
        rows[link.device].append(LinkRow(link.port, link.peer, link.peer_port, link))
        rows[link.peer].append(LinkRow(link.peer_port, link.device, link.port, link))
    return {
        name: sorted(own, key=lambda row: natural_order(row.port)) for name, own in rows.items()
    }
