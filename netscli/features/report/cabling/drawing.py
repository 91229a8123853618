"""The cabling as boxes and lines, in pixels: one drawing for each set of cabled devices."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import accumulate
from math import ceil

from msgspec import Struct

from netscli.core.text import some_of
from netscli.features.report.cabling import layout
from netscli.inventory.cabling.links import Cabling
from netscli.inventory.cabling.mermaid import REMARKS
from netscli.inventory.cabling.results import TopologyLink, TopologyNode

LETTER, BOX_HEIGHT, PADDING = 7.3, 24, 5
ROW_GAP, COLUMN_GAP, MOST_BULGE = 18, 96, 60
PAGE_WIDTH = 1150
LONGEST_LABEL = 28
MOST_NAMED_UNCOLLECTED = 4  # A switch may have a phone on every port. The table names them.


class Frame(Struct, kw_only=True):
    x: int = 0
    y: int = 0
    width: int
    height: int = BOX_HEIGHT


class Box(Frame):
    label: str
    about: str
    status: str


class CableLine(Struct):
    path: str
    about: str
    both_ends: bool
    several: bool


class Drawing(Struct):
    width: int
    height: int
    frames: list[Frame]
    boxes: list[Box]
    wires: list[CableLine]


def draw(cabling: Cabling) -> list[Drawing]:
    """The largest comes first."""
    peers, nodes = cabling.peers, {node.name: node for node in cabling.nodes}
    collected = {node.name for node in cabling.nodes if node.status == "collected"}
    reported = defaultdict(list)
    for link in cabling.links:
        reported[link.device].append(link)
    drawings = []
    for part in sorted(layout.parts(peers), key=len, reverse=True):
        columns = layout.columns_of(part, peers, collected)
        groups = [[nodes[name] for name in group] for group in layout.groups_of(columns, peers)]
        links = [link for name in part for link in reported[name]]
        drawings.append(_drawing(groups, [columns[group[0].name] for group in groups], links))
    return drawings


def _drawing(
    groups: list[list[TopologyNode]], columns: list[int], links: list[TopologyLink]
) -> Drawing:
    group_of = {node.name: number for number, group in enumerate(groups) for node in group}
    bundles = defaultdict(list)  # Groups are numbered column by column.
    for link in links:
        ends = group_of[link.device], group_of[link.peer]
        bundles[min(ends), max(ends)].append(link)
    onward: list[list[int]] = [[] for _ in groups]
    for one, other in sorted(bundles):
        if columns[one] < columns[other]:
            onward[one].append(other)
    contents = list(map(_boxes, groups))
    frames = _frames(contents, columns)
    widths = _widths(frames, columns)
    lefts = [1, *(1 + offset for offset in accumulate(width + COLUMN_GAP for width in widths))]
    middles = layout.middles_of(columns, [frame.height + ROW_GAP for frame in frames], onward)
    tops = [middle - frame.height / 2 for middle, frame in zip(middles, frames, strict=True)]
    highest = min(tops) - 1
    for frame, boxes, column, top in zip(frames, contents, columns, tops, strict=True):
        frame.x, frame.y = lefts[column], round(top - highest)
        for box in boxes:
            box.x, box.y = box.x + frame.x, box.y + frame.y
    wires = [
        _wire(frames[one], frames[other], lefts[columns[one] + 1] - COLUMN_GAP, bundle)
        for (one, other), bundle in bundles.items()
    ]
    bulges = any(columns[one] == columns[-1] for one, _ in bundles)
    return Drawing(
        lefts[-1] - COLUMN_GAP + (MOST_BULGE if bulges else 1),
        max(frame.y + frame.height for frame in frames) + 1,
        [frame for frame, boxes in zip(frames, contents, strict=True) if len(boxes) > 1],
        [box for boxes in contents for box in boxes],
        wires,
    )


def _boxes(group: Sequence[TopologyNode]) -> list[Box]:
    uncollected = [node.name for node in group if node.status == "not_collected"]
    folded = len(uncollected) > MOST_NAMED_UNCOLLECTED
    boxes = [
        _box(node.name, _about(node), node.status)
        for node in group
        if not (folded and node.status == "not_collected")
    ]
    if folded:
        boxes.append(
            _box(f"{len(uncollected):,} not collected", some_of(uncollected), "not_collected")
        )
    return boxes


def _about(node: TopologyNode) -> str:
    return ", ".join(filter(None, (node.name, node.model, node.address, REMARKS.get(node.status))))


def _box(name: str, about: str, status: str) -> Box:
    if len(name) > LONGEST_LABEL:  # Names differ at either end.
        name = f"{name[: LONGEST_LABEL // 2]}…{name[1 - LONGEST_LABEL // 2 :]}"
    letters = sum(1 if letter.isascii() else 2 for letter in name)
    return Box(width=ceil(letters * LETTER) + 16, label=name, about=about, status=status)


def _frames(contents: list[list[Box]], columns: list[int]) -> list[Frame]:
    """The columns that have frames share what is left of the page's width."""
    least = _widths([_framed(boxes, 0) for boxes in contents], columns)
    placed = list(zip(contents, columns, strict=True))
    framed_columns = {column for boxes, column in placed if len(boxes) > 1}
    share = (PAGE_WIDTH - sum(least) - COLUMN_GAP * columns[-1]) // max(len(framed_columns), 1)
    return [_framed(boxes, least[column] + share) for boxes, column in placed]


def _widths(frames: list[Frame], columns: list[int]) -> list[int]:
    widths = [0] * (columns[-1] + 1)
    for frame, column in zip(frames, columns, strict=True):
        widths[column] = max(widths[column], frame.width)
    return widths


def _framed(boxes: list[Box], room: int) -> Frame:
    """Puts the boxes in rows."""
    if len(boxes) == 1:
        return Frame(width=boxes[0].width)
    width = max(box.width for box in boxes)
    across = max(1, min(ceil(len(boxes) / 2), (room - PADDING) // (width + PADDING)))
    for number, box in enumerate(boxes):
        row, place = divmod(number, across)
        box.x, box.y = PADDING + place * (width + PADDING), PADDING + row * (BOX_HEIGHT + PADDING)
        box.width = width
    height = boxes[-1].y + BOX_HEIGHT + PADDING
    return Frame(width=PADDING + across * (width + PADDING), height=height)


def _wire(one: Frame, other: Frame, edge: int, links: list[TopologyLink]) -> CableLine:
    cables = Counter(frozenset((link.device, link.peer)) for link in links)
    return CableLine(
        _path(one, other, edge),
        some_of([f"{link.device} {link.port} to {link.peer} {link.peer_port}" for link in links]),
        both_ends=all(link.both_ends for link in links),
        several=min(cables.values()) > 1,
    )


def _path(one: Frame, other: Frame, edge: int) -> str:
    """It runs level to the `edge` of the column, and so crosses no box."""
    start, end = one.y + one.height // 2, other.y + other.height // 2
    if one.x != other.x:
        bend = (edge + other.x) // 2
        return f"M{one.x + one.width} {start}H{edge}C{bend} {start} {bend} {end} {other.x} {end}"
    upper, lower = sorted((one, other), key=lambda frame: frame.y)
    if 0 < lower.y - upper.y - upper.height < BOX_HEIGHT + ROW_GAP:  # Nothing fits between them.
        return f"M{one.x + min(one.width, other.width) // 2} {upper.y + upper.height}V{lower.y}"
    if one is other:
        start, end = start - 6, end + 6
    bend = edge + min(MOST_BULGE, 16 + abs(end - start) // 5)
    curve = f"C{bend} {start} {bend} {end} {edge} {end}"
    return f"M{one.x + one.width} {start}H{edge}{curve}H{other.x + other.width}"
