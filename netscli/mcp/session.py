"""One client's conversation. Lines come in and messages go out; there is no I/O here.

Invariants: `receive` never raises and never waits for a tool. Every request is answered exactly
once, unless it is cancelled; a notification never is.
"""

import threading
from collections.abc import Callable
from functools import partial
from typing import Any

from netscli.core.error_messages import user_message
from netscli.core.text import quoted
from netscli.mcp import extensions, jsonrpc, prompts, resources, revisions
from netscli.mcp.extensions import NO_EXTENSIONS, TASK_METHODS, Extensions
from netscli.mcp.jsonrpc import (
    INTERNAL_ERROR,
    INVALID_PARAMS,
    INVALID_REQUEST,
    METHOD_NOT_FOUND,
    Json,
    Request,
    RequestId,
    RpcError,
)
from netscli.mcp.progress import ProgressNotifier
from netscli.mcp.server import (
    CAPABILITIES,
    INSTRUCTIONS,
    MAX_CALLS_A_CLIENT,
    SERVER_INFO,
    Server,
)

Send = Callable[[Json | list[Json]], None]
Finish = Callable[[Json | None], None]  # Takes a message's reply, or None if it gets none.
FinishAll = Callable[[Json | list[Json] | None], None]

MAX_BATCH = 100
CACHEABLE = {"ttlMs": 3_600_000, "cacheScope": "private"}


class Session:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._legacy_revision: str | None = None
        self._legacy_extensions = NO_EXTENSIONS
        self._cancellers: dict[RequestId, Callable[[], None]] = {}
        self._calls_started = 0

    @property
    def is_initialized(self) -> bool:
        return self._legacy_revision is not None

    @property
    def is_busy(self) -> bool:
        return bool(self._cancellers)

    def receive(self, line: bytes, send: Send) -> None:
        try:
            self.exchange(jsonrpc.decode(line), send)
        except RpcError as error:
            send(jsonrpc.failure(jsonrpc.id_of_refused(line), error))

    def exchange(self, message: Any, send: Send, finish: FinishAll | None = None) -> bool:
        """Whether a tool was started. If not, the message has been finished already.

        ProgressNotifier goes to `send`. So does the reply, unless `finish` is there to take it.
        """
        finish = finish or (lambda reply: send(reply) if reply else None)
        before = self._calls_started
        if not isinstance(message, list):
            self._handle(message, send, finish)
        elif refusal := self._why_not_a_batch(message):
            finish(jsonrpc.failure(None, RpcError(INVALID_REQUEST, refusal)))
        else:
            self._handle_batch(message, send, finish)
        return self._calls_started > before

    def cancel_all(self) -> None:
        # Newest first, or a waiting call would start in the place of one just cancelled.
        for cancel in reversed(self._cancellers.copy().values()):
            cancel()

    def _why_not_a_batch(self, messages: list[Any]) -> str | None:
        if self._legacy_revision != revisions.WITH_BATCHES:
            return f"Only revision {revisions.WITH_BATCHES} has batches."
        return (
            None if 0 < len(messages) <= MAX_BATCH else f"A batch holds 1 to {MAX_BATCH} messages."
        )

    def _handle_batch(self, messages: list[Any], send: Send, finish_all: FinishAll) -> None:
        finished: list[Json | None] = []
        lock = threading.Lock()

        def finish(reply: Json | None) -> None:
            with lock:
                finished.append(reply)
                if len(finished) == len(messages):
                    finish_all(list(filter(None, finished)) or None)

        for message in messages:
            self._handle(message, send, finish, in_batch=True)

    def _handle(self, message: Any, send: Send, finish: Finish, *, in_batch: bool = False) -> None:
        try:
            request = jsonrpc.read_request(message)
            if request and not request.is_notification:
                if in_batch and request.method == "initialize":
                    raise RpcError(INVALID_REQUEST, "initialize cannot be part of a batch.")
                self._serve(request, send, finish)
                return
            if request and request.method == "notifications/cancelled":
                self._cancel(request.params.get("requestId"))
            finish(None)
        except RpcError as error:
            finish(jsonrpc.failure(jsonrpc.id_of(message), error))
        except Exception as error:
            fault = RpcError(INTERNAL_ERROR, user_message(error))
            finish(jsonrpc.failure(jsonrpc.id_of(message), fault))

    def _cancel(self, request_id: Any) -> None:
        if jsonrpc.is_id(request_id) and (cancel := self._cancellers.get(request_id)):
            cancel()

    def _serve(self, request: Request, send: Send, finish: Finish) -> None:
        meta = request.params.get("_meta") or {}
        if not isinstance(meta, dict):
            raise RpcError(INVALID_PARAMS, "_meta must be an object.")
        modern = revisions.modern_revision(meta)
        declared = extensions.of_request(meta) if modern else self._legacy_extensions

        def answer(result: Json | None) -> None:
            if result is not None and modern:
                server_info = {f"{revisions.META_PREFIX}serverInfo": SERVER_INFO}
                result = result | {
                    "resultType": result.get("resultType", "complete"),
                    "_meta": result.get("_meta", {}) | server_info,
                }
            finish(None if result is None else jsonrpc.success(request.id, result))

        if request.method == "tools/call":
            revision = modern or self._legacy_revision
            if revision is None:
                raise RpcError(revisions.NOT_INITIALIZED, "Send initialize before calling a tool.")
            self._call_tool(request, meta, revision, declared, send, answer)
        elif request.method == "prompts/get":
            answer(prompts.get(self._server.prompts, request.params))
        elif modern and request.method in TASK_METHODS:
            declared.require_tasks()
            answer(self._server.tasks.answer(request.method, request.params))
        elif modern:
            answer(self._answer_modern(request, modern, declared) | CACHEABLE)
        else:
            answer(self._answer_legacy(request))

    def _answer_modern(self, request: Request, revision: str, declared: Extensions) -> Json:
        if request.method == "server/discover":
            return {
                "supportedVersions": revisions.SUPPORTED,
                "capabilities": CAPABILITIES | declared.capabilities,
                "instructions": INSTRUCTIONS,
            }
        return self._answer_listing(request, revision, declared)

    def _answer_legacy(self, request: Request) -> Json:
        if request.method == "initialize":
            self._legacy_revision = revisions.negotiate(request.params.get("protocolVersion"))
            self._legacy_extensions = extensions.of_session(request.params.get("capabilities"))
            return {
                "protocolVersion": self._legacy_revision,
                "capabilities": CAPABILITIES | self._legacy_extensions.capabilities,
                "serverInfo": SERVER_INFO,
                "instructions": INSTRUCTIONS,
            }
        if request.method == "ping":
            return {}
        if request.method == "server/discover":
            raise RpcError(INVALID_PARAMS, f"_meta needs {revisions.META_PREFIX}protocolVersion.")
        revision = self._legacy_revision or revisions.LEGACY[-1]
        return self._answer_listing(request, revision, self._legacy_extensions)

    def _answer_listing(self, request: Request, revision: str, declared: Extensions) -> Json:
        if request.method == "tools/list":
            return {"tools": self._server.list_tools(revision, declared)}
        if request.method == "prompts/list":
            return prompts.listing(self._server.prompts, revision)
        if request.method in resources.METHODS:
            pages = self._server.app_pages if declared.apps else {}
            return resources.answer(request, revision, pages)
        raise RpcError(METHOD_NOT_FOUND, f"There is no method {quoted(request.method)}.")

    def _call_tool(
        self,
        request: Request,
        meta: Json,
        revision: str,
        declared: Extensions,
        send: Send,
        answer: Finish,
    ) -> None:
        server = self._server
        name, arguments = request.params.get("name"), request.params.get("arguments")
        tool = server.tools.get(name) if isinstance(name, str) else None
        if tool is None:
            raise RpcError(INVALID_PARAMS, f"There is no tool {quoted(name)}. See tools/list.")
        if not isinstance(arguments, dict | None):
            raise RpcError(INVALID_PARAMS, "arguments must be an object.")
        if request.id in self._cancellers:
            raise RpcError(INVALID_REQUEST, "That id belongs to a call that is still running.")
        if len(self._cancellers) >= MAX_CALLS_A_CLIENT or not server.places.acquire(blocking=False):
            answer(server.turn_away(tool, arguments or {}))
            return
        token: Any = meta.get("progressToken")
        progress = ProgressNotifier(token, revision, send) if jsonrpc.is_id(token) else None
        time_limit_s = server.runtime.settings.call_timeout_s
        run = server.runtime.new_run(time_limit_s, progress.report if progress else None)

        drop: Callable[[], Any] = partial(server.drop, tool, arguments or {})

        def conclude(result: Json | None) -> None:
            if progress:
                progress.make_way_for_reply()
            del self._cancellers[request.id]
            server.places.release()
            answer(None if run.cancelled else result)

        def work() -> None:
            call = partial(server.call, tool, arguments or {}, run, revision, declared)
            conclude(drop() if run.cancelled else call())

        def cancel() -> None:
            run.cancel()
            if progress:
                progress.end()
            if server.workers.withdraw(work):
                conclude(drop())

        self._cancellers[request.id] = cancel
        self._calls_started += 1
        server.workers.submit(work)
