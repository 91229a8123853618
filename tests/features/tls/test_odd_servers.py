"""Servers that turn a client away, speak what this machine cannot, or send nonsense."""

import itertools
import ssl
from contextlib import suppress
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import netscli as api
from netscli.core.errors import InvalidInput, Refused
from netscli.core.protocols.errors import TlsFailure
from netscli.core.protocols.tls_hello import parse_flight
from netscli.features.tls.chain import read_chain
from netscli.features.tls.server import parse_server
from netscli.features.tls.spec import TlsArgs
from tests.features.tls.pki import NAME, bundle, certificates_in, issue
from tests.network.hosts import wait_until

ROOT = issue("Root", ca=True)
LEAF = issue(NAME, ROOT)
LEAF_DER, ROOT_DER = certificates_in(LEAF.pem + ROOT.pem)


def sized(length_bytes, content):
    return len(content).to_bytes(length_bytes) + content


def flight(version, *chain):
    hello = version + bytes(32) + b"\0\0\x0a\0"
    certificates = sized(3, b"".join(sized(3, der) for der in chain))
    messages = b"\x02" + sized(3, hello) + b"\x0b" + sized(3, certificates) + b"\x0e\0\0\0"
    return b"\x16" + version + sized(2, messages)


def serving(host, port, is_open=lambda: True):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(host.write("leaf.pem", bundle(LEAF)))
    host.serve_tcp(port, lambda peer: is_open() and context.wrap_socket(peer, True).close())


def codes(report):
    return {finding.code for finding in report.findings}


@pytest.mark.parametrize(
    ("typed", "more", "expected"),
    [
        ("nas", {}, ("nas", 443, None)),
        (" HTTPS://NAS./login?x=1 ", {}, ("nas", 443, None)),
        ("mail:imaps", {}, ("mail", 993, None)),
        ("mail:submission", {}, ("mail", 587, "smtp")),
        ("mail", {"starttls": "SMTP"}, ("mail", 25, "smtp")),
        ("mail:25", {"starttls": "none"}, ("mail", 25, None)),
        ("smtps://mail:25", {}, ("mail", 25, None)),
        ("postgres://me:secret@db:6432/shop", {}, ("db", 6432, "postgresql")),
        ("[fd00::1]:3389", {}, ("fd00::1", 3389, "rdp")),
        ("dc", {"port": 389}, ("dc", 389, "ldap")),
        ("10.0.0.5", {"sni": "Bücher.test."}, ("xn--bcher-kva.test", 443, None)),
    ],
)
def test_a_server_is_read_as_people_type_it(typed, more, expected):
    server = parse_server(TlsArgs(host=typed, **more))
    assert (server.name, server.port, server.starttls) == expected


@pytest.mark.parametrize(
    ("typed", "more", "said"),
    [
        ("nas:443/udp", {}, "TCP only"),
        ("nas:443", {"port": 8443}, "both given"),
        ("nas", {"starttls": "sieve"}, "It can in smtp"),
        ("nas", {"sni": "a b"}, "SNI"),
        ("nas", {"alpn": "h2,,é"}, "ALPN"),
        ("printer:9100", {}, "Nothing was sent"),
    ],
)
def test_bad_input_is_refused_with_its_cause(typed, more, said):
    with pytest.raises((InvalidInput, Refused), match=said):
        parse_server(TlsArgs(host=typed, **more))


def test_the_tool_trusts_what_this_machine_does(alone, tools, monkeypatch):
    serving(alone, 4433)
    report = tools.call("inspect_tls", host="127.0.0.1:4433", sni=NAME)
    assert (report["trusted"], report["chain"][0]["subject"]) == (False, f"CN={NAME}")
    monkeypatch.setenv("SSL_CERT_FILE", str(alone.write("root.pem", ROOT.pem)))
    report = tools.call("inspect_tls", host="127.0.0.1:4433", sni=NAME)
    assert (report["trusted"], report["findings"]) == (True, [])


def test_a_server_with_only_ssl_3_gives_its_chain_with_the_leaf_first(alone):
    alone.serve_tcp(
        443, lambda peer: peer.recv(4096) and peer.sendall(flight(b"\3\0", ROOT_DER, LEAF_DER))
    )
    report = api.tls("127.0.0.1", sni=NAME).value
    assert (report.versions, report.versions_untested, report.trusted) == (["SSLv3"], [], False)
    assert [(row.position, row.subject) for row in report.chain] == [
        (1, f"CN={NAME}"),
        (0, "CN=Root"),
    ]
    assert {"old_versions", "wrong_order", "handshake_failed"} <= codes(report)


def test_a_server_that_limits_connections_is_not_said_to_refuse_versions(alone):
    connections = itertools.count()
    serving(alone, 443, lambda: next(connections) < 2)
    outcome = api.tls("127.0.0.1")
    assert (outcome.value.versions, outcome.value.versions_refused) == (["TLSv1.3"], [])
    assert "Could not test SSLv3" in outcome.warnings[0]


def test_tls_from_the_first_byte_is_found_on_a_port_for_starttls(alone):
    serving(alone, 5432)
    report = api.tls("127.0.0.1:5432").value
    assert (report.starttls, report.chain[0].names) == (None, [NAME])


def test_a_scan_starts_tls_on_the_connection_that_was_greeted_and_leaves_politely(alone):
    context, heard = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), []
    context.load_cert_chain(alone.write("leaf.pem", bundle(LEAF)))

    def talk(peer):
        for reply in (b"220 mx ESMTP Postfix", b"250-mx\r\n250 STARTTLS"):
            peer.sendall(reply + b"\r\n")
            if not (line := peer.recv(99)):
                return
            heard.append(line[:4])
        peer.sendall(b"220 Go ahead\r\n")
        with context.wrap_socket(peer, server_side=True) as secured:
            heard.append(secured.recv(99)[:4])
            secured.sendall(b"250 mx\r\n")
            heard.append(secured.recv(99)[:4])

    alone.serve_tcp(25, talk)
    with alone.count("tcp dport 25 tcp flags syn") as syns:
        (row,) = api.scan("127.0.0.1", ports=[25]).value
        assert syns.packets == 2  # One finds the port open.
    assert (row.service, row.tls.protocol, row.tls.names) == ("smtp", "TLSv1.3", [NAME])
    wait_until(lambda: heard == [b"EHLO", b"STAR", b"EHLO", b"QUIT"], "the goodbye")


@pytest.mark.slow
@pytest.mark.parametrize("version", ["-tls1_2", "-tls1_3"])
@pytest.mark.parametrize(("asks", "expected"), [("-Verify", "required"), ("-verify", "optional")])
def test_a_demand_for_a_client_certificate_hides_nothing(alone, version, asks, expected):
    pem, trusted = alone.write("leaf.pem", bundle(LEAF)), alone.write("root.pem", ROOT.pem)
    options = ("-quiet", "-rev", "-accept", "4433", "-cert", pem, version, asks, "1")
    alone.start("openssl", "s_server", *options, ports=[4433])
    report = api.tls("127.0.0.1:4433", sni=NAME, ca_file=str(trusted)).value
    assert (report.client_certificate, report.trusted, report.days_left) == (expected, True, 400)
    assert codes(report) == ({"client_certificate_required"} if expected == "required" else set())
    assert report.versions == [version.replace("-tls1_", "TLSv1.")]


@pytest.mark.slow
@pytest.mark.parametrize("answer", [None, b"", b"\x16\x03\x03\xff", flight(b"\3\0", b"junk")])
def test_cron_is_never_satisfied_by_what_could_not_be_read(alone, netscli, answer):
    if answer is not None:
        alone.serve_tcp(443, lambda peer: peer.recv(4096) and peer.sendall(answer))
    report = netscli("tls 127.0.0.1 --warn-days 0 --json", status=1).json
    assert report["days_left"] is None and report["findings"]


@settings(max_examples=150)
@given(st.integers(0, 600), st.binary(max_size=4), st.integers(0, 4))
def test_any_damage_to_a_flight_or_a_certificate_is_survived(at, inserted, removed):
    def damaged(data):
        return data[:at] + inserted + data[at + removed :]

    with suppress(TlsFailure):
        parsed = parse_flight(damaged(flight(b"\3\3", LEAF_DER)))
        assert parsed is None or parsed.version
    chain = read_chain([damaged(LEAF_DER), ROOT_DER], datetime.now(UTC), has_first_key=True)
    assert [bool(row.error) != bool(row.not_after) for row in chain.rows] == [True, True]
