"""Where frames come from: a capture or, without the right to one, ordinary UDP sockets."""

import socket
from contextlib import ExitStack, suppress
from ipaddress import IPv4Address

from netscli.core.capture.file import LINKTYPE_ETHERNET
from netscli.core.capture.source import PacketSource, open_source
from netscli.core.debug_log import DebugLog
from netscli.core.errors import CouldNotTest
from netscli.core.protocols import dhcp, mdns
from netscli.core.protocols.udp_payloads import MDNS_PORT
from netscli.core.run import Run
from netscli.core.system import backend, poller, socket_buffers
from netscli.core.system.interfaces import Adapter
from netscli.features.listen import frames
from netscli.features.listen.collector import Collector

log = DebugLog(__name__)

DRAIN_S = 0.5
MAX_READS = 256  # From one socket, before the others have their turn.
BROADCAST = "255.255.255.255"
_SOCKETS = (
    ("mDNS", mdns.GROUP_V4, MDNS_PORT),
    ("SSDP", "239.255.255.250", frames.SSDP_PORT),
    ("DHCP requests", BROADCAST, dhcp.SERVER_PORT),
    ("DHCP replies", BROADCAST, dhcp.CLIENT_PORT),
)


class CaptureListener:
    """Promiscuous, so that it hears each group without joining it, and each VLAN."""

    def __init__(self, adapter: Adapter, run: Run) -> None:
        self._source = self._open(adapter, run)
        if self._source.link_type != LINKTYPE_ETHERNET:
            self._source.close()
            raise CouldNotTest(f"{adapter.name} does not carry Ethernet frames.")

    @staticmethod
    def _open(adapter: Adapter, run: Run) -> PacketSource:
        program = frames.linux_program()
        try:
            return open_source(adapter, frames.FILTER, program=program, promiscuous=True)
        except CouldNotTest:  # Many Wi-Fi drivers for Windows refuse only promiscuous mode.
            source = open_source(adapter, frames.FILTER, program=program)
        run.mark_partial(
            f"{adapter.name} cannot be made promiscuous, so LLDP, CDP and other multicast may be "
            "missing. Use a wired interface."
        )
        return source

    def read(self, wait_s: float, collector: Collector) -> None:
        for *_, data in self._source.read(wait_s):
            collector.add_frame(data)

    def drain(self, collector: Collector) -> None:
        for *_, data in self._source.drain(DRAIN_S):
            collector.add_frame(data)

    def dropped(self) -> int | None:
        return self._source.dropped()

    def close(self) -> None:
        self._source.close()


class SocketListener:
    """Joining a group makes the kernel send an IGMP report. Nothing else is sent."""

    def __init__(self, adapter: Adapter) -> None:
        self.hears: list[str] = []
        self.lacks: list[str] = []
        self._resources = ExitStack()
        self._sockets: dict[socket.socket, int] = {}
        for name, group, port in _SOCKETS if adapter.ipv4 else ():
            try:
                self._sockets[self._open(adapter, group, port)] = port
                self.hears.append(name)
            except OSError as error:
                log.debug("cannot listen for %s: %s", name, error)
                self.lacks.append(name)

    def _open(self, adapter: Adapter, group: str, port: int) -> socket.socket:
        with ExitStack() as resources:
            sock = resources.enter_context(socket.socket(socket.AF_INET, socket.SOCK_DGRAM))
            sock.setblocking(False)
            socket_buffers.enlarge_receive_buffer(sock, mdns.RECEIVE_BUFFER_BYTES)
            if group == BROADCAST:
                backend.sockets.bind_to_interface(sock, adapter.name)
            backend.sockets.share_group_port(sock, (group, port))
            if group != BROADCAST:
                membership = socket.inet_aton(group) + adapter.ipv4[0].ip.packed
                sock.setsockopt(socket.IPPROTO_IP, socket.IP_ADD_MEMBERSHIP, membership)
            elif sock.getsockname()[0] != BROADCAST:
                raise OSError("it would take the replies to this machine's own DHCP client")
            self._resources.enter_context(resources.pop_all())
        return sock

    def read(self, wait_s: float, collector: Collector) -> None:
        poller.wait(list(self._sockets), poller.READ, wait_s)
        for sock, port in self._sockets.items():
            for _ in range(MAX_READS):
                try:
                    data, (sender, _) = sock.recvfrom(65_535)
                except OSError:
                    break
                collector.add_datagram(frames.HeardDatagram(IPv4Address(sender), port, data))

    def drain(self, collector: Collector) -> None:
        with suppress(OSError):
            self.read(0, collector)

    def dropped(self) -> int | None:
        counts = [backend.sockets.dropped_datagrams(sock) for sock in self._sockets]
        return None if None in counts else sum(filter(None, counts))

    def close(self) -> None:
        self._resources.close()
