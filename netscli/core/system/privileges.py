"""What this process lacks, and the exact fix on this OS."""

import errno
import os
import shlex
import sys
from contextlib import suppress

from netscli.core.budget import MAX_IN_FLIGHT

# Left for everything but probes: stdio, capture files, imports, name lookups.
RESERVED_DESCRIPTORS = 64

# The kernel ran out of something that finished probes give back, so waiting helps.
SHORTAGES = frozenset(
    {errno.EMFILE, errno.ENFILE, errno.ENOBUFS, errno.ENOMEM, errno.EAGAIN, errno.EWOULDBLOCK}
)


def raw_socket_fix(platform: str = sys.platform) -> str:
    if platform == "linux":
        program = shlex.quote(os.path.realpath(sys.executable))
        return (
            f"Run as root, or grant the capability: sudo setcap cap_net_raw+ep {program} "
            "(in a container, add --cap-add=NET_RAW)."
        )
    return "Run as Administrator." if platform == "win32" else "Run with sudo."


def ping_fix(platform: str = sys.platform) -> str:
    if platform == "linux":
        return 'Allow ping sockets: sudo sysctl -w net.ipv4.ping_group_range="0 2147483647".'
    return raw_socket_fix(platform)


def capture_fix(platform: str = sys.platform) -> str:
    if platform == "darwin":
        return (
            "Run with sudo, or make /dev/bpf* readable: "
            "brew install --cask wireshark-chmodbpf, then log in again."
        )
    if platform == "win32":
        return "Install Npcap (npcap.com); if it is limited to administrators, run as one."
    return raw_socket_fix(platform)


def libpcap_fix(platform: str = sys.platform) -> str:
    if platform == "linux":
        return "Install libpcap: sudo apt install libpcap0.8, or sudo dnf install libpcap."
    return capture_fix(platform) if platform == "win32" else "Install it: brew install libpcap."


def explain(error: OSError, platform: str = sys.platform) -> str:
    """Why this machine could not send, with the next step. Never a fact about the target."""
    if error.errno == errno.EHOSTUNREACH and platform == "darwin":
        return (
            "macOS refused the packet at once, as it does when the app that started netscli lacks "
            "Local Network access. Grant it in System Settings > Privacy & Security > Local "
            "Network and restart that app, or run netscli from Terminal"
        )
    if error.errno in (errno.EHOSTUNREACH, errno.ENETUNREACH, errno.ENETDOWN):
        return "this machine has no route there. Check its link, routes and VPN"
    if error.errno in (errno.EMFILE, errno.ENFILE):
        return "this process ran out of file descriptors. Raise the limit with ulimit -n"
    if error.errno == errno.ENOBUFS:
        fix = " or raise net.ipv4.neigh.default.gc_thresh3" if platform == "linux" else ""
        return f"the kernel's neighbour table or send queue is full. Scan a smaller range{fix}"
    if error.errno in (errno.EPERM, errno.EACCES):
        return "this machine's firewall or routes forbid it, or it is a broadcast address"
    return error.strerror or str(error)


def raise_descriptor_limit() -> None:
    """Ask for enough descriptors for a full window: macOS starts a process with 256."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 4 * MAX_IN_FLIGHT
        if hard != resource.RLIM_INFINITY:
            wanted = min(wanted, hard)
        if 0 <= soft < wanted:
            with suppress(OSError, ValueError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def descriptors_for_probes() -> int:
    if sys.platform != "win32":
        import resource

        soft, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
        if soft != resource.RLIM_INFINITY:
            return max(soft - RESERVED_DESCRIPTORS, soft // 4)
    return MAX_IN_FLIGHT
