"""What DNS says about a name that the hosts file overrides."""

from contextlib import suppress

from msgspec.structs import replace

from netscli.core.errors import InvalidInput, Refused
from netscli.core.policy import Target
from netscli.core.protocols.dns import servers_by_name
from netscli.core.run import Run
from netscli.core.system import backend, hosts_file
from netscli.features.diagnose.gather.name.dns_queries import DnsQueries, configured_servers
from netscli.features.diagnose.gather.name.ip_version import first_record_type

DNS_WAIT_S = 1.5


def addresses_by_dns(name: str, run: Run) -> list[Target]:
    """Those that DNS gives a name of the hosts file, if the file lists none of them."""
    settings = backend.settings.resolvers()
    names, usual = settings.search_order(name), configured_servers(run, settings)
    servers = servers_by_name(names, settings, usual, run)
    questions = [(full, first_record_type(run)) for full in names]
    responses = DnsQueries(questions, servers, run, DNS_WAIT_S).responses()
    ips = next((response.answers for response in responses if response.answers), ())
    if set(ips) & {entry.ip for entry in hosts_file.entries(name)}:
        return []
    targets = []
    for ip in ips:
        with suppress(Refused, InvalidInput):
            targets.append(replace(run.policy.host(ip, run), name=name))
    return targets
