"""Binds the port, and runs the routes until a signal."""

import asyncio
import logging
import signal
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import uvicorn

from netscli.core.budget import Budget
from netscli.core.errors import InvalidInput
from netscli.core.run import Run
from netscli.core.system import backend, descriptors
from netscli.mcp.http.admission import LimitedListener
from netscli.mcp.http.connections import HttpConnection, with_idle_timeout
from netscli.mcp.http.guard import guarded
from netscli.mcp.http.routes import Routes
from netscli.mcp.http.sessions import SessionTable
from netscli.mcp.server import Server
from netscli.settings.serving import Serving, is_loopback

log = logging.getLogger(__name__)

MAX_CONNECTIONS = 1024
DEAD_CLIENT_S = 60
# Longer than clients keep a connection, or one would be reused just as we close it.
IDLE_CONNECTION_S = 120
LAST_REPLIES_S, STOP_S = 0.5, 1


def serve(server: Server, serving: Serving, command: Run) -> None:
    listener = _listen(serving)
    if backend.host.SOCKETS_ARE_DESCRIPTORS:
        limit = _share_descriptors(server)
        listener = LimitedListener(listener, limit, log.warning)
    _log_library_warnings()
    web = _WebServer(server, serving)
    web.stop_on_signals()
    if command.cancelled:  # By a signal during the start.
        return
    host = f"[{serving.host}]" if ":" in serving.host else serving.host
    log.info("Serving MCP at http://%s:%d/mcp", host, listener.getsockname()[1])
    if not serving.token and not is_loopback(serving.host):
        log.warning("There is no MCP_AUTH_TOKEN: whoever reaches this port can scan and capture.")
    try:
        asyncio.run(web.serve([listener]))
    finally:
        server.shut_down(LAST_REPLIES_S + STOP_S)


def _share_descriptors(server: Server) -> int:
    """Returns the connection limit. Probes get the other descriptors, which is at least half."""
    available = descriptors.descriptors_for_probes()
    connections = max(1, min(MAX_CONNECTIONS, available // 2))
    server.runtime.budget = Budget(available - connections)
    return connections


def _log_library_warnings() -> None:
    """Sends them to netscli's own log. Libraries' debug lines stay off: they can hold secrets."""
    level = max(logging.WARNING, log.getEffectiveLevel())
    logging.basicConfig(handlers=logging.getLogger("netscli").handlers, level=level)


class _WebServer(uvicorn.Server):
    def __init__(self, server: Server, serving: Serving) -> None:
        self._sessions = SessionTable(serving.max_sessions, serving.session_idle_s)
        self._routes = Routes(server, self._sessions)
        self._transports: set[asyncio.Transport] = set()
        protocol: Any = partial(HttpConnection, self._transports, IDLE_CONNECTION_S)
        config = uvicorn.Config(
            with_idle_timeout(guarded(self._routes.app(), serving)),
            interface="asgi3",
            http=protocol,
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,  # It would show session ids.
            proxy_headers=False,
            server_header=False,
            limit_concurrency=MAX_CONNECTIONS + 1,  # It refuses at this count, not beyond it.
            timeout_keep_alive=IDLE_CONNECTION_S,
            timeout_graceful_shutdown=STOP_S,
        )
        super().__init__(config)

    def stop_on_signals(self) -> None:
        for number in backend.host.stop_signals():
            signal.signal(number, lambda *_: setattr(self, "should_exit", True))

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Does nothing. uvicorn's own raises a signal again before capture files are closed."""
        yield

    async def on_tick(self, counter: int) -> bool:
        if not counter % 10:
            self._sessions.expire()
        return await super().on_tick(counter)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._routes.stop()
        asyncio.get_running_loop().call_later(LAST_REPLIES_S, self._drop_every_connection)
        await super().shutdown(sockets)

    def _drop_every_connection(self) -> None:
        for transport in list(self._transports):
            transport.abort()


def _listen(serving: Serving) -> socket.socket:
    host, port = serving.host, serving.port
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        address = socket.getaddrinfo(host, port, family, socket.SOCK_STREAM)[0][4]
        listener = socket.create_server(address, family=family, dualstack_ipv6=host == "::")
    except (OSError, UnicodeError) as error:
        cause: object = "no such host"
        if not isinstance(error, socket.gaierror | UnicodeError):
            # create_server adds the address to bind's words, and os.strerror lacks Winsock's.
            cause = getattr(error.__context__ or error, "strerror", error)
        raise InvalidInput(
            f"Cannot listen on {host}, port {port}: {cause}. Change MCP_HOST or MCP_PORT."
        ) from None
    if is_loopback(host) and not is_loopback(listener.getsockname()[0]):
        raise InvalidInput(f"MCP_HOST is {host}, which is not loopback here. Use 127.0.0.1.")
    # Connections inherit these. asyncio would leave Nagle's delay on for a socket made this way.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    # Drops a client that has vanished, or reads nothing.
    if option := backend.host.TCP_USER_TIMEOUT:
        listener.setsockopt(socket.IPPROTO_TCP, option, DEAD_CLIENT_S * 1000)
    return listener
