"""Real servers that begin in the clear: what `tls`, a scan and openssl each find there."""

import pytest

import netscli as api
from tests.features.tls.pki import NAME, certificates_in, s_client, versions_by_openssl
from tests.network import daemons, services

pytestmark = pytest.mark.slow


def pem_of(host):
    pem = daemons.certificate(host, NAME, days_left=9)
    pem.chmod(0o600)
    return pem


def smtp(host, port):
    services.opensmtpd(host, port, pem_of(host))


def imap(host, port):
    host.sysctl("ipv4/ip_unprivileged_port_start", 0)
    services.dovecot(host, imap=port, imaps=993, pop3=7003, pop3s=7004)


def pop3(host, port):
    host.sysctl("ipv4/ip_unprivileged_port_start", 0)
    services.dovecot(host, imap=7002, imaps=993, pop3=port, pop3s=7004)


def ftp(host, port):
    services.vsftpd(
        host, port, "ssl_enable=YES", "allow_anon_ssl=YES", f"rsa_cert_file={pem_of(host)}"
    )


def ldap(host, port):
    services.slapd(host, port, pem_of(host))


def postgresql(host, port):
    pem = pem_of(host)
    settings = ("shared_buffers=1MB", "ssl=on", f"ssl_cert_file={pem}", f"ssl_key_file={pem}")
    services.postgresql(host, port, settings=settings)


def mysql(host, port):
    pem = pem_of(host)
    services.mariadb(host, port, f"--ssl-cert={pem}", f"--ssl-key={pem}")


def xmpp(host, port):
    services.prosody(host, port, NAME, pem_of(host))


def scanned(host, port):
    (row,) = api.scan(host.ip, ports=[port]).value
    return row


@pytest.mark.parametrize(
    ("start", "port"),
    [
        (smtp, 25),
        (imap, 143),
        (pop3, 110),
        (ftp, 21),
        (ldap, 389),
        (postgresql, 5432),
        (mysql, 3306),
    ],
)
def test_the_port_chooses_the_dialogue_and_a_scan_records_the_certificate(device, start, port):
    start(device, port)
    address, protocol = f"{device.ip}:{port}", start.__name__
    report = api.tls(address, sni=NAME, with_pem=True, all_versions=True).value
    options = ("-starttls", protocol.removesuffix("ql") if port == 5432 else protocol)
    assert report.starttls == protocol
    # OpenSMTPD 6.8 sends its certificate, and then cannot sign with OpenSSL 3.
    assert report.protocol == report.versions[-1] or start is smtp
    assert certificates_in(report.chain[0].pem) == certificates_in(s_client(address, *options))
    assert (report.versions, report.versions_untested) == (
        versions_by_openssl(address, *options),
        [],
    )
    row = scanned(device, port)
    assert (row.service, row.service_confirmed, row.tls.starttls) == (protocol, True, True)
    assert (row.tls.names, row.tls.not_after) == (report.chain[0].names, report.chain[0].not_after)


def test_xmpp_is_asked_for_its_domain(device):
    xmpp(device, 5222)
    report = api.tls(f"{device.ip}:xmpp", sni=NAME, with_pem=True).value
    shown = s_client(f"{device.ip}:5222", "-starttls", "xmpp", "-xmpphost", NAME)
    assert certificates_in(report.chain[0].pem) == certificates_in(shown)
    (finding,) = api.tls(f"{device.ip}:xmpp").value.findings
    assert "host-unknown" in finding.summary and "--sni" in finding.next_step
    assert scanned(device, 5222).service_confirmed


def test_a_desktops_certificate_reaches_the_reports_expiry_warnings(device, netscli, tmp_path):
    services.xrdp(device, 3389, days_left=9)
    report = api.tls(f"rdp://{device.ip}").value
    assert (report.chain[0].names, report.days_left) == (["desk.office.test"], 9)
    assert report.versions and not report.versions_untested
    (row,) = netscli(f"scan {device.ip} -p 3389 --json").json
    assert (row["service"], row["tls"]["names"]) == ("rdp", ["desk.office.test"])
    netscli(f"report -o {tmp_path}/report.html")
    assert "desk.office.test" in (tmp_path / "report.html").read_text()


def test_a_greeting_on_an_unusual_port_and_a_services_name_say_how_tls_starts(device):
    imap(device, 7001)
    reports = [api.tls(f"{device.ip}:{port}").value for port in (7001, "imaps", 7003)]
    assert [(report.starttls, report.chain[0].names) for report in reports] == [
        (starttls, ["mail.office.test"]) for starttls in ("imap", None, "pop3")
    ]
    assert scanned(device, 7001).tls.names == ["mail.office.test"]
    (finding,) = api.tls(f"{device.ip}:7001", starttls="none").value.findings
    assert finding.next_step == "Use --starttls imap."


def test_a_mail_server_with_no_tls_never_satisfies_cron(device, netscli):
    services.opensmtpd(device, 25)
    printed = netscli(f"tls {device.ip} -starttls smtp --warn-days 1 --pem", status=1)
    assert printed.out == "" and "offers no TLS" in printed.err
    assert scanned(device, 25).tls is None


def test_mysql_which_bans_for_connections_gets_no_more_than_it_must(device):
    mysql(device, 3306)
    with device.count("tcp dport 3306 tcp flags syn") as syns:
        assert scanned(device, 3306).tls.names == [NAME]
        assert syns.packets == 2  # The scan's own, and the one that reads the greeting.
        syns.reset()
        report = api.tls(f"{device.ip}:3306").value
        assert (syns.packets, report.versions, report.versions_refused) == (
            2,
            [report.protocol],
            [],
        )
