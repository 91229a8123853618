"""Finds the IPv6 nodes on a link with three multicast probes, since some nodes ignore each.

A node answers an all-nodes echo from an address like the asker's, so it is sent from each of ours.
One that ignores multicast pings still objects to an unknown option, and reports its multicast
groups, which hold the last 24 bits of each of its addresses.
"""

import itertools
import os
import socket
import struct
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from ipaddress import IPv6Address

from msgspec import Struct

from netscli.core import clock
from netscli.core.debug_log import DebugLog
from netscli.core.policy import Link
from netscli.core.protocols import icmp, ndp
from netscli.core.protocols.exchange import send_and_wait
from netscli.core.protocols.sockets import queued_packets
from netscli.core.run import Run
from netscli.core.scanners.hosts.echo_threads import EchoThreads
from netscli.core.scanners.hosts.host_sweep import SLEEPER_WAIT_S
from netscli.core.system import backend, poller, recvmsg
from netscli.core.system.icmp_types import EchoRequest

log = DebugLog(__name__)

ALL_NODES = IPv6Address("ff02::1")
PARAMETER_PROBLEM, MLD_QUERY, MLD_REPORT, MLD2_REPORT = 4, 130, 131, 143
EVIDENCE = {PARAMETER_PROBLEM: "icmp-error", MLD_REPORT: "mld", MLD2_REPORT: "mld"}
ROUNDS, ROUND_GAP_S = 3, 0.08
MLD_DELAY_MS = 100
MAX_SOURCES = 8
MAX_HEARD = 8192
SOL_PACKET, PACKET_ADD_MEMBERSHIP, PACKET_MR_ALLMULTI = 263, 1, 2

ROUTER_ALERT = b"\x05\x02\0\0\x01\0"
# RFC 4727's experimental option whose top bits say "discard, and tell the sender even so".
UNKNOWN_OPTION = b"\x9e\x04\0\0\0\0"


class MulticastReplies(Struct):
    # With what each answered: nothing, if it was only overheard.
    responders: dict[IPv6Address, set[str]] = {}
    macs: set[str] = set()
    endings: set[int] = set()  # The last 24 bits of addresses in use.
    methods: dict[str, None] = {}
    failure: str | None = None

    @property
    def is_full(self) -> bool:
        return max(len(self.responders), len(self.macs), len(self.endings)) >= MAX_HEARD

    def add(self, address: IPv6Address, evidence: str | None) -> None:
        if not self.is_full:
            self.responders.setdefault(address, set()).update([evidence] if evidence else [])


def mld_query(source: bytes) -> bytes:
    """Version 2, with the standard's default timers, since listeners adopt what a query states."""
    query = struct.pack("!B3xH2x16xBBH", MLD_QUERY, MLD_DELAY_MS, 2, 125, 0)
    alert = (ndp.HOP_BY_HOP, ROUTER_ALERT)
    return ndp.build_packet(source, ALL_NODES.packed, query, hop_limit=1, extension=alert)


def unknown_option_echo(source: bytes) -> bytes:
    echo = icmp.echo_request(0, 0, b"", ipv6=True)
    option = (ndp.DESTINATION_OPTIONS, UNKNOWN_OPTION)
    return ndp.build_packet(source, ALL_NODES.packed, echo, extension=option)


def reported_endings(report: bytes) -> set[int]:
    groups = [report[8:24]] if report[0] == MLD_REPORT else []
    offset = 8
    while report[0] == MLD2_REPORT and offset + 20 <= len(report):
        _, extra_words, sources, group = struct.unpack_from("!BBH16s", report, offset)
        groups.append(group)
        offset += 20 + 16 * sources + 4 * extra_words
    return {int.from_bytes(group[13:]) for group in groups if group[:-3] == ndp.SOLICITED_NODES}


def query_all_nodes(link: Link, run: Run) -> MulticastReplies:
    with ExitStack() as sockets:
        prober = _MulticastProber(link, sockets)
        send_at_s = [number * ROUND_GAP_S for number in range(ROUNDS)]
        duration_s = ROUNDS * ROUND_GAP_S + (run.timeout_s or SLEEPER_WAIT_S - ROUND_GAP_S)
        for address, evidence in send_and_wait(
            prober.receive, run, duration_s, send=prober.send, send_at_s=send_at_s, now=clock.now
        ):
            prober.replies.add(address, evidence)
        log.debug("sent %s on %s", list(prober.replies.methods), link.adapter.name)
        run.progress(1, f"{len(prober.replies.responders)} answered")
        return prober.replies


class _MulticastProber:
    def __init__(self, link: Link, sockets: ExitStack) -> None:
        self.replies = MulticastReplies()
        self._index = link.adapter.index
        self._token = os.urandom(icmp.TOKEN_BYTES)
        # Temporary addresses come by the handful, and one for each subnet draws the same answers.
        by_subnet = {int(own.ip) >> 64: own.ip for own in link.adapter.ipv6}
        self._sources = list(by_subnet.values())[-MAX_SOURCES:]
        self._echoes: list[socket.socket] = []
        self._link: ndp.LinkSocket | None = None
        for source in self._sources:
            with suppress(OSError):  # Not allowed, or the address is still being checked.
                sock = sockets.enter_context(icmp.open_socket(socket.AF_INET6))
                sock.bind((str(source), 0, 0, self._index if source.is_link_local else 0))
                recvmsg.prepare(sock)
                self._echoes.append(sock)
        # The ping call gives only the first reply, but each node that answers first solicits us,
        # and so enters the neighbour table.
        self._ping_call: EchoThreads | None = None
        self._calls = itertools.count()
        if not self._echoes and (api := backend.icmp.echo_api(socket.AF_INET6)):
            self._ping_call = EchoThreads(api)
            sockets.enter_context(self._ping_call.sock)
        with suppress(OSError):
            self._link = ndp.LinkSocket(link.adapter)
            # Reports go to groups that this machine has not joined.
            every_group = struct.pack("iHH8x", self._index, PACKET_MR_ALLMULTI, 0)
            sockets.enter_context(self._link.sock)
            self._link.sock.setsockopt(SOL_PACKET, PACKET_ADD_MEMBERSHIP, every_group)

    def send(self) -> None:
        methods = self.replies.methods
        echo = icmp.echo_request(0, 0, self._token, ipv6=True)
        try:
            for sock in self._echoes:
                sock.sendto(echo, (str(ALL_NODES), 0, 0, self._index))
                methods["all-nodes echo"] = None
            if self._ping_call:
                for source in self._sources:
                    request = EchoRequest(
                        ip=str(ALL_NODES),
                        scope_id=self._index,
                        source=str(source),
                        payload=self._token,
                        wait_s=SLEEPER_WAIT_S,
                    )
                    self._ping_call.start(next(self._calls), request)
                    methods["all-nodes echo"] = None
            for source in self._sources if self._link else ():
                assert self._link
                self._link.multicast(unknown_option_echo(source.packed))
                methods["an unknown option"] = None
                if source.is_link_local:
                    self._link.multicast(mld_query(source.packed))
                    methods["MLD"] = None
        except OSError as error:
            self.replies.failure = backend.sockets.explain(error)

    def receive(self, wait_s: float) -> Iterator[tuple[IPv6Address, str | None]]:
        """Each address heard, with the probe that it answered, if any."""
        replies = self.replies
        poller.wait(
            [*self._echoes, *([self._link.sock] if self._link else [])], poller.READ, wait_s
        )
        for packet in itertools.chain.from_iterable(map(queued_packets, self._echoes)):
            echo = icmp.parse_echo(packet.data, ipv6=True)
            if echo and not echo.error and echo.payload == self._token:
                yield IPv6Address(packet.sender[0].partition("%")[0]), "all-nodes"
        for done in self._ping_call.receive() if self._ping_call else ():
            if isinstance(done.outcome, OSError):
                replies.failure = backend.sockets.explain(done.outcome)
            elif not done.outcome.error:
                yield IPv6Address(done.outcome.sender), "all-nodes"
        for message, mac, _ in self._link.messages() if self._link else ():
            if not replies.is_full:
                yield IPv6Address(message.source), EVIDENCE.get(message.icmp[0])
                replies.macs.update([mac] if mac else [])
                replies.endings |= reported_endings(message.icmp)
