"""One conversation, as what each end said."""

import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import netscli
from netscli.core.budget import Budget
from netscli.core.capture.follow import selection
from netscli.core.capture.follow.conversation import follow
from netscli.core.capture.saved_file import SavedFile
from netscli.core.errors import InvalidInput
from netscli.core.policy import Policy
from netscli.core.run import Run
from tests.core.capture.files import pcap, timed_pcap
from tests.core.capture.packets import CLIENT, SERVER, Talk, datagram, dns
from tests.core.capture.traffic import tshark


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("follow") / "a.pcap"


def followed(path, frames, which="0", snap=65535, **limit):
    path.write_bytes(timed_pcap([(at / 1e4, frame) for at, frame in enumerate(frames)], snap=snap))
    return follow(SavedFile(path), Run(Policy(), Budget(16)), which, **limit)


def said(outcome):
    return [(turn.sender, turn.text or turn.kind, turn.bytes) for turn in outcome.value.turns]


def several():
    first, other, again = Talk(), Talk(client=(CLIENT, 40_001)), Talk(first=90_000)
    query = datagram((CLIENT, 5000), (SERVER, 53), dns(1))
    reply = datagram((SERVER, 53), (CLIENT, 5000), dns(1, 3))
    return [
        query, *first.handshake(), other.down("A", b"b"), first.up("A", b"a"), first.up("R"),
        *again.handshake(), again.up("A", b"c"), reply,
    ]  # fmt: skip


def test_turns_have_their_direction_and_time(path):
    talk = Talk()
    frames = [*talk.handshake(), talk.up("PA", b"hi\n"), talk.down("FA", b"late\n")]
    path.write_bytes(timed_pcap(zip((0, 0.01, 0.01, 0.02, 3.02), frames, strict=True)))
    turns = netscli.analyze_pcap(path, follow="0").value.turns
    assert [(turn.seconds, turn.sender, turn.text or turn.kind) for turn in turns] == [
        (0, "client", "open"),
        (0.01, "server", "accept"),
        (0.02, "client", "hi\n"),
        (3.02, "server", "late\n"),
        (3.02, "server", "close"),
    ]


@settings(max_examples=60)
@given(st.data(), st.sampled_from([1000, 2**32 - 20]))
def test_segments_in_any_order_with_any_repeats_give_the_stream(path, data, first):
    text = bytes(range(65, 125))
    spans = [(at, at + 10) for at in range(0, 60, 10)]
    spans += data.draw(st.lists(st.tuples(st.integers(0, 30), st.integers(31, 60)), max_size=5))
    talk = Talk(first)
    frames = talk.handshake()
    talk.next[0] += len(text)
    for start, end in data.draw(st.permutations(spans)):
        frames.append(talk.up("A", text[start:end], back=len(text) - start))
    assert said(followed(path, frames))[2:] == [("client", text.decode(), 60)]


def test_bytes_that_were_not_captured_are_marked(path):
    talk = Talk()
    frames = [*talk.handshake(), talk.up("A", b"one")]
    talk.up("A", b"lost")
    frames += [talk.up("A", b"two"), talk.up("A", b"two", back=3)]
    talk.up("A", b"lost too")
    outcome = followed(path, [*frames, talk.down()])
    assert [turn[1:] for turn in said(outcome)[2:]] == [
        ("one", 3), ("gap", 4), ("two", 3), ("gap", 8),
    ]  # fmt: skip
    assert outcome.value.stream.repeated_segments == 1
    assert outcome.warnings == ["The capture lacks 12 bytes of the conversation."]


def test_what_the_snap_length_cut_is_a_gap(path):
    outcome = followed(path, [Talk().up("A", b"abcdef")], snap=56)
    assert said(outcome) == [("client", "ab", 2), ("client", "gap", 4)]


def test_a_keep_alive_and_a_missed_fin_add_nothing(path):
    talk = Talk()
    frames = [*talk.handshake(), talk.up("A", b"a"), talk.up("A", b"\0", back=1)]
    talk.up("FA")
    assert said(followed(path, [*frames, talk.down()]))[2:] == [("client", "a", 1)]


def test_binary_after_text_is_hex(path):
    (turn,) = followed(path, [Talk().up("A", b"Head\r\n\r\n\x1f\x8b\0")]).value.turns
    assert (turn.text, turn.hex) == ("Head\r\n\r\n", "1f8b00")


def test_each_datagram_is_a_turn_with_its_summary(path):
    turns = followed(path, several(), "udp:0").value.turns
    assert [(turn.sender, turn.summary) for turn in turns] == [
        ("client", "DNS query A a.test."),
        ("server", "DNS response A a.test., name-error"),
    ]


@pytest.mark.parametrize(
    ("which", "text"),
    [
        ("1", "b"),
        (" TCP:2 ", "c"),
        ("tcp,ascii,1", "b"),
        ("tcp.stream eq 2", "c"),
        (":40001", "b"),
        ("10.0.0.1.40001", "b"),
        ("10.0.0.2:443 > 10.0.0.1:40001", "b"),
        ("tcp 10.0.0.2", "a"),
    ],
)
def test_a_stream_is_chosen_by_number_or_by_its_ends(path, which, text):
    assert [turn.text for turn in followed(path, several(), which).value.turns if turn.text] == [
        text
    ]


def test_the_other_matches_are_named(path):
    assert followed(path, several(), "10.0.0.2:443").warnings[0].endswith("tcp:1, tcp:2.")


@pytest.mark.parametrize(
    ("which", "cause"),
    [
        ("3", "has 3 TCP and 1 UDP stream,"),
        *((bad, "Cannot follow") for bad in ("", "-1", ":70000")),
    ],
)
def test_a_wrong_choice_says_why(path, which, cause):
    with pytest.raises(InvalidInput, match=cause):
        followed(path, several(), which)


def test_past_the_table_of_streams_an_address_still_works(path, monkeypatch):
    monkeypatch.setattr(selection, "MAX_STREAMS", 2)
    assert followed(path, several(), ":40001").value.stream.number is None
    with pytest.raises(InvalidInput, match="Give an address"):
        followed(path, several(), "2")


def test_a_model_gets_the_start_of_a_long_conversation_and_is_told(tools, folder):
    talk = Talk()
    folder.mkdir()
    (folder / "a.pcap").write_bytes(pcap([talk.up("A", bytes(1400)) for _ in range(100)]))
    found = tools.call("analyze_pcap", file="a.pcap", follow="10.0.0.2:443")
    assert (found["partial"], found["stream"]["truncated"]) == (True, True)
    assert (found["stream"]["client_bytes"], found["stream"]["missing_bytes"]) == (11_200, 0)


@pytest.mark.slow
def test_streams_are_numbered_as_in_tshark(path):
    path.write_bytes(pcap(several()))
    firsts = {}
    for frame, number in tshark(path, "frame.number", "tcp.stream"):
        firsts.setdefault(number, int(frame))
    del firsts[""]
    ours = {number: followed(path, several(), number).value.turns[0].frame for number in "012"}
    assert ours == firsts


@pytest.mark.slow
@pytest.mark.parametrize("name", ["get.pcap", "dns_tcp.pcap", "tls-expired-cert.pcap"])
def test_a_public_capture_reassembles_as_in_tshark(public_data, name):
    path = public_data / "captures" / name
    command = ["tshark", "-nqr", path, "-z", "follow,tcp,raw,0"]
    rows = subprocess.check_output(command, text=True, timeout=60).splitlines()[6:-1]
    theirs = [
        sum(len(row.strip()) // 2 for row in rows if (row[0] == "\t") == tab) for tab in (0, 1)
    ]
    report = netscli.analyze_pcap(path, follow="0").value
    assert [report.stream.client_bytes, report.stream.server_bytes] == theirs
    assert all(turn.hex in "".join(map(str.strip, rows)) for turn in report.turns if turn.hex)
