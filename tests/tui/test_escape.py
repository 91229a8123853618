"""How long Esc waits to be told from the start of another key."""

import os
from threading import Event
from types import SimpleNamespace

import pytest

pytest.importorskip("textual")
pytest.importorskip("termios")

from textual import _parser, constants

from netscli.tui import driver, run


def keys_read(monkeypatch, *arrivals):
    """Each key and its time in ms, for bytes that arrive at these times, on a simulated clock."""
    pending, keys, ended, clock = list(arrivals), [], Event(), SimpleNamespace(ms=0)
    ours, theirs = os.pipe()

    def select(readers, _writers, _others, wait_s):
        clock.ms += round(1000 * wait_s)
        if not pending:
            ended.set()
        elif pending[0][0] <= clock.ms:
            clock.ms, sent = pending.pop(0)
            os.write(theirs, sent)
            return readers, [], []
        return [], [], []

    monkeypatch.setattr(driver, "select", select)
    monkeypatch.setattr(driver.time, "sleep", lambda seconds: None)
    monkeypatch.setattr(_parser, "get_time", lambda: clock.ms / 1000)
    for module in (constants, driver):
        monkeypatch.setattr(module, "ESCAPE_DELAY", 0.025)
    terminal = SimpleNamespace(
        fileno=ours, exit_event=ended, process_message=lambda key: keys.append((key.key, clock.ms))
    )
    driver.UnixDriver.run_input_thread(terminal)
    os.close(ours)
    os.close(theirs)
    return keys


@pytest.mark.parametrize(
    ("arrivals", "keys"),
    [
        ([(0, b"\x1b")], [("escape", 25)]),
        ([(0, b"\x1b"), (20, b"[B")], [("down", 20)]),
        ([(0, b"\x1b["), (90, b"B")], [("down", 90)]),
        ([(0, b"\xc3"), (90, b"\xa9")], [("é", 90)]),
    ],
)
def test_only_a_bare_esc_gets_the_short_wait(monkeypatch, arrivals, keys):
    assert keys_read(monkeypatch, *arrivals) == keys


@pytest.mark.parametrize(
    ("environment", "delay"),
    [({}, "25"), ({"ESCDELAY": "400"}, "400"), ({"SSH_CONNECTION": "::1 5 ::1 22"}, None)],
)
def test_the_wait_is_short_unless_the_user_set_it_or_is_remote(monkeypatch, environment, delay):
    monkeypatch.setattr(os, "environ", dict(environment))
    run.set_textual_defaults()
    assert os.environ.get("ESCDELAY") == delay
