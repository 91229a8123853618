"""The servers of one request: those named, each approved by the policy, and the system's."""

from collections.abc import Callable
from functools import cache, partial
from typing import TYPE_CHECKING

from msgspec.structs import replace

from netscli.capability.inputs import path_of
from netscli.core.errors import InvalidInput, Refused
from netscli.core.policy import Target
from netscli.core.ports import HIGHEST_PORT, PRINTER_PORTS, parse_port
from netscli.core.protocols.dns import nameserver_targets, servers_by_name
from netscli.core.protocols.dns_query import PORTS, Nameserver, Transport
from netscli.core.protocols.url import split_url
from netscli.core.run import Run
from netscli.core.system import backend
from netscli.core.targets import parse_host
from netscli.core.text import quoted
from netscli.features.dns.request import DnsRequest

if TYPE_CHECKING:
    from ssl import SSLContext

MAX_SERVERS = 8
SCHEMES: dict[str, Transport] = {"dns": "udp", **{transport: transport for transport in PORTS}}
ALPN = {"tls": ("dot",), "https": ("h2", "http/1.1")}


class Nameservers:
    def __init__(self, request: DnsRequest, run: Run) -> None:
        self._request, self._run = request, run
        ca_file = request.ca_file
        self._context = None if ca_file is None else _tls_contexts(ca_file)
        self.settings = backend.settings.resolvers()
        if request.port is not None and not 1 <= request.port <= HIGHEST_PORT:
            raise InvalidInput(
                f"Port {request.port} is out of range; ports run from 1 to {HIGHEST_PORT}."
            )
        if len(texts := dict.fromkeys(request.servers)) > MAX_SERVERS:
            raise InvalidInput(f"{len(texts):,} servers were named; the limit is {MAX_SERVERS}.")
        self.named = list(dict.fromkeys(map(self._named, texts)))
        self._is_encrypted = request.transport in ALPN or any(one.context for one in self.named)
        if ca_file and not self._is_encrypted:
            run.warn("No certificate was checked: the CA file is for tls:// and https:// servers.")

    def of_the_system(self, name: str) -> list[Nameserver]:
        """Those that the system asks about this full name."""
        usual = nameserver_targets(self.settings.nameservers, self._run)
        targets = servers_by_name([name], self.settings, usual, self._run)[name]
        usable = [target for target in targets if self.has_family_of(target.ip)]
        if targets and not usable:
            raise InvalidInput(
                f"This machine has no IPv{self._run.policy.ip_version} DNS server. "
                "Name one, or ask for AAAA or A to choose the kind of address."
            )
        return [self._reached(target, self._request.transport) for target in usable]

    def has_family_of(self, ip: str) -> bool:
        return self._run.policy.ip_version in (None, 6 if ":" in ip else 4)

    def authority(self, ip: str) -> Nameserver:
        """A server that a delegation names. Raises what the policy does."""
        transport: Transport = "tcp" if self._request.transport == "tcp" else "udp"
        target = self._run.policy.host(ip, self._run)
        return Nameserver(target) if self._is_encrypted else self._reached(target, transport)

    def _named(self, text: str) -> Nameserver:
        scheme, path = split_url(text) or (None, "/")
        if scheme and scheme not in SCHEMES:
            raise InvalidInput(
                f"Cannot ask a server at {quoted(f'{scheme}://')}. Nothing was sent. "
                "Use udp://, tcp://, tls:// or https://."
            )
        transport = SCHEMES[scheme] if scheme else self._request.transport
        if self._request.transport not in (None, transport):
            raise InvalidInput(f"{scheme}:// and +{self._request.transport} disagree. Give one.")
        server, _, suffix = text.partition("#")
        is_port = suffix.isdecimal()  # As dig prints a server, and dnsmasq takes one.
        if suffix and not is_port and transport not in ALPN:
            raise InvalidInput(
                f"{quoted(f'#{suffix}')} is not a port. A name goes there only for the "
                "certificate of a tls:// or https:// server."
            )
        spec = parse_host(server)
        port = parse_port(suffix) if is_port else spec.port
        if spec.port not in (None, port):
            raise InvalidInput(f"Ports {spec.port} and {port} are given for one server. Give one.")
        target = replace(self._run.policy.host(spec.label, self._run), port=port)
        if suffix and not is_port:
            target = replace(target, name=parse_host(suffix).label)
        return self._reached(target, transport, None if path == "/" else path)

    def _reached(
        self, target: Target, transport: Transport | None, path: str | None = None
    ) -> Nameserver:
        port = target.port or self._request.port
        if port in PRINTER_PORTS:
            raise Refused(f"Port {port} is a printer's, which is never sent anything.")
        transport = transport or ("tls" if port == PORTS["tls"] else "udp")
        if port == PORTS["tls"] and transport not in ALPN:
            raise InvalidInput(f"Port {port} is for DNS over TLS. Nothing was sent. Use tls://.")
        target = replace(target, port=None if port == PORTS[transport] else port)
        if transport not in ALPN:
            return Nameserver(replace(target, name=None), transport)
        path = path or self._request.https_path
        self._context = self._context or _tls_contexts(None)
        return Nameserver(target, transport, path, self._context(ALPN[transport]))


def _tls_contexts(ca_file: str | None) -> Callable[[tuple[str, ...]], "SSLContext"]:
    """One for each list of ALPN names. Plain DNS starts without OpenSSL."""
    from netscli.core.protocols import tls
    from netscli.core.system import trust

    authorities = None if ca_file is None else trust.read_authorities(path_of(ca_file))
    return cache(partial(tls.client_context, verify=True, authorities=authorities))
