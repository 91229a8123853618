"""Which ports each host of a scan is asked for."""

from collections.abc import Sequence

from msgspec import Struct

from netscli.core.policy import Target
from netscli.core.ports import (
    DEFAULT_TCP_PORTS,
    DEFAULT_UDP_PORTS,
    PortList,
    Protocol,
    ports_by_protocol,
)
from netscli.core.run import Run


class PortPlan(Struct, frozen=True):
    usual: Sequence[int]
    typed: dict[str, list[int]] = {}  # For each host that was typed with ports, as in `web:6379`.

    def ports_of(self, target: Target) -> Sequence[int]:
        return self.typed.get(target.label, self.usual)


def choose_ports(
    targets: Sequence[Target], ports: PortList | None, run: Run, *, udp: bool = False
) -> dict[Protocol, PortPlan]:
    """Those asked for, else those typed with each host, else the usual few."""
    default: Protocol = "udp" if udp else "tcp"
    if asked := ports_by_protocol(() if ports is None else ports, default):
        typed_ports = {port for target in targets for port in target.typed_ports if port}
        if typed_ports and typed_ports.difference(*asked.values()):
            run.warn("Scanned the ports asked for, in place of those typed with a host.")
        return {
            protocol: PortPlan(run.policy.ports(None, own, len(targets)))
            for protocol, own in asked.items()
        }
    usual = DEFAULT_UDP_PORTS if udp else DEFAULT_TCP_PORTS
    typed = {
        target.label: sorted({*filter(None, own), *(usual if None in own else ())})
        for target in targets
        if any(own := target.typed_ports)
    }
    everything = set(usual if len(typed) < len(targets) else ()).union(*typed.values())
    run.policy.ports(None, sorted(everything), len(targets))
    return {default: PortPlan(usual, typed)}
