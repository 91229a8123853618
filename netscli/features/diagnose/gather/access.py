"""Gathering evidence for a destination as a program reaches it: by its proxy or hosts entry."""

from functools import partial

from msgspec.structs import replace

from netscli.core.debug_log import DebugLog
from netscli.core.errors import LookupFailed, NotLocal
from netscli.core.policy import Policy, Target
from netscli.core.run import Run
from netscli.core.system import hosts_file, interfaces
from netscli.core.system.proxy import DEFAULT_PORTS, Proxy, proxy_for, why_untested
from netscli.core.targets import parse_host
from netscli.core.threads import Task
from netscli.features.diagnose.destination import Destination
from netscli.features.diagnose.evidence.host import Evidence
from netscli.features.diagnose.evidence.path import Reachability
from netscli.features.diagnose.evidence.service import ServiceEvidence
from netscli.features.diagnose.gather.child_run import ChildRun
from netscli.features.diagnose.gather.investigation import Investigation
from netscli.features.diagnose.gather.name.ip_version import is_of_version
from netscli.features.diagnose.gather.path.reachability import reach
from netscli.features.diagnose.gather.path.route import route_for
from netscli.features.diagnose.gather.service.tcp_service import probe_tcp_service
from netscli.features.diagnose.rules.verdict import fails

log = DebugLog(__name__)


def investigate(destination: Destination, investigation: Investigation) -> Evidence:
    run, url = investigation.run, destination.url
    evidence = Evidence(destination=destination)
    evidence.why_proxy_untested = why_untested(url.scheme, url.host, url.port) if url else None
    if url and (proxy := proxy_for(url.scheme, url.host, url.port)):
        log.debug("programs reach %s through the proxy %s", destination.label, proxy)
        _via_proxy(evidence, proxy, investigation)
        return evidence
    evidence.given_addresses = investigation.options.addresses_for(destination)
    if destination.is_name and "localhost" not in destination.host and not evidence.given_addresses:
        entries = hosts_file.entries(destination.host)
        evidence.hosts_entry = next((line for line in entries if is_of_version(line.ip, run)), None)
    try:
        investigation.gather(evidence, run, targets=_given_targets(evidence, run))
    except NotLocal as refusal:
        log.debug("the policy refuses %s, so testing only this side", refusal.address)
        _local_side(evidence, refusal, run)
        return evidence
    if evidence.hosts_entry and fails(evidence):
        # This loads dnspython, which a healthy target does not need.
        from netscli.features.diagnose.gather.name.hosts_override import addresses_by_dns

        if targets := addresses_by_dns(destination.host, run):
            evidence.by_dns = investigation.cross_check(destination, targets)
    return evidence


def _given_targets(evidence: Evidence, run: Run) -> list[Target]:
    """Approved as addresses: a name that the policy allows lends them nothing."""
    name, given = evidence.destination.host, evidence.given_addresses
    if given and run.policy.deny.has_name(name):
        run.policy.host(name, run)  # Raises, with no lookup.
    usable = [ip for ip in given if is_of_version(ip, run)] or given
    return [replace(run.policy.host(ip, run), name=name) for ip in usable]


def _local_side(evidence: Evidence, refusal: NotLocal, run: Run) -> None:
    """The route, the gateway and the resolvers. The target gets no packet."""
    from netscli.features.diagnose.gather.name.resolver_survey import survey_resolvers

    evidence.refusal = str(refusal)
    surveying = Task(partial(survey_resolvers, run, names=_names(evidence.destination)))
    contact = evidence.reachability = Reachability(
        ip=refusal.address, port=evidence.destination.port
    )
    # Only looked up in the routing table.
    egress = route_for(Policy().configured(refusal.address, run), contact, interfaces.adapters())
    if egress and egress.gateway and egress.carrier == "up":
        gateway = reach(run.policy.configured(egress.gateway, run), None, run)
        if hop := gateway.next_hop:
            contact.next_hop = replace(hop, probes=gateway.probes)
    evidence.resolvers = surveying.result()


def _names(destination: Destination) -> list[str]:
    return [destination.host] if destination.is_name and "." in destination.host else []


def _via_proxy(evidence: Evidence, proxy: Proxy, investigation: Investigation) -> None:
    destination, run = evidence.destination, investigation.run
    evidence.proxy, origin = proxy, None
    try:
        origin = _approved_origin(destination, run)
        evidence.is_pinned = origin != destination.host
        if run.policy.ip_version and destination.is_name and not evidence.is_pinned:
            run.warn(f"The proxy resolves {origin}, and may use either version of IP to reach it.")
    except NotLocal as refusal:
        evidence.refusal = str(refusal)
    except LookupFailed:
        evidence.refusal = (
            f"Only the proxy can resolve {destination.host}, so the policy cannot judge it."
        )
    if not proxy.host or proxy.scheme not in DEFAULT_PORTS:
        return

    def probe_service(target: Target) -> ServiceEvidence:
        if not origin:
            return ServiceEvidence(why_untested="the policy keeps us from the target")
        client = investigation.client(destination, target, proxy.port, run)
        return probe_tcp_service(replace(client, proxy=proxy, origin=origin))

    # The operator chose the proxy, so it is no target.
    to_proxy = Destination(str(proxy), proxy.host, bool(parse_host(proxy.host).name), proxy.port)
    evidence.to_proxy = investigation.gather(
        Evidence(destination=to_proxy), ChildRun(run, policy=Policy()), probe_service=probe_service
    )
    evidence.service = evidence.to_proxy.service
    if origin and fails(evidence):
        evidence.direct = investigation.cross_check(destination)


def _approved_origin(destination: Destination, run: Run) -> str:
    """What the proxy is asked for. Under a policy that is an address, as names can change."""
    policy = run.policy
    is_allowed = not policy.local_only or policy.allow.has_name(destination.host)
    if is_allowed and not (policy.deny.spans or policy.deny.names):
        return destination.host
    return policy.host(destination.host, run).ip
