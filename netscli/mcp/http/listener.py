"""Binds the port, and runs the routes until a signal."""

import asyncio
import logging
import os
import socket
import sys

import uvicorn

from netscli.core.errors import InvalidInput
from netscli.mcp.http.guard import guarded
from netscli.mcp.http.routes import Routes
from netscli.mcp.http.visits import Visits
from netscli.mcp.server import Server
from netscli.settings.serving import Serving, is_loopback

MAX_CONNECTIONS = 1024
DEAD_CLIENT_S = 60
STOP_S = 1

log = logging.getLogger("netscli")


def serve(server: Server, serving: Serving) -> None:
    listener = _listen(serving)
    visits = Visits(serving.max_sessions, serving.session_idle_s)
    routes = Routes(server, visits)

    class Uvicorn(uvicorn.Server):
        async def on_tick(self, counter: int) -> bool:
            if not counter % 10:
                visits.expire()
            return await super().on_tick(counter)

        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            routes.cancel_everything()
            await super().shutdown(sockets)

    config = uvicorn.Config(
        guarded(routes.app(), serving),
        interface="asgi3",
        lifespan="off",
        ws="none",
        log_config=None,
        access_log=False,  # It would show session ids.
        proxy_headers=False,
        server_header=False,
        limit_concurrency=MAX_CONNECTIONS,
        # Longer than clients keep a connection, or one would be reused just as we close it.
        timeout_keep_alive=120,
        timeout_graceful_shutdown=STOP_S,
    )
    host = f"[{serving.host}]" if ":" in serving.host else serving.host
    log.info("Serving MCP at http://%s:%d/mcp", host, listener.getsockname()[1])
    if not serving.token and not is_loopback(serving.host):
        log.warning("There is no MCP_AUTH_TOKEN: whoever reaches this port can scan and capture.")
    asyncio.run(Uvicorn(config).serve([listener]))
    server.shut_down(STOP_S)


def _listen(serving: Serving) -> socket.socket:
    host, port = serving.host, serving.port
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        address = socket.getaddrinfo(host, port, family, socket.SOCK_STREAM)[0][4]
        listener = socket.create_server(address, family=family, dualstack_ipv6=host == "::")
    except (OSError, UnicodeError) as error:
        number = getattr(error, "errno", None) or 0
        cause = os.strerror(number) if number > 0 else "no such host"
        raise InvalidInput(
            f"Cannot listen on {host}, port {port}: {cause}. Change MCP_HOST or MCP_PORT."
        ) from None
    if is_loopback(host) and not is_loopback(listener.getsockname()[0]):
        raise InvalidInput(f"MCP_HOST is {host}, which is not loopback here. Use 127.0.0.1.")
    # Connections inherit these. asyncio would leave Nagle's delay on for a socket made this way.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if sys.platform == "linux":  # Drops a client that has vanished, or reads nothing.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, DEAD_CLIENT_S * 1000)
    return listener
