"""Reads a file of targets: a list, a table saved from a spreadsheet, or our own output."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from ipaddress import ip_interface
from typing import Any

from msgspec import Struct

from netscli.core.errors import InvalidInput
from netscli.core.target_rows import addresses_in, csv_rows, json_rows
from netscli.core.target_tables import (
    NAME_HEADINGS,
    Spreadsheet,
    cell_of,
    choose_column,
    column_holds,
    find_mask_column,
    find_size_columns,
    find_table,
    heading_matches,
    is_address,
    named_column,
    normalised,
    resembles_a_length,
    resembles_an_address,
    rows_of,
    slash_lengths,
)
from netscli.core.targets import (
    MAX_ADDRESSES,
    is_mask,
    parse_target,
    require_no_mask,
    split_targets,
)
from netscli.core.text import counted, quoted, some_of

MAX_LINES = 4 * MAX_ADDRESSES
_NOT_NAMES = ("", "total", "totals", "subtotal", "sum", "na", "tbd", "unknown")
_ADDRESS_AND_NUMBERS = re.compile(r"[0-9]+(\.[0-9]+){3}(,[0-9]+)+,?")


class TargetFile(Struct):
    targets: list[str]
    notes: list[str] = []
    warnings: list[str] = []


def read_targets(
    text: str, name: str, column: str | None = None, *, like_nmap: bool = False
) -> TargetFile:
    """`name` is the file's, for messages. `column` is a heading, or a number counted from 1.

    Read `like_nmap`, every word of a list is a target, even where it could be a description.
    """
    # Files joined with `cat` keep each one's byte order mark.
    text = text.replace("\ufeff", "").replace("\u200b", "")
    lines = text.splitlines()
    if not column and (rows := json_rows(text, name)) is not None:
        found = _read_own_rows(rows, name)
    elif len(lines) > MAX_LINES:
        raise InvalidInput(f"{name} has {len(lines):,} lines; the limit is {MAX_LINES:,}.")
    elif table := find_table(lines, column, guess_headings=not like_nmap):
        if not column and (rows := csv_rows(lines, table, name)) is not None:
            found = _read_own_rows(rows, name)
        else:
            found = _read_table(lines, table, name, column)
    else:
        found = _read_list(lines, name, like_nmap)
    if not found.targets:
        raise InvalidInput(
            f"{name} lists no targets, so nothing was sent. "
            "Give one a line, or results that have addresses."
        )
    return found


def _read_own_rows(rows: Sequence[Any], name: str) -> TargetFile:
    targets: dict[str, None] = {}
    skipped = 0
    for row in rows:
        if isinstance(row, str):  # As jq makes them.
            parse_target(row)
        words = [row] if isinstance(row, str) else addresses_in(row)
        skipped += not words
        _add(targets, words, name)
    found = TargetFile(list(targets), [f"Read {counted(len(targets), 'target')} from {name}."])
    if skipped:
        found.warnings.append(f"Skipped {counted(skipped, 'row')} of {name} with no address.")
    return found


def _read_list(lines: Sequence[str], name: str, like_nmap: bool) -> TargetFile:
    targets: dict[str, None] = {}
    room = MAX_LINES  # For repeats, since one short line can stand for many targets.
    for number, whole_line in enumerate(lines, 1):
        if not (line := whole_line.partition("#")[0].strip()):
            continue
        with _on_line(number, name):
            words = split_targets(line, with_octet_ranges=True)
            if not like_nmap:
                _require_no_description(line, words)
            cells = [cell.strip(" \"'") for cell in re.split(r"[,;\t]", line)]
            if any(map(is_mask, cells[1:])) and any(_as_host(word) != word for word in words):
                raise InvalidInput(
                    "An address and its mask could mean the host or its subnet. "
                    "Write the subnet like 10.0.0.0/24, or choose with --targets-column."
                )
            for word in words:
                require_no_mask(word)
                parse_target(word)
        known = len(targets)
        _add(targets, words, name)
        if (room := room - (len(words) - (len(targets) - known))) < 0:
            raise InvalidInput(f"{name} repeats targets over {MAX_LINES:,} times. List each once.")
    return TargetFile(list(targets))


def _require_no_description(line: str, words: Sequence[str]) -> None:
    """In "10.0.0.2 core switch" and "10.0.0.2,22", what follows could also be more targets."""
    if _ADDRESS_AND_NUMBERS.fullmatch(line) or (len(words) > 1 and not all(map(is_address, words))):
        for word in filter(resembles_an_address, words):
            parse_target(word)
        raise InvalidInput(
            "Give one target a line, and put a # before a description. A table needs a row of "
            "headings, or --targets-column. If these are all targets, read the file with -iL."
        )


def _read_table(
    lines: Sequence[str], table: Spreadsheet, name: str, column: str | None
) -> TargetFile:
    rows = list(rows_of(lines, table.delimiter, name))
    chosen = named_column(table, column, name) if column else choose_column(table, name)
    heading = cell_of(table.headings, chosen)
    takes_names = heading_matches(heading, NAME_HEADINGS) or not column_holds(
        table, chosen, is_address
    )
    mask_column, size_columns = find_mask_column(table, chosen), find_size_columns(table)
    targets: dict[str, None] = {}
    skipped, bad_masks, unclear_sizes = [], [], []
    for number, cells in rows:
        if number <= table.heading_line or cells == table.headings:
            continue
        cell = cell_of(cells, chosen)
        with _on_line(number, name):
            words = split_targets(cell)
            is_a_name = takes_names and len(words) == 1 and normalised(cell) not in _NOT_NAMES
            if not (is_a_name or any(map(resembles_an_address, words))):
                skipped.append(number)  # Such as "DHCP", which must not be looked up as a name.
                continue
            if len(words) > 1 and not all(map(is_address, words)):
                raise InvalidInput(f"{quoted(cell)} holds more than addresses.")
            mask = cell_of(cells, mask_column) if mask_column is not None else ""
            if len(words) == 1 and "/" not in cell and is_address(cell):
                masks = [mask] if mask else slash_lengths(cells)
                if masked := _with_one_mask(words[0], masks):
                    words = [masked]
                elif masks:
                    bad_masks.append(number)
                elif any(resembles_a_length(cell_of(cells, index)) for index in size_columns):
                    unclear_sizes.append(number)
            for word in words:
                require_no_mask(word)
                parse_target(word)
        _add(targets, [_as_host(word) for word in words], name)
    label = quoted(heading) if heading else chosen + 1
    read = f"Read {counted(len(targets), 'target')} from column {label} of {name}."
    found = TargetFile(list(targets))
    # A lone heading such as "host" could also have been a host's name.
    (found.warnings if len(table.headings) == 1 and heading.isalpha() else found.notes).append(read)
    if skipped:
        found.warnings.append(f"Skipped {_lines(skipped)} of {name}: no target in column {label}.")
    if bad_masks:
        found.warnings.append(
            f"Took the address alone from {_lines(bad_masks)} of {name}: the mask is not valid. "
            "Write it like 24 or 255.255.255.0."
        )
    if unclear_sizes:
        found.warnings.append(
            f"Took the address alone from {_lines(unclear_sizes)} of {name}: the size could be "
            "a prefix length or a count. For a subnet, write it like /24."
        )
    return found


def _lines(numbers: Sequence[int]) -> str:
    return f"line{'s' * (len(numbers) > 1)} {some_of(numbers)}"


def _with_one_mask(address: str, masks: Sequence[str]) -> str | None:
    meanings = {_as_host(masked) for mask in masks if (masked := _with_mask(address, mask))}
    if len(meanings) > 1:
        raise InvalidInput(
            f"This could mean {some_of(sorted(meanings), separator=' or ')}. "
            "Give the column that applies the heading Mask."
        )
    return next(iter(meanings), None)


def _with_mask(address: str, mask: str) -> str | None:
    # A column of numbers that has gaps is often exported as 24.0.
    length = re.fullmatch(r"/? ?(\d{1,3})(?:[.,]0+)?", mask)
    mask = str(int(length[1])) if length else mask.removeprefix("/")
    joined = split_targets(f"{address} {mask}") if is_mask(mask) else [f"{address}/{mask}"]
    return joined[0] if len(joined) == 1 and is_address(joined[0]) else None


def _as_host(word: str) -> str:
    """In a table, 10.0.0.13/24 is a device with its mask. Only 10.0.0.0/24 is the subnet."""
    if "/" in word:
        with suppress(ValueError):
            interface = ip_interface(word)
            if interface.ip != interface.network.network_address:
                return str(interface.ip)
    return word


def _add(targets: dict[str, None], words: Sequence[str], name: str) -> None:
    targets |= dict.fromkeys(words)
    if len(targets) > MAX_ADDRESSES:
        raise InvalidInput(f"{name} lists more than the limit of {MAX_ADDRESSES:,} targets.")


@contextmanager
def _on_line(number: int, name: str) -> Iterator[None]:
    try:
        yield
    except InvalidInput as error:
        raise InvalidInput(f"Line {number} of {name}: {error}") from None
