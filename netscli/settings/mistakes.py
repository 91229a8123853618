"""Catches typing mistakes that would make a restriction forbid less than was meant. Pure."""

import re
import unicodedata
from functools import lru_cache
from itertools import zip_longest

from netscli.core.errors import InvalidInput
from netscli.core.text import quoted

_DENY_LIST = "NETSCLIMCPDENYTARGETS"
_OTHER_WORDS_FOR_IT = re.compile(
    r"NETSCLI.*(DENY|DENIED|DISALLOW|BLOCK|BLACKLIST|FORBID|EXCLUDE).*|(MCP)?DENYTARGETS?"
)
_JOINING_WORDS = ("to", "through", "thru", "until", "mask", "netmask", "except", "not")
_ADDRESS_WITH_LETTERS = re.compile(r"[0-9]+\.[0-9]+\.([0-9]+\.[^.]+|x+\.x+)|[0-9]+(\.x+){3}")
_MASK = re.compile(r"(255|0)(\.[0-9]+){3}")
_ONE_HOST_MASKS = ("255.255.255.255", "0.0.0.0")


def is_misspelling(written: str, name: str) -> bool:
    """Whether `written` differs from `name` only in case, in punctuation or by a typo."""
    if written == name:
        return False
    letters, meant = _letters(written), _letters(name)
    if meant == _DENY_LIST:  # Long enough that two typos make no other program's name.
        return bool(_OTHER_WORDS_FOR_IT.fullmatch(letters)) or _is_within(2, letters, meant)
    return _is_within(1, letters, meant)


@lru_cache(1024)  # Each name in the environment is compared with several settings.
def _letters(name: str) -> str:
    return re.sub("[^A-Z0-9]", "", name.upper())


def _is_within(edits: int, written: str, meant: str) -> bool:
    """An edit is a letter added, dropped or changed, or two that are swapped."""
    if written == meant or not edits or abs(len(written) - len(meant)) > edits:
        return written == meant
    at = next(i for i, (one, other) in enumerate(zip_longest(written, meant)) if one != other)
    written, meant = written[at:], meant[at:]
    rests = [(written[1:], meant), (written, meant[1:]), (written[1:], meant[1:])]
    if written[:2] == meant[1::-1]:
        rests.append((written[2:], meant[2:]))
    return any(_is_within(edits - 1, *rest) for rest in rests)


def require_plain_target(entry: str) -> None:
    """Refuses what would pass for one host, though its writer plainly meant something else."""
    for character in entry.replace("\N{EN DASH}", "-"):
        if not character.isascii() and unicodedata.category(character)[0] not in "LMN":
            kind = unicodedata.name(character, "control character").lower()
            raise InvalidInput(f"{quoted(entry)} has a {kind}. Remove it.")
    word = entry.lower()
    if word in _JOINING_WORDS or (_MASK.fullmatch(word) and word not in _ONE_HOST_MASKS):
        raise InvalidInput(
            f"{quoted(entry)} would be read as a host of its own. Write a subnet like "
            "10.0.0.0/24, and a range like 10.0.0.5-10.0.0.20."
        )
    if _ADDRESS_WITH_LETTERS.fullmatch(word) and re.search("[a-z]", word):
        raise InvalidInput(
            f"{quoted(entry)} would be read as a host name. Write an address in digits, or a "
            "subnet like 10.0.0.0/24."
        )
