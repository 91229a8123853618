"""The DNS client: which servers to ask, and one exchange with each over UDP or TCP."""

import itertools
import socket
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Literal

import dns.exception
import dns.flags
import dns.message
import dns.name
import dns.rcode
from msgspec import Struct
from msgspec.structs import replace

from netscli.core import clock
from netscli.core.debug_log import DebugLog
from netscli.core.errors import InvalidInput
from netscli.core.policy import Target
from netscli.core.protocols.dns_errors import DNSSEC_ERRORS, extended_errors, signature_fault
from netscli.core.protocols.exchange import send_and_wait
from netscli.core.run import Run
from netscli.core.system import backend, poller
from netscli.core.system.resolver_settings import ResolverSettings

log = DebugLog(__name__)

DEFAULT_TIMEOUT_S = 1.5
DNS_PORT = 53
ATTEMPTS = 2
EDNS_PAYLOAD_BYTES = 1232
EXPLANATION_WAIT_S = 0.5


FailureKind = Literal[
    "timeout",
    "refused",  # Nothing listens on the port.
    "closed",  # The server closed a TCP connection without replying.
    "malformed",
    "icmp_error",  # The query was sent, and an ICMP error came back.
    "forbidden",  # By this machine's firewall.
    "no_neighbour",  # ARP or NDP failed.
    "unsent",
]


class ExchangeFailed(Exception):
    """A server gave no DNS response. For an error of the system, the text explains it."""

    def __init__(self, kind: FailureKind, text: str, *, was_truncated: bool) -> None:
        super().__init__(text)
        self.kind = kind
        self.was_truncated = was_truncated  # UDP answered, and the retry over TCP failed.


class _UndeliveredError(OSError):
    """The query was sent, and an ICMP error came back."""


class TimedResponse(Struct, frozen=True):
    message: dns.message.Message
    over_tcp: bool
    rtt_s: float  # Without decoding, which loads a module for each new type of record.


class Explanation(Struct, frozen=True):
    """What a server reveals about why it gave no answer."""

    codes: frozenset[int] = frozenset()  # Of its extended errors.
    words: tuple[str, ...] = ()
    fails_dnssec: bool = False

    def added_to(self, outcome: str) -> str:
        return f"{outcome} ({'; '.join(self.words)})" if self.words else outcome


def server_label(server: Target) -> str:
    return server.label if server.port in (None, DNS_PORT) else f"{server.label} port {server.port}"


def nameserver_targets(nameservers: Iterable[str], run: Run) -> list[Target]:
    targets = []
    for nameserver in nameservers:
        try:
            targets += run.policy.resolvers([nameserver])
        except InvalidInput:  # Its interface is gone, so sending to it will fail.
            targets += run.policy.resolvers([nameserver.partition("%")[0]])
    return targets


def servers_by_name(
    names: Iterable[str], settings: ResolverSettings, usual: Sequence[Target], run: Run
) -> dict[str, Sequence[Target]]:
    """The servers that the system asks about each full name: split DNS's, or else `usual`."""
    return {
        name: [
            replace(server, port=split.port)
            for server in nameserver_targets(split.nameservers, run)
        ]
        if (split := settings.split_for(name))
        else usual
        for name in names
    }


def exchange(
    server: Target,
    query: dns.message.Message,
    is_over: Callable[[], bool],
    *,
    resend_s: float,
    tcp_timeout_s: float,
    use_tcp: bool = False,
) -> dns.message.Message:
    """Ask over UDP until `is_over`, and over TCP if that is truncated. Raises ExchangeFailed."""
    return timed_exchange(
        server, query, is_over, resend_s=resend_s, tcp_timeout_s=tcp_timeout_s, use_tcp=use_tcp
    ).message


def timed_exchange(
    server: Target,
    query: dns.message.Message,
    is_over: Callable[[], bool],
    *,
    resend_s: float,
    tcp_timeout_s: float,
    use_tcp: bool,
) -> TimedResponse:
    asked, was_truncated, text = f"{query.question[0]} to {server_label(server)}", False, ""
    kind: FailureKind
    try:
        try:
            response = None if use_tcp else _over_udp(server, query, is_over, resend_s)
        except dns.message.Truncated:
            log.debug("%s: truncated, so asking over TCP", asked)
            response, was_truncated = None, True
        if response is None:
            response = _over_tcp(server, query, tcp_timeout_s)
    except dns.exception.Timeout:
        kind = "timeout"
    except dns.exception.DNSException:
        kind = "malformed"
    except EOFError:
        kind = "closed"
    except ConnectionError:
        kind = "refused"
    except OSError as error:
        failure = backend.sockets.classify(error, server.ip, server.zone)
        text = backend.sockets.explain(error, failure)
        if isinstance(error, _UndeliveredError):
            kind = "icmp_error"
        elif isinstance(error, PermissionError):
            kind = "forbidden"
        else:
            kind = "no_neighbour" if failure == "no_neighbour" else "unsent"
    else:
        log.debug(
            "%s: %s, %d record sets",
            asked,
            dns.rcode.to_text(response.message.rcode()),
            len(response.message.answer),
        )
        return response
    log.debug("%s: %s %s", asked, kind, text)
    raise ExchangeFailed(kind, text, was_truncated=was_truncated)


def _over_tcp(server: Target, query: dns.message.Message, timeout_s: float) -> TimedResponse:
    from dns.query import tcp  # It loads OpenSSL.

    ip = f"{server.ip}%{server.scope_id}" if server.scope_id else server.ip
    response = tcp(query, ip, timeout_s, server.port or DNS_PORT)
    return TimedResponse(response, over_tcp=True, rtt_s=response.time)


def _over_udp(
    server: Target, query: dns.message.Message, is_over: Callable[[], bool], resend_s: float
) -> TimedResponse:
    """Raises Timeout, Truncated, FormError or OSError."""

    def receive(wait_s: float) -> Iterator[bytes]:
        try:
            if poller.wait([sock], poller.READ, wait_s):
                yield sock.recv(65_535)
        except BlockingIOError:
            pass
        except ConnectionError:
            raise
        except OSError as error:
            raise _UndeliveredError(error.errno, error.strerror) from None

    with socket.socket(server.family, socket.SOCK_DGRAM) as sock:
        sock.setblocking(False)
        # Connected, so that a closed port is reported.
        sock.connect(server.socket_address(server.port or DNS_PORT))
        send, schedule = partial(sock.send, query.to_wire()), itertools.count(0, resend_s)
        sent_at = clock.monotonic()
        for datagram in send_and_wait(receive, None, send=send, send_at_s=schedule, done=is_over):
            rtt_s = clock.monotonic() - sent_at
            if reply := _reply_to(query, datagram):
                return TimedResponse(reply, over_tcp=False, rtt_s=rtt_s)
    raise dns.exception.Timeout


def _reply_to(query: dns.message.Message, datagram: bytes) -> dns.message.Message | None:
    flags = int.from_bytes(datagram[2:4])
    if int.from_bytes(datagram[:2]) != query.id or not flags & dns.flags.QR:
        return None
    try:
        reply = dns.message.from_wire(datagram, ignore_trailing=True, raise_on_truncation=True)
    except dns.message.Truncated:
        raise
    except (dns.exception.DNSException, ValueError):
        raise dns.exception.FormError from None
    return reply if query.is_response(reply) else None


def explain(server: Target, failure: dns.message.Message, rtt_s: float) -> Explanation:
    """`explain_by`, over UDP and with a short wait."""
    wait_s = EXPLANATION_WAIT_S + min(rtt_s, EXPLANATION_WAIT_S)

    def ask(query: dns.message.Message) -> dns.message.Message | None:
        until = clock.monotonic() + wait_s
        with suppress(OSError, dns.exception.DNSException):
            return _over_udp(server, query, lambda: clock.monotonic() >= until, 2 * wait_s).message
        return None

    return explain_by(failure, ask)


def explain_by(
    failure: dns.message.Message, ask: Callable[[dns.message.Message], dns.message.Message | None]
) -> Explanation:
    """Ask again with EDNS for extended errors and, after SERVFAIL, with DNSSEC checking off."""

    def again(*, checking: bool) -> dns.message.Message | None:
        query = dns.message.make_query(
            question.name, question.rdtype, want_dnssec=not checking, payload=EDNS_PAYLOAD_BYTES
        )
        query.flags |= 0 if checking else dns.flags.CD
        return ask(query)

    if not failure.question:
        return Explanation()
    question = failure.question[0]
    with_edns = failure if failure.edns >= 0 else again(checking=True)
    errors = extended_errors(with_edns) if with_edns else {}
    words, fails_dnssec = list(errors.values()), bool(errors.keys() & DNSSEC_ERRORS)
    # Twice, or a server that has just recovered would seem to fail only when it checks.
    if with_edns and with_edns.rcode() == failure.rcode() == dns.rcode.SERVFAIL:
        unchecked = again(checking=False)
        if unchecked and unchecked.rcode() in (dns.rcode.NOERROR, dns.rcode.NXDOMAIN):
            fault = signature_fault(unchecked, time.time())
            words += [] if fails_dnssec else ["it answers with DNSSEC checking off"]
            words += [fault] if fault else []
            fails_dnssec = True
    return Explanation(frozenset(errors), tuple(words), fails_dnssec)
