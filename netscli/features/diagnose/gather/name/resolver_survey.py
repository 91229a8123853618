"""Testing this machine's DNS servers with questions about local names."""

from collections.abc import Sequence
from functools import partial

from netscli.core.policy import Target
from netscli.core.protocols.dns import servers_by_name
from netscli.core.run import Run
from netscli.core.system import backend
from netscli.core.system.resolver_settings import ResolverSettings
from netscli.features.diagnose.evidence.name import ResolverEvidence
from netscli.features.diagnose.gather.name.dns_queries import (
    DnsQueries,
    address_questions,
    configured_servers,
    distinct_servers,
    liveness_questions,
    local_names,
    servers_answering_tcp,
)
from netscli.features.diagnose.rules.dns.responses import is_slow

SYSTEM_TIMEOUT_S = 5.0  # What the C library gives a server.
STRAGGLER_WAIT_S = 0.3


def survey_resolvers(run: Run, *, names: Sequence[str] = ()) -> ResolverEvidence:
    """Tries the system's servers on local names, and on `names`.

    `server_faults` and `judge_resolvers` say what it means.
    """
    settings = backend.settings.resolvers()
    return _survey(configured_servers(run, settings), settings, names, run)


def survey_other_servers(servers: Sequence[Target], run: Run) -> ResolverEvidence:
    """Servers that this machine does not use, and so are asked nothing of its search domains."""
    settings = ResolverSettings(nameservers=tuple(server.label for server in servers))
    return _survey(servers, settings, (), run)


def _survey(
    servers: Sequence[Target], settings: ResolverSettings, names: Sequence[str], run: Run
) -> ResolverEvidence:
    names = [*local_names(settings), *names]
    if all(map(settings.split_for, names)):  # The usual servers are owed a question too.
        names = ["localhost", *names]
    by_name = servers_by_name(names, settings, servers, run)
    questions, servers = address_questions(names, settings), distinct_servers(by_name)
    ask = partial(DnsQueries, run=run, wait_s=SYSTEM_TIMEOUT_S, options=settings.options)
    liveness = ask(liveness_questions(numeric=run.numeric), servers)
    found = ResolverEvidence(settings=settings)
    found.responses = ask(questions, by_name, explained=True).responses()
    if len(found.heard) == len(servers):
        liveness.end_within(STRAGGLER_WAIT_S)
    found.liveness_responses = liveness.responses()
    # Once may be a cold cache or a lost packet.
    late = [response for response in found.responses if response.is_heard and is_slow(response)]
    repeats = {
        response: ask([(response.name, response.record_type)], [server], explained=True)
        for response in late
        for server in servers
        if server.label == response.server
    }
    found.responses = [
        repeats[response].responses()[0] if response in repeats else response
        for response in found.responses
    ]
    if not found.heard:
        found.answering_over_tcp = servers_answering_tcp(servers, run)
    return found
