"""This machine's default gateways, and the MACs that they lend to others."""

from netscli.core.scanners.hosts import neighbour_table
from netscli.core.system.routes import default_gateways


def known_gateways(*, ipv6: bool) -> set[str]:
    """Their addresses and, since an IPv6 route names only a router's link-local one, their MACs."""
    labels = default_gateways()
    table = neighbour_table.hints() if ipv6 else []
    return labels | {entry.mac for entry in table if entry.mac and entry.label in labels}


def without_lent_macs(macs: dict[str, str]) -> dict[str, str]:
    """Less the addresses that a gateway answers for by proxy ARP, with its own MAC."""
    gateways = default_gateways()
    lent = {entry.mac for entry in neighbour_table.hints() if entry.label in gateways}
    return {label: mac for label, mac in macs.items() if label in gateways or mac not in lent}
