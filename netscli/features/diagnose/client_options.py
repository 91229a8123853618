"""What the user's client is told besides its target: curl's --resolve, --cacert and -k."""

import re
import ssl
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from netscli.core.errors import InvalidInput
from netscli.core.targets import parse_host
from netscli.core.text import quoted, read_saved_text
from netscli.features.diagnose.destination import Destination
from netscli.features.diagnose.evidence.service import Trust

_RESOLVE = re.compile(r"\+?([^:]+):([^:]+):(.+)")
_CERTIFICATE = re.compile(
    r"-----BEGIN CERTIFICATE-----[\sA-Za-z0-9+/=]+-----END CERTIFICATE-----", re.A
)


class GivenAddresses(Struct, frozen=True):
    """They stand in for DNS, for one name and port. The policy has yet to approve them."""

    name: str  # Or *, for any.
    port: int
    addresses: tuple[str, ...]


class ClientOptions(Struct, frozen=True, kw_only=True):
    resolve: Sequence[GivenAddresses] = ()
    authorities: str | None = None  # In PEM. They replace the system's.
    insecure: bool = False
    used: set[GivenAddresses] = set()

    @property
    def trusts(self) -> Trust:
        return "anyone" if self.insecure else "file" if self.authorities else "system"

    def addresses_for(self, destination: Destination) -> tuple[str, ...]:
        for name in (destination.host.removesuffix("."), "*") if destination.is_name else ():
            for given in reversed(self.resolve):
                if (given.name, given.port) == (name, destination.port):
                    self.used.add(given)
                    return given.addresses
        return ()


def parse_resolve(text: str) -> GivenAddresses:
    wrong = f"--resolve takes NAME:PORT:ADDRESS, such as wiki:443:10.0.0.5, not {quoted(text)}."
    if not (parts := _RESOLVE.fullmatch(text.strip())):
        raise InvalidInput(wrong)
    try:
        asked = parse_host(f"{'any' if parts[1] == '*' else parts[1]}:{parts[2]}")
        addresses = [parse_host(address) for address in parts[3].split(",")]
    except InvalidInput as error:
        raise InvalidInput(f"{wrong} {error}") from None
    if not (asked.name and asked.port) or any(spec.name or spec.port for spec in addresses):
        raise InvalidInput(wrong)
    name = "*" if parts[1] == "*" else asked.name.removesuffix(".")
    return GivenAddresses(name, asked.port, tuple(dict.fromkeys(spec.label for spec in addresses)))


def read_authorities(path: Path) -> str:
    """Read once, before anything is sent. Bundles have comments that `ssl` would refuse."""
    pem = "\n".join(_CERTIFICATE.findall(read_saved_text(path, errors="replace")))
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(cadata=pem)
    except (ssl.SSLError, ValueError):
        raise InvalidInput(
            f"{path} holds no certificate that can be read. Give the authority's, in PEM."
        ) from None
    return pem
