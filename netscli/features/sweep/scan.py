"""A sweep: discovery, then a port scan of every host found."""

from collections.abc import Mapping, Sequence
from functools import partial

from netscli.core.errors import Refused
from netscli.core.policy import MAX_HOSTS_TIMES_PORTS
from netscli.core.ports import PortList, Protocol
from netscli.core.results import Outcome, SweptHost
from netscli.core.run import DEFAULT_CONCURRENCY, Run
from netscli.core.scanners.discovery.discover import find_hosts, load_for_results
from netscli.core.scanners.discovery.host_search import FoundHost
from netscli.core.scanners.middlebox import Controls
from netscli.core.scanners.port_scan import survey_protocols
from netscli.core.scanners.port_survey import PortSurvey, by_host, total_counts
from netscli.core.scanners.ports.port_plan import PortPlan, choose_ports
from netscli.core.scanners.scan_coverage import ScanCoverage
from netscli.features.sweep.early_scan import EarlyScan


def sweep(
    targets: Sequence[str],
    run: Run,
    *,
    ports: PortList | None = None,
    wait_for_names: bool = False,
    identify: bool = True,
    coverage: ScanCoverage | None = None,
) -> Outcome[list[SweptHost]]:
    approved = run.policy.targets(targets, run, searching=True)
    plans = choose_ports(approved.hosts, ports, run)
    per_host = sum(len(plan.usual) for plan in plans.values())
    coverage = coverage or ScanCoverage()
    scan_ports = partial(_scan_ports, plans, coverage, identify)
    # Name queries would use up the ICMP errors that a UDP scan needs. Whoever lowers the
    # concurrency wants no probes on top of it.
    overlaps = "udp" not in plans and run.max_concurrency >= DEFAULT_CONCURRENCY
    with EarlyScan(scan_ports, run) as early:
        with run.phase(0, 0.4):
            found = find_hosts(
                approved,
                run,
                coverage,
                wait_for_names=wait_for_names,
                on_likely_hosts=early.expect if overlaps else None,
            )
        hosts = found.hosts
        if not hosts:
            return run.finish([], **found.counts)
        if len(hosts) * per_host > MAX_HOSTS_TIMES_PORTS:  # A prefix is not counted earlier.
            raise Refused(
                f"The {len(hosts):,} hosts found, with {per_host:,} ports each, exceed the "
                f"limit of {MAX_HOSTS_TIMES_PORTS:,} probes. No port was scanned. Use fewer ports."
            )
        load_for_results(coverage)
        with run.phase(0.4, 1):
            surveys = early.result(hosts)
    rows = []
    for host, parts in zip(hosts, by_host(surveys).values(), strict=True):
        open_ports = [port for survey, scan in parts for port in survey.open_rows(scan)]
        rows.append(SweptHost(found.row(host, open_ports), open_ports))
    coverage.hosts = [row.host for row in rows]
    coverage.add(surveys)
    return run.finish(rows, **found.counts, **total_counts(surveys))


def _scan_ports(
    plans: Mapping[Protocol, PortPlan],
    coverage: ScanCoverage,
    identify: bool,
    hosts: Sequence[FoundHost],
    run: Run,
) -> list[PortSurvey]:
    listed = {host.target.label for host in hosts}
    return survey_protocols(
        [host.target for host in hosts],
        plans,
        run,
        identify=identify,
        round_trips_s={host.target.label: host.rtt_s for host in hosts},
        controls=Controls(
            hosts={host.target.label for host in hosts if host.confirmed},
            vacant=[target for target in coverage.searched if target.label not in listed],
        ),
    )
