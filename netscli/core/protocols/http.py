"""An HTTP/1.1 client for one request at a time. h11 does the framing."""

import re
from base64 import b64encode
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Literal

import h11
from msgspec import Struct

from netscli import __version__
from netscli.core.debug_log import DebugLog
from netscli.core.identify.http import body_parser, header_fields
from netscli.core.protocols.connection import Connection
from netscli.core.protocols.errors import BrokenResponse, HungUp, ProxyRefusal
from netscli.core.protocols.url import Url
from netscli.core.text import host_and_port, remote_text

log = DebugLog(__name__)

Headers = Sequence[tuple[str, str]]

MAX_BODY_BYTES, MAX_BODY_S = 4 * 2**20, 2.0
KEPT_BODY_BYTES = 16_384
REDIRECTS = (301, 302, 303, 307, 308)
GATEWAY_ERRORS = (500, 502, 503, 504)
_ENDLESS_TYPES = ("text/event-stream", "multipart/x-mixed-replace", "application/x-ndjson")
_STATUS_LINE = re.compile(rb"HTTP/([0-9])(?:\.([0-9]))? +([1-5][0-9][0-9])\b")
_UNSAFE = re.compile(r"[^\x20-\x7e]")


class HttpResponse(Struct, kw_only=True):
    status: int
    status_line: str
    headers: list[tuple[str, str]] = []  # Names are in lower case.
    body: bytes = b""  # Its start.
    body_bytes: int = 0
    # "capped": we stopped reading. "endless": a stream, which is meant to stay open.
    ending: Literal["whole", "capped", "endless"] | None = None
    keeps_alive: bool = False

    def header(self, name: str) -> str | None:
        return next((value for key, value in self.headers if key == name), None)

    @property
    def location(self) -> str | None:
        return self.header("location") if self.status in REDIRECTS else None


def host_header(url: Url) -> str:
    return re.sub(r"%[^\]]*", "", url.authority)  # A zone means nothing to the server.


class Exchange:
    """One request. `response` is set as soon as its head has come, whatever follows."""

    def __init__(self, connection: Connection) -> None:
        self.response: HttpResponse | None = None
        self._connection = connection
        self._parser = h11.Connection(h11.CLIENT)  # The response's head replaces it.

    def get(self, url: Url, headers: Headers = (), *, target: str | None = None) -> HttpResponse:
        """`target` replaces the path in the request line, for a proxy."""
        host = host_header(url)
        self._connection.begin("reply")
        response = self.request("GET", target or url.path, host, [("Accept", "*/*"), *headers])
        self._connection.begin("body")
        self._read_body(response)
        return response

    def request(self, method: str, target: str, host: str, headers: Headers) -> HttpResponse:
        """Returns after the head of the response."""
        fields = [("Host", host), ("User-Agent", f"netscli/{__version__}")]
        fields += [(name, _UNSAFE.sub("", value).strip()) for name, value in headers]
        head = self._parser.send(h11.Request(method=method, target=target, headers=fields))
        self._connection.send(head + self._parser.send(h11.EndOfMessage()))
        for _ in range(10):
            response = self._read_head()
            if response.status >= 200 or response.status == 101:
                # The path and the headers are left out, since they may hold a token.
                log.debug("%s to %s: %r", method, host, response.status_line)
                # Not the path or the headers, which may hold a token.
                log.debug("%s to %r: status %d", method, host, response.status)
                self.response = response
                return response
        raise BrokenResponse("it sends interim responses without end")

    def _read_head(self) -> HttpResponse:
        connection = self._connection
        connection.expect(rb"[\r\n]*HTTP/", 7)
        connection.buffer = connection.buffer.lstrip(b"\r\n")
        status_line, *lines = connection.read_lines(rb"$")
        if not (status := _STATUS_LINE.match(status_line)):
            raise BrokenResponse(f"its status line is {remote_text(status_line)!r}")
        fields = header_fields(lines)
        response = HttpResponse(status=int(status[3]), status_line=remote_text(status_line))
        response.headers = [
            (name.decode(errors="replace").lower(), value.decode(errors="replace"))
            for name, value in fields
        ]
        if response.status >= 200:
            version = b"%s.%s" % (status[1], status[2] or b"0")
            with _broken_if_invalid("its headers are invalid"):
                self._parser = body_parser(fields, version, response.status)
        return response

    def _read_body(self, response: HttpResponse) -> None:
        content_type = (response.header("content-type") or "").lower()
        if response.status == 101 or content_type.startswith(_ENDLESS_TYPES):
            response.ending = "endless"
            return
        seconds = self._connection.tcp.seconds
        began_s = seconds.get("body", 0.0)
        while not isinstance(event := self._next_event(), h11.EndOfMessage):
            if isinstance(event, h11.Data):
                response.body += event.data[: KEPT_BODY_BYTES - len(response.body)]
                response.body_bytes += len(event.data)
                continue
            is_long = seconds.get("body", 0.0) - began_s >= MAX_BODY_S
            if response.body_bytes >= MAX_BODY_BYTES or is_long:
                response.ending = "capped"
                return
            self._receive_body(response)
        if response.header("content-encoding") == "gzip" and response.body[:2] not in b"\x1f\x8b":
            raise BrokenResponse("its body is labelled gzip, and is not")
        response.ending = "whole"
        response.keeps_alive = self._parser.their_state is h11.DONE

    def _receive_body(self, response: HttpResponse) -> None:
        try:
            self._parser.receive_data(self._connection.read_some())
        except HungUp as hang_up:
            length = response.header("content-length")
            if length or response.header("transfer-encoding"):
                of_all = f" of {int(length):,}" if length and length.isdecimal() else ""
                words = f"{hang_up} after {response.body_bytes:,}{of_all} bytes of the body"
                raise BrokenResponse(words) from None
            self._parser.receive_data(b"")

    def _next_event(self) -> object:
        with _broken_if_invalid("its chunks are invalid"):
            return self._parser.next_event()


@contextmanager
def _broken_if_invalid(meaning: str) -> Iterator[None]:
    try:
        yield
    except h11.RemoteProtocolError as error:
        detail = remote_text(str(error).partition(":")[0].encode())
        raise BrokenResponse(f"{meaning} ({detail})") from None


def proxy_authorization(login: tuple[str, str] | None) -> Headers:
    if not login:
        return []
    return [("Proxy-Authorization", f"Basic {b64encode(':'.join(login).encode()).decode()}")]


def open_tunnel(
    connection: Connection, host: str, port: int, login: tuple[str, str] | None
) -> None:
    authority = host_and_port(host, port)
    response = Exchange(connection).request(
        "CONNECT", authority, authority, proxy_authorization(login)
    )
    if response.status // 100 != 2:
        blames_origin = response.status in GATEWAY_ERRORS
        raise ProxyRefusal(
            response.status_line, blames_origin=blames_origin, status=response.status
        )
