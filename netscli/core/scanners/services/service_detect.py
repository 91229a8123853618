"""Finding out what one open TCP port is. Its number only decides what is asked first."""

from contextlib import closing, suppress

from msgspec.structs import replace

from netscli.core import clock
from netscli.core.budget import Slots
from netscli.core.debug_log import DebugLog
from netscli.core.identify import banners, http, replies
from netscli.core.identify.identity import ServiceIdentity
from netscli.core.identify.port_names import INSIDE_TLS, TCP_NAMES
from netscli.core.identify.tls import describe_session
from netscli.core.policy import Target
from netscli.core.protocols.starttls import DIALOGUES
from netscli.core.results import Tls
from netscli.core.run import Run
from netscli.core.scanners.ports.connect import DEFAULT_TIMEOUT_S
from netscli.core.scanners.services import service_probes
from netscli.core.scanners.services.service_probes import ServiceProbe
from netscli.core.scanners.services.staggered_probes import ProbeAttempt, run_staggered
from netscli.core.scanners.services.starttls_probe import StartTlsProbe
from netscli.core.scanners.services.stream import Stream

log = DebugLog(__name__)

GREETING_WAIT_S = 0.15
# A mail server may hold its greeting back, and penalise a client that speaks first.
EXPECTED_GREETING_WAIT_S = 3.0
USUAL_WAIT_S = 2.0  # A small device can take this long over a TLS handshake or a page.
USUAL_HEAD_START_S = 0.5
# The same for all, so that on a server that takes one client at a time, each gets its turn.
UNUSUAL_WAIT_S = 1.5
# A server may give up on a client that is silent for this long, so the detection starts again.
TOLERATED_STALL_S = 0.5
STALLED_TRIES = 3
STALLED = "open, but not identified: netscli was paused or short of CPU time"

HANDSHAKE = None
# DNS is early because it alone keeps waiting, where the others hang up on a wrong question.
ORDER = (
    service_probes.OPTIONS, HANDSHAKE, service_probes.DNS, service_probes.HTTP,
    service_probes.POSTGRESQL, service_probes.MQTT, service_probes.SMB, service_probes.RDP,
)  # fmt: skip

GREETERS = frozenset(
    {"ftp", "ssh", "telnet", "smtp", "smtp-submission", "pop3", "imap", "mysql", "vnc"}
)
WEB = frozenset(
    {"http", "http-alt", "dev-http", "upnp", "ipp", "http-proxy", "docker", "elasticsearch"}
)
USUAL_PROBES = dict.fromkeys(WEB, service_probes.HTTP) | {
    "dns": service_probes.DNS,
    "memcached": service_probes.MEMCACHED,
    "mqtt": service_probes.MQTT,
    "netbios-ssn": service_probes.SMB,
    "postgresql": service_probes.POSTGRESQL,
    "rdp": service_probes.RDP,
    "redis": service_probes.REDIS,
    "rtsp": service_probes.OPTIONS,
    "smb": service_probes.SMB,
}
TLS_NAMES = {"dns": "dns-over-tls"} | {
    name: f"{name}s" for name in ("http", "ftp", "smtp", "pop3", "imap", "mqtt", "rtsp")
}


def identify(
    target: Target, port: int, run: Run, slots: Slots, *, starttls: bool = False
) -> ServiceIdentity:
    """Its error is `STALLED` if only our own delays may have kept the service from answering.

    With `starttls`, a service that begins in the clear is asked for its certificate too.
    """
    best = ServiceIdentity(error=STALLED)
    for _ in range(STALLED_TRIES):
        clock.now()
        stalled_s = clock.stalled_s()
        found = _detect(_ServiceDetector(target, port, run, slots, starttls=starttls), run)
        log.debug("%s port %d is %r, product %r", target.label, port, found.service, found.product)
        clock.now()
        undisturbed = clock.stalled_s() - stalled_s < TOLERATED_STALL_S
        if undisturbed or _is_complete(found):
            return found if found.service or not best.service else best
        if found.service and not found.http and not (found.tls and found.tls.error):
            best = replace(found, error=STALLED)
        if run.stopped:
            break
    return best


def _is_complete(found: ServiceIdentity) -> bool:
    if found.http:  # 408 is how a server tells a slow client that it has stopped waiting.
        return not found.http.status_line.partition(" ")[2].startswith("408")
    return bool(found.product)


def _detect(detector: "_ServiceDetector", run: Run) -> ServiceIdentity:
    try:
        return detector.detect()
    except OSError as error:
        if run.stopped:
            return ServiceIdentity()
        return ServiceIdentity(error=f"open, but not identified: {error.strerror or error}")


class _ServiceDetector:
    def __init__(
        self, target: Target, port: int, run: Run, slots: Slots, *, starttls: bool
    ) -> None:
        self._target, self._port, self._run, self._slots = target, port, run, slots
        self._name = TCP_NAMES.get(port, "")
        self._usual = INSIDE_TLS.get(self._name, self._name)
        self._session: Tls | None = None
        self._kept: Stream | None = None  # A connection that the next attempt should carry on.
        wait_s = run.timeout_s or USUAL_WAIT_S
        self._starttls = StartTlsProbe(target, port, run, wait_s) if starttls else None

    def detect(self) -> ServiceIdentity:
        if self._starttls and (found := self._starttls.identify_by_asking()):
            return found
        try:
            found = self._find(self._plan())
            if self._session is None:
                return self._with_certificate(found)
            if self._session.error and not self._session.protocol:
                return ServiceIdentity(service=self._tls_name(None), tls=self._session)
            found = ServiceIdentity()
            with suppress(OSError):  # The certificate is worth having, whatever follows.
                found = self._find(self._plan())
            return replace(found, service=self._tls_name(found.service), tls=self._session)
        finally:
            if self._kept:
                self._kept.close()

    def _with_certificate(self, found: ServiceIdentity) -> ServiceIdentity:
        if not (self._starttls and found.service):
            return found
        return replace(found, tls=self._starttls.certificate(found.service, self._kept))

    def _tls_name(self, inside: str | None) -> str:
        if inside:
            return TLS_NAMES.get(inside, inside)
        return self._name if self._name in INSIDE_TLS else "tls"

    def _plan(self) -> list[ProbeAttempt]:
        order = [probe for probe in ORDER if probe or not self._session]
        usual: list[ServiceProbe | None] = []
        if self._session and self._session.alpn:
            usual = [service_probes.web_page(self._target, self._port)]
        elif self._name in INSIDE_TLS and not self._session:
            usual = [HANDSHAKE]
        elif self._usual in USUAL_PROBES:
            usual = [USUAL_PROBES[self._usual]]
        plan = [self._expecting(probe) for probe in usual]
        for probe in order:
            if probe not in usual:
                wait_s = self._run.timeout_s or UNUSUAL_WAIT_S
                listen_s = self._greeting_wait_s() if probe is service_probes.OPTIONS else 0
                plan.append(ProbeAttempt(probe, wait_s, listen_s=listen_s))
        return plan

    def _greeting_wait_s(self) -> float:
        if self._usual in GREETERS:
            return self._run.timeout_s or EXPECTED_GREETING_WAIT_S
        return GREETING_WAIT_S

    def _expecting(self, probe: ServiceProbe | None) -> ProbeAttempt:
        wait_s = self._run.timeout_s or USUAL_WAIT_S
        return ProbeAttempt(probe, wait_s, head_start_s=USUAL_HEAD_START_S)

    def _find(self, plan: list[ProbeAttempt]) -> ServiceIdentity:
        """What the first telling reply says. A handshake ends it too, by setting the session."""
        unknown = ServiceIdentity()
        with closing(run_staggered(plan, self._connect, self._slots, self._run)) as attempts:
            for attempt in attempts:
                reply, found = attempt.stream.received, attempt.identity
                if attempt.probe is HANDSHAKE:
                    if self._note_session(attempt.stream):
                        return ServiceIdentity()
                elif banners.is_ftp_or_smtp(reply) and not found.service:
                    if not attempt.asked:
                        self._kept = attempt.stream.handed_over()
                    break
                elif found.service or _follow_up(attempt) or (reply and not attempt.asked):
                    if self._starttls and not self._session and _can_start_tls(attempt, found):
                        self._kept = attempt.stream.handed_over()
                        self._kept.received = reply
                    break
                elif found.banner and not unknown.banner and not _is_binary(reply):
                    unknown = found
            else:
                return unknown
        return self._learn_more(attempt, found)

    def _learn_more(self, attempt: ProbeAttempt, found: ServiceIdentity) -> ServiceIdentity:
        """Ask the second question that this reply calls for. Failing costs nothing known."""
        with suppress(OSError):
            if found.service == "http":
                return self._web_page(attempt, found)
            if probe := _follow_up(attempt):
                closer = self._ask(self._expecting(probe))
                return closer if closer.service else found
            if banners.is_ftp_or_smtp(attempt.stream.received) and not found.service:
                return replace(found, service=self._ftp_or_smtp())
        return found

    def _web_page(self, attempt: ProbeAttempt, first: ServiceIdentity) -> ServiceIdentity:
        probe = service_probes.web_page(self._target, self._port)
        page = first if attempt.probe == probe else self._ask(self._expecting(probe))
        page = page if page.http else first
        if not self._session and page.http and http.asks_for_tls(page.http, self._port):
            self._find([self._expecting(HANDSHAKE)])
        return page

    def _ftp_or_smtp(self) -> str | None:
        if not self._kept:
            wait_s = self._run.timeout_s or EXPECTED_GREETING_WAIT_S
            listening = ProbeAttempt(ServiceProbe(b""), wait_s)
            with closing(
                run_staggered([listening], self._connect, self._slots, self._run)
            ) as attempts:
                if not next(attempts, None):
                    return None
                self._kept = listening.stream.handed_over()
        return self._ask(self._expecting(service_probes.NOOP)).service

    def _ask(self, attempt: ProbeAttempt) -> ServiceIdentity:
        ended = list(run_staggered([attempt], self._connect, self._slots, self._run))
        return attempt.identity if ended else ServiceIdentity()

    def _note_session(self, stream: Stream) -> bool:
        if stream.secured:
            self._session = describe_session(stream.secured)
            self._kept = stream.handed_over()
        elif stream.tls_refusal:
            self._session = Tls(error=f"the handshake failed: {stream.tls_refusal}")
        return self._session is not None

    def _connect(self, attempt: ProbeAttempt) -> Stream:
        if kept := self._kept:
            self._kept = None
            return kept
        wait_s = self._run.timeout_s or DEFAULT_TIMEOUT_S
        stream = Stream(self._target, self._port, self._run, wait_s)
        if self._session or attempt.probe is HANDSHAKE:
            # A server that speaks something else may refuse a client that offers only HTTP.
            stream.start_tls(alpn=self._usual in WEB)
        return stream


def _can_start_tls(attempt: ProbeAttempt, found: ServiceIdentity) -> bool:
    """Whether all that was said on this connection is how its own protocol begins."""
    if found.service == "rdp":
        return attempt.probe is service_probes.RDP
    return found.service in DIALOGUES and not attempt.asked


def _follow_up(attempt: ProbeAttempt) -> ServiceProbe | None:
    """Redis and memcached give themselves away by how they refuse."""
    probe = service_probes.FOLLOW_UPS.get(replies.refuser(attempt.stream.received) or "")
    return None if probe is attempt.probe else probe


def _is_binary(reply: bytes) -> bool:
    """Such as a TLS alert, which would make a meaningless banner."""
    return min(reply[:16]) < ord("\t")
