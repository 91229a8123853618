"""Queries and labels the history. `recorder` writes scans into it."""

import sqlite3
from datetime import datetime
from pathlib import Path

from netscli.core.errors import InvalidInput
from netscli.core.mac_address import as_mac
from netscli.core.text import quoted, some_of
from netscli.inventory import database, rows
from netscli.inventory.records import StoredDevice
from netscli.inventory.results import InventoryChange, KnownDevice
from netscli.inventory.search import address_range, mac_digits

LONGEST_LABEL, LONGEST_NOTES = 200, 4_000
MOST_ROWS = 2**62  # SQLite's integers end soon after.


class Inventory:
    """Each call opens the file for itself, so threads and processes can share it."""

    def __init__(self, path: Path) -> None:
        self._path = Path(path)

    def devices(
        self, search: str | None = None, *, limit: int | None = None, offset: int = 0
    ) -> tuple[list[KnownDevice], int]:
        """One page, by network and address, and how many match."""
        where, values = _matching(_storable(search or "").strip())
        with database.reading(self._path) as db:
            (total,) = db.execute(f"SELECT count(*) FROM devices WHERE {where}", values).fetchone()
            known = rows.networks(db)
            page = db.execute(
                f"SELECT record, network FROM devices WHERE {where} "
                "ORDER BY network, position, id LIMIT ? OFFSET ?",
                [*values, _bounded(limit), _bounded(offset)],
            )
            found = [rows.device(db, rows.decode_record(text), known[key]) for text, key in page]
            return found, total

    def label(self, device: str, label: str, notes: str | None = None) -> KnownDevice:
        """An empty label or note clears it. A MAC is labelled on every network that has it."""
        label = _checked("label", label, LONGEST_LABEL)
        notes = notes and _checked("notes", notes, LONGEST_NOTES)
        with database.reading(self._path) as db:
            _find(db, device)  # So that a mistake creates no file.
        with database.writing(self._path) as db:
            labelled, known = [], rows.networks(db)
            for record, network, _, day in _find(db, device):
                record.label = label or None
                if notes is not None:
                    record.notes = notes or None
                rows.save(db, network, day, record)
                labelled.append(rows.device(db, record, known[network]))
            return labelled[0]

    def changes(
        self, since: datetime, *, limit: int | None = None, device: KnownDevice | None = None
    ) -> tuple[list[InventoryChange], int]:
        """The last recorded come first, whatever the clock said at the time."""
        start = int(since.timestamp())
        whose, values = _of_device(device)
        with database.reading(self._path) as db:
            total, first = db.execute(
                "SELECT count(*), min(id) FROM changes INDEXED BY changes_by_time "
                f"WHERE time >= ? {whose}",
                [start, *values],
            ).fetchone()
            where = f"changes.id >= ? AND +time >= ? {whose} ORDER BY changes.id DESC LIMIT ?"
            return rows.changes(db, where, [first, start, *values, _bounded(limit)]), total

    def last_scan(self) -> str | None:
        with database.reading(self._path) as db:
            _, moment, _ = rows.progress(db)
        return None if moment is None else rows.timestamp(moment)


def _bounded(count: int | None) -> int:
    return MOST_ROWS if count is None else max(0, min(count, MOST_ROWS))


def _storable(text: str) -> str:
    """A command line that is not UTF-8 arrives with lone surrogates."""
    return text.encode(errors="replace").decode()


def _checked(what: str, text: str, longest: int) -> str:
    if len(text := _storable(text).strip()) > longest:
        raise InvalidInput(
            f"The {what} may have {longest:,} characters, not {len(text):,}. Nothing was saved."
        )
    return text


def _of_device(device: KnownDevice | None) -> tuple[str, list[object]]:
    if not device:
        return "", []
    test = "mac = ?" if device.mac else "mac IS NULL AND ip = ?"
    return f"AND device IN (SELECT id FROM devices WHERE {test})", [device.mac or device.ip]


def _matching(search: str) -> tuple[str, list[object]]:
    if not search:
        return "1", []
    tests: list[str] = ["instr(words, ?)"]
    values: list[object] = [search.casefold()]
    if digits := mac_digits(search):
        tests.append("instr(replace(mac, ':', ''), ?)")
        values.append(digits)
    if ends := address_range(search):
        tests.append(rows.WITH_ADDRESS_BETWEEN)
        values += ends
    return " OR ".join(tests), values


def _find(db: sqlite3.Connection, device: str) -> list[tuple[StoredDevice, int, str, int]]:
    """One device's record on each network, with the network's key and name and the record's day."""

    def select(where: str, *values: object) -> list[tuple[StoredDevice, int, str, int]]:
        found = db.execute(
            f"SELECT mine.record, network, name, day FROM (SELECT * FROM devices WHERE {where}) "
            "AS mine JOIN networks ON networks.id = network ORDER BY scan DESC",
            values,
        )
        return [(rows.decode_record(text), key, name, day) for text, key, name, day in found]

    text = _storable(device).strip()
    if mac := as_mac(text):
        found = select("mac = ?", mac)
    elif (ends := address_range(text)) and ends[0] == ends[1]:
        found = select(rows.WITH_ADDRESS_BETWEEN, *ends)
        found = [row for row in found if not row[0].gone] or found
        if len({row[0].mac for row in found}) > 1:
            choices = [
                f"{record.mac or 'one with no MAC'} on {name}" for record, _, name, _ in found
            ]
            raise InvalidInput(
                f"{text} is the address of several devices: {some_of(choices, 10)}. Give the MAC."
            )
        # Devices with no MAC can be told apart only by the network that was scanned last.
        found = select("mac = ?", found[0][0].mac) if found and found[0][0].mac else found[:1]
    else:
        raise InvalidInput(f"{quoted(device)} is not an IP address or a MAC. Give one of those.")
    if not found:
        raise InvalidInput(f"No recorded device has the address {text}. Discover or scan it first.")
    return found
