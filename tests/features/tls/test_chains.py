"""One nginx with a fault on each port, and openssl's verdict beside ours."""

import re
import ssl
from contextlib import closing
from datetime import datetime
from types import SimpleNamespace

import pytest
from cryptography.hazmat.primitives.asymmetric import rsa

import netscli as api
from netscli.core.system import trust
from tests.features.tls.pki import (
    NAME,
    bundle,
    certificates_in,
    issue,
    openssl,
    s_client,
    versions_by_openssl,
)
from tests.network import seal, service_faults
from tests.network.hosts import Host

pytestmark = pytest.mark.slow

OLD = "ssl_ciphers ALL:@SECLEVEL=0;"
FINDINGS = {
    "good": set(),
    "wildcard": set(),
    "leaf_only": {"missing_intermediate", "untrusted"},
    "wrong_order": {"wrong_order"},
    "with_root": {"superfluous_certificate"},
    "with_stranger": {"superfluous_certificate"},
    "twice": {"superfluous_certificate"},
    "expired": {"expired"},
    "future": {"not_yet_valid"},
    "expired_intermediate": {"expired"},
    "expired_cross_signature": {"expired"},
    "intermediate_soon": {"expires_soon"},
    "other_name": {"name_mismatch"},
    "subject_only": {"no_alternative_names"},
    "self_signed": {"self_signed"},
    "all_wrong": {"self_signed", "expired", "name_mismatch"},
    "private": {"untrusted"},
    "forged": {"untrusted", "superfluous_certificate"},
    "weak_key": {"weak_key", "handshake_failed"},
    "sha1": {"weak_signature", "handshake_failed"},
    "old_too": {"old_versions"},
    "old_only": {"old_versions", "handshake_failed"},
    "old_but_unusable": set(),
    "newest_only": set(),
    "wants_certificate": {"client_certificate_required"},
    "takes_certificate": set(),
}


@pytest.fixture(scope="module")
def running(sealed):
    with closing(Host("web")) as host:
        root, other_root = issue("Root", ca=True), issue("Other root", ca=True)
        middle = issue("Middle", root, ca=True)
        lower = issue("Lower", middle, ca=True)
        leaf, trusted = issue(NAME, middle), host.write("root.pem", root.pem)

        def middle_again(days):
            return issue("Middle", root, ca=True, key=middle.key, days=days)

        authority = host.write("middle.pem", bundle(middle))
        named = ("-subj", f"/CN={NAME}", "-addext", f"subjectAltName=DNS:{NAME}", "-days", 400)
        keys = (
            "-key",
            host.write("leaf.key", leaf.secret),
            "-CA",
            authority,
            "-config",
            "/dev/null",
        )
        sha1 = openssl("req", "-x509", "-sha1", *named, *keys)
        cross = issue("Root", other_root, ca=True, key=root.key, days=(-90, -9))
        stranger = issue("Stranger", other_root, ca=True)
        small = rsa.generate_private_key(65537, 1024)
        chains = {
            "wildcard": [issue("site", middle, names=["*.app.test", "APP.test"]), middle],
            "leaf_only": [leaf],
            "wrong_order": [issue(NAME, lower), middle, lower],
            "with_root": [leaf, middle, root],
            "with_stranger": [leaf, stranger, middle],
            "twice": [leaf, leaf, middle],
            "expired": [issue(NAME, middle, days=(-90, -3)), middle],
            "future": [issue(NAME, middle, days=(3, 90)), middle],
            "expired_intermediate": [leaf, middle_again((-90, -3))],
            "expired_cross_signature": [leaf, middle, cross],
            "intermediate_soon": [leaf, middle_again((-90, 5))],
            "other_name": [issue("other.test", middle), middle],
            "subject_only": [issue(NAME, middle, names=[]), middle],
            "self_signed": [issue(NAME)],
            "all_wrong": [issue("\x1b[2Jother", names=["other.test"], days=(-90, -3))],
            "private": [issue(NAME, stranger), stranger],
            "forged": [issue(NAME, issue("Middle", ca=True)), middle],
            "weak_key": [issue(NAME, middle, key=small), middle],
        }
        pems = {name: bundle(*chain) for name, chain in chains.items()}
        pems["sha1"] = sha1 + middle.pem + leaf.secret
        asks = f"ssl_client_certificate {trusted}; ssl_verify_client"
        settings = {
            "weak_key": OLD,
            "sha1": OLD,
            "old_too": f"ssl_protocols TLSv1 TLSv1.2; {OLD}",
            "old_only": f"ssl_protocols TLSv1 TLSv1.1; {OLD}",
            "old_but_unusable": "ssl_protocols TLSv1 TLSv1.1 TLSv1.2; ssl_ciphers ALL:@SECLEVEL=2;",
            "newest_only": "ssl_protocols TLSv1.3; ssl_ecdh_curve secp384r1:prime256v1;",
            "wants_certificate": f"{asks} on;",
            "takes_certificate": f"{asks} optional;",
        }
        ports, servers = dict(zip(FINDINGS, range(4000, 4100), strict=False)), ""
        for name, port in ports.items():
            pem = host.write(f"{name}.pem", pems.get(name) or bundle(leaf, middle))
            # Before the certificate, since that is loaded at the security level that is set then.
            servers += (
                f"server {{ listen {port} ssl http2; root {host.folder}; {settings.get(name, '')} "
                f"ssl_certificate {pem}; ssl_certificate_key {pem}; }}"
            )
        usual = "ssl_protocols TLSv1.2 TLSv1.3;"
        service_faults.nginx(SimpleNamespace(server=host), "", usual + servers)
        yield SimpleNamespace(host=host, ports=ports, trusted=trusted, middle=middle)


@pytest.fixture
def web(running):
    with running.host.entered():
        yield running


def address(web, case):
    return f"127.0.0.1:{web.ports[case]}"


def inspect(web, case, **options):
    options = {"sni": NAME, "ca_file": str(web.trusted)} | options
    return api.tls(address(web, case), **options).value


@pytest.mark.parametrize("case", FINDINGS)
def test_the_findings_are_right_and_the_chain_and_trust_are_openssls(web, case):
    report = inspect(web, case, with_pem=True)
    assert {finding.code for finding in report.findings} == FINDINGS[case]
    shown = s_client(address(web, case), "-showcerts", "-cipher", "ALL:@SECLEVEL=0")
    assert certificates_in("".join(row.pem for row in report.chain)) == certificates_in(shown)
    strict = ("-CAfile", web.trusted, "-verify_hostname", NAME, "-verify_return_error")
    verdict = s_client(address(web, case), *strict, "-cipher", "DEFAULT:@SECLEVEL=2")
    assert report.trusted == bool(re.search(r"Verification: OK.*Cipher is [A-Z]", verdict, re.S))


@pytest.mark.parametrize(
    ("case", "accepted"),
    [
        ("good", ["TLSv1.2", "TLSv1.3"]),
        ("old_too", ["TLSv1"]),
        ("old_only", ["TLSv1", "TLSv1.1"]),
        ("old_but_unusable", ["TLSv1.2"]),
        ("newest_only", ["TLSv1.3"]),
    ],
)
def test_the_versions_are_those_that_openssl_can_agree_on(web, case, accepted):
    report = inspect(web, case)
    assert report.versions == versions_by_openssl(address(web, case))
    assert set(accepted) <= set(report.versions)
    assert not report.versions_untested


def test_old_versions_and_their_chain_are_seen_though_this_machine_refuses_them(web, monkeypatch):
    monkeypatch.setattr(ssl.SSLContext, "minimum_version", ssl.TLSVersion.TLSv1_2)
    report = inspect(web, "old_only")
    assert (report.protocol, report.versions) == (None, ["TLSv1", "TLSv1.1"])
    assert [row.subject for row in report.chain] == [f"CN={NAME}", "CN=Middle"]


def test_a_certificates_fields_are_those_that_openssl_prints(web):
    report = inspect(web, "good", with_pem=True)
    assert (report.protocol, report.alpn, report.client_certificate) == ("TLSv1.3", "h2", None)
    assert inspect(web, "good", alpn="http/1.1").alpn == "http/1.1"
    assert inspect(web, "takes_certificate").client_certificate == "optional"
    for row in report.chain:
        fields = ("-subject", "-issuer", "-serial", "-fingerprint", "-sha256", "-dates")
        forms = ("-nameopt", "RFC2253", "-dateopt", "iso_8601")
        printed = openssl("x509", "-noout", *fields, *forms, typed=row.pem).splitlines()
        *texts, first, last = (line.partition("=")[2] for line in printed)
        assert texts == [row.subject, row.issuer, row.serial, row.fingerprint]
        dates = list(map(datetime.fromisoformat, (first, last, row.not_before, row.not_after)))
        assert dates[:2] == dates[2:]
        assert (row.key, row.signature) == ("EC secp256r1", "ecdsa-with-SHA256")


@pytest.mark.parametrize("case", ["good", "leaf_only", "expired_intermediate", "other_name"])
@pytest.mark.parametrize("by_truststore", [False, True])
def test_why_agrees_on_trust(web, monkeypatch, case, by_truststore):
    monkeypatch.setenv("SSL_CERT_FILE", str(web.trusted))
    monkeypatch.setattr(trust, "_openssl_has_the_store", lambda: not by_truststore)
    with seal.rewritten("/etc/hosts", f"127.0.0.1 {NAME}\n"):
        report = api.tls(f"{NAME}:{web.ports[case]}").value
        diagnosis = api.why(f"https://{NAME}:{web.ports[case]}/").value
    assert report.trusted == (diagnosis.cause == "ok") == (case == "good")
    assert {finding.code for finding in report.findings} == FINDINGS[case]


def test_an_intermediate_that_only_this_machine_has_is_still_missing(web):
    both = web.host.write("both.pem", web.trusted.read_text() + web.middle.pem)
    report = inspect(web, "leaf_only", ca_file=str(both))
    assert report.trusted
    assert [(found.code, found.severity) for found in report.findings] == [
        ("missing_intermediate", "warning")
    ]


@pytest.mark.parametrize(
    ("case", "days", "status"),
    [
        ("good", 400, 0),
        ("good", 401, 1),
        ("intermediate_soon", 6, 1),
        ("expired", 0, 1),
        ("expired_cross_signature", 30, 0),
        ("self_signed", 30, 0),
    ],
)
def test_warn_days_counts_the_certificates_that_clients_rely_on(web, netscli, case, days, status):
    line = f"tls {address(web, case)} --sni {NAME} --ca-file {web.trusted} --warn-days {days} -q"
    assert netscli(line, status=status).out == ""


def test_pem_prints_only_the_chain_which_can_then_be_trusted(web, netscli):
    printed = netscli(f"tls -connect {address(web, 'self_signed')} -servername {NAME} --pem")
    (der,) = certificates_in(s_client(address(web, "self_signed")))
    assert (printed.out, printed.err) == (ssl.DER_cert_to_PEM_cert(der), "")
    report = inspect(web, "self_signed", ca_file=str(web.host.write("saved.pem", printed.out)))
    assert (report.trusted, report.findings) == (True, [])


def test_openssls_spellings_work_and_a_certificates_text_stays_text(web, netscli):
    line = f"tls -connect {address(web, 'all_wrong')} -CAfile {web.trusted} -showcerts"
    printed = netscli(line).out
    assert "2Jother" in printed and "\x1b" not in printed
    assert len(certificates_in(printed)) == 1
