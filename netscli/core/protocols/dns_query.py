"""A question put to a server over the transport chosen for it, and never over a weaker one."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Literal

import dns.exception
import dns.flags
import dns.message
import dns.name
import dns.rcode
from msgspec import Struct

from netscli.core import clock
from netscli.core.debug_log import DebugLog
from netscli.core.errors import LookupFailed
from netscli.core.policy import Target
from netscli.core.protocols import dns as plain_dns
from netscli.core.protocols.errors import BadCertificate, SessionError, Stalled, UnexpectedReply
from netscli.core.protocols.url import Url
from netscli.core.run import TICK_S, Run

if TYPE_CHECKING:
    from ssl import SSLContext  # Plain DNS starts without OpenSSL.

log = DebugLog(__name__)

Transport = Literal["udp", "tcp", "tls", "https"]

PORTS: dict[Transport, int] = {"udp": 53, "tcp": 53, "tls": 853, "https": 443}
DEFAULT_PATH = "/dns-query"
ENCRYPTED_TIMEOUT_S = 5.0  # A connection and a handshake come before the question.
ANSWERED = (dns.rcode.NOERROR, dns.rcode.NXDOMAIN)


class Nameserver(Struct, frozen=True):
    target: Target  # Its name, if any, is the one that the certificate must have.
    transport: Transport = "udp"
    path: str = DEFAULT_PATH
    context: "SSLContext | None" = None

    @property
    def port(self) -> int:
        return self.target.port or PORTS[self.transport]

    @property
    def label(self) -> str:
        port = "" if self.port == PORTS[self.transport] else f" port {self.port}"
        over = "" if self.transport == "udp" else f" over {self.transport.upper()}"
        return f"{self.target.label}{port}{over}"


class Question(Struct, frozen=True):
    name: dns.name.Name
    record_type: str
    record_class: str = "IN"
    recurse: bool = True
    unchecked: bool = False  # Asks for the signatures, even of an answer that fails validation.

    def message(self, *, edns: bool) -> dns.message.Message:
        query = dns.message.make_query(self.name, self.record_type, self.record_class)
        # AD in a query asks a validating resolver for its verdict (RFC 6840, 5.7).
        query.flags = dns.flags.CD if self.unchecked else dns.flags.AD
        query.flags |= dns.flags.RD if self.recurse else 0
        if edns or self.unchecked:
            query.use_edns(payload=plain_dns.EDNS_PAYLOAD_BYTES)
            query.want_dnssec(self.unchecked)
        return query


class DnsReply(Struct, frozen=True):
    server: Nameserver
    message: dns.message.Message
    transport: Transport  # TCP, if the server's UDP reply was truncated.
    rtt_s: float

    @property
    def rcode(self) -> str:
        return dns.rcode.to_text(self.message.rcode())

    @property
    def flags(self) -> list[str]:
        return dns.flags.to_text(self.message.flags).lower().split()


class Unanswered(LookupFailed):
    """`reply` is the last one with a failing response code, if there was any."""

    def __init__(self, text: str, reply: DnsReply | None = None, *, silent: bool = False) -> None:
        super().__init__(text)
        self.reply, self.silent = reply, silent


def ask_in_turn(servers: Sequence[Nameserver], question: Question, run: Run) -> DnsReply:
    """The first NOERROR or NXDOMAIN reply. Otherwise `Unanswered` names each server's failure."""
    failures: dict[Nameserver, str] = {}
    silent, failed = list(servers), None
    for attempt in range(plain_dns.ATTEMPTS):
        asking, silent = silent, []
        for server in asking:
            try:
                # Some firewalls drop a query with EDNS, and some old servers reject it.
                reply = _ask(server, question.message(edns=attempt == 0), run)
                if reply.rcode in ("FORMERR", "NOTIMP") and reply.message.edns < 0:
                    reply = _ask(server, question.message(edns=False), run)
            except Unanswered as failure:
                failures[server] = str(failure)
                silent += [server] if failure.silent else []
                continue
            if reply.message.rcode() in ANSWERED:
                return reply
            failures[server], failed = _explained(reply, question, run), reply
    if run.stopped:
        raise Unanswered(run.why_stopped.lower())
    causes = "; ".join(failures.values())
    raise Unanswered(causes or "this machine has no DNS server configured", failed)


def _explained(reply: DnsReply, question: Question, run: Run) -> str:
    def again(query: dns.message.Message) -> dns.message.Message | None:
        with suppress(Unanswered):
            return _ask(reply.server, query, run).message
        return None

    if question.unchecked or not question.recurse:  # Then validation is not the cause.
        why = plain_dns.explain_by(reply.message, lambda _: None)
    elif reply.server.transport == "udp":
        why = plain_dns.explain(reply.server.target, reply.message, reply.rtt_s)
    else:
        why = plain_dns.explain_by(reply.message, again)
    return why.added_to(f"{reply.rcode} from {reply.server.label}")


def _ask(server: Nameserver, query: dns.message.Message, run: Run) -> DnsReply:
    if run.stopped:
        raise Unanswered(run.why_stopped.lower())
    usual_s = ENCRYPTED_TIMEOUT_S if server.context else plain_dns.DEFAULT_TIMEOUT_S
    timeout_s, started_at = run.timeout_s or usual_s, clock.monotonic()
    transport, who = server.transport, server.label
    try:
        if server.context:
            message, rtt_s = _encrypted(server, server.context, query, run, timeout_s)
        else:
            response = plain_dns.timed_exchange(
                server.target,
                query,
                lambda: run.stopped or clock.monotonic() - started_at >= timeout_s,
                resend_s=2 * timeout_s + TICK_S,
                tcp_timeout_s=timeout_s,
                use_tcp=transport == "tcp",
            )
            message, rtt_s = response.message, response.rtt_s
            transport = "tcp" if response.over_tcp else "udp"
    except plain_dns.ExchangeFailed as failure:
        who += " over TCP (the answer is too long for UDP)" if failure.was_truncated else ""
        words = {
            "timeout": f"no reply from {who} in {timeout_s:g} s",
            "refused": f"{who} refused the connection",
            "closed": f"{who} closed the connection",
            "malformed": f"a malformed reply from {who}",
        }.get(failure.kind, f"could not ask {who}: {failure}")
        raise Unanswered(words, silent=failure.kind == "timeout") from None
    except Stalled:
        raise Unanswered(f"no reply from {who} in {timeout_s:g} s") from None
    except BadCertificate as error:
        advice = (
            ". For a private CA, use --ca-file or SSL_CERT_FILE"
            if error.fault == "untrusted"
            else ""
        )
        raise Unanswered(f"the certificate of {who} was rejected: {error}{advice}") from None
    except SessionError as error:
        raise Unanswered(f"could not ask {who}: {error}") from None
    return DnsReply(server, message, transport, rtt_s)


def _encrypted(
    server: Nameserver,
    context: "SSLContext",
    query: dns.message.Message,
    run: Run,
    timeout_s: float,
) -> tuple[dns.message.Message, float]:
    """The reply, and its time with the connection and the handshake."""
    from netscli.core.protocols import dns_streams

    started_at = clock.monotonic()
    with dns_streams.connected(server.target, server.port, context, run, timeout_s) as connection:
        if server.transport == "https":
            query.id = 0  # RFC 8484, 4.1.
            url = Url("https", server.target.name or server.target.label, server.port, server.path)
            wire = dns_streams.over_https(connection, url, query.to_wire())
        else:
            connection.start_tls()
            wire = dns_streams.over_stream(connection, query.to_wire())
        rtt_s = clock.monotonic() - started_at
    with suppress(dns.exception.DNSException, ValueError):
        if query.is_response(reply := dns.message.from_wire(wire)):
            log.debug("%s to %s: code %d", query.question[0], server.label, reply.rcode())
            return reply, rtt_s
    raise UnexpectedReply(wire)
