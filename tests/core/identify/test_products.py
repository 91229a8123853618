"""Product and version, from banners written for these tests."""

import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from netscli.core.identify import banners, products, replies
from netscli.core.identify.os_hint import hint
from netscli.core.results import Port
from netscli.core.scanners.services import service_probes
from tests.bench import banners as bench

DATE = "Tue, 3 Mar 2026 09:15:02 +0100"


@pytest.mark.parametrize(
    ("protocol", "banner", "product", "version"),
    [
        ("ssh", "OpenSSH_9.9p2 Ubuntu-3ubuntu1", "OpenSSH", "9.9p2"),
        ("ssh", "OpenSSH_for_Windows_9.5", "OpenSSH", "9.5"),
        ("ssh", "AsyncSSH_2.14.2", "AsyncSSH", "2.14.2"),
        ("ssh", "Erlang/5.1.4", "Erlang", "5.1.4"),
        ("ssh", "SFTPGo_2.6.0", "SFTPGo", "2.6.0"),
        ("ssh", "Go", "Go", None),
        ("ssh", "7f3a91c", None, None),
        ("ftp", "Welcome to Quokka FTP Server version 4.2", "Quokka FTP Server", "4.2"),
        ("ftp", "files FTP server (tnftpd 2.1) ready.", "tnftpd", "2.1"),
        ("ftp", "files FTP server (Version 6.00LS) ready.", None, None),
        ("ftp", "ProFTPD Server (Debian) [10.1.2.3]", "ProFTPD", None),
        ("ftp", "ProFTPD Server (10.1.2.3)", "ProFTPD", None),
        ("ftp", "Storage 10.1.2.3 FTP ready", None, None),
        ("ftp", "Backups run at 02.30 daily. FTP ready", None, None),
        ("ftp", "Acme FTP, last changed 12.03.2024", None, None),
        ("smtp", f"mx1.office.test ESMTP Exim 4.98.1 {DATE}", "Exim", "4.98.1"),
        ("smtp", f"mx.office.test ESMTP Wombat/3.1.0; {DATE}", "Wombat", "3.1.0"),
        ("smtp", "exim ESMTP Postfix (Debian/GNU)", "Postfix", None),
        ("smtp", "mx ESMTP Postfix (Ubuntu 22.04)", "Postfix", None),
        ("smtp", f"postfix.office.test ESMTP {DATE}", None, None),
        ("smtp", "mx-1.2.office.test ESMTP ready", None, None),
        ("pop3", "Numbat POP3 server v2.7 ready <1.2@office.test>", "Numbat server", "2.7"),
        ("imap", f"[CAPABILITY IMAP4rev1{' X-MORE' * 60}] Dovecot ready.", "Dovecot", None),
        ("http", "Apache/2.4.62 (Debian) OpenSSL/3.0.15", "Apache httpd", "2.4.62"),
        ("http", "Werkzeug/3.0.1 Python/3.12.1", "Werkzeug", "3.0.1"),
        ("http", "Python/3.12 aiohttp/3.9.5", "aiohttp", "3.9.5"),
        ("http", "Linux/6.1 UPnP/1.1 Telly/2.4", "Telly", "2.4"),
        ("http", "Jetty(12.0.7)", "Jetty", "12.0.7"),
        ("http", "Gecko Web Server 1.4 beta", "Gecko Web Server", "1.4 beta"),
        ("http", "cloudflare", "cloudflare", None),
        ("http", "Web Server", None, None),
        ("http", "Linux/6.1", None, None),
        ("mysql", "8.4.3-0ubuntu0.24.04.1", "MySQL", "8.4.3"),
        ("mysql", "5.5.5-10.11.6-MariaDB-0+deb12u1", "MariaDB", "10.11.6"),
        ("mysql", "11.4.2-MariaDB", "MariaDB", "11.4.2"),
        ("mysql", "8.0.11-TiDB-v7.5.1", "TiDB", "7.5.1"),
    ],
)
def test_a_banner_gives_its_product_and_version_or_no_guess(protocol, banner, product, version):
    found = banners.recognise(bench.on_the_wire(protocol, banner))
    assert (found.service, found.product, found.version) == (protocol, product, version)


RULES = {
    "a builder's mark is no part of the version": [
        ("ssh", "OpenSSH_7.4_Quokka_v2", "OpenSSH", "7.4"),
        ("http", "quokkad/1.4.from.git", "quokkad", "1.4"),
    ],
    "a known product's version may follow a dot or a hyphen": [
        ("ssh", "FreSSH.0.9", "FreSSH", "0.9"),
        ("http", "Servlet/3.0; JBossAS-7", "JBoss AS", "7"),
    ],
    "a level, or a whole number before a date, is a version": [
        ("smtp", "mx.office.test running IBM VM SMTP Level 730 on Monday", "IBM VM", "Level 730"),
        ("http", "quokkad/2 01jan2020", "quokkad", "2"),
    ],
    "Percona's release may have two decimals": [
        ("mysql", "5.1.72-14.10", "Percona Server", "5.1.72"),
    ],
    "a whole number is a version when it is called one": [
        ("http", "Quokka Broker, release 12 (x64)", "Quokka Broker", "12"),
        ("http", "Quokka v3", "Quokka", "3"),
        ("ftp", "Quokka V20931 FTP ready", "Quokka", "20931"),
        ("ftp", "Doorcam V380 FTP ready", None, None),
        ("ftp", "FTP holds the files for release 12", None, None),
    ],
    "a known product may state a date or a whole number": [
        ("ftp", "files FTP server (tnftpd 20230507) ready.", "tnftpd", "20230507"),
        ("http", "Apache 2", "Apache httpd", "2"),
        ("imap", "Microsoft Exchange Server 2010", "Microsoft Exchange Server", None),
        ("smtp", "mx ESMTP Postfix 24 hours a day", "Postfix", None),
    ],
    "versions have other spellings": [
        ("http", "Quokka/V7R3M0", "Quokka", "V7R3M0"),
        ("http", "Quokka/E5.1.2", "Quokka", "5.1.2"),
        ("http", "Quokka/git-2041", "Quokka", "git-2041"),
        ("http", "Quokka (3.1.4 - 1700000000)", "Quokka", "3.1.4"),
        ("http", "Linux/3.1 UPnP/1.0 QK-100/2.0/3.0", "QK-100", "2.0/3.0"),
        ("ssh", "Quokka7.1.2", "Quokka", "7.1.2"),
        ("ssh", "quokkad_release_3.9", "quokkad", "3.9"),
        ("ssh", "VShell_4_9_1_3275 VShell", "VShell", "4.9.1.3275"),
    ],
    "a pre-release or a build is kept, and a packager's suffix is not": [
        ("http", "Quokka/2.1-pre3", "Quokka", "2.1-pre3"),
        ("http", "Quokka/2.1-git", "Quokka", "2.1-git"),
        ("http", "Quokka/2.1-prefork", "Quokka", "2.1"),
        ("ftp", "Quokka FTP Server v2.1 (Build 7) ready", "Quokka FTP Server", "2.1 (Build 7)"),
        ("mysql", "5.7.44-0+deb9u1", "MySQL", "5.7.44"),
        ("mysql", "5.7.44-ndb-7.6.28-cluster-gpl", "MySQL", "5.7.44-ndb-7.6.28"),
    ],
    "four numbers may be a version, an address or neither": [
        ("ssh", "Quokka SSH 4.1.0.7", "Quokka SSH", "4.1.0.7"),
        ("ssh", "Quokka SSH 192.168.0.7", None, None),
        ("ftp", "Quokka FTP 4.1.2.0 ready", "Quokka FTP", "4.1.2.0"),
        ("ftp", "Quokka FTP 4.1.2.9 ready", None, None),
        ("smtp", "mx ESMTP Quokka-4.1.2.9", "Quokka", "4.1.2.9"),
        ("smtp", "mx ESMTP Postfix (192.168.0.7)", "Postfix", None),
        ("smtp", "mx ESMTP Quokka 7.1.3.2019", "Quokka", "7.1.3.2019"),
    ],
    "the version of a library, a module or an engine is not the product's": [
        ("ssh", "2.11 quokkalib: Wombat SFTP 6.2", "Wombat SFTP", "6.2"),
        ("ssh", "2.11 quokkalib: Wombat", "Wombat", None),
        ("ssh", "2.11 Wombat (evaluation)", "Wombat", "2.11"),
        ("http", "Apache mod_fcgid/2.3.9", "Apache httpd", None),
        ("http", "Quokka/1.4 Jetty/9.4", "Quokka", "1.4"),
        ("mysql", "5.5.30-tokudb-7.0.1-MariaDB", "MariaDB", "5.5.30"),
    ],
    "a name is told from the words and hosts around it": [
        ("smtp", "mx.office.test SMTP Server Quokka 2.2 ready", "Quokka", "2.2"),
        ("ftp", "QuokkaFTP files.office.test (Version 2.2)", "QuokkaFTP", "2.2"),
        ("smtp", "mx.office.test ESMTP (post.office v3.1)", "Post.Office", "3.1"),
        ("smtp", "mx.office.test V2.2 ESMTP", None, None),
        ("ftp", "medusa FTP server ready.", None, None),
        ("http", "3Com/1.2", "3Com", "1.2"),
        ("http", "Quokka(R) Console", "Quokka Console", None),
    ],
    "a server is not named after its library, or after the one that it imitates": [
        ("ssh", "QuokkaGit_4.1.0 (APACHE-SSHD-2.12.1)", "QuokkaGit", "4.1.0"),
        ("ftp", "nas FTP server (Version 6.4/OpenBSD/Linux-ftpd-0.16)", "Linux-ftpd", "0.16"),
        ("mysql", "8.0.30-QuokkaDB-v2.4.1", "QuokkaDB", "2.4.1"),
        ("mysql", "5.7.22-Quokka-Proxy 5.4.0", "Quokka-Proxy", "5.4.0"),
        ("mysql", "5.7.30-Ubuntu-18.04", "MySQL", "5.7.30"),
        ("mysql", "5.6.21-log-wsrep-25.10", "MySQL", "5.6.21"),
        ("mysql", "5.7.30-percona-33.1", "Percona Server", "5.7.30"),
    ],
    "a product has its usual name, whatever its token or former name": [
        ("http", "ATS/9.2.3", "Apache Traffic Server", "9.2.3"),
        ("http", "Abyss/2.16.4-X1-Win32", "Abyss Web Server X1", "2.16.4"),
        ("http", "Sun-ONE-Web-Server/6.1", "Sun Java System Web Server", "6.1"),
        ("ssh", "APACHE-SSHD-2.12.1", "Apache MINA SSHD", "2.12.1"),
        ("ftp", "hp FTP server (Version 1.1.9.2(PHNE_12345)) ready.", "HP ftpd", "1.1.9.2"),
        ("mysql", "5.1.42-maria-beta", "MariaDB", "5.1.42"),
        ("mysql", "5.7.30-percona-log", "Percona Server", "5.7.30"),
    ],
}


@pytest.mark.parametrize("rule", RULES)
def test_each_rule_holds_on_its_examples(rule):
    for protocol, banner, product, version in RULES[rule]:
        found = banners.recognise(bench.on_the_wire(protocol, banner))
        assert (found.product, found.version) == (product, version), banner


@pytest.mark.parametrize(
    ("greeting", "service"),
    [
        (b"220 ftp.office.test ESMTP\r\n", "smtp"),
        (b"220 smtp.office.test FTP server ready\r\n", "ftp"),
        (b"220 ftp ready\r\n", None),
        (b"554 mx.office.test ESMTP not accepting messages\r\n", "smtp"),
        (b"Authorised use only\r\nSSH-2.0-Thing_1.0\r\n", "ssh"),
        (b"\x30\0\0\0\xff\x6a\x04Host '10.0.0.2' is not allowed to connect", "mysql"),
        (b"\xff\xfd\x18\xff\xfb\x01login: ", "telnet"),
        (b"2200 bottles\r\n", None),
    ],
)
def test_a_greeting_gives_its_protocol(greeting, service):
    assert banners.recognise(greeting).service == service


def test_a_fork_of_redis_is_not_called_redis():
    fields = b"redis_version:7.2.4\r\nvalkey_version:8.0.1\r\n"
    found = replies.redis(b"$%d\r\n%s\r\n" % (len(fields), fields))
    assert (found.service, found.product, found.version) == ("redis", "Valkey", "8.0.1")


@pytest.mark.parametrize(
    ("service", "banner", "family", "detail"),
    [
        ("ssh", "SSH-2.0-OpenSSH_5.9p1 Debian-5ubuntu1", "Linux", "ubuntu"),
        ("mysql", "10.11.6-MariaDB-0+deb12u1", "Linux", None),
        ("ftp", "220 Microsoft FTP Service", "Windows", None),
        ("smb", f"SMB 2.1 or later, {replies.NEGOEX}", "Windows", None),
        ("smb", "SMB 2.1 or later, signing required", None, None),
        ("rdp", "RDP with TLS", None, None),
    ],
)
def test_only_what_is_peculiar_to_a_system_hints_at_it(service, banner, family, detail):
    known = {"protocol": "tcp", "open": True, "status": "open", "ip": "", "reason": ""}
    found = hint(None, None, [Port(port=7001, service=service, banner=banner, **known)])
    assert ((found.family, found.detail) if found else (None, None)) == (family, detail)


def test_most_public_banners_are_named_rightly(public_data):
    tally = bench.score(bench.labelled(public_data / "banners/examples.jsonl"))
    assert tally["right"] >= 0.9 * tally.total() > 0


STARTS = [
    *(b"", b"220 ", b"220-", b"+OK ", b"* OK ", b"SSH-2.0-", b"HTTP/1.1 200 OK\r\nServer: "),
    *(b"HTTP/1.1 200 OK\r\n\r\n", b"\xff\0\0\0\x0a5", b"$9\r\n", b"E\0\0\0\x09", b"\x03\0\0\x13"),
    *(b"\0\0\0\x08\xfeSMB", b"\xff\xfb", b"VERSION 1"),
]
PIECES = [*"a1.-_/ ()[]<>@:;\n\0", "1.1", "v", "a.", "Exim ", "<title>", "<title ", "220-", "SSH-"]
ASKED = [
    probe
    for probe in vars(service_probes).values()
    if isinstance(probe, service_probes.ServiceProbe)
]


def read_every_way(reply):
    banners.is_whole(reply)
    found = [banners.recognise(reply), *(probe.parse(reply) for probe in ASKED if probe.parse)]
    return [identity for identity in found if identity]


@given(st.sampled_from(STARTS), st.binary(max_size=200))
def test_any_bytes_are_safe_for_every_parser(start, rest):
    for found in read_every_way(start + rest):
        for text in (found.banner, found.product, found.version):
            assert len(text or "") <= products.LONGEST_STATEMENT


@given(st.sampled_from(STARTS), st.lists(st.sampled_from(PIECES), min_size=1, max_size=4))
def test_a_hostile_reply_of_the_largest_size_cannot_make_a_pattern_backtrack(start, pieces):
    reply = (start + "".join(pieces).encode() * 65_536)[:65_536]
    # This thread's processor time, which load does not change. Quadratic work takes many seconds.
    before = time.thread_time()
    read_every_way(reply)
    assert time.thread_time() - before < 0.5
