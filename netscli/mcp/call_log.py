"""The one line that is logged for each tool call."""

import re

import msgspec

from netscli.core.text import capped, printable
from netscli.mcp.jsonrpc import Json
from netscli.tools.declare import Tool

TARGET_ARGUMENTS = ("host", "target", "subnet", "device", "interface", "file", "object_type")
# A URL may hold a secret before its host or after it.
_URL = re.compile(r"(?s)([a-zA-Z][a-zA-Z0-9+.-]{0,15}://)?(?:.*@)?([^?#]*).*")


def line(tool: Tool, arguments: Json, outcome: str, seconds: float) -> str:
    named = next((arguments[name] for name in TARGET_ARGUMENTS if arguments.get(name)), None)
    target = msgspec.json.encode(_without_secrets(str(named))).decode() if named else "-"
    return f"tool={tool.name} target={target} outcome={outcome} duration={seconds:.3f}s"


def _without_secrets(text: str) -> str:
    match = _URL.fullmatch(text.strip())
    assert match
    scheme, rest = match.groups("")
    return printable(capped(scheme + rest.partition("/")[0] if scheme else rest))
