"""Asking open TCP ports what they are: listen for a greeting, then try TLS, then HTTP."""

import ssl
import threading
from collections import deque
from collections.abc import Sequence
from datetime import UTC, datetime

from msgspec.structs import replace

from netscli import __version__
from netscli.core.identify import banners, http
from netscli.core.identify.identity import Identity
from netscli.core.identify.port_names import TCP_NAMES
from netscli.core.models import Tls
from netscli.core.policy import Target
from netscli.core.probes.stream import Stream
from netscli.core.probes.tcp import DEFAULT_TIMEOUT_S
from netscli.core.run import TICK_S, Run
from netscli.core.text import counted
from netscli.core.threads import Task

MAX_INTERVIEWS = 64
REPLY_WAIT_S = 2.0  # A small device can take this long over a TLS handshake or a page.
GREETING_WAIT_S = 0.3
GREETERS = frozenset({"ftp", "ssh", "telnet", "smtp", "smtp-submission", "pop3", "imap", "mysql"})
PLAIN_WEB = frozenset({"http", "http-alt", "dev-http", "upnp", "ipp"})
SECURE_WEB = frozenset({"https", "https-alt"})

OpenPort = tuple[Target, int]


def interview_all(ports: Sequence[OpenPort], run: Run) -> dict[OpenPort, Identity]:
    waiting = deque(ports)
    found: dict[OpenPort, Identity] = {}
    busy = 0
    turn = threading.Condition()

    def work() -> None:
        nonlocal busy
        while waiting and not run.stopped:
            with turn:
                if not waiting or not share.room(busy):
                    turn.wait(TICK_S / 5)
                    continue
                busy += 1
                port = waiting.popleft()
            identity = Interview(*port, run).conduct()
            with turn:
                busy -= 1
                turn.notify()
                if not run.stopped or identity != Identity():
                    found[port] = identity
                run.progress(len(found) / len(ports), f"{len(found)} services identified")

    with run.budget.share(min(run.window, MAX_INTERVIEWS, len(ports))) as share:
        for task in [Task(work) for _ in range(min(share.wanted, run.budget.capacity))]:
            task.result()
    if missing := len(ports) - len(found):
        run.cut_short(f"{counted(missing, 'open port')} went unidentified.")
    return found


class Interview:
    def __init__(self, target: Target, port: int, run: Run) -> None:
        self._target = target
        self._port = port
        self._run = run
        self._usual = TCP_NAMES.get(port)
        self._reply_wait_s = run.timeout_s or REPLY_WAIT_S
        patient = self._usual in GREETERS
        self._greeting_wait_s = run.timeout_s or (REPLY_WAIT_S if patient else GREETING_WAIT_S)

    def conduct(self) -> Identity:
        try:
            return self._conduct()
        except OSError as error:
            if self._run.stopped:
                return Identity()
            return Identity(error=f"open, but not identified: {error.strerror or error}")

    def _conduct(self) -> Identity:
        if self._usual in PLAIN_WEB:
            plain = self._plain_http()
            # An HTTPS server answers a plain request with 400, a TLS alert, or nothing.
            if plain.service and not (plain.http and " 400" in plain.http.status_line):
                return plain
            with self._connect() as stream:
                return self._over_tls(stream) or plain
        with self._connect() as stream:
            if self._usual not in SECURE_WEB and (greeting := self._greeting(stream)):
                return banners.recognise(greeting)
            if secured := self._over_tls(stream):
                return secured
        return self._plain_http()

    def _connect(self) -> Stream:
        wait_s = self._run.timeout_s or DEFAULT_TIMEOUT_S
        return Stream(self._target, self._port, self._run, wait_s)

    def _greeting(self, stream: Stream) -> bytes:
        return stream.exchange(b"", self._greeting_wait_s, lambda reply: True)

    def _plain_http(self) -> Identity:
        with self._connect() as stream:
            return banners.recognise(self._get(stream))

    def _get(self, stream: Stream) -> bytes:
        return stream.exchange(
            http_request(self._target, self._port), self._reply_wait_s, http.is_whole
        )

    def _over_tls(self, stream: Stream) -> Identity | None:
        web = self._usual in SECURE_WEB | PLAIN_WEB
        try:
            # A server that speaks something else may refuse a client that offers only HTTP.
            secured = stream.start_tls(self._reply_wait_s, alpn=web)
        except ssl.SSLError as error:
            if "ALERT" not in (error.reason or "") and error.reason != "TLSV1_UNRECOGNIZED_NAME":
                return None
            refusal = error.reason.lower().replace("_", " ")
            return Identity(tls=Tls(error=f"the server refused the handshake: {refusal}"))
        except OSError:
            return None
        session = _describe(secured)
        reply = (b"" if web else self._greeting(stream)) or self._get(stream)
        inside = banners.recognise(reply)
        service = "https" if inside.service == "http" else inside.service
        return replace(inside, service=service, tls=session)


def http_request(target: Target, port: int) -> bytes:
    host = target.name or (f"[{target.ip}]" if target.is_ipv6 else target.ip)
    authority = host if port in (80, 443) else f"{host}:{port}"
    return (
        f"GET / HTTP/1.1\r\nHost: {authority}\r\nUser-Agent: netscli/{__version__}\r\n"
        "Accept: */*\r\nConnection: close\r\n\r\n"
    ).encode()


def _describe(secured: ssl.SSLSocket) -> Tls:
    from netscli.core.identify.certificates import with_certificate

    cipher = secured.cipher()
    session = Tls(
        protocol=secured.version(),
        cipher_suite=cipher and cipher[0],
        alpn=secured.selected_alpn_protocol(),
    )
    der = secured.getpeercert(binary_form=True)
    return with_certificate(session, der, datetime.now(UTC)) if der else session
