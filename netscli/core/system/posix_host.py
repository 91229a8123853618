"""The part of `backend.host` that Linux and macOS share."""

import fcntl
import io
import os
import resource
import signal
import socket
import sys
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TextIO

from netscli.core.system.fix import Fix

assert sys.platform != "win32"  # For the type checker.

CONSOLE_READS_ANSI = True


def user_id() -> int | None:
    return os.geteuid()


def as_root(*command: str) -> tuple[str, ...]:
    return command if user_id() == 0 else ("sudo", *command)


def administrator_fix() -> Fix:
    return Fix("Run with sudo")


def try_ping_socket() -> None:
    socket.socket(socket.AF_INET, socket.SOCK_DGRAM, socket.IPPROTO_ICMP).close()


def descriptor_limit() -> int | None:
    """None if there is no limit."""
    soft, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    return None if soft == resource.RLIM_INFINITY else soft


def raise_descriptor_limit(wanted: int) -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if hard != resource.RLIM_INFINITY:
        wanted = min(wanted, hard)
    if 0 <= soft < wanted:
        with suppress(OSError, ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def stop_signals() -> list[signal.Signals]:
    """The signals that stop a server. Under nohup, SIGHUP is not one of them."""
    ignores_hang_up = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
    return [signal.SIGINT, signal.SIGTERM, *([] if ignores_hang_up else [signal.SIGHUP])]


def output_stream(stream: io.TextIOWrapper) -> TextIO:
    stream.reconfigure(encoding="utf-8", errors="replace")
    return stream


def has_legacy_code_page() -> bool:
    return False


def path_for_c(path: Path) -> bytes:
    return bytes(path)


def libpcap_name() -> str | None:
    """What to give `ctypes.CDLL`."""
    from ctypes.util import find_library

    return find_library("pcap")


def try_lock_folder(folder: Path, held: ExitStack) -> bool:
    """Lock the folder until `held` closes. Returns False if another process has the lock."""
    with ExitStack() as opened:
        descriptor = os.open(folder, os.O_RDONLY)
        opened.callback(os.close, descriptor)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        held.push(opened.pop_all())
    return True
