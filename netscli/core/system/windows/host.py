"""Privileges, limits, files, consoles and services on Windows."""

import ctypes
import errno
import io
import signal
import socket
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from netscli.core.system.fallback.host import user_folder as user_folder
from netscli.core.system.fix import Fix
from netscli.core.system.windows import icmp
from netscli.core.system.windows.dll import library

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

HAS_PACKET_SOCKETS = False
HAS_SYSTEMD = False
CONSOLE_READS_ANSI = False  # Windows Terminal does, but not the console before it.
CAPTURES_ON_LOOPBACK = False  # Npcap does not list it under Windows' name for it.
SOCKETS_ARE_DESCRIPTORS = False  # They are handles, of which a process may hold millions.
TCP_USER_TIMEOUT: int | None = None
APPLICATION_SETTINGS = "%APPDATA%\\{application}\\{file}"

CP_UTF8 = 65001
MAX_PATH_CHARACTERS = 32768


def user_id() -> int | None:
    """An elevated process is still the same user, so no file needs handing back."""
    return None


def administrator_fix() -> Fix:
    return Fix("Run as Administrator")


neighbour_fix = raw_socket_fix = ping_fix = administrator_fix


def capture_fix() -> Fix:
    return Fix("Install Npcap (npcap.com); if it is limited to administrators, run as one")


libpcap_fix = capture_fix


def try_ping_socket() -> None:
    """Windows has an ICMP handle in place of a ping socket."""
    if not icmp.echo_api(socket.AF_INET):
        raise OSError("IcmpCreateFile failed")


def descriptor_limit() -> int | None:
    return None


def raise_descriptor_limit(wanted: int) -> None:
    """Sockets count against no limit."""


def stop_signals() -> list[signal.Signals]:
    """These include Ctrl-Break, the only signal that a parent can send to one process group."""
    return [signal.SIGINT, signal.SIGTERM, signal.Signals["SIGBREAK"]]


def output_stream(stream: io.TextIOWrapper) -> TextIO:
    """A UTF-8 stream that raises BrokenPipeError once its reader has left, as on other systems."""
    stream.reconfigure(encoding="utf-8", errors="replace")
    if stream.isatty():  # Python writes to a console in UTF-16, whatever its code page.
        return stream
    return io.TextIOWrapper(
        io.BufferedWriter(_Redirected(stream.fileno(), "w", closefd=False)),
        encoding="utf-8",
        errors="replace",
        line_buffering=bool(stream.line_buffering or stream.write_through),
    )


class _Redirected(io.FileIO):
    def write(self, data: "ReadableBuffer", /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno == errno.EINVAL:  # What the C runtime makes of ERROR_NO_DATA.
                raise BrokenPipeError(errno.EPIPE, "Broken pipe") from None
            raise


def has_legacy_code_page() -> bool:
    """Whether the shell would misread UTF-8 in a pipe. With no console, the code page is 0."""
    return library("kernel32").GetConsoleOutputCP() not in (0, CP_UTF8)


def path_for_c(path: Path) -> bytes:
    """Encode a path for a C library's fopen, which expects the ANSI code page and not UTF-8."""
    with suppress(UnicodeEncodeError):
        return str(path).encode("mbcs")
    short = ctypes.create_unicode_buffer(MAX_PATH_CHARACTERS)
    library("kernel32").GetShortPathNameW(str(path), short, len(short))
    return (short.value or str(path)).encode("mbcs", "replace")


def libpcap_name() -> str | None:
    """Npcap's library. Once scapy has loaded it, Windows finds it by this name alone."""
    return "wpcap.dll"


def try_lock_folder(folder: Path, held: ExitStack) -> bool:
    raise OSError(errno.ENOTSUP, "Windows cannot lock a folder")
