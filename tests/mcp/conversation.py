"""A session with no transport, and the messages to send it."""

import json
import queue

import msgspec

from netscli import settings
from netscli.mcp.server import Server
from netscli.mcp.session import Session
from netscli.runtime import Runtime

LEGACY = ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"]
MODERN = "2026-07-28"
VERSION = "io.modelcontextprotocol/protocolVersion"
APPS = {"io.modelcontextprotocol/ui": {"mimeTypes": ["text/html;profile=mcp-app"]}}
TASKS = {"io.modelcontextprotocol/tasks": {}}
MODERN_META = {VERSION: MODERN, "io.modelcontextprotocol/clientCapabilities": {}}


def declaring(extensions):
    """The `_meta` of a modern request."""
    return MODERN_META | {"io.modelcontextprotocol/clientCapabilities": {"extensions": extensions}}


def request(method, params=None, request_id=1):
    return {"jsonrpc": "2.0", "id": request_id, "method": method, "params": params or {}}


def cancellation(request_id):
    params = {"requestId": request_id}
    return {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": params}


class Conversation:
    def __init__(self, revision=None, extensions=None, server=None):
        self.server = server or Server(Runtime.for_assistant(settings.load()))
        self._revision = revision
        self._meta = declaring(extensions) if extensions else MODERN_META
        self._sent = queue.SimpleQueue()
        self._session = Session(self.server)
        if revision in LEGACY:
            declared = {"capabilities": {"extensions": extensions}} if extensions else {}
            self.opening = self.ask("initialize", {"protocolVersion": revision} | declared)

    def replies(self, message):
        """All that the server sends for one line."""
        self._session.receive(
            message if isinstance(message, bytes) else json.dumps(message).encode(),
            lambda message: self._sent.put(msgspec.json.encode(message)),
        )
        assert self.server.workers.wait(30)
        return [json.loads(self._sent.get()) for _ in range(self._sent.qsize())]

    def ask(self, method, params=None):
        meta = {"_meta": self._meta} if self._revision == MODERN else {}
        (reply,) = self.replies(request(method, meta | (params or {})))
        assert reply.keys() in ({"jsonrpc", "id", "result"}, {"jsonrpc", "id", "error"})
        return reply

    def call(self, tool, **arguments):
        return self.ask("tools/call", {"name": tool, "arguments": arguments})["result"]
