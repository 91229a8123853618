"""What a scan tells the store, and what the store keeps. Times are Unix seconds.

The `Row` types are saved as JSON, so their field names are part of the history file's format.
"""

from functools import lru_cache
from ipaddress import ip_address, ip_network
from typing import Literal, get_args

from msgspec import Struct

from netscli.core.results import Row
from netscli.inventory.results import ChangeKind, KnownService, UnixTime
from netscli.inventory.spans import Spans

Protocol = Literal["tcp", "udp"]
IdentityPart = Literal["kind", "maker", "model", "friendly_name"]
IDENTITY_PARTS: tuple[IdentityPart, ...] = get_args(IdentityPart)
MISSES_UNTIL_GONE = 2
_subnet = lru_cache(ip_network)


class PortsSeen(Struct):
    protocol: Protocol
    settled: Spans  # The ports that the scan found to be either open or not open.
    open: list[KnownService]


class Claim(Row):
    """One part of a device's identity, such as its model."""

    value: str
    evidence: list[str] = []
    by_dhcp: bool = False  # No scan can ask for this again.


class SeenHost(Struct, kw_only=True):
    """An address that answered."""

    ip: str
    mac: str | None = None
    hostname: str | None = None
    names: list[str] = []
    vendor: str | None = None
    kind: str | None = None
    is_self: bool = False
    random_mac: bool = False
    ports: list[PortsSeen] = []
    identity: dict[IdentityPart, Claim] = {}


class Observation(Struct, kw_only=True):
    """The part of one scan that went through one interface."""

    name: str  # The interface's subnet or, if it has no neighbours, its name.
    subnets: Spans = []
    ranges: list[str] = []  # The interface's subnets in the family of its name.
    gateway: str | None = None
    gateway_mac: str | None = None  # From the neighbour table, so it may be out of date.
    seen: list[SeenHost] = []
    unconfirmed: list[SeenHost] = []
    searched: Spans = []  # Each address was asked.
    sampled: Spans = []  # IPv6 prefixes, where silence means nothing.
    complete: bool = True


class StoredNetwork(Row, kw_only=True):
    name: str
    subnets: Spans
    gateway: str | None = None
    gateway_macs: list[str] = []
    proxy_macs: list[str] = []
    baseline: Spans = []
    other_ranges: list[str] = []  # On the same link as the range in its name.

    def name_for(self, ip: str) -> str:
        """Names the network after its range that holds `ip`, keeping any suffix such as "#2"."""
        if not self.other_ranges:
            return self.name
        first, space, number = self.name.partition(" ")
        address = ip_address(ip.partition("%")[0])
        holding = (text for text in (first, *self.other_ranges) if address in _subnet(text))
        return next(holding, first) + space + number


class StoredAddress(Row, kw_only=True):
    last_seen: float
    misses: int = 0
    # Gained while an older address went unchecked: a move or a second address, not yet known.
    unexplained: bool = False
    reported_gone: bool = False
    settled: dict[Protocol, Spans] = {}
    services: dict[str, KnownService] = {}  # By "22/tcp".
    scanned_at: float = 0


class LastPortChange(Row):
    """The last thing reported of a port, so that a second address does not report it again."""

    kind: ChangeKind
    after: str | None
    time: float


class StoredDevice(Row, kw_only=True):
    """One device on one network."""

    ip: str
    mac: str | None
    first_seen: UnixTime
    last_seen: UnixTime
    addresses: dict[str, StoredAddress] = {}
    hostname: str | None = None
    names: list[str] = []
    vendor: str | None = None
    kind: str | None = None
    label: str | None = None
    notes: str | None = None
    is_gateway: bool = False
    is_self: bool = False
    random_mac: bool = False
    gone: bool = False
    misses: int = 0
    placed_at: float = 0  # When it last moved, went or came back.
    identity: dict[IdentityPart, Claim] = {}
    news: dict[str, LastPortChange] = {}
    id: int = 0  # Until it is saved.

    def services(self) -> list[KnownService]:
        """Where addresses disagree about a port, the one scanned last is believed."""
        found: dict[str, KnownService] = {}
        for address in sorted(self.addresses.values(), key=lambda address: address.scanned_at):
            for key, service in address.services.items():
                news = self.news.get(key)
                if not (news and news.kind == "port_closed" and news.time > address.scanned_at):
                    found[key] = service
        return sorted(found.values(), key=lambda service: (service.port, service.protocol))


class DetectedChange(Struct):
    kind: ChangeKind
    device: StoredDevice
    before: str | None = None
    after: str | None = None
    port: int | None = None
    protocol: Protocol | None = None


class Period(Struct, frozen=True):
    """When a scan ran. Its start is worked out from its length, so a clock step cannot skew it."""

    start: float
    end: float

    def includes(self, moment: float) -> bool:
        """Whether `moment` fell during this scan. What was recorded then is not overwritten."""
        return self.start < moment <= self.end
