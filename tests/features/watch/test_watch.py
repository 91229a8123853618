"""`watch`, as a command and as a function."""

import json
import signal

import pytest

import netscli
from tests import terminal

RANGE = "192.168.50.56-63"


@pytest.mark.slow
@pytest.mark.parametrize("history", ["1", "0"])
def test_watch_prints_a_change_as_it_happens(lab, device, spare, history, tmp_path):
    watcher = terminal.start(f"watch {RANGE} --interval 1 -c 30 --json", NETSCLI_HISTORY=history)
    assert b"Watching 1 host" in watcher.stderr.readline()
    newcomer = lab.join(spare("newcomer"), 61)
    change = json.loads(watcher.stdout.readline())
    watcher.send_signal(signal.SIGINT)
    assert terminal.finish(watcher).status == 0
    assert (change["kind"], change["ip"]) == ("new", newcomer.ip)
    assert any(tmp_path.rglob("*.sqlite")) == (history == "1")


@pytest.mark.slow
def test_watch_follows_ports_in_plain_lines(device):
    watcher = terminal.start(f"watch {device.ip} -p 2200 --interval 1s -c 30")
    watcher.stderr.readline()
    device.serve_tcp(2200, lambda peer: peer.sendall(b"SSH-2.0-OpenSSH_9.9\r\n"))
    line = watcher.stdout.readline().decode()
    watcher.terminate()
    terminal.finish(watcher)
    assert line.split()[2:5] == ["port_opened", device.ip, "2200/tcp"]


@pytest.mark.slow
def test_the_function_tells_each_change_and_returns_them_all(lab, device, spare):
    rounds, told = [], []

    def listen(event):
        if isinstance(event, netscli.DevicesChanged):
            told.extend(event.changes)
        elif isinstance(event, netscli.RoundFinished):
            rounds.append((event.number, event.hosts))
            if event.number == 1:
                lab.join(spare("newcomer"), 61)

    watched = netscli.watch(RANGE, interval_s=1, count=2, on_event=listen)
    assert [(change.kind, change.ip) for change in told] == [("new", "192.168.50.61")]
    assert (watched.value, rounds) == (told, [(1, 1), (2, 2)])
