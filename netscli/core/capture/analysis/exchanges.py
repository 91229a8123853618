"""Pairs the requests in a TCP connection with their replies, for HTTP, TLS and unread protocols."""

from msgspec import Struct

from netscli.core.capture.analysis.finding_counter import FindingCounter, receiver
from netscli.core.capture.analysis.http import HttpConversation, HttpRules
from netscli.core.capture.analysis.http_stream import STARTS
from netscli.core.capture.analysis.network_delay import TcpOpening
from netscli.core.capture.analysis.response_time import SLOW, ResponseTimeRules, Wait
from netscli.core.capture.analysis.tls_session import TlsSession
from netscli.core.capture.headers import Headers
from netscli.core.protocols.tls_handshake import WRAP

# Either side of these speaks when it likes, so a pause says nothing about the server. They are FTP
# data, SSH, Telnet, BGP, MQTT, RDP, SIP, XMPP, Apple's and Google's push, AMQP, VNC and IRC.
UNPAIRED_PORTS = frozenset(
    (20, 22, 23, 179, 1883, 8883, 3389, 5060, 5061, 5222, 5223, 5228, 5671, 5672, 5900, 6667, 6697)
)
SMALLEST_MSS = 536
UNPAIRED_GREETINGS = frozenset((b"SSH-", b"RFB ", b"AMQP", b"PRI "))  # The last is HTTP/2's.


class Exchanges(Struct, gc=False):
    """The turns that the two sides of one connection take."""

    client_is_forward: bool | None = None
    opening: TcpOpening | None = None
    http: HttpConversation | None = None
    tls: TlsSession | None = None
    wait: Wait | None = None
    last_data_at: int | None = None
    is_paired: bool = True  # As far as is known, the server speaks only when it is asked.


class ExchangeRules:
    def __init__(self, counter: FindingCounter) -> None:
        self.http, self.response_times = HttpRules(counter), ResponseTimeRules(counter)

    def see_data(
        self,
        exchanges: Exchanges,
        forward: bool,
        start: int,
        packet: Headers,
        payload: bytes,
        is_message: bool,
        now: int,
        frame: int,
    ) -> None:
        """Take a segment of new bytes. `is_message` is false for TLS's own housekeeping."""
        http = exchanges.http
        if not exchanges.tls:
            first = payload[:4]
            if not http and first in STARTS:
                http = exchanges.http = HttpConversation()
            elif exchanges.last_data_at is None and first in UNPAIRED_GREETINGS:
                exchanges.is_paired = False
            if http and not http.is_tunnel:
                self.http.see(http, forward, start, packet, payload, frame)
                if http.client_is_forward is not None:
                    exchanges.client_is_forward = http.client_is_forward
                    exchanges.is_paired = not (http.is_tunnel and http.status == 101)
        previous, exchanges.last_data_at = exchanges.last_data_at, now
        if previous is None and exchanges.opening:
            previous = exchanges.opening.answered_at
        if forward is exchanges.client_is_forward:
            self._see_request(exchanges, packet, is_message, now, frame)
        elif not is_message:
            if exchanges.wait:  # With offload, a large segment uses several IP IDs.
                is_one_packet = packet.payload_length <= SMALLEST_MSS
                exchanges.wait.last_ip_id = packet.ip_id if is_one_packet else 0
        elif wait := exchanges.wait:
            exchanges.wait = None
            if now - wait.time >= SLOW:
                status = http.status if http and wait.request else 0
                self.response_times.see_reply(
                    wait, exchanges.opening, status, packet.ip_id, now, frame
                )
        elif previous is not None and now - previous >= SLOW:
            exchanges.is_paired = False

    def see_bare_ack(self, wait: Wait, packet: Headers, now: int) -> None:
        """Take one from the server."""
        wait.last_ip_id = packet.ip_id
        if wait.acknowledged_at is None and (packet.acknowledgement - wait.end) % WRAP < WRAP // 2:
            wait.acknowledged_at = now

    def see_close(self, exchanges: Exchanges, now: int, frame: int) -> None:
        # A client may close its half as soon as it has asked, and still wait for the reply.
        if (wait := exchanges.wait) and now - wait.time >= SLOW:
            exchanges.wait = None
            self.response_times.see_close(wait, exchanges.opening, now, frame)

    def finish(self, exchanges: Exchanges, now: int) -> None:
        wait = exchanges.wait
        if wait and wait.acknowledged_at is not None and (wait.request or wait.is_tls_hello):
            self.response_times.leave_unjudged(wait, now)

    def _see_request(
        self, exchanges: Exchanges, packet: Headers, is_message: bool, now: int, frame: int
    ) -> None:
        http, wait, request = exchanges.http, exchanges.wait, None
        if http and http.client_is_forward is not None and not http.is_tunnel:
            stream = http.forward if http.client_is_forward else http.backward
            end = (packet.sequence + packet.payload_length) % WRAP
            is_whole = stream.state == "start" and not stream.line and stream.position % WRAP == end
            if not http.requests or not (is_whole or stream.state == "lost"):
                exchanges.wait = None  # The server is waiting for the client.
                return
            request = http.requests[0]
        elif not exchanges.is_paired or packet.destination_port in UNPAIRED_PORTS:
            exchanges.wait = None
            return
        if not wait:
            if not is_message:
                return
            wait = exchanges.wait = Wait(packet.source, receiver(packet))
        wait.frame, wait.time, wait.end = frame, now, packet.sequence + packet.payload_length
        wait.resent_at = wait.acknowledged_at = None
        wait.request, wait.is_tls_hello = (
            request,
            bool(exchanges.tls and exchanges.tls.awaits_hello),
        )
