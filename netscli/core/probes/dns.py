"""One DNS question, put to a list of servers in turn."""

from collections.abc import Sequence

import dns.exception
import dns.message
import dns.name
import dns.query
import dns.rcode

from netscli.core.errors import LookupFailed
from netscli.core.policy import Target
from netscli.core.run import Run
from netscli.core.system import privileges

DEFAULT_TIMEOUT_S = 1.5
DNS_PORT = 53
ATTEMPTS = 2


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
            try:
                response, _ = dns.query.udp_with_fallback(
                    query,
                    f"{server.ip}%{server.scope_id}" if server.scope_id else server.ip,
                    timeout_s,
                    server.port or DNS_PORT,
                    ignore_unexpected=True,
                    ignore_errors=True,
                )
            except dns.exception.Timeout:
                failures[server] = f"no reply from {server.label} in {timeout_s:g} s"
                silent.append(server)
            except ConnectionError:
                failures[server] = f"{server.label} refused the connection"
            except OSError as error:
                failures[server] = f"could not ask {server.label}: {privileges.explain(error)}"
            except (dns.exception.DNSException, EOFError):
                failures[server] = f"a malformed reply from {server.label}"
            else:
                if response.rcode() in (dns.rcode.NOERROR, dns.rcode.NXDOMAIN):
                    return response, server
                failures[server] = f"{dns.rcode.to_text(response.rcode())} from {server.label}"
    raise LookupFailed("; ".join(failures.values()) or "this machine has no DNS server configured")
