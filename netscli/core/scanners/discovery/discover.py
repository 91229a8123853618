"""Discovery: the hosts in a range, with their MACs, makers, names and kinds."""

from collections.abc import Callable, Sequence

from msgspec import Struct

from netscli.core.debug_log import DebugLog
from netscli.core.events import HostAnswered, HostsDescribed
from netscli.core.policy import TargetSet
from netscli.core.results import Host, Outcome, Port, milliseconds
from netscli.core.run import Run
from netscli.core.scanners.discovery.gateways import known_gateways
from netscli.core.scanners.discovery.host_search import FoundHost, HostSearch, in_address_order
from netscli.core.scanners.discovery.names import NameFinder
from netscli.core.scanners.discovery.segments import partition
from netscli.core.scanners.hosts.host_sweep import AnswerListener, SweepResult
from netscli.core.scanners.link_watch import LinkWatch
from netscli.core.scanners.scan_coverage import ScanCoverage
from netscli.core.system import backend, interfaces
from netscli.core.text import counted

log = DebugLog(__name__)


class DiscoveredHosts(Struct):
    """The hosts found. Their rows are built later, since open ports help to tell a kind."""

    hosts: list[FoundHost]
    names: NameFinder
    shared_macs: set[str]
    gateways: set[str]
    counts: dict[str, int]

    def row(self, host: FoundHost, open_ports: Sequence[Port] = ()) -> Host:
        from netscli.core.scanners.discovery.describe import describe  # After the first probes.

        target, mac = host.target, host.mac
        shares_mac = mac in self.shared_macs
        return Host(
            ip=target.label,
            rtt_ms=milliseconds(host.rtt_s),
            found_by="neighbor" if host.evidence == ["neighbor"] else "probe",
            confirmed=host.confirmed,
            evidence=host.evidence,
            shares_mac=shares_mac,
            is_self="self" in host.evidence,
            **describe(target, mac, self.names, self.gateways, open_ports, shares_mac=shares_mac),
        )


def discover(
    targets: Sequence[str],
    run: Run,
    *,
    wait_for_names: bool = False,
    coverage: ScanCoverage | None = None,
    emit_hosts: bool = False,
) -> Outcome[list[Host]]:
    approved = run.policy.targets(targets, run, searching=True)
    coverage = coverage or ScanCoverage()
    on_answer = _emitting_once(run) if emit_hosts else None
    found = find_hosts(approved, run, coverage, wait_for_names=wait_for_names, on_answer=on_answer)
    coverage.hosts = rows = [found.row(host) for host in found.hosts]
    if emit_hosts:
        run.emit(HostsDescribed(rows))
    return run.finish(rows, **found.counts)


def _emitting_once(run: Run) -> AnswerListener:
    """A host may answer ARP, and then ping, and then TCP."""
    emitted: set[str] = set()

    def on_answer(label: str, mac: str | None) -> None:
        if label not in emitted:
            emitted.add(label)
            run.emit(HostAnswered(label, mac))

    return on_answer


def load_for_results(coverage: ScanCoverage) -> None:
    """Load the rules and the history while there is waiting to do, so that it costs no time."""
    from netscli.core.identify import kinds

    kinds.load()
    coverage.on_idle()


def find_hosts(
    approved: TargetSet,
    run: Run,
    coverage: ScanCoverage,
    *,
    wait_for_names: bool,
    on_answer: AnswerListener | None = None,
    on_likely_hosts: Callable[[list[FoundHost]], None] | None = None,
) -> DiscoveredHosts:
    """`on_likely_hosts` is told of them once a wired link has been asked, and only waiting is left.

    It is told of none whenever there turns out to be more to send.
    """
    coverage.searched, coverage.prefixes = approved.hosts, approved.prefixes
    adapters = interfaces.adapters()
    own, segments, routed = partition(approved.hosts, adapters)
    used = [segment.adapter for segment in segments] + [
        prefix.link.adapter for prefix in approved.prefixes
    ]
    log.debug("%d own addresses, %d subnets, %d routed", len(own), len(segments), len(routed))
    links = run.policy.links(list({adapter.name: adapter for adapter in used}.values()))
    ipv6 = bool(approved.prefixes) or any(segment.own.version == 6 for segment in segments)
    targets = {target.label: target for target in approved.hosts}
    is_one_link = len(segments) == 1 and not routed and not approved.prefixes
    is_one_wired_link = is_one_link and not backend.tables.is_wireless(used[0].name)
    with LinkWatch(adapters) as watch, NameFinder(links, run, ipv6=ipv6) as names:
        watch.add(routed)
        for segment in segments:
            watch.add_on_link(segment.adapter.name, str(segment.own.network), segment.targets)
        for prefix in approved.prefixes:
            watch.add_on_link(prefix.link.adapter.name, prefix.label, ())
        cut_off = watch.cut_off()
        routed = [target for target in routed if target.label not in cut_off]

        def while_listening(sweep: SweepResult, idle: bool) -> None:
            names.ask(targets[label] for label in (*search.hosts, *sweep.replies))
            if sweep.unreadable:
                names.browse()
            likely = []
            if on_likely_hosts and is_one_wired_link:
                on_likely_hosts(likely := search.likely_hosts(segments[0], sweep) if idle else [])
            if idle and not likely:  # Else it would inflate the round trips of the caller's probes.
                load_for_results(coverage)

        search = HostSearch(own, run, while_listening, on_answer)
        multicast_share = 0.4 if approved.prefixes else 0
        with run.phase(0, multicast_share):
            for prefix in approved.prefixes:
                from netscli.core.scanners.discovery.ipv6_candidates import find_candidates

                names.browse()
                candidates = find_candidates(prefix, names, run)
                new = [target for target in candidates if target.label not in targets]
                targets |= {target.label: target for target in new}
                segments.append(search.add_prefix(prefix, candidates, new))
        with run.phase(multicast_share, 1):
            search.probe([segment for segment in segments if segment.targets], routed)
        if search.unresolved:
            search.credit_announcements(names.protocols_heard_from)
        coverage.link_failed, failures = watch.spoils_the_scan(), watch.failures()
        untested = set()
        for cause, behind in failures.items():
            silent = {target.label for target in behind} - search.hosts.keys()
            missing = counted(len(silent), "address") if silent else f"all of {approved.label}"
            run.mark_partial(f"Could not test {missing}: {cause}.")
            untested |= silent
        search.report(approved.label, len(targets), untested)
        names.ask(host.target for host in search.hosts.values())
        gateways = known_gateways(ipv6=ipv6)
        names.wait(patient=wait_for_names)
    if (
        search.blocking_errors()
    ):  # Routers ration their errors, so any routed address may be affected.
        untested |= {target.label for target in routed} - search.hosts.keys()
    if untested:
        coverage.searched = [target for target in approved.hosts if target.label not in untested]
    unheard = (target.ip for target in routed if target.label not in search.hosts)
    for warning in interfaces.down_links(unheard):
        run.mark_partial(warning)
    found = in_address_order(search.hosts.values())
    counts = {
        "addresses": len(targets),
        "hosts": len(found),
        "unconfirmed": sum(not host.confirmed for host in found),
    }
    if approved.prefixes:
        counts["prefixes"] = len(approved.prefixes)
    return DiscoveredHosts(found, names, search.shared_macs(), gateways, counts)
