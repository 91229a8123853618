"""DNS servers, the internet, and captive portals."""

import re

import pytest

from netscli.features.check.rules.dns import judge_dns_agreement
from netscli.features.diagnose.evidence.name import DnsResponse
from tests.network import daemons, seal

PORTAL, UNREACHABLE = ["failed", "error captive_portal"], ["failed", "error internet_unreachable"]


def test_a_dead_dns_server_is_a_warning_and_no_live_one_an_error(home):
    home.add("second", "10.9.0.53/24")
    assert home.verdict("dns_servers") == ["failed", "error dns_server_unreachable"]
    home.serve_dns(home.router)
    assert home.verdict("dns_servers") == ["ok"]
    home.use_resolvers("10.9.0.1", "10.9.0.53")
    home.me.sysctl("ipv4/icmp_ratelimit", 0)
    assert home.verdict("dns_servers") == ["failed", "warning dns_server_unreachable"]


@pytest.mark.slow
def test_a_silent_dns_server_is_unreachable(home):
    home.router.filter("udp dport 53 drop")
    _, [finding] = home.check("dns_servers")
    assert finding.evidence == ["10.9.0.1: no reply in 5 s"]


@pytest.mark.parametrize(
    ("second_says", "expected"),
    [
        (["10.9.0.11", "10.9.0.10"], ["ok"]),
        (["10.9.0.66"], ["failed", "warning dns_servers_disagree"]),
        ([], ["failed", "warning dns_servers_disagree"]),
    ],
)
@pytest.mark.slow
def test_servers_are_compared_on_the_names_of_hosts_on_the_link(home, second_says, expected):
    home.add("nas", "10.9.0.10/24")
    home.serve_dns(home.router, "nas.home.test,10.9.0.10", "nas.home.test,10.9.0.11")
    home.serve_dns(home.add("dns", "10.9.0.53/24"), *(f"nas.home.test,{ip}" for ip in second_says))
    home.use_resolvers("10.9.0.1", "10.9.0.53")
    assert home.verdict("dns_agreement") == expected


def test_no_outside_name_is_looked_up_even_if_a_reverse_record_gives_one(home):
    log = home.serve_dns(home.router, "router.example.com,10.9.0.1")
    home.serve_dns(home.add("dns", "10.9.0.53/24"))
    home.use_resolvers("10.9.0.1", "10.9.0.53")
    with seal.without_privileges():
        for name in ("dns_servers", "dns_agreement", "internet"):
            home.check(name)
    asked = re.findall(r"query\[\w+\] (\S+)", log.read_text())
    assert "1.0.9.10.in-addr.arpa" in asked
    assert all(name.endswith(("localhost", "home.test", ".10.in-addr.arpa")) for name in asked)


def test_balanced_or_regional_answers_are_no_warning():
    def judged(*said):
        responses = [DnsResponse(server, "answered", "", "NOERROR", (ip,)) for server, ip in said]
        return [finding.severity for finding in judge_dns_agreement({"a": responses}).findings]

    assert judged(("x", "10.0.0.1"), ("y", "10.0.0.2"), ("x", "10.0.0.3")) == []
    assert judged(("x", "203.0.113.1"), ("y", "198.51.100.1")) == ["info"]
    assert judged(("x", "203.0.113.1"), ("y", "10.0.0.2")) == ["warning"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("path", "status", "rest", "expected"),
    [
        ("/generate_204", 204, "\r\n", ["ok"]),
        ("/generate_204", 200, "Transfer-Encoding: chunked\r\n\r\n0\r\n\r\n", ["ok"]),
        ("/", 200, "\r\nWelcome", ["ok"]),
        ("/", 301, "Location: https://check.example/\r\n\r\n", ["ok"]),
        ("/", 301, "Location: https://WWW.check.example:8443/\r\n\r\n", ["ok"]),
        ("/", 302, "Location: /en/\r\n\r\n", ["ok"]),
        ("/", 302, "Location: http://10.9.0.1:81/login\r\n\r\n", PORTAL),
        (
            "/",
            200,
            '\r\n<meta http-equiv="refresh" content="0; url=http://login.example/">',
            PORTAL,
        ),
        ("/", 511, "\r\n", PORTAL),
        ("/generate_204", 200, "\r\nSign in", PORTAL),
        ("/", 503, "\r\n", UNREACHABLE),
        ("/", 403, "\r\n", ["not tested"]),
    ],
)
def test_a_portal_is_told_from_a_healthy_answer(home, path, status, rest, expected):
    requests = []

    def talk(connection):
        requests.append(connection.recv(4096))
        connection.sendall(f"HTTP/1.1 {status} X\r\n{rest}".encode())

    home.router.serve_tcp(80, talk)
    with seal.rewritten("/etc/hosts", "10.9.0.1 check.example\n"):
        assert home.verdict("internet", url=f"http://check.example{path}") == expected
    assert len(requests) == 1


def test_only_the_right_certificate_proves_the_internet(home, monkeypatch):
    pem = daemons.certificate(home.router, "check.example")
    daemons.nginx(home.router, title="Check", ports=(), tls_ports=(443,), pem=pem)
    with seal.rewritten("/etc/hosts", "10.9.0.1 check.example other.example\n"):
        monkeypatch.setenv("SSL_CERT_FILE", str(pem))
        assert home.verdict("internet", url="https://check.example/") == ["ok"]
        assert home.verdict("internet", url="https://other.example/") == PORTAL


def test_no_connection_or_no_name_means_no_internet_and_shows_no_secret(home):
    home.serve_dns(home.router)
    for host in ("10.9.0.1:81", "check.home.test"):
        check, findings = home.check("internet", url=f"http://me:secret@{host}/?token=secret")
        assert [finding.code for finding in findings] == ["internet_unreachable"]
        assert "secret" not in f"{check}{findings}"
