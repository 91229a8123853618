"""Opens an interface for capture: with a packet ring on Linux, and with libpcap elsewhere."""

from collections.abc import Iterator
from typing import Protocol

from netscli.core.capture import libpcap
from netscli.core.capture.file import SNAP_LENGTH, Frame
from netscli.core.debug_log import DebugLog
from netscli.core.errors import CouldNotTest
from netscli.core.protocols.packet_socket import Filter
from netscli.core.system import backend, interfaces
from netscli.core.system.fix import NeedsFix
from netscli.core.system.interfaces import Adapter

log = DebugLog(__name__)


class PacketSource(Protocol):
    link_type: int

    def read(self, wait_s: float) -> Iterator[Frame]:
        """Some of the frames that have arrived, waiting this long if there are none."""

    def drain(self, limit_s: float) -> Iterator[Frame]:
        """The frames that arrived before now and have not been read, within this time."""

    def dropped(self) -> int | None:
        """Frames that matched the filter and were lost, or None if the system does not say."""

    def close(self) -> None: ...


def adapter_named(name: str) -> Adapter:
    """An interface, or `any` for all of them."""
    if name.strip().lower() == libpcap.ANY_DEVICE:
        return Adapter(name=libpcap.ANY_DEVICE, is_up=True)
    return interfaces.named(name)


def open_source(
    adapter: Adapter,
    bpf_filter: str | None,
    *,
    program: Filter = (),
    promiscuous: bool = False,
    snap_length: int = SNAP_LENGTH,
) -> PacketSource:
    """Start listening. No packet skips the filter.

    Linux runs a `program` in the filter's place, and then needs neither libpcap nor scapy.
    `snap_length` is for the other systems: a program returns its own.
    """
    libpcap.check_filter(bpf_filter)
    # An unplugged interface is allowed, since the user may want to capture its first packets.
    if not (adapter.is_up or "up" in adapter.flags):
        raise CouldNotTest(f"Cannot capture on {adapter.name}: it is down. Bring it up first.")
    log.debug("opening %s with the filter %r", adapter.name, bpf_filter)
    try:
        if backend.host.HAS_PACKET_SOCKETS and adapter.name != libpcap.ANY_DEVICE:
            from netscli.core.capture.ring import RingSource

            return RingSource(adapter, bpf_filter, program=program, promiscuous=promiscuous)
        from netscli.core.capture.libpcap_source import LibpcapSource

        return LibpcapSource(adapter, bpf_filter, promiscuous=promiscuous, snap_length=snap_length)
    except PermissionError:
        raise NeedsFix(
            f"Cannot capture on {adapter.name}: permission denied", backend.host.capture_fix()
        ) from None
    except OSError as error:
        raise CouldNotTest(
            f"Cannot capture on {adapter.name}: {error.strerror or error}."
        ) from None
