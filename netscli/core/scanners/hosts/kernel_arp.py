"""ARP without privileges: send each address a datagram, and read what the kernel resolved."""

import random
import socket
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from netscli.core import clock
from netscli.core.debug_log import DebugLog
from netscli.core.policy import Target
from netscli.core.ports import DISCARD_PORT
from netscli.core.protocols.host_reply import HostReply
from netscli.core.protocols.sockets import nonblocking_socket
from netscli.core.run import TICK_S, Run
from netscli.core.scanners.hosts import neighbour_table
from netscli.core.scanners.hosts.congestion import MOST_SLOWDOWN
from netscli.core.scanners.hosts.host_sweep import (
    SLEEPER_WAIT_S,
    AnswerListener,
    Listener,
    Pacer,
    SweepResult,
)
from netscli.core.scanners.hosts.send_errors import SendErrors
from netscli.core.system import backend
from netscli.core.system.neighbour import Neighbour, unicast_mac
from netscli.core.threads import Task

log = DebugLog(__name__)

# The kernel repeats a request once a second and gives up after three; we cannot hurry it.
KERNEL_RETRY_S, KERNEL_GIVES_UP_S = 1.05, 3.1
KERNEL_TRIES = 3
CLEAN_PASSES, LOSSY_PASSES, MOST_PASSES = 2, 6, 24
SLOWDOWN_STEP = 4.0
SMALLEST_CHUNK, LARGEST_CHUNK = 256, 4096
# macOS asks once for each second in which something is sent, and gives up at the sixth.
SEND_FAILS_AFTER_S = 8.0


def trigger_resolution(target: Target, errors: SendErrors | None = None) -> bool:
    """Send an empty datagram, so that the kernel resolves the address.

    False if the kernel reports that resolution has failed, which Linux never does.
    """
    # A socket each: datagrams waiting on ARP would fill a shared one, and its errors would cross.
    sock = nonblocking_socket(target, socket.SOCK_DGRAM)
    try:
        backend.icmp.ask_for_errors(sock)
        sock.sendto(b"", target.socket_address(DISCARD_PORT))
    except OSError as error:
        if (errors or SendErrors()).is_silent_neighbour(error, target):
            return False
        raise
    finally:
        sock.close()
    return True


def resolution_fails(target: Target, run: Run, *, since: float) -> bool:
    """Whether the kernel's requests, begun at that time, go unanswered. It needs no table."""
    with suppress(OSError):
        while trigger_resolution(target):
            if run.stopped or clock.monotonic() > since + SEND_FAILS_AFTER_S:
                return False
            run.sleep(KERNEL_RETRY_S / 4)
        return True
    return False


def ask_system(target: Target, source: str, interface: str, run: Run) -> Neighbour | None:
    """Resolve a MAC by the system's own call. None if there is no such call, or it failed.

    The MAC may be a remembered one, so only the table can say that it is fresh.
    """
    if not backend.icmp.RESOLVES_NEIGHBOURS or target.is_ipv6:
        return None
    asking = Task(partial(backend.icmp.resolve_neighbour, target.ip, source))
    while not asking.wait(TICK_S):
        if run.stopped:
            return None
    try:
        mac = asking.result()
    except OSError:
        return None
    if mac is None:
        return Neighbour(target.ip, None, interface, "unresolved")
    return Neighbour(target.ip, unicast_mac(mac), interface, None) if unicast_mac(mac) else None


def resolve_hosts(
    targets: Sequence[Target],
    run: Run,
    *,
    wireless: bool,
    while_listening: Listener,
    on_answer: AnswerListener | None = None,
) -> SweepResult:
    """The targets that the kernel heard from during this call. Older entries prove nothing."""
    # Half of what is free, so that the rest of the machine can still find its neighbours.
    size = min(max(backend.tables.neighbour_room() // 2, SMALLEST_CHUNK), LARGEST_CHUNK)
    with run.budget.share(run.max_concurrency) as share:
        pacer = Pacer(share, run, wireless=wireless, pause=run.sleep)
        resolver = _KernelSweep(pacer, run, while_listening, wireless=wireless)
        resolver.on_answer = on_answer
        for start in range(0, len(targets), size):
            chunk = targets[start : start + size]
            with run.phase(start / len(targets), (start + len(chunk)) / len(targets)):
                resolver.resolve(chunk, is_last=start + size >= len(targets))
            if run.stopped or resolver.sweep.unreadable:
                break
    return resolver.sweep


class _KernelSweep:
    """Resolves addresses a chunk at a time, and slows down when hosts answer late.

    The kernel never asks twice for a host that it knows, so there can be no canaries.
    """

    def __init__(
        self, pacer: Pacer, run: Run, while_listening: Listener, *, wireless: bool
    ) -> None:
        self.sweep = SweepResult()
        self.on_answer: AnswerListener | None = None
        self._before = {entry.label: entry for entry in neighbour_table.hints()}
        self._errors = SendErrors()
        self._pacer, self._run, self._while_listening = pacer, run, while_listening
        self._most_slowdown = SLOWDOWN_STEP if wireless else MOST_SLOWDOWN
        self._newcomers = 0  # Hosts that the kernel had no MAC for.

    def _trigger(self, target: Target) -> None:
        trigger_resolution(target, self._errors)

    def resolve(self, chunk: Sequence[Target], *, is_last: bool) -> None:
        run, sweep = self._run, self.sweep
        # In order, a rate limit would spare the first addresses and hide the rest without a sign.
        silent = random.sample(chunk, len(chunk))
        passes, at_start, prompt = CLEAN_PASSES, self._newcomers, 0
        for number in range(MOST_PASSES):
            known = self._newcomers
            failures = {
                target.label: why
                for target, why in self._pacer.send_all(silent, self._trigger)
                if why
            }
            sent_at = clock.monotonic()
            if number % KERNEL_TRIES == 0:
                began_at = sent_at
            if number == 0:
                sweep.not_probed |= failures
                silent = [target for target in silent if target.label not in failures]
            if silent := self._collect(silent, at=sent_at + 0.02):
                self._while_listening(sweep, True)
                silent = self._collect(silent, at=sent_at + (run.timeout_s or SLEEPER_WAIT_S))
            run.progress((number + 1) / (passes + 1), f"{len(sweep.replies)} answered")
            if number + 1 < passes:
                # Just before the kernel's retry, so that what answers the retry can be told apart.
                silent = self._collect(silent, at=sent_at + KERNEL_RETRY_S - 0.2)
            elif not is_last and self._newcomers == known:
                # The next chunk needs the room that these entries take.
                silent = self._collect(silent, at=began_at + KERNEL_GIVES_UP_S)
            if number == 0:
                prompt = self._newcomers - at_start
            elif self._newcomers > known:
                # Go on until the kernel has asked afresh in vain: twice, if most came late.
                is_heavy = self._newcomers - at_start > 2 * prompt + 1
                passes = max(passes, LOSSY_PASSES, number + 1 + KERNEL_TRIES * (1 + is_heavy))
            log.debug("kernel ARP pass %d: %d addresses still unresolved", number + 1, len(silent))
            if not silent or number + 1 >= passes or run.stopped:
                return
            if (number + 1) % KERNEL_TRIES == 0:
                if self._newcomers - at_start > 1.5 * prompt + 1:
                    slower = self._pacer.slowdown * SLOWDOWN_STEP
                    self._pacer.slowdown = min(slower, self._most_slowdown)
                random.shuffle(silent)
            run.sleep(sent_at + KERNEL_RETRY_S - clock.monotonic())
        sweep.unsure = True

    def _collect(self, targets: Sequence[Target], *, at: float) -> list[Target]:
        """At that time, record the targets whose entries are fresh, and return the others."""
        if not targets:
            return []
        self._run.sleep(at - clock.monotonic())
        replies, wanted = self.sweep.replies, {target.label for target in targets}
        if (table := neighbour_table.after_probing(ipv6=targets[0].is_ipv6)) is None:
            log.debug("the neighbour table cannot be read")
            self.sweep.unreadable = True
            return []
        for entry in table:
            earlier = self._before.get(entry.label)
            if entry.mac and entry.label in wanted and _is_fresh(entry, earlier):
                replies[entry.label] = HostReply(entry.label, clock.monotonic(), mac=entry.mac)
                self._newcomers += not (earlier and earlier.mac)
                if self.on_answer:
                    self.on_answer(entry.label, entry.mac)
        return [target for target in targets if target.label not in replies]


def _is_fresh(entry: Neighbour, earlier: Neighbour | None) -> bool:
    if earlier is None or earlier.mac != entry.mac:
        return True
    return entry.state == "reachable" and earlier.state != "reachable"
