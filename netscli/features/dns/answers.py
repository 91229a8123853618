"""One name asked of one group of servers, through the search list."""

from collections.abc import Mapping, Sequence
from functools import partial

import dns.name
import dns.rdatatype
from msgspec import Struct
from msgspec.structs import replace

from netscli.core.protocols.dns_errors import extended_errors, is_referral
from netscli.core.protocols.dns_query import DnsReply, Nameserver, Question, Unanswered, ask_in_turn
from netscli.core.results import DnsRecord, DnssecStatus
from netscli.core.run import Run
from netscli.core.text import some_of
from netscli.core.threads import Task
from netscli.features.dns.records import records_of, row, text_of
from netscli.features.dns.request import DnsRequest

Candidates = Mapping[str, Sequence[Nameserver]]  # Each full name to try, and its servers.


class DnsSource(Struct, frozen=True):
    """One server, or the system's servers together."""

    candidates: Candidates
    named: bool

    @property
    def server(self) -> Nameserver | None:
        servers = {server for servers in self.candidates.values() for server in servers}
        return servers.pop() if len(servers) == 1 else None


class DnssecVerdict(Struct, frozen=True):
    status: DnssecStatus
    reason: str


class TypeAnswer(Struct, kw_only=True):
    """What a source said about one type."""

    source: DnsSource
    question: Question
    reply: DnsReply | None
    records: list[DnsRecord] = []
    cause: str = ""  # Why there are none.
    failed: bool = False  # As against a denial.
    verdict: DnssecVerdict | None = None

    @property
    def kind(self) -> str:
        return self.question.record_type

    def rows(self) -> list[DnsRecord]:
        """Its records, or a row that says why there are none."""
        rows = self.records or [self._empty_row()]
        if verdict := self.verdict:
            return [
                replace(one, dnssec=verdict.status, dnssec_reason=verdict.reason) for one in rows
            ]
        return rows

    def _empty_row(self) -> DnsRecord:
        server = self.source.server
        where = {"server": server.target.label, "port": server.target.port} if server else {}
        error = self.cause if self.failed else None
        name = text_of(self.question.name)
        return row(name, self.kind, self.reply, named=self.source.named, error=error, **where)


def ask_for(
    types: Sequence[str], source: DnsSource, request: DnsRequest, run: Run
) -> list[TypeAnswer]:
    def search(*, past_empty: bool) -> list[TypeAnswer]:
        one = partial(_search, source, request, run, past_empty=past_empty)
        tasks = [Task(partial(one, kind)) for kind in types]
        return [task.result() for task in tasks]

    first = search(past_empty=False)
    # The system searches on past a name that exists with none of the types that it wants.
    exists = any(answer.reply and answer.reply.rcode == "NOERROR" for answer in first)
    if exists and len(source.candidates) > 1 and not any(answer.records for answer in first):
        further = search(past_empty=True)
        return further if any(answer.records for answer in further) else first
    return first


def _search(
    source: DnsSource, request: DnsRequest, run: Run, kind: str, *, past_empty: bool
) -> TypeAnswer:
    """The records of the first candidate that exists, or else what the first one got."""
    misses: dict[str, TypeAnswer] = {}
    for name, servers in source.candidates.items():
        question = Question(
            dns.name.from_text(name), kind, request.record_class, request.recurse, request.dnssec
        )
        answer = partial(TypeAnswer, source=source, question=question)
        try:
            reply = ask_in_turn(servers, question, run)
        except Unanswered as error:
            misses[name] = answer(reply=error.reply, cause=str(error), failed=True)
            continue
        shows_signatures = request.style or kind == "RRSIG"
        rrsets = [
            rrset
            for rrset in reply.message.answer
            if shows_signatures or rrset.rdtype != dns.rdatatype.RRSIG
        ]
        if records := records_of(rrsets, reply, named=source.named, as_dig=bool(request.style)):
            if reply.rcode == "NXDOMAIN":
                alias = [record for record in records if record.record_type != "RRSIG"] or records
                run.warn(
                    f"The alias leads to {alias[-1].value}, which does not exist: "
                    f"NXDOMAIN from {reply.server.label}."
                )
            return answer(reply=reply, records=records)
        if reply.rcode == "NOERROR" and not past_empty:
            return answer(reply=reply, cause=_denial(reply))
        misses[name] = answer(reply=reply, cause=_denial(reply))
    first = min(misses.values(), key=lambda miss: not miss.failed)
    return replace(first, cause=_causes(misses))


def _causes(misses: Mapping[str, TypeAnswer]) -> str:
    """Each once, with its names, unless the name made no difference."""
    names: dict[str, list[str]] = {}
    for name, miss in misses.items():
        names.setdefault(miss.cause, []).append(name)
    replied = any(miss.reply for miss in misses.values())
    if len(misses) == 1 or (len(names) == 1 and not replied):
        return next(iter(names))
    return "; ".join(f"{cause} for {', '.join(tried)}" for cause, tried in names.items())


def _denial(reply: DnsReply) -> str:
    what = "NOERROR with no answer" if reply.rcode == "NOERROR" else reply.rcode
    words = list(extended_errors(reply.message).values())
    if is_referral(reply.message):
        words += [
            f"it refers {text_of(rrset.name)} to {some_of([text_of(ns.target) for ns in rrset])}"
            for rrset in reply.message.authority[:1]
            if rrset.rdtype == dns.rdatatype.NS
        ]
    return f"{what} from {reply.server.label}" + (f" ({'; '.join(words)})" if words else "")
