"""The settings that only `serve` reads, so that a stray PORT or LOG_LEVEL harms nothing else."""

import re
from collections.abc import Callable
from contextlib import suppress
from ipaddress import ip_address

from msgspec import Struct

from netscli.core.errors import InvalidInput
from netscli.core.ports import HIGHEST_PORT
from netscli.core.text import quoted
from netscli.settings.values import Values

TRANSPORTS = {"stdio": "stdio", "http": "http", "sse": "http", "streamable-http": "http"}
LOG_LEVELS = {name: name for name in ("debug", "info", "warning", "error", "critical")}
LOG_LEVELS["warn"] = "warning"
USUAL_PORTS = {"http": 80, "https": 443}
_AUTHORITY = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9_.-]+))(?::(?:([0-9]{1,5})|\*))?")


class Serving(Struct, frozen=True, kw_only=True):
    over_http: bool
    log_level: str | None
    host: str = "127.0.0.1"
    port: int = 8000
    token: str | None = None
    allowed_hosts: tuple[str, ...] = ()
    allowed_origins: tuple[str, ...] = ()
    max_sessions: int = 100
    session_idle_s: int = 1800


def read_serving(values: Values) -> Serving:
    generic = (values.text("TRANSPORT") or "").lower() == "http"
    transport = values.choice("MCP_TRANSPORT", TRANSPORTS) or ("http" if generic else "stdio")
    usual = Serving(over_http=transport == "http", log_level=values.choice("LOG_LEVEL", LOG_LEVELS))
    if not usual.over_http:
        return usual

    def either(name: str, generic_name: str) -> str:
        """Shells set HOST and platforms PORT for other reasons, so TRANSPORT must ask for them."""
        return generic_name if generic and not values.text(name) else name

    serving = Serving(
        over_http=True,
        log_level=usual.log_level or "info",
        host=_host(values, either("MCP_HOST", "HOST")) or usual.host,
        port=values.number(either("MCP_PORT", "PORT"), usual.port, HIGHEST_PORT, lowest=0),
        token=values.secret("MCP_AUTH_TOKEN"),
        allowed_hosts=_listed(values, "MCP_ALLOWED_HOSTS", split_authority, "probe.lan[:8000]"),
        allowed_origins=_listed(values, "MCP_ALLOWED_ORIGINS", split_origin, "https://app.lan"),
        max_sessions=values.number("MCP_MAX_SSE_SESSIONS", usual.max_sessions, 10_000),
        session_idle_s=values.number("MCP_SESSION_IDLE_SECONDS", usual.session_idle_s, 604_800),
    )
    knowingly_open = values.boolean("ALLOW_UNAUTHENTICATED_HTTP")
    values.refuse_unknown("MCP_")
    if not (serving.token or knowingly_open) and (exposure := _exposure(serving)):
        raise InvalidInput(
            f"{exposure} could scan and capture through this server. Set MCP_AUTH_TOKEN or, if "
            "something else guards the port, ALLOW_UNAUTHENTICATED_HTTP=true."
        )
    return serving


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def split_authority(text: str) -> tuple[str, int | None] | None:
    if not (match := _AUTHORITY.fullmatch(text.lower())):
        return None
    return (match[1] or match[2]).removesuffix("."), int(match[3]) if match[3] else None


def split_origin(text: str) -> tuple[str, str, int | None] | None:
    scheme, _, authority = text.lower().removesuffix("/").partition("://")
    parts = None if "*" in authority else split_authority(authority)
    return parts and (scheme, parts[0], parts[1] or USUAL_PORTS.get(scheme))


def _host(values: Values, name: str) -> str | None:
    if (text := values.text(name)) is None:
        return None
    with suppress(ValueError):
        return str(ip_address(text.removeprefix("[").removesuffix("]")))
    if ":" in text or not split_authority(text):
        raise InvalidInput(
            f"{name} is {quoted(text)}. Set it to an address or a name, with no scheme or port."
        )
    return text


def _listed(
    values: Values, name: str, split: Callable[[str], object], example: str
) -> tuple[str, ...]:
    entries = values.words(name)
    for entry in entries:
        if entry != "*" and not split(entry):
            raise InvalidInput(f"{name} has {quoted(entry)}. Write each like {example}.")
    return tuple(entries)


def _exposure(serving: Serving) -> str | None:
    if not is_loopback(serving.host):
        return f"Anyone who reaches {quoted(serving.host)}"
    return "Any web page" if "*" in (*serving.allowed_hosts, *serving.allowed_origins) else None
