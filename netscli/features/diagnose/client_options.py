"""What the user's client is told besides its target: curl's --resolve, --cacert and -k."""

import re
from collections.abc import Sequence

from msgspec import Struct

from netscli.core.errors import InvalidInput
from netscli.core.targets import parse_host
from netscli.core.text import quoted
from netscli.features.diagnose.destination import Destination
from netscli.features.diagnose.evidence.service import Trust

_RESOLVE = re.compile(r"\+?([^:]+):([^:]+):(.+)")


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
