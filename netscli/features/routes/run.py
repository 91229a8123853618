"""Where this machine sends packets and DNS questions. Nothing is sent."""

import re
from contextlib import suppress
from pathlib import Path

from netscli.capability.common import LocalTableArgs
from netscli.core.results import Outcome
from netscli.core.system import backend
from netscli.core.system.route import SCOPED_TABLE
from netscli.core.system.routes import routes
from netscli.features.routes.spec import RouteTable
from netscli.runtime import Call

RESOLVED_STUBS = frozenset({"127.0.0.53", "127.0.0.54"})
RESOLVED_UPSTREAMS = Path("/run/systemd/resolve/resolv.conf")


def route_table(args: LocalTableArgs, call: Call) -> Outcome[RouteTable]:
    run = call.run
    # Default routes first, so that they are on the first page of a large table.
    rows = sorted(
        (route for route in routes() if args.ip_version in (None, 6 if route.is_ipv6 else 4)),
        key=lambda route: (not route.is_default, route.is_ipv6, route.table != "main"),
    )
    if not any(route.is_default and route.table != SCOPED_TABLE for route in rows):
        run.note("There is no default route.")
    if any(route.table == SCOPED_TABLE for route in rows):
        run.note(f"A route in {SCOPED_TABLE} serves only programs that ask for its interface.")
    elif any(route.table != "main" for route in rows):
        run.note("Policy rules choose among the tables; `ip rule` lists them.")
    settings = backend.settings.resolvers()
    resolvers = list(settings.nameservers)
    for rule in settings.split:
        if rule.nameservers:
            run.note(f"Names in {rule.domain} are asked of {', '.join(rule.nameservers)}.")
    table = RouteTable(
        resolvers=resolvers,
        upstream_resolvers=_upstreams() if RESOLVED_STUBS & set(resolvers) else [],
        search_domains=settings.domains,
        routes=rows,
    )
    return run.finish(table, routes=len(rows))


def _upstreams() -> list[str]:
    with suppress(OSError):
        text = RESOLVED_UPSTREAMS.read_text(errors="replace")
        return re.findall(r"^nameserver\s+(\S+)", text, re.MULTILINE)
    return []
