"""The greeting of MySQL and MariaDB, and the request for TLS. There is no login."""

import struct

from netscli.core.protocols.connection import Connection
from netscli.core.protocols.errors import Refusal
from netscli.core.text import remote_text

ERROR = 0xFF
# Capability flags.
LONG_PASSWORD, PROTOCOL_41, SSL, SECURE_CONNECTION = 0x1, 0x200, 0x800, 0x8000
MAX_PACKET_BYTES, UTF8 = 2**24, 33
_ADVICE = {
    1040: "Close idle connections to the server, or raise max_connections.",
    1129: "Run FLUSH HOSTS on the server, and find what drops connections from this machine.",
    1130: "Create an account on the server for this machine's address.",
}


def greet(connection: Connection) -> str:
    return remote_text(_read_greeting(connection).partition(b"\0")[0])


def start_tls(connection: Connection) -> None:
    """If the server has TLS."""
    # The version is followed by the connection's id, 8 bytes of salt, a filler and the flags.
    flags = _read_greeting(connection).partition(b"\0")[2][13:15]
    if int.from_bytes(flags, "little") & SSL:
        ours = LONG_PASSWORD | PROTOCOL_41 | SSL | SECURE_CONNECTION
        request = struct.pack("<IIB23x", ours, MAX_PACKET_BYTES, UTF8)
        connection.send(len(request).to_bytes(3, "little") + b"\x01" + request)
        connection.start_tls()


def _read_greeting(connection: Connection) -> bytes:
    connection.expect(rb"..\0[\0\x01][\x0a\xff]", 5)
    packet = connection.read(int.from_bytes(connection.read(4)[:3], "little"))
    if packet[:1] == bytes([ERROR]):
        code, words = int.from_bytes(packet[1:3], "little"), packet[3:]
        words = words[6:] if words.startswith(b"#") else words  # Past any SQLSTATE.
        raise Refusal(f"ERROR {code}: {remote_text(words)}", _ADVICE.get(code, ""))
    return packet[1:]
