"""The rules for HTTP/1, on any port: error responses, each with the request that caused it."""

import re
from collections import OrderedDict
from http import HTTPStatus

from msgspec import Struct, field

from netscli.core.capture.analysis.finding_counter import SECOND, FindingCounter, sender
from netscli.core.capture.analysis.http_stream import HttpMessage, HttpStream
from netscli.core.capture.headers import Headers
from netscli.core.protocols.tls_handshake import WRAP
from netscli.core.text import capped

CHALLENGES = (401, 407)
LOGIN_TIMEOUT = 2 * SECOND  # A challenge this close to the end may yet be answered.
MAX_PIPELINED, MAX_CHALLENGES, MAX_REPEATS = 16, 5000, 16
PHRASES = {status.value: f" {status.phrase}" for status in HTTPStatus}

# Files that clients ask for unbidden, and that few sites have.
_IS_OPTIONAL = re.compile(
    r"/(favicon[^/]*|apple-touch-icon[^/]*|robots\.txt|browserconfig\.xml|wpad\.dat)$"
).search
_IS_LONG_POLL = re.compile(
    r"(?<![a-z])((long.?)?poll(ing)?|watch|wait|subscribe|events|stream|comet|cometd|bosh|signalr"
    r"|http-bind|getupdates)(?![a-z])|/_changes|[?&]timeout=",
    re.IGNORECASE,
).search


class HttpConversation(Struct, gc=False):
    forward: HttpStream = field(default_factory=HttpStream)
    backward: HttpStream = field(default_factory=HttpStream)
    requests: tuple[HttpMessage, ...] = ()  # Those with no response yet, the oldest first.
    client_is_forward: bool | None = None  # Known once a message has been read.
    status: int = 0  # Of the latest response.
    is_tunnel: bool = False  # After CONNECT or an upgrade, the bytes are no longer HTTP.


class _Challenge(Struct, gc=False):
    subject: str
    time: int
    frames: list[int]
    had_credentials: bool = False


def path_of(request: HttpMessage) -> str:
    """Without the query and a proxy request's login, which may be secret."""
    return re.sub(r"^(\w+://)[^/]*@", r"\1", request.target.partition("?")[0])


def request_name(request: HttpMessage) -> str:
    path = path_of(request)
    return f"{request.method} {capped(request.host + path if path[:1] == '/' else path, 100)}"


def is_long_poll(request: HttpMessage) -> bool:
    return request.asks_to_wait or bool(_IS_LONG_POLL(request.target))


class HttpRules:
    def __init__(self, counter: FindingCounter) -> None:
        self.too_late_to_judge = self.dropped = 0  # Counts of challenges.
        self._findings = counter
        self._challenges: OrderedDict[object, _Challenge] = OrderedDict()

    def see(
        self,
        http: HttpConversation,
        forward: bool,
        start: int,
        packet: Headers,
        payload: bytes,
        frame: int,
    ) -> None:
        stream = http.forward if forward else http.backward
        if start + packet.payload_length <= stream.position and stream.state != "lost":
            return
        for message in stream.read(start, payload, packet.payload_length):
            http.client_is_forward = forward != bool(message.status)
            message.acknowledged = packet.acknowledgement
            if stream.skipped:  # Those that waited may have been answered in the gap.
                due = tuple(asked for asked in http.requests if asked.acknowledged == start % WRAP)
                http.requests = (due or http.requests[-1:]) if message.status else ()
                stream.skipped = False
            if message.status:
                self._response(http, message, packet, frame)
            elif len(http.requests) < MAX_PIPELINED:
                http.requests += (message,)

    def finish(self, now: int) -> None:
        for challenge in self._challenges.values():
            if challenge.had_credentials or now - challenge.time >= LOGIN_TIMEOUT:
                self._report(challenge)
            else:
                self.too_late_to_judge += 1

    def _response(
        self, http: HttpConversation, response: HttpMessage, packet: Headers, frame: int
    ) -> None:
        status = http.status = response.status
        if status < 200 and status != 101:
            return
        request, http.requests = next(iter(http.requests), None), http.requests[1:]
        method = request.method if request else ""
        response.has_body = method != "HEAD"
        http.is_tunnel = status == 101 or (method == "CONNECT" and status < 300)
        if status < 400 and not self._challenges:
            return
        path = path_of(request) if request else ""
        key = packet.destination, sender(packet), path
        if status not in CHALLENGES:  # The login was accepted.
            self._challenges.pop(key, None)
        if status < 400 or (status < 500 and _IS_OPTIONAL(path)):
            return
        asked = f" for {request_name(request)}" if request else ""
        subject = (
            f"{status}{PHRASES.get(status, '')}{asked} from {sender(packet)} "
            f"to {packet.destination}"
        )
        if status in CHALLENGES:
            self._challenge(key, subject, bool(request and request.has_credentials), frame)
        elif status >= 500:
            self._findings.add("http_server_error", frame, subject)
        else:
            self._findings.add("http_client_error", frame, subject)

    def _challenge(self, key: object, subject: str, had_credentials: bool, frame: int) -> None:
        """Hold it back, since every login begins with one."""
        if not (challenge := self._challenges.get(key)):
            if len(self._challenges) >= MAX_CHALLENGES:
                self._challenges.popitem(last=False)
                self.dropped += 1
            challenge = self._challenges[key] = _Challenge(subject, self._findings.now, [])
        challenge.frames.append(frame)
        challenge.had_credentials |= had_credentials
        if len(challenge.frames) == MAX_REPEATS:
            self._report(self._challenges.pop(key))

    def _report(self, challenge: _Challenge) -> None:
        self._findings.add_all(
            "http_client_error", challenge.frames, challenge.subject, challenge.time
        )
