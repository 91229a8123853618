"""Who sent an LLDP or CDP frame, and from which port."""

from netscli.core.capture.link_discovery import NeighbourAdvertisement, parse_cdp, parse_lldp


def lldp(payload: bytes) -> str | None:
    return _summary("LLDP", parse_lldp(payload))


def cdp(payload: bytes) -> str | None:
    return _summary("CDP", parse_cdp(payload))


def _summary(protocol: str, found: NeighbourAdvertisement | None) -> str | None:
    if found is None:
        return None
    parts = [f"{protocol} {found.name or found.chassis_id}", f"port {found.port}"]
    if found.vlan:
        parts.append(f"VLAN {found.vlan}")
    return ", ".join(parts + found.management_addresses[:1])
