"""Follows a name's delegation from the root, asking each zone's own servers through the policy."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

import dns.name
import dns.rdatatype
from dns.name import Name
from dns.rrset import RRset
from msgspec import Struct
from msgspec.structs import replace

from netscli.core.errors import CouldNotTest, InvalidInput, LookupFailed, Refused
from netscli.core.protocols.dns_query import DnsReply, Question, Unanswered, ask_in_turn
from netscli.core.results import DnsRecord
from netscli.core.run import Run
from netscli.core.threads import Task
from netscli.features.dns.records import records_of, row, text_of
from netscli.features.dns.request import DnsRequest
from netscli.features.dns.servers import Nameservers

MAX_QUERIES, MAX_ALIASES, MAX_GLUELESS_DEPTH = 200, 12, 4
MAX_SERVERS_A_ZONE, MAX_ADDRESSES_A_SERVER = 13, 4
ADDRESS_TYPES = {"A": 4, "AAAA": 6}


class Delegation(Struct, frozen=True):
    zone: Name
    glue: dict[Name, list[str]]  # Each server's addresses, which may be none.


class DeadEnd(Exception):
    """The delegation cannot be followed further."""


def follow_delegation(
    name: str, kind: str, servers: Nameservers, request: DnsRequest, run: Run
) -> tuple[list[DnsRecord], str | None]:
    """A row for each record and each failure on the way, and why there is no answer if so."""
    walk = DelegationWalk(servers, request, run)
    run.wait_for("DNS", walk.start_at_the_root)
    try:
        run.wait_for("DNS", partial(walk.resolve, dns.name.from_text(name), kind))
    except (DeadEnd, CouldNotTest) as end:
        if run.stopped:
            run.cut_short("the trace is unfinished.")
        why = run.why_stopped.lower() if run.stopped else end
        return walk.rows[
            :
        ], f"The trace of {name.removesuffix('.') or '.'} found no {kind} record: {why}."
    return walk.rows, None


class DelegationWalk:
    """With a `parent`, it finds the address of a server that came with no glue."""

    def __init__(
        self,
        servers: Nameservers,
        request: DnsRequest,
        run: Run,
        parent: "DelegationWalk | None" = None,
        pending: Sequence[Name] = (),
    ) -> None:
        self._servers, self._request, self._run = servers, request, run
        self._pending = pending  # The servers whose addresses are being sought.
        self._known: dict[Name, Delegation] = dict(parent._known) if parent else {}
        self._queries: Iterator[int] = parent._queries if parent else iter(range(MAX_QUERIES))
        self._resolvers = servers.named or servers.of_the_system("")
        self.rows: list[DnsRecord] = []

    def start_at_the_root(self) -> None:
        root = dns.name.root
        try:
            reply = ask_in_turn(self._resolvers, Question(root, "NS"), self._run)
            if not (servers := _owned(reply.message.answer, root, "NS")):
                raise Unanswered(f"{reply.rcode} with no answer from {reply.server.label}")
        except Unanswered as error:
            raise LookupFailed(
                f"Cannot trace, since the resolver names no root server: {error}. "
                "Name a resolver that does, or a root server, as the server."
            ) from None
        self._known[root] = _delegation(servers[0], reply, root)
        self._record(servers, reply, root, None)

    def resolve(self, name: Name, kind: str) -> RRset:
        aliases = [name]
        while True:
            reply, delegation, server = self._descend(name, kind)
            # The rest of the answer may be about another zone, for which this server cannot speak.
            answer = reply.message.answer
            found = _owned(answer, name, kind) or _owned(answer, name, "CNAME")
            self._record(found, reply, delegation.zone, server, (name, kind))
            if not self._pending and delegation.zone != dns.name.root:
                self._check_the_others(delegation, server, name, kind)
            if not found:
                what = "NOERROR with no answer" if reply.rcode == "NOERROR" else reply.rcode
                raise DeadEnd(f"{what} for {text_of(name)} from {text_of(server)}")
            if dns.rdatatype.to_text(found[0].rdtype) == kind:
                return found[0]
            if (name := found[0][0].target) in aliases:
                raise DeadEnd(f"the aliases loop: {' to '.join(map(text_of, [*aliases, name]))}")
            if len(aliases := [*aliases, name]) > MAX_ALIASES:
                raise DeadEnd(f"there are more than {MAX_ALIASES} aliases in a row")

    def _descend(self, name: Name, kind: str) -> tuple[DnsReply, Delegation, Name]:
        """The authoritative reply, its zone and its server. Each referral leads strictly down."""
        above = name.parent() if kind == "DS" and name != dns.name.root else name
        delegation = self._known[max(filter(above.is_subdomain, self._known), key=len)]
        while True:
            for server in delegation.glue:
                reply, failures = self._ask(delegation, server, name, kind)
                self.rows += failures
                if reply:
                    break
            else:
                last = f" ({self.rows[-1].error})" if self._pending else ""
                raise DeadEnd(f"no server of {text_of(delegation.zone)} gave an answer{last}")
            if not (referral := _referral(reply, delegation.zone, name)):
                return reply, delegation, server
            self._record([referral], reply, delegation.zone, server)
            delegation = self._known[referral.name] = _delegation(referral, reply, delegation.zone)

    def _check_the_others(self, delegation: Delegation, asked: Name, name: Name, kind: str) -> None:
        """A resolver may choose any of the zone's servers, so a lame one matters."""
        servers = list(delegation.glue)
        others = servers[servers.index(asked) + 1 :]
        for task in [Task(partial(self._ask, delegation, other, name, kind)) for other in others]:
            with suppress(DeadEnd):
                self.rows += task.result()[1]

    def _ask(
        self, delegation: Delegation, server: Name, name: Name, kind: str
    ) -> tuple[DnsReply | None, list[DnsRecord]]:
        """The first answer or referral from one of the server's addresses, and the failures."""
        zone, failures = delegation.zone, []

        def failure(error: object, reply: DnsReply | None = None, ip: str | None = None) -> None:
            where = {"server": ip, "server_name": text_of(server), "zone": text_of(zone)}
            failures.append(row(text_of(name), kind, reply, named=True, error=str(error), **where))

        try:
            ips = self._addresses(delegation, server)
        except LookupFailed as error:
            failure(error)
            return None, failures
        for ip in ips[:MAX_ADDRESSES_A_SERVER]:
            self._count_a_query()
            try:
                authority = self._servers.authority(ip)
                reply = ask_in_turn([authority], Question(name, kind, recurse=False), self._run)
            except (Refused, InvalidInput) as error:
                self._run.mark_partial(f"A server of {text_of(zone)} was not asked. {error}")
                failure("not asked, as the policy refuses it", ip=ip)
            except Unanswered as error:
                failure(f"lame: {error}" if error.reply else error, error.reply, ip)
            else:
                if "aa" in reply.flags or _referral(reply, zone, name):
                    return reply, failures
                how = "answers from a cache" if "ra" in reply.flags else "does not refer downwards"
                failure(f"lame: {ip} has no authority for {text_of(zone)}, and {how}", reply)
        return None, failures

    def _addresses(self, delegation: Delegation, server: Name) -> list[str]:
        if glue := list(filter(self._servers.has_family_of, delegation.glue[server])):
            return glue
        if server in self._pending or len(self._pending) == MAX_GLUELESS_DEPTH:
            raise LookupFailed(f"the delegations loop at {text_of(server)}")
        version, why = self._run.policy.ip_version, None
        kinds = [kind for kind, family in ADDRESS_TYPES.items() if version in (None, family)]
        if not server.is_subdomain(delegation.zone) and delegation.zone != dns.name.root:
            for kind in kinds:
                self._count_a_query()
                pending = [*self._pending, server]
                walk = DelegationWalk(self._servers, self._request, self._run, self, pending)
                try:
                    return [record.address for record in walk.resolve(server, kind)]
                except DeadEnd as end:
                    why = why or end
        # The resolver alone can name a root's address, and may know a private name.
        for kind in () if self._pending and delegation.zone != dns.name.root else kinds:
            with suppress(Unanswered):
                reply = ask_in_turn(self._resolvers, Question(server, kind), self._run)
                for rrset in reply.message.answer:
                    if dns.rdatatype.to_text(rrset.rdtype) == kind:
                        return [record.address for record in rrset]
        family = f"IPv{version} " if version else ""
        lacking = f"{text_of(server)} has no {family}glue, and no address was found"
        raise LookupFailed(f"{lacking}: {why}" if why else lacking)

    def _count_a_query(self) -> None:
        if self._run.stopped or next(self._queries, None) is None:
            raise DeadEnd(f"it reached the limit of {MAX_QUERIES} queries")

    def _record(
        self,
        rrsets: Sequence[RRset],
        reply: DnsReply,
        zone: Name,
        server: Name | None,
        asked: tuple[Name, str] | None = None,
    ) -> None:
        named = bool(server or self._servers.named)
        rows = records_of(rrsets, reply, named=named, as_dig=bool(self._request.style))
        if asked and not rows:
            rows = [row(text_of(asked[0]), asked[1], reply, named=named)]
        server_name = text_of(server) if server else None
        self.rows += [
            replace(record, zone=text_of(zone), server_name=server_name)
            for record in sorted(rows, key=lambda record: record.value)
        ]


def _owned(rrsets: Sequence[RRset], name: Name, kind: str) -> list[RRset]:
    rdtype = dns.rdatatype.from_text(kind)
    return [
        rrset for rrset in rrsets if (rrset.name, rrset.rdtype, rrset.rdclass) == (name, rdtype, 1)
    ]


def _referral(reply: DnsReply, zone: Name, name: Name) -> RRset | None:
    """The servers of a zone below this one that holds the name."""
    message = reply.message
    is_denial = any(rrset.rdtype == dns.rdatatype.SOA for rrset in message.authority)
    if message.answer or is_denial or reply.rcode != "NOERROR":
        return None
    for rrset in message.authority:
        is_below = len(rrset.name) > len(zone) and name.is_subdomain(rrset.name)
        if rrset.rdtype == dns.rdatatype.NS and is_below:
            return rrset
    return None


def _delegation(servers: RRset, reply: DnsReply, parent: Name) -> Delegation:
    """Glue counts only for names within the parent's own zone. Servers that have it come first."""
    glue = {
        name: [
            record.address
            for kind in ADDRESS_TYPES
            for rrset in _owned(reply.message.additional, name, kind)
            for record in rrset
            if name.is_subdomain(parent)
        ]
        for name in {record.target for record in servers}
    }
    ordered = sorted(glue, key=lambda name: (not glue[name], name))[:MAX_SERVERS_A_ZONE]
    return Delegation(servers.name, {name: glue[name] for name in ordered})
