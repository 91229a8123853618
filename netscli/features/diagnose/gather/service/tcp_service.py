"""Talking to an open port as its own client would, with second opinions when that fails."""

from functools import partial
from typing import TypeVar

from msgspec.structs import replace

from netscli.core.budget import Slots
from netscli.core.debug_log import DebugLog
from netscli.core.identify import banners, http, replies
from netscli.core.identify.port_names import TCP_NAMES
from netscli.core.ports import PRINTER_PORTS
from netscli.core.protocols import tls
from netscli.core.protocols.errors import (
    BadCertificate,
    ConnectFailed,
    HungUp,
    Stalled,
    TlsFailure,
    UnexpectedReply,
)
from netscli.core.results import Tls
from netscli.core.run import TICK_S
from netscli.core.scanners.services.service_detect import WEB, identify
from netscli.core.system import backend
from netscli.core.threads import Task
from netscli.features.diagnose.destination import AppProtocol
from netscli.features.diagnose.evidence.service import ServiceAttempt, ServiceEvidence
from netscli.features.diagnose.gather.child_run import ChildRun
from netscli.features.diagnose.gather.path.timed_probes import LOGIN_PORTS
from netscli.features.diagnose.gather.service.client import Dialogue, ServiceClient, handshake_only
from netscli.features.diagnose.gather.service.handshakes import (
    HANDSHAKES,
    SETTLE_S,
    SPEAKS_FIRST,
    handshake_dialogue,
)
from netscli.features.diagnose.gather.service.http_requests import (
    http_dialogue,
    keep_cookies,
    repeat_request,
)

log = DebugLog(__name__)

T = TypeVar("T")

CROSS_CHECK_AFTER_S, CROSS_CHECK_S = 2.5, 2.5
RECONNECT_AFTER_S = 1.1
UNKNOWN_GREETING_S = 6.0
UNASKED_HANG_UP_S = 3.5  # A later one may be a healthy service's limit on idle clients.
PLAIN_WEB_PORTS = (80, 8000, 8008, 8080, 8081, 8888)
HTTP, UNKNOWN = AppProtocol("http"), AppProtocol()
NOT_KNOWN = "it says nothing that netscli knows, and may await its own client"


def probe_tcp_service(client: ServiceClient) -> ServiceEvidence:
    destination = client.destination
    if destination.port in PRINTER_PORTS:
        return ServiceEvidence(why_untested="a printer's port is never sent a byte")
    if destination.protocol and _is_spoken(destination.protocol):
        return _test_protocol(client, destination.protocol)
    usual = usual_protocol(client.port)
    if destination.protocol or not _is_spoken(usual):
        return _detect_and_test(client)
    service = _test_protocol(client, usual)
    actual_protocol = service.actual_protocol
    # Only a scheme says what the user meant. But no client expects plain HTTP on port 443.
    if not actual_protocol or (usual.in_tls and actual_protocol == replace(usual, in_tls=False)):
        return service
    return _test_protocol(client, actual_protocol)


def usual_protocol(port: int) -> AppProtocol:
    return HTTP if port in PLAIN_WEB_PORTS else AppProtocol.named(TCP_NAMES.get(port, ""))


def open_session(client: ServiceClient, protocol: AppProtocol) -> ServiceAttempt:
    return client.run_session(ServiceAttempt(protocol=protocol), _dialogue(client, protocol))


def _is_spoken(protocol: AppProtocol) -> bool:
    return protocol.in_tls or protocol.name in ("http", *HANDSHAKES)


def _dialogue(client: ServiceClient, protocol: AppProtocol) -> Dialogue:
    return (
        http_dialogue(client) if protocol.name == "http" else handshake_dialogue(client.destination)
    )


def _brief(client: ServiceClient, **changes: object) -> ServiceClient:
    return replace(client, wait_s=CROSS_CHECK_S, **changes)


def _test_protocol(client: ServiceClient, protocol: AppProtocol) -> ServiceEvidence:
    service = _first_session(client, protocol)
    if service.session and isinstance(service.session.error, ConnectFailed):
        client.run.sleep(RECONNECT_AFTER_S)
        service = _first_session(_brief(client), protocol)
        service.failed_to_connect = True
    return _follow_up(client, service)


def _first_session(client: ServiceClient, protocol: AppProtocol) -> ServiceEvidence:
    """While it stalls, other connections look for the reason. Whichever ends first decides."""
    own_run, side_run = ChildRun(client.run), ChildRun(client.run)
    session = ServiceAttempt(protocol=protocol)
    first = Task(
        partial(replace(client, run=own_run).run_session, session, _dialogue(client, protocol))
    )
    try:
        if first.wait(CROSS_CHECK_AFTER_S) or client.proxy:
            return ServiceEvidence(session=first.result())
        side = _brief(client, run=side_run)
        small = Task(partial(_works_only_with_small_segments, side, session))
        other = Task(partial(_other_protocol, side, session))
        while not first.wait(TICK_S):
            if worked := _if_done(small):
                return ServiceEvidence(session=worked, needs_small_segments=True)
            if actual_protocol := _if_done(other):
                own_run.cancel()
                return ServiceEvidence(session=first.result(), actual_protocol=actual_protocol)
        return ServiceEvidence(session=first.result())
    finally:
        own_run.cancel()
        side_run.cancel()


def _if_done(task: Task[T]) -> T | None:
    return task.result() if task.wait(0) else None


def _may_be_size(client: ServiceClient, stalled: ServiceAttempt) -> bool:
    return not (set(stalled.seconds) <= {"connect", "greeting"} or client.port in LOGIN_PORTS)


def _works_only_with_small_segments(
    client: ServiceClient, stalled: ServiceAttempt
) -> ServiceAttempt | None:
    """Twice each way, since a balancer with one hung server would pass a single try."""
    if not (_may_be_size(client, stalled) and backend.sockets.TRAITS.caps_segments):
        return None
    for _ in range(2):
        small = open_session(
            replace(client, mss=backend.sockets.TRAITS.small_mss), stalled.protocol
        )
        if small.error and not isinstance(small.error, BadCertificate):
            return None
    again = [Task(partial(open_session, client, stalled.protocol)) for _ in range(2)]
    return small if all(isinstance(task.result().error, Stalled) for task in again) else None


def _other_protocol(client: ServiceClient, failed: ServiceAttempt) -> AppProtocol | None:
    """What the port turns out to speak, if it did not answer what we spoke."""
    spoken = failed.protocol
    if client.proxy or client.port in LOGIN_PORTS or failed.tls or "body" in failed.seconds:
        return None
    if spoken.in_tls or spoken == HTTP or spoken != usual_protocol(client.port):
        found = _identify(client)
    else:  # It is at home on this port, and may hold a barrage of strange questions against us.
        is_patient = spoken.name == "smtp" and not failed.error  # Speaking first is penalised.
        found = None if is_patient or not _handshake(client) else replace(spoken, in_tls=True)
    is_same = found and found.in_tls == spoken.in_tls and (spoken.in_tls or found == spoken)
    return None if is_same else found


def _identify(client: ServiceClient) -> AppProtocol | None:
    found = identify(client.target, client.port, client.run, Slots())
    log.debug("port %d identifies as %s (TLS: %s)", client.port, found.service, bool(found.tls))
    protocol = AppProtocol.named(found.service or "")
    if found.tls:
        return replace(protocol, in_tls=True)
    if found.http and http.status_code(found.http) == 400:  # Perhaps how a TLS server says no.
        return None
    return protocol if protocol.name else None


def _handshake(client: ServiceClient, name: str = "", **changes: object) -> Tls | None:
    lenient = _brief(client, verify=False, **changes)
    return lenient.run_session(
        ServiceAttempt(protocol=AppProtocol(name, in_tls=True)), handshake_only
    ).tls


def _follow_up(client: ServiceClient, service: ServiceEvidence) -> ServiceEvidence:
    session = service.session
    assert session
    error, protocol = session.error, session.protocol
    if service.actual_protocol or session.phase == "proxy":
        return service
    if isinstance(error, Stalled) and _may_be_size(client, session):
        service.reply_size_untested = backend.sockets.TRAITS.caps_segments != "both ways"
    if isinstance(error, BadCertificate):
        return _without_verifying(client, service, error)
    if isinstance(error, UnexpectedReply):
        service.actual_protocol = _recognise(error.reply, session) or _other_protocol(
            client, session
        )
    elif isinstance(error, TlsFailure) or (isinstance(error, HungUp) and session.phase == "tls"):
        _explain_tls_failure(client, service)
    elif isinstance(error, HungUp) and not session.response:
        service.actual_protocol = _other_protocol(client, session)
    elif protocol == HTTP and session.response and session.response.status in (400, 497):
        is_tls = not client.proxy and _handshake(client)
        service.actual_protocol = replace(HTTP, in_tls=True) if is_tls else None
    elif isinstance(error, Stalled) and protocol == AppProtocol("smtp") and _handshake(client):
        service.actual_protocol = replace(protocol, in_tls=True)
    if protocol.name == "http" and not (service.actual_protocol or service.needs_small_segments):
        _repeat(client, service)
    return service


def _repeat(client: ServiceClient, service: ServiceEvidence) -> None:
    session = service.session
    assert session
    if session.response:
        keep_cookies(client, session.response)
    is_settled = isinstance(session.error, Stalled | TlsFailure | UnexpectedReply | ConnectFailed)
    if client.repeats and not is_settled:
        repeat_request(client, service)


def _recognise(reply: bytes, session: ServiceAttempt) -> AppProtocol | None:
    if tls.is_record(reply):
        return replace(session.protocol, in_tls=True)
    name = banners.recognise(reply).service or replies.refuser(reply)
    found = AppProtocol(name or "", in_tls=bool(session.tls) and session.protocol.in_tls)
    return found if name and found != session.protocol else None


def _without_verifying(
    client: ServiceClient, service: ServiceEvidence, error: BadCertificate
) -> ServiceEvidence:
    """A failed handshake keeps no certificate. No page is asked of a server that is not trusted."""
    failed = service.session
    assert failed
    mss = backend.sockets.TRAITS.small_mss if service.needs_small_segments else None
    lenient, session = (
        replace(client, verify=False, mss=mss),
        ServiceAttempt(protocol=failed.protocol),
    )
    is_page = failed.protocol.name == "http"
    lenient.run_session(session, handshake_only if is_page else _dialogue(client, failed.protocol))
    return replace(service, session=session, bad_certificate=error)


def _explain_tls_failure(client: ServiceClient, service: ServiceEvidence) -> None:
    session = service.session
    assert session
    if not session.protocol.in_tls:
        service.lenient_tls = open_session(_brief(client, verify=False), session.protocol).tls
        return
    service.lenient_tls = _handshake(client, "h2" if session.protocol.name == "http" else "")
    if not service.lenient_tls and client.destination.is_name:
        service.nameless_tls = _handshake(client, server_name=client.target.ip)
    if isinstance(session.error, HungUp) and not (service.lenient_tls or service.nameless_tls):
        listening = replace(client, wait_s=sum(session.seconds.values()) + 0.5)
        service.hangs_up_unasked = isinstance(open_session(listening, UNKNOWN).error, HungUp)
        if not service.hangs_up_unasked:
            service.actual_protocol = _other_protocol(client, session)


def _detect_and_test(client: ServiceClient) -> ServiceEvidence:
    """The port's number is no guide. One connection listens, while others ask what it is."""
    own_run = ChildRun(client.run)
    patient = replace(client, run=own_run, wait_s=min(client.wait_s, UNKNOWN_GREETING_S))
    listening = Task(partial(open_session, patient, UNKNOWN))
    try:
        if not listening.wait(2 * SETTLE_S) or _is_ambiguous(listening.result()):
            found = _identify(client)
            if found and not (found.name in SPEAKS_FIRST and _is_greeted(listening)):
                own_run.cancel()  # A server for one client at a time may be busy with it.
                if _is_spoken(found):
                    return _test_protocol(client, found)
                return ServiceEvidence(
                    session=ServiceAttempt(protocol=found, said=f"it answers {found}")
                )
            if not found and TCP_NAMES.get(client.port) in WEB:
                web = open_session(replace(client, wait_s=patient.wait_s), HTTP)
                if web.response:
                    return _follow_up(client, ServiceEvidence(session=web))
        session = listening.result()
    finally:
        own_run.cancel()
    is_idle = isinstance(session.error, HungUp) and session.seconds["greeting"] > UNASKED_HANG_UP_S
    if not session.protocol.name and (isinstance(session.error, Stalled) or is_idle):
        return ServiceEvidence(why_untested=NOT_KNOWN)
    service = ServiceEvidence(session=session)
    return _follow_up(client, service) if session.protocol.name else service


def _is_ambiguous(session: ServiceAttempt) -> bool:
    """FTP and SMTP both greet with 220."""
    return not session.protocol.name and (session.said or "").startswith("220")


def _is_greeted(listening: Task[ServiceAttempt]) -> bool:
    return listening.wait(CROSS_CHECK_S) and bool(listening.result().protocol.name)
