"""Resolves names as other programs do: with the hosts file, the search list and split DNS."""

import socket
from ipaddress import IPv6Address, ip_address

from netscli.core.debug_log import DebugLog
from netscli.core.errors import LookupFailed
from netscli.core.run_state import RunState
from netscli.core.targets import Address
from netscli.core.text import capped

log = DebugLog(__name__)

FAMILIES = {None: socket.AF_UNSPEC, 4: socket.AF_INET, 6: socket.AF_INET6}


class NameBlocked(LookupFailed):
    """The name resolves only to 0.0.0.0 or ::, as it does when a DNS filter blocks it."""

    def __init__(self, name: str, addresses: list[str]) -> None:
        super().__init__(
            f"{name} resolves to {addresses[0]}, which is how a DNS filter or a hosts file blocks "
            "a name. Allow it there, or give the address."
        )
        self.addresses = addresses


def resolve(
    name: str, run: RunState, version: int | None = None
) -> list[tuple[Address, str | None]]:
    """Each address of the name with its zone, IPv4 first. With a `version`, only those."""
    asked = f"{name} to an IPv{version} address" if version else name
    try:
        answers = run.wait_for(
            f"the address of {name}",
            lambda: socket.getaddrinfo(name.encode(), None, FAMILIES[version], socket.SOCK_STREAM),
        )
    except socket.gaierror as error:
        raise LookupFailed(
            f"Could not resolve {asked}: {error.strerror}. Check the spelling, or give the address."
        ) from None
    found = []
    for *_, (host, _, *ipv6_fields) in answers:
        address = ip_address(str(host).partition("%")[0])
        if isinstance(address, IPv6Address) and address.ipv4_mapped:
            address = address.ipv4_mapped  # The kernel would send to it over IPv4.
        scope_id = ipv6_fields[1] if ipv6_fields else 0
        if version in (None, address.version):  # macOS answers AF_INET6 with mapped addresses.
            found.append((address, str(scope_id) if scope_id else None))
    if not found:
        raise LookupFailed(f"{name} has no IPv{version} address.")
    found = sorted(dict.fromkeys(found), key=lambda answer: answer[0].version)
    log.debug("%s resolves to %s", name, [str(address) for address, _ in found])
    if all(address.is_unspecified for address, _ in found):
        raise NameBlocked(name, [str(address) for address, _ in found])
    return found


def reverse(ip: str) -> str | None:
    """The address's name. Blocks for as long as the system's resolver does."""
    try:
        return capped(socket.getnameinfo((ip, 0), socket.NI_NAMEREQD)[0])
    except (OSError, UnicodeError):
        return None
