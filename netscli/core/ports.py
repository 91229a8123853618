"""Port lists as people write them."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Literal

from netscli.core.errors import InvalidInput
from netscli.core.identify.port_names import PORTS_BY_NAME, TCP_NAMES, UDP_NAMES
from netscli.core.text import nearest, quoted

HIGHEST_PORT = 65_535
MAX_CHARACTERS = 500_000  # Every port, written out with a comma and a space, fits.
DISCARD_PORT = 9  # RFC 863. A datagram sent here makes the kernel find a route and a neighbour.
DEFAULT_TCP_PORTS = (22, 80, 443)
DEFAULT_UDP_PORTS = (53, 123, 137, 1900, 5353)
# A printer puts on paper whatever reaches these, so they are never sent a byte.
PRINTER_PORTS = frozenset({515, *range(9100, 9117), 9999})

PortList = int | str | Iterable[int | str]
Protocol = Literal["tcp", "udp"]

_PREFIXES: dict[str, Protocol] = {"T": "tcp", "U": "udp"}
_SPAN = re.compile(r"([0-9]{1,9})|([0-9]{0,9})-([0-9]{0,9})")
_NAME = re.compile(r"[a-z][a-z0-9-]*", re.IGNORECASE | re.ASCII)


def parse_port(text: str) -> int:
    """One port, by its number or its service's name."""
    port, _ = _span(text.strip())
    if "-" in text and not _NAME.fullmatch(text.strip()):
        raise InvalidInput(f"{quoted(text)} is a range. Give one port.")
    return port


def parse_ports(ports: PortList) -> list[int]:
    """The distinct ports, in order, of `"ssh,80-90,6000-"` or `[22, "80-90"]`."""
    tokens = _tokens(ports)
    if any(protocol for protocol, _ in tokens):
        raise InvalidInput(
            "Give the ports without T: or U:. Only scan, sweep and inspect take those, "
            "as commands or in Python."
        )
    return _expanded(token for _, token in tokens)


def ports_by_protocol(ports: PortList, default: Protocol) -> dict[Protocol, list[int]]:
    """For `"T:22,80,U:53"`. As in nmap, a prefix lasts until the next."""
    groups: dict[Protocol, list[str]] = {"tcp": [], "udp": []}
    for protocol, token in _tokens(ports):
        port = PORTS_BY_NAME.get(token.lower())
        if not protocol and default == "tcp" and port in UDP_NAMES and port not in TCP_NAMES:
            raise InvalidInput(f"{token} is a UDP service. Write U:{token}, or T:{token} for TCP.")
        groups[protocol or default].append(token)
    return {protocol: _expanded(tokens) for protocol, tokens in groups.items() if tokens}


def is_open_ended(ports: PortList) -> bool:
    """Whether a range runs on to the highest port without naming it, as `-` and `6000-` do."""
    return any(token.endswith("-") for _, token in _tokens(ports))


def _expanded(tokens: Iterable[str]) -> list[int]:
    # Overlaps are dropped before expanding, so repeating `1-65535` costs nothing.
    expanded: list[int] = []
    for first, last in sorted(map(_span, tokens)):
        expanded.extend(range(max(first, expanded[-1] + 1) if expanded else first, last + 1))
    return expanded


def _tokens(ports: PortList) -> list[tuple[Protocol | None, str]]:
    items = list(islice([ports] if isinstance(ports, int | str) else ports, HIGHEST_PORT + 2))
    texts = [str(item) for item in items]
    if len(texts) > HIGHEST_PORT + 1 or sum(map(len, texts)) > MAX_CHARACTERS:
        raise InvalidInput(
            f"The list of ports is too long; the limit is {HIGHEST_PORT:,} entries or "
            f"{MAX_CHARACTERS:,} characters. Write ranges, such as 1-1024."
        )
    for item in items:
        if isinstance(item, int) and item < 0:  # As text, it would be a range from 1.
            raise _out_of_range(str(item))
    return list(dict.fromkeys(token for text in dict.fromkeys(texts) for token in _split(text)))


def _split(text: str) -> Iterator[tuple[Protocol | None, str]]:
    protocol = None
    for part in re.split("[,;]", text.replace("\N{EN DASH}", "-")):
        words = re.sub(r" ?([-:]) ?", r"\1", " ".join(part.split()))
        for word in words.split():
            prefix, _, rest = word.partition(":")
            if rest and prefix.upper() in _PREFIXES:
                protocol, word = _PREFIXES[prefix.upper()], rest
            yield protocol, word


def _span(token: str) -> tuple[int, int]:
    if _NAME.fullmatch(token):
        return (port := _port_named(token)), port
    match = _SPAN.fullmatch(token)
    if not match:
        raise InvalidInput(
            f"{quoted(token)} is not a port. Write numbers, ranges and names: 22,80-90,https."
        )
    first, last = int(match[1] or match[2] or 1), int(match[1] or match[3] or HIGHEST_PORT)
    if not (1 <= first <= HIGHEST_PORT and 1 <= last <= HIGHEST_PORT):
        raise _out_of_range(token)
    if first > last:
        raise InvalidInput(f"The port range {token} runs backwards. Write {last}-{first}.")
    return first, last


def _out_of_range(token: str) -> InvalidInput:
    return InvalidInput(f"Port {token} is out of range; ports run from 1 to {HIGHEST_PORT}.")


def _port_named(name: str) -> int:
    if port := PORTS_BY_NAME.get(name.lower()):
        return port
    meant = nearest(name, PORTS_BY_NAME)
    advice = f"Did you mean '{meant}'?" if meant else "Write numbers and ranges: 22,80-90."
    raise InvalidInput(f"{quoted(name)} is not a port or a known service. {advice}")
