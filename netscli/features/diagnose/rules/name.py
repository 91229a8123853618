"""Whether the name resolves, and promptly."""

from msgspec.structs import replace

from netscli.core.system.resolver_settings import NSSWITCH_CONF, ResolverSettings
from netscli.core.text import some_of
from netscli.features.diagnose.evidence.host import Evidence
from netscli.features.diagnose.evidence.name import DnsResponse, NameResolution, ResolverEvidence
from netscli.features.diagnose.rules.assessment import Assessment, failed, passed, untested
from netscli.features.diagnose.rules.dns.delay import lookup_delay
from netscli.features.diagnose.rules.dns.fault import DnsFault, failure_fault
from netscli.features.diagnose.rules.dns.nsswitch import nsswitch_fault, source_that_ends_lookups
from netscli.features.diagnose.rules.dns.responses import (
    accepted_responses,
    address_responses,
    describe_responses,
    is_loopback,
    is_mdns_name,
)
from netscli.features.diagnose.rules.dns.servers import no_server_answers, split_dns_fault
from netscli.features.diagnose.rules.next_hop import judge_next_hop
from netscli.features.diagnose.rules.route import judge_route

SLOW_WITHOUT_A_REASON_S = 2.0  # A cold cache may take a second.
# Developers point names with one of these labels at their own machine.
LOOPBACK_LABELS = ("local", "lvh", "127")


def assess_name(evidence: Evidence) -> Assessment:
    resolution, host = evidence.resolution, evidence.destination.host
    if given := evidence.given_addresses:
        return untested(
            f"--resolve gives {some_of(given)}",
            f"The address of {host} came from --resolve, so DNS was not tested.",
        )
    if not resolution:
        return untested("an address was given")
    if not (found := resolution.resolvers):
        return _loopback(evidence, resolution) or passed(
            f"{host} is {some_of(resolution.addresses)}"
        )
    if resolution.addresses:
        return _loopback(evidence, resolution) or _slow(host, resolution, found)
    fault = (
        _blocked(host, resolution, found)
        or _mdns(host, resolution, found)
        or _settings(host, resolution, found)
        or _known_to_dns(host, resolution, found)
        or _no_response(evidence, found)
        or _unknown_to_dns(host, found)
    )
    if fault.cause == "dns_no_such_name" and resolution.other_version:
        return _only_the_other_version(host, resolution, fault)
    return fault


def _only_the_other_version(host: str, resolution: NameResolution, fault: Assessment) -> Assessment:
    version, others = resolution.ip_version, some_of(resolution.other_version)
    return replace(
        fault,
        summary=f"{host} has no IPv{version} address, only {others}.",
        next_step=f"Add an {'AAAA' if version == 6 else 'A'} record, or leave out -{version}.",
    )


def _slow(host: str, resolution: NameResolution, found: ResolverEvidence) -> Assessment:
    addresses = resolution.addresses or [
        ip for response in address_responses(found) for ip in response.answers
    ]
    seen = f"{host} is {some_of(addresses)}"
    took = f"Resolving {host} took {resolution.took_s:.1f} s."
    if resolution.gave_up:
        took = f"The system had not resolved {host} after {resolution.took_s:.1f} s."
    elif not resolution.addresses:
        took = f"The system gave up on {host} after {resolution.took_s:.1f} s."
    if fault := lookup_delay(found):
        summary = f"{took} {fault.summary}"
        return failed("dns_slow", f"{seen}; {fault.evidence}", summary, fault.next_step)
    if resolution.took_s < SLOW_WITHOUT_A_REASON_S:
        return passed(seen, took)
    sources = " ".join(found.settings.hosts_sources or ())
    other_sources = f"Check the other sources of names{f' (hosts: {sources})' if sources else ''}."
    seen = f"{seen}; {describe_responses(address_responses(found) or found.responses)}"
    if not found.heard:
        fault = no_server_answers(found)
        return failed("dns_slow", seen, f"{took} {fault.summary}", fault.next_step)
    option = (
        "Some firewalls drop one of two questions sent together: try the option "
        "single-request-reopen. "
    ) * bool(found.settings.path)
    return failed(
        "dns_slow",
        seen,
        f"{took} Asked directly, the DNS servers answer promptly.",
        f"If it happens again, look for lost packets on the way to them. {option}{other_sources}",
    )


def _loopback(evidence: Evidence, resolution: NameResolution) -> Assessment | None:
    """Some filters block a name with 127.0.0.1."""
    host, contact = evidence.destination.host, evidence.reachability
    labels = host.rstrip(".").split(".")
    if not all(map(is_loopback, resolution.addresses)) or resolution.hosts_file_line:
        return None
    if len(labels) == 1 or any(label.startswith(LOOPBACK_LABELS) for label in labels):
        return None
    seen = f"{host} is {some_of(resolution.addresses)}"
    summary = (
        f"DNS gives {host} the address {resolution.addresses[0]}, which is this machine itself."
    )
    if contact and contact.port and contact.works:
        return passed(seen, summary)
    return failed(
        "dns_error",
        f"{seen}, and is not in the hosts file",
        f"{summary} That is how some filters block a name.",
        "Allow the name in the DNS server's filter, or mend its record. If it is meant to be "
        "this machine, start the service here.",
    )


def _blocked(host: str, resolution: NameResolution, found: ResolverEvidence) -> Assessment | None:
    addresses = some_of(resolution.blocking_addresses)
    if resolution.hosts_file_line:
        return failed(
            "local_config",
            f"{host} is {addresses}, by {resolution.hosts_file_line}",
            f"The hosts file blocks {host}: {resolution.hosts_file_line} gives it {addresses}.",
            "Remove that line, and look for the ad blocker that wrote it.",
        )
    for response in address_responses(found):
        if response.is_blocked:
            return failure_fault(response).as_assessment()
    if not addresses:
        return None
    return failed(
        "dns_error",
        f"the system gives {addresses}; {describe_responses(found.responses)}",
        f"{host} resolves to {addresses}, which is how a DNS filter blocks a name. Asked directly, "
        "the DNS servers do not block it.",
        "Flush this machine's DNS cache, and look for a filter in a VPN or a security program.",
    )


def _mdns(host: str, resolution: NameResolution, found: ResolverEvidence) -> Assessment | None:
    if not is_mdns_name(host) or address_responses(found):
        return None
    sources = found.settings.hosts_sources
    lacks_mdns = sources is not None and not any(
        source.startswith(("mdns", "resolve")) for source in sources
    )
    if addresses := resolution.mdns_addresses:
        lack = f": the hosts line of {NSSWITCH_CONF} has no mDNS source" if lacks_mdns else ""
        turn_on = "Run Avahi with nss-mdns, or turn on MulticastDNS in systemd-resolved."
        if not found.settings.path:  # A desktop, which has its own mDNS client.
            turn_on = "Check that no firewall, VPN or policy turns off the system's mDNS."
        return failed(
            "local_config",
            f"mDNS gives {some_of(addresses)}, and the system's lookup nothing",
            f"{host} is {addresses[0]} by mDNS, but this machine cannot resolve mDNS names{lack}.",
            f"{turn_on} Or use {addresses[0]}.",
        )
    if addresses is None:
        return None
    besides = " Besides, this machine is not set to resolve mDNS names." if lacks_mdns else ""
    return failed(
        "dns_no_such_name",
        "no answer by mDNS; "
        f"{describe_responses(accepted_responses(found, host.removesuffix('.')))}",
        f"No device answers to {host} by mDNS.{besides}",
        "Check the spelling with netscli mdns, and that the device is on and on this link: "
        "mDNS crosses no router.",
    )


def _settings(host: str, resolution: NameResolution, found: ResolverEvidence) -> Assessment | None:
    where, known = found.settings.place, address_responses(found)
    if fault := nsswitch_fault(found.settings):
        seen = f"{fault.evidence}; {describe_responses(known or found.responses)}"
        return replace(fault, evidence=seen).as_assessment()
    source = source_that_ends_lookups(found.settings.hosts_sources or ())
    if known and source and source.startswith("mdns") and host.rstrip(".").endswith(".local"):
        return failed(
            "local_config",
            describe_responses(known),
            f"DNS knows {host}, but {NSSWITCH_CONF} leaves .local names to {source}.",
            f"On its hosts line, put dns before {source}, or remove [NOTFOUND=return].",
        )
    for response in resolution.surplus:
        if response.answers:
            return failed(
                "local_config",
                describe_responses([*accepted_responses(found, response.name), response]),
                f"{response.server} knows {host}, but only the first three nameserver lines of "
                f"{where} are used.",
                f"Move {response.server} to the top of {where}.",
            )
    if unsearched := resolution.unsearched:
        domain = unsearched.name.removeprefix(f"{host}.")
        return failed(
            "local_config",
            f"{describe_responses([unsearched])}; search list: "
            f"{some_of(found.settings.domains) or 'none'}",
            f"{unsearched.name} exists, but {domain} is not a search domain in {where}.",
            f"Add {domain} to the search list, or use the full name.",
        )
    return None


def _known_to_dns(
    host: str, resolution: NameResolution, found: ResolverEvidence
) -> Assessment | None:
    """The system gave no address, though a server that it asks has one."""
    if not (knowing := [response for response in found.responses if response.answers]):
        return None
    if not (known := address_responses(found)):
        first, other = accepted_responses(found, knowing[0].name)[0], knowing[0].server
        if first.is_blocked:
            return failure_fault(first).as_assessment()
        return failed(
            "dns_no_such_name",
            describe_responses([first, knowing[0]]),
            f"{first.server} denies {host}, so {other}, which knows it, is not asked.",
            "Put the DNS server that knows the name first, or give the other one the record.",
        )
    order = found.settings.search_order(host)
    before = [
        response
        for full in order[: order.index(known[0].name)]
        for response in accepted_responses(found, full)
    ]
    # The C library goes on to the next search domain after SERVFAIL, but not after another failure.
    for response in before:
        ends_search = response.is_heard and not response.is_final and response.rcode != "SERVFAIL"
        if ends_search and response.name != host and not resolution.gave_up:
            failure = failure_fault(response).summary
            return failed(
                "dns_error",
                describe_responses([response, *known]),
                f"{failure} That ends the search before {known[0].name}, which exists.",
                "Take that domain off the search list or put it last, or use the full name.",
            )
    for response in found.responses:
        if response.outcome == "truncated" and response.name == known[0].name:
            return failure_fault(response).as_assessment()
    if resolution.gave_up or lookup_delay(found):
        return _slow(host, resolution, found)
    return failed(
        "inconclusive",
        describe_responses(known),
        f"The system did not resolve {host}, though {known[0].server} knows it now.",
        "Try again: the server may fail only at times. Flush this machine's DNS cache, and look "
        "for a VPN that sends the name to another server.",
    )


def _no_response(evidence: Evidence, found: ResolverEvidence) -> Assessment | None:
    split_fault = _split_dns_fault(evidence.destination.host, found)
    if found.heard and not split_fault:
        return None
    fault = split_fault or no_server_answers(found)
    if (server_contact := found.server_contact) and fault.cause != "local_config":
        for under in (
            judge_route(server_contact),
            judge_next_hop(server_contact, is_gateway=found.first_is_gateway),
        ):
            seen = f"{fault.evidence}; {under.evidence}"
            if under.cause == "host_down":
                return failed(
                    fault.cause, seen, f"{fault.summary} {under.summary}", fault.next_step
                )
            if under.cause and under.cause != "inconclusive":
                summary = f"{under.summary} So no DNS server can be asked."
                return failed(under.cause, seen, summary, under.next_step)
    return fault.as_assessment()


def _split_dns_fault(host: str, found: ResolverEvidence) -> DnsFault | None:
    """One server's "no such name" says nothing of a domain whose own servers are silent."""
    for full in _intended_names(host, found.settings):
        own = [response for response in found.responses if response.name == full]
        asked = list(dict.fromkeys(response.server for response in own))
        if not asked or found.heard & set(asked):
            continue
        if split := found.settings.split_for(full):
            return split_dns_fault(split.domain, asked, found)
        if found.heard:
            return no_server_answers(replace(found, responses=own))
    return None


def _unknown_to_dns(host: str, found: ResolverEvidence) -> Assessment:
    meant = [
        response
        for full in _intended_names(host, found.settings)
        for response in accepted_responses(found, full)
    ]
    denied = {response.name for response in meant if response.rcode == "NXDOMAIN"}
    failures = [
        response
        for response in meant
        if response.server in found.heard
        if response.is_blocked or not (response.is_final or response.name in denied)
    ]
    # Many resolvers refuse or fail a name with no dot, which is no fault of theirs.
    is_bare = "." not in host and not found.settings.domains
    is_alive = any(response.is_final for response in found.liveness_responses)
    if is_bare and failures and (is_alive or failures[0].reason == "upstream"):
        failures = [response for response in failures if response.is_blocked]
    if failures:
        failure = min(failures, key=lambda response: not response.is_heard)
        asked = [response for response in found.responses if response.name == failure.name]
        return replace(failure_fault(failure), evidence=describe_responses(asked)).as_assessment()
    return _no_such_name(host, meant, found, is_bare=is_bare)


def _intended_names(host: str, settings: ResolverSettings) -> list[str]:
    """The full names that the user may have meant. A failure of any other says nothing."""
    order = settings.search_order(host)
    if "." not in host:
        return [full for full in order if full != host] or order
    if host.count(".") == 1 and host in order:  # Such as db.prod, under ndots:5.
        return order[: order.index(host) + 1]
    return [host.removesuffix(".")]


def _no_such_name(
    host: str, meant: list[DnsResponse], found: ResolverEvidence, *, is_bare: bool
) -> Assessment:
    summary = f"The name {host} does not exist."
    next_step = "Check the spelling and the search domain, and any VPN that the name belongs to."
    types = sorted({response.record_type for response in meant})
    empty = [
        response
        for response in meant
        if response.rcode == "NOERROR" and response.record_type == types[0]
    ]
    if alias := next((response for response in meant if response.alias_of), None):
        summary = f"{alias.name} is an alias of {alias.alias_of}, which has no address."
        next_step = "Mend or remove that CNAME record."
    elif is_bare:
        summary = f"The name {host} has no address, and there is no search domain to complete it."
        next_step = f"Use the full name, or add a search domain to {found.settings.place}."
    elif empty:
        summary = f"{empty[0].server} gives no {' or '.join(types)} record for {empty[0].name}."
        next_step = (
            "Add the record. If it has one with a private address, allow the domain in the DNS "
            "server's rebinding protection."
        )
    names = dict.fromkeys(response.name for response in found.responses)
    seen = [response for full in names for response in accepted_responses(found, full)]
    return failed("dns_no_such_name", describe_responses(seen), summary, next_step)
