"""The five MCP revisions. They are dates, so they compare as strings."""

from netscli.core.text import quoted
from netscli.mcp.jsonrpc import INVALID_PARAMS, Json, RpcError

# A legacy client names its revision once, in `initialize`; a modern one in every request.
LEGACY = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")
MODERN = ("2026-07-28",)
SUPPORTED = [*reversed(LEGACY + MODERN)]

WITH_BATCHES = "2025-03-26"
SINCE_ANNOTATIONS = "2025-03-26"  # And messages in progress notifications.
SINCE_STRUCTURED_CONTENT = "2025-06-18"  # And titles.

META_PREFIX = "io.modelcontextprotocol/"
NOT_INITIALIZED = RESOURCE_NOT_FOUND = -32002
UNSUPPORTED_VERSION = -32022


def negotiate(requested: object) -> str:
    if requested is None:
        return LEGACY[0]
    return str(requested) if requested in LEGACY else LEGACY[-1]


def modern_revision(meta: Json) -> str | None:
    """The revision that a request's `_meta` names, or None for a legacy request."""
    if f"{META_PREFIX}protocolVersion" not in meta:
        return None
    requested = meta[f"{META_PREFIX}protocolVersion"]
    if not isinstance(requested, str):
        raise RpcError(INVALID_PARAMS, f"{META_PREFIX}protocolVersion must be a string.")
    if requested not in MODERN:
        raise RpcError(
            UNSUPPORTED_VERSION,
            f"Protocol version {quoted(requested)} is not supported in _meta.",
            {"supported": SUPPORTED, "requested": requested},
        )
    if not isinstance(meta.get(f"{META_PREFIX}clientCapabilities"), dict):
        raise RpcError(INVALID_PARAMS, f"_meta needs {META_PREFIX}clientCapabilities.")
    return requested
