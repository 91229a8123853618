"""This machine's own settings, by the rules that `why` has too."""

import pytest

from netscli.core.budget import Budget
from netscli.core.policy import Policy
from netscli.core.run import Run
from netscli.features.diagnose.diagnosis import diagnose
from tests.network import seal
from tests.network.hosts import wait_until

BROKEN = ["failed", "error local_config"]


def why(target):
    return diagnose(target, Run(Policy(), Budget(256))).value


def test_a_healthy_machine_has_no_finding(home):
    home.me.configure("link add spare0 up type veth peer name spare1")  # An unused socket.
    assert home.verdict("local_config") == home.verdict("proxy") == ["ok"]


def test_no_carrier_is_said_as_why_says_it(home):
    home.switch.configure("link set group default down")
    wait_until(lambda: "NO-CARRIER" in home.me.run("ip", "link", "show", "eth0"), "the carrier")
    _, [finding] = home.check("local_config")
    assert (finding.code, finding.summary) == ("local_config", why("10.9.0.1").summary)


@pytest.mark.slow
def test_a_static_entry_with_an_old_mac_is_found(home):
    home.add("nas", "10.9.0.7/24")
    home.me.configure("neigh replace 10.9.0.7 dev eth0 lladdr 02:00:00:00:00:99 nud permanent")
    _, [finding] = home.check("local_config")
    assert finding.summary == why("10.9.0.7:80").summary


@pytest.mark.slow
def test_a_bridge_that_hides_the_dns_server_is_found(home):
    home.router.configure("addr add 172.17.0.53/32 dev lo")
    home.use_resolvers("172.17.0.53")
    home.me.configure("link add docker0 up type bridge", "addr add 172.17.0.1/16 dev docker0")
    assert home.verdict("local_config") == BROKEN


@pytest.mark.slow
def test_a_hosts_line_for_a_host_that_has_moved_is_found(home):
    home.serve_dns(home.router, "nas.home.test,10.9.0.1")
    with seal.rewritten("/etc/hosts", "10.9.0.99 nas.home.test\n"):
        assert home.verdict("local_config") == ["failed", "warning local_config"]


@pytest.mark.slow
def test_a_dead_proxy_is_found_and_a_live_one_is_not(home, monkeypatch):
    monkeypatch.setenv("https_proxy", "http://me:secret@10.9.0.1:3128")
    check, findings = home.check("proxy")
    assert [finding.code for finding in findings] == ["proxy_failed"]
    assert "secret" not in f"{check}{findings}"
    home.router.listen(3128)
    assert home.verdict("proxy") == ["ok"]
