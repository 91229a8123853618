"""A certificate is judged by the capture's clock, however its bytes were split and ordered."""

from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ed25519
from hypothesis import given
from hypothesis import strategies as st

from netscli.core.capture.analysis.analyser import Analyser
from netscli.core.protocols.tls_handshake import Handshake
from tests.core.capture.files import EPOCH, timed_pcap
from tests.core.capture.packets import Talk, tls
from tests.core.capture.verdicts import analysed

KEY = ed25519.Ed25519PrivateKey.from_private_bytes(bytes(32))


def certificate(first_day, last_day, name="a.test", issuer="CA"):
    """Days count from the capture's, 2023-11-14."""
    then = datetime.fromtimestamp(EPOCH, UTC)
    names = (x509.Name.from_rfc4514_string(f"CN={name}") for name in (issuer, name))
    dates = (then + timedelta(days) for days in (first_day, last_day))
    signed = x509.CertificateBuilder(*names, KEY.public_key(), 1, *dates).sign(KEY, None)
    return signed.public_bytes(serialization.Encoding.DER)


def sized(body):
    return len(body).to_bytes(3) + body


def hello(kind, suite=b"\xc0\x2f"):
    return bytes([kind]) + sized(b"\3\3" + bytes(33) + suite + b"\0")


def chain(*certificates):
    return b"\x0b" + sized(sized(b"".join(map(sized, certificates))))


def answer(*certificates):
    return tls(22, hello(2)) + tls(22, chain(*certificates)) + tls(22, b"\x0e\0\0\0")


def pieces(data, size):
    return [data[at : at + size] for at in range(0, len(data), size)]


def greeted():
    talk = Talk()
    return talk, [*talk.handshake(), talk.up("PA", tls(22, hello(1)))]


@pytest.fixture
def analyse(tmp_path):
    def run(frames, start_s=0, snap=65535):
        packets = [(start_s + number / 1000, frame) for number, frame in enumerate(frames)]
        (path := tmp_path / "a").write_bytes(timed_pcap(packets, snap=snap))
        found = analysed(path)
        faults = [row.summary for row in found.value.findings if row.code == "tls_certificate"]
        return " ".join(faults + found.warnings + found.notes)

    return run


VALID, EXPIRED = certificate(-9, 1), certificate(-9, -1)
CA, EXPIRED_CA = certificate(-9, 9, "CA", "Root"), certificate(-9, -2, "CA", "Root")


@pytest.mark.parametrize(
    ("certificates", "words"),
    [
        ([EXPIRED, CA], "a.test expired on 2023-11-13 22:13 UTC, from 10.0.0.2:443"),
        ([certificate(2, 9)], "a.test is not valid until 2023-11-16"),
        ([VALID, EXPIRED_CA], "the issuer CA expired on 2023-11-12"),
        ([VALID[:-9]], "1 TLS certificate cut, lost or malformed: not checked"),
    ],
)
def test_a_certificate_outside_its_dates_is_named(analyse, certificates, words):
    talk, frames = greeted()
    assert words in analyse([*frames, talk.down("PA", answer(*certificates))])


@pytest.mark.parametrize(
    "reply",
    [
        answer(VALID, CA),
        answer(VALID, CA, certificate(-9, -1, "Root", "Old root")),
        answer(VALID, EXPIRED_CA, CA),
        tls(22, hello(2)) + tls(20, b"\1") + tls(22, bytes(40)),
        b"HTTP/1.1 400 Bad Request\r\n\r\n",
    ],
    ids=["valid then", "an old cross-signature", "a renewed issuer", "resumed", "not TLS"],
)
def test_a_healthy_handshake_brings_no_word(analyse, reply):
    talk, frames = greeted()
    assert analyse([*frames, talk.down("PA", reply)]) == ""


@given(st.integers(1, 300), st.integers(8, 300), st.randoms(use_true_random=False))
def test_the_certificate_is_found_in_any_records_segments_and_order(record, segment, chance):
    talk, frames = greeted()
    stream = b"".join(tls(22, piece) for piece in pieces(hello(2) + chain(EXPIRED), record))
    segments = [talk.down("A", piece) for piece in pieces(stream, max(segment, len(stream) // 60))]
    segments += chance.choices(segments, k=2)
    chance.shuffle(segments)
    analyser = Analyser()
    for frame, data in enumerate(frames + segments, 1):
        analyser.see(frame, (EPOCH * 10**9 + frame * 10**7, 1, len(data), data, 0))
    assert {row.code: row.count for row in analyser.finish()}["tls_certificate"] == 1


@given(st.lists(st.tuples(st.integers(0, 400), st.binary(max_size=40))), st.integers(0, 300))
def test_no_segments_make_the_reader_hold_more_than_it_was_given(segments, size):
    handshake = Handshake(5)
    segments = [(5, answer(VALID)[:size]), *segments]
    for sequence, payload in segments:
        handshake.add(sequence, payload)
    given_bytes = sum(len(payload) for _, payload in segments)
    assert sum(map(len, handshake.certificates())) <= handshake.bytes_held <= given_bytes


def test_it_is_found_after_starttls_and_with_no_packet_of_the_client(analyse):
    talk = Talk()
    frames = [talk.down("A", b"220 Go ahead\r\n")]
    frames += [talk.down("A", piece) for piece in pieces(answer(EXPIRED), 100)]
    assert "a.test expired" in analyse(frames)


def test_a_clients_certificate_is_judged_too(analyse):
    talk, frames = greeted()
    frames += [talk.down("PA", answer(VALID)), talk.up("PA", tls(22, chain(EXPIRED)))]
    assert "expired on 2023-11-13 22:13 UTC, from 10.0.0.1:40000" in analyse(frames)


def test_a_certificate_that_arrived_is_judged_though_the_rest_of_its_chain_did_not(analyse):
    talk, frames = greeted()
    assert "a.test expired" in analyse([*frames, talk.down("A", answer(EXPIRED, CA)[:-50])])


def test_a_certificate_that_could_not_be_checked_is_said(analyse):
    talk, frames = greeted()
    first, _, *rest = (talk.down("A", piece) for piece in pieces(answer(EXPIRED), 100))
    assert "lost or malformed: not checked" in analyse([*frames, first, *rest])
    talk, frames = greeted()
    frames.append(talk.down("A", answer(VALID)))
    assert "lost or malformed: not checked" in analyse(frames, snap=128)
    assert analyse(frames, -EPOCH) == "1 TLS certificate not checked: the capture has no date."
    talk, frames = greeted()
    frames.append(talk.down("A", tls(22, hello(2, b"\x13\x01")) + tls(23, bytes(99))))
    assert (
        analyse(frames) == "1 TLS 1.3 handshake hid the certificate of 10.0.0.2:443: not checked."
    )


def test_of_two_public_certificates_only_the_one_expired_by_then_is_found(public_data):
    (finding,) = analysed(public_data / "captures/tls-expired-cert.pcap").value.findings
    assert (finding.code, finding.frames) == ("tls_certificate", [7])
    assert "www.spidh.org expired on 2014-03-04" in finding.summary
