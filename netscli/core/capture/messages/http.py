"""The request or the status of an HTTP/1 message, on any port."""

import re
from functools import cache
from typing import Any

from netscli.core.capture.scapy_loader import scapy
from netscli.core.text import capped, remote_text

LONGEST_HEAD, LONGEST_SHOWN = 8192, 160
_FIRST_LINE = re.compile(
    rb"((?P<status>HTTP/1\.[01] \d{3}(?: [^\r\n]*)?)|[A-Z][A-Z_-]{2,19} \S+ HTTP/1\.[01])\r?\n"
)


def summary(data: bytes) -> str | None:
    if not (first := _FIRST_LINE.match(data, 0, LONGEST_HEAD)):
        return None
    # Whole lines only, and no body, which scapy would decompress.
    head = data[:LONGEST_HEAD].replace(b"\r\n", b"\n").rpartition(b"\n")[0].partition(b"\n\n")[0]
    head = head.replace(b"\n", b"\r\n") + b"\r\n\r\n"
    line = capped(first[1].decode(errors="replace").strip(), LONGEST_SHOWN)
    if not first["status"]:
        host = _layer().HTTPRequest(head).Host
        return f"{line}, host {remote_text(host)}" if host else line
    response = _layer().HTTPResponse(head)
    if response.Location:
        return f"{line}, location {remote_text(response.Location)}"
    kind = (response.Content_Type or b"").partition(b";")[0]
    return f"{line} ({remote_text(kind)})" if kind else line


def ssdp(data: bytes) -> str | None:
    """HTTP in a datagram."""
    line = summary(data)
    return line and f"SSDP {line}"


@cache
def _layer() -> Any:
    http, tcp = scapy("layers.http"), scapy("layers.inet").TCP
    # Loading it claims ports 80 and 8080, which would change how a packet opens from then on.
    tcp.payload_guess = [guess for guess in tcp.payload_guess if guess[1] is not http.HTTP]
    return http
