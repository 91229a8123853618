"""The TCP ports that a device probably has, from its announcements, its past and its kind."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from msgspec import Struct

from netscli.core.errors import InvalidInput
from netscli.core.identify.port_names import TCP_NAMES
from netscli.core.identify.ssdp import UpnpDevice
from netscli.core.results import Kind, MdnsService
from netscli.core.targets import parse_host
from netscli.inventory.results import KnownDevice

PORTS_OF_KIND: dict[str, tuple[int, ...]] = {
    "router": (23, 53, 8080, 8291, 8443),
    "network": (23, 830, 8080, 8291, 8443),
    "printer": (515, 631, 9100),
    "nas": (139, 445, 548, 873, 2049, 3260, 5000, 5001, 8080),
    "camera": (554, 8000, 8080, 8554, 37777),
    "tv": (3000, 3001, 7000, 8001, 8002, 8008, 8009, 8060),
    "speaker": (1400, 7000, 8008, 8009),
    "media": (7000, 8008, 8009, 8060, 8096, 32400),
    "phone": (62078,),
    "tablet": (62078,),
    "computer": (135, 139, 445, 3389, 5900),
    "voip": (5060, 5061),
    "iot": (1883, 6053, 6668, 8080, 8123),
}
# What these are sent is printed, on whichever port they are.
PRINTING_SERVICES = ("_pdl-datastream.", "_printer.", "_riousbprint.")


class LikelyPorts(Struct):
    sources: dict[int, str] = {}  # Why each is likely, with the best evidence first.
    may_print: set[int] = set()


def likely_ports(
    ip: str,
    kind: Kind | None,
    services: Sequence[MdnsService],
    upnp: UpnpDevice | None,
    known: KnownDevice | None,
) -> LikelyPorts:
    likely = LikelyPorts()
    for service in services:
        service_type = service.service_type.lower()
        if "._tcp." in service_type and service.port:
            likely.sources.setdefault(service.port, "announced by mDNS")
            if service_type.startswith(PRINTING_SERVICES):
                likely.may_print.add(service.port)
    for port in _ports_at(ip, upnp.locations if upnp else ()):
        likely.sources.setdefault(port, "announced by SSDP")
    its_kind = kind or (known and known.kind) or ""
    for past in known.services if known else ():
        if past.protocol == "tcp" and past.port not in likely.sources:
            likely.sources[past.port] = "open in an earlier scan"
            # It may have been spared for an announcement that went unheard this time.
            was_identified = past.product or past.service != TCP_NAMES.get(past.port)
            if "printer" in (kind, known and known.kind) and not was_identified:
                likely.may_print.add(past.port)
    for port in PORTS_OF_KIND.get(its_kind, ()):
        likely.sources.setdefault(port, f"usual for its kind, {its_kind}")
    return likely


def _ports_at(ip: str, urls: Sequence[str]) -> Iterator[int]:
    for url in urls:
        with suppress(InvalidInput):
            if str((host := parse_host(url)).address) == ip and host.port:
                yield host.port
