"""Finds the headings of a table saved from a spreadsheet, and its column of targets."""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice

from msgspec import Struct

from netscli.core.errors import InvalidInput
from netscli.core.targets import (
    HostSpec,
    is_mask,
    parse_target,
)
from netscli.core.text import counted, quoted, some_of

DELIMITERS = ",;\t|"
SAMPLE_ROWS, SAMPLE_COLUMNS = 200, 256  # The heading and the column are chosen from these.

# Headings are compared in lower case, with their letters and digits alone. Earlier patterns win.
_ADDRESS_HEADINGS = (
    r"(ip(v4)?)?(addr|address|addresses|adresse)?|adresseip|ips",
    r"(mgmt|management|primary|host|device|lan)ip(v?4)?(addr|address)?",
    r"(ip)?(subnet|network|cidr|prefix|range)(addr|address|id)?",
)
NAME_HEADINGS = (r"fqdn|dnsname", r"hosts?|hostnames?|targets?", r"name|device(name)?|server")
_MASK_HEADING = re.compile(r".*(maske?|wildcard)|prefix(len|length)?|cidr|bits")
_SIZE_HEADING = re.compile(r"(sub)?(net|network|block|prefix|range)?(size|length|len)|slash|subnet")
_SLASH_LENGTH = re.compile(r"/ ?\d{1,3}([.,]0+)?(\s|$)")
_OTHER_HOSTS_HEADING = re.compile(
    r"gateway|gw\d*$|router$|nexthop|dns|nameserver|ntp|dhcpserver|broadcast|version|firmware"
)
_SPACE_AFTER_QUOTE = re.compile(r'" +(?=[,;\t|]|$)')

NumberedRow = tuple[int, list[str]]  # The cells, with the line on which they end.


class Spreadsheet(Struct):
    delimiter: str
    heading_line: int  # 0 if there is none.
    headings: list[str]
    sample: list[list[str]]


def find_table(
    lines: Sequence[str], column: str | None, *, guess_headings: bool
) -> Spreadsheet | None:
    samples: dict[str, list[NumberedRow]] = {}
    for delimiter in DELIMITERS:
        samples[delimiter] = []
        with suppress(InvalidInput):  # Reading the whole table will say what is wrong.
            for row in islice(rows_of(lines, delimiter, ""), SAMPLE_ROWS):
                samples[delimiter].append((row[0], row[1][:SAMPLE_COLUMNS]))
    tables = [
        _with_headings(rows, delimiter, column, guess_headings)
        for delimiter, rows in samples.items()
    ]
    if found := [table for table in tables if table]:
        # A row of a whole table is data, even if a banner in it looks like wider headings.
        last = min((table.heading_line for table in found if _is_whole(table)), default=len(lines))
        found = [table for table in found if table.heading_line <= last]
        return max(found, key=lambda table: len(table.headings))
    if not column:
        return None
    delimiter = max(samples, key=lambda key: sum(len(cells) for _, cells in samples[key]))
    return Spreadsheet(delimiter, 0, [], [cells for _, cells in samples[delimiter]])


def _is_whole(table: Spreadsheet) -> bool:
    width = len(table.headings)
    return width > 1 and all(len(cells) == width for cells in table.sample)


def _with_headings(
    rows: Sequence[NumberedRow], delimiter: str, column: str | None, guess: bool
) -> Spreadsheet | None:
    """The headings come before the first address. What comes before them is a title."""
    first_address = next(
        (index for index, (_, cells) in enumerate(rows) if any(map(is_address, cells))), len(rows)
    )

    def table_from(index: int) -> Spreadsheet:
        return Spreadsheet(delimiter, *rows[index], [cells for _, cells in rows[index + 1 :]])

    known = (
        *_ADDRESS_HEADINGS,
        *NAME_HEADINGS,
        *([re.escape(normalised(column))] if column else []),
    )
    for index, (_, cells) in enumerate(rows[:first_address]):
        if len(cells) > 1 and any(heading_matches(cell, known) for cell in cells):
            return table_from(index)
    if not first_address:
        return None
    above = rows[first_address - 1][1]
    if first_address < len(rows) and 1 < len(above) == len(rows[first_address][1]):
        is_table = (guess or column) and sum(map(bool, above)) > 1
        return table_from(first_address - 1) if is_table else None
    # A single column. Its heading must not be one more name in a plain list.
    for index, (_, (cell, *others)) in enumerate(rows[:first_address]):
        is_known = heading_matches(cell, (*_ADDRESS_HEADINGS, "fqdn|host|hostnames?"))
        if is_known and not others and (index == 0 or " " in cell):
            return table_from(index)
    return None


def choose_column(table: Spreadsheet, name: str) -> int:
    headings = dict(enumerate(table.headings))
    addresses = {
        index: heading
        for index, heading in headings.items()
        if column_holds(table, index, resembles_an_address)
        and not column_holds(table, index, is_mask)
        and not _OTHER_HOSTS_HEADING.search(normalised(heading))
    }
    if len(addresses) == 1:
        return next(iter(addresses))
    patterns = _ADDRESS_HEADINGS if addresses else NAME_HEADINGS
    candidates = addresses or headings
    for pattern in patterns:
        matching = [index for index, text in candidates.items() if heading_matches(text, [pattern])]
        if len(matching) == 1:
            return matching[0]
        if matching:
            break
    columns = some_of([quoted(heading) for heading in candidates.values()], 12)
    cause = "has addresses in the columns" if addresses else "has no addresses or host names in"
    raise InvalidInput(f"{name} {cause} {columns}. Choose one with --targets-column.")


def named_column(table: Spreadsheet, column: str, name: str) -> int:
    keys = [normalised(heading) for heading in table.headings]
    if normalised(column) in keys:
        return keys.index(normalised(column))
    width = max(map(len, [table.headings, *table.sample]))
    if column in map(str, range(1, width + 1)):
        return int(column) - 1
    has = some_of([quoted(heading) for heading in table.headings], 12) or counted(width, "column")
    raise InvalidInput(f"{name} has no column {quoted(column)}. It has {has}.")


def find_mask_column(table: Spreadsheet, chosen: int) -> int | None:
    for index, heading in enumerate(table.headings):
        is_length = _MASK_HEADING.fullmatch(normalised(heading)) and column_holds(
            table, index, resembles_a_length
        )
        if index != chosen and (is_length or column_holds(table, index, is_mask)):
            return index
    return None


def find_size_columns(table: Spreadsheet) -> list[int]:
    """Those in which 24 could be a prefix length, or a number of addresses."""
    keys = map(normalised, table.headings)
    return [index for index, key in enumerate(keys) if _SIZE_HEADING.fullmatch(key)]


def slash_lengths(cells: Sequence[str]) -> list[str]:
    """A cell such as /24 is a prefix length under any heading."""
    return [cell_of(cells, index) for index, cell in enumerate(cells) if _SLASH_LENGTH.match(cell)]


def rows_of(lines: Sequence[str], delimiter: str, name: str) -> Iterator[NumberedRow]:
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


def cell_of(cells: Sequence[str], index: int) -> str:
    return cells[index].partition(" #")[0].strip() if index < len(cells) else ""


def column_holds(table: Spreadsheet, index: int, test: Callable[[str], bool]) -> bool:
    """Whether a fair share of a column's cells pass. The rest may be words such as "DHCP"."""
    cells = [cell for cells in table.sample if (cell := cell_of(cells, index))]
    return bool(cells) and 4 * sum(map(test, cells)) >= len(cells)


def normalised(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.casefold())


def heading_matches(heading: str, patterns: Sequence[str]) -> bool:
    key = normalised(heading)
    return bool(key) and any(re.fullmatch(pattern, key) for pattern in patterns)


def is_address(text: str) -> bool:
    """Whether the text is an address, a subnet or a range, and not a name."""
    with suppress(InvalidInput):
        spec = parse_target(text)
        return not (isinstance(spec, HostSpec) and spec.name)
    return False


def resembles_an_address(text: str) -> bool:
    """True for a mistyped address too, so that it gives an error and is not skipped."""
    return bool(re.match(r"[0-9]{1,4}(\.[0-9]{1,4}){3}", text)) or is_address(text)


def resembles_a_length(text: str) -> bool:
    """True for a mistyped length too, so that it gives a warning and is not ignored."""
    return bool(re.match(r"/? ?\d", text)) and not resembles_an_address(text)
