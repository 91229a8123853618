"""An interface, as a backend lists it."""

from ipaddress import IPv4Interface, IPv6Interface

from msgspec import Struct


class LinkDetails(Struct, frozen=True, kw_only=True):
    """What a system knows of an interface, and psutil does not report."""

    lacks_carrier: bool = False
    is_tunnel: bool = False
    is_internal: bool = False  # The system's own link, such as AirDrop's, and no LAN.
    prefix_lengths: dict[str, int] = {}  # By address, with no zone.


class LinkEntry(Struct, kw_only=True):
    name: str
    mac: str | None = None
    ipv4: list[IPv4Interface] = []
    ipv6: list[IPv6Interface] = []
    is_up: bool = False
    flags: list[str] = []  # Empty on Windows.
    mtu: int | None = None
    speed_mbps: int | None = None
    details: LinkDetails = LinkDetails()
