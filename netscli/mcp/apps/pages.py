"""The pages, as `ui://` resources."""

from functools import cache
from importlib.resources import files
from string import Template

from netscli import __version__
from netscli.capability.declaration import Page
from netscli.features.report import components
from netscli.mcp.extensions import APP_MIME_TYPE, page_uri
from netscli.mcp.jsonrpc import Json

TITLES: dict[Page, str] = {"devices": "Devices", "diagnosis": "Diagnosis", "timeline": "Monitor"}
SHARED_SCRIPTS = ("host", "elements", "results", "steps", "frame")
# With no domain declared, the client lets the page reach none.
PRESENTATION = {"ui": {"csp": {}, "prefersBorder": True}}


def entry(page: Page) -> Json:
    return _described(page) | {"name": page, "title": TITLES[page]}


def contents(page: Page) -> Json:
    return _described(page) | {"text": _html(page)}


def _described(page: Page) -> Json:
    return {"uri": page_uri(page), "mimeType": APP_MIME_TYPE, "_meta": PRESENTATION}


@cache
def _html(page: Page) -> str:
    scripts = [_asset(f"scripts/{name}.js") for name in (*SHARED_SCRIPTS, f"{page}_page")]
    return Template(_asset("page.html")).substitute(
        title=TITLES[page],
        version=__version__,
        style="\n".join([components.style(), _asset("page.css")]),
        # In a block, so that no name here can replace one of the components'.
        script="\n".join([components.script(), "{", *scripts, "}"]),
    )


def _asset(name: str) -> str:
    return (files("netscli.mcp.apps") / name).read_text(encoding="utf-8")
