"""The routes. Each hands a message to the same `Session` that stdio uses."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary, WeakSet

from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from netscli.mcp import jsonrpc
from netscli.mcp.extensions import MISSING_CAPABILITY
from netscli.mcp.http import headers
from netscli.mcp.http.guard import OPEN_ROUTE
from netscli.mcp.http.replies import (
    Delivery,
    EventStream,
    HttpError,
    Message,
    Outbox,
    json_response,
)
from netscli.mcp.http.sessions import HttpSession, SessionTable
from netscli.mcp.jsonrpc import RequestId, RpcError
from netscli.mcp.server import Server
from netscli.mcp.session import Session

MAX_BODY_BYTES = 2**20
BODY_WAIT_S = 30
SESSION_HEADER = "Mcp-Session-Id"
STOPPING = RpcError(jsonrpc.INTERNAL_ERROR, "The server is stopping. Call again once it is back.")


class Routes:
    def __init__(self, server: Server, sessions: SessionTable) -> None:
        self._server, self._sessions = server, sessions
        self._stateless: WeakSet[Session] = WeakSet()
        self._awaited: WeakKeyDictionary[Outbox, RequestId] = WeakKeyDictionary()
        self._stopping = False

    def app(self) -> Starlette:
        app = Starlette(
            routes=[
                Route("/mcp", self._streamable, methods=["POST", "DELETE"]),
                Route("/mcp/", self._streamable, methods=["POST", "DELETE"]),
                Route("/sse", self._open_stream),
                Route("/messages", self._post_to_stream, methods=["POST"]),
                Route(OPEN_ROUTE, _health),
            ],
            exception_handlers={HttpError: _refuse, 404: _not_found},
        )
        app.router.redirect_slashes = False  # Behind a TLS proxy, it would lead to plain HTTP.
        return app

    def stop(self) -> None:
        self._stopping = True
        # At once, since on a busy machine a call may outlast its connection.
        for outbox, request_id in list(self._awaited.items()):
            outbox.end(jsonrpc.failure(request_id, STOPPING))
        self._sessions.end_all()
        for session in list(self._stateless):
            session.cancel_all()

    async def _streamable(self, request: Request) -> Response:
        session_id = request.headers.get(SESSION_HEADER)
        if request.method == "DELETE":
            self._sessions.end(self._sessions.find(session_id, streaming=False))
            return Response()
        message = await _read_message(request)
        try:
            if headers.is_modern(message, request.headers):
                headers.check_modern(message, request.headers)
                # A session for each request: nobody else can name it, and leaving cancels it.
                self._stateless.add(session := Session(self._server))
                return self._answer(request, message, session, on_close=session.cancel_all)
            if isinstance(message, dict) and message.get("method") == "initialize":
                return self._initialize(request, message)
            headers.check_legacy(request.headers)
            if not isinstance(message, list):
                jsonrpc.read_request(message)
        except RpcError as error:
            raise HttpError(400, error, jsonrpc.id_of(message)) from None
        client = self._sessions.find(session_id, streaming=False)
        return self._answer(request, message, client.session)

    def _initialize(self, request: Request, message: Any) -> Response:
        session = Session(self._server)
        response = self._answer(request, message, session)
        if session.is_initialized:
            response.headers[SESSION_HEADER] = self._sessions.begin(HttpSession(session)).id
        return response

    async def _open_stream(self, request: Request) -> Response:
        if request.method == "HEAD":
            return Response(status_code=405, headers={"Allow": "GET"})
        # An <img> on any page makes this request, with no Origin, and would use up the sessions.
        if "origin" not in request.headers and request.headers.get("sec-fetch-mode") == "no-cors":
            raise HttpError(403, "/sse is an event stream, for an MCP client.")
        stream = Outbox()
        client = self._sessions.begin(HttpSession(Session(self._server), stream))
        opening = f"event: endpoint\ndata: /messages?sessionId={client.id}\n\n".encode()
        return EventStream(stream, partial(self._sessions.end, client), opening)

    async def _post_to_stream(self, request: Request) -> Response:
        message = await _read_message(request)
        client = self._sessions.find(request.query_params.get("sessionId"), streaming=True)
        assert client.stream
        client.session.exchange(message, client.stream.put)
        return Response(status_code=202)

    def _answer(
        self,
        request: Request,
        message: Any,
        session: Session,
        on_close: Callable[[], None] = lambda: None,
    ) -> Response:
        """JSON, or a stream if the client asked for progress."""
        streams = "text/event-stream" in request.headers.get("accept", "") and any(
            "progressToken" in headers.meta_of(part)
            for part in (message if isinstance(message, list) else [message])
        )
        outbox, replies = Outbox(), list[Message | None]()

        def finish(reply: Message | None) -> None:
            if not reply and self._stopping and (request_id := jsonrpc.id_of(message)) is not None:
                reply = jsonrpc.failure(request_id, STOPPING)  # Or its client would wait on.
            replies.append(reply)
            outbox.end(reply)

        started = session.exchange(
            message, outbox.put if streams else lambda progress: None, finish
        )
        if started:
            if (request_id := jsonrpc.id_of(message)) is not None:
                self._awaited[outbox] = request_id
            return (EventStream if streams else Delivery)(outbox, on_close)
        if (reply := replies[0]) is None:
            return Response(status_code=202)
        code = reply.get("error", {}).get("code") if isinstance(reply, dict) else None
        if code == jsonrpc.METHOD_NOT_FOUND and headers.is_modern(message, request.headers):
            return json_response(reply, 404)
        is_bad_request = code in (jsonrpc.INVALID_REQUEST, MISSING_CAPABILITY)
        return json_response(reply, 400 if is_bad_request else 200)


async def _health(request: Request) -> Response:
    return json_response({"status": "ok"})


async def _refuse(request: Request, error: Exception) -> Response:
    assert isinstance(error, HttpError)
    return error.response()


async def _not_found(request: Request, error: Exception) -> Response:
    return HttpError(
        404, "There is no such path. MCP is at /mcp, and its old SSE at /sse."
    ).response()


async def _read_message(request: Request) -> Any:
    too_large = HttpError(413, f"The body is over the limit of {MAX_BODY_BYTES:,} bytes.")
    if int(request.headers.get("content-length", 0)) > MAX_BODY_BYTES:
        raise too_large
    # A page may post any other type without a CORS preflight.
    if request.headers.get("content-type", "").split(";")[0].strip().lower() != "application/json":
        raise HttpError(415, "Content-Type must be application/json.")
    body = bytearray()
    try:
        async with asyncio.timeout(BODY_WAIT_S):
            async for chunk in request.stream():
                body += chunk
                if len(body) > MAX_BODY_BYTES:
                    raise too_large
        return jsonrpc.decode(bytes(body))
    except (TimeoutError, ClientDisconnect):
        raise HttpError(408, f"The body did not arrive within {BODY_WAIT_S} s.") from None
    except RpcError as error:
        raise HttpError(400, error, jsonrpc.id_of_refused(bytes(body))) from None
