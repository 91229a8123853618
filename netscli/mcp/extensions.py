"""The extensions that a client declares. One that declares none is never told of any."""

from typing import Any

from msgspec import Struct

from netscli.capability.declaration import Page, Tool
from netscli.mcp.jsonrpc import Json, RpcError
from netscli.mcp.revisions import META_PREFIX

TASKS = f"{META_PREFIX}tasks"
TASK_METHODS = ("tasks/get", "tasks/update", "tasks/cancel")
MISSING_CAPABILITY = -32021

APPS = f"{META_PREFIX}ui"
APP_MIME_TYPE = "text/html;profile=mcp-app"
CALLED_BY_PAGES = (
    "diagnose_connection", "ping_host", "scan_ports", "list_devices", "get_job", "cancel_job",
)  # fmt: skip


class Extensions(Struct, frozen=True):
    apps: bool = False
    tasks: bool = False

    @property
    def capabilities(self) -> Json:
        """What the server declares in return."""
        shared: Json = {APPS: {"mimeTypes": [APP_MIME_TYPE]}} if self.apps else {}
        shared |= {TASKS: {}} if self.tasks else {}
        resources: Json = {"resources": {}} if self.apps else {}
        return resources | ({"extensions": shared} if shared else {})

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
    return Extensions(_shows_apps(capabilities), _settings(capabilities, TASKS) is not None)


def of_session(capabilities: Any) -> Extensions:
    """A legacy client declares them once, in `initialize`."""
    return Extensions(apps=_shows_apps(capabilities))


def page_uri(page: Page) -> str:
    return f"ui://netscli/{page}"


def app_fields(tool: Tool) -> Json:
    """For a tool's entry: its page, and that no page may call it unless one needs to."""
    ui: Json = {"resourceUri": page_uri(tool.page)} if tool.page else {}
    ui |= {} if tool.name in CALLED_BY_PAGES else {"visibility": ["model"]}
    return {"_meta": {"ui": ui}} if ui else {}


def _shows_apps(capabilities: Any) -> bool:
    types = (_settings(capabilities, APPS) or {}).get("mimeTypes")
    return isinstance(types, list) and APP_MIME_TYPE in types


def _settings(capabilities: Any, extension: str) -> Json | None:
    declared = capabilities.get("extensions") if isinstance(capabilities, dict) else None
    settings = declared.get(extension) if isinstance(declared, dict) else None
    return settings if isinstance(settings, dict) else None
