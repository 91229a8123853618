"""How this machine is set to look up names. Nothing is sent."""

import os
import re
import socket
from collections.abc import Mapping, Sequence
from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path

from msgspec import Struct

from netscli.core.errors import InvalidInput
from netscli.core.targets import parse_host

RESOLV_CONF, NSSWITCH_CONF = Path("/etc/resolv.conf"), Path("/etc/nsswitch.conf")
MAX_NAMESERVERS, MAX_NDOTS, MAX_NAME_CHARACTERS = 3, 15, 253


class SplitDns(Struct, frozen=True):
    """Servers that alone are asked about one domain, as a VPN sets up."""

    domain: str
    nameservers: tuple[str, ...]  # With none, the domain is exempt from any wider rule.
    port: int | None = None
    has_subdomains: bool = True

    def covers(self, name: str) -> bool:
        return name == self.domain or (self.has_subdomains and name.endswith(f".{self.domain}"))


class ResolverSettings(Struct, frozen=True, kw_only=True):
    nameservers: tuple[str, ...] = ()
    surplus_nameservers: tuple[str, ...] = ()  # After the third, so never asked.
    invalid_nameservers: tuple[str, ...] = ()
    search: tuple[str, ...] = ()  # With no final dot, so the root is "".
    ndots: int = 1
    options: frozenset[str] = frozenset()  # Those that take no value, such as edns0.
    path: str | None = None  # macOS and Windows go by no such file.
    why_unreadable: str | None = None
    hosts_sources: tuple[str, ...] | None = None  # The words of nsswitch.conf's hosts line.
    fallback_nameservers: tuple[str, ...] = ()  # Asked if none is listed.
    split: tuple[SplitDns, ...] = ()
    searches_dotted_names: bool = True
    # The `nameservers` of interfaces other than the preferred one. They may know other names.
    other_networks_nameservers: tuple[str, ...] = ()

    @property
    def domains(self) -> list[str]:
        return [domain for domain in self.search if domain]

    @property
    def place(self) -> str:
        """Where the user can change these settings."""
        return self.path or "the network settings"

    def split_for(self, name: str) -> SplitDns | None:
        """The split DNS rule that sends this full name to other servers, if there is one."""
        covering = [rule for rule in self.split if rule.covers(name.lower().removesuffix("."))]
        closest = max(covering, key=lambda rule: len(rule.domain), default=None)
        return closest if closest and closest.nameservers else None

    def search_order(self, name: str) -> list[str]:
        """The full names that the system tries for this one, in its order."""
        if name.endswith(".") or ("." in name and not self.searches_dotted_names):
            return [name.removesuffix(".")]
        searched = [f"{name}.{domain}" if domain else name for domain in self.search]
        if name.count(".") >= self.ndots:
            ordered = [name, *searched]
        elif "no-tld-query" in self.options and searched and "." not in name:
            ordered = searched
        else:
            ordered = [*searched, name]
        return [full for full in dict.fromkeys(ordered) if len(full) <= MAX_NAME_CHARACTERS]


def from_resolv_conf(hosts_sources: tuple[str, ...] | None = None) -> ResolverSettings:
    text, why_unreadable = "", None
    try:
        text = RESOLV_CONF.read_bytes().decode(errors="replace")  # A CR stays, as in glibc.
    except OSError as error:
        why_unreadable = error.strerror
        if isinstance(error, FileNotFoundError) and RESOLV_CONF.is_symlink():
            why_unreadable = f"it is a link to {RESOLV_CONF.readlink()}, which does not exist"
    return parse(
        text,
        os.environ,
        socket.gethostname(),
        why_unreadable=why_unreadable,
        hosts_sources=hosts_sources,
    )


def parse(
    text: str,
    environment: Mapping[str, str],
    hostname: str,
    *,
    why_unreadable: str | None = None,
    hosts_sources: tuple[str, ...] | None = None,
) -> ResolverSettings:
    """`text` is that of resolv.conf(5), which also describes LOCALDOMAIN and RES_OPTIONS."""
    servers, options = list[str](), list[str]()
    search = hostname.split(".", 1)[1:]
    for line in text.split("\n"):
        # A keyword counts only at the very start of its line.
        match re.split(r"[ \t]+", line.rstrip(" \t")):
            case ["nameserver", server, *_]:
                servers.append(server)
            case ["domain", domain, *_]:
                search = [domain]
            case ["search", *domains] if domains:
                search = domains
            case ["options", *words]:
                options += words
    if "LOCALDOMAIN" in environment:
        search = environment["LOCALDOMAIN"].split()
    options += environment.get("RES_OPTIONS", "").split()
    ndots = [int(found[1]) for word in options if (found := re.match(r"ndots:([0-9]{1,9})", word))]
    valid = [server for server in servers if is_address(server)]
    return ResolverSettings(
        nameservers=tuple(dict.fromkeys(valid[:MAX_NAMESERVERS])),
        surplus_nameservers=tuple(valid[MAX_NAMESERVERS:]),
        invalid_nameservers=tuple(server for server in servers if not is_address(server)),
        search=valid_domains(search),
        ndots=min(ndots[-1], MAX_NDOTS) if ndots else 1,
        options=frozenset(word for word in options if ":" not in word),
        path=str(RESOLV_CONF),
        why_unreadable=why_unreadable,
        hosts_sources=hosts_sources,
    )


def is_address(text: str) -> bool:
    with suppress(ValueError):
        return ip_address(text) is not None
    return False


def valid_domains(words: Sequence[str]) -> tuple[str, ...]:
    domains = []
    for word in words:
        if word == ".":
            domains.append("")
        elif re.fullmatch(r"[A-Za-z0-9_.-]+", word):
            with suppress(InvalidInput):
                domains.append(parse_host(word.strip(".")).label)
    return tuple(dict.fromkeys(domains))
