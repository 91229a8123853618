"""What devices said of their neighbours, and the links that follow from it."""

from typing import Literal

from msgspec import Struct

from netscli.core.results import Row
from netscli.inventory.results import UnixTime


class LldpNeighbour(Struct, frozen=True):
    """One LLDP neighbour, as it was spelt."""

    port: str
    peer: str
    peer_port: str


class LldpDevice(Row, kw_only=True):
    """A device that was collected."""

    name: str  # Its key in the facts.
    hostname: str
    fqdn: str | None = None
    serial: str | None = None
    address: str | None = None  # Where we logged in.
    model: str | None = None
    ports: dict[str, str | None] = {}  # Each with its MAC.
    heard: list[LldpNeighbour] | None = None  # None if LLDP could not be read.
    recorded_at: UnixTime = 0


class TopologyNode(Row, kw_only=True):
    name: str  # No two are alike.
    status: Literal["collected", "not_collected", "ambiguous"]
    address: str | None = None
    model: str | None = None
    could_be: list[str] = []  # The collected devices that share an ambiguous one's name.
    recorded: str | None = None  # Of one that comes from the history.


class TopologyLink(Row, kw_only=True):
    device: str  # It reported the link.
    port: str
    peer: str
    peer_port: str
    both_ends: bool
    outdated: bool = False  # The peer was collected later, and did not report it.


class NetworkTopology(Row, kw_only=True):
    devices: list[TopologyNode]
    links: list[TopologyLink]
    peers: dict[str, list[str]]
    mermaid: str | None
    mermaid_lines: list[str] = []  # In place of a `mermaid` too long for one result.
