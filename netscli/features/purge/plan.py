"""Which objects go and which stay. No I/O.

An object goes if it is in scope and nothing that stays refers to it. So whatever stays is
unchanged, and the server has no reason to refuse.
"""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter

from msgspec import Struct

from netscli.core.text import some_of
from netscli.features.purge.kinds import Kind, OnPurge
from netscli.features.purge.results import KeptObject, PurgedObject


class Node(Struct):
    kind: Kind
    key: str
    id: int | str
    name: str
    group: str  # What it is counted as: its kind's name, or "sites" for some of Nautobot's.
    owners: set[str]
    needs: set[str]


class PurgePlan:
    def __init__(self, kinds: Sequence[Kind], nodes: Mapping[str, Node], in_scope: set[str]):
        self._kinds, self._nodes, self._in_scope = kinds, nodes, in_scope
        self.going = set(in_scope)
        self._needed_by: dict[str, dict[str, None]] = {}
        self._refusals: dict[str, str] = {}
        self._parts: dict[str, list[Node]] = defaultdict(list)
        for node in nodes.values():
            if node.kind.is_part and node.key in in_scope:
                for owner in node.owners:
                    self._parts[owner].append(node)
        outside = [node for key, node in nodes.items() if key not in in_scope]
        self._shared = [
            node
            for node in outside
            if node.kind.on_purge is OnPurge.DELETED
            and not node.owners.isdisjoint(in_scope)
            and not node.owners <= in_scope
        ]
        self._keep(
            [
                held
                for node in outside
                for held in self._hold(node, with_owners=not node.kind.is_linked)
            ]
        )

    def is_going(self, node: Node) -> bool:
        return node.key in self.going

    def refuse(self, node: Node, reason: str) -> None:
        """The server would not delete it, so all that it needs must stay too."""
        self._refusals[node.key] = reason
        self._needed_by.setdefault(node.key, {})
        self.going.discard(node.key)
        self._keep([node])

    def _keep(self, held: Iterable[Node]) -> None:
        waiting = deque(held)
        while waiting:
            whole = [waiting.popleft()]
            for node in whole:  # Grows: a device keeps its interfaces, and they their addresses.
                parts = [part for part in self._parts[node.key] if part.key in self.going]
                self.going.difference_update(part.key for part in parts)
                whole += parts
            for node in whole:
                waiting += self._hold(node, with_owners=node is whole[0] or len(node.owners) > 1)

    def _hold(self, node: Node, *, with_owners: bool) -> Iterator[Node]:
        """Keeps what `node` refers to, and yields the objects that this takes out of the purge."""
        for key in sorted(node.needs | node.owners if with_owners else node.needs):
            if key in self.going:
                self.going.remove(key)
                self._needed_by[key] = {}
                yield self._nodes[key]
            if key in self._needed_by:
                self._needed_by[key][node.key] = None

    def steps(self) -> list[list[Node]]:
        """The deletions in order. The objects of one step are of one kind, and independent."""
        by_kind = defaultdict(list)
        for node in sorted(self._nodes.values(), key=self._name):
            if node.key in self.going and (
                node.kind.on_purge is OnPurge.DELETED or not node.owners
            ):
                by_kind[node.kind.name].append(node)
        return [level for kind in self._kinds for level in _children_first(by_kind[kind.name])]

    def with_cascades(self, node: Node) -> Iterator[Node]:
        yield node
        for part in self._parts[node.key]:
            if part.kind.on_purge is OnPurge.CASCADES and part.key in self.going:
                yield from self.with_cascades(part)

    def row(self, node: Node) -> PurgedObject:
        return PurgedObject(node.group, str(node.id), self._name(node))

    @property
    def held_back(self) -> list[Node]:
        """What is in scope and stays, less the parts that simply stay with their owners."""
        return [self._nodes[key] for key in self._needed_by]

    def kept(self) -> list[KeptObject]:
        reasons = [(node, self._why_shared(node)) for node in self._shared]
        reasons += [(node, self._why_held(node)) for node in self.held_back]
        return [
            KeptObject(node.group, str(node.id), self._name(node), why) for node, why in reasons
        ]

    def _why_shared(self, node: Node) -> str:
        if not node.kind.is_linked:
            ends = [self._nodes.get(key) for key in sorted(node.owners - self._in_scope)]
            named = [self._name(end) for end in ends if end and end.kind.name == "interfaces"]
            return f"It extends to {some_of(named) or 'something'}, outside the purge."
        return "It is shared with something that is not being purged, so only its link is removed."

    def _why_held(self, node: Node) -> str:
        if node.key in self._refusals:
            return self._refusals[node.key]
        others = [self._nodes[key] for key in self._needed_by[node.key]]
        named = [f"{_singular(other.group)} {self._name(other)}" for other in others]
        return f"Needed by {some_of(named)}."

    def _name(self, node: Node) -> str:
        names = {node.key: node.name}
        while node.kind.is_part and (owner := self._nodes.get(min(node.owners, default=""))):
            if owner.key in names:  # Only a faulty server gives a circle.
                break
            names[owner.key], node = owner.name, owner
        return " on ".join(names.values())


def _singular(group: str) -> str:
    words = group.replace("_", " ")
    if words.endswith(("sses", "xes")):
        return words[:-2]
    if words.endswith("ies"):
        return f"{words[:-3]}y"
    return words if words.endswith("chassis") else words.removesuffix("s")


def _children_first(nodes: Sequence[Node]) -> Iterator[list[Node]]:
    by_key = {node.key: node for node in nodes}
    order: TopologicalSorter[str] = TopologicalSorter(dict.fromkeys(by_key, ()))
    for node in nodes:
        for key in node.needs | node.owners:
            if key in by_key:
                order.add(key, node.key)
    try:
        order.prepare()
    except CycleError:  # Only references that the server clears, such as NAT, can form one.
        yield list(nodes)
        return
    while ready := order.get_ready():
        yield [by_key[key] for key in ready]
        order.done(*ready)
