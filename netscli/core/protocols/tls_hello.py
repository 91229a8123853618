"""A ClientHello for one version, and what the server answers.

It is built here because the local OpenSSL may refuse an old version, or lack it altogether.
"""

import os
import struct
from contextlib import suppress
from ipaddress import ip_address

from msgspec import Struct

from netscli.core.protocols.errors import HungUp, TlsFailure, UnexpectedReply
from netscli.core.protocols.tls import CERTIFICATE_REQUEST, Channel, is_record
from netscli.core.protocols.tls_handshake import CLIENT_HELLO, MAX_BYTES, SERVER_HELLO, Handshake
from netscli.core.protocols.tls_records import ALERT, ALERT_NAMES, FATAL, HANDSHAKE

SSL_3, TLS_1_0, TLS_1_1, TLS_1_2, TLS_1_3 = range(0x0300, 0x0305)
VERSION_NAMES = {
    SSL_3: "SSLv3", TLS_1_0: "TLSv1", TLS_1_1: "TLSv1.1", TLS_1_2: "TLSv1.2", TLS_1_3: "TLSv1.3",
}  # fmt: skip
SERVER_HELLO_DONE = 14
# Extensions.
SERVER_NAME, GROUPS, POINT_FORMATS, SIGNATURES, EXTENDED_MASTER_SECRET = 0, 10, 11, 13, 23
SUPPORTED_VERSIONS, KEY_SHARE = 43, 51
X25519 = 29

_TLS_1_3_SUITES = range(0x1301, 0x1306)
# Every family that has a certificate, in under 128 suites: some old servers read no more.
_OLDER_SUITES = (
    *range(0xC023, 0xC033), 0xCCA8, 0xCCA9, 0xCCAA, *range(0xC0AC, 0xC0B0),  # ECDH(E), SHA-2.
    0xC05C, 0xC05D, 0xC060, 0xC061, 0xC072, 0xC073, 0xC076, 0xC077,  # ECDHE, ARIA and Camellia.
    *range(0xC001, 0xC015),  # ECDH(E), SHA-1.
    *range(0x9C, 0xA0), 0xA2, 0xA3, *range(0xC09C, 0xC0A4),  # RSA and DHE, GCM and CCM.
    0x2F, 0x32, 0x33, 0x35, 0x38, 0x39, 0x3C, 0x3D, 0x40, 0x67, 0x6A, 0x6B,  # AES-CBC.
    0x41, 0x45, 0x84, 0x88, 0x96, 0x9A, 0xBA, 0xBE, 0xC0, 0xC4,  # Camellia and SEED.
    *range(0x01, 0x0B), *range(0x11, 0x17), 0x3B,  # 3DES, DES, RC4, export and null.
    0xFF,  # Not a suite: it signals secure renegotiation (RFC 5746).
)  # fmt: skip
# The elliptic curves, then the finite fields, then the post-quantum hybrids.
_GROUPS = (X25519, 23, 24, 25, 30, 22, 26, 27, 28, *range(256, 261), *range(0x11EB, 0x11EE))
_SIGNATURES = (
    *range(0x0804, 0x080C), *range(0x0904, 0x0907),  # RSA-PSS, EdDSA and ML-DSA.
    *(digest << 8 | key for digest in (4, 5, 6, 3, 2) for key in (3, 1, 2)),
)  # fmt: skip


class ServerFlight(Struct, frozen=True):
    version: int
    chain: list[bytes] = []  # TLS 1.3 encrypts this and the next.
    certificate_requested: bool = False


def client_hello(version: int, name: str) -> bytes:
    suites = _TLS_1_3_SUITES if version == TLS_1_3 else _OLDER_SUITES
    session_id = os.urandom(32 if version == TLS_1_3 else 0)
    hello = min(version, TLS_1_2).to_bytes(2) + os.urandom(32) + _sized(1, session_id)
    hello += _sized(2, struct.pack(f"!{len(suites)}H", *suites)) + _sized(1, b"\0")
    if version > SSL_3:
        extensions = _extensions(version, name).items()
        hello += _sized(
            2, b"".join(kind.to_bytes(2) + _sized(2, data) for kind, data in extensions)
        )
    message = bytes([CLIENT_HELLO]) + _sized(3, hello)
    return bytes([HANDSHAKE]) + min(version, TLS_1_0).to_bytes(2) + _sized(2, message)


def offer(channel: Channel, version: int, name: str) -> ServerFlight:
    """Raises a `SessionError` unless the server goes on, with this version or a lower one."""
    channel.send(client_hello(version, name))
    received = b""
    while not (flight := parse_flight(received)):
        try:
            received += channel.receive()
        except HungUp:
            if not received:
                raise
            raise UnexpectedReply(received) from None
        if not is_record(received) or len(received) > MAX_BYTES:
            raise UnexpectedReply(received)
    return flight


def parse_flight(received: bytes) -> ServerFlight | None:
    """None until it is whole. Raises `TlsFailure` for an alert. Any bytes are safe.

    A ServerHello alone proves little: OpenSSL may send one, and then find that it cannot sign.
    """
    messages, alert = _read_records(received)
    version, types, at = 0, set(), 0
    while (end := at + 4 + int.from_bytes(messages[at + 1 : at + 4])) <= len(messages):
        types.add(messages[at])
        if messages[at] == SERVER_HELLO:
            version = _chosen_version(messages[at + 4 : end])
        at = end
    if version == TLS_1_3:
        return ServerFlight(version)
    if version and SERVER_HELLO_DONE in types:
        return ServerFlight(version, _certificates(messages), CERTIFICATE_REQUEST in types)
    if alert is not None:
        raise TlsFailure(f"ALERT_{ALERT_NAMES.get(alert, alert)}".upper())
    return None


def _read_records(received: bytes) -> tuple[bytes, int | None]:
    """The handshake messages, and the fatal alert that ended them."""
    messages, at = bytearray(), 0
    while (end := at + 5 + int.from_bytes(received[at + 3 : at + 5])) <= len(received):
        kind, content, at = received[at], received[at + 5 : end], end
        if kind == HANDSHAKE:
            messages += content
        elif kind == ALERT and len(content) == 2 and (content[0] == FATAL or not content[1]):
            return bytes(messages), content[1]
    return bytes(messages), None


def _chosen_version(hello: bytes) -> int:
    at = 35 + int.from_bytes(hello[34:35]) + 5  # Past the session id, suite and compression.
    while at + 4 <= len(hello):
        kind, size = struct.unpack_from("!HH", hello, at)
        if kind == SUPPORTED_VERSIONS:
            return int.from_bytes(hello[at + 4 : at + 6])
        at += 4 + size
    return int.from_bytes(hello[:2])


def _certificates(messages: bytes) -> list[bytes]:
    handshake = Handshake(0)
    for at in range(0, len(messages), 2**14):
        record = bytes([HANDSHAKE, 3, 3]) + _sized(2, messages[at : at + 2**14])
        handshake.add(handshake.received, record)
    return handshake.certificates()


def _extensions(version: int, name: str) -> dict[int, bytes]:
    extensions = {SERVER_NAME: _sized(2, b"\0" + _sized(2, name.encode()))}
    with suppress(ValueError):
        ip_address(name)
        del extensions[SERVER_NAME]  # An address is not sent as SNI.
    extensions[EXTENDED_MASTER_SECRET] = b""
    extensions[GROUPS] = _sized(2, struct.pack(f"!{len(_GROUPS)}H", *_GROUPS))
    extensions[POINT_FORMATS] = _sized(1, b"\0")
    if version >= TLS_1_2:
        extensions[SIGNATURES] = _sized(2, struct.pack(f"!{len(_SIGNATURES)}H", *_SIGNATURES))
    if version == TLS_1_3:
        extensions[SUPPORTED_VERSIONS] = _sized(1, version.to_bytes(2))
        # Any 32 bytes are a public key. A server that wants another group says so in a ServerHello.
        extensions[KEY_SHARE] = _sized(2, X25519.to_bytes(2) + _sized(2, os.urandom(32)))
    return extensions


def _sized(length_bytes: int, content: bytes) -> bytes:
    return len(content).to_bytes(length_bytes) + content
