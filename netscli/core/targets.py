"""Hosts and ranges as people type them. Pure parsing: nothing is resolved or expanded here."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_interface
from itertools import islice

from msgspec import Struct

from netscli.core import octet_ranges
from netscli.core.errors import InvalidInput
from netscli.core.octet_ranges import OCTET_RANGES
from netscli.core.ports import parse_port
from netscli.core.text import quoted

Address = IPv4Address | IPv6Address
OneTarget = str | Address | IPv4Network | IPv6Network
Targets = OneTarget | Iterable[OneTarget]

MAX_ADDRESSES = 65_536
MAX_TARGET_CHARACTERS = 2048

# Not compiled here, since every command loads this module and most need few of them.
_URL = r"(?s)[a-zA-Z][a-zA-Z0-9+.-]*://(?:[^/?#]*@)?([^/?#]*)(?:[/?#].*)?"
_PORT = r"([0-9]{1,5}|[a-zA-Z][a-zA-Z0-9-]*)"
_BRACKETED = rf"\[([^\]]*)\](?::{_PORT})?"
_WITH_PORT = rf"([^:]*):{_PORT}"
_NAME = r"[a-z0-9_-]{1,63}(?:\.[a-z0-9_-]{1,63})*\.?"
# The C library reads any name that ends like this as an address: 010.0.0.1, 0x7f.1, 2130706433.
_NUMERIC_ENDING = r"(?:^|\.)(?:[0-9-]+|0x[0-9a-f]*)\.?$"
_DASHED = r"([0-9]+(?:\.[0-9]+){3}) ?[-\N{EN DASH}] ?([0-9.]+)"
_DASHED_IPV6 = r"(?i)([0-9a-f]*:[0-9a-f:]+)[-\N{EN DASH}]([0-9a-f:]+)(?:%(.+))?"
_WORD = r"[^,; ]+"
_OCTET_RANGES_OR_WORD = rf"[\"']?{OCTET_RANGES}[\"']?(?![^,; ])|{_WORD}"
_DOTTED = r"[0-9]{1,3}(?:\.[0-9]{1,3}){3}"
# No host's address begins like this. ifconfig writes masks in hexadecimal on macOS.
_MASK = r"(?i)(?:255|25[24]|24[08]|0)(?:\.[0-9]{1,3}){3}|0xf[0-9a-f]{7}"
_MASK_WORDS = ("mask", "netmask")
_ONE_HOST_MASKS = ("255.255.255.255", "0.0.0.0")  # As a netmask, and as a wildcard mask.


class HostSpec(Struct, frozen=True):
    """One host: an address or a name. It has both only once the policy has resolved it."""

    address: Address | None = None
    name: str | None = None
    zone: str | None = None
    port: int | None = None
    reading: str | None = None  # Says how the text was read, when that is not obvious.

    @property
    def label(self) -> str:
        return self.name or (f"{self.address}%{self.zone}" if self.zone else str(self.address))


class Span(Struct, frozen=True):
    """Consecutive addresses, both ends included."""

    first: Address
    last: Address
    label: str
    is_subnet: bool = False
    zone: str | None = None
    reading: str | None = None

    @classmethod
    def of(cls, address: Address) -> "Span":
        return cls(address, address, str(address))

    @property
    def size(self) -> int:
        return int(self.last) - int(self.first) + 1

    def __contains__(self, address: Address) -> bool:
        return address.version == self.first.version and (
            int(self.first) <= int(address) <= int(self.last)
        )


def parse_target(text: str) -> HostSpec | Span:
    """A host, a subnet with a prefix length or a mask, or a range such as `10.0.0.5-20`."""
    text = _with_prefix_length(trimmed_target(text))
    if dashed := re.fullmatch(_DASHED, text):
        return _parse_dashed(text, dashed[1], dashed[2])
    if dashed := re.fullmatch(_DASHED_IPV6, text):
        return _parse_dashed_ipv6(text, *dashed.groups())
    if "/" in text and not re.fullmatch(_URL, text):
        return _parse_subnet(text)
    return parse_host(text)


def parse_host(text: str) -> HostSpec:
    """An address or name, also with brackets, a zone, a port or service, or inside a URL."""
    host = text = trimmed_target(text)
    if text == "-":
        raise InvalidInput("No list can be piped in here. Give an address or a name, not '-'.")
    url = re.fullmatch(_URL, text)
    if url:
        if "\\" in text:
            raise InvalidInput("Programs disagree on a URL with a backslash. Give the host alone.")
        host = url[1].replace("%25", "%")
    elif (
        "/" in _with_prefix_length(text)
        or re.fullmatch(_DASHED, text)
        or re.fullmatch(_DASHED_IPV6, text)
        or (re.fullmatch(OCTET_RANGES, text) and not re.fullmatch(_DOTTED, text))
    ):
        raise InvalidInput(
            f"{quoted(text)} is not one host. Give a single address or name; "
            "discover and sweep take ranges."
        )

    port = None
    if split := re.fullmatch(_BRACKETED, host) or re.fullmatch(_WITH_PORT, host):
        host, port = split[1], parse_port(split[2]) if split[2] else None

    # A URL is not repeated in the result, since it may hold a password.
    source = "the URL" if url else quoted(text)
    reading = None
    if url or split:
        reading = f"Read {source} as the host {host}{f', port {port}' if port else ''}."
    if ":" in host:
        address, zone = _parse_ipv6(host)
        return HostSpec(address=address, zone=zone, port=port, reading=reading)
    name = _ascii_name(host)
    if re.search(_NUMERIC_ENDING, name):
        return HostSpec(address=_parse_ipv4(name), port=port, reading=reading)
    return HostSpec(name=name, port=port, reading=reading)


def listed_targets(targets: Targets | None) -> list[str]:
    """Empty only for None. An empty list is more likely a mistake than a wish for the default."""
    if targets is None:
        return []
    words = map(str, [targets] if isinstance(targets, OneTarget) else targets)
    if not (listed := each_target(words)):
        raise InvalidInput("The list of targets is empty.")
    return listed


def each_target(words: Iterable[str]) -> list[str]:
    """Split command-line words, each of which may be a list, into single targets."""

    def split(word: str) -> list[str]:
        if not (group := split_targets(word, with_octet_ranges=True)):  # An unset shell variable?
            raise InvalidInput("A target is empty. Give an address, a name or a range.")
        return group

    groups = map(split, _within_the_limit(words))
    # A shell makes two words of an address and its mask.
    targets = _joined_to_masks(_within_the_limit(target for group in groups for target in group))
    for target in targets:
        require_no_mask(target)
    return targets


def split_targets(text: str, *, with_octet_ranges: bool = False) -> list[str]:
    """The targets in a list separated by commas, semicolons or spaces. A mask joins its address."""
    if re.fullmatch(_URL, text := text.strip()) and " " not in text:
        return [text]
    words = " ".join(text.split())
    joined = re.sub(r"(?<=[0-9]) ?([-/\N{EN DASH}]) ?(?=[0-9])", r"\1", words)
    found = re.finditer(_OCTET_RANGES_OR_WORD if with_octet_ranges else _WORD, joined)
    targets: Iterator[str] = filter(None, (word[0].strip("\"'") for word in found))
    if with_octet_ranges:
        targets = (part for word in targets for part in octet_ranges.expand(word, MAX_ADDRESSES))
    return _joined_to_masks(_within_the_limit(targets))


def is_mask(text: str) -> bool:
    """Whether it looks like a netmask or a wildcard mask, valid or not."""
    return bool(re.fullmatch(_MASK, text))


def require_no_mask(text: str) -> None:
    if is_mask(text) and text not in _ONE_HOST_MASKS:
        raise InvalidInput(
            f"{text} is a mask, not a target. Put it right after its address, "
            "or write the subnet like 192.168.1.0/24."
        )


def _within_the_limit(words: Iterable[str]) -> list[str]:
    if len(listed := list(islice(words, MAX_ADDRESSES + 1))) > MAX_ADDRESSES:
        raise InvalidInput(
            f"The list has more than the limit of {MAX_ADDRESSES:,} targets. Give it in parts."
        )
    return listed


def _with_prefix_length(text: str) -> str:
    words = _joined_to_masks(text.split())
    return words[0] if len(words) == 1 else text


def _joined_to_masks(words: Iterable[str]) -> list[str]:
    joined: list[str] = []
    for word in words:
        if is_mask(word) and joined:
            place = -2 if len(joined) > 1 and joined[-1].lower() in _MASK_WORDS else -1
            if re.fullmatch(_DOTTED, address := joined[place]):
                joined[place:] = [f"{address}/{_prefix_length(address, word)}"]
                continue
        joined.append(word)
    return joined


def _prefix_length(address: str, mask: str) -> int:
    if mask in _ONE_HOST_MASKS:  # Each also means every address, in the other notation.
        return 0 if address == "0.0.0.0" else 32
    try:
        dotted = mask if "." in mask else IPv4Address(int(mask, 16))
        return IPv4Network(f"0.0.0.0/{dotted}").prefixlen
    except ValueError:
        raise InvalidInput(
            f"{mask} is not a valid netmask or wildcard mask: its ones must be adjacent. "
            "Write the subnet like 192.168.1.0/24."
        ) from None


def trimmed_target(text: str) -> str:
    if len(text) > MAX_TARGET_CHARACTERS:
        raise InvalidInput(
            f"The target has {len(text):,} characters; the limit is {MAX_TARGET_CHARACTERS:,}."
        )
    if not (text := text.strip()):
        raise InvalidInput("The target is empty. Give an address or a name.")
    return text


def _ascii_name(text: str) -> str:
    # Converted before any check, because the resolver would turn look-alike digits into real ones.
    with suppress(UnicodeError):
        name = (text if text.isascii() else text.encode("idna").decode()).lower()
        if re.fullmatch(_NAME, name) and len(name.rstrip(".")) <= 253:
            return name
    raise InvalidInput(f"{quoted(text)} is not an IP address or a host name.")


def _parse_ipv4(text: str) -> IPv4Address:
    try:
        return IPv4Address(text)
    except ValueError:
        raise InvalidInput(
            f"{quoted(text)} is not a plain IPv4 address, and programs disagree on what such a "
            "spelling means. Write four decimal numbers from 0 to 255, with no leading zeros."
        ) from None


def _parse_ipv6(text: str) -> tuple[IPv6Address, str | None]:
    bare, _, zone = text.partition("%")
    try:
        address = IPv6Address(bare)
    except ValueError:
        raise InvalidInput(f"{quoted(text)} is not an IP address or a host name.") from None
    if address.ipv4_mapped:
        raise InvalidInput(
            f"{quoted(text)} is an IPv4 address spelled as IPv6. Write {address.ipv4_mapped}."
        )
    return address, zone or None


def _parse_subnet(text: str) -> Span:
    host, _, prefix = (part.strip() for part in text.partition("/"))
    if ":" in host:
        prefix, sign, late_zone = prefix.partition("%")  # fe80::/64%eth0 and fe80::%eth0/64.
        host = host.removeprefix("[").removesuffix("]") + sign + late_zone
    address, zone = _parse_ipv6(host) if ":" in host else (_parse_ipv4(host), None)
    try:
        network = ip_interface(f"{address}/{prefix}").network
    except ValueError:
        raise InvalidInput(
            f"{quoted(text)} has no valid prefix length. Write a subnet like 192.168.1.0/24."
        ) from None
    label = str(network)
    reading = None if network.network_address == address else f"Read {text} as the subnet {label}."
    return Span(network[0], network[-1], label, is_subnet=True, zone=zone, reading=reading)


def _parse_dashed(text: str, start: str, end: str) -> Span:
    first = _parse_ipv4(start)
    last = _parse_ipv4(end if "." in end else f"{start.rpartition('.')[0]}.{end}")
    return _between(text, first, last)


def _parse_dashed_ipv6(text: str, start: str, end: str, zone: str | None) -> Span:
    first, _ = _parse_ipv6(start)
    last, _ = _parse_ipv6(end if ":" in end else f"{first.exploded.rpartition(':')[0]}:{end}")
    return _between(text, first, last, zone)


def _between(text: str, first: Address, last: Address, zone: str | None = None) -> Span:
    if int(last) < int(first):
        raise InvalidInput(f"The range {text} runs backwards. Write {last}-{first}.")
    return Span(first, last, f"{first}-{last}", zone=zone)


def address_order(ip: str) -> tuple[int, int]:
    address = ip_address(ip.partition("%")[0])
    return address.version, int(address)
