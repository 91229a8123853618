"""Each finding from a real fault, captured on a cable and compared with tshark's view."""

import socket
import ssl
import time

import dns.message
import dns.query
import pytest

from tests.core.capture.traffic import tshark
from tests.core.capture.verdicts import theirs
from tests.network import daemons
from tests.network.hosts import Switch, wait_until

PEER = "10.9.0.2"

pytestmark = pytest.mark.slow


def ask(name, server=PEER):
    dns.query.udp(dns.message.make_query(name, "A"), server, timeout=20)


def download(address, port):
    with socket.create_connection((address, port), 20) as sock:
        return sock.makefile("rb").read()


def serve_tls(peer, days_left=30):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pem := daemons.certificate(peer, "peer.test", days_left=days_left))
    context.maximum_version = ssl.TLSVersion.TLSv1_2
    peer.serve_tcp(443, lambda sock: context.wrap_socket(sock, server_side=True).unwrap().close())
    return pem


def test_healthy_traffic_has_no_finding_but_its_self_signed_certificate(peer, capturing):
    daemons.dnsmasq(peer, "--host-record=a.test,10.9.0.9")
    peer.serve_tcp(80, lambda sock: sock.sendall(bytes(20_000)))
    trusting = ssl.create_default_context(cafile=serve_tls(peer))
    with capturing() as seen:
        ask("a.test")
        assert len(download(PEER, 80) + download("fd09::2", 80)) == 40_000
        with socket.create_connection((PEER, 443), 20) as sock:
            trusting.wrap_socket(sock, server_hostname="peer.test").unwrap().close()
    assert seen.frames.pop("tls_self_signed")
    seen.agrees_with_tshark_on()
    assert ["21"] in tshark(seen.path, "tls.record.content_type")  # The encrypted goodbye.


def test_a_dropped_syn_is_unanswered_and_its_repeat_a_retransmission(peer, capturing):
    rule = peer.filter("tcp dport 81 counter name seen drop")
    with capturing() as seen, socket.socket() as sock:
        sock.setblocking(False)
        sock.connect_ex((PEER, 81))
        wait_until(lambda: rule.packets > 1, "a second SYN")
    flags = tshark(seen.path, "tcp.flags")
    assert seen.frames.pop("unanswered_syn") == [n for n, (f,) in enumerate(flags, 1) if f]
    assert f"to {PEER}:81" in seen.text
    seen.agrees_with_tshark_on("tcp_retransmission")


def test_a_closed_port_is_a_reset(peer, capturing):
    with capturing() as seen, pytest.raises(ConnectionRefusedError):
        download(PEER, 81)
    seen.agrees_with_tshark_on("tcp_reset")
    assert f"refused by {PEER}:81" in seen.text


@pytest.mark.parametrize("address", [PEER, "fd09::2"])
def test_a_rejected_syn_is_an_icmp_error_and_not_unanswered(peer, capturing, address):
    peer.filter("tcp dport 81 reject")
    with capturing() as seen, pytest.raises(ConnectionRefusedError):
        download(address, 81)
    assert "icmp_error" in seen.frames
    assert seen.frames == theirs(seen.path)  # Linux may resend the SYN before it gives up.
    assert ":81" in seen.text


@pytest.mark.parametrize("address", [PEER, "fd09::2"])
def test_lost_data_is_a_retransmission(peer, capturing, address):
    peer.serve_tcp(80, lambda sock: sock.sendall(sock.recv(1000)))
    peer.filter("tcp dport 80 meta length > 500 numgen inc mod 100 0 drop")
    with capturing() as seen, socket.create_connection((address, 80), 20) as sock:
        sock.sendall(bytes(600))
        assert len(sock.makefile("rb").read()) == 600
    seen.agrees_with_tshark_on("tcp_retransmission")


def test_a_server_that_does_not_read_has_a_zero_window(peer, capturing):
    peer.listen(80).setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 8192)
    closed = peer.count("tcp window 0", hook="output")
    with socket.socket() as sock, capturing() as seen:
        sock.connect((PEER, 80))
        sock.send(bytes(100_000), socket.MSG_DONTWAIT)
        wait_until(lambda: closed.packets, "the window to close")
    assert seen.frames["tcp_zero_window"] == theirs(seen.path)["tcp_zero_window"]
    assert f"at {PEER}:80" in seen.text


def test_a_missing_name_is_a_dns_failure_over_udp_and_tcp(peer, capturing):
    daemons.dnsmasq(peer, "--local=/test/")
    with capturing() as seen:
        ask("gone.test")
        dns.query.tcp(dns.message.make_query("gone.test", "A"), PEER, timeout=20)
    seen.agrees_with_tshark_on("dns_failure")
    assert f"2 DNS lookups failed: name-error for A gone.test. from {PEER}" in seen.text


def test_a_late_answer_is_slow(peer, capturing):
    def answer(query):
        time.sleep(0.6)
        return dns.message.make_response(dns.message.from_wire(query)).to_wire()

    peer.serve_udp(53, answer)
    with capturing() as seen:
        ask("a.test")
    seen.agrees_with_tshark_on("dns_slow")


def test_an_untrusted_certificate_is_a_tls_alert(peer, capturing):
    serve_tls(peer)
    with capturing() as seen, pytest.raises(ssl.SSLError):
        sock = socket.create_connection((PEER, 443), 20)
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).wrap_socket(sock, server_hostname="peer.test")
    assert seen.frames["tls_alert"] == theirs(seen.path)["tls_alert"]
    assert "unknown_ca from 10.9.0.1" in seen.text


@pytest.mark.parametrize(("days_left", "words"), [(-3, "expired on"), (400, "is not valid until")])
def test_a_certificate_outside_its_dates_is_found_though_the_client_accepts_it(
    peer, capturing, days_left, words
):
    serve_tls(peer, days_left)
    careless = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    careless.check_hostname, careless.verify_mode = False, ssl.CERT_NONE
    with capturing() as seen, socket.create_connection((PEER, 443), 20) as sock:
        careless.wrap_socket(sock).unwrap().close()
    (frame,) = seen.frames["tls_certificate"]
    assert tshark(seen.path, "tls.handshake.certificate_length")[frame - 1] != [""]
    assert f"peer.test {words}" in seen.text


def test_two_hosts_with_one_address_are_an_arp_conflict(alone, spare, capturing):
    switch = spare(Switch)
    switch.plug(alone, "10.9.0.1/24", interface="wire")
    for number in (1, 2):
        switch.plug(spare("twin"), f"{PEER}/24", mac=f"02:00:00:00:00:0{number}")
    replies = alone.count("arp operation reply", family="arp")
    with capturing() as seen, socket.socket() as sock:
        sock.setblocking(False)
        sock.connect_ex((PEER, 81))
        wait_until(lambda: replies.packets > 1, "both replies")
    assert seen.frames["arp_conflict"] == theirs(seen.path)["arp_conflict"]
    assert f"{PEER} is at 02:00:00:00:00:01 and 02:00:00:00:00:02" in seen.text
