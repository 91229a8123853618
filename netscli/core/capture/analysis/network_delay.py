"""The rules for a slow network: a long round trip, and time spent on sending packets again.

A round trip is the sum of two legs, from the capture point to each end and back. So it comes out
the same wherever the capture was taken.
"""

from msgspec import Struct

from netscli.core.capture.analysis.finding_counter import (
    MS,
    FindingCounter,
    duration,
    receiver,
)
from netscli.core.capture.headers import Headers
from netscli.core.capture.numbers import FIN
from netscli.core.text import counted

LONG_ROUND_TRIP = 300 * MS  # Twice the one-way delay that ITU-T G.114 calls unnoticeable.
LONG_STALL = 900 * MS  # A first timeout is 1 s, and timers are not exact.
MAX_SERVERS = 10_000


class TcpOpening(Struct, gc=False):
    """The times of a three-way handshake."""

    first_syn_at: int
    last_syn_at: int
    answered_at: int | None = None
    server_leg: int | None = None
    round_trip: int | None = None
    resent: int = 0
    numbers_packets: bool = False  # The server gives this connection IP IDs of its own.


class Stall(Struct, gc=False):
    """Data that is being sent again, and that its receiver has not yet acknowledged."""

    since: int
    frame: int
    first_resent_at: int
    last_resent_at: int = 0
    resent: int = 0


class NetworkDelayRules:
    def __init__(self, counter: FindingCounter) -> None:
        self.server_legs: dict[str, int] = {}  # The shortest to each address.
        self._findings = counter

    def see_syn_ack(self, opening: TcpOpening, packet: Headers, now: int) -> None:
        if opening.answered_at is not None:
            opening.resent += 1
            return
        opening.answered_at, opening.server_leg = now, max(now - opening.last_syn_at, 0)
        opening.numbers_packets = not packet.ip_id  # As Linux does.
        if not opening.resent and len(self.server_legs) < MAX_SERVERS:
            known = self.server_legs.get(packet.source, opening.server_leg)
            self.server_legs[packet.source] = min(known, opening.server_leg)

    def see_last_step(self, opening: TcpOpening, packet: Headers, now: int, frame: int) -> None:
        """`packet` is the client's first after its SYN."""
        if opening.answered_at is None:
            return
        # If the capture missed the bare ACK, this packet may have waited for the client's program.
        is_prompt = not packet.payload_length and not (packet.tcp_flags or 0) & FIN
        took = (now if is_prompt else opening.answered_at) - opening.first_syn_at
        if not opening.resent:
            opening.round_trip = max(took, 0)
        if took >= (LONG_STALL if opening.resent else LONG_ROUND_TRIP):
            evidence = (
                f"{duration(took)} to connect, with {counted(opening.resent, 'packet')} sent again"
                " (a server that is too busy to accept looks the same)"
                if opening.resent
                else f"a round trip of {duration(took)}"
            )
            subject = f"{packet.source} to {receiver(packet)}"
            self._findings.add_delay("slow_network", frame, subject, took, evidence)

    def see_recovery(self, stall: Stall, acknowledgement: Headers) -> None:
        if (took := stall.last_resent_at - stall.since) >= LONG_STALL:
            subject = f"{acknowledgement.destination} to {acknowledgement.source}"
            evidence = f"{duration(took)} lost on {counted(stall.resent, 'retransmission')}"
            self._findings.add_delay(
                "slow_network", stall.frame, subject, took, evidence, time=stall.first_resent_at
            )
