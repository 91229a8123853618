"""The proxy that this machine's programs would use for a URL."""

import os
from contextlib import suppress
from urllib.parse import unquote, urlsplit

from msgspec import Struct

from netscli.core.errors import InvalidInput
from netscli.core.system import backend
from netscli.core.system.proxy_settings import SystemProxies, is_exempt
from netscli.core.targets import parse_host
from netscli.core.text import host_and_port

DEFAULT_PORTS = {"http": 1080, "https": 443, "socks5": 1080, "socks5h": 1080, "socks": 1080}
SYSTEM_SETTING = "the system's proxy setting"


class Proxy(Struct, frozen=True):
    setting: str  # Where it came from, such as "https_proxy".
    scheme: str = "http"
    host: str = ""  # Empty if the setting cannot be read.
    port: int = 0
    login: tuple[str, str] | None = None

    def __str__(self) -> str:
        return host_and_port(self.host, self.port)

    def __repr__(self) -> str:
        return f"Proxy({self})"  # Never the password.


def proxy_for(scheme: str, host: str, port: int) -> Proxy | None:
    """The proxy that the environment names for this scheme or, failing that, the system's."""
    proxies = _from_environment()
    if _is_in_no_proxy(host, port, proxies):
        return None
    if key := _key_in(proxies, scheme):
        names = (name for name in (f"{key}_proxy", f"{key}_proxy".upper()) if os.environ.get(name))
        return parse_proxy(next(names, f"{key}_proxy"), proxies[key])
    with suppress(OSError):  # `why_untested` reports the error.
        system = backend.settings.proxies()
        if (key := _key_in(system.urls, scheme)) and not system.exempts(host, port):
            return parse_proxy(SYSTEM_SETTING, system.urls[key])
    return None


def why_untested(scheme: str, host: str, port: int) -> str | None:
    """Why other programs may use a different proxy from the one that `proxy_for` returns."""
    proxies = _from_environment()
    if _key_in(proxies, scheme) or _is_in_no_proxy(host, port, proxies):
        return None
    try:
        system = backend.settings.proxies()
    except OSError as error:
        return f"the system's proxy settings cannot be read ({error.strerror or error})"
    if system.is_automatic and not SystemProxies().exempts(host, port):
        return "a PAC script chooses this machine's proxy, and netscli does not run it"
    return None


def _is_in_no_proxy(host: str, port: int, proxies: dict[str, str]) -> bool:
    if "no" not in proxies:
        return False
    from urllib import request

    authority = host_and_port(host, port)
    return bool(request.proxy_bypass(authority)) or is_exempt(host, proxies["no"])


def _key_in(proxies: dict[str, str], scheme: str) -> str | None:
    return next((key for key in (scheme, "all") if proxies.get(key)), None)


def _from_environment() -> dict[str, str]:
    if not any(key.lower().endswith("_proxy") for key in os.environ):
        return {}  # Most runs are spared urllib's slow import.
    from urllib import request

    return request.getproxies_environment()


def parse_proxy(setting: str, text: str) -> Proxy:
    with suppress(ValueError, InvalidInput):
        parts = urlsplit(text.strip() if "://" in text else f"http://{text.strip()}")
        host = parse_host(parts.hostname or "").label
        login = (unquote(parts.username), unquote(parts.password or "")) if parts.username else None
        port = parts.port or DEFAULT_PORTS.get(parts.scheme, 1080)
        return Proxy(setting, parts.scheme, host, port, login)
    return Proxy(setting)
