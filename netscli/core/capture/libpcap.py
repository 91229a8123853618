"""Opens handles and compiles filters with libpcap (Npcap on Windows), through scapy's bindings."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import byref, create_string_buffer
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from netscli.core.capture.file import SNAP_LENGTH, file_header
from netscli.core.capture.scapy_loader import scapy
from netscli.core.errors import CouldNotTest, InvalidInput
from netscli.core.system import backend
from netscli.core.system.fix import NeedsFix
from netscli.core.text import capped, quoted

ANY_DEVICE = "any"
DLT_RAW = 12  # What libpcap calls the link type that files number 101.
BUFFER_TIMEOUT_MS = 25  # The kernel hands over a buffer that is not full after this long.
PERMISSION_DENIED = -8
NETMASK_UNKNOWN = -1
MAX_FILTER_CHARACTERS = 4096
MAX_OPTIMISED_CHARACTERS = 1024  # The optimiser takes seconds over a few hundred terms.
_DISPLAY_FILTER = re.compile(
    r"\b(ip|ipv6|tcp|udp|eth|frame)\.[a-z]|^\s*(dns|http|tls|dhcp)\b", re.I
)


class FilterMatchesNothing(InvalidInput):
    """The filter is well formed, but no packet of this link type can match it."""


def bindings() -> Any:
    try:
        return scapy("libs.winpcapy")
    except OSError:
        raise NeedsFix(
            "libpcap is needed, and is not installed", backend.host.libpcap_fix()
        ) from None


def check_filter(bpf_filter: str | None) -> None:
    if bpf_filter and (len(bpf_filter) > MAX_FILTER_CHARACTERS or "\0" in bpf_filter):
        raise InvalidInput(f"A filter is text of at most {MAX_FILTER_CHARACTERS:,} characters.")


def last_error(handle: Any) -> str:
    return capped(bindings().pcap_geterr(handle).decode(errors="replace"))


@contextmanager
def live_handle(
    device: str, buffer_bytes: int, *, promiscuous: bool = False, snap_length: int = SNAP_LENGTH
) -> Iterator[Any]:
    """A handle that never blocks."""
    pcap = bindings()
    message = create_string_buffer(pcap.PCAP_ERRBUF_SIZE)
    if not (handle := pcap.pcap_create(device.encode(), message)):
        raise OSError(message.value.decode(errors="replace"))
    try:
        pcap.pcap_set_snaplen(handle, snap_length)
        pcap.pcap_set_promisc(handle, int(promiscuous))
        pcap.pcap_set_timeout(handle, BUFFER_TIMEOUT_MS)
        pcap.pcap_set_buffer_size(handle, buffer_bytes)
        if (status := pcap.pcap_activate(handle)) == PERMISSION_DENIED:
            raise PermissionError
        if status < 0:
            raise OSError(last_error(handle) or pcap.pcap_statustostr(status).decode())
        if pcap.pcap_setnonblock(handle, 1, message) < 0:
            raise OSError(message.value.decode(errors="replace"))
        yield handle
    finally:
        pcap.pcap_close(handle)


@contextmanager
def raw_ip_handle() -> Iterator[Any]:
    """A handle that only compiles filters, for packets with no link header."""
    pcap = bindings()
    handle = pcap.pcap_open_dead(DLT_RAW, SNAP_LENGTH)
    try:
        yield handle
    finally:
        pcap.pcap_close(handle)


@contextmanager
def offline_handle(link_type: int) -> Iterator[Any]:
    """A handle on an empty file, so that libpcap refuses terms that need a live capture."""
    pcap = bindings()
    message = create_string_buffer(pcap.PCAP_ERRBUF_SIZE)
    with TemporaryDirectory() as folder:
        path = Path(folder, "empty.pcap")
        path.write_bytes(file_header(link_type))
        if not (handle := pcap.pcap_open_offline(backend.host.path_for_c(path), message)):
            raise CouldNotTest(f"Cannot filter: {message.value.decode(errors='replace')}.")
        try:
            yield handle
        finally:
            pcap.pcap_close(handle)


@contextmanager
def compiled(bpf_filter: str, handle: Any) -> Iterator[Any]:
    pcap = bindings()
    program = pcap.bpf_program()
    text = bpf_filter.encode(errors="replace")
    optimise = len(bpf_filter) <= MAX_OPTIMISED_CHARACTERS
    if pcap.pcap_compile(handle, byref(program), text, optimise, NETMASK_UNKNOWN) < 0:
        reason = last_error(handle)  # libpcap has no error codes for filters, only this text.
        failure = FilterMatchesNothing if "rejects all packets" in reason else InvalidInput
        hint = "It looks like Wireshark's. " if _DISPLAY_FILTER.search(bpf_filter) else ""
        raise failure(
            f"The filter {quoted(bpf_filter)} is not valid: {reason}. {hint}"
            "Use tcpdump's syntax, such as 'tcp port 80 and host 10.0.0.5'."
        )
    try:
        yield program
    finally:
        pcap.pcap_freecode(byref(program))
