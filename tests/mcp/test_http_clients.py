"""The official SDKs over Streamable HTTP and SSE, with a token, progress and cancellation."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from tests.mcp.http_server import HttpServer
from tests.mcp.official_clients import check, converse, seen_by, traffic, typescript
from tests.network.hosts import wait_until

TOKEN = "a-token-for-the-official-clients"
MODERN, LEGACY = "2026-07-28", "2025-11-25"
# The host drops these probes, so the scan would outlast the test.
LONG_CALL = ("scan_ports", {"host": "nas", "ports": "1000-5000", "maxConcurrent": 4})

slow = pytest.mark.slow


@pytest.fixture
def server(lab):
    with HttpServer(MCP_AUTH_TOKEN=TOKEN) as server:
        yield server


def wait_for_cancellation(server):
    line = 'tool=scan_ports target="nas" outcome=cancelled'
    wait_until(lambda: line in server.stderr, "the server to stop the scan")


@asynccontextmanager
async def python_client(url, mode, token=TOKEN):
    from httpx2 import AsyncClient
    from mcp import Client
    from mcp.client.sse import sse_client
    from mcp.client.streamable_http import streamable_http_client

    headers = {"Authorization": f"Bearer {token}"}
    async with asyncio.timeout(90), AsyncClient(headers=headers, timeout=60) as http:
        transport = (
            sse_client(url, headers)
            if url.endswith("/sse")
            else streamable_http_client(url, http_client=http)
        )
        async with Client(transport, mode=mode) as client:
            yield client


@pytest.mark.slow
@pytest.mark.parametrize(
    ("path", "mode", "revision"),
    [
        ("/mcp", "auto", MODERN),
        pytest.param("/mcp", "legacy", LEGACY, marks=slow),
        pytest.param("/sse", "legacy", LEGACY, marks=slow),
        pytest.param("/sse", "auto", MODERN, marks=slow),
    ],
)
def test_the_python_client_cancels_a_scan_and_carries_on(lab, server, path, mode, revision):
    async def visit():
        async with python_client(server.root + path, mode) as client:
            assert client.protocol_version == revision

            async def cancel(step, total, message):
                scan.cancel()

            scan = asyncio.create_task(client.call_tool(*LONG_CALL, progress_callback=cancel))
            with pytest.raises(asyncio.CancelledError):
                await scan
            await asyncio.to_thread(wait_for_cancellation, server)
            return await converse(client)

    with traffic(lab):
        check(lab, asyncio.run(visit()))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("client", "path", "revision"),
    [
        ("sdk", "/sse", None),  # 1.x does not say.
        pytest.param("sdk", "/mcp", None, marks=slow),
        pytest.param("client", "/sse", LEGACY, marks=slow),
        pytest.param("client", "/mcp", LEGACY, marks=slow),
        pytest.param("client-modern", "/mcp", MODERN, marks=slow),
    ],
)
def test_the_typescript_clients_cancel_a_scan_and_carry_on(lab, server, client, path, revision):
    plan = {"client": client, "url": server.root + path, "token": TOKEN, "cancel": LONG_CALL}
    with traffic(lab), typescript(**plan) as driver:
        wait_for_cancellation(server)
        seen = seen_by(driver)
    assert seen.get("revision") == revision
    check(lab, seen)


@slow
@pytest.mark.parametrize(("path", "mode"), [("/mcp", "auto"), ("/mcp", "legacy"), ("/sse", "auto")])
def test_the_python_client_is_told_that_its_token_is_wrong(server, path, mode):
    async def visit():
        async with python_client(server.root + path, mode, token="wrong"):
            pass

    with pytest.raises(Exception) as refusal:
        asyncio.run(visit())
    assert ("MCP_AUTH_TOKEN" if path == "/mcp" else "401") in repr(refusal.value)


@slow
@pytest.mark.parametrize("client", ["sdk", "client-modern"])
@pytest.mark.parametrize("path", ["/mcp", "/sse"])
def test_the_typescript_clients_are_told_that_their_token_is_wrong(server, client, path):
    with typescript(client=client, url=server.root + path, token="wrong") as driver:
        output, complaints = driver.communicate(timeout=90)
    assert (driver.returncode, output) == (1, "")
    assert "401" in complaints
