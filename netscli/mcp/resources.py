"""The only resources are the pages of MCP Apps, so most clients have none."""

from collections.abc import Mapping

from netscli.capability.declaration import Page
from netscli.core.text import quoted
from netscli.mcp import revisions
from netscli.mcp.jsonrpc import INVALID_PARAMS, Json, Request, RpcError

# Some clients ask for the lists whatever the server declares, and show the error to the user.
METHODS = ("resources/list", "resources/templates/list", "resources/read")


def answer(request: Request, revision: str, offered: Mapping[str, Page]) -> Json:
    """`offered` has this client's pages, by URI."""
    if request.method == "resources/templates/list":
        return {"resourceTemplates": []}
    if request.method == "resources/list":
        return {"resources": [_resource(page, with_text=False) for page in offered.values()]}
    uri = request.params.get("uri")
    if isinstance(uri, str) and uri in offered:
        return {"contents": [_resource(offered[uri], with_text=True)]}
    raise RpcError(
        INVALID_PARAMS if revision in revisions.MODERN else revisions.RESOURCE_NOT_FOUND,
        f"There is no resource {quoted(uri)}. See resources/list."
        if offered
        else "There are no resources.",
        {"uri": uri} if isinstance(uri, str) else None,
    )


def _resource(page: Page, *, with_text: bool) -> Json:
    from netscli.mcp.apps import pages

    return pages.contents(page) if with_text else pages.entry(page)
