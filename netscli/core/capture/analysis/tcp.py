"""The rules for TCP connections. They hand the bytes on to the rules for DNS, TLS and HTTP."""

from msgspec import Struct, field

from netscli.core.capture.analysis import framing
from netscli.core.capture.analysis.dns import DnsRules
from netscli.core.capture.analysis.exchanges import ExchangeRules, Exchanges
from netscli.core.capture.analysis.finding_counter import (
    MAX_FRAMES,
    MS,
    SECOND,
    FindingCounter,
    receiver,
    sender,
)
from netscli.core.capture.analysis.network_delay import NetworkDelayRules, Stall, TcpOpening
from netscli.core.capture.analysis.sequence import TcpDirection
from netscli.core.capture.analysis.tls import TlsRules
from netscli.core.capture.analysis.tls_session import APPLICATION_DATA
from netscli.core.capture.headers import DNS_PORT, Headers
from netscli.core.capture.numbers import ACK, FIN, RST, SYN
from netscli.core.protocols.tls_handshake import WRAP

CONTROL = SYN | FIN | RST
REQUEST_WEIGHT = 4  # A waiting HTTP request takes the memory of this many gaps.
SYN_TIMEOUT = SECOND  # After which a sender would try again.
ASSUMED_ROUND_TRIP = 3 * MS  # Where the handshake was not captured.


class PendingSyns(Struct, gc=False):
    """SYNs that have had no answer yet."""

    target: str
    forward: bool
    first_at: int
    frames: tuple[int, ...] = ()
    count: int = 0


class TrackedConnection(Struct, gc=False):
    forward: TcpDirection = field(default_factory=TcpDirection)
    backward: TcpDirection = field(default_factory=TcpDirection)
    exchanges: Exchanges = field(default_factory=Exchanges)
    pending_syns: PendingSyns | None = None
    syn_at: int | None = None  # Until the handshake has given the round trip.
    round_trip: int = ASSUMED_ROUND_TRIP
    ended: bool = False

    def details(self) -> int:
        """How many sequence gaps, unanswered SYNs and HTTP requests are held for it."""
        syns = len(self.pending_syns.frames) if self.pending_syns else 0
        requests = len(self.exchanges.http.requests) if self.exchanges.http else 0
        return syns + REQUEST_WEIGHT * requests + len(self.forward.gaps) + len(self.backward.gaps)


class TcpRules:
    def __init__(self, counter: FindingCounter, dns: DnsRules, network: NetworkDelayRules) -> None:
        self.too_late_to_judge = self.dropped_too_soon = 0  # Counts of connection attempts.
        self.exchanges, self._tls = ExchangeRules(counter), TlsRules(counter)
        self.certificates = self._tls.certificates
        self._findings, self._dns, self._network = counter, dns, network

    def see(
        self,
        connection: TrackedConnection,
        forward: bool,
        packet: Headers,
        data: bytes,
        now: int,
        frame: int,
    ) -> TrackedConnection:
        """Check a segment. Returns a new connection if the segment reuses an old one's ports."""
        flags = packet.tcp_flags or 0
        if control := flags & CONTROL:
            if flags & RST:
                self._reset(connection, forward, packet, frame)
                self.exchanges.see_close(connection.exchanges, now, frame)
                return connection
            if flags & SYN:
                connection = self._open(connection, forward, packet, now, frame)
        if forward:
            side, peer = connection.forward, connection.backward
        else:
            side, peer = connection.backward, connection.forward
        size, exchanges = packet.payload_length, connection.exchanges
        if flags & ACK:
            connection.pending_syns = (
                None  # The sender's own ACK proves an answer that was not captured.
            )
            if connection.syn_at is not None and not flags & SYN:
                connection.round_trip, connection.syn_at = now - connection.syn_at, None
                if exchanges.opening and forward is exchanges.client_is_forward:
                    self._network.see_last_step(exchanges.opening, packet, now, frame)
            if (wait := exchanges.wait) and not size:
                if forward is not exchanges.client_is_forward:
                    self.exchanges.see_bare_ack(wait, packet, now)
                elif not packet.window:  # The client has no room for a reply.
                    exchanges.wait = None
            if packet.acknowledgement != side.acknowledged:
                side.acknowledged, side.repeated_acks = packet.acknowledgement, 0
                if peer.stall:
                    self._network.see_recovery(peer.stall, packet)
                    peer.stall = None
            elif not size:
                side.repeated_acks += 1
            side.acknowledged_at = now
        if control:
            size += 1
            connection.ended = connection.ended or bool(flags & FIN)
        else:
            side.window = packet.window
            if not packet.window:
                self._findings.add("tcp_zero_window", frame, f"at {sender(packet)}")
        if not size:
            return connection
        # Most packets are the middle of a download, and need nothing more.
        if (
            (expected := side.expected) is not None
            and expected + 1 < expected + size <= side.unread_until
            and packet.sequence == expected % WRAP
            and not (control or exchanges.wait)
        ):
            side.expected = expected + size
            side.sent_at = exchanges.last_data_at = now
            return connection
        start = side.position(packet.sequence)
        verdict = side.take(packet, start, size, peer, now, connection.round_trip)
        if verdict in ("repeated", "lost_and_resent"):
            self._findings.add(
                "tcp_retransmission", frame, f"{packet.source} to {packet.destination}"
            )
            if packet.payload_length:
                self._see_resent(exchanges, forward, side, peer, start + size, now, frame)
        if packet.payload_length and verdict not in ("repeated", "probe"):
            start += bool(flags & SYN)
            if verdict == "new":
                side.sent_at = now
            # A late segment is read on its own, so that the stream keeps its place.
            reading = side if verdict == "new" else TcpDirection()
            if DNS_PORT in (packet.source_port, packet.destination_port):
                payload = packet.payload(data)
                for record in framing.record_starts(reading, start, payload, framing.DNS):
                    self._dns.see(packet, record[2:], now, frame)
            else:
                self._read(
                    exchanges, forward, (side, peer), reading, start, packet, data, now, frame
                )
        if flags & FIN:
            self.exchanges.see_close(exchanges, now, frame)
        return connection

    def _read(
        self,
        exchanges: Exchanges,
        forward: bool,
        sides: tuple[TcpDirection, TcpDirection],
        reading: TcpDirection,
        start: int,
        packet: Headers,
        data: bytes,
        now: int,
        frame: int,
    ) -> None:
        """Hand new bytes to the rules for TLS, HTTP and response times."""
        (side, peer), payload = sides, packet.payload(data)
        if (flight := peer.flight) and flight.hello:
            self.certificates.see_hello(flight, packet.sequence, payload)
        is_message = not exchanges.tls
        for record in framing.record_starts(reading, start, payload, framing.TLS):
            if exchanges.tls or record[0] != APPLICATION_DATA:
                is_message |= self._tls.see_record(
                    record, exchanges, forward, sides, packet, data, frame
                )
        if side.flight and side.flight.handshake:
            self.certificates.see(side.flight, packet, payload, now, frame)
        if side.gaps and forward is not exchanges.client_is_forward:
            is_message = True  # After a gap, bytes that cannot be read may be the reply.
        self.exchanges.see_data(exchanges, forward, start, packet, payload, is_message, now, frame)
        http = exchanges.http
        if (side.flight and side.flight.handshake) or (flight and flight.hello):
            side.unread_until = start
        elif http and http.client_is_forward is not None and not http.is_tunnel:
            # The last byte is read, since it completes a request.
            side.unread_until = (http.forward if forward else http.backward).position - 1
        else:
            side.unread_until = side.record_at

    def _see_resent(
        self,
        exchanges: Exchanges,
        forward: bool,
        side: TcpDirection,
        peer: TcpDirection,
        end: int,
        now: int,
        frame: int,
    ) -> None:
        if exchanges.wait and forward is exchanges.client_is_forward:
            exchanges.wait.resent_at = now
        elif exchanges.wait:
            exchanges.wait.last_ip_id = 0
        is_missing = peer.acknowledged is not None and side.position(peer.acknowledged) < end
        if is_missing and peer.window != 0 and side.sent_at:
            # The wait began no later than the last new data, or the last retransmission's success.
            since = max(side.sent_at, side.resent_at)
            stall = side.stall = side.stall or Stall(since, frame, now)
            stall.last_resent_at, stall.resent = now, stall.resent + 1
        side.resent_at = now

    def see_sample(self, packet: Headers, frame: int) -> None:
        flags = packet.tcp_flags or 0
        if flags & RST:
            self._findings.add("tcp_reset", frame, f"sent by {sender(packet)}")
        elif not packet.window and not flags & (SYN | FIN):
            self._findings.add("tcp_zero_window", frame, f"at {sender(packet)}")

    def finish(self, connection: TrackedConnection, now: int) -> None:
        self.too_late_to_judge += not self._judge_pending(connection, now)

    def drop(self, connection: TrackedConnection, now: int) -> None:
        """Judge a connection that may still be open, because the flow table has no room for it."""
        self.dropped_too_soon += not self._judge_pending(connection, now)

    def _judge_pending(self, connection: TrackedConnection, now: int) -> bool:
        """Judge unfinished handshakes. Returns False if a SYN's answer may still be on its way."""
        for side in (connection.forward, connection.backward):
            if side.flight:
                self.certificates.finish(side.flight)
        self.exchanges.finish(connection.exchanges, now)
        if not (pending_syns := connection.pending_syns):
            return True
        if pending_syns.count == 1 and now - pending_syns.first_at < SYN_TIMEOUT:
            return False
        subject = f"to {pending_syns.target}"
        self._findings.add_all(
            "unanswered_syn", pending_syns.frames, subject, pending_syns.first_at
        )
        if unlisted := pending_syns.count - len(pending_syns.frames):
            self._findings.add("unanswered_syn", None, subject, unlisted)
        return True

    def _reset(
        self, connection: TrackedConnection, forward: bool, packet: Headers, frame: int
    ) -> None:
        if connection.pending_syns and connection.pending_syns.forward != forward:
            subject, connection.pending_syns = f"refused by {sender(packet)}", None
        else:
            subject = f"aborted by {packet.source}, to {packet.destination}"
        connection.ended = True
        self._findings.add("tcp_reset", frame, subject)

    def _open(
        self, connection: TrackedConnection, forward: bool, packet: Headers, now: int, frame: int
    ) -> TrackedConnection:
        side, peer = (
            (connection.forward, connection.backward)
            if forward
            else (connection.backward, connection.forward)
        )
        used = side.expected is not None or side.acknowledged is not None
        is_answer = (packet.tcp_flags or 0) & ACK
        if used and (side.initial != packet.sequence or (connection.ended and not is_answer)):
            if (
                is_answer and connection.pending_syns
            ):  # The client's side is already the new connection's.
                connection.forward, connection.backward = (
                    (TcpDirection(), peer) if forward else (peer, TcpDirection())
                )
            elif connection.pending_syns and now - connection.pending_syns.first_at < SYN_TIMEOUT:
                connection = TrackedConnection(
                    pending_syns=connection.pending_syns
                )  # A quick second try.
            else:  # The ports are in use again.
                self.finish(connection, now)
                connection = TrackedConnection()
            side, peer = (
                (connection.forward, connection.backward)
                if forward
                else (connection.backward, connection.forward)
            )
        side.initial = packet.sequence
        # A repeat may cross its answer, and a merged file may even hold the answer first.
        if not is_answer and peer.acknowledged != (packet.sequence + 1) % WRAP:
            pending_syns = connection.pending_syns = connection.pending_syns or PendingSyns(
                receiver(packet), forward, now
            )
            pending_syns.count += 1
            pending_syns.frames = (*pending_syns.frames, frame)[:MAX_FRAMES]
            connection.syn_at = now
            self._time_syn(connection.exchanges, forward, now)
        elif is_answer and (opening := connection.exchanges.opening):
            self._network.see_syn_ack(opening, packet, now)
        return connection

    def _time_syn(self, exchanges: Exchanges, forward: bool, now: int) -> None:
        if opening := exchanges.opening:
            opening.last_syn_at, opening.resent = now, opening.resent + 1
        else:
            exchanges.opening, exchanges.client_is_forward = TcpOpening(now, now), forward
