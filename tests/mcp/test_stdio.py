"""The server as a process: its streams, its calls in flight, and its exit."""

import json
import signal
import struct
import subprocess
import sys
import time
from pathlib import Path

import pytest

from netscli.mcp.server import MAX_CALLS_A_CLIENT, MAX_RUNNING
from netscli.mcp.stdio import MAX_LINE_BYTES
from tests.clients import SERVE
from tests.mcp.conversation import request
from tests.network.hosts import wait_until

NOISY_SERVER = """
import os, subprocess, sys
from netscli.cli.main import main
from netscli.core.system import backend
stdout, original = sys.stdout, backend.tables.links
def noisy():
    print("by print")
    print("by a kept stream", file=stdout, flush=True)
    os.write(1, b"by descriptor")
    subprocess.run("echo by a child; cat", shell=True)
    return original()
backend.tables.links = noisy
main()
"""


def slow_scan(lab, ports="1000-4999", **more):
    """Minutes of steady probes: the host drops them all."""
    arguments = {"host": lab.walled.ip, "ports": ports, "timeout": 50, "maxConcurrent": 2}
    return {"name": "scan_ports", "arguments": arguments} | more


def probes_at(lab, ports="1000-4999"):
    """Counted ahead of the firewall that drops them."""
    return lab.walled.count(f"tcp dport {ports}", hook="prerouting")


def wait_for_silence(counter):
    def silent():
        before = counter.packets
        time.sleep(0.3)
        return counter.packets == before

    wait_until(silent, "the probes to stop", timeout_s=10)


def test_bad_lines_are_skipped_whole_and_the_server_goes_on(serve):
    server = serve()
    ping = json.dumps(request("ping", request_id="x")).encode()
    server.write(b" " * (MAX_LINE_BYTES + 1) + ping + b"\n\xff\xfe\n\n \r\n")
    for _ in range(2):
        reply = server.receive()
        assert (reply["id"], reply["error"]["code"]) == (None, -32700)
    server.write(ping.rjust(MAX_LINE_BYTES) + b"\n")
    for byte in b"\xef\xbb\xbf" + ping + b"\r\n":
        server.write(bytes([byte]))
    server.write(ping)
    server.process.stdin.close()
    assert list(iter(server.receive, None)) == [{"jsonrpc": "2.0", "id": "x", "result": {}}] * 3


def test_whatever_a_library_prints_goes_to_stderr(serve):
    server = serve(command=(sys.executable, "-c", NOISY_SERVER, "serve"))
    assert "lo" in [row["name"] for row in server.call("list_network_interfaces")["results"]]
    server.process.stdin.close()
    assert (server.receive(), server.unread) == (None, [])
    for noise in ("by print", "by a kept stream", "by descriptor", "by a child"):
        assert noise in server.stderr


def test_a_model_reads_at_most_32_tools_in_20_kb(serve):
    tools = serve().ask("tools/list")["result"]["tools"]
    read = [{key: tool[key] for key in ("name", "description", "inputSchema")} for tool in tools]
    assert 13 < len(tools) <= 32
    assert len(json.dumps(read, separators=(",", ":"))) <= 20_000


def test_listing_the_tools_imports_nothing_heavy(serve):
    server = serve(PYTHONPROFILEIMPORTTIME="1")
    assert server.listing
    imported = {line.split("|")[-1].strip().split(".")[0] for line in server.stderr.splitlines()}
    assert "msgspec" in imported
    openssl = {"ssl", "hashlib"}
    assert not imported & {"scapy", "dns", "cryptography", "pymanuf", "asyncio"}
    assert not imported & openssl


@pytest.mark.parametrize(
    "revision", [pytest.param("2024-11-05", marks=pytest.mark.slow), "2025-11-25"]
)
def test_progress_rises_and_ends_before_the_reply(lab, serve, revision):
    server = serve(revision=revision)
    server.ask("tools/call", slow_scan(lab, "1000-1005", _meta={"progressToken": 0}))
    reports = [message["params"] for message in server.unread]
    steps = [report["progress"] for report in reports]
    assert steps == sorted(set(steps))
    assert 0 <= steps[0] <= steps[-1] < 1000
    assert {
        (report["progressToken"], report["total"], "message" in report) for report in reports
    } == {(0, 1000, revision != "2024-11-05")}
    server.ask("tools/call", slow_scan(lab, "22"))
    assert len(server.unread) == len(reports)


def test_cancelling_stops_the_packets_of_that_call_alone(lab, serve):
    server = serve()
    with probes_at(lab) as probes, probes_at(lab, "5000-8999") as others:
        cancelled = server.send("tools/call", slow_scan(lab, _meta={"progressToken": "p"}))
        server.send("tools/call", slow_scan(lab, "5000-8999"))
        wait_until(lambda: probes.packets and others.packets, "both scans")
        server.notify("tools/call", slow_scan(lab), id=cancelled)
        assert server.reply_to(cancelled)["error"]["code"] == -32600
        server.notify("notifications/cancelled", {"requestId": cancelled})
        server.ask("ping")
        assert all(message["method"] == "notifications/progress" for message in server.unread)
        server.unread.clear()
        wait_for_silence(probes)
        so_far = others.packets
        wait_until(lambda: others.packets > so_far, "the other scan to go on")
    assert server.call("ping_host", host=lab.web.ip)["received"] == 1
    assert server.unread == []


@pytest.mark.slow
def test_a_busy_server_still_reads_and_a_cancelled_waiting_call_sends_nothing(lab, serve):
    server = serve()
    with probes_at(lab) as probes, probes_at(lab, "5000") as queued_probes:
        running = [server.send("tools/call", slow_scan(lab)) for _ in range(MAX_RUNNING)]
        waiting = [
            server.send("tools/call", slow_scan(lab, "5000"))
            for _ in range(MAX_CALLS_A_CLIENT - MAX_RUNNING)
        ]
        assert "busy" in server.error("get_arp_table")
        wait_until(lambda: probes.packets, "the scans")
        for request_id in waiting + running:
            server.notify("notifications/cancelled", {"requestId": request_id})
        assert server.call("ping_host", host=lab.web.ip)["received"] == 1
        wait_for_silence(probes)
        assert (queued_probes.packets, server.unread) == (0, [])


def test_concurrent_calls_each_get_their_own_answer(lab, serve):
    server = serve()
    calls = {
        port: server.send(
            "tools/call", {"name": "scan_ports", "arguments": {"host": lab.web.ip, "ports": port}}
        )
        for port in range(1000, 1000 + MAX_CALLS_A_CLIENT)
    }
    for port, request_id in calls.items():
        (row,) = server.reply_to(request_id)["result"]["structuredContent"]["results"]
        assert (row["port"], row["status"]) == (port, "closed")


@pytest.mark.slow
def test_a_call_that_reaches_its_deadline_returns_what_it_has(lab, serve):
    server = serve(NETSCLI_MCP_CALL_TIMEOUT="1")
    result = server.call("scan_ports", **slow_scan(lab)["arguments"])
    assert result["partial"] is True
    assert "1 s limit" in " ".join(result["warnings"])


@pytest.mark.slow
@pytest.mark.parametrize("how", ["EOF", "SIGTERM"])
def test_leaving_ends_every_scan_and_closes_the_capture_file(lab, serve, how):
    server = serve()
    job = server.call("start_pcap_capture", interface="lan0", duration=600)
    with probes_at(lab) as probes:
        for _ in range(MAX_RUNNING + 2):
            server.send("tools/call", slow_scan(lab))
        wait_until(lambda: probes.packets >= 20, "the scans")
    if how == "EOF":
        server.process.stdin.close()
    else:
        server.process.send_signal(signal.SIGTERM)
    assert server.process.wait(10) == 0
    assert (server.receive(), server.stderr) == (None, "")
    saved, at, packets = Path(job["outputFile"]).read_bytes(), 24, 0
    while at < len(saved):
        at, packets = at + 16 + struct.unpack_from("I", saved, at + 8)[0], packets + 1
    assert at == len(saved)
    assert packets >= 20


@pytest.mark.slow
@pytest.mark.parametrize("closed", ["stdin", "stdout"])
def test_a_client_that_stops_reading_cannot_keep_the_server_alive(sealed, closed):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(SERVE, **pipes) as server:
        try:
            server.stdin.write(f"{json.dumps(request('tools/list'))}\n".encode() * 50)
            server.stdin.flush()
            getattr(server, closed).close()
            assert (server.wait(20), server.stderr.read()) == (0, b"")
        finally:
            server.kill()
