"""One DNS question, put to a list of servers in turn."""

from collections.abc import Sequence
from contextlib import suppress
from io import StringIO
from pathlib import Path
from typing import Any

import dns.exception
import dns.inet
import dns.message
import dns.name
import dns.query
import dns.rcode
import dns.resolver

from netscli.core.errors import LookupFailed
from netscli.core.policy import Target
from netscli.core.run import Run
from netscli.core.system import privileges

DEFAULT_TIMEOUT_S = 1.5
DNS_PORT = 53
ATTEMPTS = 2


class _LenientResolver(dns.resolver.Resolver):
    def read_resolv_conf(self, f: Any) -> None:
        """The C library skips a nameserver that is not an address, where dnspython would raise."""
        lines = [line.split() for line in Path(f).read_text(errors="replace").splitlines()]
        usable = [
            " ".join(words)
            for words in lines
            if len(words) > 1 and (words[0] != "nameserver" or dns.inet.is_address(words[1]))
        ]
        super().read_resolv_conf(StringIO("\n".join(usable)))


def system_configuration() -> dns.resolver.Resolver:
    """This machine's servers and search list, either of which may be empty."""
    with suppress(dns.resolver.NoResolverConfiguration, OSError):
        return _LenientResolver()
    return dns.resolver.Resolver(configure=False)


def ask(
    servers: Sequence[Target], name: dns.name.Name, record_type: str, run: Run
) -> tuple[dns.message.Message, Target]:
    """The first NOERROR or NXDOMAIN response. Otherwise the error names each server's failure."""
    query = dns.message.make_query(name, record_type)
    timeout_s = run.timeout_s or DEFAULT_TIMEOUT_S
    failures: dict[Target, str] = {}
    silent = list(servers)
    for _ in range(ATTEMPTS):
        asking, silent = silent, []
        for server in asking:
            if run.stopped:
                raise LookupFailed(run.why_stopped.lower())
            ip = f"{server.ip}%{server.scope_id}" if server.scope_id else server.ip
            port, who = server.port or DNS_PORT, server.label
            try:
                try:
                    response = dns.query.udp(
                        query,
                        ip,
                        timeout_s,
                        port,
                        ignore_unexpected=True,
                        raise_on_truncation=True,
                        ignore_errors=True,
                    )
                except dns.message.Truncated:
                    who += " over TCP (the answer is too long for UDP)"
                    response = dns.query.tcp(query, ip, timeout_s, port)
            except dns.exception.Timeout:
                failures[server] = f"no reply from {who} in {timeout_s:g} s"
                silent.append(server)
            except ConnectionError:
                failures[server] = f"{who} refused the connection"
            except OSError as error:
                failures[server] = f"could not ask {who}: {privileges.explain(error)}"
            except (dns.exception.DNSException, EOFError):
                failures[server] = f"a malformed reply from {who}"
            else:
                if response.rcode() in (dns.rcode.NOERROR, dns.rcode.NXDOMAIN):
                    return response, server
                failures[server] = f"{dns.rcode.to_text(response.rcode())} from {server.label}"
    raise LookupFailed("; ".join(failures.values()) or "this machine has no DNS server configured")
