"""Where captured packets come from."""

import sys
from collections.abc import Iterator
from typing import Any, Protocol

from netscli.core.capture.library import scapy
from netscli.core.errors import CouldNotTest, InvalidInput
from netscli.core.system import privileges
from netscli.core.system.interfaces import Adapter
from netscli.core.text import quoted

MAX_FILTER_CHARACTERS = 4096

Frame = tuple[int, int, int, bytes]  # Seconds, microseconds, length on the wire, data.


class Source(Protocol):
    link_type: int

    def read(self, wait_s: float) -> Iterator[Frame]:
        """Some of the frames that have arrived, waiting this long if there are none."""

    def drain(self) -> Iterator[Frame]:
        """The frames that arrived before now and have not been read."""

    def dropped(self) -> int | None:
        """Frames that matched the filter and were lost, or None if the system does not say."""

    def close(self) -> None: ...


def open_source(adapter: Adapter, bpf_filter: str | None) -> Source:
    """Listening by the time it returns. Never promiscuous, and never without the filter."""
    if bpf_filter and (len(bpf_filter) > MAX_FILTER_CHARACTERS or "\0" in bpf_filter):
        raise InvalidInput(f"A filter is text of at most {MAX_FILTER_CHARACTERS:,} characters.")
    if not adapter.is_up:
        raise CouldNotTest(f"Cannot capture on {adapter.name}: it is down. Bring it up first.")
    try:
        if sys.platform == "linux":
            from netscli.core.capture.ring import RingSource

            return RingSource(adapter, bpf_filter)
        from netscli.core.capture.portable import ScapySource

        return ScapySource(adapter, bpf_filter)
    except PermissionError:
        raise CouldNotTest(
            f"Cannot capture on {adapter.name}: permission denied. {privileges.capture_fix()}"
        ) from None


def compile_filter(bpf_filter: str, link_type: int) -> Any:
    """A BPF program, which the caller frees."""
    compile_with_libpcap = scapy("arch.common").compile_filter
    try:
        return compile_with_libpcap(bpf_filter, linktype=link_type)
    except ImportError:
        raise CouldNotTest(
            f"A capture filter needs libpcap, so nothing was captured. {privileges.libpcap_fix()}"
        ) from None
    except scapy("error").Scapy_Exception as error:
        cause = str(error).partition(f"{bpf_filter!r} ")[2].strip("()") or error
        raise InvalidInput(
            f"The filter {quoted(bpf_filter)} is not valid: {cause}. "
            "Use tcpdump's syntax, such as 'tcp port 80 and host 10.0.0.5'."
        ) from None
