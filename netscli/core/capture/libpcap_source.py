"""Captures on macOS and Windows, and on `any`, through libpcap and Npcap.

scapy's own sockets would hide read errors and, on Windows, drops. On macOS they buffer only 64 kB,
and compile a filter for a link type that they guess.
"""

import time
from collections.abc import Iterator
from contextlib import ExitStack
from ctypes import POINTER, byref, c_ubyte, string_at

from netscli.core.capture import libpcap
from netscli.core.capture.file import LINKTYPE_RAW, SNAP_LENGTH, Frame
from netscli.core.capture.headers import LINKTYPE_SLL2
from netscli.core.capture.scapy_loader import scapy
from netscli.core.system.interfaces import Adapter

BUFFER_BYTES = 2**25
MAX_READS = 512
IDLE_S = 0.01


class LibpcapSource:
    def __init__(
        self,
        adapter: Adapter,
        bpf_filter: str | None,
        *,
        promiscuous: bool = False,
        snap_length: int = SNAP_LENGTH,
    ) -> None:
        self._pcap = pcap = libpcap.bindings()
        is_any = adapter.name == libpcap.ANY_DEVICE
        device = adapter.name if is_any else _device_of(adapter)
        with ExitStack() as resources:
            self._handle = handle = resources.enter_context(
                libpcap.live_handle(
                    device, BUFFER_BYTES, promiscuous=promiscuous, snap_length=snap_length
                )
            )
            if is_any:  # Its header names the interface. An old libpcap keeps to the first SLL.
                pcap.pcap_set_datalink(handle, LINKTYPE_SLL2)
            if bpf_filter:
                with libpcap.compiled(bpf_filter, handle) as program:
                    if pcap.pcap_setfilter(handle, byref(program)) < 0:
                        raise OSError(libpcap.last_error(handle))
            link: int = pcap.pcap_datalink(handle)
            self.link_type = LINKTYPE_RAW if link == libpcap.DLT_RAW else link
            self._resources = resources.pop_all()

    def read(self, wait_s: float) -> Iterator[Frame]:
        for _ in range(MAX_READS):
            if not (frame := self._next()):
                time.sleep(min(wait_s, IDLE_S))
                return
            yield frame

    def drain(self, limit_s: float) -> Iterator[Frame]:
        ended_at, began_at = time.time(), time.monotonic()
        while (elapsed_s := time.monotonic() - began_at) < limit_s:
            if frame := self._next():
                if frame[0] + frame[1] / 1e6 > ended_at:
                    return
                yield frame
            elif elapsed_s > 4 * libpcap.BUFFER_TIMEOUT_MS / 1000:
                return
            else:
                time.sleep(IDLE_S)
        if frame:  # libpcap cannot say how many are left.
            raise OSError("the last packets were not read in time")

    def dropped(self) -> int | None:
        statistics = self._pcap.pcap_stat()
        failed = self._pcap.pcap_stats(self._handle, byref(statistics))
        return None if failed else statistics.ps_drop

    def close(self) -> None:
        self._resources.close()

    def _next(self) -> Frame | None:
        header, data = POINTER(self._pcap.pcap_pkthdr)(), POINTER(c_ubyte)()
        status = self._pcap.pcap_next_ex(self._handle, byref(header), byref(data))
        if status < 0:
            raise OSError(libpcap.last_error(self._handle))
        if not status:
            return None
        packet = header.contents
        return packet.ts.tv_sec, packet.ts.tv_usec, packet.len, string_at(data, packet.caplen)


def _device_of(adapter: Adapter) -> str:
    r"""Npcap knows "Wi-Fi" as \Device\NPF_{...}."""
    scapy("arch")  # Tells scapy how to list this system's interfaces.
    try:
        return str(scapy("interfaces").network_name(adapter.name))
    except ValueError:
        raise OSError("libpcap does not list it") from None
