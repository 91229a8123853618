"""Converts between stored records, database rows and results."""

import sqlite3
import time
from collections.abc import Sequence
from typing import Any

import msgspec

from netscli.inventory import spans
from netscli.inventory.records import StoredDevice, StoredNetwork
from netscli.inventory.results import InventoryChange, KnownDevice, SwitchPort
from netscli.inventory.search import position_of, words_of

decode_record = msgspec.json.Decoder(StoredDevice).decode
WITH_ADDRESS_BETWEEN = "id IN (SELECT device FROM addresses WHERE position BETWEEN ? AND ?)"


def timestamp(seconds: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


def as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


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
    found = db.execute("SELECT id, record FROM networks ORDER BY scan DESC")
    return {key: msgspec.json.decode(text, type=StoredNetwork) for key, text in found}


def place(db: sqlite3.Connection, mac: str | None) -> SwitchPort | None:
    found = db.execute("SELECT record FROM places WHERE mac = ?", (mac,)).fetchone()
    return msgspec.json.decode(found[0], type=SwitchPort) if found else None


def device(db: sqlite3.Connection, record: StoredDevice, network: StoredNetwork) -> KnownDevice:
    identity: dict[str, Any] = {"kind": record.kind}
    for part, claim in record.identity.items():
        identity |= {part: claim.value, f"{part}_evidence": claim.evidence}
    others = sorted((ip for ip in record.addresses if ip != record.ip), key=spans.number_of)
    return KnownDevice(
        ip=record.ip,
        addresses=[record.ip, *others],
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
        for kind, ip, at, mac, host, vendor, label, network, port, protocol, old, new in found
    ]
