"""A sweep: discovery, then a port scan of every host found."""

from collections.abc import Sequence

from netscli.core.errors import Refused
from netscli.core.policy import MAX_HOSTS_TIMES_PORTS
from netscli.core.ports import PortList
from netscli.core.results import Outcome, SweptHost
from netscli.core.run import Run
from netscli.core.scanners.discovery.discover import find_hosts
from netscli.core.scanners.middlebox import Controls
from netscli.core.scanners.port_scan import survey_protocols
from netscli.core.scanners.port_survey import by_host, total_counts
from netscli.core.scanners.ports.port_plan import choose_ports
from netscli.core.scanners.scan_coverage import ScanCoverage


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
    with run.phase(0, 0.4):
        found = find_hosts(approved, run, coverage, wait_for_names=wait_for_names)
    hosts = found.hosts
    if not hosts:
        return run.finish([], **found.counts)
    if len(hosts) * per_host > MAX_HOSTS_TIMES_PORTS:  # A prefix is not counted earlier.
        raise Refused(
            f"The {len(hosts):,} hosts found, with {per_host:,} ports each, exceed the "
            f"limit of {MAX_HOSTS_TIMES_PORTS:,} probes. No port was scanned. Use fewer ports."
        )
    listed = {host.target.label for host in hosts}
    controls = Controls(
        hosts={host.target.label for host in hosts if host.confirmed},
        vacant=[target for target in coverage.searched if target.label not in listed],
    )
    with run.phase(0.4, 1):
        surveys = survey_protocols(
            [host.target for host in hosts],
            plans,
            run,
            identify=identify,
            round_trips_s={host.target.label: host.rtt_s for host in hosts},
            controls=controls,
        )
    rows = []
    for host, parts in zip(hosts, by_host(surveys).values(), strict=True):
        open_ports = [port for survey, scan in parts for port in survey.open_rows(scan)]
        rows.append(SweptHost(found.row(host, open_ports), open_ports))
    coverage.hosts = [row.host for row in rows]
    coverage.add(surveys)
    return run.finish(rows, **found.counts, **total_counts(surveys))
