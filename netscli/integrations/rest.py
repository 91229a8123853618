"""The REST client that every integration uses.

A token goes only to the configured URL: no redirect is followed, and no link in a reply is used
as an address. Reads are retried. A write is sent once, and if no answer comes, we say so.
"""

import socket
import ssl
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any
from urllib.parse import parse_qsl, quote

import httpx2
import msgspec
from msgspec import Struct

from netscli import __version__
from netscli.core.debug_log import DebugLog
from netscli.core.errors import CouldNotTest, InvalidInput, NetscliError
from netscli.core.run import TICK_S, Run
from netscli.core.system import trust
from netscli.core.text import capped, printable, quoted
from netscli.core.threads import Task
from netscli.integrations.reply_checks import decode_json
from netscli.settings.endpoint import Endpoint

log = DebugLog(__name__)

MAX_REPLY_BYTES = 10 * 2**20
MAX_PAGES = 1000
LONGEST_LINK = 2**16  # httpx2 refuses a longer one, but only after seconds of work.
CONNECT_TIMEOUT_S = 10
RETRY_WAITS_S = (0.5, 1.0, 2.0)
LONGEST_RETRY_AFTER_S = 10
GATEWAY_FAILURES = (502, 504)  # A proxy gave up, which says nothing of what happened behind it.

Path = Sequence[str | int]  # Segments. End with "" for a final slash.
Query = Sequence[tuple[str, str | int]]


class ApiError(NetscliError):
    """The server answered, and not with success."""

    def __init__(self, message: str, status: int, body: Any) -> None:
        super().__init__(message)
        self.status, self.body = status, body  # The body is None unless it was JSON.


class NotSent(CouldNotTest):
    """A write failed before any of its request left this machine."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"{cause} Nothing was written.")
        self.cause = cause


class OutcomeUnknown(NetscliError):
    """A write may or may not have been made in `system`."""

    def __init__(self, cause: str, system: str) -> None:
        super().__init__(f"{cause} Outcome unknown: look in {system} before you try again.")
        self.cause = cause


def cause_of(error: NetscliError) -> str:
    """What went wrong, for a caller that gives its own account of what was written."""
    return error.cause if isinstance(error, NotSent | OutcomeUnknown) else str(error)


class _Failure(Exception):
    """A request got no usable reply."""

    def __init__(self, cause: str, *, sent: bool = True, transient: bool = False) -> None:
        self.cause, self.sent, self.transient = cause, sent, transient


class _Reply(Struct):
    status: int
    headers: Mapping[str, str]
    body: bytes


class RestClient:
    def __init__(self, endpoint: Endpoint, authorization: str) -> None:
        self._endpoint = endpoint
        self.write_lock = threading.Lock()  # Held by work that reads, decides and then writes.
        headers = {
            "Authorization": authorization,
            "Accept": "application/json",
            "Accept-Encoding": "identity",  # So that the cap on a reply is a cap on memory.
            "User-Agent": f"netscli/{__version__}",
        }
        self._client = httpx2.Client(
            headers=headers,
            verify=_verification(endpoint),
            timeout=httpx2.Timeout(None, connect=min(CONNECT_TIMEOUT_S, endpoint.timeout_s)),
            # A write on a kept connection that had just closed would have an unknown outcome.
            limits=httpx2.Limits(max_keepalive_connections=0),
        )

    def get(self, path: Path, run: Run, query: Query = ()) -> Any:
        return self._json(self._read("GET", path, run, query, MAX_REPLY_BYTES))

    def options(self, path: Path, run: Run) -> Any:
        return self._json(self._read("OPTIONS", path, run, (), MAX_REPLY_BYTES))

    def download(
        self, path: Path, run: Run, query: Query = (), *, max_bytes: int, timeout_s: float = 0
    ) -> bytes:
        """For a document, such as a schema, that is larger and slower than any result.

        It is given `timeout_s`, or the endpoint's timeout if that is longer.
        """
        return self._read("GET", path, run, query, max_bytes, timeout_s).body

    def graphql(self, query: str, variables: Mapping[str, Any], run: Run) -> Any:
        """A POST that only reads, and so is retried like a GET."""
        body = {"query": query, "variables": variables}
        return self._json(self._read("POST", ("graphql", ""), run, (), MAX_REPLY_BYTES, json=body))

    def page(self, path: Path, run: Run, query: Query = ()) -> dict[str, Any]:
        page = self.get(path, run, query)
        if not isinstance(page, dict) or not isinstance(page.get("results"), list):
            raise CouldNotTest(f"{self._endpoint.name} did not answer with a list of results.")
        return page

    def rows(self, path: Path, run: Run, query: Query = ()) -> Iterator[Any]:
        """Yields the rows of every page. Only the query of a `next` link is used, not its host."""
        for _ in range(MAX_PAGES):
            page = self.page(path, run, query)
            yield from page["results"]
            if not page.get("next"):
                return
            if len(link := str(page["next"])) > LONGEST_LINK:
                raise CouldNotTest(f"{self._endpoint.name}'s link to its next page is too long.")
            query, previous = parse_qsl(link.partition("?")[2]), query
            if query == previous:
                break
        raise CouldNotTest(f"{self._endpoint.name} gave page after page without end.")

    @contextmanager
    def reading_fields(self) -> Iterator[None]:
        """For code that picks fields out of replies, where any may be missing or of another type.

        It would hide a bug too, so keep planning and judging outside it.
        """
        try:
            yield
        except (LookupError, TypeError, AttributeError, ValueError, msgspec.ValidationError):
            log.debug("Could not read a reply", exc_info=True)
            endpoint = self._endpoint
            raise CouldNotTest(
                f"{endpoint.name}'s reply is not in the form that we know. Check "
                f"{endpoint.prefix}_URL. If that is right, report it with what --debug prints."
            ) from None

    def write(
        self,
        method: str,
        path: Path,
        run: Run,
        *,
        json: Any = None,
        files: Mapping[str, tuple[str, bytes]] | None = None,
    ) -> Any:
        name = self._endpoint.name
        request = self._request(method, path, json=json, files=files)
        try:
            reply = self._send(request, run, MAX_REPLY_BYTES)
            if reply.status in GATEWAY_FAILURES:
                raise _Failure(f"A proxy before {name} answered {reply.status}.")
            self._require_success(reply)
            try:
                return self._json(reply)
            except CouldNotTest as error:
                raise _Failure(str(error)) from None
        except _Failure as failure:
            if not failure.sent:
                raise NotSent(failure.cause) from None
            raise OutcomeUnknown(failure.cause, name) from None

    def _read(
        self,
        method: str,
        path: Path,
        run: Run,
        query: Query,
        max_bytes: int,
        timeout_s: float = 0,
        json: Any = None,
    ) -> _Reply:
        request = self._request(method, path, params=tuple(query), json=json)
        for wait_s in (*RETRY_WAITS_S, None):
            try:
                reply = self._send(request, run, max_bytes, timeout_s)
            except _Failure as failure:
                if wait_s is None or not failure.transient:
                    raise CouldNotTest(failure.cause) from None
                run.sleep(wait_s)
                continue
            asked_s = _retry_after_s(reply)
            busy = reply.status == 429 or reply.status >= 500
            if wait_s is None or not busy or asked_s > LONGEST_RETRY_AFTER_S:
                break
            run.sleep(max(wait_s, asked_s))
        self._require_success(reply)
        return reply

    def _request(self, method: str, path: Path, **parts: Any) -> httpx2.Request:
        try:
            return self._client.build_request(method, self._url(path), **parts)
        except httpx2.InvalidURL:
            raise InvalidInput("The query is too long. Ask for fewer values at once.") from None

    def _url(self, path: Path) -> str:
        segments = [str(segment) for segment in path]
        for segment in segments[:-1] if segments[-1] == "" else segments:
            if not segment.strip(".") or "/" in segment or "\\" in segment:
                raise InvalidInput(f"{quoted(segment)} cannot be part of an address.")
        return "/".join(
            [self._endpoint.api_url, *(quote(segment, safe="") for segment in segments)]
        )

    def _send(
        self, request: httpx2.Request, run: Run, max_bytes: int, timeout_s: float = 0
    ) -> _Reply:
        # The log gets the path alone: headers hold the token, and a query or a body may hold more.
        label = f"{self._endpoint.name} {request.method} {self._hidden(request.url.path)}"
        started_at = time.monotonic()
        try:
            reply = self._await_reply(request, run, max_bytes, timeout_s)
        except _Failure as failure:
            took_ms = (time.monotonic() - started_at) * 1000
            log.debug("%s failed after %.0f ms: %s", label, took_ms, failure.cause)
            raise
        took_ms = (time.monotonic() - started_at) * 1000
        log.debug("%s: %d, %d bytes in %.0f ms", label, reply.status, len(reply.body), took_ms)
        return reply

    def _await_reply(
        self, request: httpx2.Request, run: Run, max_bytes: int, timeout_s: float
    ) -> _Reply:
        name, limit_s = self._endpoint.name, max(timeout_s, self._endpoint.timeout_s)
        if run.stopped:
            raise _Failure(f"{run.why_stopped} before {name} was asked.", sent=False)
        canceller = _RequestCanceller()
        request.extensions["trace"] = canceller.on_trace_event
        task = Task(partial(self._exchange, request, max_bytes))
        until = time.monotonic() + limit_s
        while not task.wait(TICK_S):
            if run.stopped:
                raise _Failure(
                    f"{run.why_stopped} while waiting for {name}.", sent=canceller.cancel()
                )
            if time.monotonic() > until:
                raise _Failure(
                    f"{name} did not answer within {limit_s:g} s.", sent=canceller.cancel()
                )
        return task.result()

    def _exchange(self, request: httpx2.Request, max_bytes: int) -> _Reply:
        endpoint, body = self._endpoint, bytearray()
        try:
            response = self._client.send(request, stream=True)
            try:
                for chunk in response.iter_raw():
                    body += chunk
                    if len(body) > max_bytes:
                        limit = f"the limit of {max_bytes // 2**20} MiB"
                        raise _Failure(f"{endpoint.name}'s reply is over {limit}. Ask for less.")
            finally:
                response.close()
        except (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError) as error:
            cause, advice = self._hidden(str(error) or "timed out"), f"{endpoint.prefix}_URL"
            if _is_rejected_certificate(error):
                advice += f", or name its issuer in {endpoint.prefix}_CA_BUNDLE"
            reason = f"Could not reach {endpoint.name} at {endpoint.api_url}: {cause}."
            raise _Failure(f"{reason} Check {advice}.", sent=False) from None
        except httpx2.HTTPError:
            raise _Failure(f"{endpoint.name} broke off its reply.", transient=True) from None
        return _Reply(response.status_code, response.headers, self.without_secret(bytes(body)))

    def _require_success(self, reply: _Reply) -> None:
        if 200 <= reply.status < 300:
            return
        endpoint, body = self._endpoint, None
        with suppress(CouldNotTest):
            body = self._json(reply)
        said = None
        if isinstance(body, dict) and body.keys() in ({"detail"}, {"message", "code"}):
            said = body.get("detail") or body.get("message")
        detail = str(said or ("" if body is None else msgspec.json.encode(body).decode()))
        if 300 <= reply.status < 400:
            place = reply.headers.get("location", "").partition("?")[0]
            detail = f"a redirect to {place}, which is not followed. Check {endpoint.prefix}_URL"
        elif reply.status in (401, 403):
            detail = f"{detail.rstrip('.')}. Check {endpoint.prefix}_TOKEN and its permissions"
        elif body is None and reply.status == 404:
            detail = f"its API has no such address. Check {endpoint.prefix}_URL"
        detail = capped(printable(self._hidden(detail)), 2000).strip(". ")
        message = f"{endpoint.name} answered {reply.status}{f': {detail}' if detail else ''}."
        raise ApiError(message, reply.status, body)

    def _json(self, reply: _Reply) -> Any:
        try:
            return decode_json(reply.body) if reply.body else None
        except ValueError:
            endpoint = self._endpoint
            raise CouldNotTest(
                f"{endpoint.api_url} did not answer with JSON. Check {endpoint.prefix}_URL."
            ) from None

    def _hidden(self, text: str) -> str:
        return self.without_secret(text.encode(errors="replace")).decode()

    def without_secret(self, data: bytes) -> bytes:
        """Masks the token, and the secret part of one in the form "id.secret".

        A secret of under 8 characters is left, since it could match any word.
        """
        token = self._endpoint.token.encode()
        for secret in (token, token.rpartition(b".")[2]):
            data = data.replace(secret, b"[hidden]") if len(secret) >= 8 else data
        return data


class _RequestCanceller:
    """Lets the waiting thread hang up on a request, whichever stage it has reached."""

    def __init__(self) -> None:
        self._socket: socket.socket | None = None
        self._cancelled = self._sending = False

    def on_trace_event(self, event: str, details: Mapping[str, Any]) -> None:
        if event.endswith(("connect_tcp.complete", "start_tls.complete")):
            self._socket = details["return_value"].get_extra_info("socket")
        elif event.endswith("send_request_headers.started"):
            self._sending = True
            if self._cancelled:
                raise _Failure("Given up.")

    def cancel(self) -> bool:
        """Returns whether any of the request may have been sent. If not, none ever will be."""
        self._cancelled = True
        if self._socket:
            with suppress(OSError):
                socket.socket.shutdown(self._socket, socket.SHUT_RDWR)
        return self._sending


def _is_rejected_certificate(error: BaseException | None) -> bool:
    """Goes by the error's type, since macOS and Windows translate its text."""
    while error and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    return error is not None


def _verification(endpoint: Endpoint) -> ssl.SSLContext | bool:
    """With True, httpx2 uses SSL_CERT_FILE, SSL_CERT_DIR, or else the system's trust store."""
    if not (endpoint.verify and endpoint.ca_bundle):
        return endpoint.verify
    try:
        return trust.client_context(trust.read_authorities(endpoint.ca_bundle))
    except InvalidInput as error:
        raise InvalidInput(f"{endpoint.prefix}_CA_BUNDLE: {error}") from None


def _retry_after_s(reply: _Reply) -> int:
    asked = reply.headers.get("retry-after", "").strip()
    return int(asked) if asked.isdecimal() and len(asked) < 10 else 0
