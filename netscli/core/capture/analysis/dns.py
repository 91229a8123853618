"""The rules for DNS: answers that are errors, that come late, or that never come."""

from collections import OrderedDict

from msgspec import Struct

from netscli.core.capture.analysis.finding_counter import MS, SECOND, FindingCounter, duration
from netscli.core.capture.dns_summary import ERRORS, question
from netscli.core.capture.headers import Headers

SLOW = 500 * MS
ANSWER_TIMEOUT = 2 * SECOND  # A query fails if the capture goes on this long without its answer.
FORGOTTEN_AFTER = 60 * SECOND
MAX_WAITING = 20_000
MAX_LATE, MAX_SERVERS = 1000, 10_000
KEPT_BYTES = 300  # Enough for the question.


class _PendingQuery(Struct, gc=False):
    time: int
    frame: int
    server: str
    message: bytes
    repeated_at: int | None = None


class _LateAnswer(Struct, gc=False):
    query: _PendingQuery
    time: int
    frame: int


class DnsRules:
    def __init__(self, counter: FindingCounter, server_legs: dict[str, int]) -> None:
        """`server_legs` gathers the round trip to each address, from TCP handshakes."""
        self.too_late_to_judge = self.dropped = 0
        self._findings = counter
        self._waiting: OrderedDict[object, _PendingQuery] = OrderedDict()
        self._late: list[_LateAnswer] = []  # Held, since later packets may show the cause.
        self._fastest: dict[str, int] = {}
        self._server_legs = server_legs

    def see(self, packet: Headers, message: bytes, now: int, frame: int) -> None:
        if len(message) < 6 or message[4] or message[5] > 1:  # Else not DNS, whatever its port.
            return
        waiting = self._waiting
        while waiting and now - next(iter(waiting.values())).time > FORGOTTEN_AFTER:
            self._unanswered(waiting.popitem(last=False)[1])
        if not message[2] & 0x80:
            key = packet.source, packet.source_port, packet.destination, message[:2]
            if key in waiting:  # A repeat is timed from the first try.
                waiting[key].repeated_at = now
            else:
                if len(waiting) >= MAX_WAITING:
                    self._drop(waiting.popitem(last=False)[1], now)
                waiting[key] = _PendingQuery(now, frame, packet.destination, message[:KEPT_BYTES])
            return
        server = packet.source
        query = waiting.pop(
            (packet.destination, packet.destination_port, server, message[:2]), None
        )
        # Over TCP, only a matching query proves that these bytes begin a message.
        if (code := message[3] & 15) and (query or packet.tcp_flags is None):
            asked = question(query.message if query else message)
            error = ERRORS.get(code, f"error {code}")
            self._findings.add("dns_failure", frame, f"{error} for {asked} from {server}")
        if not query:
            return
        took = now - query.time
        if server in self._fastest or len(self._fastest) < MAX_SERVERS:
            self._fastest[server] = min(took, self._fastest.get(server, took))
        if took >= SLOW:
            self._late.append(_LateAnswer(query, now, frame))
            if len(self._late) == MAX_LATE:
                self._report_late()

    def finish(self, now: int) -> None:
        self._report_late()
        for query in self._waiting.values():
            if now - query.time < ANSWER_TIMEOUT:
                self.too_late_to_judge += 1
            else:
                self._unanswered(query)

    def _report_late(self) -> None:
        for answer in self._late:
            query, took = answer.query, answer.time - answer.query.time
            subject = f"{took / SECOND:.1f} s for {question(query.message)} from {query.server}"
            subject += self._cause(answer, took)
            self._findings.add("dns_slow", answer.frame, subject, time=answer.time)
        self._late.clear()

    def _cause(self, answer: _LateAnswer, took: int) -> str:
        """UDP has no acknowledgement, so the server's other traffic gives the network's time."""
        server, repeated_at = answer.query.server, answer.query.repeated_at
        if repeated_at is not None and answer.time - repeated_at < min(SLOW, took // 2):
            return " (a repeat was answered at once, so a packet was probably lost)"
        leg = self._server_legs.get(server)
        if leg is not None and leg >= took // 2:
            return f" (the network: its round trip is {duration(leg)})"
        fastest = min(self._fastest.get(server, took), took if leg is None else leg)
        if fastest < took // 2:
            return f" (probably the server: it was also reached in {duration(max(fastest, 0))})"
        return ""

    def _drop(self, query: _PendingQuery, now: int) -> None:
        self.dropped += 1
        if now - query.time >= ANSWER_TIMEOUT:
            self._unanswered(query)

    def _unanswered(self, query: _PendingQuery) -> None:
        subject = f"no answer captured for {question(query.message)} from {query.server}"
        self._findings.add("dns_failure", query.frame, subject, time=query.time)
