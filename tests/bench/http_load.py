"""`python -m tests.bench.http_load`: 50 HTTP clients for a minute. Exits 1 if a claim fails.

The limits are watched from outside the server. It runs without privileges, so that each TCP probe
is a socket that the kernel lists, and each client has a silent address of its own to scan.
"""

import itertools
import json
import socket
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from statistics import median, quantiles
from typing import NamedTuple

import psutil

from tests.clients import SERVE
from tests.mcp.http_server import HttpServer
from tests.network import seal
from tests.network.hosts import Host
from tests.network.lab import Lab

CLIENTS, SECONDS = 50, 60
MAX_RUNNING, MAX_PROBES = 16, 1024
SURGES_AT_S = (5, 35)  # Every client then scans its silent address, which fills both limits.
STALL_AT_S = SECONDS / 2
COMPARED_S = 10  # Calls are timed at the end of each half, when its surge is over.
MAX_GROWTH, MAX_SLOWDOWN = 0.1, 3
PATIENCE_S = 30
TOKEN = "a-token-for-the-load-benchmark"
UNPRIVILEGED = ("setpriv", "--bounding-set=-all", "--inh-caps=-all", *SERVE)
SILENT = [f"192.168.50.{150 + number}" for number in range(CLIENTS)]


def open_ports(result):
    return [
        row["port"] for row in result["structuredContent"]["results"] if row["status"] == "open"
    ]


def text(result):
    return result["content"][0]["text"]


MIXED_CALLS = [  # Each with a test of its result.
    ("scan_ports", {"host": "web", "ports": "1-100"}, lambda got: open_ports(got) == [22, 80]),
    ("scan_ports", {"host": "public"}, lambda got: "ALLOW_PUBLIC_TARGETS" in text(got)),
    ("ping_host", {"host": "far"}, lambda got: got["structuredContent"]["received"] == 1),
    ("dns_lookup", {"host": "www", "type": "A"}, lambda got: "192.168.50.10" in text(got)),
    ("list_network_interfaces", {}, lambda got: "lan0" in text(got)),
]


class Client:
    """One request at a time. A reply that is missing, repeated or another's raises."""

    def __init__(self, port, name):
        self.http = HTTPConnection("127.0.0.1", port, timeout=PATIENCE_S)
        self.headers = {
            "Authorization": f"Bearer {TOKEN}",
            "Accept": "application/json, text/event-stream",
            "Content-Type": "application/json",
        }
        self.path = "/mcp"
        self._ids = (f"{name}-{number}" for number in itertools.count())

    def message(self, method, params):
        return {"jsonrpc": "2.0", "id": next(self._ids), "method": method, "params": params}

    def post(self, message):
        self.http.request("POST", self.path, json.dumps(message).encode(), self.headers)
        self.response = self.http.getresponse()
        body = self.response.read()
        assert self.response.status in (200, 202), body
        return body

    def answers(self, message):
        body = self.post(message)
        return [json.loads(body)] if body[:1] == b"{" else events(body.splitlines())

    def ask(self, method, params):
        message = self.message(method, params)
        (reply,) = (each for each in self.answers(message) if "method" not in each)
        assert reply["id"] == message["id"], reply
        return reply["result"]

    def call(self, tool, arguments, with_progress):
        meta = {"progressToken": 1} if with_progress else {}
        return self.ask("tools/call", {"name": tool, "arguments": arguments, "_meta": meta})

    def initialize(self):
        self.ask("initialize", {"protocolVersion": "2025-11-25", "capabilities": {}})


class Modern(Client):
    def message(self, method, params):
        self.headers |= {"MCP-Protocol-Version": "2026-07-28", "Mcp-Method": method}
        self.headers["Mcp-Name"] = params.get("name", "")
        meta = params.get("_meta", {}) | {
            "io.modelcontextprotocol/protocolVersion": "2026-07-28",
            "io.modelcontextprotocol/clientCapabilities": {},
        }
        return super().message(method, params | {"_meta": meta})


class Legacy(Client):
    def __init__(self, port, name):
        super().__init__(port, name)
        self.initialize()
        self.headers["Mcp-Session-Id"] = self.response.headers["Mcp-Session-Id"]


class Sse(Client):
    def __init__(self, port, name):
        super().__init__(port, name)
        self.listening = HTTPConnection("127.0.0.1", port, timeout=PATIENCE_S)
        self.listening.request("GET", "/sse", headers=self.headers)
        self._stream = self.listening.getresponse()
        self.path = next(line for line in self._stream if line[:5] == b"data:")[5:].strip().decode()
        self.initialize()

    def answers(self, message):
        self.post(message)
        give_up_at = time.monotonic() + PATIENCE_S  # Keep-alives would hold off the timeout.
        lines = itertools.takewhile(lambda _: time.monotonic() < give_up_at, self._stream)
        return itertools.islice((each for each in events(lines) if "method" not in each), 1)


def events(lines):
    return (json.loads(line[5:]) for line in lines if line.startswith(b"data:"))


class Call(NamedTuple):
    at_s: float
    took_s: float
    is_right: bool


class Sample(NamedTuple):
    at_s: float
    calls: int
    probes: int
    mib: float


def keep_calling(number, port, clock):
    client, calls = (Modern, Legacy, Sse)[number % 3](port, number), []
    surges = list(SURGES_AT_S)
    silence = {"host": SILENT[number], "ports": "1-128", "timeout": 300, "include_closed": True}
    for turn in itertools.count(number):
        if (at_s := clock()) >= SECONDS:
            break
        tool, arguments, test = MIXED_CALLS[turn % len(MIXED_CALLS)]
        if surges and at_s >= surges[0]:
            del surges[0]
            tool, arguments = "scan_ports", silence
            test = lambda got: text(got).count('"filtered"') == 128  # noqa: E731
        result = client.call(tool, arguments, with_progress=turn % 2)
        is_right = result["isError"] == (arguments.get("host") == "public") and test(result)
        calls.append(Call(at_s, clock() - at_s, is_right))
        if not is_right:
            print(f"wrong: {tool} {arguments}: {result}"[:400], file=sys.stderr)
    return calls


def sockets(*which):
    listing = subprocess.check_output(["ss", "-Htn", "state", *which], text=True, timeout=10)
    return [line.split() for line in listing.splitlines()]


def probes_in_flight():
    """A listing is not of one instant, but what is in two of them was all there between them."""
    first, second = ({tuple(row[2:4]) for row in sockets("syn-sent")} for _ in range(2))
    return [peer.rpartition(":")[0] for _, peer in first & second if not peer.startswith("127.")]


def watch(process, clock):
    samples = []
    while clock() < SECONDS:
        peers, mib = probes_in_flight(), process.memory_info().rss / 2**20
        samples.append(Sample(clock(), len(set(peers) & set(SILENT)), len(peers), mib))
        time.sleep(0.1)
    return samples


def stop_reading(port, clock):
    """Fills an SSE stream and a POST connection, then calls enough tools to hold every worker.

    Returns when both were full, and the bytes still unsent on each when the minute ended.
    """
    time.sleep(STALL_AT_S - clock())
    sse, modern = Sse(port, "deaf"), Modern(port, "deaf")
    modern.ask("tools/list", {})

    def pipeline(message):
        body = json.dumps(message)
        head = modern.headers | {"Host": "localhost", "Content-Length": len(body)}
        lines = "".join(f"{name}: {value}\r\n" for name, value in head.items())
        modern.http.sock.sendall(f"POST /mcp HTTP/1.1\r\n{lines}\r\n{body}".encode())

    def unsent(sock):
        rows = sockets("established", f"sport = :{port} and dport = :{sock.getsockname()[1]}")
        return int(rows[0][1]) if rows else 0

    ways = ((sse, sse.post, sse.listening.sock), (modern, pipeline, modern.http.sock))
    for client, send, sock in ways:
        sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        before = 0
        while clock() < SECONDS:  # Until the kernel takes no more.
            for _ in range(20):
                send(client.message("tools/list", {}))
            time.sleep(0.5)
            if before == (before := unsent(sock)) > 0:
                break
        for _ in range(MAX_RUNNING + 1):
            call = {"name": "list_network_interfaces", "_meta": {"progressToken": 1}}
            send(client.message("tools/call", call))
    full_at_s = clock()
    time.sleep(max(0, SECONDS - full_at_s))
    return full_at_s, [unsent(sock) for *_, sock in ways]


def load(server):
    started_at = time.monotonic()

    def clock():
        return time.monotonic() - started_at

    with ThreadPoolExecutor(CLIENTS + 2) as pool:
        samples = pool.submit(watch, psutil.Process(server.process.pid), clock)
        stall = pool.submit(stop_reading, server.port, clock)
        clients = [pool.submit(keep_calling, each, server.port, clock) for each in range(CLIENTS)]
    return [client.result() for client in clients], samples.result(), *stall.result()


def claims(clients, samples, full_at_s, unsent):
    """Each figure, and whether it is as it should be."""
    calls = [call for client in clients for call in client]
    wrong = sum(not call.is_right for call in calls)
    yield f"{len(calls):,} calls, each answered once; {wrong} wrong", not wrong

    # A limit that was never reached was not tested.
    running, probes = max(each.calls for each in samples), max(each.probes for each in samples)
    yield f"most calls running: {running} of {MAX_RUNNING}", running == MAX_RUNNING
    yield f"most probes in flight: {probes} of {MAX_PROBES}", 0.9 < probes / MAX_PROBES <= 1

    sizes = [
        median(each.mib for each in samples if quarter == each.at_s * 4 // SECONDS)
        for quarter in range(4)
    ]
    by_quarter = ", ".join(f"{size:.1f}" for size in sizes)
    yield f"MiB resident, by quarter: {by_quarter}", sizes[3] <= sizes[1] * (1 + MAX_GROWTH)

    stuck = " and ".join(f"{size / 2**20:.1f}" for size in unsent)
    in_time = all(unsent) and full_at_s <= SECONDS - COMPARED_S
    yield f"two stalled connections from {full_at_s:.0f} s, {stuck} MiB unsent", in_time
    served = sum(any(call.at_s > full_at_s for call in client) for client in clients)
    yield f"clients served after that: {served} of {CLIENTS}", served == CLIENTS
    before, during = (
        quantiles([call.took_s for call in calls if 0 < end - call.at_s <= COMPARED_S], n=100)
        for end in (STALL_AT_S, SECONDS)
    )
    for name, index in (("median", 49), ("99th percentile", 98)):
        figures = (
            f"{before[index] * 1000:.0f} ms before the stall, {during[index] * 1000:.0f} in it"
        )
        yield f"{name} call: {figures}", during[index] <= before[index] * MAX_SLOWDOWN


def main(command=UNPRIVILEGED):
    seal.enter()
    with (
        closing(Lab()) as lab,
        closing(Host("silent")) as silent,
        tempfile.TemporaryDirectory() as folder,
    ):
        lab.switch.plug(silent, *(f"{ip}/24" for ip in SILENT))
        silent.filter("drop")
        folders = {"XDG_CONFIG_HOME": folder, "XDG_DATA_HOME": folder}
        with HttpServer(command=command, MCP_AUTH_TOKEN=TOKEN, **folders) as server:
            verdicts = list(claims(*load(server)))
    for figure, holds in verdicts:
        print(f"{'ok' if holds else 'FAILED':8}{figure}")
    return not all(holds for _, holds in verdicts)


if __name__ == "__main__":
    sys.exit(main())
