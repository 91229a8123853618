"""The ports that this machine listens on, and whose they are. Nothing is sent."""

import socket
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from ipaddress import ip_address
from typing import Any

import psutil

from netscli.capability.common import LocalTableArgs
from netscli.core.results import Outcome
from netscli.core.run import Run
from netscli.core.system import backend
from netscli.core.text import capped, counted
from netscli.features.listening.spec import ListeningPort
from netscli.runtime import Call


def listening(args: LocalTableArgs, call: Call) -> Outcome[list[ListeningPort]]:
    rows = [row for row in listening_ports(call.run).value if args.wants(row.ip)]
    return call.run.finish(rows, ports=len(rows))


def listening_ports(run: Run) -> Outcome[list[ListeningPort]]:
    owner = cache(_owner)
    found = {}
    for sock, pid in _sockets(run):
        is_tcp = sock.type == socket.SOCK_STREAM
        if sock.laddr and (sock.status == psutil.CONN_LISTEN if is_tcp else not sock.raddr):
            ip, port = sock.laddr
            process, user = owner(pid) if pid else (None, None)
            found[not is_tcp, port, ":" in ip, ip, pid or 0] = ListeningPort(
                protocol="tcp" if is_tcp else "udp",
                ip=ip,
                port=port,
                loopback_only=ip_address(
                    ip.removeprefix("::ffff:") if "." in ip else ip
                ).is_loopback,
                pid=pid,
                process=process,
                user=user,
            )
    rows = [found[key] for key in sorted(found) if found[key].port]
    if hidden := sum(row.process is None for row in rows):
        run.warn(
            f"The owner is hidden for {counted(hidden, 'port')}: another user's process, another "
            f"container's, or the kernel. To see other users': {backend.host.administrator_fix()}"
        )
    return run.finish(rows, ports=len(rows))


def _sockets(run: Run) -> Iterator[tuple[Any, int | None]]:
    try:
        yield from ((sock, sock.pid) for sock in psutil.net_connections())
    except psutil.AccessDenied:  # macOS shows a user only the sockets of their own processes.
        run.mark_partial(f"Other users' ports are not listed. {backend.host.administrator_fix()}")
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                yield from ((sock, process.pid) for sock in process.net_connections())


def _owner(pid: int) -> tuple[str | None, str | None]:
    """Not the command line, which may hold a password."""
    with suppress(psutil.Error):
        facts = psutil.Process(pid).as_dict(["name", "username"])
        return facts["name"] and capped(facts["name"]), facts["username"]
    return None, None
