"""Parses a file of targets: a list with one on each line, or a table saved from a spreadsheet."""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from ipaddress import ip_interface
from itertools import islice
from typing import Any

from msgspec import Struct

from netscli.core.errors import InvalidInput
from netscli.core.target_rows import addresses_in, own_rows
from netscli.core.targets import (
    MAX_ADDRESSES,
    HostSpec,
    is_mask,
    parse_target,
    require_no_mask,
    split_targets,
)
from netscli.core.text import counted, quoted, some_of

MAX_LINES = 4 * MAX_ADDRESSES
DELIMITERS = ",;\t|"
SAMPLE_ROWS, SAMPLE_COLUMNS = 200, 256  # The heading and the column are chosen from these.

# Headings are compared in lower case, with their letters and digits alone. Earlier patterns win.
_ADDRESS_HEADINGS = (
    r"(ip(v4)?)?(addr|address|addresses|adresse)?|adresseip|ips",
    r"(mgmt|management|primary|host|device|lan)ip(v?4)?(addr|address)?",
    r"(ip)?(subnet|network|cidr|prefix|range)(addr|address|id)?",
)
_NAME_HEADINGS = (r"fqdn|dnsname", r"hosts?|hostnames?|targets?", r"name|device(name)?|server")
_NOT_NAMES = ("", "total", "totals", "subtotal", "sum", "na", "tbd", "unknown")
_MASK_HEADING = re.compile(r".*(maske?|wildcard)|prefix(len|length)?|cidr|bits")
_OTHER_HOSTS_HEADING = re.compile(
    r"gateway|gw\d*$|router$|nexthop|dns|nameserver|ntp|dhcpserver|broadcast|version|firmware"
)
_ADDRESS_AND_NUMBERS = re.compile(r"[0-9]+(\.[0-9]+){3}(,[0-9]+)+,?")
_SPACE_AFTER_QUOTE = re.compile(r'" +(?=[,;\t|]|$)')

NumberedRow = tuple[int, list[str]]  # The cells, with the line on which they end.


class TargetFile(Struct):
    targets: list[str]
    notes: list[str] = []
    warnings: list[str] = []


class _Spreadsheet(Struct):
    delimiter: str
    heading_line: int  # 0 if there is none.
    headings: list[str]
    sample: list[list[str]]


def read_targets(
    text: str, name: str, column: str | None = None, *, like_nmap: bool = False
) -> TargetFile:
    """`name` is the file's, for messages. `column` is a heading, or a number counted from 1.

    Read `like_nmap`, every word of a list is a target, even where it could be a description.
    """
    # Files joined with `cat` keep each one's byte order mark.
    text = text.replace("\ufeff", "").replace("\u200b", "")
    lines = text.splitlines()
    if not column and (rows := own_rows(text, lines, name)) is not None:
        found = _read_own_rows(rows, name)
    elif len(lines) > MAX_LINES:
        raise InvalidInput(f"{name} has {len(lines):,} lines; the limit is {MAX_LINES:,}.")
    elif table := _find_table(lines, column, guess_headings=not like_nmap):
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
    if _ADDRESS_AND_NUMBERS.fullmatch(line) or (
        len(words) > 1 and not all(map(_is_address, words))
    ):
        for word in filter(_resembles_an_address, words):
            parse_target(word)
        raise InvalidInput(
            "Give one target a line, and put a # before a description. A table needs a row of "
            "headings, or --targets-column. If these are all targets, read the file with -iL."
        )


def _read_table(
    lines: Sequence[str], table: _Spreadsheet, name: str, column: str | None
) -> TargetFile:
    rows = list(_rows(lines, table.delimiter, name))
    chosen = _named_column(table, column, name) if column else _choose_column(table, name)
    heading = _cell(table.headings, chosen)
    takes_names = _heading_matches(heading, _NAME_HEADINGS) or not _column_holds(
        table, chosen, _is_address
    )
    mask_column = _mask_column(table, chosen)
    targets: dict[str, None] = {}
    skipped = []
    for number, cells in rows:
        if number <= table.heading_line or cells == table.headings:
            continue
        cell = _cell(cells, chosen)
        with _on_line(number, name):
            words = split_targets(cell)
            is_a_name = takes_names and len(words) == 1 and _normalised(cell) not in _NOT_NAMES
            if not (is_a_name or any(map(_resembles_an_address, words))):
                skipped.append(number)  # Such as "DHCP", which must not be looked up as a name.
                continue
            if len(words) > 1 and not all(map(_is_address, words)):
                raise InvalidInput(f"{quoted(cell)} holds more than addresses.")
            mask = _cell(cells, mask_column).removeprefix("/") if mask_column is not None else ""
            if mask and len(words) == 1 and "/" not in cell and _is_address(cell):
                words = [_with_mask(words[0], mask)]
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
        lines_skipped = f"line{'s' * (len(skipped) > 1)} {some_of(skipped)}"
        found.warnings.append(f"Skipped {lines_skipped} of {name}: no target in column {label}.")
    return found


def _find_table(
    lines: Sequence[str], column: str | None, *, guess_headings: bool
) -> _Spreadsheet | None:
    samples: dict[str, list[NumberedRow]] = {}
    for delimiter in DELIMITERS:
        samples[delimiter] = []
        with suppress(InvalidInput):  # Reading the whole table will say what is wrong.
            for row in islice(_rows(lines, delimiter, ""), SAMPLE_ROWS):
                samples[delimiter].append((row[0], row[1][:SAMPLE_COLUMNS]))
    tables = [
        _with_headings(rows, delimiter, column, guess_headings)
        for delimiter, rows in samples.items()
    ]
    if found := [table for table in tables if table]:
        return max(found, key=lambda table: len(table.headings))
    if not column:
        return None
    delimiter = max(samples, key=lambda key: sum(len(cells) for _, cells in samples[key]))
    return _Spreadsheet(delimiter, 0, [], [cells for _, cells in samples[delimiter]])


def _with_headings(
    rows: Sequence[NumberedRow], delimiter: str, column: str | None, guess: bool
) -> _Spreadsheet | None:
    """The headings come before the first address. What comes before them is a title."""
    first_address = next(
        (index for index, (_, cells) in enumerate(rows) if any(map(_is_address, cells))), len(rows)
    )

    def table_from(index: int) -> _Spreadsheet:
        return _Spreadsheet(delimiter, *rows[index], [cells for _, cells in rows[index + 1 :]])

    known = (
        *_ADDRESS_HEADINGS,
        *_NAME_HEADINGS,
        *([re.escape(_normalised(column))] if column else []),
    )
    for index, (_, cells) in enumerate(rows[:first_address]):
        if len(cells) > 1 and any(_heading_matches(cell, known) for cell in cells):
            return table_from(index)
    if not first_address:
        return None
    above = rows[first_address - 1][1]
    if first_address < len(rows) and 1 < len(above) == len(rows[first_address][1]):
        is_table = (guess or column) and sum(map(bool, above)) > 1
        return table_from(first_address - 1) if is_table else None
    # A single column. Its heading must not be one more name in a plain list.
    for index, (_, (cell, *others)) in enumerate(rows[:first_address]):
        is_known = _heading_matches(cell, (*_ADDRESS_HEADINGS, "fqdn|host|hostnames?"))
        if is_known and not others and (index == 0 or " " in cell):
            return table_from(index)
    return None


def _choose_column(table: _Spreadsheet, name: str) -> int:
    headings = dict(enumerate(table.headings))
    addresses = {
        index: heading
        for index, heading in headings.items()
        if _column_holds(table, index, _resembles_an_address)
        and not _column_holds(table, index, is_mask)
        and not _OTHER_HOSTS_HEADING.search(_normalised(heading))
    }
    if len(addresses) == 1:
        return next(iter(addresses))
    patterns = _ADDRESS_HEADINGS if addresses else _NAME_HEADINGS
    candidates = addresses or headings
    for pattern in patterns:
        matching = [
            index for index, text in candidates.items() if _heading_matches(text, [pattern])
        ]
        if len(matching) == 1:
            return matching[0]
        if matching:
            break
    columns = some_of([quoted(heading) for heading in candidates.values()], 12)
    cause = "has addresses in the columns" if addresses else "has no addresses or host names in"
    raise InvalidInput(f"{name} {cause} {columns}. Choose one with --targets-column.")


def _named_column(table: _Spreadsheet, column: str, name: str) -> int:
    keys = [_normalised(heading) for heading in table.headings]
    if _normalised(column) in keys:
        return keys.index(_normalised(column))
    width = max(map(len, [table.headings, *table.sample]))
    if column in map(str, range(1, width + 1)):
        return int(column) - 1
    has = some_of([quoted(heading) for heading in table.headings], 12) or counted(width, "column")
    raise InvalidInput(f"{name} has no column {quoted(column)}. It has {has}.")


def _mask_column(table: _Spreadsheet, chosen: int) -> int | None:
    for index, heading in enumerate(table.headings):
        is_length = _MASK_HEADING.fullmatch(_normalised(heading)) and _column_holds(
            table, index, _is_length
        )
        if index != chosen and (is_length or _column_holds(table, index, is_mask)):
            return index
    return None


def _with_mask(address: str, mask: str) -> str:
    joined = split_targets(f"{address} {mask}") if is_mask(mask) else [f"{address}/{mask}"]
    return joined[0] if len(joined) == 1 and _is_address(joined[0]) else address


def _as_host(word: str) -> str:
    """In a table, 10.0.0.13/24 is a device with its mask. Only 10.0.0.0/24 is the subnet."""
    if "/" in word:
        with suppress(ValueError):
            interface = ip_interface(word)
            if interface.ip != interface.network.network_address:
                return str(interface.ip)
    return word


def _rows(lines: Sequence[str], delimiter: str, name: str) -> Iterator[NumberedRow]:
    """The rows that are not empty or comments. A lone # is a column's heading, not a comment."""
    # A stray quote would swallow the rows after it, unless the reader is strict.
    text = (_SPACE_AFTER_QUOTE.sub('"', line) + "\n" for line in lines)
    reader = csv.reader(text, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for raw in reader:
            cells = [cell.strip().removeprefix("=").strip("\"'") for cell in raw]
            is_heading = len(cells) > 1 and cells[0] == "#"
            if any(cells) and (is_heading or not cells[0].startswith("#")):
                yield reader.line_num, cells
    except csv.Error as error:
        raise InvalidInput(f"Line {reader.line_num} of {name} is not valid CSV: {error}.") from None


def _cell(cells: Sequence[str], index: int) -> str:
    return cells[index].partition(" #")[0].strip() if index < len(cells) else ""


def _column_holds(table: _Spreadsheet, index: int, test: Callable[[str], bool]) -> bool:
    """Whether a fair share of a column's cells pass. The rest may be words such as "DHCP"."""
    cells = [cell for cells in table.sample if (cell := _cell(cells, index))]
    return bool(cells) and 4 * sum(map(test, cells)) >= len(cells)


def _normalised(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.casefold())


def _heading_matches(heading: str, patterns: Sequence[str]) -> bool:
    key = _normalised(heading)
    return bool(key) and any(re.fullmatch(pattern, key) for pattern in patterns)


def _is_address(text: str) -> bool:
    """Whether the text is an address, a subnet or a range, and not a name."""
    with suppress(InvalidInput):
        spec = parse_target(text)
        return not (isinstance(spec, HostSpec) and spec.name)
    return False


def _resembles_an_address(text: str) -> bool:
    """True for a mistyped address too, so that it gives an error and is not skipped."""
    return bool(re.match(r"[0-9]{1,4}(\.[0-9]{1,4}){3}", text)) or _is_address(text)


def _is_length(text: str) -> bool:
    return bool(re.fullmatch(r"/?[0-9]{1,3}", text))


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
