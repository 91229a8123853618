"""DNS lookups. Outside a trace, only the system's resolvers or the servers named are asked."""

import warnings
from collections.abc import Sequence
from functools import partial

from msgspec import Struct

from netscli.core.debug_log import DebugLog
from netscli.core.errors import CouldNotTest, InvalidInput, LookupFailed, NoSuchRecord
from netscli.core.results import DnsRecord, Outcome
from netscli.core.run import Run
from netscli.core.system.resolver_settings import MAX_NAME_CHARACTERS
from netscli.core.targets import parse_host
from netscli.core.text import counted, quoted, some_of
from netscli.core.threads import Task
from netscli.features.dns.answers import DnsSource, TypeAnswer, ask_for
from netscli.features.dns.compare import compared, warn_of_differences
from netscli.features.dns.delegation import follow_delegation
from netscli.features.dns.request import AskedName, DnsRequest
from netscli.features.dns.servers import Nameservers
from netscli.features.dns.system import not_from_dns, system_records

log = DebugLog(__name__)


class Query(Struct, frozen=True):
    name: str  # With a final dot, the search list is not used.
    address: str | None  # The one whose reverse name it is.
    types: Sequence[str]


def lookup(request: DnsRequest, run: Run) -> Outcome[list[DnsRecord]]:
    """The count `failed` is of the names that have no answer, or a bogus one."""
    queries = [_query(subject, request, run) for subject in request.subjects]
    _hint_at_a_server(request, queries, run)
    lookups = Lookups(request, run)
    rows: list[DnsRecord] = []
    failures: list[LookupFailed] = []
    for done, query in enumerate(queries):
        try:
            rows += lookups.rows(query)
        except LookupFailed as failure:
            failures.append(failure)
        except CouldNotTest:
            if not (rows and run.stopped):
                raise
            run.cut_short(f"{counted(len(queries) - done, 'name')} not looked up.")
            break
    if len(failures) == len(queries):
        kind = LookupFailed if len(set(map(type, failures))) > 1 else type(failures[0])
        raise kind(" ".join(map(str, failures)))
    for missed in failures:
        run.mark_partial(str(missed))
    counts = {"records": sum(bool(row.value) for row in rows)}
    if failed := len(failures) + len(lookups.failed):
        counts["failed"] = failed
    return run.finish(rows, **counts)


def _query(subject: AskedName, request: DnsRequest, run: Run) -> Query:
    host = subject.host.strip()
    if host == ".":
        return Query(host, None, request.types_for(subject, is_address=False))
    wildcard = "*." if host.startswith("*.") else ""
    spec = parse_host(host.removeprefix(wildcard))
    types = request.types_for(subject, is_address=spec.address is not None)
    if wildcard and (spec.address or len(f"*.{spec.name}".rstrip(".")) > MAX_NAME_CHARACTERS):
        raise InvalidInput(f"{quoted(host)} is not an IP address or a host name.")
    if spec.reading:
        run.warn(spec.reading)
    if spec.address:
        return Query(f"{spec.address.reverse_pointer}.", str(spec.address), types)
    name = f"{wildcard}{spec.name}"
    is_absolute = request.trace or request.record_class != "IN"
    return Query(f"{name.removesuffix('.')}." if is_absolute else name, None, types)


def _hint_at_a_server(request: DnsRequest, queries: Sequence[Query], run: Run) -> None:
    """nslookup and host take the server as a second word."""
    first, address = queries[0], queries[-1].address
    if len(queries) == 2 and address and not (request.servers or first.address):
        run.note(f"{address} was looked up too. To ask it as the server, write @{address}.")


class Lookups:
    """The lookups of one request, which share its servers and the keys already validated."""

    def __init__(self, request: DnsRequest, run: Run) -> None:
        self._request, self._run = request, run
        self.failed: set[str] = set()  # Names whose rows tell of a failure.
        self._judge = None
        if request.dnssec:
            # dnspython loads DSA, which cryptography warns of and we never use.
            warnings.filterwarnings("ignore", module=r"dns\.dnssecalgs")
            from netscli.features.dns.dnssec import DnssecJudge  # cryptography is slow to load.

            self._judge = DnssecJudge(request.trust_anchor, run)
        self._servers = Nameservers(request, run)

    def rows(self, query: Query) -> list[DnsRecord]:
        """Raises LookupFailed if there is nothing to show."""
        request, run = self._request, self._run
        steps = self._traced(query) if request.trace else []
        if request.trace and not request.dnssec:
            return steps
        answers = self._answers(query)
        if self._judge:
            for answer in answers:
                answer.verdict = run.wait_for("DNSSEC", partial(self._judge.verdict, answer))
        if not (request.compare or request.dnssec):
            return self._found(query, answers)
        system = {}
        if request.compare:
            system = self._system(query)
            rows = compared(query.name.removesuffix(".") or ".", answers, system)
        else:
            rows = [row for answer in answers for row in answer.rows()]
        warn_of_differences(answers, system, run)
        self._report_failures(answers)
        if not any(row.value for row in rows) or any(row.dnssec == "bogus" for row in rows):
            self.failed.add(query.name)
        return steps + _without_repeats(rows)

    def _traced(self, query: Query) -> list[DnsRecord]:
        rows = []
        for kind in query.types:
            steps, failure = follow_delegation(
                query.name, kind, self._servers, self._request, self._run
            )
            rows += steps
            if failure:
                self._run.warn(failure)
                self.failed.add(query.name)
        return rows

    def _answers(self, query: Query) -> list[TypeAnswer]:
        servers, request = self._servers, self._request
        names = servers.settings.search_order(query.name)
        log.debug("looking up %s as %s", query.types, names)
        sources = [DnsSource(dict.fromkeys(names, (one,)), named=True) for one in servers.named]
        if request.compare or not sources:
            usual = {name: servers.of_the_system(name) for name in names}
            if request.compare:
                every = dict.fromkeys(server for group in usual.values() for server in group)
                others = [server for server in every if server not in servers.named]
                sources[:0] = [DnsSource(dict.fromkeys(names, (s,)), named=False) for s in others]
            sources = sources or [DnsSource(usual, named=False)]
        tasks = [Task(partial(ask_for, query.types, one, request, self._run)) for one in sources]
        return [answer for task in tasks for answer in self._run.wait_for("DNS", task.result)]

    def _system(self, query: Query) -> dict[str, list[DnsRecord]]:
        if self._request.record_class != "IN":
            return {}
        return system_records(query.name, query.address, query.types, self._run)

    def _found(self, query: Query, answers: Sequence[TypeAnswer]) -> list[DnsRecord]:
        request = self._request
        records = _without_repeats([record for answer in answers for record in answer.records])
        # The system would ask in plain DNS, with recursion, on its own port.
        if request.recurse and not (self._servers.named or request.transport or request.port):
            extra = not_from_dns(self._system(query), records, self._run)
            records = records if request.style else extra + records
        if not records:
            raise _nothing_found(query, answers)
        self._report_failures(answers)
        warn_of_differences(answers, {}, self._run)
        return records

    def _report_failures(self, answers: Sequence[TypeAnswer]) -> None:
        failures: dict[str, list[str]] = {}
        for answer in answers:
            if answer.failed:
                failures.setdefault(answer.cause, []).append(answer.kind)
        for cause, kinds in failures.items():
            self._run.mark_partial(f"Could not look up {some_of(kinds, 10)}: {cause}.")


def _nothing_found(query: Query, answers: Sequence[TypeAnswer]) -> LookupFailed:
    failures_first = sorted(answers, key=lambda answer: not answer.failed)
    causes = "; ".join(dict.fromkeys(answer.cause for answer in failures_first))
    name = query.name.removesuffix(".") or "."
    if not any(answer.reply for answer in answers):
        return LookupFailed(f"Could not look up {name}: {causes}.")
    wanted = f"{query.types[0]} record" if len(query.types) == 1 else "records"
    text = f"No {wanted} for {name}: {causes}."
    reply = failures_first[0].reply
    if reply and len({answer.reply and answer.reply.server for answer in answers}) == 1:
        text += f" The reply took {reply.rtt_s * 1000:.1f} ms; flags: {' '.join(reply.flags)}."
    return (LookupFailed if failures_first[0].failed else NoSuchRecord)(text)


def _without_repeats(records: Sequence[DnsRecord]) -> list[DnsRecord]:
    """An alias comes back with the answer to every type, and so may a failure."""
    distinct: dict[object, DnsRecord] = {}
    for record in records:
        # The system's resolvers are one source, unless they are being compared.
        is_apart = record.resolver_source == "server" or record.differs is not None
        encryption = record.transport if record.transport in ("tls", "https") else None
        source = (record.server, record.port, encryption) if is_apart else None
        said = record.error or (record.record_type, record.value, record.dnssec)
        distinct.setdefault((source, record.name, said), record)
    return list(distinct.values())
