"""What a version looks like in a banner, and where it ends."""

import re
from collections.abc import Iterator
from typing import NamedTuple

# A long word after an underscore is a builder's mark, as in 7.4_Vendor_v2.
_PART = r"(?:[0-9a-z]|_(?![a-z]{5}))*"
_DOTTED = rf"\d+\.[0-9x]{_PART}(?:\.(?!from\b)[0-9a-z]{_PART})*"
_MARK = r"(?<![a-z0-9])(?:version|release|v(?:er)?\.?)[:_ -]{0,2}"
_ALONE = r"(?![\w/-]|\.\w)"
_TOKEN_END = r"(?=$|[(;,]| \(| \S+/| \d\d?[a-z]{3}\d{4}$)"  # The last is a date: 23jun2000
_OCTETS = re.compile(r"(?:(?:25[0-5]|2[0-4]\d|1?\d?\d)(?:\.|$)){4}")

# Each shape has one group, the version. The first that fits at a place wins.
_MARKED = (
    rf"{_MARK}({_DOTTED})",  # Version: 4.2
    rf"(?<![\w-])(?:version|release):? (\d+){_ALONE}",  # release 753
    rf"(?<!\S)v(\d{{5,}}){_ALONE}",  # v41000. A shorter one is as often a model.
    r"\b((?-i:Level) \d[\dA-Z]{2})\b",  # The same for VM: Level 7A0
    r"\b(V\d+R\d+(?:M\d+)?)\b",  # IBM's version, release and modification: V7R3M0
)
_UNMARKED = (
    r"(?<=/)(\d\.\d(?:/\d\.\d)+)$",  # Hardware revisions that share a firmware: /1.0/2.0
    rf"(?<![a-z0-9.])({_DOTTED})",
    rf"(?<=/)[a-z]({_DOTTED})",  # After an edition's letter: /E4.5
    r"(?<=(?-i:[a-z]){4})(\d+(?:\.\d+)+)$",  # With nothing between: Gateway6.0.1
    r"(?<= )(?-i:v)(\d+)$",
    rf"(?<=/)[vep]?(\d+(?:-\d\d-\d\d)?){_TOKEN_END}",  # /3, /2024-01-31
    rf"(?<=/)(R\d+(?:_\d+)+|(?:svn|git|cvs)-?\d+){_TOKEN_END}",  # /R6_2_0, /svn-1696
)
_ANY = re.compile("|".join(_MARKED + _UNMARKED), re.I)

# Straight after a product that is known, these are versions too.
_ADJACENT = re.compile(
    "|".join(
        (
            rf"(?::? |[.-]| \()?v?({_DOTTED})",  # Even four small numbers.
            rf"[ -](\d{{5,8}}[a-z]?){_ALONE}",  # A date or a build: 20230507
            rf" v(\d+){_ALONE}",
            r"[ -](\d{1,3})$",
            r"_(\d+(?:_\d+)+)\b",  # 4_6_2, where dots are avoided
        )
    ),
    re.I,
)
# A pre-release or a patch level belongs to the version; a packager's revision does not.
_LEVEL = re.compile(
    r"(?:[ -](?:alpha|beta|dev|snapshot|(?:rc|sp|fp|hf|build )\d+)\b\d*"
    r"|-(?:(?:alpha|beta|pre)\d+|pre|devel|bzr|cvs|svn|git)\b| {1,2}\(build \d+\))*",
    re.I,
)


class Version(NamedTuple):
    text: str
    start: int
    end: int
    is_marked: bool  # It says that it is a version, as "v1.2" does.


def find_all(text: str, start: int = 0, *, among_addresses: bool) -> Iterator[Version]:
    """`among_addresses` is for a greeting, where a server often states its own address."""
    for match in _ANY.finditer(text, start):
        is_marked = (match.lastindex or 0) <= len(_MARKED)
        lead = text[: match.start()]
        is_token = re.search(r"(?<!\S)[^/\s]*[/_]$", lead)
        stands_apart = among_addresses and not lead.endswith("-")
        if is_marked or is_token or not _is_address(match[0], stands_apart):
            yield Version(_with_level(match), *match.span(), is_marked)


def adjacent(text: str, name_end: int) -> str | None:
    """The version straight after the name of a known product."""
    match = _ADJACENT.match(text, name_end)
    if not match or ("(" in match[0] and _is_address(match[1] or "", among_addresses=False)):
        return None
    return _with_level(match).replace("_", ".") if match[0][0] == "_" else _with_level(match)


def could_be_address(word: str) -> bool:
    return bool(_OCTETS.fullmatch(word))


def _is_address(number: str, among_addresses: bool) -> bool:
    if not could_be_address(number):
        return False
    # Few products have passed their ninth major version, and few hosts' addresses end in 0.
    is_low = number[1] == "."
    return not is_low or (among_addresses and not number.endswith(".0"))


def _with_level(match: re.Match[str]) -> str:
    level = _LEVEL.match(match.string, match.end())
    return match[match.lastindex or 0] + (level[0] if level else "")
