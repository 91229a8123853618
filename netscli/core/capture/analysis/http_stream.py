"""Finds the HTTP/1 messages in one direction of a TCP stream, keeping at most a part of a line.

h11 does not do this job. It needs every byte from the start, and a capture loses and cuts some.
"""

import re
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

METHODS = (
    b"GET", b"POST", b"PUT", b"HEAD", b"DELETE", b"OPTIONS", b"PATCH", b"CONNECT", b"TRACE",
    b"PROPFIND", b"PROPPATCH", b"MKCOL", b"COPY", b"MOVE", b"LOCK", b"UNLOCK", b"REPORT",
    b"SUBSCRIBE", b"UNSUBSCRIBE", b"NOTIFY",
)  # fmt: skip
# What the first four bytes of a segment can be, if it begins a message.
STARTS = frozenset((word + b" ")[:size] for word in (*METHODS, b"HTTP") for size in (1, 2, 3, 4))
LINE_START, LINE_END = 240, 16  # The bytes kept of a long line that a segment cuts.

_REQUEST_LINE = re.compile(rb"([A-Z-]{3,16}) (\S+) HTTP/1\.[01]\r?").fullmatch
_CUT_REQUEST_LINE = re.compile(rb"([A-Z-]{3,16}) (/\S*)").match
_STATUS_LINE = re.compile(rb"HTTP/1\.[01] ([1-5]\d\d)(?!\S)").match
_CHUNK_SIZE = re.compile(rb"([0-9a-fA-F]{1,15})[ \t]*(?:;|\r?$)").match
_BLANK_LINE = re.compile(rb"^\r?\n", re.MULTILINE).search
_FIELDS = re.compile(
    rb"^(host|content-length|transfer-encoding|(?:proxy-)?authorization|accept|prefer):(.*)",
    re.MULTILINE | re.IGNORECASE,
).findall


class HttpMessage(Struct, gc=False):
    """A request or a response. It is given out at its first line, and filled in afterwards."""

    method: str = ""
    target: str = ""
    status: int = 0
    host: str = ""
    has_credentials: bool = False
    asks_to_wait: bool = False
    length: int | None = None
    is_chunked: bool = False
    acknowledged: int = 0  # How far the other direction had come when it was sent.
    has_body: bool = True  # Only the request can say that a response has none.


class HttpStream(Struct, gc=False):
    position: int = 0  # Of the next byte to read. In a body, it is already past that body.
    state: Literal["lost", "start", "fields", "chunk", "trailers"] = "lost"
    line: bytes = b""
    message: HttpMessage | None = None
    skipped: bool = False  # Messages may have been missed before the latest.

    def read(self, start: int, payload: bytes, length: int) -> Iterator[HttpMessage]:
        """`length` is the segment's as sent. After a gap, only a segment's start is tried."""
        self.skipped = False
        if self.state == "lost" or start > self.position:
            if payload[:4] not in STARTS or (self.message and start < self.position):
                return
            self._begin_at(start)
        if (at := self.position - start) >= length:
            return
        data, start = self.line + payload[at:], self.position - len(self.line)
        end, at, self.line = self.position - at + length, 0, b""
        while after := data.find(b"\n", at) + 1:
            if self.state == "lost":
                break
            if self.state == "fields":
                at = self._read_fields(data, at)
                continue
            line, at = data[at : after - 1], after
            if self.state != "start":
                at += self._read_chunk_line(line)
            elif line.strip():
                self.message = _message(line)
                self.state = "fields" if self.message else "lost"
                if self.message:
                    yield self.message
        self.position = max(start + at, end)
        if self.state == "lost" or start + at >= end:
            return
        rest = data[at:]
        if len(payload) == length:
            self.line = rest[:LINE_START] + rest[LINE_START:][-LINE_END:]
            return
        was_at_start, self.state = self.state == "start", "lost"  # The snap length cut it.
        if was_at_start and (message := _message(rest, is_cut=True)):
            self.message = message
            yield message

    def _begin_at(self, start: int) -> None:
        self.position, self.state, self.line, self.skipped = start, "start", b"", True

    def _read_fields(self, data: bytes, at: int) -> int:
        """Read the whole lines. Returns where reading goes on, which may be past the data."""
        message = self.message or HttpMessage()
        blank = _BLANK_LINE(data, at)
        end = blank.end() if blank else data.rfind(b"\n") + 1
        for name, value in _FIELDS(data, at, end):
            _set_field(message, name.lower(), value.strip().lower())
        if not blank:
            return end
        self.state = "start"
        if not message.has_body or message.status in (204, 304) or 100 <= message.status < 200:
            return end
        if message.is_chunked:
            self.state = "chunk"
            return end
        if message.status and message.length is None:  # The body ends with the connection.
            return end + 2**62
        return end + (message.length or 0)

    def _read_chunk_line(self, line: bytes) -> int:
        """Returns how many bytes to skip."""
        if not line.strip():
            self.state = "start" if self.state == "trailers" else "chunk"
        elif self.state == "chunk":
            if not (found := _CHUNK_SIZE(line)):
                self.state = "lost"
            elif size := int(found[1], 16):
                return size
            else:
                self.state = "trailers"
        return 0


def _message(line: bytes, *, is_cut: bool = False) -> HttpMessage | None:
    if found := _STATUS_LINE(line):
        return HttpMessage(status=int(found[1]))
    if found := (_CUT_REQUEST_LINE if is_cut else _REQUEST_LINE)(line):
        return HttpMessage(found[1].decode(), found[2][:LINE_START].decode(errors="replace"))
    return None


def _set_field(message: HttpMessage, name: bytes, value: bytes) -> None:
    if name == b"host":
        message.host = value[:100].decode(errors="replace")
    elif name == b"content-length":
        message.length = int(value) if value.isdigit() and len(value) < 19 else None
    elif name == b"transfer-encoding":
        message.is_chunked = value.endswith(b"chunked")
    elif name.endswith(b"authorization"):
        message.has_credentials = True
    elif value.startswith(b"text/event-stream") or (name == b"prefer" and b"wait" in value):
        message.asks_to_wait = True
