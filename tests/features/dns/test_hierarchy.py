"""Transports, traces and DNSSEC, against real servers under a signed root of their own."""

import subprocess
from contextlib import closing

import dns.message
import dns.name
import dns.query
import dns.rcode
import pytest

import netscli as api
from netscli.features.dns.anchors import parse_anchors
from netscli.features.dns.signatures import Bogus
from netscli.features.dns.validator import Validator
from tests.features.dns.hierarchy import HOSTING, REGISTRY, RESOLVER, ROOT, Hierarchy
from tests.network import seal
from tests.network.lab import PUBLIC_IP

pytestmark = pytest.mark.slow
CERTIFIED = "dns.office.test"


@pytest.fixture(scope="module")
def tree(running_lab):
    with (
        closing(Hierarchy(running_lab)) as tree,
        seal.rewritten("/etc/resolv.conf", f"nameserver {RESOLVER}\n"),
        seal.rewritten("/etc/hosts", f"{RESOLVER} {CERTIFIED}\n"),
    ):
        yield tree


def dig(line):
    return subprocess.run(["dig", *line.split()], capture_output=True, text=True, check=True).stdout


def test_short_and_answer_print_what_dig_prints(tree, netscli):
    kinds = "A AAAA MX TXT CAA TYPE65 SSHFP TLSA NAPTR SRV TYPE65280 SOA NS DNSKEY NSEC"
    questions = " ".join(f"shop.test {kind}" for kind in kinds.split())
    for line in (
        f"@{HOSTING} +short {questions}",
        f"@{HOSTING} +noall +answer {questions} a-rather-long-name-for-a-host.shop.test A",
        f"@{REGISTRY} +short shop.test DS",
        "+short www.shop.test",
        f"+short @{RESOLVER} -p 5353 id.server CH TXT",
    ):
        assert netscli(f"dns {line}").out == dig(line), line
    line = "+short +dnssec mail.shop.test"
    assert netscli(f"dns {line} --trust-anchor {tree.anchor}").out == dig(line)


def test_the_reply_is_described(tree, netscli):
    done = netscli(f"dns mx shop.test @[{tree.resolver.ipv6}]:5353 +tcp")
    assert f"NOERROR from {tree.resolver.ipv6} port 5353 over TCP in " in done.err
    assert "flags: qr rd ra ad" in done.err
    assert "refers test to ns.test" in netscli(f"dns shop.test A @{ROOT} +norec", status=1).err


@pytest.mark.parametrize(
    ("server", "transport", "port"),
    [
        (f"tcp://{RESOLVER}", "tcp", 53),
        (f"tls://{CERTIFIED}", "tls", 853),
        (f"tls://{RESOLVER}#{CERTIFIED}", "tls", 853),
        (f"{CERTIFIED}:853", "tls", 853),
        (f"https://{CERTIFIED}/dns-query", "https", 443),
        (f"HTTPS://{CERTIFIED}", "https", 443),
    ],
)
def test_only_the_transport_named_is_used_even_to_explain_a_failure(tree, server, transport, port):
    other = f"ip saddr 192.168.50.2 meta l4proto . th dport != {{ tcp . {port} }}"
    with tree.resolver.count(other) as otherwise:
        options = {"server": server, "ca_file": str(tree.pem)}
        (record,) = api.dns_lookup("shop.test", "MX", **options).value
        with pytest.raises(api.LookupFailed, match=r"SERVFAIL.*expired"):
            api.dns_lookup("www.expired.test", "A", **options)
        assert otherwise.packets == 0
    assert (record.value, record.transport) == ("10 mail.shop.test", transport)


@pytest.mark.parametrize(
    ("server", "trusted", "cause"),
    [
        (f"tls://{CERTIFIED}", False, "was rejected: self-signed certificate. For a private CA"),
        (f"https://{CERTIFIED}", False, "was rejected: self-signed"),
        (f"tls://{RESOLVER}", True, "was rejected: IP address mismatch"),
        (f"https://{CERTIFIED}/elsewhere", True, "HTTP status 404"),
    ],
)
def test_an_encrypted_server_that_cannot_be_used_says_why(tree, server, trusted, cause):
    with pytest.raises(api.LookupFailed, match=cause):
        api.dns_lookup("shop.test", "A", server=server, ca_file=str(tree.pem) if trusted else None)


def test_a_tool_takes_a_url_and_any_type_and_trusts_the_systems_store(tree, tools, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(tree.pem))
    result = tools.call("dns_lookup", host="shop.test", type="65", server=f"tls://{CERTIFIED}")
    assert [record["record_type"] for record in result["results"]] == ["HTTPS"]


VERDICTS = [
    ("shop.test", "MX", "secure", "the root (key"),
    ("www.shop.test", "A", "secure", "shop.test (key"),
    ("shop.test", "DS", "secure", "test (key"),
    (".", "SOA", "secure", "the root (key"),
    ("www.old.shop.test", "A", "secure", "hashed.test (key"),
    ("dangling.shop.test", "A", "secure", "NSEC3 proves that gone.hashed.test does not exist"),
    ("nowhere", "A", "secure", "NSEC proves that nowhere does not exist"),
    ("unsigned.test", "DS", "secure", "has no DS record"),
    *(
        (f"{label}.{zone}", kind, "secure", reason.replace("NSEC", denial))
        for zone, denial in (("shop.test", "NSEC"), ("hashed.test", "NSEC3"))
        for label, kind, reason in (
            ("a.b.wild", "A", "signed from"),
            ("*.wild", "A", "signed from"),
            ("a.wild", "MX", "NSEC proves that a.wild"),
            ("no.such", "A", "does not exist"),
            ("zzz", "A", "does not exist"),
            ("deep", "A", "has no A record"),
            ("host.deep", "MX", "has no MX record"),
        )
    ),
    ("www.unsigned.test", "A", "insecure", "test has no DS record for unsigned.test"),
    ("gone.unsigned.test", "A", "insecure", "unsigned delegation"),
    ("away.shop.test", "A", "insecure", "unsigned delegation"),
    ("www.child.optout.test", "A", "insecure", "opt-out"),
    ("gone.optout.test", "A", "insecure", "opt-out"),
    ("www.expired.test", "A", "bogus", "expired on 2020-01-02"),
    ("broken.shop.test", "A", "bogus", "expired on 2020-01-02"),
    ("www.early.test", "A", "bogus", "not valid until 2037-01-01"),
    ("www.mismatch.test", "A", "bogus", "DS mismatch"),
    ("www.stripped.test", "A", "bogus", "missing signature: the A record"),
    ("www.altered.test", "A", "bogus", "bad signature"),
    ("gone.unproven.test", "A", "bogus", "missing signature: the denial"),
]


@pytest.mark.parametrize(("name", "kind", "status", "reason"), VERDICTS)
def test_the_verdict_has_its_reason_and_is_unbounds_too(tree, name, kind, status, reason):
    record = api.dns_lookup(name, kind, trust_anchor=str(tree.anchor)).value[-1]
    assert (record.dnssec, reason in record.dnssec_reason) == (status, True), record
    header = dig(f"{name} {kind} +noall +comments")
    unbound = "bogus" if "SERVFAIL" in header else "secure" if " ad;" in header else "insecure"
    assert unbound == status
    unanchored = api.dns_lookup(name, kind, dnssec=True).value[-1]
    assert unanchored.dnssec == status.replace("secure", "could not test", status == "secure")
    assert "--trust-anchor" in unanchored.dnssec_reason
    assert ("only its word" in unanchored.dnssec_reason) == (status == "secure")


def test_the_exit_status_follows_the_verdict(tree, netscli):
    anchor = f"--trust-anchor {tree.anchor}"
    assert "DNSSEC: secure: " in netscli(f"dns shop.test {anchor}").out
    assert "DNSSEC: bogus: " in netscli(f"dns www.altered.test {anchor}", status=1).out
    assert "NXDOMAIN" in netscli(f"dns gone.shop.test {anchor}", status=1).out
    assert "DNSSEC: could not test: " in netscli("dns shop.test +dnssec", status=3).out


def test_what_cannot_be_validated_is_not_called_bogus(tree, lab):
    for name, server in (
        ("nas.lan", None),
        ("shop.test", HOSTING),
        ("web.office.test", lab.router.ip),
    ):
        (record,) = api.dns_lookup(name, server=server, trust_anchor=str(tree.anchor)).value
        assert record.dnssec == "could not test", record


def test_an_anchor_may_be_a_zones_own_key_and_a_wrong_one_is_bogus(tree, tmp_path):
    (anchor := tmp_path / "anchor").write_text(dig("mismatch.test DNSKEY +cd +multiline"))
    (record,) = api.dns_lookup("www.mismatch.test", trust_anchor=str(anchor)).value
    assert record.dnssec == "secure"
    anchor.write_text(f". DS 1 8 2 {'00' * 32}")
    (record,) = api.dns_lookup("shop.test", trust_anchor=str(anchor)).value
    assert (record.dnssec, "the trust anchor (key 1)" in record.dnssec_reason) == ("bogus", True)


@pytest.mark.parametrize("zone", ["shop.test", "hashed.test"])
def test_genuine_signatures_do_not_prove_something_else(tree, zone):
    def fetch(name, kind):
        return dns.query.udp(dns.message.make_query(name, kind, want_dnssec=True), RESOLVER, 5)

    def replayed(reply, name, kind):
        reply.question = dns.message.make_query(name, kind).question
        return reply

    unproven_wildcard, false_nxdomain = fetch(f"a.wild.{zone}", "A"), fetch(f"deep.{zone}", "A")
    unproven_wildcard.authority.clear()
    false_nxdomain.set_rcode(dns.rcode.NXDOMAIN)
    validator = Validator(parse_anchors(tree.anchor.read_text(), "anchor"), fetch)
    for reply in (
        unproven_wildcard,
        false_nxdomain,
        replayed(fetch(f"gone.{zone}", "A"), f"host.deep.{zone}", "A"),
        replayed(fetch(f"gone.{zone}", "A"), f"a.wild.{zone}", "A"),
        replayed(fetch(f"host.deep.{zone}", "MX"), f"host.deep.{zone}", "A"),
        replayed(fetch("unsigned.test", "DS"), "unsigned.test", "A"),
        replayed(fetch(f"host.deep.{zone}", "A"), f"ns.{zone}", "A"),
    ):
        with pytest.raises(Bogus):
            validator.validate(reply)


def trace(name, kind="A"):
    outcome = api.dns_lookup(name, kind, trace=True)
    return outcome.value, " ".join(outcome.warnings)


def test_a_trace_asks_each_zones_server_and_follows_an_alias(tree):
    rows, warnings = trace("away.shop.test")
    assert [(row.server, row.name, row.value) for row in rows] == [
        (RESOLVER, ".", "ns"),
        (ROOT, "test", "ns.test"),
        (REGISTRY, "shop.test", "ns.shop.test"),
        (HOSTING, "away.shop.test", "www.unsigned.test"),
        (REGISTRY, "unsigned.test", "ns.unsigned.test"),
        (HOSTING, "www.unsigned.test", "10.1.0.1"),
    ]
    assert not warnings
    assert trace("shop.test", "DS")[0][-1].server == REGISTRY


def test_a_trace_finds_a_server_that_has_no_glue(tree):
    last = trace("www.glueless.test")[0][-1]
    assert (last.server_name, last.value) == ("dns.unsigned.test", "10.1.0.1")


def test_a_trace_names_each_lame_server_and_goes_on(tree):
    rows, warnings = trace("www.halflame.test")
    lame = [row.server_name for row in rows if row.error and row.error.startswith("lame")]
    assert (lame, warnings) == (["a.halflame.test", "z.halflame.test"], "")
    assert "10.1.0.1" in [row.value for row in rows]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("www.lame.test", "lame: REFUSED"),
        ("www.loop-a.test", "the delegations loop"),
        ("ping.shop.test", "the aliases loop: ping.shop.test to pong.shop.test to ping.shop.test"),
        ("gone.shop.test", "NXDOMAIN for gone.shop.test from ns.shop.test"),
    ],
)
def test_a_trace_that_ends_badly_says_why_and_fails(tree, netscli, name, cause):
    done = netscli(f"dns {name} +trace", status=1, COLUMNS="400")
    assert cause in done.out + done.err


def test_a_tools_trace_stops_at_a_public_server(tree, lab, tools):
    with lab.far.count(f"ip daddr {PUBLIC_IP}") as arrived:
        result = tools.call("dns_lookup", host="www.public.test", check="trace")
        assert arrived.packets == 0
    assert (result["partial"], "not a local address" in str(result["warnings"])) == (True, True)
