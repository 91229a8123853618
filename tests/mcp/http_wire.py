"""Plain HTTP to the server: a connection for each request, which the test may leave at any time."""

import json
from http.client import HTTPConnection

from tests.mcp.conversation import MODERN, MODERN_META, request

POSTING = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}


class Wire:
    def __init__(self, server, address="127.0.0.1"):
        self._address = (address, server.port)
        self._connections = []

    def send(self, method, path, headers=None, body=None):
        self._connections.append(connection := HTTPConnection(*self._address, timeout=20))
        connection.request(method, path, body, headers or {})
        return connection

    def post(self, message, headers=None, path="/mcp"):
        body = json.dumps(message) if isinstance(message, dict | list) else message
        return self.send("POST", path, POSTING | (headers or {}), body)

    def status(self, message, headers=None, path="/mcp"):
        return self.post(message, headers, path).getresponse().status

    def modern(self, method, params, headers=None):
        named = {"MCP-Protocol-Version": MODERN, "Mcp-Method": method}
        if name := params.get("name") or params.get("uri") or params.get("taskId"):
            named["Mcp-Name"] = name
        meta = {"_meta": MODERN_META | params.get("_meta", {})}
        return self.post(request(method, params | meta), named | (headers or {}))

    def initialize(self, revision="2025-11-25"):
        """The header that names the new session."""
        reply = self.post(request("initialize", {"protocolVersion": revision})).getresponse()
        assert reply.status == 200
        return {"Mcp-Session-Id": reply.headers["Mcp-Session-Id"]}

    def close(self):
        for connection in self._connections:
            connection.close()


def events(response):
    """The data of each event."""
    return (line[6:].decode().strip() for line in response if line.startswith(b"data: "))
