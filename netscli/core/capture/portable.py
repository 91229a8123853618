"""Capture on macOS and Windows, through scapy's BPF and Npcap sockets."""

import time
from collections.abc import Iterator

from netscli.core.capture.library import scapy
from netscli.core.capture.source import Frame, compile_filter
from netscli.core.errors import CouldNotTest
from netscli.core.system import privileges
from netscli.core.system.interfaces import Adapter

LINKTYPE_ETHERNET = 1
MAX_READS = 512
DRAIN_S = 0.25


class ScapySource:
    def __init__(self, adapter: Adapter, bpf_filter: str | None) -> None:
        conf = scapy("config").conf
        if bpf_filter:  # Checked apart, so that a bad filter is not blamed on privileges.
            scapy("arch.common").free_filter(compile_filter(bpf_filter, LINKTYPE_ETHERNET))
        try:
            conf.ifaces.reload()
            self._socket = conf.L2listen(iface=adapter.name, filter=bpf_filter, promisc=False)
        except (scapy("error").Scapy_Exception, RuntimeError, OSError, ValueError) as error:
            raise CouldNotTest(
                f"Cannot capture on {adapter.name}: {error}. {privileges.capture_fix()}"
            ) from None
        layer = getattr(self._socket, "LL", None) or self._socket.guessed_cls
        self.link_type: int = conf.l2types.layer2num.get(layer, LINKTYPE_ETHERNET)

    def read(self, wait_s: float) -> Iterator[Frame]:
        for _ in range(MAX_READS):
            if not self._socket.select([self._socket], wait_s):
                return
            wait_s = 0.001  # scapy takes zero to mean its own default.
            _, data, timestamp = self._socket.recv_raw()
            if data:
                seconds, microseconds = divmod(round((timestamp or time.time()) * 1e6), 10**6)
                yield seconds, microseconds, len(data), data

    def drain(self) -> Iterator[Frame]:
        give_up_at = time.monotonic() + DRAIN_S
        while time.monotonic() < give_up_at and (frames := list(self.read(0.001))):
            yield from frames

    def dropped(self) -> int | None:
        statistics = getattr(self._socket, "get_stats", None)
        return statistics()[1] if statistics else None

    def close(self) -> None:
        self._socket.close()
