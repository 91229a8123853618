"""A sweep: discovery, then a port scan of every host found."""

from collections.abc import Sequence

from netscli.core.discovery.discover import find_hosts
from netscli.core.errors import Refused
from netscli.core.models import Outcome, SweptHost
from netscli.core.policy import MAX_HOSTS_TIMES_PORTS
from netscli.core.ports import DEFAULT_TCP_PORTS, PortList
from netscli.core.run import Run
from netscli.core.scan import choose_ports, survey_ports
from netscli.core.trail import Trail


def sweep(
    targets: Sequence[str],
    run: Run,
    *,
    ports: PortList | None = None,
    wait_for_names: bool = False,
    identify: bool = True,
    trail: Trail | None = None,
) -> Outcome[list[SweptHost]]:
    approved = run.policy.targets(targets, run, searching=True)
    chosen = choose_ports(approved.hosts, ports, run)
    if approved.prefixes:
        chosen = sorted({*chosen, *run.policy.ports(ports, DEFAULT_TCP_PORTS)})
    trail = trail or Trail()
    with run.phase(0, 0.4):
        found = find_hosts(approved, run, trail, wait_for_names=wait_for_names)
    hosts = found.sightings
    if not hosts:
        return run.finish([], **found.counts)
    if len(hosts) * len(chosen) > MAX_HOSTS_TIMES_PORTS:  # A prefix cannot be counted beforehand.
        raise Refused(
            f"The {len(hosts):,} hosts found, with {len(chosen):,} ports each, exceed the limit of "
            f"{MAX_HOSTS_TIMES_PORTS:,} probes. No port was scanned. Use fewer ports."
        )
    with run.phase(0.4, 1):
        survey = survey_ports(
            [host.target for host in hosts],
            chosen,
            run,
            identify=identify,
            round_trips_s={host.target.label: host.rtt_s for host in hosts},
        )
    rows = [
        SweptHost(found.row(host, open_ports), open_ports)
        for host, open_ports in zip(hosts, map(survey.open_rows, survey.lanes), strict=True)
    ]
    trail.hosts, trail.survey = [row.host for row in rows], survey
    return run.finish(rows, **found.counts, **survey.counts())
