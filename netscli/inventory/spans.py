"""Sets of addresses or ports, as sorted runs of numbers. Each run includes both its ends."""

import socket
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import pairwise
from operator import itemgetter

Spans = list[tuple[int, int]]
FIRST_IPV6 = 1 << 128  # IPv6 numbers start here, so the two families never meet.


def number_of(ip: str) -> int:
    if ":" in ip:
        return FIRST_IPV6 + int.from_bytes(socket.inet_pton(socket.AF_INET6, ip.partition("%")[0]))
    return int.from_bytes(socket.inet_pton(socket.AF_INET, ip))


def between(first: object, last: object) -> tuple[int, int]:
    return number_of(str(first)), number_of(str(last))


def sort_key(number: int) -> bytes:
    return number.to_bytes(17)


def of(numbers: Iterable[int]) -> Spans:
    """The numbers must differ from one another."""
    ordered = sorted(numbers)
    if ordered and ordered[-1] - ordered[0] + 1 == len(ordered):
        return [(ordered[0], ordered[-1])]
    return merged((number, number) for number in ordered)


def merged(spans: Iterable[tuple[int, int]]) -> Spans:
    runs: Spans = []
    for first, last in sorted(spans):
        if runs and first <= runs[-1][1] + 1:
            runs[-1] = runs[-1][0], max(last, runs[-1][1])
        else:
            runs.append((first, last))
    return runs


def holds(spans: Sequence[tuple[int, int]], number: int) -> bool:
    position = bisect_right(spans, number, key=itemgetter(0))
    return position > 0 and number <= spans[position - 1][1]


def overlap(some: Spans, others: Spans) -> bool:
    return any(low <= last and first <= high for first, last in some for low, high in others)


def without(spans: Spans, numbers: Iterable[int]) -> Spans:
    holes = sorted(numbers)
    kept: Spans = []
    for first, last in spans:
        inside = holes[bisect_right(holes, first - 1) : bisect_right(holes, last)]
        edges = pairwise([first - 1, *inside, last + 1])
        kept += [(low + 1, high - 1) for low, high in edges if high - low > 1]
    return kept
