"""The cabling as boxes and lines, in pixels: one drawing for each set of cabled devices."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from msgspec import Struct

from netscli.core.text import printable, some_of
from netscli.features.report.cabling import geometry, layout
from netscli.inventory.cabling.links import Cabling
from netscli.inventory.cabling.mermaid import REMARKS
from netscli.inventory.cabling.results import TopologyLink, TopologyNode

MOST_BOXES, MOST_LINES = 300, 600
MOST_NAMED_UNCOLLECTED = 4  # A switch may have a phone on every port. The table names them.
LETTERS_ACROSS = 15
MARGIN = complex(geometry.WIDTH / 2 + geometry.GAP, geometry.HEIGHT / 2 + geometry.GAP)

Bundles = Mapping[tuple[int, int], list[TopologyLink]]  # The links between two boxes.


class CableLine(Struct):
    ends: tuple[int, int]
    points: list[tuple[int, int]]
    cables: list[str]
    both_ends: bool
    several: bool

    @property
    def path(self) -> str:
        return "M" + " ".join(f"{x},{y}" for x, y in self.points)


class Box(Struct):
    number: int  # Of its group.
    x: int
    y: int
    label: list[str]
    about: str
    status: str
    lines: list[CableLine]
    width: int = geometry.WIDTH
    height: int = geometry.HEIGHT


class Drawing(Struct):
    width: int
    height: int
    boxes: list[Box]
    lines: list[CableLine]

    @property
    def is_wide(self) -> bool:
        return self.width > geometry.PAGE_WIDTH


def groups_of(cabling: Cabling) -> list[list[TopologyNode]]:
    """The devices of each box: one, or a crowd that was not collected and has the same peers."""
    peers = cabling.peers
    alike: dict[object, list[TopologyNode]] = defaultdict(list)
    for node in cabling.nodes:
        alike[tuple(peers[node.name]) if node.status == "not_collected" else node.name].append(node)
    groups = []
    for nodes in alike.values():
        groups += [nodes] if len(nodes) > MOST_NAMED_UNCOLLECTED else [[node] for node in nodes]
    return groups


def draw(groups: Sequence[list[TopologyNode]], links: Sequence[TopologyLink]) -> list[Drawing]:
    """The largest comes first. Past the limits there are none."""
    box_of = {node.name: number for number, group in enumerate(groups) for node in group}
    graph: dict[int, set[int]] = {number: set() for number in range(len(groups))}
    bundles = defaultdict(list)
    for link in links:
        one, other = sorted((box_of[link.device], box_of[link.peer]))
        bundles[one, other].append(link)
        if one != other:
            graph[one].add(other)
            graph[other].add(one)
    if len(groups) > MOST_BOXES or len(bundles) > MOST_LINES:
        return []
    islands = sorted(layout.islands(graph), key=len, reverse=True)
    return [_drawing(island, groups, bundles) for island in islands]


def _drawing(
    island: layout.Graph, groups: Sequence[list[TopologyNode]], bundles: Bundles
) -> Drawing:
    centres = geometry.place(island, layout.positions(island))
    router = geometry.CableRouter(list(centres.values()))
    xs, ys = zip(*map(_pixel, centres.values()), strict=True)
    origin = complex(min(xs), min(ys)) - MARGIN
    lines, order = [], list(centres)
    for at, one in enumerate(order):
        for other in order[at:]:
            if links := bundles.get(ends := (min(one, other), max(one, other))):
                points = router.route(centres[one], centres[other])
                lines.append(_line(ends, [point - origin for point in points], links))
    corner = origin + complex(geometry.WIDTH, geometry.HEIGHT) / 2
    boxes = [_box(number, groups[number], centres[number] - corner, lines) for number in island]
    return Drawing(*_pixel(complex(max(xs), max(ys)) + MARGIN - origin), boxes, lines)


def _pixel(point: complex) -> tuple[int, int]:
    return round(point.real), round(point.imag)


def _line(ends: tuple[int, int], points: list[complex], links: list[TopologyLink]) -> CableLine:
    cables = Counter(frozenset((link.device, link.peer)) for link in links)
    return CableLine(
        ends,
        list(map(_pixel, points)),
        [f"{link.device} {link.port} to {link.peer} {link.peer_port}" for link in links],
        both_ends=all(link.both_ends for link in links),
        several=min(cables.values()) > 1,
    )


def _box(number: int, group: list[TopologyNode], corner: complex, lines: list[CableLine]) -> Box:
    node = group[0]
    if len(group) > 1:
        label = [f"{len(group):,} neighbours", "not collected"]
        about = f"{' '.join(label)}: {some_of([member.name for member in group])}"
    else:
        label = _label(printable(node.name))
        facts = node.name, node.model, node.address, REMARKS.get(node.status)
        about = ", ".join(filter(None, facts))
    own = [line for line in lines if number in line.ends]
    return Box(number, *_pixel(corner), label, about, node.status, own)


def _label(name: str) -> list[str]:
    """One line or two. A longer name loses its middle, since names differ at either end."""
    across = LETTERS_ACROSS if name.isascii() else LETTERS_ACROSS * 3 // 5  # Some letters are wide.
    if len(name) <= across:
        return [name]
    if len(name) > 2 * across:
        return [name[:across], f"…{name[1 - across :]}"]
    breaks = [found.end() for found in re.finditer(r"[-._ ]", name[:across])]
    at = breaks[-1] if breaks and len(name) - breaks[-1] <= across else across
    return [name[:at], name[at:]]
