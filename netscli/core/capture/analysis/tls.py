"""The rules for TLS records: their alerts, and where the certificates begin."""

from netscli.core.capture.analysis.certificates import CapturedCertificateRules
from netscli.core.capture.analysis.exchanges import Exchanges
from netscli.core.capture.analysis.finding_counter import FindingCounter
from netscli.core.capture.analysis.sequence import TcpDirection
from netscli.core.capture.analysis.tls_session import TlsSession
from netscli.core.capture.headers import Headers
from netscli.core.capture.numbers import ACK
from netscli.core.protocols import tls_handshake, tls_records
from netscli.core.protocols.tls_handshake import CLIENT_HELLO, SERVER_HELLO
from netscli.core.text import capped

CERTIFICATE_REFUSALS = (
    "bad_certificate", "unsupported_certificate", "certificate_revoked", "certificate_expired",
    "certificate_unknown", "unknown_ca",
)  # fmt: skip


class TlsRules:
    def __init__(self, counter: FindingCounter) -> None:
        self.certificates = CapturedCertificateRules(counter)
        self._findings, self._last_alert = counter, 0

    def see_record(
        self,
        record: bytes,
        exchanges: Exchanges,
        forward: bool,
        sides: tuple[TcpDirection, TcpDirection],
        packet: Headers,
        data: bytes,
        frame: int,
    ) -> bool:
        """Check the start of a record. Returns whether it is a part of a request or a reply."""
        if record[0] == tls_records.HANDSHAKE:
            self._see_handshake(record, exchanges, forward, sides, packet, data)
        elif fault := tls_records.error_alert(record):
            self._alert(fault, sides, packet, frame)
        if not (session := exchanges.tls):
            return True
        if forward is not exchanges.client_is_forward:
            return session.is_reply(record)
        if session.is_refusal(record) and not sides[0].gaps:
            subject = (
                f"an encrypted one from {packet.source} to {packet.destination} (the client gave "
                f"up the TLS 1.3 handshake on seeing the certificate{_for_name(sides[1])})"
            )
            self._findings.add("tls_alert", frame, subject)
        return session.is_request(record)

    def _alert(
        self, fault: str, sides: tuple[TcpDirection, TcpDirection], packet: Headers, frame: int
    ) -> None:
        side, peer = sides
        subject = f"{fault} from {packet.source} to {packet.destination}"
        if fault in CERTIFICATE_REFUSALS:
            if peer.flight and peer.flight.is_server:
                subject += f" (the client refused the server's certificate{_for_name(peer)})"
            elif side.flight and side.flight.is_server:
                subject += " (the server refused the client's certificate, or got none)"
        if frame != self._last_alert:  # A packet counts once.
            self._findings.add("tls_alert", frame, subject)
        self._last_alert = frame

    def _see_handshake(
        self,
        record: bytes,
        exchanges: Exchanges,
        forward: bool,
        sides: tuple[TcpDirection, TcpDirection],
        packet: Headers,
        data: bytes,
    ) -> None:
        if not (message := tls_handshake.first_message(record)):
            return
        (side, peer), payload = sides, packet.payload(data)
        at = payload.find(record)
        if message == CLIENT_HELLO:
            exchanges.tls, exchanges.client_is_forward = TlsSession(), forward
            # This says where the answer begins, in whatever order its segments come.
            if not peer.flight and (packet.tcp_flags or 0) & ACK:
                peer.flight = self.certificates.expect(packet.acknowledgement, is_server=True)
                if at >= 0:
                    self.certificates.see_hello(peer.flight, packet.sequence + at, payload[at:])
        elif not side.flight and at >= 0:
            is_server = message == SERVER_HELLO
            side.flight = self.certificates.expect(packet.sequence + at, is_server=is_server)


def _for_name(server: TcpDirection) -> str:
    name = server.flight and server.flight.asked_for
    return f" for {capped(name, 100)}" if name else ""
