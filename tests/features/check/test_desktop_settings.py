"""Tables that cannot be read, split DNS and PAC scripts."""

import pytest

from netscli.core.system import backend
from netscli.core.system.proxy_settings import SystemProxies
from netscli.core.system.resolver_settings import ResolverSettings, SplitDns


def unreadable(**_):
    raise OSError("it is withheld")


@pytest.mark.parametrize(
    ("table", "name"),
    [("routes", "default_route"), ("routes", "subnets"), ("neighbours", "local_config")],
)
def test_a_table_that_cannot_be_read_leaves_its_checks_not_tested(home, monkeypatch, table, name):
    home.serve_dns(home.router)
    monkeypatch.setattr(backend.tables, table, unreadable)
    check, findings = home.check(name)
    assert (check.outcome, findings) == ("not tested", [])
    assert "it is withheld" in check.detail


def test_a_pac_script_is_not_called_no_proxy(home, monkeypatch):
    monkeypatch.setattr(backend.settings, "proxies", lambda: SystemProxies(is_automatic=True))
    check, _ = home.check("proxy")
    assert (check.outcome, "PAC script" in check.detail) == ("not tested", True)


@pytest.mark.parametrize(("dead", "severity"), [("10.9.0.53", "warning"), ("10.9.0.1", "error")])
def test_a_vpns_resolver_and_the_usual_one_do_not_stand_in_for_each_other(
    home, monkeypatch, dead, severity
):
    of_the_vpn = home.add("vpn", "10.9.0.53/24")
    home.serve_dns(of_the_vpn if dead == "10.9.0.1" else home.router)
    settings = ResolverSettings(
        nameservers=("10.9.0.1",),
        search=("home.test",),
        split=(SplitDns("home.test", ("10.9.0.53",)),),
    )
    monkeypatch.setattr(backend.settings, "resolvers", lambda: settings)
    (finding,) = [found for found in home.check("dns_servers")[1] if found.severity != "info"]
    assert (finding.code, finding.severity) == ("dns_server_unreachable", severity)
    assert dead in finding.evidence[0]


@pytest.mark.slow
def test_a_network_that_may_need_a_scripts_proxy_is_not_called_cut_off(home, monkeypatch):
    url = "http://10.9.0.1/generate_204"
    assert home.verdict("internet", url=url) == ["failed", "error internet_unreachable"]
    monkeypatch.setattr(backend.settings, "proxies", lambda: SystemProxies(is_automatic=True))
    assert home.verdict("internet", url=url) == ["not tested"]
