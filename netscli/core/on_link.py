"""What this machine's own links say about a target: the facts that the policy decides on."""

from ipaddress import IPv6Interface, ip_address

from msgspec.structs import replace

from netscli.core.debug_log import DebugLog
from netscli.core.errors import CouldNotTest, InvalidInput, Refused
from netscli.core.run_state import RunState
from netscli.core.system import interfaces
from netscli.core.system.interfaces import Adapter
from netscli.core.targets import MAX_ADDRESSES, Address, Span, parse_target
from netscli.core.text import quoted, some_of

log = DebugLog(__name__)


def without_reserved_ends(span: Span) -> Span:
    """Drop the network and broadcast addresses. A block inside a larger subnet keeps its ends."""
    if span.first.version == 6:
        # The first address of a /64 is an anycast one, for which any router answers.
        return replace(span, first=span.first + (int(span.first) % 2**64 == 0))
    links = [address.network for adapter in interfaces.adapters() for address in adapter.ipv4]

    def is_no_host(address: Address) -> bool:
        if holders := [link for link in links if address in link and link.prefixlen < 31]:
            return any(address in (link[0], link[-1]) for link in holders)
        return int(address) & 0xFF in (0, 255)  # A remote subnet's size is not known.

    return Span(span.first + is_no_host(span.first), span.last - is_no_host(span.last), span.label)


def subnet_span(cidr: str) -> Span:
    span = parse_target(cidr)
    assert isinstance(span, Span)
    return span


def ipv6_subnets() -> list[Span]:
    return [
        subnet_span(f"{address.ip}/{max(64, address.network.prefixlen)}")
        for adapter in interfaces.adapters()
        if adapter.is_up
        for address in adapter.ipv6
    ]


def default_subnet(interface: str | None, run: RunState) -> str:
    adapter, address = interfaces.default_subnet_address(interface)
    log.debug("the default subnet is that of %s on %s", address, adapter.name)
    if address.network.num_addresses <= MAX_ADDRESSES:
        return str(address.network)
    narrowed = f"{ip_address(int(address.ip) & ~0xFF)}/24"
    run.warn(f"{adapter.name} is on {address.network}, wider than a /16, so used {narrowed}.")
    return narrowed


def default_ipv6_prefixes(interface: str | None) -> list[str]:
    """Those of the chosen interface, or else of the one that has the default subnet."""
    adapter = (
        interfaces.named(interface) if interface else interfaces.default_subnet_address(None)[0]
    )
    if not adapter.ipv6:
        raise CouldNotTest(f"{adapter.name} has no IPv6 address. Choose another interface.")
    return [
        f"fe80::%{adapter.name}/64"
        if address.is_link_local
        else str(IPv6Interface((address.ip, 64)).network)
        for address in adapter.ipv6
    ]


def scope(span: Span, chosen: str | None, run: RunState) -> tuple[str | None, int]:
    """The interface of a link-local IPv6 address, which means nothing without one."""
    address, zone, label = span.first, span.zone, span.label
    if address.version == 4 or not address.is_link_local:
        if zone:
            run.warn(f"Ignored the zone {quoted(zone)}: {label} is not link-local.")
        return None, 0
    if name := zone or chosen:
        adapter = interfaces.named(name)
    else:
        candidates = [link for link in interfaces.adapters() if link.can_multicast and link.ipv6]
        if len(candidates) != 1:
            names = ", ".join(f"{label}%{link.name}" for link in candidates) or "an interface"
            raise InvalidInput(f"{label} is link-local and needs a zone. Name {names}.")
        adapter = candidates[0]
        run.warn(f"Read {label} as {label}%{adapter.name}.")
    return adapter.name, adapter.index


def link_of_prefix(span: Span, chosen: str | None, run: RunState) -> tuple[Adapter, IPv6Interface]:
    """The link that a wide IPv6 range is on, and this machine's address there."""
    zone, _ = scope(span, chosen, run)
    # DHCPv6 hands out /128s, on links that are /64s all the same.
    own = [
        (adapter, ip if ip.network.prefixlen < 128 else IPv6Interface((ip.ip, 64)))
        for adapter in interfaces.adapters()
        if adapter.can_multicast and (zone or chosen) in (None, adapter.name)
        for ip in adapter.ipv6
    ]
    for adapter, address in own:
        within = span.first in address.network and span.last in address.network
        if within or (span.first.is_link_local and span.last.is_link_local and address.ip in span):
            return adapter, address
    if down := interfaces.down_links([str(span.first)]):
        raise CouldNotTest(f"Could not test {span.label}: {down[0]}")
    nearby = dict.fromkeys(
        f"{address.network}%{adapter.name}" if address.is_link_local else str(address.network)
        for adapter, address in own
    )
    raise Refused(
        f"{span.label} is too large to try every address, and multicast cannot search it, since "
        f"it is not within a link of {zone or chosen or 'this machine'}. Nothing was sent. "
        f"Give a /112 or less{f', or one of {some_of(list(nearby))}' if nearby else ''}."
    )
