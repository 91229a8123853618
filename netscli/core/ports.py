"""Port lists as people write them."""

import re
from collections.abc import Iterable
from itertools import islice

from netscli.core.errors import InvalidInput
from netscli.core.identify.port_names import PORTS_BY_NAME
from netscli.core.text import nearest, quoted

HIGHEST_PORT = 65_535
MAX_CHARACTERS = 500_000  # Every port, written out with a comma and a space, fits.
DISCARD_PORT = 9  # RFC 863. A datagram sent here makes the kernel find a route and a neighbour.
DEFAULT_TCP_PORTS = (22, 80, 443)
DEFAULT_UDP_PORTS = (53, 123, 137, 1900, 5353)
# A printer puts on paper whatever reaches these, so they are never sent a byte.
PRINTER_PORTS = frozenset({515, *range(9100, 9117), 9999})

PortList = int | str | Iterable[int | str]

_SPAN = re.compile(r"([0-9]{1,9})(?:[-\N{EN DASH}]([0-9]{1,9}))?")
_NAME = re.compile(r"[a-z][a-z0-9-]*", re.IGNORECASE | re.ASCII)


def parse_port(text: str) -> int:
    """One port, by its number or its service's name."""
    first, last = _span(text.strip())
    if first != last:
        raise InvalidInput(f"{quoted(text)} is a range. Give one port.")
    return first


def parse_ports(ports: PortList) -> list[int]:
    """The distinct ports, in order, of `"ssh,80-90"` or `[22, "80-90"]`."""
    items = [ports] if isinstance(ports, int | str) else ports
    texts = [str(item) for item in islice(items, HIGHEST_PORT + 2)]
    if len(texts) > HIGHEST_PORT + 1 or sum(map(len, texts)) > MAX_CHARACTERS:
        raise InvalidInput(
            f"The list of ports is too long; the limit is {HIGHEST_PORT:,} entries or "
            f"{MAX_CHARACTERS:,} characters. Write ranges, such as 1-1024."
        )
    tokens = dict.fromkeys(token for text in dict.fromkeys(texts) for token in _tokens(text))
    # Overlaps are dropped before expanding, so repeating `1-65535` costs nothing.
    expanded: list[int] = []
    for first, last in sorted(map(_span, tokens)):
        expanded.extend(range(max(first, expanded[-1] + 1) if expanded else first, last + 1))
    return expanded


def _tokens(text: str) -> list[str]:
    words = " ".join(re.split(r"[,;\s]+", text))
    return re.sub(r" ?([-\N{EN DASH}]) ?", r"\1", words).split()


def _span(token: str) -> tuple[int, int]:
    if _NAME.fullmatch(token):
        return (port := _port_named(token)), port
    match = _SPAN.fullmatch(token)
    if not match:
        raise InvalidInput(f"{quoted(token)} is not a port. Write numbers and ranges: 22,80-90.")
    first, last = int(match[1]), int(match[2] or match[1])
    if not (1 <= first <= HIGHEST_PORT and 1 <= last <= HIGHEST_PORT):
        raise InvalidInput(f"Port {token} is out of range; ports run from 1 to {HIGHEST_PORT}.")
    if first > last:
        raise InvalidInput(f"The port range {token} runs backwards. Write {last}-{first}.")
    return first, last


def _port_named(name: str) -> int:
    if port := PORTS_BY_NAME.get(name.lower()):
        return port
    meant = nearest(name, PORTS_BY_NAME)
    advice = f"Did you mean '{meant}'?" if meant else "Write numbers and ranges: 22,80-90."
    raise InvalidInput(f"{quoted(name)} is not a port or a known service. {advice}")
