"""nmap's way to write IPv4 targets, with a list, a range or a star in an octet: 10.0.1-2.5,7."""

import re
from collections.abc import Iterator
from itertools import product
from math import prod

from netscli.core.errors import InvalidInput
from netscli.core.text import as_ranges, quoted

_ITEM = r"(?:[0-9]{0,3}-[0-9]{0,3}|[0-9]{1,3}|\*)"
_OCTET = rf"{_ITEM}(?:,{_ITEM}){{0,255}}"
# The first octet is one number, or the row "5,10.0.0.1" of a table would name 5.0.0.1.
OCTET_RANGES = rf"[0-9]{{1,3}}(?:\.{_OCTET}){{3}}"
_PLAIN = r"[0-9.]+[0-9](?:-[0-9]+)?"  # An address, or a range in its last octet.


def expand(text: str, limit: int) -> Iterator[str]:
    """The addresses, ranges and subnets that it stands for. Any other text stands for itself."""
    if re.fullmatch(_PLAIN, text) or not re.fullmatch(OCTET_RANGES, text):
        yield text
        return
    written = text.split(".")
    octets = [_values(octet, text) for octet in written]
    while written[-1] == "*":
        written.pop()
    if stars := 4 - len(written):
        leading, endings = octets[:-stars], [f"{'.'.join('0' * stars)}/{32 - 8 * stars}"]
    else:
        leading, endings = octets[:3], as_ranges(octets[3])
    if prod(map(len, leading)) * len(endings) > limit:
        raise InvalidInput(
            f"{quoted(text)} has {prod(map(len, octets)):,} addresses; the limit is {limit:,}. "
            "Give it in parts."
        )
    for parts in product(*leading, endings):
        yield ".".join(map(str, parts))


def _values(octet: str, text: str) -> list[int]:
    values: set[int] = set()
    for item in octet.replace("*", "-").split(","):
        low, dash, high = item.partition("-")
        first, last = int(low or 0), int((high or 255) if dash else low)
        if max(first, last) > 255 or re.search(r"\b0[0-9]", item):
            raise InvalidInput(
                f"{quoted(text)} has {item} for an octet. "
                "Write numbers from 0 to 255, with no leading zeros."
            )
        if first > last:
            raise InvalidInput(
                f"The range {item} in {quoted(text)} runs backwards. Write {last}-{first}."
            )
        values.update(range(first, last + 1))
    return sorted(values)
