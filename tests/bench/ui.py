"""How long `netscli ui` takes to answer a key, with 5,000 known devices. Nothing is sent.

The real command runs on a pseudo-terminal. A key's time is from writing it to the end of the last
burst of output that it causes. The processor time is the command's, over the same span.

    python -m tests.bench.ui [DEVICES]
"""

import fcntl
import os
import select
import statistics
import struct
import sys
import tempfile
import termios
import time
from pathlib import Path

import psutil

from tests import terminal
from tests.network import seal
from tests.tui.driving import many_hosts, remember

QUIET_S = 0.3
ENTER, DOWN, UP, PAGE_DOWN, BACKSPACE, CLEAR_LINE = (
    "\r",
    "\x1b[B",
    "\x1b[A",
    "\x1b[6~",
    "\x7f",
    "\x15",
)
# Esc by its own code: a bare one is known only after a wait in which nothing follows it.
ESC = "\x1b[27u"
KEYS = {
    "move": [DOWN] * 5 + [PAGE_DOWN] * 5 + ["G", UP, "g"],
    "type a search": ["/", *"host-12", *[BACKSPACE] * 7, *"10.9.0.0/20"],
    "clear it": [CLEAR_LINE, "9", CLEAR_LINE, "7", ESC],
    "sort": [*"oOoOoOoOoOoOo"],
    "open and close": [ENTER, DOWN, DOWN, ESC] * 2,
    "change tab": [*"3131"],
    "change theme": [*"ddd"],
    "change theme, then tab": [*"d3d1d"],
    "label": ["l", *"ab", ESC],
    "a bare Esc": [ENTER, "\x1b"] * 2,
}
COMMANDS = {"p": b"netscli ping", "t": b"netscli trace", "w": b"netscli why", "s": b"netscli scan"}


def last_output_s(screen, first_wait_s=2.0):
    began = ended = time.perf_counter()
    wait_s = first_wait_s
    while select.select([screen], [], [], wait_s)[0]:
        os.read(screen, 1 << 20)
        ended, wait_s = time.perf_counter(), QUIET_S
    return ended - began


def title_shown_s(screen, key, title):
    """A command has answered once its title shows. Its result comes when the network allows."""
    began, shown = time.perf_counter(), b""
    os.write(screen, key.encode())
    while title not in shown:
        shown += os.read(screen, 1 << 20)
    took_s = time.perf_counter() - began
    last_output_s(screen, 1.0)
    return took_s


def measure(history, count, columns, rows):
    ours, theirs = os.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))
    size = {"COLUMNS": str(columns), "LINES": str(rows)}
    began, shown = time.perf_counter(), b""
    process = terminal.start(
        "ui --no-discover", stdin=theirs, streams=theirs, NETSCLI_HISTORY_FILE=str(history), **size
    )
    try:
        while f"{count:,} devices".encode() not in shown:
            shown += os.read(ours, 1 << 20)
        print(
            f"{columns}x{rows}: {count:,} devices shown after {time.perf_counter() - began:.2f} s"
        )
        last_output_s(ours, QUIET_S)
        watched = psutil.Process(process.pid)
        for name, keys in KEYS.items():
            times, processor = [], []
            for key in keys:
                used = sum(watched.cpu_times()[:2])
                os.write(ours, key.encode())
                times.append(1000 * last_output_s(ours))
                processor.append(1000 * (sum(watched.cpu_times()[:2]) - used))
            print(
                f"  {name}: median {statistics.median(times):.0f} ms, worst {max(times):.0f} ms, "
                f"worst processor time {max(processor):.0f} ms"
            )
        times = [1000 * title_shown_s(ours, *command) for command in COMMANDS.items()]
        print(
            f"  run a command: median {statistics.median(times):.0f} ms, worst {max(times):.0f} ms"
        )
        print(f"  memory: {watched.memory_info().rss / 2**20:.0f} MiB")
    finally:
        process.kill()


if __name__ == "__main__":
    seal.enter()
    devices = int(sys.argv[1]) if sys.argv[1:] else 5000
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "history.sqlite")
        remember(many_hosts(devices), path=path)
        for terminal_size in ((80, 24), (200, 50)):
            measure(path, devices, *terminal_size)
