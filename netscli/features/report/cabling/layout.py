"""Where each device would best go, from the graph alone: the fewer hops apart, the nearer.

LLDP does not tell which switch is the core, so there is no root and there are no levels.
A point is a complex number.
"""

import cmath
import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from heapq import heappop, heappush
from itertools import combinations
from math import sqrt

Graph = Mapping[int, set[int]]  # Each device's peers, itself left out.
Distances = dict[int, dict[int, int]]

SHORTEST_CABLE, ROOM_FOR_PEERS = 40, 26
FEWEST_ROUNDS, MOST_ROUNDS, MOST_MOVES = 20, 400, 300_000


def islands(graph: Graph) -> Iterator[Graph]:
    """The sets of devices that are cabled together."""
    seen: set[int] = set()
    for device in graph:
        if device not in seen:
            seen.update(reached := _distances_from(device, graph))
            yield {member: graph[member] for member in sorted(reached)}


def positions(island: Graph) -> dict[int, complex]:
    """The most central device comes first, and the longest axis is level."""
    distances = {device: _distances_from(device, island) for device in island}
    order = _canonical_order(island, distances)
    matrix = [[distances[one][other] for other in order] for one in order]
    points = _least_stress(matrix, [len(island[device]) for device in order])
    centre = sum(points) / len(points)
    axis = cmath.rect(1, cmath.phase(sum((point - centre) ** 2 for point in points)) / 2)
    return {device: (point - centre) / axis for device, point in zip(order, points, strict=True)}


def _distances_from(start: int, graph: Graph) -> dict[int, int]:
    """A cable counts as longer where its ends have many other peers to make room for."""
    found: dict[int, int] = {}
    queue = [(0, start)]
    while queue:
        distance, device = heappop(queue)
        if device not in found:
            found[device] = distance
            for peer in graph[device] - found.keys():
                room = round(ROOM_FOR_PEERS * sqrt(len(graph[device]) + len(graph[peer])))
                heappush(queue, (distance + SHORTEST_CABLE + room, peer))
    return found


def _canonical_order(island: Graph, distances: Distances) -> list[int]:
    """By colour refinement. A device's number decides only among devices that are cabled alike."""
    colours = _numbered(
        {one: (sum(row.values()), *sorted(row.values())) for one, row in distances.items()}
    )
    while True:
        refined = _numbered(
            {one: (colours[one], *sorted(colours[peer] for peer in island[one])) for one in island}
        )
        if refined != colours:
            colours = refined
        elif tied := [colour for colour, count in Counter(colours.values()).items() if count > 1]:
            first = min(tied)
            chosen = next(one for one in island if colours[one] == first)
            colours = _numbered({one: (colours[one], distances[chosen][one]) for one in island})
        else:
            return sorted(island, key=colours.__getitem__)


def _numbered(keys: Mapping[int, tuple[int, ...]]) -> dict[int, int]:
    numbers = {key: number for number, key in enumerate(sorted(set(keys.values())))}
    return {device: numbers[key] for device, key in keys.items()}


def _least_stress(distances: Sequence[Sequence[int]], degrees: Sequence[int]) -> list[complex]:
    """Zheng, Pawar and Goodman, "Graph Drawing by Stochastic Gradient Descent" (2018)."""
    chance = random.Random(0)
    points = [complex(chance.random(), chance.random()) for _ in distances]
    # Two busy switches weigh more, or their common peers would press them together.
    pairs = [
        (a, b, distances[a][b], min(degrees[a], degrees[b]) ** 1.3 / distances[a][b] ** 2)
        for a, b in combinations(range(len(points)), 2)
    ]
    if not pairs:
        return points
    rounds = max(FEWEST_ROUNDS, min(MOST_ROUNDS, MOST_MOVES // len(pairs), 40 * len(points)))
    first_step, last_step = max(map(max, distances)) ** 2, SHORTEST_CABLE**2 / 30
    for done in range(rounds):
        step = first_step * (last_step / first_step) ** (done / (rounds - 1))
        chance.shuffle(pairs)
        for one, other, wanted, weight in pairs:
            apart = points[one] - points[other]
            move = apart * (1 - wanted / (abs(apart) or 1)) * min(1, step * weight) / 2
            points[one] -= move
            points[other] += move
    return points
