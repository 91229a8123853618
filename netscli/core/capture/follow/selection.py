"""Numbers conversations as tshark does, and reads which of them a user asked for."""

import re
from ipaddress import ip_address
from socket import AF_INET6, inet_ntop

from msgspec import Struct

from netscli.core.capture.headers import Headers
from netscli.core.capture.numbers import ACK, SYN
from netscli.core.errors import InvalidInput
from netscli.core.ports import HIGHEST_PORT
from netscli.core.text import host_and_port, quoted, trimmed

MAX_STREAMS = 250_000
End = tuple[str, int]
WantedEnd = tuple[str | None, int | None]  # None matches any.

_PROTOCOL = re.compile(r"(tcp|udp)(?:\.stream\s*(?:==|eq)|,ascii)?[\s:,/]*")
_END = re.compile(r"\[(.+)\](?::(\d{1,5}))?|([^:]*):(\d{1,5})|(\d+(?:\.\d+){3})\.(\d{1,5})")


class Selection(Struct, frozen=True):
    protocol: str | None
    number: int | None = None
    ends: tuple[WantedEnd, ...] = ()

    def matches(self, packet: Headers, number: int | None) -> bool:
        if self.protocol not in (None, packet.protocol):
            return False
        if self.number is not None:
            return number == self.number
        ends = ends_of(packet)
        return any(all(map(_is_wanted, self.ends, order)) for order in (ends, ends[::-1]))


def parse_selection(typed: str) -> Selection:
    text, protocol = trimmed(typed).lower(), None
    if prefix := _PROTOCOL.match(text):
        text, protocol = text[prefix.end() :], prefix[1].upper()
    if text.isdecimal() and len(text) < 12:
        return Selection(protocol or "TCP", int(text))
    words = re.split(r"[\s,>]+", text)
    try:
        if len(words) <= 2:
            return Selection(protocol, ends=tuple(map(_wanted_end, words)))
    except ValueError:
        pass
    raise InvalidInput(
        f"Cannot follow {quoted(typed)}. Give a stream's number, such as 0 or udp:2, or one or "
        "both of its ends, such as 10.0.0.5:80 or [fd00::1]:443,[fd00::2]:50112."
    )


def _wanted_end(word: str) -> WantedEnd:
    if not (match := _END.fullmatch(word)):
        return _address(word), None
    host, port = match[1] or match[3] or match[5], match[2] or match[4] or match[6]
    if port and int(port) > HIGHEST_PORT:
        raise ValueError("not a port")
    return _address(host) if host else None, int(port) if port else None


def _address(text: str) -> str:
    address = ip_address(text)
    return str(address) if address.version == 4 else inet_ntop(AF_INET6, address.packed)


def _is_wanted(wanted: WantedEnd, end: End) -> bool:
    return wanted[0] in (None, end[0]) and wanted[1] in (None, end[1])


def ends_of(packet: Headers) -> tuple[End, End]:
    source = packet.source, packet.source_port or 0
    return source, (packet.destination, packet.destination_port or 0)


def written(end: End) -> str:
    return host_and_port(*end)


class NumberedStream(Struct, gc=False):
    number: int | None  # None once there are too many to count.
    first_sequences: list[int | None]  # Of the lower end, then of the higher.


class StreamNumbering:
    """TCP and UDP are each numbered from 0, in the order of their first packets."""

    def __init__(self) -> None:
        self.counts = {"TCP": 0, "UDP": 0}
        self.overflowed = False
        self._latest: dict[object, NumberedStream] = {}

    def of(self, packet: Headers, *, is_wanted: bool) -> NumberedStream | None:
        """None if the table is full, unless the packet is wanted."""
        source, destination = ends_of(packet)
        side = int(source > destination)
        key = packet.protocol, *min(source, destination), *max(source, destination)
        stream, flags = self._latest.get(key), packet.tcp_flags or 0
        is_reused = (
            stream is not None
            and flags & (SYN | ACK) == SYN
            and stream.first_sequences[side] not in (None, packet.sequence)
        )
        if stream is None and len(self._latest) >= MAX_STREAMS:
            self.overflowed = True
            if not is_wanted:
                return None
        if stream is None or is_reused:
            number = None if self.overflowed else self.counts[packet.protocol]
            stream = self._latest[key] = NumberedStream(number, [None, None])
            self.counts[packet.protocol] += 1
        if stream.first_sequences[side] is None:
            # Without its SYN, the data begins one after where that would be.
            stream.first_sequences[side] = packet.sequence - (not flags & SYN)
        return stream
