"""Questions put to each of this machine's DNS servers at the same time."""

import socket
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from ipaddress import ip_address

import dns.exception
import dns.flags
import dns.message
import dns.rcode
import dns.rdatatype
from msgspec.structs import replace

from netscli.core import clock
from netscli.core.policy import Target
from netscli.core.protocols import dns_errors
from netscli.core.protocols.dns import (
    ATTEMPTS,
    DEFAULT_TIMEOUT_S,
    ExchangeFailed,
    Explanation,
    exchange,
    explain,
    nameserver_targets,
)
from netscli.core.results import milliseconds
from netscli.core.run import TICK_S, Run
from netscli.core.system import backend, routes
from netscli.core.system.resolver_settings import MAX_NAME_CHARACTERS, ResolverSettings
from netscli.core.text import capped
from netscli.core.threads import Task
from netscli.features.diagnose.evidence.name import DnsOutcome, DnsResponse, Reason
from netscli.features.diagnose.rules.dns.responses import SLOW_DNS_S, is_local

TCP_WAIT_S = 2.0
MAX_DOMAINS, MAX_REVERSE_QUESTIONS = 6, 24

DnsQuestion = tuple[str, str]  # A full name and a record type.


def configured_servers(run: Run, settings: ResolverSettings | None = None) -> list[Target]:
    """The servers that the system asks, outside any domain of split DNS."""
    settings = settings or backend.settings.resolvers()
    return nameserver_targets(settings.nameservers or settings.fallback_nameservers, run)


def distinct_servers(servers: Mapping[str, Sequence[Target]]) -> list[Target]:
    return list({server.label: server for group in servers.values() for server in group}.values())


class DnsQueries:
    """Each question to all its name's servers at once, by a deadline that can be brought forward.

    They are sent as the system's resolver would send them, given its `options`.
    """

    def __init__(
        self,
        questions: Iterable[DnsQuestion],
        servers: Sequence[Target] | Mapping[str, Sequence[Target]],
        run: Run,
        wait_s: float,
        options: frozenset[str] = frozenset(),
        *,
        explained: bool = False,
    ) -> None:
        self._run, self._options, self._explained = run, options, explained
        self._deadline = clock.monotonic() + wait_s
        self._closed: dict[Target, DnsResponse] = {}
        self._tasks = [
            Task(partial(self._ask, server, *question))
            for question in dict.fromkeys(questions)
            for server in (servers[question[0]] if isinstance(servers, Mapping) else servers)
        ]

    def end_within(self, seconds: float) -> None:
        self._deadline = min(self._deadline, clock.monotonic() + seconds)

    def so_far(self) -> list[DnsResponse]:
        return [task.result() for task in self._tasks if task.wait(0)]

    @property
    def are_done(self) -> bool:
        return all(task.wait(0) for task in self._tasks)

    def responses(self) -> list[DnsResponse]:
        return self._run.wait_for("DNS", lambda: [task.result() for task in self._tasks])

    def _ask(self, server: Target, name: str, record_type: str) -> DnsResponse:
        query = dns.message.make_query(name, record_type, use_edns="edns0" in self._options)
        started_at = clock.monotonic()

        def is_over() -> bool:
            return (
                self._run.stopped or clock.monotonic() >= self._deadline or server in self._closed
            )

        resend_s = (self._run.timeout_s or DEFAULT_TIMEOUT_S) + TICK_S
        use_tcp = "use-vc" in self._options
        try:
            reply = exchange(
                server, query, is_over, resend_s=resend_s, tcp_timeout_s=TCP_WAIT_S, use_tcp=use_tcp
            )
        except ExchangeFailed as failure:
            waited_s = clock.monotonic() - started_at
            missing = DnsResponse(server.label, *_outcome(failure, waited_s, use_tcp=use_tcp))
            if missing.outcome == "closed":  # Its host may not say so again for a second.
                self._closed[server] = missing
            return replace(self._closed.get(server, missing), name=name, record_type=record_type)
        rtt_s = clock.monotonic() - started_at
        response = replace(_read(server, reply, rtt_s), name=name, record_type=record_type)
        lacks_address = record_type == "A" and (response.is_blocked or not response.answers)
        if not self._explained or (response.is_final and not lacks_address):
            return response
        why = explain(server, reply, rtt_s)
        return replace(response, detail=why.added_to(response.detail), reason=_reason(why))


def ask_each_server(
    name: str, record_type: str, run: Run, servers: Sequence[Target] | None = None
) -> list[DnsResponse]:
    """A response for each server, in order. The name is taken as complete."""
    wait_s = ATTEMPTS * (run.timeout_s or DEFAULT_TIMEOUT_S)
    servers = configured_servers(run) if servers is None else servers
    return DnsQueries([(name, record_type)], servers, run, wait_s).responses()


def address_questions(
    names: Iterable[str], settings: ResolverSettings, ip_version: int | None = None
) -> list[DnsQuestion]:
    both = ["A"] if "no-aaaa" in settings.options else ["A", "AAAA"]
    record_types = {4: ["A"], 6: ["AAAA"], None: both}[ip_version]
    return [(name, record_type) for name in names for record_type in record_types]


def local_names(settings: ResolverSettings) -> list[str]:
    """This machine's own name in each search domain. Whether it exists does not matter."""
    own = socket.gethostname().partition(".")[0].lower()
    label = own if own.isascii() and own.replace("-", "").isalnum() and len(own) < 64 else "host"
    # systemd-resolved fails any name directly under .local, which is mDNS's.
    names = [f"{label}.{domain}" for domain in settings.domains if domain != "local"]
    return [name for name in names[:MAX_DOMAINS] if len(name) <= MAX_NAME_CHARACTERS]


def liveness_questions(*, numeric: bool = False) -> list[DnsQuestion]:
    """What a forwarder may answer by itself while its upstream is dead."""
    gateways = [] if numeric else sorted(routes.default_gateways())
    return [("localhost", "A"), *reverse_questions(gateways)[:2]]


def reverse_questions(ips: Iterable[str]) -> list[DnsQuestion]:
    """For the local addresses only, so that nothing outside is looked up."""
    local = dict.fromkeys(ip.partition("%")[0] for ip in ips if is_local(ip))
    return [(ip_address(ip).reverse_pointer, "PTR") for ip in list(local)[:MAX_REVERSE_QUESTIONS]]


def servers_answering_tcp(servers: Sequence[Target], run: Run) -> list[str]:
    queries = DnsQueries([("localhost", "A")], servers, run, TCP_WAIT_S, frozenset({"use-vc"}))
    return [response.server for response in queries.responses() if response.answered]


def _outcome(failure: ExchangeFailed, waited_s: float, *, use_tcp: bool) -> tuple[DnsOutcome, str]:
    if failure.was_truncated:
        results = {"timeout": f"got no reply in {TCP_WAIT_S:g} s", "refused": "was refused"}
        result = results.get(failure.kind, "gave no valid reply")
        return "truncated", f"a truncated reply, and TCP port 53 {result}"
    match failure.kind:
        case "malformed":
            return "malformed", "a reply that is not valid DNS"
        case "refused":
            return "closed", f"nothing listens on {'TCP port 53' if use_tcp else 'its DNS port'}"
        case "icmp_error":
            return (
                "rejected" if waited_s < SLOW_DNS_S else "silent",
                f"the network reported: {failure}",
            )
        case "forbidden":
            return "forbidden", "this machine refused to send the question"
        case "no_neighbour":
            return "silent", str(failure)
        case "unsent":
            return "unsent", str(failure)
    return "silent", f"no reply in {waited_s:.0f} s{' over TCP' if use_tcp else ''}"


def _read(server: Target, reply: dns.message.Message, rtt_s: float) -> DnsResponse:
    rcode = dns.rcode.to_text(reply.rcode())
    wanted = {(question.rdclass, question.rdtype) for question in reply.question}
    rrsets = [rrset for rrset in reply.answer if (rrset.rdclass, rrset.rdtype) in wanted]
    answers = sorted({capped(record.to_text().lower()) for rrset in rrsets for record in rrset})
    aliases = [rrset[0].to_text() for rrset in reply.answer if rrset.rdtype == dns.rdatatype.CNAME]
    is_referral = dns_errors.is_referral(reply)
    return DnsResponse(
        server.label,
        "answered",
        "a referral to other servers" if is_referral else rcode,
        rcode,
        tuple(answers),
        milliseconds(rtt_s),
        authoritative=bool(reply.flags & dns.flags.AA),
        alias_of=capped(aliases[-1].removesuffix(".")) if aliases else None,
        recurses=bool(reply.flags & dns.flags.RA),
        is_referral=is_referral,
    )


def _reason(why: Explanation) -> Reason | None:
    if why.codes & dns_errors.BLOCKING_ERRORS:
        return "blocked"
    if why.fails_dnssec:
        return "dnssec"
    if why.codes & dns_errors.UPSTREAM_ERRORS:
        return "upstream"
    return "prohibited" if dns_errors.PROHIBITED_ERROR in why.codes else None
