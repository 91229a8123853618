"""PostgreSQL's start-up, as `pg_isready` does it. No password is ever sent."""

import struct

from netscli.core.protocols.connection import Connection
from netscli.core.protocols.errors import Refusal, StartTlsRefusal
from netscli.core.text import remote_text

SSL_REQUEST = struct.pack("!IHH", 8, 1234, 5679)
PROTOCOL_3 = struct.pack("!HH", 3, 0)
AUTHENTICATION_OK = bytes(4)
OWN_NAME = "netscli"
NEEDS_TLS = ("require", "verify-ca", "verify-full")
# SQLSTATE classes that hold for every user: insufficient resources and operator intervention.
SERVER_WIDE = (b"53", b"57")


def greet(
    connection: Connection,
    user: str | None = None,
    database: str | None = None,
    sslmode: str | None = None,
) -> str:
    if sslmode != "disable" and not connection.tls:
        start_tls(connection)
        if not connection.tls and sslmode in NEEDS_TLS:
            raise StartTlsRefusal(f"it has no TLS, which sslmode={sslmode} requires")
    names = ("user", user or OWN_NAME, "database", database or user or "postgres", "", "")
    startup = PROTOCOL_3 + "\0".join(names).encode()
    connection.ask(struct.pack("!I", 4 + len(startup)) + startup)
    kind, content = _read_message(connection)
    if kind == b"R" and content != AUTHENTICATION_OK:
        return "it asks for a password"
    if kind == b"R":
        kind, content = _read_message(connection)
    if kind == b"E":
        return _judge_error(content, user)
    connection.send(b"X\0\0\0\x04")
    return "it accepts connections"


def start_tls(connection: Connection) -> None:
    """If the server has TLS."""
    connection.ask(SSL_REQUEST)
    connection.expect(rb"[SN]$|E(?!RROR)")
    answer = connection.read(1)
    if answer == b"E":  # It could not even fork, and says so in the old protocol's form.
        raise Refusal(remote_text(connection.read_some().replace(b"\0", b" ")))
    if answer == b"S":
        connection.start_tls()


def _read_message(connection: Connection) -> tuple[bytes, bytes]:
    connection.expect(rb"[A-Za-z]\0\0", 5)
    kind, length = struct.unpack("!cI", connection.read(5))
    return kind, connection.read(max(0, length - 4))


def _judge_error(content: bytes, user: str | None) -> str:
    fields = {field[:1]: field[1:] for field in content.split(b"\0")}
    words = remote_text(fields.get(b"M", content))
    if fields.get(b"C", b"").startswith(SERVER_WIDE):
        raise Refusal(words)
    if "pg_hba.conf" in words:  # The file's name is in every translation of the message.
        advice = "Add a line for this machine's address to pg_hba.conf, and reload the server."
        other_user = (
            " If it has lines for certain users only, give postgresql://USER@HOST/DATABASE."
        )
        raise Refusal(words, advice + ("" if user else other_user))
    if not user and (OWN_NAME in words or "postgres" in words or fields.get(b"C") == b"28000"):
        return "it answers, and wants a user and database of its own"
    raise Refusal(words)
