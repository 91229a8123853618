"""One conversation through the official SDKs, and what it must show over any transport."""

import asyncio
import json
import socket
import subprocess
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest

from netscli.mcp.toolsets import select_tools
from tests.network.hosts import require
from tests.network.lab import PUBLIC_IP

TYPESCRIPT = Path(__file__).parent / "typescript"
INSTALLED = Path(__file__).parent / "conformance"
NODE = Path(__file__).parents[2] / ".venv/node/bin/node"
CALLS = [
    ("discover_network", {}),
    ("scan_ports", {"host": "web.office.test", "ports": [22, 23, 80]}),
    ("capture_pcap", {"interface": "lan0", "filter": "udp dst port 4444", "maxPackets": 3}),
    ("ping_host", {"host": PUBLIC_IP}),
]


def require_installed(package):
    if not (
        NODE.exists() and (INSTALLED / "node_modules/@modelcontextprotocol" / package).exists()
    ):
        pytest.skip("not installed: run tests/mcp/conformance/install")


@contextmanager
def traffic(lab):
    """Something to capture."""
    done = threading.Event()

    def send():
        with socket.socket(type=socket.SOCK_DGRAM) as sock:
            while not done.wait(0.05):
                sock.sendto(b"hello", (lab.web.ip, 4444))

    (sender := threading.Thread(target=send)).start()
    try:
        yield
    finally:
        done.set()
        sender.join()


def check(lab, seen):
    assert seen["tools"] == [tool.name for tool in select_tools(())]
    assert "discover_network" in seen["instructions"]
    assert seen["progress"]
    *succeeded, refusal = seen["results"]
    hosts, ports, capture = (result["structuredContent"] for result in succeeded)
    assert {host["ip"] for host in hosts["results"]} == set(lab.addresses)
    assert [(row["port"], row["status"]) for row in ports["results"]] == [
        (22, "open"),
        (23, "closed"),
        (80, "open"),
    ]
    assert [packet["destination_port"] for packet in capture["packets"]] == [4444] * 3
    assert Path(capture["file_path"]).read_bytes().count(b"hello") == 3
    assert refusal["isError"] is True
    assert "NETSCLI_MCP_ALLOW_PUBLIC_TARGETS" in refusal["content"][0]["text"]


async def converse(client):
    progress = []

    async def watch(step, total, message):
        progress.append(step)

    listing = await client.list_tools()
    results = await asyncio.gather(
        *(client.call_tool(*call, progress_callback=watch) for call in CALLS)
    )
    return {
        "instructions": client.instructions,
        "tools": [tool.name for tool in listing.tools],
        "results": [result.model_dump(by_alias=True) for result in results],
        "progress": progress,
    }


@contextmanager
def typescript(**plan):
    """The process of typescript/driver.js."""
    require("node")
    if not (TYPESCRIPT / "node_modules").is_dir():
        pytest.skip("not installed: run `npm install` in tests/mcp/typescript")
    command = ["node", TYPESCRIPT / "driver.js", json.dumps(plan | {"calls": CALLS})]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, text=True, **pipes) as driver:
        try:
            yield driver
        finally:
            driver.kill()


def seen_by(driver):
    output, complaints = driver.communicate(timeout=90)
    assert driver.returncode == 0, complaints
    seen = json.loads(output)
    # On a busy machine the client may still read a progress report together with the reply.
    assert [error for error in seen["errors"] if "unknown token" not in error] == []
    return seen
