"""What the cabling's template shows."""

from collections.abc import Sequence

from msgspec import Struct

from netscli.features.report.cabling.drawing import Drawing, draw
from netscli.features.report.content import DeviceEntry
from netscli.inventory.cabling.links import join
from netscli.inventory.cabling.results import LldpDevice, TopologyLink, TopologyNode


class CablingSection(Struct):
    nodes: dict[str, TopologyNode]
    links: list[TopologyLink]
    doubts: list[str]
    drawings: list[Drawing]


def cabling_section(
    lldp_devices: Sequence[LldpDevice], entries: Sequence[DeviceEntry]
) -> CablingSection:
    cabling = join(lldp_devices)
    nodes = {node.name: node for node in cabling.nodes}
    return CablingSection(nodes, cabling.links, cabling.doubts, draw(cabling))
