"""Awkward servers, and what a scan must not do to any server."""

import ssl
import threading
import time
from contextlib import suppress

import pytest

from netscli.core.scanners.services.service_detect import ORDER
from netscli.core.scanners.services.stream import Stream
from tests.network import daemons
from tests.network.hosts import wait_until

MYSQL_GREETING = b"\x14\0\0\0\x0a8.4.3\0" + bytes(13)


def identified(tools, host, port, **options):
    return tools.call("scan_ports", host=host.ip, ports=[port], **options)["results"][0]


def tls_server(host):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(daemons.certificate(host, "old.office.test"))
    return context


@pytest.mark.slow
@pytest.mark.parametrize(
    ("parts", "named"),
    [
        ([b"SS", b"H-2.0-Thing_", b"1.25\r\n"], ("ssh", "Thing", "1.25")),
        ([b"220-Hello\r\n", b"220 Quokka FTP 4.2\r\n"], ("ftp", "Quokka FTP", "4.2")),
        ([MYSQL_GREETING[:7], MYSQL_GREETING[7:]], ("mysql", "MySQL", "8.4.3")),
        ([*[b""] * 8, b"220 mx ESMTP Exim 4.98\r\n"], ("smtp", "Exim", "4.98")),
    ],
)
def test_a_greeting_that_is_late_or_in_pieces_is_read_whole(device, tools, parts, named):
    def greet(peer):
        for part in parts:
            peer.sendall(part)
            time.sleep(0.08)

    device.serve_tcp(7001, greet)
    row = identified(tools, device, 7001)
    assert (row["service"], row["product"], row["version"]) == named


@pytest.mark.parametrize("port", [21, 25, 80])
@pytest.mark.parametrize(("answer", "service"), [(b"250 OK\r\n", "smtp"), (b"200 OK\r\n", "ftp")])
def test_a_bare_220_is_settled_by_a_noop_and_not_by_the_port(device, tools, port, answer, service):
    def talk(peer):
        peer.sendall(b"220 Ready\r\n")
        for line in peer.makefile("rb"):
            peer.sendall(answer if line == b"NOOP\r\n" else b"500 What?\r\n")

    device.serve_tcp(port, talk)
    assert identified(tools, device, port)["service"] == service


def test_a_slow_mysql_sees_one_connection_beyond_the_scan_and_no_bytes(device, tools):
    heard = []

    def talk(peer):
        time.sleep(0.4)
        with suppress(OSError):
            peer.sendall(MYSQL_GREETING)
            heard.append(peer.recv(100))

    device.serve_tcp(3306, talk)
    connections = device.count("tcp dport 3306 tcp flags == syn")
    assert identified(tools, device, 3306)["product"] == "MySQL"
    assert (connections.packets, set(wait_until(lambda: heard, "the hang-up"))) == (2, {b""})


@pytest.mark.parametrize("port", [80, 443, 6379, 7001])
def test_redis_is_named_on_any_port_and_sees_no_attack(device, tools, port):
    log = daemons.redis(device, port)
    row = identified(tools, device, port)
    assert (row["service"], row["product"]) == ("redis", "Redis")
    assert "SECURITY ATTACK" not in log.read_text()


def test_redis_with_a_password_is_named_with_no_version(device, tools):
    options = ("--requirepass", "unguessed", "--save", "", "--dir", device.folder)
    device.start("redis-server", "--port", "7001", *options, ports=[7001])
    row = identified(tools, device, 7001)
    assert (row["service"], row.get("version"), row["banner"][:7]) == ("redis", None, "-NOAUTH")


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("version", ["TLSv1", "TLSv1_1"])
def test_a_server_with_only_old_tls_and_a_weak_cipher_is_described(device, tools, version):
    context = tls_server(device)
    context.set_ciphers("ECDHE-ECDSA-AES128-SHA:@SECLEVEL=0")
    context.minimum_version = context.maximum_version = ssl.TLSVersion[version]

    def talk(peer):
        with context.wrap_socket(peer, server_side=True) as secured:
            secured.sendall(b"220 mx ESMTP Postfix\r\n")
            secured.recv(100)

    device.serve_tcp(7001, talk)
    row = identified(tools, device, 7001)
    assert (row["service"], row["tls"]["protocol"]) == ("smtps", version.replace("_", "."))
    assert row["tls"]["subject"] == "CN=old.office.test"


def test_a_refused_handshake_is_still_tls(device, tools):
    device.serve_tcp(7001, lambda peer: peer.recv(5000) and peer.sendall(b"\x15\3\3\0\2\2\x28"))
    row = identified(tools, device, 7001)
    assert (row["service"], row.get("banner")) == ("tls", None)
    assert "handshake failure" in row["tls"]["error"]


def test_a_redirect_is_reported_and_not_followed(device, tools):
    paths = []

    def talk(peer):
        paths.extend(peer.recv(1000).split()[1:2])
        peer.sendall(b"HTTP/1.1 302 Found\r\nLocation: /elsewhere\r\nContent-Length: 0\r\n\r\n")

    device.serve_tcp(80, talk)
    assert identified(tools, device, 80)["http"]["status_line"] == "HTTP/1.1 302 Found"
    assert set(paths) == {b"/"}


def test_a_silent_port_gets_each_question_once_and_no_guess(device, tools):
    device.listen(7001)
    connections = device.count("tcp dport 7001 tcp flags == syn")
    assert identified(tools, device, 7001, timeout=100)["service"] is None
    assert connections.packets == 1 + len(ORDER)


@pytest.mark.slow
def test_the_limit_on_concurrency_counts_every_connection(device, tools, monkeypatch):
    held, most, lock = set(), [], threading.Lock()
    connect, close = Stream._connect, Stream.close

    def counted(stream, *arguments):
        with lock:
            held.add(stream)
            most.append(len(held))
        connect(stream, *arguments)

    monkeypatch.setattr(Stream, "_connect", counted)
    monkeypatch.setattr(Stream, "close", lambda stream: (held.discard(stream), close(stream)))
    for port in (7001, 7002):
        device.listen(port)
    tools.call("scan_ports", host=device.ip, ports=[7001, 7002], timeout=250, maxConcurrent=3)
    assert (max(most), held) == (3, set())
