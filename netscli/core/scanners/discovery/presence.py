"""Whether one host is there, with none of a discovery's names or warnings."""

from netscli.core.policy import Target
from netscli.core.run import Run
from netscli.core.scanners.discovery.gateways import without_lent_macs
from netscli.core.scanners.discovery.host_search import HostSearch
from netscli.core.scanners.discovery.segments import partition
from netscli.core.system import interfaces


def is_on_link(target: Target) -> bool:
    _, _, routed = partition([target], interfaces.adapters())
    return not routed


def answering_macs(targets: list[Target], run: Run) -> dict[str, str]:
    """The MAC of each address on this machine's links that answers ARP or NDP for itself."""
    own, segments, _ = partition(targets, interfaces.adapters())
    search = _search(own, run)
    search.probe(segments, [])
    return without_lent_macs(
        {label: host.mac for label, host in search.hosts.items() if host.mac and host.confirmed}
    )


def answered_protocol(target: Target, run: Run) -> str | None:
    """ICMP or TCP, if the host's system answers either. A network card alone may answer ARP."""
    search = _search({}, run)
    search.probe([], [target])
    host = search.hosts.get(target.label)
    return host.evidence[0].upper() if host and host.confirmed else None


def _search(own: dict[Target, interfaces.Adapter], run: Run) -> HostSearch:
    return HostSearch(own, run.child(), lambda *_: None)
