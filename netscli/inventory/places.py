"""The switch port on which each MAC was last found."""

import sqlite3
import time
from collections.abc import Mapping
from pathlib import Path

from msgspec.structs import replace

from netscli.inventory import database, rows
from netscli.inventory.cabling.names import short_port
from netscli.inventory.results import InventoryChange, SwitchPort


def record(
    path: Path, places: Mapping[str, SwitchPort]
) -> tuple[dict[str, SwitchPort], list[InventoryChange]]:
    """Returns the earlier place of each MAC that moved, and the changes of the known devices."""
    moved_from = {}
    with database.writing(path) as db:
        now = time.time()
        _, _, day = rows.progress(db)
        (last_change,) = db.execute("SELECT coalesce(max(id), 0) FROM changes").fetchone()
        for mac, place in places.items():
            before = rows.place(db, mac)
            if before and not _is_same_port(before, place):
                moved_from[mac] = before
                _add_change(db, mac, before, place, int(now), day)
            stored = rows.as_json(replace(place, seen=rows.timestamp(now)))
            db.execute("REPLACE INTO places VALUES (?, ?, ?)", (mac, day, stored))
        return moved_from, rows.changes(db, "changes.id > ? ORDER BY changes.id", [last_change])


def _is_same_port(one: SwitchPort, other: SwitchPort) -> bool:
    """LLDP, CDP and SNMP may each add a domain to a switch's name, or shorten a port's."""
    short, long = sorted((one.switch.casefold(), other.switch.casefold()), key=len)
    same_switch = long == short or long.startswith(f"{short}.")
    return same_switch and short_port(one.port).casefold() == short_port(other.port).casefold()


def _add_change(
    db: sqlite3.Connection, mac: str, before: SwitchPort, after: SwitchPort, now: int, day: int
) -> None:
    """For the device on the network that was scanned last, if any scan has seen it."""
    found = db.execute(
        "SELECT devices.id FROM devices JOIN networks ON networks.id = network WHERE mac = ? "
        "ORDER BY scan DESC",
        (mac,),
    ).fetchone()
    if found:
        db.execute("UPDATE devices SET day = ? WHERE id = ?", (day, *found))  # Outlive the change.
        db.execute(
            "INSERT INTO changes VALUES (NULL, ?, ?, ?, 'switch_port_changed', NULL, NULL, ?, ?)",
            (now, day, *found, str(before), str(after)),
        )
