"""Resolvers, the hosts file and proxies on macOS."""

import re
from pathlib import Path

from netscli.core.debug_log import DebugLog
from netscli.core.system.macos import tables
from netscli.core.system.proxy_settings import SystemProxies
from netscli.core.system.resolver_settings import (
    ResolverSettings,
    SplitDns,
    from_resolv_conf,
    is_address,
    valid_domains,
)

log = DebugLog(__name__)

HOSTS_FILE = Path("/etc/hosts")
DEFAULT_ORDER = 200_000  # configd's DEFAULT_SEARCH_ORDER. The lowest is asked first.
_PROXY_KINDS = (("HTTP", "http", "http"), ("HTTPS", "https", "http"), ("SOCKS", "all", "socks5"))


def resolvers() -> ResolverSettings:
    """resolv.conf is only a copy of the main resolver, so it is the second choice."""
    try:
        return parse_dns(tables.run_command("scutil", "--dns"))
    except OSError:
        log.debug("scutil failed; reading resolv.conf", exc_info=True)
        return from_resolv_conf()


def parse_dns(output: str) -> ResolverSettings:
    """From `scutil --dns`. Its later sections serve only programs that ask for an interface."""
    blocks = re.split(r"^resolver #[0-9]+$", output.split("DNS configuration (")[0], flags=re.M)
    usual, search = tuple[str, ...](), list[str]()
    split: dict[str, SplitDns] = {}
    for block in sorted(blocks[1:], key=lambda block: _number(block, "order") or DEFAULT_ORDER):
        search += _values(block, "search domain")
        servers = tuple(dict.fromkeys(filter(is_address, _values(block, "nameserver"))))
        if not (domains := _values(block, "domain")):
            usual = usual or servers
        elif servers:  # mDNS's entries have none.
            for domain in valid_domains(domains):
                split.setdefault(domain, SplitDns(domain, servers, _number(block, "port")))
    return ResolverSettings(
        nameservers=usual,
        search=valid_domains(search),
        options=frozenset({"no-tld-query"}),
        split=tuple(split.values()),
        searches_dotted_names=False,
    )


def _values(block: str, key: str) -> list[str]:
    return re.findall(rf"^  {key}(?:\[[0-9]+\])? *: (\S+)", block, re.M)


def _number(block: str, key: str) -> int | None:
    found = re.search(rf"^  {key} *: ([0-9]{{1,10}})$", block, re.M)
    return int(found[1]) if found else None


def proxies() -> SystemProxies:
    return (
        SystemProxies() if tables.IS_BSD else parse_proxies(tables.run_command("scutil", "--proxy"))
    )


def parse_proxies(output: str) -> SystemProxies:
    """From `scutil --proxy`. What is indented further belongs to one interface or domain."""
    fields = dict(re.findall(r"^  (\w+) : (.*)$", output, re.M))
    listed = re.search(r"^  ExceptionsList : <array> \{\n((?:   .*\n)*)", output, re.M)
    urls = {}
    for kind, serves, scheme in _PROXY_KINDS:
        if fields.get(f"{kind}Enable") == "1" and (host := fields.get(f"{kind}Proxy")):
            host = f"[{host}]" if ":" in host else host
            urls[serves] = f"{scheme}://{host}:{fields.get(f'{kind}Port', '')}"
    automatic = (fields.get("ProxyAutoConfigEnable"), fields.get("ProxyAutoDiscoveryEnable"))
    return SystemProxies(
        urls=urls,
        exceptions=tuple(re.findall(r"[0-9] : (\S+)", listed[1])) if listed else (),
        exempts_plain_names=fields.get("ExcludeSimpleHostnames") == "1",
        is_automatic="1" in automatic,
    )
