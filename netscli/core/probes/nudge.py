"""ARP without privileges: send each address a datagram, and read what the kernel resolved."""

import errno
import socket
import time
from collections.abc import Sequence

from netscli.core.policy import Target
from netscli.core.probes import unreachable
from netscli.core.probes.rounds import SLEEPER_WAIT_S, Census, Listener, Pacer, Reply
from netscli.core.probes.sockets import nonblocking_socket
from netscli.core.run import Run
from netscli.core.system import backend
from netscli.core.system.neighbour import Neighbour

DISCARD_PORT = 9
# The kernel repeats a request once a second and gives up after three; we cannot hurry it.
KERNEL_RETRY_S, KERNEL_GIVES_UP_S = 1.05, 3.1
CLEAN_PASSES, LOSSY_PASSES = 2, 6
SMALLEST_CHUNK, LARGEST_CHUNK = 256, 4096


def nudge(target: Target) -> None:
    # A socket each: datagrams waiting on ARP would fill a shared one, and its errors would cross.
    sock = nonblocking_socket(target, socket.SOCK_DGRAM)
    try:
        unreachable.ask_for_errors(sock)
        sock.sendto(b"", target.socket_address(DISCARD_PORT))
    except OSError as error:
        if error.errno != errno.EHOSTDOWN:  # The BSDs' word for "asked lately, and nobody came".
            raise
    finally:
        sock.close()


def resolve_everyone(
    targets: Sequence[Target],
    run: Run,
    *,
    wireless: bool,
    while_listening: Listener,
) -> Census:
    """The targets that the kernel heard from during this call. Older entries prove nothing."""
    census = Census()
    before = {entry.label: entry for entry in backend.current.neighbours()}
    # Half of what is free, so that the rest of the machine can still find its neighbours.
    size = min(max(backend.current.neighbour_room() // 2, SMALLEST_CHUNK), LARGEST_CHUNK)
    with run.budget.share(run.window) as share:
        pacer = Pacer(share, run, wireless=wireless, pause=run.sleep)
        for start in range(0, len(targets), size):
            chunk = targets[start : start + size]
            with run.phase(start / len(targets), (start + len(chunk)) / len(targets)):
                last_started_at = _resolve_chunk(chunk, census, before, pacer, run, while_listening)
            if start + size < len(targets):
                run.sleep(last_started_at + KERNEL_GIVES_UP_S - time.monotonic())
                _collect(chunk, census, before)
            if run.stopped:
                break
    return census


def _resolve_chunk(
    silent: Sequence[Target],
    census: Census,
    before: dict[str, Neighbour],
    pacer: Pacer,
    run: Run,
    while_listening: Listener,
) -> float:
    """Returns when the kernel last began asking for these addresses."""
    passes = CLEAN_PASSES
    began_at = time.monotonic()
    for number in range(LOSSY_PASSES):
        failures = {target.label: why for target, why in pacer.send_all(silent, nudge) if why}
        sent_at = time.monotonic()
        if number % 3 == 0:
            began_at = sent_at
        if number == 0:
            census.not_probed |= failures
            silent = [target for target in silent if target.label not in failures]
        run.sleep(0.02)
        remaining = _collect(silent, census, before)
        if remaining:
            while_listening(census, True)
            run.sleep(sent_at + (run.timeout_s or SLEEPER_WAIT_S) - time.monotonic())
            remaining = _collect(remaining, census, before)
        run.progress((number + 1) / (passes + 1), f"{len(census.replies)} answered")
        if number and any(
            target.label in census.replies and target.label not in before for target in silent
        ):
            passes = LOSSY_PASSES
        if not remaining or number + 1 >= passes or run.stopped:
            break
        # Wake just before the kernel's retry, so that what answers the retry can be told apart.
        run.sleep(sent_at + KERNEL_RETRY_S - 0.2 - time.monotonic())
        silent = _collect(remaining, census, before)
        run.sleep(sent_at + KERNEL_RETRY_S - time.monotonic())
    return began_at


def _collect(
    targets: Sequence[Target], census: Census, before: dict[str, Neighbour]
) -> list[Target]:
    """Record the targets whose entries are fresh, and return the others."""
    wanted = {target.label for target in targets}
    for entry in backend.current.neighbours():
        if entry.mac and entry.label in wanted and _is_fresh(entry, before.get(entry.label)):
            census.replies[entry.label] = Reply(entry.label, time.monotonic(), mac=entry.mac)
    return [target for target in targets if target.label not in census.replies]


def _is_fresh(entry: Neighbour, earlier: Neighbour | None) -> bool:
    if earlier is None or earlier.mac != entry.mac:
        return True
    return entry.state == "reachable" and earlier.state != "reachable"
