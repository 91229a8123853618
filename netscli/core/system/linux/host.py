"""Privileges, limits, files, consoles and services on Linux."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from netscli.core.system import posix_host
from netscli.core.system.fallback import host as fallback_host
from netscli.core.system.fix import Fix
from netscli.core.system.posix_host import *  # noqa: F403

assert sys.platform != "win32"  # For the type checker.

HAS_PACKET_SOCKETS = True
HAS_SYSTEMD = True
CAPTURES_ON_LOOPBACK = True
SOCKETS_ARE_DESCRIPTORS = True
TCP_USER_TIMEOUT: int | None = 18
APPLICATION_SETTINGS = "~/.config/{application}/{file}"
XDG_FOLDERS = {"config": ".config", "data": ".local/share", "cache": ".cache"}

CAP_NET_RAW = 13
LIBPCAP_INSTALLERS = (
    ("apt", "install", "libpcap0.8", "-y"),
    ("dnf", "install", "libpcap", "-y"),
    ("zypper", "install", "-y", "libpcap1"),
    ("pacman", "-S", "--noconfirm", "libpcap"),
    ("apk", "add", "libpcap"),
)


def user_folder(kind: str) -> Path:
    """As platformdirs gives it, whose import takes two thirds as long as Python's start."""
    if (chosen := Path(os.environ.get(f"XDG_{kind.upper()}_HOME", ""))).is_absolute():
        return chosen / "netscli"
    if (home := Path(os.environ.get("HOME", ""))).is_absolute():
        return home / XDG_FOLDERS[kind] / "netscli"
    return fallback_host.user_folder(kind)


def neighbour_fix() -> Fix:
    return Fix("Run with sudo (in a container, add --cap-add=NET_ADMIN)")


def raw_socket_fix() -> Fix:
    if not _may_ever_hold(CAP_NET_RAW):  # The kernel would refuse to start a program marked so.
        return Fix("Start this container with --cap-add=NET_RAW, or allow the service CAP_NET_RAW")
    if getattr(sys, "frozen", False):  # A capability would hide its bundled libraries.
        return posix_host.administrator_fix()
    if not (python := _own_python()):
        return Fix(
            "Run with sudo. This Python is shared or cannot be copied, so setcap cap_net_raw+ep "
            "suits only an installation made with the system's python3 -m venv --copies"
        )
    grant = posix_host.as_root("setcap", "cap_net_raw+ep", str(python))
    advice = "Run with sudo, or let anyone who runs this environment's Python use raw sockets"
    if python.is_symlink() or python.stat().st_nlink > 1:
        copy = ("cp", "--remove-destination", str(_base_python()), str(python))
        return Fix(
            f"{advice}, copying it first so that the shared one gains nothing", (copy, grant)
        )
    return Fix(advice, (grant,))


def ping_fix() -> Fix:
    allow = posix_host.as_root("sysctl", "-w", "net.ipv4.ping_group_range=0 2147483647")
    return Fix("Allow ping sockets (to outlast a restart, set it in /etc/sysctl.d)", (allow,))


capture_fix = raw_socket_fix


def libpcap_fix() -> Fix:
    from shutil import which  # Loads the compression modules, which nothing else needs.

    for install in LIBPCAP_INSTALLERS:
        if which(install[0]):
            return Fix("Install libpcap", (posix_host.as_root(*install),))
    return Fix("Install libpcap with this system's package manager")


def _may_ever_hold(capability: int) -> bool:
    with suppress(OSError, IndexError):
        bounding_set = Path("/proc/self/status").read_bytes().partition(b"CapBnd:")[2].split()[0]
        return bool(int(bounding_set, 16) >> capability & 1)
    return True


def _base_python() -> Path:
    return Path(getattr(sys, "_base_executable", sys.executable)).resolve()


def _own_python() -> Path | None:
    """The file in this virtual environment that its other names for Python lead to."""
    if sys.prefix == sys.base_prefix:
        return None
    python = Path(sys.executable)
    while python.is_symlink() and (target := python.parent / python.readlink()).parent.samefile(
        python.parent
    ):
        python = target
    # One that finds its libraries relative to itself would stop working.
    return None if b"$ORIGIN" in python.read_bytes() else python
