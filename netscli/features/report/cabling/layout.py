"""Where each device of a cabled network goes: the core on the left, a column for each hop."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean

Graph = Mapping[str, Sequence[str]]
CANDIDATES_FOR_CORE = 32


def parts(peers: Graph) -> Iterator[list[str]]:
    """The sets of devices that are cabled together."""
    seen: set[str] = set()
    for name in peers:
        if name not in seen:
            seen.update(part := _hops([name], peers))
            yield list(part)


def columns_of(part: Sequence[str], peers: Graph, collected: set[str]) -> dict[str, int]:
    """Returns each device's hops from the core.

    The core is the device nearest to all others, plus any that is cabled much like it.
    """
    inner = {name: {peer for peer in peers[name] if peer in collected} for name in part}
    busiest = sorted((name for name in part if name in collected), key=lambda n: -len(inner[n]))
    candidates = busiest[:CANDIDATES_FOR_CORE]

    def remoteness(name: str) -> int:
        return sum(hops for peer, hops in _hops([name], peers).items() if peer in collected)

    core = min(candidates, key=remoteness)

    def is_twin(name: str) -> bool:
        shared = len(inner[name] & inner[core])
        return shared > 1 and 2 * shared >= len((inner[name] | inner[core]) - {name, core})

    return _hops([name for name in candidates if name == core or is_twin(name)], peers)


def groups_of(columns: Mapping[str, int], peers: Graph) -> list[list[str]]:
    """Devices at the edge that have the same uplinks share a frame, and so their lines."""
    groups: dict[object, list[str]] = defaultdict(list)
    for name, column in columns.items():
        at_edge = column and all(columns[peer] < column for peer in peers[name])
        groups[frozenset(peers[name]) if at_edge else name].append(name)
    return list(groups.values())


def middles_of(
    columns: Sequence[int], heights: Sequence[int], onward: Sequence[Sequence[int]]
) -> list[float]:
    """Each group sits level with those that it leads on to, and overlaps none in its column."""
    middles, bottom = [0.0] * len(columns), 0.0
    waiting = [group for group, column in enumerate(columns) if not column][::-1]
    seen = set()
    while waiting:  # Depth first, so that a branch stays together.
        if (group := waiting.pop()) not in seen:
            seen.add(group)
            waiting += reversed(onward[group])
            if not onward[group]:
                middles[group], bottom = bottom + heights[group] / 2, bottom + heights[group]
    by_column = defaultdict(list)
    for group, column in enumerate(columns):
        by_column[column].append(group)
    for column in sorted(by_column, reverse=True):
        for group in by_column[column]:
            if onward[group]:
                middles[group] = fmean(middles[successor] for successor in onward[group])
        _spread(sorted(by_column[column], key=middles.__getitem__), middles, heights)
    return middles


def _spread(groups: list[int], middles: list[float], heights: Sequence[int]) -> None:
    """Pool adjacent violators: groups that collide move as one, by as little as will do."""
    offsets, bottom = [], 0.0
    pools: list[tuple[float, int]] = []  # The mean shift of each, and its size.
    for group in groups:
        offsets.append(bottom + heights[group] / 2)
        bottom += heights[group]
        shift, size = middles[group] - offsets[-1], 1
        while pools and pools[-1][0] > shift:
            earlier, count = pools.pop()
            shift, size = (earlier * count + shift * size) / (count + size), count + size
        pools.append((shift, size))
    shifts = (shift for shift, size in pools for _ in range(size))
    for group, offset, shift in zip(groups, offsets, shifts, strict=True):
        middles[group] = offset + shift


def _hops(starts: Sequence[str], peers: Graph) -> dict[str, int]:
    hops, reached = dict.fromkeys(starts, 0), list(starts)
    for name in reached:
        for peer in peers[name]:
            if peer not in hops:
                hops[peer] = hops[name] + 1
                reached.append(peer)
    return hops
