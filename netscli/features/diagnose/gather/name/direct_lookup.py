"""Asking the DNS servers, and mDNS, what the system's lookup of a name must have met."""

import os
import time
from contextlib import suppress
from functools import partial
from typing import Self

from msgspec.structs import replace

from netscli.core import clock
from netscli.core.address_rules import TargetList
from netscli.core.errors import InvalidInput, Refused
from netscli.core.policy import Target
from netscli.core.protocols.dns import nameserver_targets, servers_by_name
from netscli.core.run import TICK_S, Run
from netscli.core.system import backend, interfaces, routes
from netscli.core.targets import parse_host
from netscli.core.threads import Task
from netscli.features.diagnose.evidence.name import DnsResponse, NameResolution, ResolverEvidence
from netscli.features.diagnose.evidence.path import Reachability
from netscli.features.diagnose.gather.name.dns_queries import (
    DnsQueries,
    address_questions,
    configured_servers,
    distinct_servers,
    liveness_questions,
    reverse_questions,
    servers_answering_tcp,
)
from netscli.features.diagnose.gather.name.ip_version import first_record_type, is_of_version
from netscli.features.diagnose.gather.name.mdns_lookup import mdns_addresses
from netscli.features.diagnose.gather.path.reachability import reach
from netscli.features.diagnose.rules.dns.responses import address_responses, is_mdns_name

MAX_CANDIDATES, MAX_GUESSED_DOMAINS = 8, 3
# Our questions leave up to half a second after the system's, so their answers may come after its.
LAG_S = 0.8
SILENCE_S = 3.0  # The least that a server is given, if the system's lookup failed.
PROBE_SERVER_AFTER_S = 1.5
GUESS_WAIT_S = 0.7


class DirectLookup:
    """Starts at once, beside the system's lookup."""

    def __init__(self, name: str, run: Run, wait_s: float) -> None:
        self._name, self._run, self._started_at = name, run, clock.monotonic()
        self._settings = settings = backend.settings.resolvers()
        order = settings.search_order(name)
        self._candidates = [
            full for at, full in enumerate(order) if at < MAX_CANDIDATES or full == name
        ]
        usual = configured_servers(run, settings)
        by_name = servers_by_name(self._candidates, settings, usual, run)
        self._servers = distinct_servers(by_name)
        questions = address_questions(self._candidates, settings, run.policy.ip_version)
        ask = partial(DnsQueries, run=run, wait_s=wait_s, options=settings.options)
        self._queries = ask(questions, by_name, explained=True)
        self._liveness = ask(liveness_questions(numeric=run.numeric), self._servers)
        self._is_closed = False
        self._server_contact = Task(self._reach_silent_server)
        self._mdns = Task(self._ask_mdns) if is_mdns_name(name) else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._is_closed = True
        self._queries.end_within(0)
        self._liveness.end_within(0)

    def add_evidence(self, resolution: NameResolution, *, resolved: bool) -> None:
        """Call it when the system's lookup has ended, or has been given up on."""
        silence_left_s = 0 if resolved else self._started_at + SILENCE_S - clock.monotonic()
        for queries in (self._queries, self._liveness):
            queries.end_within(max(LAG_S, silence_left_s))
        found = ResolverEvidence(settings=self._settings, responses=self._queries.responses())
        if len(found.heard) == len(self._servers):
            self._liveness.end_within(0)
        found.liveness_responses = self._liveness.responses()
        resolution.resolvers = found
        if resolved or resolution.blocking_addresses:
            return
        if self._mdns:
            resolution.mdns_addresses = self._mdns.result()
        if any(response.answers for response in found.responses):
            return
        surplus = nameserver_targets(self._settings.surplus_nameservers, self._run)
        questions = [(full, first_record_type(self._run)) for full in self._candidates]
        asking_surplus = DnsQueries(questions, surplus[:3], self._run, GUESS_WAIT_S)
        if found.heard:
            resolution.unsearched = None if self._run.numeric else self._in_an_unsearched_domain()
        elif any(response.outcome != "forbidden" for response in found.responses):
            found.answering_over_tcp = servers_answering_tcp(self._servers, self._run)
            found.server_contact = self._server_contact.result()
            found.first_is_gateway = found.servers[0] in routes.default_gateways()
        resolution.surplus = asking_surplus.responses()

    def targets(self, resolution: NameResolution) -> list[Target]:
        """The addresses that the system is still waiting for, as far as the policy allows them."""
        if not resolution.resolvers or not (answers := address_responses(resolution.resolvers)):
            return []
        if any(response.is_blocked for response in answers):
            return []
        ips = [ip for response in answers for ip in response.answers]
        policy = self._run.policy
        if policy.deny.names:  # Only the system's lookup says which addresses those stand for.
            return []
        if policy.allow.has_name(self._name):
            policy = replace(policy, allow=TargetList.parse(ips))
        targets = list[Target]()
        for ip in ips:
            try:
                targets.append(replace(policy.host(ip, self._run), name=self._name))
            except (Refused, InvalidInput) as error:
                if not targets:
                    raise
                self._run.warn(f"One address was left out. {error}")
        return targets

    def _reach_silent_server(self) -> Reachability | None:
        """Begun while the questions still wait, since a dead gateway takes seconds to prove."""
        until = self._started_at + PROBE_SERVER_AFTER_S
        while clock.monotonic() < until and not (
            self._queries.are_done and self._liveness.are_done
        ):
            time.sleep(TICK_S)
        so_far = (*self._queries.so_far(), *self._liveness.so_far())
        if self._is_closed or any(
            response.is_heard or response.outcome == "forbidden" for response in so_far
        ):
            return None
        split = [server for rule in self._settings.split for server in rule.nameservers]
        listed = [
            server
            for server in self._servers
            if server.label in (*self._settings.nameservers, *split)
        ]
        return reach(listed[0], None, self._run) if listed else None

    def _in_an_unsearched_domain(self) -> DnsResponse | None:
        """Tries a short name in the domains that the nearest hosts' reverse records show."""
        if self._name.count(".") > 1 or self._name.endswith(".") or self._mdns:
            return None
        ask = partial(DnsQueries, servers=self._servers, run=self._run, wait_s=GUESS_WAIT_S)
        own = [str(address.ip) for adapter in interfaces.adapters() for address in adapter.ipv4]
        near = [*sorted(routes.default_gateways()), *self._settings.nameservers, *own]
        domains: dict[str, None] = {}
        for response in ask(reverse_questions(near)).responses():
            for host in response.answers:
                with suppress(InvalidInput):
                    domain = host.rstrip(".").partition(".")[2]
                    if domain and domain not in self._settings.search:
                        parse_host(f"{self._name}.{domain}")
                        parse_host(f"{'0' * 12}.{domain}")
                        domains[domain] = None
        control = os.urandom(6).hex()  # A wildcard would answer for any name.
        for domain in list(domains)[:MAX_GUESSED_DOMAINS]:
            questions = [
                (f"{label}.{domain}", first_record_type(self._run))
                for label in (self._name, control)
            ]
            known = [response for response in ask(questions).responses() if response.answers]
            if known and not known[-1].name.startswith(control):
                return known[0]
        return None

    def _ask_mdns(self) -> list[str] | None:
        found = mdns_addresses(self._name, self._run, lambda: self._run.stopped or self._is_closed)
        return found and [ip for ip in found if is_of_version(ip, self._run)]
