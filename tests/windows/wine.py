"""A Windows PC on a host of the test network: Wine, with Windows CPython and this checkout.

Wine's server makes every socket, so a program sends from the server's network namespace and not
from its own. Each host therefore has a server and a prefix of its own.
"""

import fcntl
import os
import re
import shlex
import shutil
import signal
import subprocess
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import pytest

from tests import terminal
from tests.clients import Stdio
from tests.network import seal
from tests.network.hosts import require, wait_until
from tests.windows import installation, linux_stack

# A command waits for Wine's server some 50,000 times, and on a busy machine each wait is a turn
# in the scheduler's queue: one that takes seconds alone can take minutes.
PATIENCE_S = 400
STAND_INS = Path(__file__).with_name("stand_ins")
TCPIP = r"HKEY_LOCAL_MACHINE\System\CurrentControlSet\Services\Tcpip\Parameters"


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


class Wine:
    """Its user is no administrator, and it has no Npcap."""

    def __init__(self, host):
        require("wine", "wineserver")
        if not installation.is_complete():
            pytest.skip("Windows CPython is missing or out of date: python -m tests.windows")
        assert seal.FOLDER.is_dir(), "Wine starts only in the sealed network"
        self.host, self.prefix = host, host.folder / "wine"
        _clone(_template(host), self.prefix)
        with ExitStack() as self._cleanup:
            self._cleanup.callback(shutil.rmtree, self.prefix)
            self._cleanup.enter_context(_booted(host, self.prefix))
            self._linux_port = self._cleanup.enter_context(linux_stack.serving(host))
            self._copy_search_list()
            self._cleanup = self._cleanup.pop_all()

    def close(self):
        self._cleanup.close()

    def python(self, **environment):
        """The command that starts Windows CPython. Its arguments go after it."""
        folders = (installation.ROOT, STAND_INS, installation.PACKAGES)
        environment = {
            "PYTHONPATH": ";".join(map(windows_path, folders)),
            "PYTHONPYCACHEPREFIX": windows_path(installation.CACHE / "bytecode"),
            "LINUX_STACK_PORT": self._linux_port,
        } | environment
        inside = ("nsenter", f"--net={self.host.namespace}", *seal.UNPRIVILEGED)
        return (*inside, *_wine(self.prefix, **environment), installation.PYTHON)

    def start(self, line, *more, cwd=None, **environment):
        command = [*self.python(**environment), "-m", "netscli", *shlex.split(line), *more]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return subprocess.Popen(command, cwd=cwd or self.prefix / "drive_c", **pipes)

    def netscli(self, line, *more, status=0, **options):
        """Runs the command line. Fails unless the exit status is the one given."""
        with self.start(line, *more, **options) as process:
            try:
                finished = terminal.finish(process, timeout_s=PATIENCE_S)
            finally:
                process.kill()
        assert finished.status == status, finished
        return finished

    def on_console(self, line, *more, code_page):
        """What a console shows. Wine makes one for a program that starts on a terminal."""
        program = (
            f"import ctypes, runpy; assert ctypes.windll.kernel32.SetConsoleOutputCP({code_page}); "
            "runpy.run_module('netscli', run_name='__main__')"
        )
        command = shlex.join(map(str, [*self.python(), "-c", program, *shlex.split(line), *more]))
        sized = f"stty cols 160 rows 50; exec {command}"
        shown = self.host.run(
            "env",
            "SHELL=/bin/sh",
            "script",
            "-qec",
            sized,
            "/dev/null",
            stdin="",
            timeout_s=PATIENCE_S,
        )
        return re.sub(r"\x1b\[[\d;?]*[A-Za-z]", "", shown.replace("\x1b[1C", " "))

    def serve(self, **environment):
        # Wine cannot use a file that has no name as a stream, and the client's log is one.
        through_a_pipe = ("bash", "-c", 'exec "$@" 2> >(cat >&2)', "bash")
        command = (*self.python(**environment), "-m", "netscli", "serve")
        return closing(Stdio(command=command, prefix=through_a_pipe, timeout_s=PATIENCE_S))

    def printed(self, program, **environment):
        """What a Python program prints."""
        command = (*self.python(**environment), "-c", program)
        return self.host.run(*command, stdin="", timeout_s=PATIENCE_S).strip()

    def run(self, *command):
        """Runs one of Wine's own programs, such as `reg`."""
        return self.host.run(*_wine(self.prefix), *command)

    def _copy_search_list(self):
        """Wine takes its DNS servers from /etc/resolv.conf, but not its search list."""
        domains = re.findall(r"(?m)^search (.+)", Path("/etc/resolv.conf").read_text())
        self.run("reg", "add", TCPIP, "/f", "/v", "SearchList", "/d", " ".join(domains))


def _environment(prefix, **more):
    """Nothing of ours is passed on but the search path: Windows has no XDG folders and no TERM."""
    values = {
        "PATH": os.environ["PATH"],
        "HOME": prefix,
        "USER": "user",
        "LC_ALL": "C.UTF-8",
        "WINEPREFIX": prefix,
        "WINEDEBUG": "-all",
        # No .NET, browser or menu entries to install, and no Npcap.
        "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe,wpcap=",
    }
    return ("env", "-i", *(f"{name}={value}" for name, value in (values | more).items()))


def _wine(prefix, **environment):
    return (*_environment(prefix, **environment), "wine")


@contextmanager
def _booted(host, prefix):
    """The server has no capabilities, so Winsock refuses raw sockets as it does for most users.

    Wine's drivers keep theirs. They play the kernel, which sends `IcmpSendEcho2`'s requests.
    """
    start = (*seal.UNPRIVILEGED, "--pdeathsig=INT", *_environment(prefix), "wineserver", "-f")
    with (host.folder / "wine.log").open("a") as log:
        # The drivers outlive `wineboot` and keep its streams, which must not be pipes.
        streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
        with host.entered():
            server = subprocess.Popen([*start, "-p"], **streams)
        try:
            # A client that found no server would start one, with its own privileges.
            wait_until(lambda: f"pid={server.pid}," in host.run("ss", "-Hxlp"), "Wine's server")
            with host.entered():
                subprocess.run(
                    [*_wine(prefix), "wineboot"], check=True, timeout=PATIENCE_S, **streams
                )
            yield
        finally:
            server.send_signal(signal.SIGINT)  # It ends its clients, and saves the registry.
            server.wait(30)


def _template(host):
    """A prefix is slow to make, so the first is kept in the cache and the others link to it."""
    version = host.run(*_wine("/nonexistent"), "--version").split()[0]
    template = installation.CACHE / version
    with (installation.CACHE / "prefix.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not template.exists():
            unfinished = Path(f"{template}.part")
            shutil.rmtree(unfinished, ignore_errors=True)
            unfinished.mkdir()
            with _booted(host, unfinished):
                host.run(*_wine(unfinished), "winecfg", "-v", "win10")
            (unfinished / "wineserver").unlink(missing_ok=True)  # Debian's note of its socket.
            unfinished.rename(template)
    return template


def _clone(template, prefix):
    def link_or_copy(source, target):
        is_program = Path(source).stat().st_size > 4096 and not source.endswith(".reg")
        (os.symlink if is_program else shutil.copy)(source, target)

    shutil.copytree(template, prefix, symlinks=True, copy_function=link_or_copy)
