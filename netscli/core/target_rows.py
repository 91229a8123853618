"""Finds the targets in netscli's own output, so that one command can feed another."""

import csv
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from ipaddress import ip_address
from typing import Any

from netscli.core.errors import InvalidInput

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


def own_rows(text: str, lines: Sequence[str], name: str) -> list[Any] | None:
    """None unless the text is JSON, or one of our tables that has several columns of addresses."""
    if _JSON_START.match(text):
        try:
            return [row for document in _documents(text) for row in _rows_in(document)]
        except json.JSONDecodeError as error:
            raise InvalidInput(
                f"Line {error.lineno} of {name} is not valid JSON: {error.msg}."
            ) from None
        except (RecursionError, ValueError):
            raise InvalidInput(f"{name} is not JSON that netscli wrote.") from None
    headings = set(lines[0].split(",")) if lines else set()
    if any(headings >= own for own in _OWN_HEADINGS):
        try:
            return list(csv.DictReader(lines))
        except csv.Error as error:
            raise InvalidInput(f"{name} is not valid CSV: {error}.") from None
    return None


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
