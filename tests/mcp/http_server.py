"""`netscli serve --transport http` as a process, on a free port. Only for a sealed network."""

import os
import re
import subprocess
import threading

from tests.clients import SERVE
from tests.network.hosts import wait_until

OVER_HTTP = ("--transport", "http", "--port", "0")


class HttpServer:
    """`with HttpServer(MCP_AUTH_TOKEN="x") as server:` gives `url`, `process` and `stderr`.

    `url` ends in /mcp, and `root` is the same without it.
    """

    def __init__(self, flags=OVER_HTTP, *, command=SERVE, reads_stderr=True, **settings):
        self.process = subprocess.Popen(
            [*command, *flags],
            env=os.environ | settings,
            stdin=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )
        self._lines = []
        self._reader = threading.Thread(target=self._read, args=(reads_stderr,), daemon=True)
        self._reader.start()
        try:
            wait_until(
                lambda: self._announced() or not self._reader.is_alive(), "the server", timeout_s=30
            )
            announced = self._announced()
            assert announced, self.stderr
        except BaseException:
            self.close()
            raise
        self.url, self.root, self.port = announced[0], announced[1], int(announced[2])

    @property
    def stderr(self):
        if self.process.poll() is not None:
            self._reader.join(5)
        return "".join(self._lines)

    def _announced(self):
        return re.search(r"(http://\S+:(\d+))/mcp", "".join(self._lines))

    def _read(self, to_the_end):
        for line in self.process.stderr:
            self._lines.append(line)
            if not to_the_end and self._announced():
                return

    def close(self):
        self.process.terminate()
        try:
            self.process.wait(10)
        finally:
            self.process.kill()
            self._reader.join(5)
            self.process.stderr.close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()
