"""What was asked about: a host, `host:port` or URL, as people paste them."""

import re
from urllib.parse import parse_qs, unquote

from msgspec import Struct

from netscli.core.errors import InvalidInput
from netscli.core.identify.port_names import INSIDE_TLS, TCP_NAMES, UDP_NAMES
from netscli.core.protocols.url import WEB_PORTS, Url, parse_url, split_url
from netscli.core.targets import parse_host, trimmed_target

SCHEME_ALIASES = {
    "sftp": "ssh", "scp": "ssh", "git+ssh": "ssh", "postgres": "postgresql", "mariadb": "mysql",
    "submission": "smtp-submission", "pop": "pop3", "cifs": "smb", "valkey": "redis",
}  # fmt: skip
WEBSOCKETS = {"ws": "http", "wss": "https"}
# Schemes that imply TLS and are no port's usual name: what is inside, and the usual port.
TLS_SCHEMES = {
    "rediss": ("redis", 6379), "amqps": ("amqp", 5671), "rtsps": ("rtsp", 322),
    "tls": ("", None), "ssl": ("", None),
}  # fmt: skip
_SAME_PROTOCOL = {"smtp-submission": "smtp", "netconf": "ssh"}
_SUBNET = re.compile(r"[0-9a-fA-F:.]+ ?/ ?[0-9.]+")
_TRANSPORT_SUFFIX = re.compile(r"([^/]*:[0-9a-z-]+) ?/ ?(udp|tcp)", re.I)
# Either a password with / ? or # in it, or a port followed by an @ in the path.
_LOOSE_PASSWORD = re.compile(r"[^/]*//[^/?#@\[]*:(?![0-9]+/)[^/?#@]*[/?#].*@", re.DOTALL)
_USER = re.compile(r"[^/]*//([^:/?#@]+)(?::[^/?#]*)?@")


class AppProtocol(Struct, frozen=True):
    name: str = ""  # Empty if it is not known.
    in_tls: bool = False  # From the first byte.

    def __str__(self) -> str:
        if self.in_tls:
            return f"{self.name} inside TLS" if self.name else "TLS"
        return self.name or "an unknown protocol"

    @classmethod
    def named(cls, service: str) -> "AppProtocol":
        """From a scheme, a port's usual name, or the name that a scan gives a service."""
        if service in TLS_SCHEMES:
            return cls(TLS_SCHEMES[service][0], in_tls=True)
        if service in INSIDE_TLS:
            return cls(INSIDE_TLS[service], in_tls=True)
        return cls(_SAME_PROTOCOL.get(service, service))


class DatabaseUrl(Struct, frozen=True):
    """What PostgreSQL's own client would take from the URL, less the password."""

    user: str | None = None
    database: str | None = None
    sslmode: str | None = None


class Destination(Struct, frozen=True):
    label: str  # The target without any password or query.
    host: str
    is_name: bool = False
    port: int | None = None
    is_udp: bool = False
    protocol: AppProtocol | None = None  # Only if a scheme names it.
    url: Url | None = None
    is_websocket: bool = False
    database: DatabaseUrl = DatabaseUrl()

    @classmethod
    def for_url(cls, url: Url, *, is_websocket: bool = False) -> "Destination":
        is_name = bool(parse_host(url.host).name)
        protocol = AppProtocol.named(url.scheme)
        return cls(str(url), url.host, is_name, url.port, False, protocol, url, is_websocket)

    def url_for(self, protocol: AppProtocol) -> Url:
        """A port that turns out to serve the web is asked for its front page."""
        scheme = "https" if protocol.in_tls else "http"
        return Url(scheme, self.host, self.port or 0, self.url.path if self.url else "/")


def parse_destination(text: str) -> Destination:
    text = _with_scheme(trimmed_target(text).removeprefix("jdbc:"))
    if _LOOSE_PASSWORD.match(text):
        raise InvalidInput(
            "The URL seems to hold a password with / ? or #. Leave it out: none is sent."
        )
    spec = parse_host(text)
    host, is_name = spec.label, bool(spec.name)
    bracketed = f"[{host}]" if ":" in host else host
    if not (parts := split_url(text)):
        return Destination(
            f"{bracketed}:{spec.port}" if spec.port else host, host, is_name, spec.port
        )
    scheme, path = parts
    if (web_scheme := WEBSOCKETS.get(scheme, scheme)) in WEB_PORTS:
        url = parse_url(web_scheme + text[len(scheme) :])
        return Destination.for_url(url, is_websocket=scheme in WEBSOCKETS)
    scheme = SCHEME_ALIASES.get(scheme, scheme)
    is_udp = scheme == "udp" or (scheme in UDP_NAMES.values() and scheme not in TCP_NAMES.values())
    if not (port := spec.port or _usual_port(scheme, is_udp=is_udp)):
        raise InvalidInput(f"netscli knows no port for that URL's scheme. Give {bracketed}:PORT.")
    if is_udp:
        return Destination(f"{bracketed}:{port}/udp", host, is_name, port, is_udp=True)
    protocol = None if scheme == "tcp" else AppProtocol.named(scheme)
    database = _database(text, path) if scheme == "postgresql" else DatabaseUrl()
    label = f"{bracketed}:{port}"
    return Destination(label, host, is_name, port, protocol=protocol, database=database)


def _usual_port(scheme: str, *, is_udp: bool) -> int | None:
    if scheme in TLS_SCHEMES:
        return TLS_SCHEMES[scheme][1]
    names = UDP_NAMES if is_udp else TCP_NAMES
    return next((port for port, name in names.items() if name == scheme), None)


def _database(text: str, path: str) -> DatabaseUrl:
    path, _, query = path.partition("?")
    options = {name: values[-1] for name, values in parse_qs(query).items()}
    user = unquote(found[1]) if (found := _USER.match(text)) else options.get("user")
    database = unquote(path[1:]) or options.get("dbname")
    if "\0" in f"{user}{database}":
        raise InvalidInput("The URL's user or database has a NUL character.")
    return DatabaseUrl(user, database, options.get("sslmode"))


def _with_scheme(text: str) -> str:
    """`nas/admin` is a web page, `me@nas` a host, and `nas:53/udp` a UDP port."""
    if split_url(text) or _SUBNET.fullmatch(text):
        return text
    if suffixed := _TRANSPORT_SUFFIX.fullmatch(text):
        return f"{suffixed[2]}://{suffixed[1]}"
    authority, slash, _ = text.partition("/")
    if not slash:
        return text.rpartition("@")[2]
    return f"{'https' if authority.endswith((':443', ':8443')) else 'http'}://{text}"
