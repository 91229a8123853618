"""Finds the targets in netscli's own output, so that one command can feed another."""

import csv
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from ipaddress import ip_address
from typing import Any

from netscli.core.errors import InvalidInput
from netscli.core.target_tables import Spreadsheet

_JSON_START = re.compile(r'\s*(?:\{|\[\s*(?:[\[\]{"]|$))')  # Not the host [fd00::1].
_SPACE = re.compile(r"\s*")
# The fields under which a result keeps its rows.
_HOLDERS = ("host", "hosts", "hops", "changes", "records", "answers", "result", "results")
# Those of dns, devices and mdns.
_OWN_HEADINGS = (
    {"record_type", "value"},
    {"ip", "addresses", "first_seen"},
    {"service_type", "addresses"},
)


def json_rows(text: str, name: str) -> list[Any] | None:
    """None unless the text is JSON."""
    if not _JSON_START.match(text):
        return None
    try:
        return [row for document in _documents(text) for row in _rows_in(document)]
    except json.JSONDecodeError as error:
        raise InvalidInput(
            f"Line {error.lineno} of {name} is not valid JSON: {error.msg}."
        ) from None
    except (RecursionError, ValueError):
        raise InvalidInput(f"{name} is not JSON that netscli wrote.") from None


def csv_rows(lines: Sequence[str], table: Spreadsheet, name: str) -> list[Any] | None:
    """None unless the table is one of ours that has several columns of addresses."""
    keys = ["_".join(heading.lower().split()) for heading in table.headings]
    if not any(own <= set(keys) for own in _OWN_HEADINGS):
        return None
    # No line is a comment, since a service's name may start with #.
    rows = csv.reader(lines[table.heading_line :], delimiter=table.delimiter, skipinitialspace=True)
    try:
        return [dict(zip(keys, map(str.strip, row), strict=False)) for row in rows if any(row)]
    except csv.Error as error:
        raise InvalidInput(f"{name} is not valid CSV: {error}.") from None


def addresses_in(row: Any) -> list[str]:
    """Only a host's own address counts, since other fields hold whatever the network said."""
    if not isinstance(row, dict):
        return []
    found: list[Any]
    if "record_type" in row:
        found = [row.get("value")] if row["record_type"] in ("A", "AAAA") else []
    elif "ip" not in row and isinstance(listed := row.get("addresses"), list | str):
        found = listed.split(";") if isinstance(listed, str) else listed
    else:
        found = [row.get("ip")]
    return [text for text in found if isinstance(text, str) and _is_a_hosts(text)]


def _documents(text: str) -> Iterator[Any]:
    """One after another, as `watch --json` and jq write them."""
    decoder, position = json.JSONDecoder(), 0
    while (space := _SPACE.match(text, position)) and space.end() < len(text):
        document, position = decoder.raw_decode(text, space.end())
        yield document


def _rows_in(value: Any) -> Iterator[Any]:
    if isinstance(value, dict) and "ip" not in value:
        held = [value[key] for key in _HOLDERS if isinstance(value.get(key), dict | list)]
        value = held or value
    if isinstance(value, list):
        for item in value:
            yield from _rows_in(item)
    else:
        yield value


def _is_a_hosts(text: str) -> bool:
    """A neighbour table may also list multicast groups and the broadcast address."""
    with suppress(ValueError):
        address = ip_address(text)
        return not (address.is_multicast or address.is_unspecified or text == "255.255.255.255")
    return False
