"""The extensions that a client declares. One that declares none is never told of any."""

from typing import Any

from msgspec import Struct

from netscli.mcp.jsonrpc import Json, RpcError
from netscli.mcp.revisions import META_PREFIX

TASKS = f"{META_PREFIX}tasks"
TASK_METHODS = ("tasks/get", "tasks/update", "tasks/cancel")
MISSING_CAPABILITY = -32021


class Extensions(Struct, frozen=True):
    tasks: bool = False

    @property
    def capabilities(self) -> Json:
        """What the server declares in return."""
        return {"extensions": {TASKS: {}}} if self.tasks else {}

    def require_tasks(self) -> None:
        if not self.tasks:
            raise RpcError(
                MISSING_CAPABILITY,
                f"Declare the extension {TASKS} in the request's clientCapabilities.",
                {"requiredCapabilities": {"extensions": {TASKS: {}}}},
            )


NO_EXTENSIONS = Extensions()


def of_request(meta: Json) -> Extensions:
    """A modern client declares them in every request. Tasks are defined for no other."""
    capabilities = meta[f"{META_PREFIX}clientCapabilities"]
    return Extensions(tasks=_settings(capabilities, TASKS) is not None)


def _settings(capabilities: Any, extension: str) -> Json | None:
    declared = capabilities.get("extensions") if isinstance(capabilities, dict) else None
    settings = declared.get(extension) if isinstance(declared, dict) else None
    return settings if isinstance(settings, dict) else None
