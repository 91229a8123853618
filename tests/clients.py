"""Two ways to call the tools. Both check each result against the tool's output schema."""

import itertools
import json
import os
import queue
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from functools import cached_property

import jsonschema

from netscli import api, settings
from netscli.mcp.server import Server
from netscli.runtime import Runtime
from netscli.settings.integrations import read_integrations
from netscli.settings.values import Values

REVISION = "2025-11-25"
SERVE = (sys.executable, "-m", "netscli", "serve")


def forget_api_settings():
    """The Python API reads the settings once, and tests change them."""
    api._runtime.cache_clear()


class _Client:
    def call(self, tool, /, **arguments):
        """The structured result of a call that must succeed."""
        result = self.raw_call(tool, arguments)
        assert not result["isError"], result["content"][0]["text"]
        schema = next(entry["outputSchema"] for entry in self.listing if entry["name"] == tool)
        jsonschema.Draft202012Validator(schema).validate(result["structuredContent"])
        return result["structuredContent"]

    def error(self, tool, /, **arguments):
        """The message of a call that must fail."""
        result = self.raw_call(tool, arguments)
        assert result["isError"], result["content"][0]["text"]
        return result["content"][0]["text"]


class InProcess(_Client):
    """Reads the settings at its first call, so a test can set the environment before that."""

    @cached_property
    def server(self):
        return Server(Runtime.for_assistant(settings.load(), read_integrations(Values())))

    @property
    def listing(self):
        return self.server.list_tools(REVISION)

    def raw_call(self, tool, arguments):
        runtime = self.server.runtime
        run = runtime.new_run(runtime.settings.call_timeout_s)
        return json.loads(
            json.dumps(self.server.call(self.server.tools[tool], arguments, run, REVISION))
        )

    def close(self):
        if "server" in vars(self):
            self.server.shut_down(5)


class Stdio(_Client):
    """A real server process. With `revision=None` it is left uninitialised."""

    def __init__(self, *, command=SERVE, prefix=(), revision=REVISION, timeout_s=60, **environment):
        self._timeout_s = timeout_s
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self.process = subprocess.Popen(
            [*prefix, *command],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            env=os.environ | environment,
        )
        self.unread = []  # Messages that arrived while waiting for another.
        self._ids = itertools.count(1)
        self._lines = queue.SimpleQueue()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()
        if revision:
            self.ask("initialize", {"protocolVersion": revision, "capabilities": {}})
            self.notify("notifications/initialized")

    @property
    def stderr(self):
        self._log.seek(0)
        return self._log.read().decode(errors="replace")

    @cached_property
    def listing(self):
        return self.ask("tools/list")["result"]["tools"]

    def write(self, data):
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def notify(self, method, params=None, **more):
        message = {"jsonrpc": "2.0", "method": method, "params": params or {}} | more
        self.write(json.dumps(message).encode() + b"\n")

    def send(self, method, params=None):
        """Returns the request's id without waiting."""
        self.notify(method, params, id=(request_id := next(self._ids)))
        return request_id

    def receive(self, timeout_s=None):
        """The next message, or None once the server has closed its output."""
        line = self._lines.get(timeout=timeout_s or self._timeout_s)
        return json.loads(line) if line else None

    def reply_to(self, request_id):
        while True:
            for message in self.unread:
                if "method" not in message and message["id"] == request_id:
                    self.unread.remove(message)
                    return message
            message = self.receive()
            assert message, f"the server ended: {self.stderr}"
            self.unread.append(message)

    def ask(self, method, params=None):
        return self.reply_to(self.send(method, params))

    def raw_call(self, tool, arguments):
        return self.ask("tools/call", {"name": tool, "arguments": arguments})["result"]

    def close(self):
        with suppress(OSError):
            self.process.stdin.close()
        try:
            self.process.wait(10)
        finally:
            self.process.kill()
            self._reader.join(10)
            self.process.stdout.close()
            self._log.close()

    def _read(self):
        for line in self.process.stdout:
            self._lines.put(line)
        self._lines.put(b"")
