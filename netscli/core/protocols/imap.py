"""IMAP (RFC 9051) as far as STARTTLS."""

import re

from netscli.core.protocols.connection import Connection
from netscli.core.protocols.errors import Refusal, StartTlsRefusal
from netscli.core.text import remote_text


def greet(connection: Connection) -> str:
    connection.expect(rb"\* [A-Za-z]", 3)
    greeting = connection.read_line()
    if not greeting.upper().startswith((b"* OK", b"* PREAUTH")):
        raise Refusal(remote_text(greeting))
    if b"STARTTLS" in _command(connection, b"CAPABILITY").upper().split() and not connection.tls:
        _command(connection, b"STARTTLS", StartTlsRefusal)
        connection.start_tls()
        _command(connection, b"CAPABILITY")
    connection.send(b"a LOGOUT\r\n")
    return remote_text(re.sub(rb" \[CAPABILITY [^\[\]]*\]", b"", greeting))


def _command(connection: Connection, name: bytes, refusal: type[Refusal] = Refusal) -> bytes:
    connection.ask(b"a " + name + b"\r\n")
    lines = connection.read_lines(rb"a |\* BYE")
    if not lines[-1].upper().startswith(b"A OK"):
        raise refusal(remote_text(lines[-1].removeprefix(b"a ")))
    return b" ".join(lines)
