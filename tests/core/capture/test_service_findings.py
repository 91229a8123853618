"""DHCP, HTTP and delays at their edges: what looks like a fault and is not, and the fault."""

import ssl
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from netscli.core.capture.analysis.client_hello import server_name
from netscli.core.capture.analysis.http_stream import HttpStream
from netscli.core.identify.certificates import covers
from tests.core.capture.files import timed_pcap
from tests.core.capture.packets import SERVER, Talk, dhcp, tls
from tests.core.capture.test_certificates import VALID, answer, certificate, hello, pieces
from tests.core.capture.test_findings import DATA, LATER, judge, query, timed
from tests.core.capture.test_findings import answer as dns_answer
from tests.core.capture.verdicts import analysed

DISCOVER, REQUEST, NAK = dhcp(1), dhcp(3, options={50: "10.0.0.50", 54: SERVER}), dhcp(6)


def offer(kind=2, router=SERVER, address="10.0.0.50", **fields):
    return dhcp(kind, address=address, options={1: "255.255.255.0", 3: router}, **fields)


def get(path="/", *fields, method="GET"):
    return "\r\n".join((f"{method} {path} HTTP/1.1", "Host: a.test", *fields, "", "")).encode()


def status(code, body=b""):
    return b"HTTP/1.1 %d X\r\nContent-Length: %d\r\n\r\n%s" % (code, len(body), body)


def client_hello(name):
    incoming, outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
    session = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).wrap_bio(incoming, outgoing, False, name)
    with suppress(ssl.SSLWantReadError):
        session.do_handshake()
    return outgoing.read()


def secret(size):
    return tls(23, bytes(size))


def tls_1_3(talk):
    """Frames 4 and 5. The client's Finished is next."""
    flight = tls(22, hello(2, b"\x13\1")) + secret(900)
    return [talk.up("A", tls(22, hello(1))), talk.down("A", flight)]


LEASE = [DISCOVER, offer(), REQUEST, offer(5)]
OK, FINISHED, LOGIN = status(200), secret(53), "Authorization: Basic eDp5"
# fmt: off
DHCP = {
    "a lease": ([*LEASE, 9, LATER], {}),
    "a lease in a hurry": ([step for frame in LEASE for step in (frame, 1e-5)] + [9, LATER], {}),
    "a NAK": ([REQUEST, NAK], {"dhcp_refused": [2]}),
    "a NAK and its relayed copy": ([REQUEST, dhcp(6, relay="10.0.0.9"), NAK],
                                   {"dhcp_refused": [2]}),
    "a declined lease": ([*LEASE, dhcp(4, options={50: "10.0.0.50"})], {"dhcp_declined": [5]}),
    "no server": ([DISCOVER, 3, DISCOVER, 3, DISCOVER], {"dhcp_unanswered": [1, 2, 3]}),
    "a server that comes back": ([DISCOVER, 8, DISCOVER, 8, *LEASE], {"dhcp_unanswered": [1, 2]}),
    "a server that pings first": ([DISCOVER, 2, DISCOVER, 1, *LEASE[1:], 9, LATER], {}),
    "a DISCOVER at the end": ([dhcp(1, flags=0x8000), 1, LATER], {}),
    "a broadcast answer that never comes": ([dhcp(1, flags=0x8000), 9, LATER],
                                            {"dhcp_unanswered": [1]}),
    "an offer and no ACK": ([*LEASE[:3], 9, LATER], {"dhcp_unanswered": [3]}),
    "only the client's side": ([DISCOVER, REQUEST, 60, REQUEST, 60, LATER], {}),
    "a mirror's copy": ([DISCOVER, 0.2, DISCOVER, 9, LATER], {}),
    "a reboot on another network": ([dhcp(3, options={50: "10.9.0.5"}), 4] * 2 + LEASE, {}),
    "only a boot server": ([DISCOVER, dhcp(2), 4, DISCOVER, dhcp(2)], {"dhcp_unanswered": [1, 3]}),
    "a rogue": ([*LEASE[:2], offer(server="10.0.0.66", router="10.0.0.66")],
                {"dhcp_multiple_servers": [3]}),
    "a failover pair": ([*LEASE[:2], offer(server="10.0.0.3", address="10.0.0.150")], {}),
    "two relays": ([DISCOVER, offer(relay="10.0.0.8"), offer(relay="10.0.0.9")], {}),
    "two networks": ([offer(), offer(client=2, server="10.1.0.1", router="10.1.0.1")], {}),
}
# What follows a handshake, which is frames 1 to 3.
CONNECTED = {
    "a 503": (lambda t: [t.up("A", get()), t.down("A", status(503))], {"http_server_error": [5]}),
    "a 503 with no request": (lambda t: [t.down("A", status(503))], {"http_server_error": [4]}),
    "a 404": (lambda t: [t.up("A", get()), t.down("A", status(404))], {"http_client_error": [5]}),
    "a favicon": (lambda t: [t.up("A", get("/favicon.ico?2")), t.down("A", status(404))], {}),
    "a login": (lambda t: [t.up("A", get()), t.down("A", status(401)), 5,
                           t.up("A", get("/", LOGIN)), t.down("A", OK), 5, LATER], {}),
    "a wrong password": (lambda t: [t.up("A", get("/", LOGIN)), t.down("A", status(401))],
                         {"http_client_error": [5]}),
    "a challenge at the end": (lambda t: [t.up("A", get()), t.down("A", status(401))], {}),
    "a page that quotes an error": (lambda t: [t.up("A", get()), *(
        t.down("A", part) for part in (status(200, status(500))[:-37], status(500)))], {}),
    "HEAD, then an error": (lambda t: [t.up("A", get(method="HEAD") + get()),
                                       t.down("A", status(200, DATA)[:-100] + status(500))],
                            {"http_server_error": [5]}),
    "a status that comes after its body": (lambda t: [t.up("A", get()), *[
        t.down("A", status(502, DATA)[:-100]), 1e-4, t.down("A", DATA)][::-1]],
        {"http_server_error": [6]}),
    "a slow server": (lambda t: [t.up("A", get()), t.down(), 3, t.down("A", OK)],
                      {"slow_server": [6]}),
    "a slow server with no bare ACK": (lambda t: [t.up("A", get()), 3, t.down("A", OK)],
                                       {"slow_server": [5]}),
    "a client that gives up": (lambda t: [t.up("A", get()), t.down(), 5, t.up("FA")],
                               {"slow_server": [6]}),
    "a request at the end": (lambda t: [t.up("A", get()), t.down(), 5, LATER], {}),
    "a long poll": (lambda t: [t.up("A", get("/a?watch=1")), t.down(), 5, t.down("A", OK)], {}),
    "an unmarked long poll": (lambda t: [t.up("A", get()), t.down(), 30, t.down("A", OK)], {}),
    "idle keep-alive": (lambda t: [t.up("A", get()), t.down("A", OK), 9, t.up("A", get()),
                                   t.down("A", OK), 9, t.down("FA")], {}),
    "a slow client": (lambda t: [t.up("A", get()[:9]), t.down(), 3, t.up("A", get()[9:]),
                                 t.down("A", OK)], {}),
    "a body that never comes": (lambda t: [t.up("A", get("/", "Content-Length: 5")), t.down(), 5,
                                           t.down("A", OK)], {}),
    "a client with no room": (lambda t: [t.up("A", get()), t.down(), t.up(window=0), 3, t.up(),
                                         t.down("A", OK)], {"tcp_zero_window": [6]}),
    "a WebSocket": (lambda t: [t.up("A", get()), t.down("A", status(101)), t.up("A", DATA),
                               t.down(), 5, t.down("A", DATA)], {}),
    "a late greeting": (lambda t: [5, t.down("A", b"220 Hello\r\n")], {}),
    "a slow database": (lambda t: [t.up("A", DATA), t.down(), 2, t.down("A", DATA)],
                        {"slow_server": [6]}),
    "SSH": (lambda t: [t.down("A", b"SSH-2.0-x\r\n"), t.up("A", DATA), t.down(), 5,
                       t.down("A", DATA)], {}),
    "heartbeats": (lambda t: [5, t.down("A", DATA), t.up("A", DATA), t.down(), 5,
                              t.down("A", DATA)], {}),
    "a lost request": (lambda t: [sent := t.up("A", get()), 3, sent, t.down("A", OK)],
                       {"slow_network": [5], "tcp_retransmission": [5]}),
    "a lost reply, at the server": (lambda t: [t.up("A", get()), t.up(), sent := t.down("A", OK),
                                               3, sent, t.up()],
                                    {"slow_network": [7], "tcp_retransmission": [7]}),
    "a lost reply, at the client": (lambda t: [t.up("A", get()), t.down(ip_id=7), 1.5,
                                               t.down("A", OK, ip_id=11)], {"slow_network": [6]}),
    "a queue on the way": (lambda t: [t.up("A", get()), 2, t.down(), t.down("A", OK)],
                           {"slow_network": [6]}),
    "a slow TLS hello": (lambda t: [t.up("A", tls(22, hello(1))), t.down(), 2,
                                    t.down("A", answer(VALID))], {"slow_server": [6]}),
    "tickets, then a slow reply": (lambda t: [*tls_1_3(t), t.up("A", FINISHED + secret(200)),
                                              t.down(ip_id=1), t.down("A", secret(250), ip_id=2),
                                              t.down("A", secret(250), ip_id=3), 1.3,
                                              t.down("A", secret(200), ip_id=4)],
                                   {"slow_server": [10]}),
    "idle TLS": (lambda t: [*tls_1_3(t), t.up("A", FINISHED), t.down(), 5,
                            t.down("A", secret(200))], {}),
    "idle HTTP/2": (lambda t: [*tls_1_3(t), t.up("A", FINISHED + secret(200)),
                               t.down("A", secret(999)), t.up("A", secret(30)), t.down(), 5,
                               t.down("A", secret(60))], {}),
    "an alert for a Finished": (lambda t: [*tls_1_3(t), t.up("A", secret(19))], {"tls_alert": [6]}),
    "a goodbye in TLS 1.3": (lambda t: [*tls_1_3(t), t.up("A", FINISHED + secret(19))], {}),
    "a self-signed certificate": (lambda t: [t.down("A", answer(certificate(-1, 1, "CA")))],
                                  {"tls_self_signed": [4]}),
}
# fmt: on


@pytest.fixture
def report(tmp_path):
    def run(steps):
        (path := tmp_path / "a").write_bytes(timed_pcap(timed(steps)))
        return analysed(path)

    return run


@pytest.mark.parametrize("name", DHCP)
def test_a_dhcp_exchange_gets_its_own_verdict(name):
    steps, expected = DHCP[name]
    assert judge(steps) == expected


@pytest.mark.parametrize("name", CONNECTED)
def test_a_conversation_gets_its_own_verdict_wherever_its_numbers_wrap(name):
    steps, expected = CONNECTED[name]
    for first in (1000, 2**32 - 20, 2**32 - 5020):
        talk = Talk(first, server=(SERVER, 8123))
        assert judge([*talk.handshake(), *steps(talk)]) == expected


@pytest.mark.parametrize("to_server", [0.001, 0.6, 1.2])
def test_a_long_path_is_not_a_slow_server_wherever_it_is_captured(to_server):
    talk, to_client = Talk(), 1.201 - to_server
    steps = [talk.up("S"), to_server, talk.down("SA"), to_client, talk.up(), talk.up("A", get())]
    assert judge([*steps, to_server, talk.down("A", OK)]) == {"slow_network": [3]}


def test_a_finding_says_who_when_and_what_to_do(report):
    talk = Talk()
    steps = [*talk.handshake(), talk.up("A", get("/a\x1b?key=secret")), talk.down(), 3]
    error, slow = report([*steps, talk.down("A", status(503))]).value.findings
    assert error.summary.endswith("for GET a.test/a. from 10.0.0.2:443 to 10.0.0.1.")
    assert (error.first_at_s, error.first_time) == (3.04, "2023-11-14T22:13:23Z")
    assert "error log" in error.next_step
    assert "3.0 s to answer GET a.test/a. from 10.0.0.1 in frame 4" in slow.summary
    assert "round trip is 20 ms" in slow.summary


@pytest.mark.parametrize(
    ("steps", "words"),
    [
        ([query(), 1, dns_answer(0), query(2), dns_answer(0, 2)], "(probably the server"),
        ([query(), 1, query(), dns_answer(0)], "a packet was probably lost"),
        ([query(), 1, dns_answer(0)], "from 10.0.0.2."),
        ([Talk().up("S"), 0.9, Talk().handshake()[1], query(), 1, dns_answer(0)], "(the network"),
    ],
)
def test_a_late_dns_answer_is_blamed_only_on_evidence(report, steps, words):
    assert words in report(steps).value.findings[0].summary


@pytest.mark.parametrize(
    ("pattern", "host", "expected"),
    [
        ("A.test.", "a.TEST", True),
        ("*.a.test", "b.a.test", True),
        ("*.a.test", "a.test", False),
        ("*.a.test", "c.b.a.test", False),
    ],
)
def test_a_wildcard_stands_for_one_label(pattern, host, expected):
    assert covers(pattern, host) is expected


HELLOS = {name: client_hello(name) for name in ("a.test", "b.test")}


@given(st.sampled_from(sorted(HELLOS)), st.integers(12, 600))
def test_the_name_is_compared_however_the_hello_is_split(name, size):
    talk = Talk()
    steps = talk.handshake() + [talk.up("A", piece) for piece in pieces(HELLOS[name], size)]
    found = judge([*steps, talk.down("A", answer(VALID))])
    assert list(found) == ["tls_name_mismatch"] * (name == "b.test")


@given(st.integers(0, 600), st.binary(max_size=60))
def test_a_cut_hello_gives_the_whole_name_or_none(size, noise):
    assert server_name(HELLOS["a.test"][:size]) in ("a.test", None)
    assert len(server_name(HELLOS["a.test"][:43] + noise) or "") <= len(noise)


BODIES = st.sampled_from([b"", b"\r\n\r\n", status(500), b"x" * 300 + b"\n"])


@given(st.lists(st.tuples(st.sampled_from([200, 404, 503]), BODIES, st.booleans()), max_size=5),
       st.integers(1, 400))  # fmt: skip
def test_every_response_is_read_once_however_the_stream_is_split(responses, size):
    data = b""
    for code, body, is_chunked in responses:
        chunks = b"".join(b"%x;a\r\n%s\r\n" % (len(part), part) for part in pieces(body, 50))
        head = b"HTTP/1.1 %d\r\nX: %s\r\nTransfer-Encoding: Chunked\r\n\r\n" % (code, b"y" * 400)
        data += head + chunks + b"0\r\nA: b\r\n\r\n" if is_chunked else status(code, body)
    stream, found = HttpStream(), []
    for number, piece in enumerate(pieces(data, size)):
        found += [message.status for message in stream.read(number * size, piece, len(piece))]
        assert len(stream.line) <= 256
    assert found == [code for code, _, _ in responses]


TALK = Talk()
SEEDS = [*LEASE, NAK, *TALK.handshake(), TALK.up("A", get("/", LOGIN)), TALK.down("A", status(401))]
SEEDS += [TALK.up("A", HELLOS["b.test"]), TALK.down("A", answer(VALID))]


@given(st.lists(st.tuples(st.sampled_from(SEEDS), st.integers(34, 330), st.binary(max_size=3))),
       st.integers(54, 700))  # fmt: skip
def test_damaged_packets_give_findings_only_in_frames_that_exist(changes, snap):
    frames = [frame[:at] + new + frame[at + len(new) :] for frame, at, new in changes]
    for listed in judge([step for frame in frames for step in (frame, 1.5)], snap).values():
        assert 1 <= listed[0] <= listed[-1] <= len(frames)
