"""Target lists as people save them."""

import signal
import subprocess
from argparse import Namespace

import pytest

from netscli import settings
from netscli.cli.options import targets_of
from netscli.core.errors import InvalidInput
from netscli.operations.runtime import Runtime
from tests import terminal

SAVED = '# Büro\r\n\r\n 10.0.0.1\t# router\r\n10.0.1.5 - 20\r\n"nas",\r\nfd00::/120\r\n10.0.0.1'


def read(folder, data):
    (folder / "hosts.txt").write_bytes(data)
    args = Namespace(targets=[], targets_file=str(folder / "hosts.txt"))
    return targets_of(args, Runtime.for_person(settings.load()).new_run())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_gives_the_same_targets(tmp_path, encoding):
    expected = ["10.0.0.1", "10.0.1.5-20", "nas", "fd00::/120"]
    assert read(tmp_path, SAVED.encode(encoding)) == expected


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"10.0.0.1\n10.0.0.300\n", "Line 2 of .*10.0.0.300"),
        (b"10.0.0.1\n10.0.0.2 core switch\n", "Line 2 of .*one target a line"),
        (b"# nothing yet\n", "lists no targets"),
        ("10.0.0.1".encode("utf-16-le"), "Save it as UTF-8"),
    ],
)
def test_a_file_that_could_mean_other_hosts_is_refused(tmp_path, data, cause):
    with pytest.raises(InvalidInput, match=cause):
        read(tmp_path, data)


def test_targets_can_come_from_a_pipe(lab, netscli):
    rows = netscli("scan far --targets-file - -p 80 --json", typed=b"web\n").json
    assert [row["ip"] for row in rows] == [lab.far.ip, lab.web.ip]


def test_ctrl_c_ends_the_wait_for_targets(sealed):
    with terminal.start("scan --targets-file -", stdin=subprocess.PIPE) as process:
        process.stdin.write(b"#" * 100_000)  # More than a pipe holds, so by now it is reading.
        process.stdin.flush()
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 130
