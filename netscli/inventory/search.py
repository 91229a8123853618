"""What a search for devices matches. The store asks it in SQL, and `matcher` in memory."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from ipaddress import ip_network

from msgspec import Struct

from netscli.core.mac_address import as_mac
from netscli.inventory import spans
from netscli.inventory.records import StoredDevice
from netscli.inventory.results import KnownDevice, KnownService

_MAC_PART = re.compile(
    r"[0-9a-f]{2}([-: ][0-9a-f]{2}){1,5}|[0-9a-f]{4}([-.][0-9a-f]{4}){1,2}"
    r"|[0-9a-f]{6}-?[0-9a-f]{0,6}"
)


class Searchable(Struct, frozen=True, gc=False):
    """The parts of a device that a search looks at."""

    words: str
    mac_digits: str
    positions: tuple[bytes, ...]


def searchable(device: KnownDevice) -> Searchable:
    identity = device.maker, device.model, device.friendly_name
    return Searchable(
        words_of(device, identity, device.services),
        (device.mac or "").replace(":", ""),
        tuple(map(position_of, device.addresses)),
    )


def matcher(search: str) -> Callable[[Searchable], bool]:
    search = search.strip()
    text, digits, ends = search.casefold(), mac_digits(search), address_range(search)

    def matches(device: Searchable) -> bool:
        if text in device.words or (digits and digits in device.mac_digits):
            return True
        return ends is not None and any(ends[0] <= at <= ends[1] for at in device.positions)

    return matches


def words_of(
    device: StoredDevice | KnownDevice,
    identity: Iterable[str | None],
    services: Iterable[KnownService],
) -> str:
    words = [*device.addresses, device.mac, *device.names, device.label, device.notes]
    words += [device.hostname, device.vendor, device.kind, *identity]
    for service in services:
        words += [f"{service.port}/{service.protocol}", service.service, service.software]
    return "\n".join(dict.fromkeys(filter(None, words))).casefold()


def position_of(ip: str) -> bytes:
    return spans.sort_key(spans.number_of(ip))


def mac_digits(text: str) -> str | None:
    part = as_mac(text) or (text if _MAC_PART.fullmatch(text.lower()) else "")
    return re.sub("[-:. ]", "", part).upper() or None


def address_range(text: str) -> list[bytes] | None:
    with suppress(ValueError):
        network = ip_network(re.sub(r"%[^/]*|[\[\]]", "", text), strict=False)
        return list(map(spans.sort_key, spans.between(network[0], network[-1])))
    return None
