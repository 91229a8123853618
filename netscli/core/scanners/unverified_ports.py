"""Port states that a scan cannot vouch for: behind a failed link, or behind a middlebox."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from netscli.core.identify.identity import ServiceIdentity
from netscli.core.policy import Endpoint, Target
from netscli.core.run import Run
from netscli.core.scanners import middlebox
from netscli.core.scanners.middlebox import Doubt, Reason
from netscli.core.scanners.ports.host_scan import HostScan, PortAnswer
from netscli.core.text import counted, some_of

LINK_DOWN = "link-down"
IN_DOUBT: dict[str, PortAnswer] = {
    "every-port-accepts": PortAnswer("open|filtered", "every-port-accepts"),
    "every-address-accepts": PortAnswer("open|filtered", "every-address-accepts"),
    "every-address-resets": PortAnswer("filtered", "every-address-resets"),
}


def discount_silence(
    failures: Mapping[str, Sequence[Target]], scans: Sequence[HostScan], run: Run
) -> None:
    """Behind a link that failed, only what a host itself said still stands."""
    scan_of = {scan.target.label: scan for scan in scans} if failures else {}
    for cause, targets in failures.items():
        untested, count = PortAnswer("error", LINK_DOWN, detail=cause), 0
        for scan in (scan_of[target.label] for target in targets):
            heard = {*scan.open_ports, *scan.ports_with_status("closed")}
            for port in scan.ports:
                if port not in heard:
                    scan.record(port, untested)
            scan.finished, scan.gave_up, scan.lossy = True, None, False
            count += len(scan.ports) - len(heard)
        missing = counted(count, "port") if count else "every service"
        run.mark_partial(f"Could not test {missing}: {cause}.")


def discount_answers(
    doubts: Sequence[Doubt], identities: dict[Endpoint, ServiceIdentity], run: Run
) -> set[HostScan]:
    """Take back what a middlebox may have said, and return the scans that had any of it."""
    doubted = set()
    hosts: dict[Reason, dict[str, None]] = defaultdict(dict)
    ports: dict[Reason, set[int]] = defaultdict(set)
    for doubt in doubts:
        hosts[doubt.reason] |= {scan.target.label: None for scan, _ in doubt.suspects}
        for scan, port in middlebox.without_real_services(doubt, identities):
            scan.record(port, IN_DOUBT[doubt.reason])
            identities.pop((scan.target, port), None)
            doubted.add(scan)
            ports[doubt.reason].add(port)
    for reason, labels in hosts.items():
        tell = run.mark_partial if ports[reason] else run.warn
        tell(_explain_doubt(reason, some_of(list(labels)), sorted(ports[reason])))
    return doubted


def _explain_doubt(reason: Reason, hosts: str, ports: Sequence[int]) -> str:
    if reason == "every-address-resets":
        return (
            f"Could not test whether {hosts} exist: all reset alike and answer nothing else, "
            "so a firewall may be answering for them."
        )
    if reason == "every-port-accepts":
        seen = f"Every port of {hosts} accepts a connection, so a SYN proxy, firewall or tarpit"
    else:
        where = f"Port {some_of(ports)}" if ports else "A port"
        seen = f"{where} answers for every address around {hosts}, so a proxy or firewall"
    return f"{seen} may be answering. A port counts as open only if a service of its own spoke."
