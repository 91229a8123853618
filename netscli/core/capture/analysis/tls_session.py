"""Tells a TLS connection's requests and replies from its housekeeping, by the records' sizes."""

from msgspec import Struct

from netscli.core.protocols.tls_handshake import SERVER_HELLO, TLS_1_3_SUITES, first_message
from netscli.core.protocols.tls_records import HANDSHAKE

APPLICATION_DATA = 23
ENCRYPTED_ALERT = 19  # In TLS 1.3: two bytes, their content type, and a tag of 16.
# An encrypted alert is no larger than this, nor is HTTP/2's PING, WINDOW_UPDATE or GOAWAY.
LARGEST_CONTROL = 48
LARGEST_SETTINGS = 90  # What an HTTP/2 server begins with.
LARGEST_TICKET, MAX_TICKETS = 600, 2


class TlsSession(Struct, gc=False):
    awaits_hello: bool = True
    is_1_3: bool = False
    awaits_finished: bool = False  # The client's, which TLS 1.3 sends as application data.
    has_replied: bool = False
    tickets: int = 0
    ticket_size: int = 0

    def is_refusal(self, record: bytes) -> bool:
        """Whether this record of the client's is an alert where its Finished should be."""
        is_encrypted = record[0] == APPLICATION_DATA
        return self.awaits_finished and is_encrypted and _size(record) == ENCRYPTED_ALERT

    def is_request(self, record: bytes) -> bool:
        if record[0] != APPLICATION_DATA:
            return self.awaits_hello and record[0] == HANDSHAKE
        if self.awaits_finished:
            self.awaits_finished = False
            return False
        return _size(record) > LARGEST_CONTROL

    def is_reply(self, record: bytes) -> bool:
        if self.awaits_hello:
            self.awaits_hello = False
            if first_message(record) == SERVER_HELLO and len(record) > 43:
                suite = record[44 + record[43] :][:1]  # It follows the session id.
                self.is_1_3 = self.awaits_finished = suite == bytes([TLS_1_3_SUITES])
            return True
        if record[0] != APPLICATION_DATA or self.awaits_finished:
            return False
        size = _size(record)
        if self.has_replied:
            return size > LARGEST_CONTROL
        # A TLS 1.3 server sends its tickets at once, and may then think about the request.
        is_ticket = LARGEST_CONTROL < size <= LARGEST_TICKET and self.ticket_size in (0, size)
        if self.is_1_3 and is_ticket and self.tickets < MAX_TICKETS:
            self.tickets, self.ticket_size = self.tickets + 1, size
            return False
        self.has_replied = size > LARGEST_SETTINGS
        return self.has_replied


def _size(record: bytes) -> int:
    return record[3] << 8 | record[4]
