"""What MCP requires of a request's headers. Pure."""

import base64
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from netscli.core.text import quoted
from netscli.mcp import revisions
from netscli.mcp.extensions import TASK_METHODS
from netscli.mcp.jsonrpc import INVALID_PARAMS, INVALID_REQUEST, Json, RpcError

HEADER_MISMATCH = -32020
VERSION_HEADER, VERSION_KEY = "MCP-Protocol-Version", f"{revisions.META_PREFIX}protocolVersion"
NAMED_BY = {"tools/call": "name", "prompts/get": "name", "resources/read": "uri"}
NAMED_BY |= dict.fromkeys(TASK_METHODS, "taskId")


def params_of(message: Any) -> Json:
    params = message.get("params") if isinstance(message, dict) else None
    return params if isinstance(params, dict) else {}


def meta_of(message: Any) -> Json:
    meta = params_of(message).get("_meta")
    return meta if isinstance(meta, dict) else {}


def is_modern(message: Any, headers: Mapping[str, str]) -> bool:
    return VERSION_KEY in meta_of(message) or headers.get(VERSION_HEADER) in revisions.MODERN


def check_legacy(headers: Mapping[str, str]) -> None:
    if (version := headers.get(VERSION_HEADER)) not in (None, *revisions.LEGACY):
        known = ", ".join(revisions.SUPPORTED)
        raise RpcError(INVALID_REQUEST, f"{VERSION_HEADER} is {quoted(version)}. Use {known}.")


def check_modern(message: Any, headers: Mapping[str, str]) -> None:
    """A proxy may route by the headers, so they must say what the body does."""
    if not isinstance(message, dict) or "id" not in message:
        return
    if VERSION_KEY not in meta_of(message):
        raise RpcError(INVALID_PARAMS, f"_meta needs {VERSION_KEY}.")
    method = message.get("method")
    expected = {VERSION_HEADER: meta_of(message)[VERSION_KEY], "Mcp-Method": method}
    if isinstance(method, str) and method in NAMED_BY:
        expected["Mcp-Name"] = params_of(message).get(NAMED_BY[method])
    for name, value in expected.items():
        sent = headers.get(name)
        if (_decoded(sent) if sent and name == "Mcp-Name" else sent) != value:
            raise RpcError(HEADER_MISMATCH, f"The header {name} must be {quoted(value)}.")
    revisions.modern_revision(meta_of(message))


def _decoded(value: str) -> str:
    if value.startswith("=?base64?") and value.endswith("?="):
        with suppress(ValueError):
            return base64.b64decode(value[9:-2], validate=True).decode()
    return value
