"""Reads the server's name (SNI) from a TLS ClientHello."""

SERVER_NAME, LONGEST_NAME = 0, 255
SESSION_ID_AT = 43  # After the record's header, the message's, the version and the random bytes.


def server_name(record: bytes) -> str | None:
    """None if the record names no server, or ends before the name does."""
    record, at = record[: 5 + int.from_bytes(record[3:5])], SESSION_ID_AT
    for length_bytes in (1, 2, 1):  # The session id, cipher suites and compression methods.
        at += length_bytes + int.from_bytes(record[at : at + length_bytes])
    at += 2
    while at + 4 <= len(record):
        kind, size = int.from_bytes(record[at : at + 2]), int.from_bytes(record[at + 2 : at + 4])
        if kind == SERVER_NAME:
            name = record[at + 9 : at + 4 + size]
            is_whole = 0 < len(name) == size - 5 <= LONGEST_NAME
            return name.decode(errors="replace") if is_whole else None
        at += 4 + size
    return None
