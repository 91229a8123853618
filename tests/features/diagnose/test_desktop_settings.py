"""Split DNS and the system's proxies, which only macOS and Windows have, with real servers."""

import pytest

from netscli.core.budget import Budget
from netscli.core.policy import Policy
from netscli.core.run import Run
from netscli.core.system import backend
from netscli.core.system.proxy_settings import SystemProxies
from netscli.core.system.resolver_settings import ResolverSettings, SplitDns
from netscli.features.dns.lookup import lookup
from netscli.features.dns.request import AskedName, DnsRequest
from tests.features.diagnose import name_servers
from tests.network import seal
from tests.network.site import FAR_IP, FIRST_RESOLVER, SECOND_RESOLVER

USUAL, OF_THE_VPN = SECOND_RESOLVER, FIRST_RESOLVER


@pytest.fixture
def vpn(site, monkeypatch):
    """corp.test belongs to a server on `site.edge`. The C library fails each name, at the other."""
    settings = ResolverSettings(
        nameservers=(USUAL,),
        search=("corp.test", "home.test"),
        options=frozenset({"no-tld-query"}),
        split=(SplitDns("corp.test", (OF_THE_VPN,)),),
        searches_dotted_names=False,
    )
    monkeypatch.setattr(backend.settings, "resolvers", lambda: settings)
    name_servers.serve(site.gateway, {})
    with seal.rewritten("/etc/resolv.conf", f"nameserver {USUAL}\n"):
        yield site


@pytest.mark.parametrize("name", ["wiki.corp.test", "wiki"])
def test_a_vpns_dead_resolver_is_blamed_and_not_the_usual_one(vpn, name):
    found = vpn.why(name)
    assert found.cause == "dns_server_unreachable", found
    assert f"only {OF_THE_VPN} about names in corp.test" in found.summary
    assert USUAL not in found.summary


def test_a_vpns_failing_resolver_is_quoted(vpn):
    name_servers.serve(vpn.edge, {}, alter=name_servers.failing("SERVFAIL"))
    found = vpn.why("wiki.corp.test")
    assert (found.cause, OF_THE_VPN in found.summary) == ("dns_error", True), found


def test_a_vpns_dead_resolver_is_not_blamed_for_other_names(vpn):
    assert vpn.why("wiki.home.test").cause == "dns_no_such_name"


def test_a_lookup_asks_the_server_of_the_names_domain(vpn):
    name_servers.serve(vpn.edge, {"wiki.corp.test": FAR_IP})
    with vpn.client.entered():
        (record,) = lookup(DnsRequest([AskedName("wiki", ["A"])]), Run(Policy(), Budget(16))).value
    assert (record.value, record.server) == (FAR_IP, OF_THE_VPN)


def test_a_pac_script_leaves_the_proxy_step_not_tested(site, monkeypatch):
    monkeypatch.setattr(backend.settings, "proxies", lambda: SystemProxies(is_automatic=True))
    found = site.why(site.web())
    assert "PAC script" in found.summary
    assert ("proxy", "not tested") in [(step.step, step.outcome) for step in found.steps]


@pytest.mark.slow
def test_a_dead_system_proxy_is_the_cause(site, monkeypatch):
    dead = SystemProxies(urls={"http": f"http://{USUAL}:3128"})
    monkeypatch.setattr(backend.settings, "proxies", lambda: dead)
    found = site.why(site.web())
    assert (found.cause, "exceptions" in found.next_step) == ("proxy_failed", True), found
