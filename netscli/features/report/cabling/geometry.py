"""Boxes that do not overlap, and lines that pass under no box but the two that they join.

A point is a complex number, in pixels. A box is the point at its centre: all have one size, so
that a name moves nothing.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from heapq import heappop, heappush
from itertools import count, product

from netscli.features.report.cabling.layout import Graph

WIDTH, HEIGHT = 124, 34
CLEARANCE = 5  # Between a line and a box that it passes.
LANES = (7, 10, 13, 16)  # Lines that turn at one corner keep apart, by these margins.
GAP = LANES[-1] + CLEARANCE + 1  # Between boxes, so that every lane is open.
STEP_ACROSS, STEP_DOWN = (WIDTH + GAP) // 4, (HEIGHT + GAP) // 2
PAGE_WIDTH = 1200
STRETCH = 1.7  # Boxes are wider than they are high.
PLACES_TRIED, COST_OF_A_DETOUR = 40, 60


def place(island: Graph, ideal: Mapping[int, complex]) -> dict[int, complex]:
    """Puts each box in turn near its ideal point, and where few lines would need a detour."""
    boxes: dict[int, complex] = {}
    lines: list[tuple[complex, complex]] = []
    for device, wanted in _fitted_to_page(island, ideal).items():
        peers = [box for peer, box in boxes.items() if peer in island[device]]
        boxes[device] = box = _best_place(wanted, peers, list(boxes.values()), lines)
        lines += [(box, peer) for peer in peers]
    return boxes


def _fitted_to_page(island: Graph, ideal: Mapping[int, complex]) -> dict[int, complex]:
    xs = [point.real for point in ideal.values()]
    spare = (PAGE_WIDTH - 2 * WIDTH) / ((max(xs) - min(xs)) * STRETCH or 1)
    lines_per_box = sum(map(len, island.values())) / 2 / len(island)
    # A long network is turned to run down the page, and a mesh spreads into the spare width.
    factor = 1j if spare < 1 else max(1, min(spare, lines_per_box))
    points = {device: point * factor for device, point in ideal.items()}
    return {
        device: complex(round(point.real * STRETCH), round(point.imag / STEP_DOWN) * STEP_DOWN)
        for device, point in points.items()
    }


def _best_place(
    wanted: complex,
    peers: list[complex],
    boxes: list[complex],
    lines: list[tuple[complex, complex]],
) -> complex:
    free = (spot for spot in _around(wanted) if not any(_too_near(spot, box) for box in boxes))
    best, least = wanted, float("inf")
    for _, spot in zip(range(PLACES_TRIED), free, strict=False):
        if (cost := abs(spot - wanted)) >= least:
            continue
        for peer in peers:
            cost += COST_OF_A_DETOUR * (len(_in_the_way(spot, peer, boxes)) > 1)
        if cost < least:
            cost += COST_OF_A_DETOUR * sum(_passes_under(*line, spot) for line in lines)
        if cost < least:
            best, least = spot, cost
        if not least:
            break
    return best


def _around(centre: complex) -> Iterator[complex]:
    for ring in count():
        for x, y in product(range(-ring, ring + 1), repeat=2):
            if ring in (abs(x), abs(y)):
                yield centre + complex(x * STEP_ACROSS, y * STEP_DOWN)


def _too_near(one: complex, other: complex) -> bool:
    return abs(one.imag - other.imag) < HEIGHT + GAP and abs(one.real - other.real) < WIDTH + GAP


def _passes_under(start: complex, end: complex, box: complex) -> bool:
    """They meet unless x, y or the line's normal separates them."""
    half, apart = (end - start) / 2, (start + end) / 2 - box
    x, y = abs(half.real), abs(half.imag)
    reach_x, reach_y = WIDTH / 2 + CLEARANCE, HEIGHT / 2 + CLEARANCE
    return (
        abs(apart.imag) < y + reach_y
        and abs(apart.real) < x + reach_x
        and abs((apart * half.conjugate()).imag) <= reach_x * y + reach_y * x
    )


def _in_the_way(start: complex, end: complex, boxes: Iterable[complex]) -> list[complex]:
    top, bottom = min(start.imag, end.imag) - HEIGHT, max(start.imag, end.imag) + HEIGHT
    return [box for box in boxes if top < box.imag < bottom and _passes_under(start, end, box)]


class CableRouter:
    def __init__(self, boxes: Sequence[complex]) -> None:
        self._boxes = boxes
        self._turns: Counter[tuple[complex, int]] = Counter()

    def route(self, start: complex, end: complex) -> list[complex]:
        """The points of a line from the edge of one box to the edge of another."""
        if start == end:
            top = start - 1j * HEIGHT / 2
            return [top + point for point in (30, 34 - 12j, 48 - 12j, 52)]
        points = self._search(start, end)
        return [_edge(start, points[1]), *points[1:-1], _edge(end, points[-2])]

    def _search(self, start: complex, end: complex) -> list[complex]:
        """Best first, over the corners of the boxes that turn out to be in the way."""
        others = [box for box in self._boxes if box not in (start, end)]
        queue: list[tuple[float, int, float, list[complex], list[tuple[complex, int]]]]
        queue, visited, serial = [(0, 0, 0, [start], [])], set(), count(1)
        while True:  # The gaps between boxes leave a way.
            _, _, length, points, turns = heappop(queue)
            if (here := points[-1]) == end:
                self._turns.update(turns)
                return points
            if here in visited:
                continue
            visited.add(here)
            aims: list[tuple[complex, list[tuple[complex, int]]]] = [(end, [])]
            met = set()
            for aim, turn in aims:
                if not (blocking := _in_the_way(here, aim, others)):
                    so_far = length + abs(aim - here)
                    estimate = so_far + 1.2 * abs(end - aim)  # Nearly the shortest, much sooner.
                    heappush(queue, (estimate, next(serial), so_far, [*points, aim], turns + turn))
                elif (box := min(blocking, key=lambda box: abs(box - here))) not in met:
                    met.add(box)
                    aims += [(self._corner(box, number), [(box, number)]) for number in range(4)]

    def _corner(self, box: complex, number: int) -> complex:
        margin = LANES[self._turns[box, number] % len(LANES)]
        x, y = ((-1, -1), (1, -1), (1, 1), (-1, 1))[number]
        return box + complex(x * (WIDTH / 2 + margin), y * (HEIGHT / 2 + margin))


def _edge(box: complex, towards: complex) -> complex:
    way = towards - box
    return box + way / max(abs(way.real) * 2 / WIDTH, abs(way.imag) * 2 / HEIGHT)
