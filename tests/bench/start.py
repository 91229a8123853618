"""`python -m tests.bench.start [RUNS]`: short commands in turn with a Python that does nothing.

Tests' own packages slow both down, so give the `bin` folder of a plain installation after RUNS.
"""

import os
import resource
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from statistics import median

from tests.network import seal
from tests.network.lab import Lab

BIN = Path(sys.argv[2]) if sys.argv[2:] else Path(sys.executable).parent
NETSCLI, PYTHON = BIN / "netscli", BIN / "python"
# The arguments, what they must print, and the target ratio.
JOBS = [
    ("--version", b"netscli", 2.5),
    ("arp", b"Cisco", 5),
    ("dns web.office.test", b"192.168.50.", 8),
]


def cost(*command, printing=b""):
    """Seconds by the clock, and of CPU."""
    before, started_at = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    done = subprocess.run(command, capture_output=True, check=True)
    seconds, after = time.perf_counter() - started_at, resource.getrusage(resource.RUSAGE_CHILDREN)
    assert printing in done.stdout, done
    return seconds, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def compare(arguments, printing, target, runs):
    ours = (NETSCLI, *arguments.split())
    pairs = [(cost(*ours, printing=printing), cost(PYTHON, "-c", "pass")) for _ in range(runs)]
    ratio = median(command[0] / bare[0] for command, bare in pairs)
    seconds, cpu_s = (median(command[part] for command, _ in pairs) for part in (0, 1))
    bare_s = median(bare[0] for _, bare in pairs)
    times = "".join(f"{1000 * value:6.0f} ms" for value in (seconds, cpu_s, bare_s))
    print(f"{arguments:28}{times}{ratio:7.1f}{target:8}{'' if ratio <= target else '  missed'}")


if __name__ == "__main__":
    seal.enter()
    os.environ["CLICOLOR_FORCE"] = "1"  # As on a terminal.
    with closing(Lab()):
        cost(NETSCLI, "discover")  # Fills the ARP table, and compiles the bytecode.
        print(f"{'':28}  netscli      CPU   Python  ratio  target")
        runs = int(sys.argv[1]) if sys.argv[1:] else 21
        for job in JOBS:
            compare(*job, runs)
