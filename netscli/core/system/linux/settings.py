"""Resolvers, the hosts file and proxies on Linux."""

import os
import re
import sys
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from netscli.core.system.proxy_settings import SystemProxies
from netscli.core.system.resolver_settings import NSSWITCH_CONF, ResolverSettings, from_resolv_conf

HOSTS_FILE = Path("/etc/hosts")


def resolvers() -> ResolverSettings:
    return replace(from_resolv_conf(_hosts_sources()), fallback_nameservers=("127.0.0.1",))


def _hosts_sources() -> tuple[str, ...] | None:
    """The words of nsswitch.conf's hosts line. None if it is missing or, as with musl, unused."""
    if sys.platform != "win32":
        with suppress(OSError, ValueError):
            if os.confstr("CS_GNU_LIBC_VERSION"):
                text = NSSWITCH_CONF.read_text(errors="replace")
                for line in reversed(re.findall(r"^[ \t]*hosts[ \t]*:([^#\n]*)", text, re.M)):
                    return tuple(re.findall(r"\[[^\[\]]*\]|[^\s\[]+", line))
    return None


def proxies() -> SystemProxies:
    """Linux has no system-wide proxy setting. Its programs read the environment."""
    return SystemProxies()
