"""What the inventory returns. Times are ISO 8601, in UTC."""

from typing import Annotated, Literal

from msgspec import Meta

from netscli.core.results import Row
from netscli.core.text import make_and_model

YEAR_3000 = 32_503_680_000  # Windows can write no later date.
UnixTime = Annotated[float, Meta(ge=0, lt=YEAR_3000)]
ChangeKind = Literal[
    "new", "gone", "moved", "mac_changed", "port_opened", "port_closed", "version_changed",
    "address_added", "address_gone", "switch_port_changed",
]  # fmt: skip


class KnownService(Row, kw_only=True):
    port: int
    protocol: Literal["tcp", "udp"]
    service: str | None
    product: str | None = None
    version: str | None = None
    certificate: str | None = None  # The certificate's subject.
    certificate_expires: str | None = None

    @property
    def software(self) -> str | None:
        return " ".join(filter(None, (self.product, self.version))) or None


class SwitchPort(Row):
    """Where a device is plugged in."""

    switch: str
    port: str
    vlan: int | None = None
    seen: str | None = None  # When it was last found there.

    def __str__(self) -> str:
        return f"{self.switch} {self.port}"


class KnownDevice(Row, kw_only=True):
    ip: str  # The current one.
    addresses: list[str]
    mac: str | None
    hostname: str | None
    names: list[str] = []
    vendor: str | None
    kind: str | None
    label: str | None = None
    notes: str | None = None
    network: str  # Tells apart networks that share a range.
    gone: bool = False
    is_gateway: bool = False
    is_self: bool = False
    random_mac: bool = False
    services: list[KnownService]
    first_seen: str
    last_seen: str
    maker: str | None = None
    model: str | None = None
    friendly_name: str | None = None
    kind_evidence: list[str] = []
    maker_evidence: list[str] = []
    model_evidence: list[str] = []
    friendly_name_evidence: list[str] = []
    switch_port: SwitchPort | None = None

    @property
    def make(self) -> str:
        return make_and_model(self.maker, self.model)

    @property
    def best_name(self) -> str | None:
        """A name that someone chose. In mDNS, the host name is often a serial number."""
        from_dns = None if (self.hostname or "").endswith(".local") else self.hostname
        names = (self.label, from_dns, self.friendly_name, self.hostname, *self.names)
        return next(filter(None, names), None)


class InventoryChange(Row, kw_only=True):
    kind: ChangeKind
    ip: str  # The device's current one, or the one that was added or is gone.
    time: str
    mac: str | None = None
    hostname: str | None = None
    vendor: str | None = None
    label: str | None = None
    network: str
    port: int | None = None
    protocol: Literal["tcp", "udp"] | None = None
    before: str | None = None  # An address, a MAC, a switch port, or a product and version.
    after: str | None = None
    returned: bool = False  # A `new` device that was seen before, and was gone.


class ChangeLog(Row, kw_only=True):
    changes: list[InventoryChange]
    since: str
    last_scan: str | None  # Without a scan, no change can have been noticed.
