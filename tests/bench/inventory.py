"""Query times and file size with 10,000 devices and a year of hourly scans. Nothing is sent.

The scans are made up, and go through the real recorder with a made-up clock. The devices are in 40
subnets of 250, and each hour one subnet is scanned, in turn: 8,760 scans, not 8,760 of all 10,000.
A day's scans share a transaction. After the first 80 days, which change nothing, each device is
absent from one scan in ten, and has one port in fifty flipped.

    python -m tests.bench.inventory
"""

import random
import statistics
import tempfile
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

from netscli.inventory import database, recorder, spans
from netscli.inventory.records import Observation, Period, SeenHost
from netscli.inventory.store import Inventory
from tests.inventory.stories import tcp

SUBNETS, HOSTS, DAYS, QUIET_DAYS = 40, 250, 365, 80
USUAL, UNUSUAL = tcp([22, 80], 80, version="1.22"), tcp([22, 80], 22, 80, version="1.22")


def visit(subnet, chance, *, quiet):
    whole = [spans.between(f"10.0.{subnet}.0", f"10.0.{subnet}.255")]
    seen = [
        SeenHost(
            ip=f"10.0.{subnet}.{host}",
            mac=f"02:00:00:00:{subnet:02X}:{host:02X}",
            hostname=f"host-{subnet}-{host}.example",
            vendor="Example Devices",
            ports=[USUAL if quiet or chance.random() > 0.02 else UNUSUAL],
        )
        for host in range(1, HOSTS + 1)
        if quiet or chance.random() > 0.1
    ]
    name, gateway = f"10.0.{subnet}.0/24", f"10.0.{subnet}.1"
    return Observation(name=name, subnets=whole, gateway=gateway, seen=seen, searched=whole)


def main(path):
    chance, now, inventory = random.Random(1), datetime.now(UTC), Inventory(path)
    start = now - timedelta(days=DAYS)
    for day in range(DAYS):
        with database.writing(path) as db:
            for hour in range(24 * day, 24 * day + 24):
                at = start.timestamp() + 3600 * hour
                scan = visit(hour % SUBNETS, chance, quiet=day < QUIET_DAYS)
                recorder.write(db, [scan], Period(at, at + 1))
        if day + 1 in (2, QUIET_DAYS, DAYS):
            changes, size = inventory.changes(start, limit=0)[1], path.stat().st_size
            print(f"{24 * (day + 1):,} scans, {changes:,} changes: {size / 1e6:.2f} MB", flush=True)
    queries = {
        "first page": lambda: inventory.devices(limit=200),
        "last page": lambda: inventory.devices(limit=200, offset=9_800),
        "all devices": inventory.devices,
        "search by name": lambda: inventory.devices("host-39-2", limit=200),
        "search by CIDR": lambda: inventory.devices("10.0.0.0/16", limit=200),
        "changes in a day": lambda: inventory.changes(now - timedelta(days=1)),
        "newest 1,000 of a year": lambda: inventory.changes(start, limit=1_000),
        "label": lambda: inventory.label("10.0.20.20", "Printer"),
    }
    for name, query in queries.items():
        times = []
        for _ in range(5):
            began = time.perf_counter()
            query()
            times.append(time.perf_counter() - began)
        print(f"{name}: {1000 * statistics.median(times):.0f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder, "history.sqlite"))
