"""Runs every check at once. Each one gathers its evidence and hands it to a rule."""

import threading
from collections.abc import Callable, Sequence
from functools import partial
from typing import get_args

from msgspec import Struct
from msgspec.structs import replace

from netscli.core import clock
from netscli.core.debug_log import DebugLog
from netscli.core.error_messages import user_message
from netscli.core.errors import CouldNotTest, NetscliError, Refused
from netscli.core.policy import Link
from netscli.core.protocols import router_discovery
from netscli.core.protocols.url import parse_url
from netscli.core.results import Outcome
from netscli.core.run import Run
from netscli.core.system import backend, interfaces, routes
from netscli.core.system.interfaces import Adapter
from netscli.core.system.neighbour import Neighbour
from netscli.core.system.route import Route
from netscli.core.text import some_of
from netscli.core.threads import Task
from netscli.features.check.gather.dhcp import gather_dhcp
from netscli.features.check.gather.dns import ask_about_local_names, url_names
from netscli.features.check.gather.gateway import probe_link_gateway
from netscli.features.check.gather.host import (
    catch_all_routes,
    is_in_force,
    own_subnets,
    read_counters,
    routed_subnets,
)
from netscli.features.check.gather.link import neighbours_by_interface, sweep_link
from netscli.features.check.gather.local import gather_local
from netscli.features.check.gather.web import fetch_url, probe_proxies, proxy_gap
from netscli.features.check.results import NetworkHealth, Severity
from netscli.features.check.rules.dhcp import judge_dhcp_servers
from netscli.features.check.rules.dns import judge_dns_agreement, judge_dns_servers
from netscli.features.check.rules.host import (
    find_overlaps,
    judge_default_route,
    judge_gateways,
    judge_interface_errors,
    judge_overlapping_subnets,
)
from netscli.features.check.rules.link import judge_ip_conflicts, judge_ipv6_routers
from netscli.features.check.rules.local import judge_local_settings
from netscli.features.check.rules.verdict import CheckVerdict, not_tested
from netscli.features.check.rules.web import judge_internet, judge_proxies
from netscli.features.check.rules.wifi import judge_wifi
from netscli.features.diagnose.evidence.name import ResolverEvidence
from netscli.features.diagnose.evidence.path import AddressClaims
from netscli.features.diagnose.gather.name.dns_queries import configured_servers
from netscli.features.diagnose.gather.name.resolver_survey import survey_resolvers
from netscli.features.diagnose.gather.path.address_claims import cannot_open
from netscli.features.wifi.readings import first_reading

log = DebugLog(__name__)

COUNTER_WINDOW_S = 2.0
MAX_LINKS, MAX_GATEWAYS, MAX_OVERLAPS = 8, 8, 64
WIDEST_SIDE_LINK = 20  # A prefix length. Container bridges are /16s, and take long to sweep.
# These rest on answers, not on silence, so they hold even if the check was cut short.
SURE_WHEN_STOPPED = ("ip_conflict", "multiple_dhcp_servers", "multiple_ipv6_routers")


class PlannedCheck(Struct, frozen=True):
    name: str
    work: Callable[[], CheckVerdict]
    interface: str | None = None


def check(run: Run, *, internet_url: str | None = None) -> Outcome[NetworkHealth]:
    survey = CheckRunner(run, internet_url)
    health = survey.run_checks(survey.plan())
    if run.stopped:
        run.cut_short("some checks did not finish.")
    return run.finish(health, findings=len(health.findings), checks=len(health.checks))


def _record(health: NetworkHealth, verdict: CheckVerdict, name: str, interface: str | None) -> None:
    said = {finding.summary for finding in health.findings}
    health.findings += [finding for finding in verdict.findings if finding.summary not in said]
    health.checks.append(result := verdict.as_check(name, interface))
    log.debug("decided %r, with %s", result, [found.code for found in verdict.findings])


class CheckRunner:
    def __init__(self, run: Run, internet_url: str | None) -> None:
        self._run = run
        self._url = parse_url(internet_url) if internet_url else None
        self._adapters = [adapter for adapter in interfaces.adapters() if not adapter.is_loopback]
        self._chosen = [
            adapter for adapter in self._adapters if run.policy.interface in (None, adapter.name)
        ]
        self._routes: list[Route] = []
        self._default_routes: list[Route] = []
        self._neighbours: list[Neighbour] = []
        self._why_no_routes = self._why_no_neighbours = ""
        try:
            self._routes = [route for route in routes.routes() if route.kind == "unicast"]
            self._default_routes = catch_all_routes(self._routes, self._adapters, run)
        except OSError as error:
            self._why_no_routes = f"The routes cannot be read: {error.strerror or error}."
        try:
            self._neighbours = backend.tables.neighbours()
        except OSError as error:
            self._why_no_neighbours = f"The neighbours cannot be read: {error.strerror or error}."
        self._links = self._choose_links()
        self._sweeps: dict[str, Task[AddressClaims]] = {}
        self._trying_resolvers: Task[ResolverEvidence] | None = None
        self._starting = threading.Lock()

    def plan(self) -> list[PlannedCheck]:
        on_each_link = {
            "ip_conflicts": self._ip_conflicts,
            "dhcp_servers": self._dhcp_servers,
            "ipv6_routers": self._ipv6_routers,
        }
        no_link = not_tested("No Ethernet or Wi-Fi interface to check is up with an address.")
        return [
            PlannedCheck("default_route", self._default_route),
            PlannedCheck("gateway", self._gateway),
            PlannedCheck("dns_servers", self._dns_servers),
            PlannedCheck("dns_agreement", self._dns_agreement),
            *(
                PlannedCheck(name, partial(work, adapter), adapter.name)
                for adapter in self._links
                for name, work in on_each_link.items()
            ),
            *(PlannedCheck(name, lambda: no_link) for name in on_each_link if not self._links),
            PlannedCheck("subnets", self._subnets),
            PlannedCheck("interface_errors", self._interface_errors),
            PlannedCheck("internet", self._internet),
            PlannedCheck("local_config", self._local_config),
            PlannedCheck("proxy", self._proxy),
        ]

    def run_checks(self, steps: Sequence[PlannedCheck]) -> NetworkHealth:
        health = NetworkHealth([], [])
        radios = [Task(partial(first_reading, adapter.name)) for adapter in self._links]
        tasks = [Task(partial(self._judge, step)) for step in steps]
        for number, (step, task) in enumerate(zip(steps, tasks, strict=True)):
            self._run.progress(number / len(steps), f"checking {step.name}")
            _record(health, task.result(), step.name, step.interface)
        # Last, so that its two readings show a roam during any other check.
        for readings in filter(None, (radio.result() for radio in radios)):
            readings.take()
            _record(health, judge_wifi(readings), "wifi", readings.interface)
        health.findings.sort(key=lambda finding: get_args(Severity).index(finding.severity))
        return health

    def _judge(self, step: PlannedCheck) -> CheckVerdict:
        try:
            verdict = step.work()
        except (NetscliError, OSError) as error:
            log.debug("could not check %s", step.name, exc_info=True)
            return not_tested(user_message(error))
        if self._run.stopped:
            sure = [finding for finding in verdict.findings if finding.code in SURE_WHEN_STOPPED]
            return CheckVerdict(f"{self._run.why_stopped} before it ended.", sure, complete=False)
        return verdict

    def _choose_links(self) -> list[Adapter]:
        """The interface named; or those with a way out, and any other on a LAN of modest size."""
        usable = [adapter for adapter in self._chosen if adapter.can_multicast]
        uplinks = {route.interface for route in self._default_routes}

        def is_lan(adapter: Adapter) -> bool:
            subnets = [address.network for address in adapter.ipv4 or adapter.ipv6]
            return not adapter.is_tunnel and any(
                not subnet.is_link_local and subnet.prefixlen >= WIDEST_SIDE_LINK
                for subnet in subnets
            )

        links = [
            adapter for adapter in usable if adapter.name in uplinks or is_lan(adapter)
        ] or usable[:1]
        links = sorted(links, key=lambda adapter: adapter.name not in uplinks)[:MAX_LINKS]
        log.debug("checking the links of %s", [adapter.name for adapter in links])
        if others := [adapter.name for adapter in usable if adapter.ipv4 and adapter not in links]:
            self._run.note(f"To check the link of {some_of(others)} too, name that interface.")
        return links

    def _link(self, adapter: Adapter) -> Link:
        for link in self._run.policy.links([adapter]):
            return link
        raise Refused(f"The subnet of {adapter.name} is listed in NETSCLI_MCP_DENY_TARGETS.")

    def _sweep(self, adapter: Adapter) -> AddressClaims:
        """Made once, for the conflicts and for the hosts whose names are compared."""
        with self._starting:
            if adapter.name not in self._sweeps:
                sweep = partial(sweep_link, self._link(adapter), self._run)
                self._sweeps[adapter.name] = Task(sweep)
        return self._sweeps[adapter.name].result()

    def _nearest_addresses(self) -> list[str]:
        gateways = [route.gateway for route in self._default_routes if route.gateway]
        return gateways + [str(address.ip) for adapter in self._links for address in adapter.ipv4]

    def _require_routes(self) -> None:
        if self._why_no_routes:
            raise CouldNotTest(self._why_no_routes)

    def _default_route(self) -> CheckVerdict:
        self._require_routes()
        exits: dict[int, list[str]] = {4: [], 6: []}
        for is_ipv6, name in dict.fromkeys(
            (route.is_ipv6, route.interface) for route in self._default_routes
        ):
            exits[6 if is_ipv6 else 4].append(str(name))
        return judge_default_route(exits, self._adapters)

    def _gateway(self) -> CheckVerdict:
        self._require_routes()
        chosen = {adapter.name: adapter for adapter in self._chosen}
        hops = dict.fromkeys(
            (route.gateway_label, route.interface)
            for route in self._default_routes
            if route.gateway_label and route.interface in chosen
        )
        tasks = []
        for ip, name in list(hops)[:MAX_GATEWAYS]:
            target = replace(self._run.policy, interface=name).configured(ip, self._run)
            adapter = chosen[str(name)]
            ask = partial(probe_link_gateway, target, adapter, self._neighbours, self._run)
            tasks.append(Task(ask))
        return judge_gateways([task.result() for task in tasks])

    def _resolvers(self) -> ResolverEvidence:
        """Tried once, for the servers' faults and to learn which can be compared."""
        with self._starting:
            if not self._trying_resolvers:
                names = url_names(self._url)
                self._trying_resolvers = Task(partial(survey_resolvers, self._run, names=names))
        return self._trying_resolvers.result()

    def _dns_servers(self) -> CheckVerdict:
        return judge_dns_servers(self._resolvers())

    def _dns_agreement(self) -> CheckVerdict:
        settings = backend.settings.resolvers()
        servers = [
            server
            for server in configured_servers(self._run, settings)
            if server.label not in settings.other_networks_nameservers
        ]
        if len(servers) < 2:
            return CheckVerdict("There is no second server to disagree.")
        answering = self._resolvers().heard
        servers = [server for server in servers if server.label in answering]
        if len(servers) < 2:
            return not_tested("Fewer than two servers answer.")
        hosts = self._nearest_addresses() + [server.ip for server in servers]
        hosts += [entry.ip for entry in self._neighbours if entry.mac]
        for link in self._run.policy.links(self._links[:1]):
            hosts += sorted(self._sweep(link.adapter).macs, key=lambda ip: (":" in ip, len(ip), ip))
        views = ask_about_local_names(hosts, self._url, servers, self._run)
        return judge_dns_agreement(views)

    def _ip_conflicts(self, adapter: Adapter) -> CheckVerdict:
        return judge_ip_conflicts(self._sweep(adapter), adapter.name)

    def _dhcp_servers(self, adapter: Adapter) -> CheckVerdict:
        defaults = [route for route in self._default_routes if route.interface == adapter.name]
        gateways = [
            route.gateway for route in defaults if route.gateway and ":" not in route.gateway
        ]
        seen = gather_dhcp(self._link(adapter), gateways[:MAX_GATEWAYS], self._run)
        return judge_dhcp_servers(seen)

    def _ipv6_routers(self, adapter: Adapter) -> CheckVerdict:
        source = next((address.ip for address in adapter.ipv6 if address.is_link_local), None)
        if source is None:
            raise CouldNotTest(f"{adapter.name} has no link-local IPv6 address to ask from.")
        try:
            heard = router_discovery.collect_advertisements(self._link(adapter), source, self._run)
        except OSError as error:
            raise cannot_open("Asking for router advertisements", error) from None
        return judge_ipv6_routers(heard, adapter.name)

    def _subnets(self) -> CheckVerdict:
        self._require_routes()
        overlaps = find_overlaps(own_subnets(self._adapters), routed_subnets(self._routes))
        pairs = [
            (one, other)
            for one, other in overlaps[:MAX_OVERLAPS]
            if self._run.policy.interface in (None, one.interface, other.interface)
            and is_in_force(other, self._run)
        ]
        involved = {subnet.interface for pair in pairs for subnet in pair}
        adapters = [adapter for adapter in self._adapters if adapter.name in involved]
        known_hosts = self._nearest_addresses() + [
            entry.ip for entry in self._neighbours if entry.mac
        ]
        macs = neighbours_by_interface(dict.fromkeys(known_hosts), adapters, self._run)
        if pairs and self._why_no_neighbours:  # Two interfaces on one link would look like a fault.
            raise CouldNotTest(self._why_no_neighbours)
        return judge_overlapping_subnets(pairs, macs)

    def _interface_errors(self) -> CheckVerdict:
        before, started_at = read_counters(self._chosen), clock.monotonic()
        self._run.sleep(COUNTER_WINDOW_S)
        after = read_counters(self._chosen)
        return judge_interface_errors(before, after, clock.monotonic() - started_at)

    def _internet(self) -> CheckVerdict:
        if not self._url:
            return not_tested(
                "The internet was not tested. To test it, set NETSCLI_INTERNET_CHECK_URL."
            )
        return judge_internet(self._url, fetch_url(self._url, self._run))

    def _local_config(self) -> CheckVerdict:
        chosen = {adapter.name for adapter in self._chosen}
        gateways = [
            route.gateway_label for route in self._default_routes if route.interface in chosen
        ]
        distinct = list(dict.fromkeys(filter(None, gateways)))[:MAX_GATEWAYS]
        found = gather_local(self._chosen, distinct, self._neighbours, self._run)
        found.gaps += filter(None, (self._why_no_routes, self._why_no_neighbours))
        return judge_local_settings(found)

    def _proxy(self) -> CheckVerdict:
        return judge_proxies(probe_proxies(self._run), proxy_gap())
