"""Discovery, scans and captures in the lab, through the official SDKs."""

import asyncio
import json
import os
import socket
import subprocess
import threading
from pathlib import Path

import pytest

from netscli.tools.catalogue import select_tools
from tests.clients import SERVE
from tests.network.hosts import require
from tests.network.lab import PUBLIC_IP

TYPESCRIPT = Path(__file__).parent / "typescript"
CALLS = [
    ("discover_network", {}),
    ("scan_ports", {"host": "web.office.test", "ports": [22, 23, 80]}),
    ("capture_pcap", {"interface": "lan0", "filter": "udp dst port 4444", "maxPackets": 3}),
    ("ping_host", {"host": PUBLIC_IP}),
]


@pytest.fixture
def traffic(lab):
    """Something to capture."""
    done = threading.Event()

    def send():
        with socket.socket(type=socket.SOCK_DGRAM) as sock:
            while not done.wait(0.05):
                sock.sendto(b"hello", (lab.web.ip, 4444))

    (sender := threading.Thread(target=send)).start()
    yield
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


@pytest.mark.parametrize(
    ("options", "revision"),
    [({}, "2026-07-28"), pytest.param({"mode": "legacy"}, "2025-11-25", marks=pytest.mark.slow)],
)
def test_the_python_client_discovers_scans_and_captures(lab, traffic, options, revision):
    from mcp import Client, StdioServerParameters

    progress = []

    async def watch(step, total, message):
        progress.append(step)

    async def converse():
        server = StdioServerParameters(command=SERVE[0], args=SERVE[1:], env=dict(os.environ))
        async with asyncio.timeout(90), Client(server, **options) as client:
            assert client.protocol_version == revision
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

    check(lab, asyncio.run(converse()))


@pytest.mark.parametrize(
    ("client", "revision"),
    [
        ("sdk", None),  # 1.x does not say.
        pytest.param("client", "2025-11-25", marks=pytest.mark.slow),
        pytest.param("client-modern", "2026-07-28", marks=pytest.mark.slow),
    ],
)
def test_the_typescript_clients_discover_scan_and_capture(lab, traffic, client, revision):
    require("node")
    if not (TYPESCRIPT / "node_modules").is_dir():
        pytest.skip("not installed: run `npm install` in tests/mcp/typescript")
    plan = json.dumps({"client": client, "command": SERVE, "calls": CALLS})
    done = subprocess.run(
        ["node", TYPESCRIPT / "driver.js", plan], capture_output=True, text=True, timeout=90
    )
    assert done.returncode == 0, done.stderr
    seen = json.loads(done.stdout)
    assert seen.get("revision") == revision
    # On a busy machine the client may still read a progress report together with the reply.
    assert [error for error in seen["errors"] if "unknown token" not in error] == []
    check(lab, seen)
