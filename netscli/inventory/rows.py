"""Converts between stored records, database rows and results."""

import sqlite3
import time
from collections.abc import Sequence
from typing import Any, NoReturn, TypeVar

import msgspec

from netscli.inventory import spans
from netscli.inventory.records import Protocol, StoredDevice, StoredNetwork
from netscli.inventory.results import ChangeKind, InventoryChange, KnownDevice, SwitchPort, UnixTime
from netscli.inventory.search import position_of, words_of

T = TypeVar("T")

WITH_ADDRESS_BETWEEN = "id IN (SELECT device FROM addresses WHERE position BETWEEN ? AND ?)"
_Text = str | None
_ChangeRow = tuple[
    ChangeKind, str, UnixTime, _Text, _Text, _Text, _Text, int, int | None, Protocol | None,
    _Text, _Text,
]  # fmt: skip


class _Networks(dict[int, StoredNetwork]):
    def __missing__(self, key: object) -> NoReturn:
        raise sqlite3.DatabaseError("a device's network is missing")


def timestamp(seconds: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


def as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def from_json(column: object, kind: type[T]) -> T:
    """SQLite lets any column hold a value of any type."""
    return msgspec.json.decode(str(column), type=kind)


def decode_record(column: object) -> StoredDevice:
    return from_json(column, StoredDevice)


def progress(db: sqlite3.Connection) -> tuple[int, float | None, int]:
    """The number of scans, the time of the last, and the number of days that had one."""
    found = db.execute("SELECT scans, last_scan, day FROM progress").fetchone()
    return msgspec.convert(found, tuple[int, UnixTime | None, int])


def save(db: sqlite3.Connection, network: int, day: int, record: StoredDevice) -> None:
    """Saves a device as JSON. The other columns repeat parts of it, for searching and sorting."""
    if not record.id:
        (record.id,) = db.execute("SELECT coalesce(max(id), 0) + 1 FROM devices").fetchone()
    words = words_of(record, (claim.value for claim in record.identity.values()), record.services())
    shown = record.ip, record.mac, record.hostname, record.vendor, record.label
    db.execute(
        "REPLACE INTO devices VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (record.id, network, position_of(record.ip), *shown, day, words, as_json(record)),
    )
    db.execute("DELETE FROM addresses WHERE device = ?", (record.id,))
    db.executemany(
        "REPLACE INTO addresses VALUES (?, ?)",
        [(record.id, position_of(ip)) for ip in record.addresses],
    )


def networks(db: sqlite3.Connection) -> dict[int, StoredNetwork]:
    """The one scanned last comes first."""
    found = db.execute("SELECT id, record FROM networks ORDER BY scan DESC").fetchall()
    checked = msgspec.convert(found, list[tuple[int, str]])
    return _Networks({key: from_json(text, StoredNetwork) for key, text in checked})


def place(db: sqlite3.Connection, mac: str | None) -> SwitchPort | None:
    found = db.execute("SELECT record FROM places WHERE mac = ?", (mac,)).fetchone()
    return from_json(found[0], SwitchPort) if found else None


def device(db: sqlite3.Connection, record: StoredDevice, network: StoredNetwork) -> KnownDevice:
    identity: dict[str, Any] = {"kind": record.kind}
    for part, claim in record.identity.items():
        identity |= {part: claim.value, f"{part}_evidence": claim.evidence}
    in_order = sorted([record.ip, *record.addresses], key=spans.number_of)
    return KnownDevice(
        ip=record.ip,
        addresses=[record.ip, *(ip for ip in in_order if ip != record.ip)],
        mac=record.mac,
        hostname=record.hostname,
        names=record.names,
        vendor=record.vendor,
        label=record.label,
        notes=record.notes,
        network=network.name_for(record.ip),
        gone=record.gone,
        is_gateway=record.is_gateway,
        is_self=record.is_self,
        random_mac=record.random_mac,
        services=record.services(),
        first_seen=timestamp(record.first_seen),
        last_seen=timestamp(record.last_seen),
        switch_port=place(db, record.mac),
        **identity,
    )


def changes(db: sqlite3.Connection, where: str, values: Sequence[object]) -> list[InventoryChange]:
    known = networks(db)
    found = db.execute(
        "SELECT kind, CASE kind WHEN 'address_added' THEN after WHEN 'address_gone' THEN before "
        "ELSE ip END, time, mac, hostname, vendor, label, network, port, protocol, before, after "
        f"FROM changes CROSS JOIN devices ON devices.id = device WHERE {where}",
        values,
    )
    checked = msgspec.convert(found.fetchall(), list[_ChangeRow])
    for _, ip, *_ in checked:
        spans.number_of(ip)  # Raises here, where it is called damage, and not in a view.
    return [
        InventoryChange(
            kind=kind,
            ip=ip,
            time=timestamp(at),
            mac=mac,
            hostname=host,
            vendor=vendor,
            label=label,
            network=known[network].name_for(ip),
            port=port,
            protocol=protocol,
            before=old,
            after=new,
            returned=kind == "new" and old == "gone",
        )
        for kind, ip, at, mac, host, vendor, label, network, port, protocol, old, new in checked
    ]
