"""What was asked for, from any front end's arguments or from dig's spellings. Pure."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Literal
from urllib.parse import quote

import dns.exception
import dns.rdatatype
from msgspec import Struct

from netscli.core.errors import InvalidInput, UsageError
from netscli.core.protocols.dns_query import DEFAULT_PATH, Transport
from netscli.core.results import RECORD_TYPES
from netscli.core.targets import parse_host
from netscli.core.text import quoted, trimmed
from netscli.features.dns.spec import LookupArgs

MAX_NAMES, MAX_TYPES = 256, 32
EVERY_TYPE = ("ALL", "ANY")
CLASSES = {"IN": "IN", "CH": "CH", "CHAOS": "CH"}
# What each of dig's options sets in a `DnsRequest`.
PLUS_OPTIONS: dict[str, dict[str, Any]] = {
    "+short": {"style": "short"},
    "+noall": {"style": "answer"},
    "+answer": {},
    "+tcp": {"transport": "tcp"},
    "+tls": {"transport": "tls"},
    "+https": {"transport": "https"},
    "+trace": {"trace": True},
    "+dnssec": {"dnssec": True},
    "+norecurse": {"recurse": False},
}
_SYNONYMS = {"+norec": "+norecurse", "+vc": "+tcp", "+ans": "+answer"}


class AskedName(Struct, frozen=True):
    host: str
    types: Sequence[str] = ()


class DnsRequest(Struct, frozen=True):
    subjects: Sequence[AskedName]
    servers: Sequence[str] = ()
    port: int | None = None
    transport: Transport | None = None
    https_path: str = DEFAULT_PATH
    ca_file: str | None = None
    record_class: str = "IN"
    recurse: bool = True
    compare: bool = False
    trace: bool = False
    dnssec: bool = False
    trust_anchor: str | None = None
    style: Literal["short", "answer"] | None = None  # Values are then spelled as dig does.

    def types_for(self, subject: AskedName, *, is_address: bool) -> Sequence[str]:
        if is_address:
            if other := [kind for kind in subject.types if kind not in ("PTR", *EVERY_TYPE)]:
                raise InvalidInput(
                    f"An address has no {other[0]} record. Ask for PTR, or give a name."
                )
            return ["PTR"]
        if self.record_class == "CH":
            usual: Sequence[str] = ["TXT"]
        else:
            usual = ["A"] if self.style or self.trace or self.dnssec else RECORD_TYPES
        named = (RECORD_TYPES if kind in EVERY_TYPE else [kind] for kind in subject.types)
        return list(dict.fromkeys(kind for kinds in named for kind in kinds)) or usual


def request_of(args: LookupArgs) -> DnsRequest:
    words = [word for typed in args.targets for word in trimmed(typed).split() or [""]]
    fields: dict[str, Any] = {
        "port": args.port,
        "ca_file": args.ca_file,
        "compare": args.compare or args.check == "compare",
        "trace": args.trace or args.check == "trace",
        "dnssec": args.dnssec or args.check == "dnssec" or args.trust_anchor is not None,
        "trust_anchor": args.trust_anchor,
    }
    fields |= _plus_options([word for word in words if word.startswith("+")])
    if "@" in words:
        raise UsageError("@ needs a server right after it, such as @10.0.0.53")
    servers = server_texts(args.server) + server_texts([w[1:] for w in words if w[:1] == "@"])
    plain = [word for word in words if not word.startswith(("+", "@"))]
    types = _listed_types(args.record_type)
    if args.host is not None:
        subjects = [AskedName(args.host, types)]
    else:
        subjects, fields["record_class"] = _subjects(plain, types, has_name=bool(args.addresses))
        subjects += [AskedName(require_address(address)) for address in args.addresses]
    if not subjects:
        raise UsageError("give a name to look up, or -x and an address")
    if len(subjects) > MAX_NAMES:
        raise InvalidInput(f"{len(subjects):,} names were given; the limit is {MAX_NAMES}.")
    if any(len(set(subject.types)) > MAX_TYPES for subject in subjects):
        raise InvalidInput(f"Too many record types were given; the limit is {MAX_TYPES}.")
    request = DnsRequest(subjects, servers, **fields)
    if request.compare and (request.trace or request.style):
        raise UsageError("--compare cannot go with --trace, +short or +noall")
    if request.record_class != "IN" and (request.trace or request.dnssec):
        raise UsageError("--trace and --dnssec are only for the class IN")
    return request


def server_texts(given: str | Sequence[str] | None) -> list[str]:
    lists = [given] if isinstance(given, str) else given or []
    words = (word for text in lists for word in re.findall(r"[^,;\s]+", trimmed(text)))
    return [word.strip("\"'").removeprefix("@") for word in words]


def require_address(text: str) -> str:
    if parse_host(text).address is None:
        raise InvalidInput(f"{quoted(text)} is not an IP address.")
    return text


def record_type(text: str) -> str:
    """The usual name of a type, from its name, its number or TYPE and its number."""
    if (kind := _type_named(text)) is None:
        raise InvalidInput(
            f"{quoted(text)} is not a record type. Use a name such as {', '.join(RECORD_TYPES)} "
            "or HTTPS, a number from 1 to 65535, or ALL."
        )
    if kind not in EVERY_TYPE and dns.rdatatype.is_metatype(dns.rdatatype.from_text(kind)):
        what = "a zone transfer" if kind.endswith("XFR") else "no type of record"
        raise InvalidInput(f"{kind} is {what}, and cannot be looked up. Ask for a type, or ALL.")
    return kind


def _type_named(text: str) -> str | None:
    word = trimmed(text).upper()
    if word in EVERY_TYPE:
        return word
    with suppress(dns.exception.DNSException, ValueError):
        if number := dns.rdatatype.from_text(f"TYPE{word}" if word.isdecimal() else word):
            return dns.rdatatype.to_text(number)
    return None


def _listed_types(text: str | None) -> list[str]:
    if text == "null":  # A model's way to give none. The obsolete type is NULL.
        return []
    return [record_type(word) for word in re.findall(r"[^,\s]+", text or "")]


def _plus_options(words: Sequence[str]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    given = set()
    for word in words:
        option, has_value, value = word.partition("=")
        option = _SYNONYMS.get(option.lower(), option.lower())
        if option == "+https" and value:
            fields["https_path"] = "/" + quote(value.lstrip("/"), safe="%/", errors="replace")
        elif has_value or option not in PLUS_OPTIONS:
            instead = " For the wait, use --timeout MS." if option.startswith("+time") else ""
            raise UsageError(
                f"{quoted(word)} is not an option that netscli takes.{instead} "
                f"It takes {' '.join(PLUS_OPTIONS)}"
            )
        given.add(option)
    if {"+tls", "+https"} <= given:
        raise UsageError("give +tls or +https, not both")
    if "+noall" in given and not given & {"+answer", "+short"}:
        raise UsageError("+noall alone would print nothing. Add +answer")
    for option, settings in PLUS_OPTIONS.items():  # In this order, so +tcp cannot undo +tls.
        fields |= settings if option in given else {}
    return fields | ({"style": "short"} if "+short" in given else {})


def _subjects(
    words: Sequence[str], types: Sequence[str], *, has_name: bool
) -> tuple[list[AskedName], str]:
    """The names with their types, and the class.

    A word such as `mx` is a type, unless that would leave no name. Types given in one place are
    for every name. Otherwise, as in dig, each is for the name before it.
    """

    def is_name(word: str) -> bool:
        is_number = re.fullmatch(r"(?i)(type)?[0-9]+", word)
        return not (is_number or word.upper() in CLASSES or _type_named(word))

    are_names = [is_name(word) for word in words]
    if words and not has_name and not any(are_names):
        are_names = [bool(types) or place == 0 for place in range(len(words))]
    leading, record_class = list(types), "IN"
    named: list[tuple[str, list[str]]] = []
    for word, word_is_name in zip(words, are_names, strict=True):
        if word_is_name:
            named.append((word, []))
        elif word.upper() in CLASSES:
            record_class = CLASSES[word.upper()]
        else:
            (named[-1][1] if named else leading).append(record_type(word))
    places = [own for _, own in named if own]
    shared = leading or (places[0] if len(places) == 1 else [])
    return [AskedName(name, own or shared) for name, own in named], record_class
