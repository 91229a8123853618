"""Which server was asked about, and how TLS starts there."""

import re

from msgspec import Struct

from netscli.core.errors import InvalidInput, Refused
from netscli.core.identify.port_names import PORTS_BY_NAME, TCP_NAMES
from netscli.core.ports import PRINTER_PORTS
from netscli.core.protocols.starttls import BY_PORT, DIALOGUES
from netscli.core.targets import parse_host
from netscli.core.text import quoted, trimmed
from netscli.features.diagnose.destination import AppProtocol, parse_destination
from netscli.features.tls.spec import TlsArgs

HTTPS_PORT = 443
WEB_ALPN = ("h2", "http/1.1")
_ALIASES = {
    "postgres": "postgresql", "mariadb": "mysql", "pop": "pop3", "submission": "smtp",
    "xmpp-client": "xmpp",
}  # fmt: skip
_ALPN_LIST = re.compile(r"[!-+\--~]{1,255}(?:,[!-+\--~]{1,255}){0,15}")


class TlsServer(Struct, frozen=True, kw_only=True):
    host: str
    port: int
    name: str  # Sent as SNI, unless it is an address, and verified.
    starttls: str | None
    is_guess: bool  # Only the port's number says how TLS starts.
    is_web: bool
    alpn: tuple[str, ...]


def parse_server(args: TlsArgs) -> TlsServer:
    destination = parse_destination(args.connect or args.host or "")
    if destination.is_udp:
        raise InvalidInput(f"{destination.label} is UDP. netscli inspects TLS over TCP only.")
    if args.port and destination.port not in (None, args.port):
        raise InvalidInput(f"Ports {destination.port} and {args.port} were both given. Give one.")
    scheme, port = destination.protocol, destination.port or args.port
    starttls = _named_starttls(args.starttls)
    if args.starttls is None and scheme and not scheme.in_tls and scheme.name in DIALOGUES:
        starttls = scheme.name
    port = port or (PORTS_BY_NAME[starttls] if starttls else HTTPS_PORT)
    if port in PRINTER_PORTS:
        raise Refused(f"Port {port} is a printer's, and would print a handshake. Nothing was sent.")
    if is_guess := args.starttls is None and not (starttls or (scheme and scheme.in_tls)):
        starttls = BY_PORT.get(port)
    inside = starttls or (scheme or AppProtocol.named(TCP_NAMES.get(port, ""))).name
    # A mail or file server may refuse a client that offers only HTTP.
    alpn = () if inside in DIALOGUES else WEB_ALPN
    name = destination.host if args.sni is None else _server_name(args.sni)
    return TlsServer(
        host=destination.host,
        port=port,
        name=name.rstrip(".").partition("%")[0],
        starttls=starttls,
        is_guess=is_guess,
        is_web=inside == "http",
        alpn=alpn if args.alpn is None else _alpn_list(args.alpn),
    )


def _named_starttls(typed: str | None) -> str | None:
    if typed is None or (word := trimmed(typed).lower()) == "none":
        return None
    if (name := _ALIASES.get(word, word)) not in DIALOGUES:
        raise InvalidInput(
            f"netscli cannot start TLS in {quoted(typed)}. It can in {', '.join(DIALOGUES)}. "
            "For TLS from the first byte, give none."
        )
    return name


def _server_name(typed: str) -> str:
    try:
        return parse_host(typed).label
    except InvalidInput as error:
        raise InvalidInput(f"The server name (SNI) cannot be used. {error}") from None


def _alpn_list(typed: str) -> tuple[str, ...]:
    if (text := trimmed(typed).replace(" ", "")) and not _ALPN_LIST.fullmatch(text):
        raise InvalidInput(f"{quoted(typed)} is not a list of ALPN names, such as h2,http/1.1.")
    return tuple(text.split(",")) if text else ()
