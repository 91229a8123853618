"""Scores the kinds and models of a default `discover` against labelled devices.

    python -m tests.bench.announcements [-v] [--patient] DEVICES.jsonl REPLAYER [ARG...]

The replayer is called with the file and a command. It must put the devices on a sealed network,
in the file's order from `--first`, and run the command there.
"""

import argparse
import json
import re
import subprocess
import sys
from collections import Counter
from ipaddress import ip_address
from pathlib import Path

FIRST_ADDRESS = "10.77.0.141"
# One process plays every device, so on a busy machine it answers seconds later than they would.
PATIENT_NETSCLI = """
from netscli.__main__ import main
from netscli.core.scanners.discovery import names
names.SERVICES_WAIT_S, names.ANNOUNCEMENTS_WAIT_S = 6, 60
main()
"""


def labelled(path):
    return [json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines()]


def plain(*texts):
    return re.sub(r"[\W_]", "", "".join(text or "" for text in texts).lower())


def score(devices, hosts):
    """The counts and a line for each miss. `hosts` has each device's row, in the same order."""
    counts, misses = Counter(), []
    for device, host in zip(devices, hosts, strict=True):
        expected, kind = device["expected"], host.get("kind")
        verdict = "right" if kind in expected["kinds"] else "wrong" if kind else "none"
        counts[verdict] += 1
        if verdict != "right":
            clues = host.get("kind_evidence", [])
            misses.append(f"{device['id']}: kind {kind}, not {expected['kinds']} {clues}")
        found = plain(host.get("maker"), host.get("model"))
        for field in ("model", "maker"):
            if expected[field]:
                is_right = plain(expected[field]) in found
                counts[f"{field}s"] += 1
                counts[f"right {field}s"] += is_right
                if not is_right:
                    said = f"{host.get('maker')} / {host.get('model')}"
                    misses.append(f"{device['id']}: {field} {said}, not {expected[field]}")
    return counts, misses


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-v", action="store_true", help="print each miss")
    parser.add_argument("--patient", action="store_true", help="wait for a replayer that lags")
    parser.add_argument("--first", type=ip_address, default=FIRST_ADDRESS)
    parser.add_argument("devices")
    parser.add_argument("replayer", nargs="+")
    options = parser.parse_args()
    devices = labelled(options.devices)
    program = ("-c", PATIENT_NETSCLI) if options.patient else ("-m", "netscli")
    discover = [sys.executable, *program, "discover", "--json"]
    output = subprocess.check_output([*options.replayer, options.devices, *discover])
    by_address = {host["ip"]: host for host in json.loads(output)}
    hosts = [by_address.get(str(options.first + number), {}) for number in range(len(devices))]
    counts, misses = score(devices, hosts)
    if options.v:
        print(*misses, sep="\n")
    for verdict in ("right", "none", "wrong"):
        share = counts[verdict] / len(devices)
        print(f"kind {verdict}: {counts[verdict]} of {len(devices)} ({share:.0%})")
    for field in ("models", "makers"):
        right, total = counts[f"right {field}"], counts[field]
        print(f"{field} right: {right} of {total} ({right / max(total, 1):.0%})")


if __name__ == "__main__":
    main()
