from netscli.capability import TABULAR, Capability, Command, Effects, Function, Group, Tool
from netscli.capability.common import LocalTableArgs
from netscli.core.results import Row
from netscli.core.system.route import Route


class RouteTable(Row, kw_only=True):
    resolvers: list[str]
    upstream_resolvers: list[str] = []  # Those behind systemd-resolved's stub.
    search_domains: list[str]
    routes: list[Route]


ROUTES = Capability(
    summary="List this machine's routes and DNS resolvers.",
    run="netscli.features.routes.run:route_table",
    args=LocalTableArgs,
    result=RouteTable,
    tools=[
        Tool(
            "list_routes",
            "List routes",
            ["diagnostics"],
            Effects.READS_THIS_MACHINE,
            "List this machine's IPv4 and IPv6 routes, DNS resolvers and search domains.",
        )
    ],
    command=Command(
        "routes",
        Group.THIS_MACHINE,
        "netscli.features.routes.view:RoutesView",
        TABULAR,
        shows_progress=False,
    ),
    function=Function("routes", exports=[Route]),
)
