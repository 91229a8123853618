"""The one gate between what a caller typed and anything that sends a packet.

A probe accepts only a `Target` or a `Link`, and only this module makes them. A name is resolved
once, and the address that was checked is the address that is probed. Work is counted before it is
expanded.
"""

import socket
from collections.abc import Sequence
from ipaddress import IPv4Address, IPv6Address, IPv6Interface, ip_address

from msgspec import Struct
from msgspec.structs import replace

from netscli.core import on_link
from netscli.core.address_rules import METADATA_ADDRESSES, TargetList, subtract, why_not_local
from netscli.core.debug_log import DebugLog
from netscli.core.errors import CouldNotTest, InvalidInput, LookupFailed, NotLocal, Refused
from netscli.core.ports import HIGHEST_PORT, PortList, parse_ports
from netscli.core.run_state import RunState
from netscli.core.system import interfaces, resolver
from netscli.core.system.interfaces import Adapter
from netscli.core.targets import MAX_ADDRESSES as MAX_ADDRESSES
from netscli.core.targets import Address, HostSpec, Span, parse_host, parse_target
from netscli.core.text import counted, some_of

log = DebugLog(__name__)

DEFAULT_MAX_PORTS = 4_096
MAX_HOSTS_TIMES_PORTS = 2**22

SocketAddress = tuple[str, int] | tuple[str, int, int, int]


class Target(Struct, frozen=True):
    """An address that may be probed."""

    ip: str
    name: str | None = None  # As asked for: what TLS and HTTP are told.
    port: int | None = None  # Typed along with the host, as in a URL.
    zone: str | None = None
    scope_id: int = 0
    via: str | None = None  # The interface to send on, if not the one that the routes pick.
    span: str | None = None  # The range that it was asked for in, unless it was named by itself.
    more_ports: tuple[int | None, ...] = ()  # What `port` was each further time that it was named.

    @property
    def typed_ports(self) -> tuple[int | None, ...]:
        return (self.port, *self.more_ports)

    @property
    def is_ipv6(self) -> bool:
        return ":" in self.ip

    @property
    def family(self) -> socket.AddressFamily:
        return socket.AF_INET6 if self.is_ipv6 else socket.AF_INET

    @property
    def label(self) -> str:
        return f"{self.ip}%{self.zone}" if self.zone else self.ip

    def socket_address(self, port: int) -> SocketAddress:
        return (self.ip, port, 0, self.scope_id) if self.is_ipv6 else (self.ip, port)


Endpoint = tuple[Target, int]  # With a port.


class Link(Struct, frozen=True):
    """An interface on which link-scoped multicast may be sent."""

    adapter: Adapter


class Prefix(Struct, frozen=True):
    """An on-link IPv6 range too wide to expand, whose addresses are approved as they turn up."""

    label: str
    link: Link
    own: IPv6Interface
    permitted: list[range]
    via: str | None = None

    def admit(self, address: IPv6Address) -> Target | None:
        if not any(int(address) in part for part in self.permitted):
            return None
        adapter = self.link.adapter
        zone, scope_id = (adapter.name, adapter.index) if address.is_link_local else (None, 0)
        return Target(str(address), None, None, zone, scope_id, self.via)


class TargetSet(Struct, frozen=True):
    hosts: list[Target]
    label: str
    prefixes: list[Prefix] = []


class Policy(Struct, frozen=True):
    local_only: bool = False
    allow: TargetList = TargetList()
    deny: TargetList = TargetList()
    max_ports: int = DEFAULT_MAX_PORTS
    exclude: TargetList = TargetList()
    interface: str | None = None
    ip_version: int | None = None

    def narrowed(self, *, exclude: Sequence[str] = (), interface: str | None = None) -> "Policy":
        """What a caller may choose for one run. Neither choice can widen anything."""
        adapter = interfaces.named(interface) if interface else None
        if adapter and not adapter.is_up:
            raise CouldNotTest(f"{adapter.name} is down. Bring it up, or choose another interface.")
        name = adapter.name if adapter else None
        return replace(self, exclude=TargetList.parse(exclude), interface=name)

    def host(self, text: str, run: RunState) -> Target:
        spec = self._resolved(parse_host(text), run)[0]
        return self._approve_address(spec, self._denied(run), self._excluded(run), run)

    def addresses(self, text: str, run: RunState) -> list[Target]:
        """What `host` gives, then each other address of the name that may be probed."""
        spec, denied, excluded = parse_host(text), self._denied(run), self._excluded(run)
        first, *others = self._resolved(spec, run)
        approved = [self._approve_address(first, denied, excluded, run)]
        for other in others:
            try:
                approved.append(self._approve_address(other, denied, excluded, run))
            except (Refused, InvalidInput) as error:
                run.warn(f"One address was left out. {error}")
        return approved

    def configured(self, host_or_ip: str, run: RunState) -> Target:
        """A host that the operator chose, such as the gateway. Never for what a caller typed."""
        return Policy(interface=self.interface).host(host_or_ip, run)

    def targets(self, texts: Sequence[str], run: RunState, *, searching: bool = False) -> TargetSet:
        """Every address that the texts name; with none, this machine's own subnet.

        Only a caller that is `searching` for hosts may name an IPv6 range too wide to expand.
        """
        specs = list(dict.fromkeys(map(parse_target, texts or self._own_subnets(run))))
        for span in (spec for spec in specs if isinstance(spec, Span)):
            self._require_version(span.first, span.label)
        label = some_of([_label(spec) for spec in specs])
        wide = [spec for spec in specs if isinstance(spec, Span) and _is_wide_ipv6(spec)]
        if wide and not searching:
            raise Refused(
                f"{wide[0].label} has {wide[0].size:,} addresses; the limit is {MAX_ADDRESSES:,}. "
                "Nothing was sent. Use sweep, which finds the hosts on a link and scans those."
            )
        specs = [spec for spec in specs if not (isinstance(spec, Span) and _is_wide_ipv6(spec))]
        size = sum(spec.size if isinstance(spec, Span) else 1 for spec in specs)
        if size > MAX_ADDRESSES:
            raise Refused(
                f"{label} has {size:,} addresses; the limit is {MAX_ADDRESSES:,}. "
                "Nothing was sent. Scan one /16 at a time."
            )
        denied, excluded = self._denied(run), self._excluded(run)
        prefixes = [self._approve_prefix(span, denied, excluded, run) for span in wide]
        prefixes = [prefix for prefix in prefixes if prefix.permitted]
        hosts: dict[str, Target] = {}
        unresolved: list[LookupFailed] = []
        for spec in specs:
            try:
                for target in self._approve(spec, denied, excluded, run):
                    first = hosts.setdefault(target.label, target)
                    if first is not target and target.port not in first.typed_ports:
                        more_ports = (*first.more_ports, target.port)
                        hosts[target.label] = replace(first, more_ports=more_ports)
            except LookupFailed as error:
                unresolved.append(error)
                run.mark_partial(str(error))
        if not hosts and not prefixes:
            raise unresolved[0] if unresolved else InvalidInput(f"All of {label} is excluded.")
        if excluded:
            run.note(f"Excluded {some_of([span.label for span in excluded])}.")
        log.debug("approved %s: %d addresses, %d prefixes", label, len(hosts), len(prefixes))
        return TargetSet(list(hosts.values()), label, prefixes)

    def ports(self, asked: PortList | None, default: Sequence[int], hosts: int = 1) -> list[int]:
        ports = parse_ports(() if asked is None else asked) or sorted(default)
        if len(ports) > self.max_ports:
            raise Refused(
                f"{len(ports):,} ports were asked for; the limit is {self.max_ports:,} a host. "
                "Nothing was sent. Scan them in parts, or raise the limit, up to "
                f"{HIGHEST_PORT}, with --max-ports or the setting NETSCLI_MAX_PORTS."
            )
        if hosts * len(ports) > MAX_HOSTS_TIMES_PORTS:
            raise Refused(
                f"{hosts:,} addresses with {len(ports):,} ports each make "
                f"{hosts * len(ports):,} probes; the limit is {MAX_HOSTS_TIMES_PORTS:,}. "
                "Nothing was sent. Use fewer ports or a smaller range."
            )
        return ports

    def links(self, adapters: Sequence[Adapter]) -> list[Link]:
        """The adapters that can multicast, less any whose IPv4 (or else IPv6) is all denied."""

        def denied(adapter: Adapter) -> bool:
            routable = [address for address in adapter.ipv6 if not address.is_link_local]
            addresses = adapter.ipv4 or routable or adapter.ipv6
            subnets = [on_link.subnet_span(str(address.network)) for address in addresses]
            return bool(subnets) and not any(subtract(net, self.deny.spans) for net in subnets)

        chosen = [adapter for adapter in adapters if self.interface in (None, adapter.name)]
        return [
            Link(adapter) for adapter in chosen if adapter.can_multicast and not denied(adapter)
        ]

    def resolvers(self, configured: Sequence[object]) -> list[Target]:
        """The system's DNS servers. The operator chose them, so they are not checked."""
        parts = [str(server).partition("%") for server in configured]
        return [
            Target(ip, zone=zone or None, scope_id=interfaces.named(zone).index if zone else 0)
            for ip, _, zone in parts
        ]

    def _own_subnets(self, run: RunState) -> list[str]:
        if self.ip_version == 6:
            return on_link.default_ipv6_prefixes(self.interface)
        return [on_link.default_subnet(self.interface, run)]

    def _require_version(self, address: Address, label: str) -> None:
        if self.ip_version not in (None, address.version):
            raise InvalidInput(
                f"{label} is IPv{address.version}, but only IPv{self.ip_version} was asked for. "
                "Nothing was sent."
            )

    def _approve(
        self, spec: HostSpec | Span, denied: Sequence[Span], excluded: Sequence[Span], run: RunState
    ) -> list[Target]:
        if isinstance(spec, Span):
            return self._approve_span(spec, denied, excluded, run)
        target = self._approve_address(self._resolved(spec, run)[0], denied, (), run)
        return [] if any(ip_address(target.ip) in span for span in excluded) else [target]

    def _resolved(self, spec: HostSpec, run: RunState) -> list[HostSpec]:
        if self.deny.has_name(spec.name):
            raise _denial(str(spec.name))
        if not spec.name:
            return [spec]
        found = resolver.resolve(spec.name, run, self.ip_version)
        return [replace(spec, address=address, zone=zone) for address, zone in found]

    def _approve_address(
        self, spec: HostSpec, denied: Sequence[Span], excluded: Sequence[Span], run: RunState
    ) -> Target:
        address, zone = spec.address, spec.zone
        assert address is not None
        label = f"{spec.name} ({address})" if spec.name else str(address)
        self._require_version(address, label)
        if any(address in span for span in denied):
            raise _denial(label)
        if any(address in span for span in excluded):
            raise InvalidInput(f"{label} is excluded. Nothing was sent.")
        if not self.allow.has_name(spec.name):
            self._require_local(Span(address, address, label))
        _require_unicast(address, label)
        if spec.reading:
            run.warn(spec.reading)
        scope = on_link.scope(replace(Span.of(address), zone=zone), self.interface, run)
        log.debug("approved %s", label)
        return Target(str(address), spec.name, spec.port, *scope, self.interface)

    def _approve_span(
        self, span: Span, denied: Sequence[Span], excluded: Sequence[Span], run: RunState
    ) -> list[Target]:
        self._require_local(span)
        if span.reading:
            run.warn(span.reading)
        if span.is_subnet and span.size > 2:
            span = on_link.without_reserved_ends(span)
        _require_unicast(span.first, span.label)
        _require_unicast(span.last, span.label)
        parts = subtract(span, denied)
        if not parts:
            raise _denial(span.label)
        if skipped := span.size - sum(map(len, parts)):
            run.warn(
                f"Skipped {counted(skipped, 'address')} of {span.label}, "
                "listed in NETSCLI_MCP_DENY_TARGETS."
            )
        zone, scope_id = on_link.scope(span, self.interface, run)
        as_address = type(span.first)
        return [
            Target(str(as_address(number)), None, None, zone, scope_id, self.interface, span.label)
            for part in subtract(span, (*denied, *excluded))
            for number in part
        ]

    def _approve_prefix(
        self, span: Span, denied: Sequence[Span], excluded: Sequence[Span], run: RunState
    ) -> Prefix:
        # Every fe80::/64 holds a metadata address, so these are cut out rather than refused.
        metadata = self.withheld_metadata()
        self._require_local(span, cut_out=metadata)
        adapter, own = on_link.link_of_prefix(span, self.interface, run)
        links = self.links([adapter])
        if not subtract(span, denied):
            raise _denial(span.label)
        if not links:
            raise _denial(f"The subnet of {adapter.name}, which multicast would reach,")
        if subtract(span, denied) != subtract(span, ()):
            run.warn(f"Skipped the addresses of {span.label} listed in NETSCLI_MCP_DENY_TARGETS.")
        if span.reading:
            run.warn(span.reading)
        permitted = subtract(span, (*denied, *excluded, *metadata))
        return Prefix(span.label, links[0], own, permitted, self.interface)

    def withheld_metadata(self) -> list[Span]:
        addresses = map(ip_address, METADATA_ADDRESSES if self.local_only else ())
        return [Span.of(ip) for ip in addresses if not any(ip in span for span in self.allow.spans)]

    def _require_local(self, span: Span, cut_out: Sequence[Span] = ()) -> None:
        if not self.local_only:
            return
        subnets = on_link.ipv6_subnets() if span.first.version == 6 else []
        if reason := why_not_local(span, allowed=(*self.allow.spans, *cut_out), on_link=subnets):
            message = (
                f"{span.label} {reason}, and this server probes only local networks. Nothing was "
                "sent. The operator can list it in NETSCLI_MCP_ALLOW_TARGETS, or set "
                "NETSCLI_MCP_ALLOW_PUBLIC_TARGETS=1."
            )
            is_metadata = str(span.first) in METADATA_ADDRESSES
            if span.size == 1 and _is_unicast(span.first) and not is_metadata:
                raise NotLocal(message, str(span.first))
            raise Refused(message)

    def _denied(self, run: RunState) -> list[Span]:
        """A denied name takes its addresses with it, or its address would be a way round."""
        spans = list(self.deny.spans)
        for name in sorted(self.deny.names):
            try:
                spans += [Span.of(address) for address, _ in resolver.resolve(name, run)]
            except LookupFailed:
                run.warn(f"The denied name {name} did not resolve, so only the name is refused.")
        return spans

    def _excluded(self, run: RunState) -> list[Span]:
        """A name that does not resolve is an error: the host that it meant would be probed."""
        named = (resolver.resolve(name, run) for name in sorted(self.exclude.names))
        return [*self.exclude.spans, *(Span.of(ip) for found in named for ip, _ in found)]


def _is_wide_ipv6(span: Span) -> bool:
    return span.first.version == 6 and span.size > MAX_ADDRESSES


def _label(spec: HostSpec | Span) -> str:
    return spec.label if isinstance(spec, Span) else spec.name or str(spec.address)


def _denial(label: str) -> Refused:
    return Refused(f"{label} is listed in NETSCLI_MCP_DENY_TARGETS. Nothing was sent.")


def _is_unicast(address: Address) -> bool:
    return not (address.is_multicast or address.is_unspecified or address == IPv4Address(2**32 - 1))


def _require_unicast(address: Address, label: str) -> None:
    if not _is_unicast(address):
        raise InvalidInput(f"{label} is not the address of a host. Give a unicast address.")
