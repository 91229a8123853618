"""The command in tcpdump's spellings."""

import os
import signal
import subprocess

import pytest

from tests import terminal
from tests.core.capture.files import ethernet, ipv4, pcap, section, udp
from tests.core.capture.packets import Talk
from tests.core.capture.traffic import OURS, send, tshark, whole_packets
from tests.features.pcap.test_command import FRAMES, folder  # noqa: F401
from tests.network.hosts import require

pytestmark = pytest.mark.slow

PORTS = pcap([ethernet(ipv4(udp(7 + number % 2))) for number in range(10)])


def listening(line):
    process = terminal.start(f"pcap {line}")
    assert process.stderr.readline().startswith(b"Listening on")
    return process


def tcpdump_lines(path):
    require("tcpdump")
    command = ["tcpdump", "-Z", "root", "-nr", path]
    return subprocess.run(command, capture_output=True, check=True, timeout=60).stdout.splitlines()


@pytest.mark.parametrize("line", ["-nr - -c 2 udp port 8", "-c2 'udp port 8' -nnr -"])
def test_a_count_is_of_matches_and_reads_no_further(netscli, line):
    lines = netscli(f"pcap {line}", typed=PORTS[:-1]).out.splitlines()
    assert [line.split()[0] for line in lines[1:3]] == ["2", "4"]
    assert lines[3:] == ["", "Stopped after 4 packets, 2 matching the filter"]


def test_a_pipe_is_listed_while_it_is_open_and_ctrl_c_ends_the_wait(sealed):
    with terminal.start("pcap -r -", stdin=subprocess.PIPE) as process:
        process.stdin.write(pcap(FRAMES[:1]))
        process.stdin.flush()
        process.stdout.readline()
        assert b"10.0.0.1:1234 > 10.0.0.2:9" in process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 3
        assert b"standard input had not ended" in process.stderr.read()


def test_lines_appear_as_packets_arrive_and_no_file_is_left(alone, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    process = listening(f"-nni lo {OURS}")
    send(alone, "127.0.0.1", 1)
    process.stdout.readline()
    assert b"127.0.0.1:40000  len=4" in process.stdout.readline()
    process.send_signal(signal.SIGINT)
    assert terminal.finish(process).status == 0
    assert [path.name for path in tmp_path.iterdir()] == ["a.pcap"]


def test_any_with_a_snap_length_replaces_a_file_that_the_others_open(alone):
    process = listening(f"-i any -s 60 -c 3 -w a.pcap {OURS}")
    send(alone, "127.0.0.1", 5, size=100)
    assert terminal.finish(process).out.endswith("saved to a.pcap\n")
    assert tshark("a.pcap", "frame.cap_len", "frame.len", "sll.ifindex") == [["60", "148", "1"]] * 3
    assert len(tcpdump_lines("a.pcap")) == 3


def test_standard_output_gets_the_capture_and_nothing_else(alone, tmp_path):
    process = listening(f"-i lo -c 2 -w - {OURS}")
    send(alone, "127.0.0.1", 2)
    (tmp_path / "out").write_bytes(process.communicate(timeout=60)[0])
    assert (whole_packets("out"), len(tcpdump_lines("out"))) == (2, 2)


def test_matches_are_copied_to_another_file(netscli):
    done = netscli("pcap -r - -w a.pcap port 8", typed=PORTS)
    assert done.out == "10 packets, 5 matching the filter; wrote 5 to a.pcap\n"
    assert tshark("a.pcap", "udp.dstport") == [["8"]] * 5


def test_a_copy_that_fails_leaves_the_old_file(netscli, tmp_path):
    mixed = section([(1, FRAMES[0]), (101, ipv4(udp()))])
    assert "holds only one" in netscli("pcap -r - -w a.pcap", typed=mixed, status=1).err
    assert (tmp_path / "a.pcap").read_bytes() == pcap(FRAMES)


def test_in_a_pipe_a_packet_is_one_line(sealed, monkeypatch):
    monkeypatch.delenv("COLUMNS", raising=False)
    command = [*terminal.NETSCLI, "pcap", "-r", "a.pcap"]
    text = subprocess.check_output(command, env=os.environ, timeout=60)
    assert len(text.splitlines()) == 6


def test_a_followed_conversation_stays_text(netscli):
    talk = Talk()
    frames = [talk.up("A", "\x1b[2J\u202ea\rb\n".encode()), talk.down("A", b"\0\x1b" * 100)]
    lines = netscli("pcap -r - --follow 0", typed=pcap(frames)).out.split("\n")
    assert all(line.isprintable() for line in lines)
    assert {"  > .[2J.a.b", "  < [72 more bytes, which --json has]"} < set(lines)


@pytest.mark.parametrize(
    ("line", "status", "cause"),
    [
        ("-r a.pcap tcp.port == 80", 1, "It looks like Wireshark's"),
        ("-r a.pcap -w ./a.pcap", 1, "is the file being read"),
        ("-r a.pcap --filter udp port 53", 2, "'port 53' is a second filter"),
        ("-i lo -w - --json", 2, "--json does not go with"),
        ("-i lo --follow 0", 2, "--follow does not go with --interface"),
    ],
)
def test_bad_input_is_refused_with_its_cause(netscli, line, status, cause):
    assert cause in netscli(f"pcap {line}", status=status).err
