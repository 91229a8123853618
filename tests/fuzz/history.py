"""The history file: damaged as bytes, or sound to SQLite with wrong values in its rows."""

import json
import sqlite3
from contextlib import closing, suppress
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

import msgspec

from netscli.core.errors import InvalidInput
from netscli.features.report.page import render
from netscli.inventory import database, places, recorder, samples
from netscli.inventory.cabling import store as cabling
from netscli.inventory.cabling.results import LldpDevice, LldpNeighbour
from netscli.inventory.records import Claim, Period
from netscli.inventory.results import SwitchPort
from netscli.inventory.store import Inventory
from tests.fuzz.target import saved
from tests.inventory.stories import mac, tcp, visit

THEN = 1_700_000_000
SINCE = datetime.fromtimestamp(THEN - 60, UTC)
SWITCH = LldpDevice(name="a", hostname="a", heard=[LldpNeighbour("Gi1", "b", "Gi2")])
TABLES = ("progress", "networks", "devices", "changes", "cabling", "places", "samples", "marks")


def _empty():
    db = sqlite3.connect(":memory:", isolation_level=None)
    db.execute("PRAGMA page_size = 512")  # So that few bytes are padding.
    return db


@cache
def _sound_file():
    with closing(_empty()) as db:
        database._migrate(db, 0)
        for day, version in enumerate("12"):
            scan = visit({1: "R", 11: "a"}, ports=tcp([80], 80, version=version))
            scan.ranges, scan.seen[1].identity = ["10.0.1.0/24"], {"model": Claim("a", ["b"], True)}
            recorder.write(db, [scan], Period(THEN + day, THEN + day))
        outage = samples.Mark("outage", THEN, "gateway", 1.5, "here", "down")
        samples.write(db, {("gateway", THEN): samples.SampleBucket(2, 1, 900, 900)}, [outage])
        switch = msgspec.structs.replace(SWITCH, ports={"Gi1": mac("a")}, recorded_at=THEN)
        db.execute("INSERT INTO cabling VALUES (1, ?)", [msgspec.json.encode(switch).decode()])
        port = msgspec.json.encode(SwitchPort("a", "Gi1", 7, "2023-11-14T22:13:20Z")).decode()
        db.execute("INSERT INTO places VALUES (?, 1, ?)", (mac("a"), port))
        return db.serialize()


def history_file(data):
    """Each use has its own try, so that an early refusal hides no later fault."""
    path, worked = saved(data, "history.sqlite"), []
    for use in (_report, _label, _scan, _locate, _keep_cabling, _monitor):
        with suppress(database.HistoryUnavailable, InvalidInput):
            worked.append(use(path))
    return len(worked) == 6


def _report(path):
    """It reads every table."""
    inventory = Inventory(path)
    (devices, _), (changes, _) = inventory.devices(), inventory.changes(SINCE)
    found = {
        "last_scan": inventory.last_scan(),
        "lldp_devices": cabling.read(path),
        "periods": samples.periods(path, SINCE.timestamp(), columns=10),
    }
    return render(devices, changes, since=SINCE, now=SINCE, **found)


def _label(path):
    return Inventory(path).label("10.0.0.11", "printer")


def _scan(path):
    return recorder.record(path, [visit({1: "R", 8: "a"}, ports=tcp([22, 80], 22))])


def _locate(path):
    return places.record(path, {mac("a"): SwitchPort("a", "Gi2")})


def _keep_cabling(path):
    cabling.save(path, [SWITCH])


def _monitor(path):
    with database.writing(path) as db:
        samples.thin(db, 2 * THEN)


def history_file_seeds():
    with closing(_empty()) as db:
        db.executescript((Path(__file__).parents[1] / "inventory/version-1.sql").read_text())
        return [_sound_file(), db.serialize()]


def with_values(data):
    """The sound file, with the values in `{table: {column: value}}` in each table's rows."""
    tables = msgspec.json.decode(data, type=dict[str, dict[str, msgspec.Raw]])
    with closing(_empty()) as db:
        db.deserialize(_sound_file())
        for table in filter(tables.__contains__, TABLES):
            if not tables[table]:
                db.execute(f"DELETE FROM {table}")
            for _, column, *_ in db.execute(f"PRAGMA table_info({table})").fetchall():
                if raw := bytes(tables[table].get(column, b"")):
                    value = raw.decode() if raw[0] in b"{[" else json.loads(raw)
                    db.execute(f"UPDATE OR IGNORE {table} SET {column} = ?", [value])
        return db.serialize()


def history_rows(data):
    try:
        file = with_values(data)
    except (ValueError, msgspec.DecodeError, RecursionError, OverflowError, sqlite3.Error):
        return None  # No file can hold that.
    return history_file(file)


def history_row_seeds():
    with closing(_empty()) as db:
        db.deserialize(_sound_file())
        db.row_factory = sqlite3.Row
        last = {name: dict(db.execute(f"SELECT * FROM {name}").fetchall()[-1]) for name in TABLES}
    for row in last.values():
        row.pop("position", None)
        if "record" in row:
            row["record"] = json.loads(row["record"])
    return [json.dumps({name: row}).encode() for name, row in last.items()]
