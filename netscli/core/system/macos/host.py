"""Privileges, limits, files, consoles and services on macOS."""

import sys

from netscli.core.system import posix_host
from netscli.core.system.fallback.host import user_folder as user_folder
from netscli.core.system.fix import Fix
from netscli.core.system.posix_host import *  # noqa: F403

assert sys.platform != "win32"  # For the type checker.

HAS_PACKET_SOCKETS = False
HAS_SYSTEMD = False
CAPTURES_ON_LOOPBACK = True
SOCKETS_ARE_DESCRIPTORS = True
TCP_USER_TIMEOUT: int | None = None
APPLICATION_SETTINGS = "~/Library/Application Support/{application}/{file}"


neighbour_fix = raw_socket_fix = ping_fix = posix_host.administrator_fix


def capture_fix() -> Fix:
    install = ("brew", "install", "--cask", "wireshark-chmodbpf")
    return Fix("Run with sudo, or make /dev/bpf* readable and log in again", (install,))


def libpcap_fix() -> Fix:
    return Fix("Install libpcap", (("brew", "install", "libpcap"),))
