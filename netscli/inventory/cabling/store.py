"""Keeps each device's latest LLDP neighbours in the history file."""

import sqlite3
import time
from collections.abc import Sequence
from itertools import product
from pathlib import Path

from msgspec.structs import replace

from netscli.core.errors import InvalidInput
from netscli.core.text import quoted
from netscli.inventory import database, rows
from netscli.inventory.cabling.links import in_order, join
from netscli.inventory.cabling.results import LldpDevice


def read(path: Path) -> list[LldpDevice]:
    with database.reading(path) as db:
        return list(_all(db).values())


def save(path: Path, lldp_devices: Sequence[LldpDevice]) -> None:
    """Replaces the saved entry of each device. A device whose LLDP was not read replaces none."""
    with database.writing(path) as db:
        kept, now = _all(db), time.time()
        known = {
            identity for device in kept.values() for identity in _identities(device, new=False)
        }
        with_lldp = [device for device in lldp_devices if device.heard is not None]
        replaced = {identity for device in with_lldp for identity in _identities(device, new=True)}
        db.executemany(
            "DELETE FROM cabling WHERE id = ?",
            [(key,) for key, device in kept.items() if replaced & _identities(device, new=False)],
        )
        without_lldp = [
            device
            for device in lldp_devices
            if device.heard is None and not known & _identities(device, new=True)
        ]
        db.executemany(
            "INSERT INTO cabling VALUES (NULL, ?)",
            [
                (rows.as_json(replace(device, recorded_at=now)),)
                for device in (*with_lldp, *without_lldp)
            ],
        )


def forget(path: Path, names: Sequence[str]) -> None:
    """Deletes devices, by the names that the topology shows."""
    with database.reading(path) as db:
        _keys(db, names)  # So that a mistake creates no file.
    with database.writing(path) as db:
        db.executemany("DELETE FROM cabling WHERE id = ?", [(key,) for key in _keys(db, names)])


def _keys(db: sqlite3.Connection, names: Sequence[str]) -> list[int]:
    kept = sorted(_all(db).items(), key=lambda entry: in_order(entry[1]))
    nodes = join([lldp_device for _, lldp_device in kept]).nodes
    keys = {node.name.casefold(): key for node, (key, _) in zip(nodes, kept, strict=False)}
    for name in names:
        if name.strip().casefold() not in keys:
            raise InvalidInput(
                f"No collected device is kept as {quoted(name)}, so nothing was forgotten. "
                "Give a name as `netscli topology` shows it."
            )
    return [keys[name.strip().casefold()] for name in names]


def _all(db: sqlite3.Connection) -> dict[int, LldpDevice]:
    found = db.execute("SELECT id, record FROM cabling ORDER BY id")
    return {key: rows.from_json(text, LldpDevice) for key, text in found}


def _identities(lldp_device: LldpDevice, *, new: bool) -> set[tuple[object, ...]]:
    """Returns keys that a new entry and a saved one share if they are the same device.

    Any two of name, serial and address will do, since one may change and each may be shared. The
    name alone does only where the other two cannot be compared.
    """
    name, serial, address = lldp_device.hostname.casefold(), lldp_device.serial, lldp_device.address
    pairs = [("ns", name, serial), ("na", name, address), ("sa", serial, address)]
    identities: set[tuple[object, ...]] = {pair for pair in pairs if all(pair)}
    has = bool(serial), bool(address)
    for other in product((False, True), repeat=2):
        if not (has[0] and other[0]) and not (has[1] and other[1]):
            identities.add((name, has, other) if new else (name, other, has))
    return identities
