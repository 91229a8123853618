"""Scores product and version against labelled banners.

    python -m tests.bench.banners FOLDER/banners/examples.jsonl [--misses even|odd]

The banners and their labels are by the contributors of rapid7/recog (BSD-2-Clause). Only those
whose label has both a product and a version count. The halves are split by a hash of the banner.
"""

import argparse
import hashlib
import json
import re
from collections import Counter
from pathlib import Path

from netscli.core.identify.banners import recognise

GENERIC_WORDS = {"server", "service", "daemon", "web", "webserver"}
PREFIXES = {"ssh": "SSH-2.0-", "ftp": "220 ", "smtp": "220 ", "pop3": "+OK ", "imap": "* OK "}


def labelled(path):
    rows = map(json.loads, Path(path).read_text().splitlines())
    return [row for row in rows if {"product", "version"} <= row["expected"].keys()]


def half(row):
    return "odd" if hashlib.sha256(row["banner"].encode()).digest()[0] % 2 else "even"


def on_the_wire(protocol, banner):
    if protocol == "mysql":
        payload = b"\x0a" + banner.encode() + bytes(45)
        return len(payload).to_bytes(4, "little") + payload
    if protocol == "http":
        return f"HTTP/1.1 200 OK\r\nServer: {banner}\r\n\r\n".encode()
    return f"{PREFIXES[protocol]}{banner}\r\n".encode()


def same_spelling(product, label):
    return product.lower() == label["product"].lower()


def same_name(product, label):
    """Equal but for case, punctuation, the label's own vendor, and GENERIC_WORDS.

    The labels keep the vendor apart ("Apache", "HTTPD"), where netscli has one field.
    """

    def spellings(name):
        words = re.findall(r"[a-z0-9+]+", name.lower().replace("(r)", ""))
        return {"".join(words), "".join(word for word in words if word not in GENERIC_WORDS)} - {""}

    names = label["product"], f"{label.get('vendor', '')} {label['product']}"
    return any(spellings(product) & spellings(name) for name in names)


def verdict(row, names_agree):
    """A right product with no version is no guess. The version must be equal but for case."""
    found, label = recognise(on_the_wire(row["protocol"], row["banner"])), row["expected"]
    if found.product and not names_agree(found.product, label):
        return "wrong"
    if not (found.product and found.version):
        return "no guess"
    return "right" if found.version.lower() == label["version"].lower() else "wrong"


def score(rows, names_agree=same_name):
    return Counter(verdict(row, names_agree) for row in rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("examples")
    parser.add_argument("--misses", choices=["even", "odd"], help="list one half's misses instead")
    options = parser.parse_args()
    rows = labelled(options.examples)
    if options.misses:
        for row in rows:
            if half(row) == options.misses and verdict(row, same_name) != "right":
                found = recognise(on_the_wire(row["protocol"], row["banner"]))
                label = [row["expected"].get(key) for key in ("vendor", "product", "version")]
                print(f"{row['banner'][:110]!r}: {found.product} | {found.version}, not {label}")
        return
    for part in ("even", "odd", "all"):
        chosen = [row for row in rows if part in ("all", half(row))]
        for rule in (same_name, same_spelling):
            tally = score(chosen, rule)
            counts = ", ".join(f"{tally[each]} {each}" for each in ("right", "no guess", "wrong"))
            print(f"{part:4} {rule.__name__:13} {tally['right'] / len(chosen):.1%}: {counts}")


if __name__ == "__main__":
    main()
