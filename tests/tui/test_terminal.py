"""The command as a real process: in tmux, and with no terminal."""

import re
import subprocess
import sys

import psutil
import pytest

pytest.importorskip("textual")

from tests.tui.driving import in_tmux, many_hosts, remember

UNPRIVILEGED = ("setpriv", "--bounding-set=-all", "--inh-caps=-all")


def test_without_a_terminal_it_says_what_to_use(netscli):
    assert "needs a terminal" in netscli("ui", status=1).err


@pytest.mark.slow
def test_without_the_extra_it_says_how_to_install_it_and_other_commands_work(sealed):
    def run(*words):
        script = "import sys; sys.modules['textual'] = None; import netscli.__main__ as m; m.main()"
        return subprocess.run(
            [sys.executable, "-c", script, *words], capture_output=True, text=True
        )

    assert 'pip install ".[ui]"' in run("ui").stderr
    assert [run(word).returncode for word in ("--help", "devices")] == [0, 0]


@pytest.mark.slow
def test_q_quits_with_work_in_flight_but_not_in_the_search(lab, tmp_path):
    with in_tmux(tmp_path) as tmux:
        tmux.sees("Office Printer")
        tmux("send-keys", "/q")
        tmux.sees("No device matches")
        tmux("send-keys", "BSpace", "nas", "Enter", "s", "m", "2", "5")
        tmux.sees("lan0:")
        tmux("send-keys", "q")
        assert tmux.sees("status").strip() == "status 0 sane"
        modes = "#{alternate_on} #{mouse_any_flag} #{cursor_flag}"
        assert tmux("display-message", "-p", modes).strip() == "0 0 1"


@pytest.mark.slow
def test_without_privileges_it_says_so_in_place_and_ctrl_c_quits(lab, tmp_path):
    with in_tmux(tmp_path, prefix=UNPRIVILEGED) as tmux:
        tmux.sees("46 answered")
        tmux.sees("needs privileges")
        tmux("send-keys", "5")
        tmux.sees("warning:")
        tmux("send-keys", "/", "C-c")
        assert tmux.sees("status").strip() == "status 0 sane"


@pytest.mark.slow
def test_without_colour_the_selection_shows_and_a_signal_ends_it(sealed, tmp_path):
    remember(many_hosts(30))
    with in_tmux(tmp_path, "ui --no-discover --theme light", ("env", "NO_COLOR=1")) as tmux:
        tmux.sees("30 devices")
        tmux("send-keys", "-l", "\x1b[<0;9;6M\x1b[<0;9;6m\r")  # A click on the third row.
        tmux.sees("00:80:77:00:00:03")
        styled = tmux("capture-pane", "-p", "-e")
        codes = set(";".join(re.findall(r"\x1b\[([\d;]*)m", styled)).split(";"))
        assert codes <= {"0", "1", "2", "7", "39", "49"}
        assert re.search(r"7m(\x1b\[\d+m)* +10\.9\.0\.3 ", styled)
        tmux("send-keys", "Escape")
        tmux.sees("10.9.0.18 ")  # Where the panel was.
        shell = psutil.Process(int(tmux("display-message", "-p", "#{pane_pid}")))
        shell.children()[0].terminate()
        assert tmux.sees("status").strip() == "status 0 sane"
