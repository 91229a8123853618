"""Names a DNS question for the analysis, which keeps only a message's start and loads no scapy."""

import struct
from contextlib import suppress
from functools import lru_cache

from dns.rdatatype import RdataType

from netscli.core.text import capped

ERRORS = {
    1: "format-error", 2: "server-failure", 3: "name-error", 4: "not-implemented", 5: "refused",
}  # fmt: skip
HEADER_BYTES = 12
UNREADABLE = "a query"


def question(message: bytes) -> str:
    """The first question, such as "A example.com.", or UNREADABLE if it cannot be read."""
    with suppress(struct.error, IndexError):
        if message[5]:
            labels, at = [], HEADER_BYTES
            while 0 < (size := message[at]) < 64:  # The first name has nothing to point back to.
                labels.append(message[at + 1 : at + 1 + size])
                at += 1 + size
            (kind,) = struct.unpack_from("!H", message, at + 1)
            text = b".".join(labels).decode(errors="replace") + "."
            if not size:
                return capped(f"{type_name(kind)} {text}", 100)
    return UNREADABLE


@lru_cache(256)
def type_name(number: int) -> str:
    return RdataType.to_text(number)
