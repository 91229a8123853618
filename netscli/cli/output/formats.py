"""JSON, YAML, CSV and Markdown. Text from the network stays text in each."""

import csv
import re
from collections.abc import Iterable
from typing import Any, TextIO

import msgspec

from netscli.core.text import printable

_MARKDOWN_SIGNS = re.compile(r"[\\|*`\[\]<>&~$]|(?<![^\W_])_|_(?![^\W_])")
_FORMULA = re.compile(r"\s*[=+@-]")


def write(name: str, value: Any, rows: Iterable[Any] | None, stream: TextIO) -> None:
    if name == "json":
        print(msgspec.json.format(_json(value)), file=stream)
    elif name == "yaml":
        stream.write(msgspec.yaml.encode(value, enc_hook=list).decode())
    else:
        if rows is None:
            rows = value if isinstance(value, list) else [value]
        records = [msgspec.to_builtins(row) for row in rows]
        if records:
            (_write_csv if name == "csv" else _write_markdown)(_columns(records), records, stream)


def _json(value: Any) -> str:
    return msgspec.json.encode(value, enc_hook=list).decode()


def _columns(records: list[dict[str, Any]]) -> list[str]:
    """Every key that occurs, each placed after the one that it follows in a row."""
    columns: list[str] = []
    for keys in dict.fromkeys(map(tuple, records)):
        position = 0
        for key in keys:
            if key not in columns:
                columns.insert(position, key)
            position = columns.index(key) + 1
    return columns


def _cell(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, list) and not any(isinstance(each, dict | list) for each in value):
        return ";".join(map(_cell, value))
    return printable(value if isinstance(value, str) else _json(value))


def _write_csv(columns: list[str], records: list[dict[str, Any]], stream: TextIO) -> None:
    def guarded(value: Any) -> str:
        text = _cell(value)
        is_number = isinstance(value, int | float)
        return f"'{text}" if _FORMULA.match(text) and not is_number else text

    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows([guarded(record.get(key)) for key in columns] for record in records)


def _write_markdown(columns: list[str], records: list[dict[str, Any]], stream: TextIO) -> None:
    print(f"| {' | '.join(columns)} |\n|{' --- |' * len(columns)}", file=stream)
    for record in records:
        cells = (_MARKDOWN_SIGNS.sub(r"\\\g<0>", _cell(record.get(key))) for key in columns)
        print(f"| {' | '.join(cells)} |", file=stream)
