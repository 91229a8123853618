"""Sorts and groups the inventory into the sections of the page."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime, timedelta
from ipaddress import ip_address, ip_network
from typing import TypeVar

from msgspec import Struct

from netscli.core.results import EXPIRY_WARNING_DAYS
from netscli.core.targets import address_order
from netscli.inventory.results import InventoryChange, KnownDevice, KnownService

T = TypeVar("T")
K = TypeVar("K")

UNIDENTIFIED = "Unidentified"
# In the order of the map: what others depend on comes first.
KINDS = {
    "router": "Router",
    "network": "Network gear",
    "nas": "Storage",
    "computer": "Computer",
    "vm": "Virtual machine",
    "container": "Container",
    "printer": "Printer",
    "camera": "Camera",
    "voip": "Desk phone",
    "phone": "Phone",
    "tablet": "Tablet",
    "tv": "TV",
    "media": "Media",
    "speaker": "Speaker",
    "console": "Game console",
    "iot": "IoT",
}


class DeviceEntry(Struct):
    """A device on the page."""

    rank: int  # Its place in address order. The HTML anchor uses this, not text from the network.
    device: KnownDevice
    new: bool = False
    certificates: list["Certificate"] = []  # The first to expire comes first.

    @property
    def name(self) -> str | None:
        return self.device.best_name

    @property
    def short_name(self) -> str | None:
        """Without its domain, which most devices of a network share."""
        short = re.fullmatch(r"(?!\d+\.)([\w-]+)(\.[\w-]+)+\.?", self.name or "")
        is_chosen = self.name in (self.device.label, self.device.friendly_name)
        return short[1] if short and not is_chosen else self.name

    @property
    def other_names(self) -> list[str]:
        names = dict.fromkeys([self.device.hostname, self.device.friendly_name, *self.device.names])
        return [name for name in names if name and name != self.name]

    @property
    def kind(self) -> str:
        kind = self.device.kind
        return KINDS.get(kind, kind) if kind else UNIDENTIFIED

    @property
    def make(self) -> str | None:
        device = self.device
        return device.make or device.vendor or ("Private MAC" if device.random_mac else None)

    @property
    def roles(self) -> list[str]:
        held = {"gateway": self.device.is_gateway, "scanner": self.device.is_self}
        return [role for role in held if held[role]]

    @property
    def status(self) -> str:
        return "gone" if self.device.gone else "new" if self.new else "present"

    @property
    def last_octet(self) -> int | None:
        address = ip_address(self.device.ip)
        return address.packed[-1] if address.version == 4 else None


class Block(Struct):
    """The devices in one /24 or /64."""

    prefix: str
    entries: list[DeviceEntry]
    by_kind: dict[str, list[DeviceEntry]]


class NetworkSection(Struct):
    name: str
    entries: list[DeviceEntry]
    gateways: list[DeviceEntry]
    blocks: list[Block]


class ServiceEntry(Struct):
    """One service on one port, and who runs it."""

    port: int
    protocol: str
    service: str | None
    software: list[str]
    entries: list[DeviceEntry]


class Certificate(Struct):
    entry: DeviceEntry
    service: KnownService
    left: timedelta

    @property
    def state(self) -> str:
        if self.left < timedelta():
            return "expired"
        return "expiring" if self.left.days < EXPIRY_WARNING_DAYS else "valid"

    @property
    def days(self) -> int:
        return abs(self.left).days


class ChangeEntry(Struct):
    change: InventoryChange
    entry: DeviceEntry | None  # None if the device cannot be told for certain.

    @property
    def topic(self) -> tuple[object, ...]:
        """A key that all the changes of one device, or of one of its ports, share."""
        change = self.change
        return change.network, change.ip, change.mac, change.port, change.protocol

    @property
    def undone(self) -> bool:
        if not self.entry:
            return False
        change, device = self.change, self.entry.device
        if change.kind == "port_opened":
            still_open = {(service.port, service.protocol) for service in device.services}
            return (change.port, change.protocol) not in still_open
        return change.kind == "gone" and not device.gone


class Content(Struct):
    entries: list[DeviceEntry]
    networks: list[NetworkSection]
    services: list[ServiceEntry]
    certificates: list[Certificate]
    events: list[ChangeEntry]


def arrange(
    devices: Sequence[KnownDevice], changes: Sequence[InventoryChange], now: datetime
) -> Content:
    in_order = sorted(
        devices, key=lambda device: (address_order(device.ip), device.network, device.gone)
    )
    entries = [DeviceEntry(rank, device) for rank, device in enumerate(in_order)]
    events = _events(changes, entries)
    for event in events:
        if event.entry and event.change.kind == "new" and not event.change.returned:
            event.entry.new = True
    by_network = _grouped(entries, lambda entry: entry.device.network)
    networks = [_network(name, members) for name, members in by_network.items()]
    networks.sort(
        key=lambda section: max(entry.device.last_seen for entry in section.entries), reverse=True
    )
    present = [entry for entry in entries if not entry.device.gone]
    certificates = _certificates(present, now)
    for certificate in certificates:
        certificate.entry.certificates.append(certificate)
    return Content(entries, networks, _services(present), certificates, events)


def _grouped(items: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)


def _events(changes: Sequence[InventoryChange], entries: list[DeviceEntry]) -> list[ChangeEntry]:
    at = _grouped(entries, lambda entry: (entry.device.network, entry.device.ip))

    def subject(change: InventoryChange) -> DeviceEntry | None:
        # An address may have passed from a device that is gone to another.
        holders = at.get((change.network, change.ip), [])
        return next((entry for entry in holders if entry.device.mac == change.mac), None)

    by_address = sorted(changes, key=lambda change: address_order(change.ip))
    newest_first = sorted(by_address, key=lambda change: change.time, reverse=True)
    return [ChangeEntry(change, subject(change)) for change in newest_first]


def _network(name: str, entries: list[DeviceEntry]) -> NetworkSection:
    def prefix(entry: DeviceEntry) -> str:
        address = ip_address(entry.device.ip)
        return str(ip_network((address.packed, 24 if address.version == 4 else 64), strict=False))

    blocks = [
        Block(key, found, _by_kind(found)) for key, found in _grouped(entries, prefix).items()
    ]
    return NetworkSection(
        name, entries, [entry for entry in entries if entry.device.is_gateway], blocks
    )


def _by_kind(entries: list[DeviceEntry]) -> dict[str, list[DeviceEntry]]:
    groups = _grouped(
        (entry for entry in entries if not entry.device.is_gateway), lambda entry: entry.kind
    )
    return {kind: groups[kind] for kind in (*KINDS.values(), *groups) if kind in groups}


def _services(entries: list[DeviceEntry]) -> list[ServiceEntry]:
    running = ((entry, service) for entry in entries for service in entry.device.services)
    groups = _grouped(running, lambda pair: (pair[1].port, pair[1].protocol, pair[1].service))
    services = [
        ServiceEntry(
            *key,
            sorted({service.software for _, service in pairs if service.software}),
            [entry for entry, _ in pairs],
        )
        for key, pairs in groups.items()
    ]
    return sorted(services, key=lambda service: (service.port, service.protocol))


def _certificates(entries: list[DeviceEntry], now: datetime) -> list[Certificate]:
    found = (
        Certificate(entry, service, datetime.fromisoformat(service.certificate_expires) - now)
        for entry in entries
        for service in entry.device.services
        if service.certificate_expires
    )
    return sorted(found, key=lambda certificate: certificate.left)
