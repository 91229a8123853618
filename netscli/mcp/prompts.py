"""Prompts as MCP lists and returns them."""

from collections.abc import Sequence

from netscli.core.errors import InvalidInput
from netscli.core.text import quoted
from netscli.mcp import revisions
from netscli.mcp.jsonrpc import INVALID_PARAMS, Json, RpcError
from netscli.tools.prompts import Prompt


def listing(prompts: Sequence[Prompt], revision: str) -> Json:
    return {"prompts": [_entry(each, revision) for each in prompts]}


def get(prompts: Sequence[Prompt], params: Json) -> Json:
    name, arguments = params.get("name"), params.get("arguments")
    if not (prompt := next((each for each in prompts if each.name == name), None)):
        raise RpcError(INVALID_PARAMS, f"There is no prompt {quoted(name)}. See prompts/list.")
    if not isinstance(arguments, dict | None):
        raise RpcError(INVALID_PARAMS, "arguments must be an object.")
    try:
        content = {"type": "text", "text": prompt.text(arguments or {})}
    except InvalidInput as error:
        raise RpcError(INVALID_PARAMS, str(error)) from None
    return {"description": prompt.description, "messages": [{"role": "user", "content": content}]}


def _entry(prompt: Prompt, revision: str) -> Json:
    argument = prompt.argument
    described = {"name": argument.name, "description": argument.description}
    title = {"title": prompt.title} if revision >= revisions.SINCE_STRUCTURED_CONTENT else {}
    return {
        "name": prompt.name,
        **title,
        "description": prompt.description,
        "arguments": [{**described, "required": argument.default is None}],
    }
