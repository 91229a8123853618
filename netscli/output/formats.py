"""JSON, YAML, CSV and Markdown. Text from the network stays text in each."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date, datetime
from functools import cache
from itertools import chain, islice
from typing import Any, TextIO

import msgspec
from msgspec.structs import replace

from netscli.core.text import printable

_MARKDOWN_SIGNS = re.compile(r"[\\|*`\[\]<>&~$]|(?<![^\W_])_|_(?![^\W_])")
_MAYBE_MARKDOWN = re.compile(r"[\\|*`\[\]<>&~$_]")  # Much quicker, and most cells have none.
_FORMULA = re.compile(r"\s*[=+@-]")
# Where a spreadsheet splits at semicolons, one starts a cell even inside our quotes.
_FORMULA_AFTER_SEMICOLON = re.compile(r';(?=[\s"]*[=+@-])')
_BEYOND_ASCII = re.compile(r"[^\x00-\x7e]")
BATCH = 2000
_PLACEHOLDER = "rows-7f3c9a1e-go-here"


def write(
    name: str, value: Any, rows: Iterable[Any] | None, stream: TextIO, last: Sequence[str] = ()
) -> None:
    """Rows that are made as they are read, such as packets, are never all held at once."""
    if name in ("json", "yaml"):
        value, lazy_rows = _without_lazy_rows(value)
        (_write_json if name == "json" else _write_yaml)(value, lazy_rows, stream)
        return
    if rows is None:
        rows = value if isinstance(value, list) else [value]
    rest = iter(rows)
    first = list(islice(rest, BATCH + 1))
    if len(first) > BATCH and isinstance(first[0], msgspec.Struct) and not isinstance(rows, list):
        # To know which keys occur, every row would have to be read before the first is written.
        columns = list(first[0].__struct_encode_fields__)
    else:
        first += rest
        columns = columns_of(map(msgspec.to_builtins, first))
    columns.sort(key=lambda column: column in last)
    if first:
        records = map(msgspec.to_builtins, chain(first, rest))
        (_write_csv if name == "csv" else _write_markdown)(columns, records, stream)


def json_line(value: Any) -> str:
    """One value on one line, for a stream of them."""
    return _escaped(_json(value), _json_escape)


def _without_lazy_rows(value: Any) -> tuple[Any, Iterator[Any]]:
    for name in getattr(value, "__struct_fields__", ()):
        rows = getattr(value, name)
        if isinstance(rows, Iterator | Sequence) and not isinstance(
            rows, str | bytes | list | tuple
        ):
            rest = iter(rows)
            first = list(islice(rest, 1))
            return replace(value, **{name: _PLACEHOLDER if first else []}), chain(first, rest)
    return value, iter(())


def _write_json(value: Any, lazy_rows: Iterator[Any], stream: TextIO) -> None:
    before, found, after = _indented(value).rpartition(f'"{_PLACEHOLDER}"')
    stream.write(before)
    opening = "[\n"
    while batch := list(islice(lazy_rows, BATCH)):
        nested = _indented([batch])  # To indent it as a field is.
        stream.write(opening + nested.removeprefix("[\n  [\n").removesuffix("\n  ]\n]"))
        opening = ",\n"
    stream.write(f"\n  ]{after}\n" if opening == ",\n" else f"{found}{after}\n")


def _write_yaml(value: Any, lazy_rows: Iterator[Any], stream: TextIO) -> None:
    text = _yaml(value)
    for row in lazy_rows:
        before, _, text = text.rpartition(f" {_PLACEHOLDER}\n")
        stream.write(f"{before}\n")
        stream.writelines(map(_yaml_item, chain([row], lazy_rows)))
    stream.write(text)


def _yaml_item(row: Any) -> str:
    """PyYAML is slow, and a whole number or a quoted string of plain ASCII needs none of it."""
    lines = []
    for key, value in msgspec.to_builtins(row).items():
        if type(value) is int:
            lines.append(f"{key}: {value}")
        elif type(value) is str and value.isascii() and value.isprintable() and "'" not in value:
            lines.append(f"{key}: '{value}'")
        else:
            return _yaml([row])
    return "- " + "\n  ".join(lines) + "\n"


def _json(value: Any) -> str:
    return msgspec.json.encode(value, enc_hook=list).decode()


def _indented(value: Any) -> str:
    return _escaped(msgspec.json.format(_json(value)), _json_escape)


def _yaml(value: Any) -> str:
    import yaml

    plain = msgspec.to_builtins(value, builtin_types=(datetime, date), enc_hook=list)
    text: str = yaml.dump(plain, Dumper=_yaml_dumper(), allow_unicode=True, sort_keys=False)
    return _escaped(text, lambda character: f"\\U{ord(character):08X}")


@cache
def _yaml_dumper() -> Any:
    """It puts text that needs escapes in double quotes, the only style that has them."""
    import yaml

    def represent(dumper: Any, text: str) -> Any:
        style = None if text.isprintable() else '"'
        return dumper.represent_scalar("tag:yaml.org,2002:str", text, style)

    dumper: Any = type("Dumper", (getattr(yaml, "CSafeDumper", yaml.SafeDumper),), {})
    dumper.add_representer(str, represent)
    return dumper


def _escaped(text: str, escape: Callable[[str], str]) -> str:
    """Encoders pass on C1 controls and direction marks, which a terminal would obey."""
    if text.isascii() and "\x7f" not in text:
        return text
    return _BEYOND_ASCII.sub(lambda c: c[0] if c[0].isprintable() else escape(c[0]), text)


def _json_escape(character: str) -> str:
    units = character.encode("utf-16-be").hex(" ", 2).split()
    return "".join(f"\\u{unit}" for unit in units)


def columns_of(records: Iterable[dict[str, Any]]) -> list[str]:
    """Every key that occurs, each placed after the one that it follows in a row."""
    columns: list[str] = []
    for keys in dict.fromkeys(map(tuple, records)):
        position = 0
        for key in keys:
            if key not in columns:
                columns.insert(position, key)
            position = columns.index(key) + 1
    return columns


def as_cell(value: Any) -> str:
    if value is None:
        return ""
    if type(value) is str:
        return printable(value)
    if type(value) is int:
        return str(value)
    if isinstance(value, list) and not any(isinstance(item, dict | list) for item in value):
        return ";".join(map(as_cell, value))
    return printable(value if isinstance(value, str) else _json(value))


def _write_csv(columns: list[str], records: Iterable[dict[str, Any]], stream: TextIO) -> None:
    def guarded(value: Any) -> str:
        text = as_cell(value)
        if ";" in text:
            text = _FORMULA_AFTER_SEMICOLON.sub(";'", text)
        is_formula = text and _FORMULA.match(text) and not isinstance(value, int | float)
        return f"'{text}" if is_formula else text

    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(map(guarded, columns))
    writer.writerows([guarded(record.get(key)) for key in columns] for record in records)


def as_markdown(value: Any) -> str:
    text = as_cell(value)
    return _MARKDOWN_SIGNS.sub(r"\\\g<0>", text) if _MAYBE_MARKDOWN.search(text) else text


def _write_markdown(columns: list[str], records: Iterable[dict[str, Any]], stream: TextIO) -> None:
    print(f"| {' | '.join(map(as_markdown, columns))} |\n|{' --- |' * len(columns)}", file=stream)
    for record in records:
        cells = [as_markdown(record.get(key)) for key in columns]
        print(f"| {' | '.join(cells)} |", file=stream)
