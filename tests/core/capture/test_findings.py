"""The rules at their edges: what looks like a fault and is not, and the fault beside it."""

import struct
import subprocess
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from netscli.core.capture.analysis.analyser import Analyser
from tests.core.capture.files import EPOCH, block, section, timed_pcap
from tests.core.capture.packets import CLIENT, SERVER, Talk, arp, datagram, dns, ip, tls
from tests.core.capture.traffic import tshark
from tests.core.capture.verdicts import analysed, ours, theirs
from tests.network.hosts import require

DATA, ALERT = bytes(100), tls(21, b"\2\x28")
ASKER, RESOLVER = (CLIENT, 5000), (SERVER, 53)
LATER = arp(9, "10.0.0.9", CLIENT)


def timed(steps):
    """Frames 10 ms apart. A number in between is the pause instead."""
    now, pause = 0, 0
    for step in steps:
        if isinstance(step, bytes):
            now, pause = now + pause, 0.01
            yield now, step
        else:
            pause = step


def judge(steps, snap=65535):
    analyser = Analyser()
    for frame, (seconds, data) in enumerate(timed(steps), 1):
        analyser.see(frame, (EPOCH * 10**9 + round(seconds * 1e9), 1, len(data), data[:snap], 0))
    return {finding.code: finding.frames for finding in analyser.finish()}


def swapped(talk, pause, ids=(0, 0)):
    first, second = (talk.down("A", DATA, ip_id=ip_id) for ip_id in ids)
    return [second, pause, first]


def query(number=1):
    return datagram(ASKER, RESOLVER, dns(number))


def answer(rcode, number=1):
    return datagram(RESOLVER, ASKER, dns(number, rcode))


# fmt: off
# What follows a handshake, which is frames 1 to 3.
CONNECTED = {
    "keep-alives": (lambda t: [t.up("A", DATA), t.down(), 9, t.up("A", b"\0", back=1), t.down(),
                               9, t.up(back=1), t.down()], {}),
    "a resent keystroke": (lambda t: [t.up("A", b"x"), t.down(unacked=1), 1,
                                      t.up("A", b"x", back=1)], {"tcp_retransmission": [6]}),
    "out of order": (lambda t: swapped(t, 0.001), {}),
    "overtaken for long": (lambda t: swapped(t, 0.05, (7, 8)), {}),
    "a gap filled on request": (lambda t: [t.down("A", DATA, back=-100, ip_id=8), 1e-5,
                                           t.up(unacked=200), 1e-5,
                                           t.down("A", DATA, back=200, ip_id=9)],
                                {"tcp_retransmission": [6]}),
    "a gap filled late": (lambda t: swapped(t, 0.3), {"tcp_retransmission": [5]}),
    "a mirrored packet": (lambda t: [each := t.up("A", DATA, ip_id=5), 1e-5, each], {}),
    "a packet mirrored thrice": (lambda t: [sent := t.up("A", DATA, ip_id=5), 1e-3, t.down(),
                                            1e-3, sent, 0.02, sent], {}),
    "thrice with no IP id": (lambda t: [sent := t.up("A", DATA), 1e-3, sent, 1e-3, t.down(), 1e-3,
                                        sent], {}),
    "a resend by a stack with one IP id": (lambda t: [sent := t.up("A", DATA, ip_id=5), 0.2, sent],
                                           {"tcp_retransmission": [5]}),
    "a mirrored resend": (lambda t: [sent := t.up("A", DATA, ip_id=5), 1e-3, sent, 1e-3,
                                     again := t.up("A", DATA, back=100, ip_id=6), 1e-3, again],
                          {"tcp_retransmission": [6]}),
    "a quick resend on request": (lambda t: [sent := t.up("A", DATA), 1e-3, t.down(unacked=100),
                                             1e-3, sent], {"tcp_retransmission": [6]}),
    "a resent packet": (lambda t: [each := t.up("A", DATA), 0.2, each],
                        {"tcp_retransmission": [5]}),
    "reused ports": (lambda t: [t.up("A", DATA), t.up("FA"), t.down("FA"), t.up(), 5,
                                *(n := Talk(900)).handshake(), n.up("A", DATA * 3)], {}),
    "FIN with no window": (lambda t: [t.up("FA", window=0)], {}),
    "RST with no window": (lambda t: [t.up("R", window=0)], {"tcp_reset": [4]}),
    "window probes": (lambda t: [t.down(window=0), t.up("A", b"x"), 1, t.up("A", b"x", back=1),
                                 t.down(unacked=1), t.up("A", DATA, back=1)],
                      {"tcp_zero_window": [4]}),
    "an encrypted goodbye": (lambda t: [t.up("A", tls(21, b"\2\x28" + bytes(24)))], {}),
    "a plain goodbye": (lambda t: [t.up("A", tls(21, b"\1\0"))], {}),
    "data like an alert": (lambda t: [t.up("A", tls(23, DATA + ALERT)[:-7]), t.up("A", ALERT)], {}),
    "an alert after a record": (lambda t: [t.up("A", tls(22, DATA) + ALERT)], {"tls_alert": [4]}),
    "an alert in two parts": (lambda t: [t.up("A", ALERT[:5]), t.up("A", ALERT[5:])],
                              {"tls_alert": [5]}),
}
OTHERS = {
    "a SYN at the end": ([LATER, 5, Talk().up("S", window=0), 0.5, LATER], {}),
    "a SYN, then silence": ([Talk().up("S"), 1.5, LATER], {"unanswered_syn": [1]}),
    "silence, then the ports work": ([Talk().up("S"), 9, *Talk(7).handshake()],
                                     {"unanswered_syn": [1]}),
    "one direction only": ([*Talk().handshake()[::2], 5, LATER], {}),
    "a SYN merged after its answer": ([*Talk().handshake()[1::-1], 5, LATER], {}),
    "a mirrored handshake with no IP ids": ([step for lag in range(3) for frame in
                                             Talk().handshake() for step in (frame, 5e-4)], {}),
    "ARP probes": ([arp(1, "0.0.0.0", SERVER), arp(2, "0.0.0.0", SERVER)], {}),
    "gratuitous ARP": ([arp(1, SERVER, SERVER), arp(1, SERVER, SERVER, 2)], {}),
    "a failover": ([arp(1, SERVER, CLIENT, 2), arp(2, SERVER, SERVER), arp(2, SERVER, CLIENT)], {}),
    "a new lease": ([arp(1, SERVER, CLIENT), 3600, arp(2, SERVER, CLIENT)], {}),
    "a defended address": ([arp(1, SERVER, CLIENT), 20, arp(2, SERVER, SERVER), 3,
                            arp(1, SERVER, SERVER)], {"arp_conflict": [3]}),
    "mDNS": ([datagram((CLIENT, 5353), ("224.0.0.251", 5353), dns(0, rcode))
              for rcode in (None, 3)] + [5, LATER], {}),
    "a query at the end": ([query(), 1, LATER], {}),
    "a query, then silence": ([query(), 5, LATER], {"dns_failure": [1]}),
    "an answer to a second try": ([query(), 1, query(), answer(0)], {"dns_slow": [3]}),
    "errors quoted by ICMP": ([ip(CLIENT, SERVER, 1, b"\3\3" + bytes(6) + frame[14:])
                               for frame in (answer(3), Talk().up("R"), Talk().up("S"))]
                              + [5, LATER], {"icmp_error": [1, 2, 3]}),
}
# fmt: on


@pytest.mark.parametrize(
    "first", [1000, 2**32 - 50, 2**32 - 5050], ids=["", "wrap up", "wrap down"]
)
@pytest.mark.parametrize("name", CONNECTED)
def test_a_connection_gets_its_own_verdict_wherever_its_numbers_wrap(name, first):
    talk, (steps, expected) = Talk(first), CONNECTED[name]
    assert judge([*talk.handshake(), *steps(talk)]) == expected


@pytest.mark.parametrize("name", OTHERS)
def test_an_exchange_gets_its_own_verdict(name):
    steps, expected = OTHERS[name]
    assert judge(steps) == expected


@pytest.mark.parametrize("snap", range(14, 80, 3))
def test_a_snap_length_makes_no_fault(snap):
    talk = Talk()
    frames = talk.handshake() + [talk.down("A", tls(23, DATA) * 2) for _ in range(3)]
    assert judge([*frames, query(), answer(0), 5, LATER], snap) == {}


def test_dns_over_tcp_is_followed_across_segments():
    talk = Talk(server=RESOLVER)
    one, two, good, bad = (
        struct.pack("!H", len(message)) + message
        for message in (dns(1), dns(2), dns(1, 0), dns(2, 2))
    )
    steps = [*talk.handshake(), talk.up("A", one[:2]), talk.up("A", one[2:] + two)]
    assert judge([*steps, talk.down("A", good + bad), 5, LATER]) == {"dns_failure": [6]}


def test_a_packet_seen_on_two_interfaces_is_judged_once(tmp_path):
    talk = Talk()
    frames = [*talk.handshake(), talk.up("A", DATA), talk.up("A", DATA, back=100), talk.up("R")]
    data = section([]) + block("<", 1, struct.pack("<H2xI", 1, 0)) * 2
    for number, frame in enumerate(frames):
        for interface in (0, 1):
            time = 10_000 * number + 2000 * interface
            data += block("<", 6, struct.pack("<5I", interface, 1, time, *[len(frame)] * 2) + frame)
    (path := tmp_path / "a").write_bytes(data)
    assert ours(path) == {"tcp_retransmission": [9], "tcp_reset": [11]}


def test_the_count_is_exact_past_the_frames_that_are_listed(tmp_path):
    (path := tmp_path / "a").write_bytes(timed_pcap(timed([Talk().up("S")] * 250)))
    finding = analysed(path).value.findings[0]
    assert (finding.code, finding.count) == ("unanswered_syn", 250)
    assert finding.frames == list(range(1, 101))


def test_a_file_that_cannot_be_decoded_is_not_called_healthy(tmp_path):
    (path := tmp_path / "a").write_bytes(timed_pcap([(0, DATA)], 147))
    found = analysed(path)
    assert found.value.summary == "Nothing could be checked in 1 packet."
    assert "Link type 147" in found.warnings[0]
    assert found.partial


SEEDS = [*Talk().handshake(), Talk().up("A", ALERT), Talk(server=RESOLVER).up("A", DATA)]
SEEDS += [query(), answer(2), LATER, OTHERS["errors quoted by ICMP"][0][0]]


@given(st.lists(st.tuples(st.sampled_from(SEEDS), st.integers(12, 90), st.binary(max_size=3))))
def test_damaged_packets_give_findings_only_in_frames_that_exist(changes):
    frames = [frame[:at] + new + frame[at + len(new) :] for frame, at, new in changes]
    for listed in judge(frames).values():
        assert listed == sorted(listed)
        assert 1 <= listed[0] <= listed[-1] <= len(frames)


@pytest.mark.slow
def test_the_public_captures_get_the_findings_and_conversations_of_tshark(public_data, tmp_path):
    require("mergecap")
    paths, joined = sorted((public_data / "captures").glob("*.pcap*")), tmp_path / "all"
    subprocess.run(["mergecap", "-a", "-w", joined, *paths], check=True, timeout=60)
    found, before, sizes = {}, 0, Counter()
    for report in (analysed(path).value for path in paths):
        for finding in report.findings:
            found.setdefault(finding.code, []).extend(before + number for number in finding.frames)
        before += report.total_packets
        for row in report.conversations:
            if row.protocol == "TCP":
                sizes[frozenset((row.source_port, row.destination_port))] += row.bytes
    assert len(found.pop("tls_certificate")) == 1  # tshark does not judge dates.
    assert found == theirs(joined)
    assert len(found) == 4
    expected = Counter()
    for length, *ports in tshark(joined, "frame.len", "tcp.srcport", "tcp.dstport"):
        if all(ports):
            expected[frozenset(map(int, ports))] += int(length)
    assert sizes == expected
