"""The name step: what the system's own lookup meets, from real servers and real settings."""

import socket
from contextlib import ExitStack

import dns.edns
import dns.flags
import dns.rrset
import pytest

from netscli.core.address_rules import TargetList
from netscli.core.errors import Refused
from netscli.core.policy import Policy
from netscli.core.system import backend
from tests.features.diagnose import name_servers
from tests.features.diagnose.name_servers import failing, ignoring, late
from tests.network import daemons, seal
from tests.network.site import FAR_IP, FIRST_RESOLVER, SECOND_RESOLVER

WIKI = {"wiki.corp.test": FAR_IP}
ONE_SERVER = f"nameserver {SECOND_RESOLVER}\n"


@pytest.fixture
def write(site):
    """Rewrites a file in /etc for this test. The gateway starts as the only DNS server."""
    with ExitStack() as stack:

        def rewrite(file, text):
            stack.enter_context(seal.rewritten(f"/etc/{file}", text))

        rewrite("resolv.conf", ONE_SERVER)
        yield rewrite


def assert_verdict(found, cause, *words):
    assert found.cause == cause, found
    for word in words:
        assert word in f"{found.summary} {found.next_step}", found


@pytest.mark.parametrize(
    ("alter", "words"),
    [
        (failing("SERVFAIL"), "answers SERVFAIL for wiki.corp.test"),
        (failing("REFUSED"), "for recursion"),
        (failing("SERVFAIL", dns.edns.EDEOption(22, "at corp.test")), "authority: at corp.test"),
        (failing("NXDOMAIN", dns.edns.EDEOption(17, "ads")), "blocks wiki.corp.test"),
        pytest.param(
            lambda name, kind, reply: reply.to_wire()[:-3], "not valid DNS", marks=pytest.mark.slow
        ),
    ],
)
def test_a_resolver_that_fails_is_quoted(site, write, alter, words):
    name_servers.serve(site.gateway, WIKI, alter=alter)
    assert_verdict(site.why("wiki.corp.test"), "dns_error", SECOND_RESOLVER, words)


def test_a_server_that_only_refers_elsewhere_does_not_deny_the_name(site, write):
    def refer(name, kind, reply):
        reply.answer.clear()
        reply.flags &= ~dns.flags.RA
        reply.authority.append(dns.rrset.from_text("test.", 60, "IN", "NS", "ns.test."))
        return reply

    name_servers.serve(site.gateway, WIKI, alter=refer)
    assert_verdict(site.why("wiki.corp.test"), "dns_error", "referral")


@pytest.mark.parametrize(
    ("settings", "words"), [(["ede: yes"], "expired"), ([], "with DNSSEC checking off")]
)
def test_an_expired_dnssec_signature_is_named_with_its_date(site, write, settings, words):
    name_servers.unbound_with_an_expired_zone(site.gateway, FAR_IP, *settings)
    found = site.why("wiki.signed.test")
    assert_verdict(found, "dns_error", words, "expired on 2020-01-02", "sign it again")


@pytest.mark.parametrize("policy", [Policy(), Policy(local_only=True)])
@pytest.mark.parametrize("address", ["0.0.0.0", "::", "127.0.0.1"])
def test_a_blocking_address_is_the_resolvers_doing(site, write, address, policy):
    name_servers.serve(site.gateway, {"shop.example": address})
    assert_verdict(site.why("https://shop.example", policy=policy), "dns_error", address, "block")


def test_a_name_blocked_for_ipv4_alone_is_blocked(site, write):
    daemons.dnsmasq(site.gateway, "--address=/shop.test/0.0.0.0", "--address=/shop.test/fd70::9")
    assert_verdict(site.why("https://shop.test"), "dns_error", "blocks shop.test")


def test_a_name_that_is_meant_for_this_machine_is_not_blocked(site, write):
    name_servers.serve(site.gateway, {"dev.corp.test": "127.0.0.1"})
    write("hosts", "127.0.0.1 mine.test\n")
    site.web(site.client)
    assert site.why("http://dev.corp.test").cause == "ok"
    assert site.why("mine.test:81").cause == "port_closed"


def test_a_name_blocked_in_the_hosts_file_gives_the_line(site, write):
    name_servers.serve(site.gateway, WIKI)
    write("hosts", "127.0.0.1 localhost\n0.0.0.0 ads.test Wiki.corp.test # ads\n")
    assert_verdict(site.why("wiki.corp.test"), "local_config", "line 2 of /etc/hosts")


@pytest.mark.parametrize(
    "rule", ["reject with tcp reset", pytest.param("drop", marks=pytest.mark.slow)]
)
def test_an_answer_too_long_for_udp_needs_tcp(site, write, rule):
    records = [f"--host-record=big.test,10.70.2.{number}" for number in range(100, 140)]
    daemons.dnsmasq(site.gateway, "--local=/test/", *records)
    site.gateway.filter(f"tcp dport 53 {rule}")
    assert_verdict(site.why("big.test"), "dns_error", "too long for UDP", "TCP port 53")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("alter", "settings", "words"),
    [
        (late(2.2), "", "takes 2.2 s to answer"),
        (late(2.2), "options timeout:1 attempts:1", "The system gave up"),
        (ignoring("AAAA"), "", "does not answer AAAA questions"),
        (late(2.2, only="old.test"), "search old.test\noptions ndots:5", "the DNS for old.test"),
        (late(0.45), "search a.test b.test c.test d.test\noptions ndots:5", "lower ndots"),
    ],
)
def test_a_slow_lookup_says_what_it_waits_for(site, write, alter, settings, words):
    name_servers.serve(site.gateway, WIKI, alter=alter)
    write("resolv.conf", f"{ONE_SERVER}{settings}\n")
    assert_verdict(site.why("wiki.corp.test"), "dns_slow", words)


@pytest.mark.slow
def test_a_dead_first_resolver_is_blamed_only_when_nothing_else_fails(site, write):
    site.edge.filter("udp dport 53 drop")
    name_servers.serve(site.gateway, WIKI)
    write("resolv.conf", f"nameserver {FIRST_RESOLVER}\n{ONE_SERVER}options timeout:1\n")
    site.web()
    found = site.why("http://wiki.corp.test")
    assert_verdict(found, "dns_slow", f"{FIRST_RESOLVER} does not answer")
    assert (found.reachable, found.ip) == (True, FAR_IP)
    assert_verdict(site.why("wiki.corp.test:81"), "port_closed", FIRST_RESOLVER)


@pytest.mark.slow
def test_an_address_taken_from_the_resolver_still_goes_through_the_policy(site, write):
    name_servers.serve(site.gateway, WIKI, alter=ignoring("AAAA"))
    sent = site.client.count(f"ip daddr {FAR_IP}", hook="output")
    with pytest.raises(Refused):
        site.why("wiki.corp.test", policy=Policy(deny=TargetList.parse([FAR_IP])))
    assert sent.packets == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    "alter",
    [
        lambda name, kind, reply: failing("SERVFAIL")(name, kind, reply) if kind != "A" else reply,
        late(0.6),
    ],
)
def test_a_lookup_that_works_in_good_time_is_ok(site, write, alter):
    name_servers.serve(site.gateway, WIKI, alter=alter)
    assert site.why("wiki.corp.test").cause == "ok"


def test_a_healthy_lookup_sends_only_the_systems_two_questions(site, write):
    name_servers.serve(site.gateway, WIKI)
    questions = site.gateway.count("udp dport 53")
    assert (site.why("wiki.corp.test").cause, questions.packets) == ("ok", 2)


@pytest.mark.slow
def test_a_forwarder_with_a_dead_upstream_is_not_called_unreachable(site, write):
    site.edge.filter("udp dport 53 drop")
    daemons.dnsmasq(site.gateway, f"--server={FIRST_RESOLVER}", "--bogus-priv")
    assert_verdict(site.why("wiki.corp.test"), "dns_error", "forwards to")


@pytest.mark.slow
def test_a_resolver_that_answers_only_over_tcp_shows_that_udp_is_dropped(site, write):
    site.dns(site.gateway)
    site.gateway.filter("udp dport 53 drop")
    assert_verdict(site.why("wiki.test"), "dns_server_unreachable", "UDP port 53")


@pytest.mark.parametrize(
    ("file", "text", "words"),
    [
        ("resolv.conf", "# empty\n", "no nameserver line in /etc/resolv.conf"),
        ("resolv.conf", "nameserver router\n", "'router' in /etc/resolv.conf is no address"),
        ("resolv.conf", f"{ONE_SERVER}options use-vc\n", "use-vc"),
        ("resolv.conf", f"nameserver {FIRST_RESOLVER}\n" * 3 + ONE_SERVER, "first three"),
        ("resolv.conf", f"nameserver {SECOND_RESOLVER}\r\n", "Windows line endings"),
        ("resolv.conf", "nameserver fe80::1%gone0\n", "an interface that is gone"),
        ("nsswitch.conf", "hosts: files\n", "/etc/nsswitch.conf lacks dns"),
        ("nsswitch.conf", "hosts: files [NOTFOUND=return] dns\n", "stops at files"),
    ],
)
@pytest.mark.slow
def test_a_wrong_setting_on_this_machine_is_named(site, write, netscli, file, text, words):
    name_servers.serve(site.gateway, WIKI)
    site.edge.sysctl("ipv4/icmp_ratelimit", 0)
    write(file, text)
    with site.client.entered():
        found = netscli("why wiki.corp.test --json", status=1).json
    assert found["cause"] == "local_config", found
    assert words in found["summary"]


def test_a_stub_resolver_that_is_not_running_is_named(site, write):
    write("resolv.conf", "nameserver 127.0.0.53\n")
    found = site.why("wiki.corp.test")
    assert_verdict(found, "dns_server_unreachable", "systemd-resolved is not running")


def test_this_machines_own_firewall_is_blamed_before_the_resolver(site, write):
    site.dns(site.gateway)
    site.client.filter("udp dport 53 drop", hook="output")
    assert_verdict(site.why("wiki.test"), "local_network_blocked", "port 53")


@pytest.mark.parametrize("search", ["", "search old.test\n"])
def test_a_short_name_in_a_domain_that_is_not_searched_names_the_domain(site, write, search):
    records = (f"wiki.corp.test,{FAR_IP}", f"router.corp.test,{SECOND_RESOLVER}")
    daemons.dnsmasq(
        site.gateway, "--local=/test/", *(f"--host-record={record}" for record in records)
    )
    write("resolv.conf", ONE_SERVER + search)
    assert_verdict(site.why("wiki"), "local_config", "corp.test is not a search domain")
    assert site.why("wikki").cause == "dns_no_such_name"


def test_a_wildcard_is_no_sign_of_a_missing_search_domain(site, write):
    router = f"--host-record=router.corp.test,{SECOND_RESOLVER}"
    daemons.dnsmasq(site.gateway, router, f"--address=/corp.test/{FAR_IP}")
    assert_verdict(site.why("wikki"), "dns_no_such_name", "no search domain")


def test_a_refused_search_domain_hides_those_after_it(site, write):
    name_servers.serve(site.gateway, WIKI, alter=failing("REFUSED", only="old.test"))
    write("resolv.conf", f"{ONE_SERVER}search old.test corp.test\n")
    assert_verdict(site.why("wiki"), "dns_error", "wiki.old.test", "before wiki.corp.test")


def test_a_failure_of_a_name_that_nobody_meant_is_not_blamed(site, write):
    site.dns(site.gateway)  # It has no upstream, so it refuses `wikki` and all of .example.
    write("resolv.conf", f"{ONE_SERVER}search test\n")
    assert site.why("wikki").cause == "dns_no_such_name"
    write("resolv.conf", f"{ONE_SERVER}search old.example\n")
    assert site.why("wikki.test").cause == "dns_no_such_name"


def test_a_dangling_alias_and_a_name_with_no_address_are_told_from_a_typo(site, write):
    def alias(name, kind, reply):
        if name == "old.test":
            reply.answer.append(dns.rrset.from_text("old.test.", 60, "IN", "CNAME", "gone.test."))
        else:
            reply.answer.clear()
        return reply

    name_servers.serve(site.gateway, WIKI, alter=alias)
    assert_verdict(site.why("old.test"), "dns_no_such_name", "alias of gone.test")
    assert_verdict(site.why("wiki.corp.test"), "dns_no_such_name", "no A or AAAA record")


def test_a_first_server_that_denies_the_name_hides_one_that_knows_it(site, write):
    name_servers.serve(site.edge, {})
    name_servers.serve(site.gateway, WIKI)
    write("resolv.conf", f"nameserver {FIRST_RESOLVER}\n{ONE_SERVER}")
    assert_verdict(site.why("wiki.corp.test"), "dns_no_such_name", "which knows it")


@pytest.mark.parametrize(
    ("settings", "environment"),
    [
        ("search a.test b.test\noptions ndots:5", {}),
        ("search a.test b.test", {}),
        ("search a.test\ndomain b.test", {"RES_OPTIONS": "ndots:2"}),
        ("search a.test . b.test\noptions ndots:2\n search c.test", {}),
        ("search a.test\noptions ndots:5", {"LOCALDOMAIN": "c.test d.test"}),
    ],
)
def test_the_search_order_is_the_c_librarys(site, write, monkeypatch, settings, environment):
    asked = []
    name_servers.serve(site.gateway, {}, alter=lambda name, _, reply: asked.append(name) or reply)
    write("resolv.conf", f"{ONE_SERVER}{settings}\n")
    for variable, value in environment.items():
        monkeypatch.setenv(variable, value)
    site.client.run("sh", "-c", "getent ahosts db.prod || true")
    assert backend.settings.resolvers().search_order("db.prod") == list(dict.fromkeys(asked))


@pytest.mark.slow
def test_a_local_name_that_only_mdns_knows_blames_this_machines_lack_of_it(site, write):
    printer = site.neighbour()
    daemons.avahi(printer, "printer", {"Printer": ("_ipp._tcp", 631)})
    site.dns(site.gateway)
    with site.client.entered(), pytest.raises(socket.gaierror):
        socket.getaddrinfo("printer.local", None)
    assert_verdict(site.why("printer.local"), "local_config", printer.ip, "no mDNS source")
    assert_verdict(site.why("plotter.local"), "dns_no_such_name", "by mDNS")
