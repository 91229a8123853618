"""The TLS records in a segment, on any port, and what a hello asks for or agrees on."""

from collections.abc import Iterator
from hashlib import sha256
from typing import Any

from netscli.core.capture.scapy_loader import scapy
from netscli.core.protocols.tls_records import ALERT, ALERT_NAMES, HANDSHAKE, record_size
from netscli.core.text import remote_text

RECORD_HEADER, MESSAGE_HEADER = 5, 4
CHANGE_CIPHER_SPEC, CLIENT_HELLO, SERVER_HELLO = 20, 1, 2
MESSAGES = {
    CLIENT_HELLO: "Client Hello", SERVER_HELLO: "Server Hello", 4: "New Session Ticket",
    11: "Certificate", 12: "Server Key Exchange", 13: "Certificate Request",
    14: "Server Hello Done", 15: "Certificate Verify", 16: "Client Key Exchange",
    22: "Certificate Status",
}  # fmt: skip
RETRY_RANDOM = sha256(b"HelloRetryRequest").digest()  # RFC 8446, 4.1.3.
VERSIONS = {0x300: "SSL 3.0", 0x301: "1.0", 0x302: "1.1", 0x303: "1.2", 0x304: "1.3"}


def size_of_hello(data: bytes) -> int:
    """Of the record, or 0 if these bytes do not begin a hello."""
    if len(data) > RECORD_HEADER and data[0] == HANDSHAKE and data[5] <= SERVER_HELLO:
        return record_size(data) or 0
    return 0


def summary(data: bytes) -> str | None:
    names = dict.fromkeys(_records(data))
    return f"TLS {', '.join(names)}" if names else None


def _records(data: bytes) -> Iterator[str]:
    at, is_encrypted = 0, False
    while len(header := data[at : at + RECORD_HEADER]) == RECORD_HEADER:
        if not (size := record_size(header)):
            return
        kind, body = header[0], data[at + RECORD_HEADER : at + size]
        if kind == CHANGE_CIPHER_SPEC:
            is_encrypted = True
            yield "Change Cipher Spec"
        elif kind == ALERT:
            is_plain = size == RECORD_HEADER + 2 == RECORD_HEADER + len(body)
            yield f"Alert {ALERT_NAMES.get(body[1], body[1])}" if is_plain else "Encrypted Alert"
        elif kind != HANDSHAKE:
            yield "Application Data"
        elif names := list(_messages(body, size - RECORD_HEADER, is_encrypted=is_encrypted)):
            yield from names
        else:
            yield "Handshake"
        at += size


def _messages(body: bytes, record_bytes: int, *, is_encrypted: bool) -> Iterator[str]:
    at = 0
    while at + MESSAGE_HEADER <= len(body) and (kind := body[at]) in MESSAGES:
        end = at + MESSAGE_HEADER + int.from_bytes(body[at + 1 : at + MESSAGE_HEADER])
        # A hello is in the clear even then: it follows a retry request.
        if end > record_bytes or (is_encrypted and kind > SERVER_HELLO):
            return
        if end > len(body):
            yield f"{MESSAGES[kind]} (start)"
        elif kind == CLIENT_HELLO:
            yield _client_hello(body[at:end])
        else:
            yield _server_hello(body[at:end]) if kind == SERVER_HELLO else MESSAGES[kind]
        at = end


def _client_hello(message: bytes) -> str:
    hello = scapy("layers.tls.handshake").TLSClientHello(message)
    names = [remote_text(name.servername) for name in _extension(hello, "servernames") or ()]
    protocols = [remote_text(name.protocol) for name in _extension(hello, "protocols") or ()]
    offered = [f"({', '.join(protocols)})"] if protocols else []
    return " ".join([MESSAGES[CLIENT_HELLO], *names, *offered])


def _server_hello(message: bytes) -> str:
    layer = scapy("layers.tls.handshake")
    asks_again = message.startswith(RETRY_RANDOM, MESSAGE_HEADER + 2)
    hello = (layer.TLS13HelloRetryRequest if asks_again else layer.TLSServerHello)(message)
    name = "Hello Retry Request" if asks_again else MESSAGES[SERVER_HELLO]
    version = _extension(hello, "version") or hello.fields["version"]
    cipher = hello.get_field("cipher").i2repr(hello, hello.fields["cipher"])
    return f"{name} ({VERSIONS.get(version, hex(version))}, {cipher})"


def _extension(hello: Any, field: str) -> Any:
    """The value of this field, in whichever extension has it."""
    return next((ext.fields[field] for ext in hello.ext or () if field in ext.fields), None)
