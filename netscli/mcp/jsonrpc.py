"""JSON-RPC 2.0 messages."""

import codecs
from contextlib import suppress
from typing import Any

import msgspec
from msgspec import Struct

from netscli.core.nesting import is_too_deep

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
METHOD_NOT_FOUND = -32601
INVALID_PARAMS = -32602
INTERNAL_ERROR = -32603

MAX_DEPTH = 64
_TOO_DEEP = f"The message is nested more than {MAX_DEPTH} levels deep."

Json = dict[str, Any]
RequestId = str | int | None


class RpcError(Exception):
    def __init__(self, code: int, message: str, data: Json | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.data = data


class Request(Struct):
    method: str
    params: Json
    id: RequestId
    is_notification: bool


def decode(line: bytes) -> Any:
    try:
        message = msgspec.json.decode(line.removeprefix(codecs.BOM_UTF8))
    except RecursionError:
        raise RpcError(PARSE_ERROR, _TOO_DEEP) from None
    except (ValueError, msgspec.DecodeError) as error:
        raise RpcError(PARSE_ERROR, f"The line is not usable UTF-8 JSON: {error}") from None
    if is_too_deep(message, MAX_DEPTH):
        raise RpcError(PARSE_ERROR, _TOO_DEEP)
    return message


def id_of_refused(line: bytes) -> RequestId:
    """A lone surrogate or 1e999 is JSON, though we refuse it. Its sender is waiting on this id."""
    import json  # Nothing else needs it at start-up.

    with suppress(ValueError, RecursionError):
        found = id_of(json.loads(line.decode("utf-8-sig"), parse_int=_short_integer))
        msgspec.json.encode(found)  # The id may be where the surrogate is.
        return found
    return None


def _short_integer(digits: str) -> int | None:
    return int(digits) if len(digits) < 100 else None


def is_id(value: object) -> bool:
    return type(value) in (str, int)


def id_of(message: Any) -> RequestId:
    """The id to answer under, even if the rest of the message is wrong."""
    found = message.get("id") if isinstance(message, dict) else None
    return found if is_id(found) else None


def read_request(message: Any) -> Request | None:
    """None for what must be ignored: a response, or a notification with bad parameters."""
    if not isinstance(message, dict):
        raise RpcError(INVALID_REQUEST, "A message must be a JSON object.")
    if "method" not in message and ("result" in message or "error" in message):
        return None
    method, params = message.get("method"), message.get("params")
    if message.get("jsonrpc") != "2.0" or not isinstance(method, str):
        raise RpcError(INVALID_REQUEST, 'A request needs "jsonrpc": "2.0" and a method name.')
    if message.get("id") is not None and not is_id(message["id"]):
        raise RpcError(INVALID_REQUEST, "An id must be a string or an integer.")
    if params is not None and not isinstance(params, dict):
        if "id" not in message:
            return None
        raise RpcError(INVALID_PARAMS, "params must be an object.")
    return Request(method, params or {}, message.get("id"), "id" not in message)


def success(request_id: RequestId, result: Json) -> Json:
    return {"jsonrpc": "2.0", "id": request_id, "result": result}


def failure(request_id: RequestId, error: RpcError) -> Json:
    body = {"code": error.code, "message": str(error)} | (
        {"data": error.data} if error.data else {}
    )
    return {"jsonrpc": "2.0", "id": request_id, "error": body}


def notification(method: str, params: Json) -> Json:
    return {"jsonrpc": "2.0", "method": method, "params": params}
