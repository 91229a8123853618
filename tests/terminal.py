"""The command line as a real process, on a pipe or on a terminal."""

import json
import os
import shlex
import struct
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass

NETSCLI = (sys.executable, "-m", "netscli")
_LOOKS = ("NO_COLOR", "CLICOLOR_FORCE", "FORCE_COLOR", "LINES")


@dataclass
class Finished:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def start(line, *more, prefix=(), stdin=subprocess.DEVNULL, streams=subprocess.PIPE, **options):
    """Upper-case keyword arguments are set in the environment."""
    environment = {name: value for name, value in os.environ.items() if name not in _LOOKS}
    environment |= {"COLUMNS": "80", "TERM": "xterm"}
    environment |= {name: options.pop(name) for name in list(options) if name.isupper()}
    command = [*prefix, *NETSCLI, *shlex.split(line), *more]
    return subprocess.Popen(
        command, stdin=stdin, stdout=streams, stderr=streams, env=environment, **options
    )


def finish(process, typed=None, *, timeout_s=120):
    out, err = process.communicate(typed, timeout=timeout_s)
    assert b"Traceback" not in err, err.decode()
    return Finished(process.returncode, out.decode(), err.decode())


def run(line, *more, status=0, typed=None, **options):
    """Fails unless the exit status is the one given."""
    finished = finish(start(line, *more, stdin=subprocess.PIPE, **options), typed)
    assert finished.status == status, finished
    return finished


def on_terminal(line, **options):
    """Everything that an 80-column terminal is sent."""
    import fcntl
    import termios

    ours, theirs = os.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
    with start(line, streams=theirs, **options), os.fdopen(ours, "rb", 0) as screen:
        os.close(theirs)
        shown = b""
        with suppress(OSError):  # Linux's way of saying that the other end has closed.
            while chunk := screen.read(65_536):
                shown += chunk
    return shown.decode()
