"""Faults of real DHCP, web and TLS servers, captured on a cable and compared with tshark's view."""

import socket
import time

import pytest

from tests.core.capture.traffic import tshark
from tests.network import daemons
from tests.network.hosts import Switch, wait_until

PEER = "10.9.0.2"

pytestmark = pytest.mark.slow


def frames_with(seen, field, matches):
    rows = enumerate(tshark(seen.path, field), 1)
    return [frame for frame, (value,) in rows if value and matches(value)]


def late_frames_from_the_server(seen):
    """On a busy machine the client can pause too."""
    late = frames_with(seen, "tcp.time_delta", lambda time: float(time) > 1)
    return sorted(set(late) & set(frames_with(seen, "ip.src", PEER.__eq__)))


def lease(host, tries=3):
    host.run("sh", "-c", f"busybox udhcpc -fqn -i wire -s /bin/true -t {tries} -T 1 || true")


def dhcp_server(host, first, *options):
    daemons.dhcp_server(host, f"10.9.0.{first}", f"10.9.0.{first + 9}", "--no-ping", *options)


def test_a_client_with_no_server_is_unanswered_and_one_with_a_lease_is_not(alone, peer, capturing):
    with capturing() as seen:
        lease(alone)
    assert seen.frames == {"dhcp_unanswered": frames_with(seen, "dhcp.option.dhcp", "1".__eq__)}
    dhcp_server(peer, 50)
    with capturing() as seen:
        lease(alone)
    assert frames_with(seen, "dhcp.option.dhcp", "5".__eq__)
    assert seen.frames == {}


def test_a_request_for_another_networks_address_is_refused(alone, peer, capturing):
    dhcp_server(peer, 50, "--dhcp-authoritative")
    request = b"\1\1\6\0abcd\0\0\x80\0" + bytes(16) + b"\2\0\0\0\0\1" + bytes(202) + b"c\x82Sc"
    with capturing() as seen, socket.socket(type=socket.SOCK_DGRAM) as sock:
        sock.bind(("", 68))
        sock.settimeout(20)
        sock.sendto(request + bytes([53, 1, 3, 50, 4, 172, 16, 0, 9, 255]), (PEER, 67))
        sock.recv(1500)
    assert seen.frames == {"dhcp_refused": frames_with(seen, "dhcp.option.dhcp", "6".__eq__)}
    assert f'{PEER} refused 172.16.0.9 ("wrong network") to 02:00:00:00:00:01' in seen.text


@pytest.mark.parametrize("agree", [False, True])
def test_two_servers_are_a_fault_only_if_they_disagree(alone, spare, capturing, agree):
    switch = spare(Switch)
    switch.plug(alone, "10.9.0.1/24", interface="wire")
    options = ("--dhcp-option=3,10.9.0.254", "--dhcp-option=6,10.9.0.254") if agree else ()
    for number in (2, 3):
        switch.plug(server := spare("server"), f"10.9.0.{number}/24")
        dhcp_server(server, number * 50, *options)
    offers = alone.count("udp sport 67", hook="prerouting")
    with capturing() as seen:
        lease(alone)
        wait_until(lambda: offers.packets > 2, "both offers and the ACK")
    first, second, *_ = frames_with(seen, "dhcp.option.dhcp", "2".__eq__)
    assert seen.frames.get("dhcp_multiple_servers") == (None if agree else [second])
    assert first < second


def make_certificate(host, name, bits=2048):
    pem = host.folder / f"{name}.pem"
    key = ("-newkey", f"rsa:{bits}", "-nodes", "-keyout", pem)
    host.run("openssl", "req", "-x509", *key, "-out", pem, "-subj", f"/CN={name}")
    return pem


@pytest.fixture
def website(peer):
    """nginx on 8123, and with TLS on 8443, in front of an application that takes 1.3 s."""

    def application(connection):
        connection.recv(4096)
        time.sleep(1.3)
        connection.sendall(b"HTTP/1.0 200 OK\r\n\r\n" + bytes(200))

    peer.serve_tcp(9000, application)
    pem, users = daemons.certificate(peer, "a.test"), peer.write("users", "me:{PLAIN}word\n")
    temporary = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    configuration = peer.write(
        "nginx.conf",
        f"""daemon off; master_process off; user root root; pid {peer.folder}/pid; events {{}}
        http {{ access_log off; server {{
            {" ".join(f"{name}_temp_path {peer.folder};" for name in temporary)}
            listen 8123; listen 8443 ssl http2; root {peer.folder}; ssl_protocols TLSv1.2 TLSv1.3;
            ssl_certificate {pem}; ssl_certificate_key {pem};
            location /down {{ return 503; }}
            location /slow {{ proxy_pass http://127.0.0.1:9000; }}
            location /users {{ auth_basic office; auth_basic_user_file {users}; }}
        }} }}""",
    )
    peer.start("nginx", "-e", "stderr", "-c", configuration, ports=[8123, 8443])


def curl(host, *arguments):
    host.run("curl", "-qsk", "--noproxy", "*", *arguments)


def test_nginxs_errors_and_its_slow_page_are_found_and_a_login_is_not(alone, website, capturing):
    paths = ("favicon.ico", "users", "gone", "down", "slow")
    with capturing() as seen:
        curl(alone, "--anyauth", "-ume:word", *(f"http://{PEER}:8123/{path}" for path in paths))
    assert frames_with(seen, "http.response.code", "401".__eq__)
    assert seen.frames == {
        "http_server_error": frames_with(seen, "http.response.code", "503".__eq__),
        "http_client_error": frames_with(seen, "http.response.code", "404".__eq__)[1:],
        "slow_server": late_frames_from_the_server(seen),
    }
    assert f"to answer GET {PEER}:8123/slow from 10.9.0.1" in seen.text


@pytest.mark.parametrize("version", ["1.2", "1.3"])
@pytest.mark.parametrize("protocol", ["--http1.1", "--http2"])
def test_a_slow_page_is_found_behind_tls(alone, website, capturing, version, protocol):
    with capturing() as seen:
        for path in ("down", "slow"):
            curl(alone, protocol, "--tls-max", version, f"https://{PEER}:8443/{path}")
    assert seen.frames["slow_server"] == late_frames_from_the_server(seen)
    assert "slow_network" not in seen.frames


def test_a_slow_cable_is_the_network_and_not_the_server(alone, spare, capturing):
    switch, server = spare(Switch), spare("server")
    switch.plug(alone, "10.9.0.1/24", interface="wire")
    switch.plug(server, f"{PEER}/24")
    daemons.nginx(server, title="Far")
    switch.delay(server, each_way_ms=200)
    with capturing() as seen:
        curl(alone, f"http://{PEER}/")
    assert "slow_server" not in seen.frames
    (frame,) = seen.frames["slow_network"]
    assert float(tshark(seen.path, "tcp.analysis.initial_rtt")[frame - 1][0]) > 0.3


def test_a_reply_that_is_lost_before_the_capture_is_the_network(alone, spare, capturing):
    switch, server = spare(Switch), spare("server")
    switch.plug(alone, "10.9.0.1/24", interface="wire")
    switch.plug(server, f"{PEER}/24")
    server.serve_tcp(80, lambda sock: (sock.sendall(sock.recv(999)), sock.recv(1)))
    rule = "tcp sport 80 meta length > 500 numgen inc mod 100 < 4 drop"
    switch.filter(rule, family="bridge", hook="forward")
    with capturing() as seen, socket.create_connection((PEER, 80), 20) as sock:
        sock.sendall(bytes(600))
        sock.recv(999)
    assert list(seen.frames) == ["slow_network"]


def connect(host, *options):
    command = f"openssl s_client -connect {PEER}:443 {' '.join(options)} </dev/null || true"
    host.run("sh", "-c", command)


def test_openssls_weak_self_signed_certificate_for_another_name_is_refused(alone, peer, capturing):
    pem, lax = make_certificate(peer, "old.test", 1024), "DEFAULT@SECLEVEL=0"
    peer.start("openssl", "s_server", "-www", "-port", "443", "-cipher", lax, "-cert", pem,
               ports=[443])  # fmt: skip
    with capturing() as seen:
        connect(alone, "-tls1_2 -servername new.test -verify_return_error -cipher", lax)
    carried = frames_with(seen, "tls.handshake.certificate_length", bool)
    for code in ("tls_name_mismatch", "tls_self_signed", "tls_weak_certificate"):
        assert seen.frames[code] == carried
    assert seen.frames["tls_alert"] == frames_with(seen, "tls.alert_message.desc", bool)
    assert "asked for new.test and got one for old.test" in seen.text
    assert "old.test has a 1024-bit RSA key" in seen.text
    assert "the client refused the server's certificate for new.test" in seen.text


def test_a_server_that_refuses_the_clients_certificate_is_named(alone, peer, capturing):
    options = ("-cert", make_certificate(peer, "a.test"), "-Verify", "1", "-verify_return_error")
    peer.start("openssl", "s_server", "-www", "-port", "443", *options, ports=[443])
    with capturing() as seen:
        connect(alone, f"-tls1_2 -servername a.test -cert {make_certificate(alone, 'me')}")
    assert f"from {PEER} to 10.9.0.1 (the server refused the client's certificate" in seen.text
    assert "tls_name_mismatch" not in seen.frames
