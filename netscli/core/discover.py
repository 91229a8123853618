"""Discovery: the hosts in a range, with their MACs, makers and names."""

from collections.abc import Sequence

from netscli.core.identify import vendors
from netscli.core.models import Host, Outcome, milliseconds
from netscli.core.names import NameFinder
from netscli.core.policy import Target, TargetSet
from netscli.core.probes.rounds import Census
from netscli.core.run import Run
from netscli.core.search import Search, Sighting, partition
from netscli.core.system import interfaces
from netscli.core.targets import address_order


def discover(
    targets: Sequence[str], run: Run, *, wait_for_names: bool = False
) -> Outcome[list[Host]]:
    approved = run.policy.targets(targets, run)
    hosts = [host for host, _ in find_hosts(approved, run, wait_for_names=wait_for_names)]
    return run.finish(hosts, **count_hosts(approved, hosts))


def count_hosts(approved: TargetSet, hosts: Sequence[Host]) -> dict[str, int]:
    unconfirmed = sum(not host.confirmed for host in hosts)
    return {"addresses": len(approved.hosts), "hosts": len(hosts), "unconfirmed": unconfirmed}


def find_hosts(approved: TargetSet, run: Run, *, wait_for_names: bool) -> list[tuple[Host, Target]]:
    adapters = [adapter for adapter in interfaces.adapters() if adapter.is_up]
    own, segments, routed = partition(approved.hosts, adapters)
    links = run.policy.links(list({each.adapter.name: each.adapter for each in segments}.values()))
    with NameFinder(links, run) as names:

        def while_listening(census: Census) -> None:
            names.ask([*search.sightings, *census.replies])
            if segments:
                vendors.load()

        search = Search(own, run, while_listening)
        search.look(segments, routed)
        search.report(approved)
        names.ask(search.sightings)
        names.wait(patient=wait_for_names)
    for warning in interfaces.down_links(target.ip for target in routed):
        run.left_out(warning)
    shared = search.shared_macs()
    found = sorted(search.sightings.values(), key=lambda each: address_order(each.target.ip))
    return [(_row(each, each.mac in shared, names), each.target) for each in found]


def _row(sighting: Sighting, shares_mac: bool, names: NameFinder) -> Host:
    hostname, source = names.name_of(sighting.target.label)
    return Host(
        ip=sighting.target.label,
        hostname=hostname,
        mac=sighting.mac,
        vendor=vendors.vendor_of(sighting.mac),
        rtt_ms=milliseconds(sighting.rtt_s),
        found_by="neighbor" if sighting.evidence == ["neighbor"] else "probe",
        hostname_source=source,
        confirmed=sighting.confirmed,
        evidence=sighting.evidence,
        shares_mac=shares_mac,
        is_self="self" in sighting.evidence,
    )
