"""One host's names, maker and kind, from everything that a call has learnt of it."""

from collections.abc import Collection, Sequence
from typing import TypedDict

from netscli.core.identify import vendors
from netscli.core.identify.device import DeviceTraits, identify
from netscli.core.policy import Target
from netscli.core.results import Kind, NameSource, Port
from netscli.core.scanners.discovery.names import NameFinder


class Description(TypedDict):
    """The fields that `Host` and `Inspection` share."""

    hostname: str | None
    hostname_source: NameSource | None
    mac: str | None
    vendor: str | None
    random_mac: bool
    kind: Kind | None
    kind_evidence: list[str]
    netbios_name: str | None
    ssdp_name: str | None
    ssdp_server: str | None
    maker: str | None
    maker_evidence: list[str]
    model: str | None
    model_evidence: list[str]
    friendly_name: str | None
    friendly_name_evidence: list[str]


def describe(
    target: Target,
    mac: str | None,
    finder: NameFinder,
    gateways: Collection[str],
    open_ports: Sequence[Port] = (),
    *,
    shares_mac: bool = False,
) -> Description:
    names, upnp = finder.names_of(target.ip), finder.upnp_of(target.ip)
    hostname, source = finder.name_of(target.ip)
    vendor = vendors.vendor_of(mac)
    # A shared MAC may be a router's or a repeater's, which says nothing of the host behind it.
    own_mac = None if shares_mac else mac
    identity = identify(
        DeviceTraits(
            ip=target.ip,
            mac=own_mac,
            vendor=None if shares_mac else vendor,
            is_gateway=target.label in gateways or (target.is_ipv6 and own_mac in gateways),
            names=list(names.values()),
            netbios_name=names.get("netbios"),
            services=finder.services_of(target.ip),
            upnp=upnp,
            wsd=finder.wsd_of(target.ip),
            descriptions=finder.descriptions_of(target.ip),
            open_ports=open_ports,
        )
    )
    return Description(
        hostname=hostname,
        hostname_source=source,
        mac=mac,
        vendor=vendor,
        random_mac=vendors.is_randomised(mac, target.ip),
        kind=identity.kind,
        kind_evidence=identity.kind_evidence,
        netbios_name=names.get("netbios"),
        ssdp_name=names.get("ssdp"),
        ssdp_server=upnp.server if upnp else None,
        maker=identity.maker,
        maker_evidence=identity.maker_evidence,
        model=identity.model,
        model_evidence=identity.model_evidence,
        friendly_name=identity.friendly_name,
        friendly_name_evidence=identity.friendly_name_evidence,
    )
