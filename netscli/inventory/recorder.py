"""Writes one scan into the store, in one transaction."""

import sqlite3
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from netscli.core.debug_log import DebugLog
from netscli.core.identify import vendors
from netscli.inventory import database, networks, rows, spans
from netscli.inventory.records import Observation, Period, StoredDevice, StoredNetwork
from netscli.inventory.results import InventoryChange
from netscli.inventory.rules import NetworkUpdate

log = DebugLog(__name__)

# Counted in days on which something was scanned, so that a wrong clock cannot empty the store.
KEPT_DAYS = 400
DAY_S = 86_400
BUSY_TIMEOUT_S = 2.0


def record(
    path: Path, observations: Sequence[Observation], age_s: Callable[[], float] = lambda: 0
) -> list[InventoryChange]:
    """Returns what changed, in order. `age_s` says how long ago the scan began."""
    with database.writing(path, BUSY_TIMEOUT_S) as db:
        now = time.time()  # Read under the lock, so that it follows every earlier write.
        return write(db, observations, Period(now - age_s(), now))


def write(
    db: sqlite3.Connection, observations: Sequence[Observation], period: Period
) -> list[InventoryChange]:
    scans, last_scan, day = rows.progress(db)
    if last_scan is None or last_scan // DAY_S != period.end // DAY_S:
        day += 1
        database.require_sound(db)
        _forget(db, day - KEPT_DAYS)
    db.execute(
        "UPDATE progress SET scans = ?, last_scan = ?, day = ?", (scans + 1, period.end, day)
    )
    (last_change,) = db.execute("SELECT coalesce(max(id), 0) FROM changes").fetchone()
    for observation in observations:
        _write_observation(db, observation, period, scans + 1, day)
    return rows.changes(db, "changes.id > ? ORDER BY changes.id", [last_change])


def _write_observation(
    db: sqlite3.Connection, observation: Observation, period: Period, scan_number: int, day: int
) -> None:
    known = rows.networks(db)
    candidates = {
        key: stored for key, stored in known.items() if networks.could_be(stored, observation)
    }
    devices = {key: _devices_in_reach(db, key, observation) for key in candidates}
    key, gateway_mac, certain = networks.recognise(observation, candidates, devices)
    if key is None:
        key = max(known, default=0) + 1
        name = f"{observation.name} #{len(candidates) + 1}" if candidates else observation.name
        known[key] = StoredNetwork(name=name, subnets=[])
    network = known[key]
    network.subnets = spans.merged([*network.subnets, *observation.subnets])
    ranges = dict.fromkeys([*observation.ranges, *network.other_ranges])
    network.other_ranges = [text for text in ranges if text != network.name.partition(" ")[0]]
    network.gateway = observation.gateway or network.gateway
    network.gateway_macs = sorted({*network.gateway_macs, *filter(None, [gateway_mac])})
    network.proxy_macs = sorted(
        {*network.proxy_macs, *networks.proxy_macs(observation, gateway_mac)}
    )
    update = NetworkUpdate(observation, network, devices.get(key, []), period)
    update.apply(count_misses=certain)
    how = "recognised" if certain else "a guess, so no device counts as missed"
    log.debug("History: network %s (%s), %d changes", network.name, how, len(update.events))
    db.execute(
        "REPLACE INTO networks VALUES (?, ?, ?, ?)",
        (key, network.name, scan_number, rows.as_json(network)),
    )
    for device in update.touched.values():
        if device.mac and not device.id:  # A port scan does not look the maker up.
            device.vendor = device.vendor or vendors.vendor_of(device.mac)
        rows.save(db, key, day, device)
    for without_mac, device in update.merged:
        db.execute("UPDATE changes SET device = ? WHERE device = ?", (device.id, without_mac.id))
        db.execute("DELETE FROM addresses WHERE device = ?", (without_mac.id,))
        db.execute("DELETE FROM devices WHERE id = ?", (without_mac.id,))
    now = int(period.end)
    db.executemany(
        "INSERT INTO changes VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
        [
            (
                now,
                day,
                event.device.id,
                event.kind,
                event.port,
                event.protocol,
                event.before,
                event.after,
            )
            for event in update.events
        ],
    )


def _devices_in_reach(
    db: sqlite3.Connection, network: int, observation: Observation
) -> list[StoredDevice]:
    """The devices that this scan could have seen or missed."""
    answered = spans.of({spans.number_of(host.ip) for host in observation.seen})
    found: dict[int, str] = {}
    by_ip = f"SELECT id, record FROM devices WHERE +network = ? AND {rows.WITH_ADDRESS_BETWEEN}"
    for span in spans.merged([*observation.searched, *answered]):
        found.update(db.execute(by_ip, (network, *map(spans.sort_key, span))))
    by_mac = "SELECT id, record FROM devices WHERE mac = ? AND network = ?"
    for mac in {host.mac for host in observation.seen if host.mac}:
        found.update(db.execute(by_mac, (mac, network)))
    return [rows.decode_record(found[key]) for key in sorted(found)]


def _forget(db: sqlite3.Connection, day: int) -> None:
    """Deletes what is older than `day`, except devices with a label or notes.

    A device is saved again with each of its changes, so no change outlives its device.
    """
    db.execute("DELETE FROM changes WHERE day <= ?", (day,))
    db.execute(
        "DELETE FROM devices WHERE day <= ? AND label IS NULL "
        "AND json_extract(record, '$.notes') IS NULL",
        (day,),
    )
    db.execute(
        "DELETE FROM places WHERE day <= ? AND NOT EXISTS "
        "(SELECT 1 FROM devices WHERE devices.mac = places.mac)",
        (day,),
    )
    db.execute("DELETE FROM addresses WHERE device NOT IN (SELECT id FROM devices)")
