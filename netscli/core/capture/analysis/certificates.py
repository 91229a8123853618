"""The rules for TLS certificates. Each is judged at the time of the packet that carried it."""

from collections import OrderedDict
from datetime import UTC, datetime

from msgspec import Struct

from netscli.core.capture.analysis.client_hello import server_name
from netscli.core.capture.analysis.finding_counter import REAL_DATES, SECOND, FindingCounter, sender
from netscli.core.capture.headers import Headers
from netscli.core.capture.report import CaptureFindingCode
from netscli.core.protocols.tls_handshake import WRAP, Handshake
from netscli.core.text import capped

MAX_HANDSHAKES, MAX_HELD_BYTES = 4096, 8 * 2**20
SERVERS_NAMED = 3


class TlsFlight(Struct, eq=False, gc=False):
    """What one side sends of a handshake. Its last segment gives the sender, time and frame."""

    handshake: Handshake | None  # None once it has been judged.
    is_server: bool
    asked_for: str | None = None  # The name in the client's hello.
    hello: bytes = b""  # That hello's start, while the name is still to come.
    hello_at: int = 0  # Its sequence number.
    sender: str = ""
    time: int = 0
    frame: int = 0


class CapturedCertificateRules:
    def __init__(self, counter: FindingCounter) -> None:
        self.encrypted = self.unreadable = self.undated = self.dropped = 0  # Counts of handshakes.
        self.hidden_servers: dict[str, None] = {}  # The first few behind TLS 1.3.
        self._findings = counter
        self._held: OrderedDict[TlsFlight, int] = (
            OrderedDict()
        )  # The bytes of each, the oldest first.
        self._held_bytes = 0

    def expect(self, first_sequence: int, *, is_server: bool) -> TlsFlight:
        flight = TlsFlight(Handshake(first_sequence), is_server)
        self._hold(flight, 0)
        return flight

    def see_hello(self, flight: TlsFlight, sequence: int, payload: bytes) -> None:
        """Take the next part of the ClientHello that this flight answers."""
        if not flight.hello:
            flight.hello_at = sequence
        if not flight.handshake or (sequence - flight.hello_at) % WRAP != len(flight.hello):
            return
        hello = flight.hello + payload
        flight.asked_for = server_name(hello)
        is_done = flight.asked_for or len(hello) >= 5 + int.from_bytes(hello[3:5])
        flight.hello = b"" if is_done else hello
        self._hold(flight, flight.handshake.bytes_held + len(flight.hello))

    def see(self, flight: TlsFlight, packet: Headers, payload: bytes, now: int, frame: int) -> None:
        if not (handshake := flight.handshake):
            return
        flight.sender, flight.time, flight.frame = flight.sender or sender(packet), now, frame
        flight.hello = b""
        handshake.add(packet.sequence, payload)
        if handshake.state == "waiting" and len(payload) == packet.payload_length:
            self._hold(flight, handshake.bytes_held)
        else:
            self.finish(flight)

    def finish(self, flight: TlsFlight) -> None:
        """Judge the certificates that arrived, even if the rest of the handshake did not."""
        if not (handshake := flight.handshake):
            return
        self._release(flight)
        if chain := handshake.certificates():
            self._judge(chain, flight)
        elif handshake.state == "encrypted":
            self.encrypted += 1
            if len(self.hidden_servers) <= SERVERS_NAMED:
                self.hidden_servers[capped(flight.asked_for or flight.sender, 100)] = None
        elif handshake.state in ("waiting", "broken") and flight.frame:
            self.unreadable += 1

    def _judge(self, chain: list[bytes], flight: TlsFlight) -> None:
        if flight.time not in REAL_DATES:
            self.undated += 1
            return
        from netscli.core.capture.analysis.leaf_certificate import leaf_faults
        from netscli.core.identify.certificates import date_fault

        then = datetime.fromtimestamp(flight.time // SECOND, UTC)
        try:
            if fault := date_fault(chain, then):
                self._report("tls_certificate", fault, flight)
            for code, fault in leaf_faults(
                chain[0], then, is_server=flight.is_server, asked_for=flight.asked_for
            ):
                self._report(code, fault, flight)
        except ValueError:
            self.unreadable += 1

    def _report(self, code: CaptureFindingCode, fault: str, flight: TlsFlight) -> None:
        self._findings.add(code, flight.frame, f"{fault}, from {flight.sender}", time=flight.time)

    def _hold(self, flight: TlsFlight, size: int) -> None:
        self._held_bytes += size - self._held.get(flight, 0)
        self._held[flight] = size
        while len(self._held) > MAX_HANDSHAKES or self._held_bytes > MAX_HELD_BYTES:
            oldest = next(iter(self._held))
            self._release(oldest)
            self.dropped += 1

    def _release(self, flight: TlsFlight) -> None:
        self._held_bytes -= self._held.pop(flight)
        flight.handshake, flight.hello = None, b""
