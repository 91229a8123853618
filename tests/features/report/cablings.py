"""Made-up networks, each a list of cables."""

from collections import defaultdict
from itertools import pairwise, product

from netscli.inventory.cabling.results import LldpDevice, LldpNeighbour

EXAMPLE = [
    ("core", "dist-1"),
    ("core", "dist-2"),
    ("dist-1", "access-1"),
    ("dist-1", "access-2"),
    ("dist-2", "access-2"),
    ("dist-2", "access-3"),
]


def collected(cables, strangers=(), **fields):
    """What each device but the `strangers` reports. `fields` adds to the device of that name."""
    heard = defaultdict(list)
    for one, other in cables:
        near, far = len(heard[one]) + 1, len(heard[other]) + 1 + (one == other)
        heard[one].append(LldpNeighbour(f"Gi1/0/{near}", other, f"Gi1/0/{far}"))
        heard[other].append(LldpNeighbour(f"Gi1/0/{far}", one, f"Gi1/0/{near}"))
    return [
        LldpDevice(name=name, hostname=name, heard=neighbours, **fields.get(name, {}))
        for name, neighbours in heard.items()
        if name not in strangers
    ]


def chain(count):
    return list(pairwise(f"sw{number}" for number in range(count)))


def ring(count):
    return [*chain(count), (f"sw{count - 1}", "sw0")]


def leaf_spine(spines, leaves):
    return [(f"spine{a}", f"leaf{b}") for a, b in product(range(spines), range(leaves))]


def campus(buildings, switches):
    """Two cores, a pair in each building, and access switches on both of the pair."""
    cables = [("core-1", "core-2")] * 2
    for building in range(buildings):
        pair = f"b{building}-dist-1", f"b{building}-dist-2"
        access = [f"b{building}-access-{number}" for number in range(switches)]
        cables += [pair, *product(("core-1", "core-2"), pair), *product(pair, access)]
    return cables


def at_random(chance, devices, cables):
    return [tuple(f"sw{chance.randrange(devices)}" for _ in "ab") for _ in range(cables)]
