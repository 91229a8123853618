"""`python -m tests.bench.server [BIN]`: the server's start-up, and its growth over 2,000 calls.

Tests' own packages slow its start, so give the `bin` folder of a plain installation.
"""

import itertools
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import median

import psutil

from tests.clients import SERVE, Stdio
from tests.network import seal
from tests.network.lab import Lab

STARTS, CALLS, AT_ONCE = 15, 2000, 10
YARDSTICK = (sys.executable, Path(__file__).with_name("sdk_server.py"))
OURS = (Path(sys.argv[1], "netscli"), "serve") if sys.argv[1:] else SERVE
MIXED_CALLS = [
    ("scan_ports", {"host": "web", "ports": "1-500"}),
    ("scan_ports", {"host": "router", "udp": True, "ports": [53, 123]}),
    ("scan_ports", {"host": "web", "ports": "500-1500", "include_closed": True}),  # Is paged.
    ("scan_ports", {"host": "public"}),  # Is refused.
    ("ping_host", {"host": "far"}),
    ("dns_lookup", {"host": "www"}),
    ("get_arp_table", {}),
    ("list_network_interfaces", {}),
    ("inspect_host", {"host": "web"}),
    ("discover_network", {"subnet": "192.168.50.96/27"}),
    ("sweep_network", {"subnet": "192.168.50.1-10"}),
    ("discover_mdns", {"timeout_ms": 100}),
    ("capture_pcap", {"interface": "lan0", "duration": 1, "maxPackets": 5}),
]


def start_up(command):
    """Milliseconds from spawn to the first `tools/list` reply, and MiB resident then."""
    started_at = time.perf_counter()
    with closing(Stdio(command=command)) as server:
        assert len(server.listing) >= 13
        elapsed_ms = (time.perf_counter() - started_at) * 1000
        return elapsed_ms, psutil.Process(server.process.pid).memory_info().rss / 2**20


def compare_start_up():
    runs = [(start_up(OURS), start_up(YARDSTICK)) for _ in range(STARTS)]
    for name, samples in zip(("netscli", "official SDK"), zip(*runs, strict=True), strict=True):
        times, sizes = zip(*samples, strict=True)
        print(f"{name:14}{median(times):6.0f} ms {median(sizes):6.1f} MiB")
    print(f"median ratio  {median(ours[0] / theirs[0] for ours, theirs in runs):6.2f}\n")


def watch_growth(captures):
    calls = itertools.cycle(MIXED_CALLS)
    with closing(Stdio(NETSCLI_CAPTURE_DIR=captures)) as server:
        process = psutil.Process(server.process.pid)
        print("calls    MiB  threads  descriptors")
        for done in range(AT_ONCE, CALLS + 1, AT_ONCE):
            batch = list(itertools.islice(calls, AT_ONCE))
            ids = [server.send("tools/call", {"name": name, "arguments": a}) for name, a in batch]
            for request_id, (_, arguments) in zip(ids, batch, strict=True):
                result = server.reply_to(request_id)["result"]
                assert result["isError"] == (arguments.get("host") == "public"), result
            if done % 500 == 0:
                time.sleep(0.3)
                size = process.memory_info().rss / 2**20
                print(f"{done:5}{size:7.1f}{process.num_threads():9}{process.num_fds():13}")


if __name__ == "__main__":
    seal.enter()
    compare_start_up()
    with closing(Lab()), tempfile.TemporaryDirectory() as folder:
        watch_growth(folder)
