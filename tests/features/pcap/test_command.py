import csv
import io
import json
import signal
import struct
import subprocess

import pytest
import yaml
from rich.cells import cell_len

from netscli.core.errors import CouldNotTest
from netscli.features.pcap.capture import usable_interfaces
from tests import terminal
from tests.core.capture.files import ethernet, ipv4, ipv6, pcap, udp
from tests.core.capture.traffic import OURS, send, whole_packets
from tests.network import seal

NAME = "\x1b[2J'\u202e".encode() + "界".encode() * 18
QUERY = struct.pack("!HHH6x", 1, 0, 1) + (bytes([len(NAME)]) + NAME) * 3 + b"\0\0\1\0\1"
FRAMES = [ethernet(ipv4(udp())), ethernet(ipv6(udp(53, QUERY)), 0x86DD), ethernet(ipv4(udp()))]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(terminal.__file__).rpartition("tests")[0])
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.pcap").write_bytes(pcap(FRAMES))
    return tmp_path


def test_text_fits_80_columns_and_stays_text(netscli):
    lines = netscli("pcap --read -", typed=pcap(FRAMES)).out.splitlines()
    assert lines[1] == "  1   0.000000 UDP    10.0.0.1:1234 > 10.0.0.2:9  len=3"
    assert lines[-1] == "3 packets"
    assert all(line.isprintable() and cell_len(line) <= 80 for line in lines)
    assert "".join(lines).count("界") == 54


@pytest.mark.slow
def test_the_formats_hold_the_same_packets(netscli):
    line = "pcap --read a.pcap --max-packets 2"
    text = netscli(line, "--json").out
    found = json.loads(text)
    assert (
        text == json.dumps(found, indent=2, ensure_ascii=False).replace("\u202e", "\\u202e") + "\n"
    )
    assert list(found) == ["file_path", "link_type", "total_packets", "packets", "truncated"]
    assert (found["total_packets"], len(found["packets"]), found["truncated"]) == (3, 2, True)
    assert yaml.safe_load(netscli(line, "--yaml").out) == found
    rows = list(csv.DictReader(io.StringIO(netscli(line, "--csv").out)))
    assert rows[0] == {key: str(value) for key, value in found["packets"][0].items()}


@pytest.mark.slow
def test_a_cut_file_is_listed_with_a_warning(netscli, folder):
    (folder / "a.pcap").write_bytes(pcap(FRAMES * 700)[:-1])
    done = netscli("pcap --read a.pcap --json", status=3)
    assert [row["index"] for row in done.json["packets"]] == list(range(1, 2100))
    assert done.err == "warning: a.pcap is cut short after 2,099 whole packets.\n"


def test_an_analysis_leads_with_its_findings_and_stays_text(netscli):
    refusal = QUERY[:2] + b"\x81\x85" + QUERY[4:]
    frames = [*FRAMES, ethernet(ipv6(udp(53, refusal)), 0x86DD)]
    lines = netscli("pcap --read - --analyze", typed=pcap(frames)).out.splitlines()
    assert lines[:3] == ["1 finding in 4 packets.", "", "dns_failure  frames 2, 4"]
    assert all(line.isprintable() and cell_len(line) <= 80 for line in lines)


@pytest.mark.slow
def test_an_opened_packet_fits_80_columns_and_stays_text(netscli):
    lines = netscli("pcap --read a.pcap --frame 2").out.splitlines()
    assert {"Ethernet", "IPv6", "UDP"} < set(lines)
    assert all(line.isprintable() and cell_len(line) <= 80 for line in lines)


def test_an_offset_skips_packets_that_match(netscli):
    found = netscli("pcap --read a.pcap --filter ip --offset 1 --json").json
    assert ([row["index"] for row in found["packets"]], found["truncated"]) == ([3], False)


def test_a_reader_that_leaves_ends_it_quietly(sealed, folder):
    (folder / "a.pcap").write_bytes(pcap(FRAMES * 2000))
    with terminal.start("pcap --read a.pcap") as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait(60)) == (b"", 0)


def interrupted_while_piping(frames):
    process = terminal.start("pcap --read - --json", stdin=subprocess.PIPE)
    process.stdin.write(pcap(frames))  # More than a pipe holds, so by now it is reading.
    process.stdin.flush()
    process.send_signal(signal.SIGINT)
    return process


@pytest.mark.slow
def test_ctrl_c_on_a_pipeline_lists_all_that_the_writer_sent(sealed):
    done = terminal.finish(interrupted_while_piping(FRAMES * 2000))
    assert (done.status, len(done.json["packets"]), done.err) == (0, 6000, "")


@pytest.mark.slow
def test_ctrl_c_ends_the_wait_for_a_writer_that_stays(sealed):
    with interrupted_while_piping(FRAMES * 2000) as process:
        assert process.wait(30) == 1
        assert b"before standard input had ended" in process.stderr.read()


@pytest.mark.parametrize(
    ("line", "status", "cause"),
    [
        (f"--read '{__file__}'", 1, "is not a pcap or pcapng capture"),
        ("--read a.pcap --duration 0", 2, "--duration does not go with --read"),
        ("-i lo --analyze", 2, "--analyze does not go with --interface"),
        ("--read a.pcap --frame 4", 1, "a.pcap has 3 packets"),
        ("-i lo --duration 3601", 1, "give 1 to 3600 seconds"),
        ("-i lo --output a.pcap", 1, "Add --force"),
    ],
    ids=["no capture", "stray flag", "live analysis", "no such frame", "too long", "exists"],
)
def test_bad_input_is_refused_with_its_cause(netscli, line, status, cause):
    assert cause in netscli(f"pcap {line}", status=status).err


def test_ctrl_c_leaves_a_valid_file_and_prints_what_it_has(alone, folder):
    process = terminal.start(
        f"pcap -i lo --filter '{OURS}' --duration 60 --output a.pcap --force --json"
    )
    assert process.stderr.readline().startswith(b"Listening on lo for 60 s")
    send(alone, "127.0.0.1", 5)
    process.send_signal(signal.SIGINT)
    done = terminal.finish(process)
    assert (done.status, done.json["ended_by"], len(done.json["packets"])) == (0, "stopped", 5)
    assert whole_packets(folder / "a.pcap") == 5
    assert [path.name for path in folder.iterdir()] == ["a.pcap"]


def test_force_spares_the_old_file_if_the_start_fails_or_the_name_is_a_link(alone, netscli, folder):
    (folder / "link.pcap").symlink_to("a.pcap")
    assert "is a link" in netscli("pcap -i lo --output link.pcap --force", status=1).err
    full_disk = ("prlimit", "--fsize=0")
    failed = netscli("pcap -i lo --output a.pcap --force", status=1, prefix=full_disk)
    assert "Cannot write a.pcap" in failed.err
    assert (folder / "link.pcap").read_bytes() == pcap(FRAMES)
    assert sorted(path.name for path in folder.iterdir()) == ["a.pcap", "link.pcap"]


def test_check_lists_the_interfaces_that_work(alone, netscli):
    assert netscli("pcap --check --json").json == ["lo"]


def test_check_without_privileges_fails_with_the_fix(alone):
    with seal.without_privileges(), pytest.raises(CouldNotTest, match="cap_net_raw"):
        usable_interfaces(None)


def test_without_scapy_a_file_is_read_and_a_filter_says_why_not(netscli, folder):
    (folder / "scapy.py").touch()  # Found first, and has none of scapy's modules.
    assert netscli("pcap --read a.pcap --json").json["total_packets"] == 3
    assert "need scapy" in netscli("pcap --read a.pcap --filter udp", status=1).err
    assert netscli("pcap --read a.pcap --analyze --json").json["total_conversations"] == 2
    opened = netscli("pcap --read a.pcap --frame 1 --json")
    assert [layer["name"] for layer in opened.json["layers"]] == ["Link", "IP", "UDP", "Payload"]
    assert "needs scapy" in opened.err
