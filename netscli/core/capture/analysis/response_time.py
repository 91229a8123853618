"""The rule for a slow server: it had the whole request, and its reply still came late.

The clock starts when the server acknowledges the request. That acknowledgement and the reply take
the same path, so the time between them is the server's own, wherever the capture was taken.
"""

from msgspec import Struct

from netscli.core.capture.analysis.finding_counter import MS, SECOND, FindingCounter, duration
from netscli.core.capture.analysis.http import is_long_poll, request_name
from netscli.core.capture.analysis.http_stream import HttpMessage
from netscli.core.capture.analysis.network_delay import TcpOpening
from netscli.core.text import counted

SLOW = SECOND
LONG_POLL = 20 * SECOND  # Servers hold a poll for about this long, or longer.
SHORTEST_TIMEOUT = 200 * MS  # Of a retransmission timer. It doubles at each try.
MAX_LOST_REPLIES, MAX_EXAMPLES = 8, 3
CLIENT_WAS_SLOW = (400, 408)  # What a server says when it tires of waiting for a request's end.


class Wait(Struct, gc=False):
    """A request that has had no reply yet."""

    client: str
    server: str
    frame: int = 0  # Of the request's last segment, as are the next two.
    time: int = 0
    end: int = 0
    resent_at: int | None = None
    acknowledged_at: int | None = None
    last_ip_id: int = 0  # Of the server's latest packet, or 0 if the next ID is not known.
    request: HttpMessage | None = None
    is_tls_hello: bool = False


class ResponseTimeRules:
    def __init__(self, counter: FindingCounter) -> None:
        self.unjudged = 0  # Long waits that may be long polls, or that the capture did not outlast.
        self.unjudged_examples: list[str] = []
        self._findings = counter

    def see_reply(
        self, wait: Wait, opening: TcpOpening | None, status: int, ip_id: int, now: int, frame: int
    ) -> None:
        if status in CLIENT_WAS_SLOW or (wait.request and is_long_poll(wait.request)):
            return
        if (received_at := _received_at(wait, opening)) is None:
            self.leave_unjudged(wait, now)
            return
        took, lost = now - received_at, _lost_replies(wait, opening, ip_id)
        timeout = SHORTEST_TIMEOUT + 3 * ((opening and opening.round_trip) or 0)
        if took < SLOW:
            # Retransmissions are reported as they are acknowledged.
            travel = (wait.acknowledged_at or wait.time) - wait.time
            if travel >= SLOW and wait.resent_at is None:
                self._slow_network(wait, frame, travel, "for a request to be acknowledged")
        elif lost and took - timeout * 2**lost < SLOW:
            cause = f"for a reply, with {counted(lost, 'packet')} of the server's missing"
            self._slow_network(wait, frame, took, cause)
        elif took >= LONG_POLL and status < 500 and not wait.is_tls_hello:
            self.leave_unjudged(wait, now)
        else:
            self._slow_server(wait, opening, frame, took, f"{duration(took)} to answer")

    def see_close(self, wait: Wait, opening: TcpOpening | None, now: int, frame: int) -> None:
        """Only HTTP and a TLS hello are sure to be owed a reply."""
        if wait.acknowledged_at is None or (took := now - wait.acknowledged_at) < SLOW:
            return
        if wait.request and took >= LONG_POLL:
            self.leave_unjudged(wait, now)
        elif wait.is_tls_hello or (wait.request and not is_long_poll(wait.request)):
            what = f"closed after {duration(took)} with no answer to"
            self._slow_server(wait, opening, frame, took, what)

    def leave_unjudged(self, wait: Wait, now: int) -> None:
        if now - wait.time < SLOW or (wait.request and is_long_poll(wait.request)):
            return
        self.unjudged += 1
        if len(self.unjudged_examples) < MAX_EXAMPLES:
            waited = duration(now - wait.time)
            self.unjudged_examples.append(f"frame {wait.frame} to {wait.server} ({waited})")

    def _slow_server(
        self, wait: Wait, opening: TcpOpening | None, frame: int, took: int, what: str
    ) -> None:
        if wait.request:
            asked, doubt = request_name(wait.request), ""
        elif wait.is_tls_hello:
            asked, doubt = "a TLS hello", ""
        else:
            asked, doubt = "a request", " (not readable, so it may be a long poll)"
        evidence = f"{what} {asked} from {wait.client} in frame {wait.frame}{doubt}"
        if opening and opening.round_trip is not None:
            evidence += f", while the network's round trip is {duration(opening.round_trip)}"
        self._findings.add_delay("slow_server", frame, wait.server, took, evidence)

    def _slow_network(self, wait: Wait, frame: int, took: int, cause: str) -> None:
        subject, evidence = f"{wait.client} to {wait.server}", f"{duration(took)} {cause}"
        self._findings.add_delay("slow_network", frame, subject, took, evidence)


def _received_at(wait: Wait, opening: TcpOpening | None) -> int | None:
    """When a reply that took the server no time would have passed the capture point."""
    if wait.acknowledged_at is not None:
        return wait.acknowledged_at
    if opening and opening.server_leg is not None:
        return (wait.resent_at or wait.time) + opening.server_leg
    return None


def _lost_replies(wait: Wait, opening: TcpOpening | None, ip_id: int) -> int:
    """A reply that was lost before the capture point leaves no trace but a gap in the IP IDs."""
    if not (opening and opening.numbers_packets and wait.last_ip_id and ip_id):
        return 0
    missing = (ip_id - wait.last_ip_id - 1) % 2**16
    return missing if missing <= MAX_LOST_REPLIES else 0
