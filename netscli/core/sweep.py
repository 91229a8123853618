"""A sweep: discovery, then a port scan of every host found."""

from collections.abc import Sequence

from netscli.core.discover import count_hosts, find_hosts
from netscli.core.models import Outcome, SweptHost
from netscli.core.ports import PortList
from netscli.core.run import Run
from netscli.core.scan import choose_ports, survey_ports


def sweep(
    targets: Sequence[str],
    run: Run,
    *,
    ports: PortList | None = None,
    wait_for_names: bool = False,
    identify: bool = True,
) -> Outcome[list[SweptHost]]:
    approved = run.policy.targets(targets, run)
    chosen = choose_ports(approved.hosts, ports, run)
    with run.phase(0, 0.4):
        found = find_hosts(approved, run, wait_for_names=wait_for_names)
    hosts = [host for host, _ in found]
    if not found:
        return run.finish([], **count_hosts(approved, hosts))
    round_trips_s = {host.ip: host.rtt_ms / 1000 for host in hosts if host.rtt_ms is not None}
    with run.phase(0.4, 1):
        survey = survey_ports(
            [target for _, target in found],
            chosen,
            run,
            identify=identify,
            round_trips_s=round_trips_s,
        )
    rows = [
        SweptHost(host, survey.open_rows(lane))
        for host, lane in zip(hosts, survey.lanes, strict=True)
    ]
    return run.finish(rows, **count_hosts(approved, hosts), **survey.counts())
