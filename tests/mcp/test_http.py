"""The HTTP transports, against the server as a process."""

import http.client
import json
import signal
import socket
import struct
import sys
import time
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from netscli.mcp.http.routes import MAX_BODY_BYTES
from netscli.mcp.log import MAX_WAITING_LINES
from tests.clients import SERVE
from tests.mcp.conversation import MODERN, MODERN_META, VERSION, cancellation, request
from tests.mcp.http_server import HttpServer
from tests.mcp.http_wire import Wire, events
from tests.mcp.test_stdio import probes_at, slow_scan, wait_for_silence
from tests.network.hosts import wait_until

PROGRESS = {"progressToken": "p"}


@pytest.fixture(scope="module")
def server(running_lab, tmp_path_factory):
    home = str(tmp_path_factory.mktemp("home"))
    with HttpServer(XDG_CONFIG_HOME=home, XDG_DATA_HOME=home) as server:
        yield server
    assert "ERROR" not in server.stderr


@pytest.fixture
def wire(server):
    with closing(Wire(server)) as wire:
        yield wire


@pytest.fixture
def start(sealed):
    with ExitStack() as cleanup:

        def start(**options):
            server = cleanup.enter_context(HttpServer(**options))
            return server, cleanup.enter_context(closing(Wire(server)))

        yield start


def wait_for_more(probes):
    for _ in range(3):
        so_far = probes.packets
        wait_until(lambda: probes.packets > so_far + 1, "the scan to go on")  # noqa: B023


def test_a_modern_call_needs_no_session_and_logs_one_line(server, wire, lab):
    call = {"name": "ping_host", "arguments": {"host": lab.web.ip}}
    reply = wire.modern("tools/call", call, {"Mcp-Session-Id": "ignored"}).getresponse()
    assert "Mcp-Session-Id" not in reply.headers
    assert json.load(reply)["result"]["structuredContent"]["received"] == 1
    line = f'INFO tool=ping_host target="{lab.web.ip}" outcome=ok duration='
    assert wait_until(lambda: server.stderr.count(line), "the log") == 1


@pytest.mark.parametrize(
    ("method", "meta", "headers", "status", "code"),
    [
        ("tools/list", MODERN_META, {"Mcp-Method": "ping"}, 400, -32020),
        ("tools/list", MODERN_META, {"MCP-Protocol-Version": "2025-11-25"}, 400, -32020),
        ("tools/call", MODERN_META, {"Mcp-Name": "another"}, 400, -32020),
        ("tools/call", MODERN_META, {"Mcp-Name": "=?base64?bm9uZQ==?="}, 200, -32602),
        ("tools/list", {VERSION: "2030"}, {"MCP-Protocol-Version": "2030"}, 400, -32022),
        ("tools/list", {VERSION: MODERN}, {}, 400, -32602),
        ("tools/list", {}, {}, 400, -32602),
        ("ping", MODERN_META, {}, 404, -32601),
    ],
)
def test_modern_faults_have_their_status_and_code(wire, method, meta, headers, status, code):
    headers = {"MCP-Protocol-Version": MODERN, "Mcp-Method": method} | headers
    reply = wire.post(request(method, {"name": "none", "_meta": meta}, 7), headers).getresponse()
    body = json.load(reply)
    assert (reply.status, body["id"], body["error"]["code"]) == (status, 7, code)


def test_a_legacy_session_lasts_from_initialize_to_delete(wire):
    session = wire.initialize()
    assert wire.status(request("ping"), session) == 200
    assert wire.status({"jsonrpc": "2.0", "method": "notifications/initialized"}, session) == 202
    assert wire.status(request("ping"), session | {"MCP-Protocol-Version": "1999"}) == 400
    assert wire.status(request("ping")) == 400
    assert wire.send("GET", "/mcp", session).getresponse().status == 405
    assert wire.send("DELETE", "/mcp", session).getresponse().status == 200
    assert wire.status(request("ping"), session) == 404


def test_only_the_revision_with_batches_takes_one(wire):
    batch = [request("tools/call", {"name": "get_arp_table"}, 0), cancellation("none")]
    batch += [request("tools/list", request_id=number) for number in range(1, 99)]
    replies = json.load(wire.post(batch, wire.initialize("2025-03-26")).getresponse())
    assert sorted(reply["id"] for reply in replies if "result" in reply) == list(range(99))
    assert wire.status(batch, wire.initialize()) == 400


@pytest.mark.parametrize("era", ["modern", "legacy"])
def test_progress_comes_on_a_stream_that_ends_with_the_reply(wire, lab, era):
    call = slow_scan(lab, "1000-1005", _meta=PROGRESS)
    if era == "modern":
        sent = wire.modern("tools/call", call)
    else:
        sent = wire.post(request("tools/call", call), wire.initialize())
    *reports, reply = map(json.loads, events(sent.getresponse()))
    assert {report["method"] for report in reports} == {"notifications/progress"}
    assert reply["result"]["isError"] is False


@pytest.mark.parametrize("meta", [{}, PROGRESS])
def test_a_modern_call_is_cancelled_by_leaving_and_by_nobody_else(wire, lab, meta):
    with probes_at(lab) as probes:
        sent = wire.modern("tools/call", slow_scan(lab, _meta=meta))
        wait_until(lambda: probes.packets, "the scan")
        assert wire.status(cancellation(1), {"MCP-Protocol-Version": MODERN}) == 202
        wait_for_more(probes)
        sent.close()
        wait_for_silence(probes)


@pytest.mark.parametrize("how", ["notification", "DELETE"])
def test_a_legacy_call_outlives_its_connection_and_only_its_session_ends_it(wire, lab, how):
    session = wire.initialize()
    with probes_at(lab) as probes:
        sent = wire.post(request("tools/call", slow_scan(lab, _meta=PROGRESS)), session)
        wait_until(lambda: probes.packets, "the scan")
        sent.close()
        assert wire.status(cancellation(1), wire.initialize()) == 202
        wait_for_more(probes)
        if how == "DELETE":
            wire.send("DELETE", "/mcp", session).getresponse()
        else:
            wire.status(cancellation(1), session)
        wait_for_silence(probes)


def test_a_cancelled_request_ends_as_an_empty_stream(wire, lab):
    session = wire.initialize()
    with probes_at(lab) as probes:
        sent = wire.post(request("tools/call", slow_scan(lab)), session)
        wait_until(lambda: probes.packets, "the scan")
    wire.status(cancellation(1), session)
    reply = sent.getresponse()
    assert (reply.status, reply.headers.get_content_type()) == (200, "text/event-stream")
    assert reply.read() == b""


def test_the_sse_pair_answers_on_the_stream_and_ends_with_it(wire, lab):
    opened = wire.send("GET", "/sse")
    stream = events(opened.getresponse())
    path = next(stream)
    assert wire.status(request("initialize", {"protocolVersion": "2024-11-05"}), path=path) == 202
    assert json.loads(next(stream))["result"]["protocolVersion"] == "2024-11-05"
    assert wire.status(request("ping"), {"Mcp-Session-Id": path.partition("=")[2]}) == 404
    with probes_at(lab) as probes:
        wire.status(request("tools/call", slow_scan(lab, _meta=PROGRESS)), path=path)
        assert json.loads(next(stream))["method"] == "notifications/progress"
        opened.close()
        wait_for_silence(probes)
    assert wire.status(request("ping"), path=path) == 404


def test_other_requests_are_told_the_way(wire):
    assert json.load(wire.send("GET", "/healthz").getresponse()) == {"status": "ok"}
    assert wire.send("HEAD", "/sse").getresponse().status == 405
    assert wire.status(request("ping"), {"Content-Type": "text/plain"}) == 415
    assert json.load(wire.post(b"{").getresponse())["error"]["code"] == -32700
    for path in ("/", "/sse/"):
        reply = wire.send("GET", path).getresponse()
        assert (reply.status, b"/mcp" in reply.read()) == (404, True)


@pytest.mark.parametrize("chunked", [False, True])
def test_a_body_is_capped_at_one_mebibyte(wire, chunked):
    for size, status in ((MAX_BODY_BYTES, 200), (MAX_BODY_BYTES + 1, 413)):
        body = json.dumps(request("initialize")).encode().rjust(size)
        assert wire.status(iter([body[:9], body[9:]]) if chunked else body) == status


@pytest.mark.slow
def test_sessions_are_capped_and_expire_unless_a_call_runs(start, lab):
    _, wire = start(MCP_MAX_SSE_SESSIONS="3", MCP_SESSION_IDLE_SECONDS="2")
    busy = wire.initialize()
    wire.post(request("tools/call", slow_scan(lab, _meta=PROGRESS)), busy).getresponse()
    idle, stream = wire.initialize(), wire.send("GET", "/sse").getresponse()
    for refused in (wire.send("GET", "/sse"), wire.post(request("initialize"))):
        reply = refused.getresponse()
        assert (reply.status, b"MCP_MAX_SSE_SESSIONS" in reply.read()) == (503, True)
    assert len(list(events(stream))) == 1
    assert [wire.status(request("ping", request_id=2), session) for session in (idle, busy)] == [
        404,
        200,
    ]
    assert wire.initialize()


@pytest.mark.parametrize("sent", [b"", b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\nGE"])
@pytest.mark.slow
def test_a_connection_that_never_finishes_its_headers_is_dropped(start, sent):
    hasty = (
        "import netscli.mcp.http.listener as l; l.IDLE_CONNECTION_S = 1\n"
        "import netscli.__main__ as m; m.main()"
    )
    server, wire = start(command=(sys.executable, "-c", hasty, "serve"))
    path = next(events(wire.send("GET", "/sse").getresponse()))
    with socket.create_connection(("127.0.0.1", server.port), 20) as silent:
        silent.sendall(sent[:-2])
        if sent:
            silent.recv(1)
            time.sleep(0.2)
            silent.sendall(sent[-2:])
        while silent.recv(4096):
            pass
    assert wire.status(request("ping"), path=path) == 202


@pytest.mark.slow
def test_a_log_that_nobody_reads_stalls_nothing_and_says_what_it_lost(start):
    server, wire = start(reads_stderr=False)
    session = wire.initialize("2025-03-26")
    call = {"name": "get_arp_table", "arguments": {"host": "x" * 250}}
    batches = MAX_WAITING_LINES // 100 + 5
    for _ in range(batches):
        batch = [request("tools/call", call, number) for number in range(100)]
        assert len(json.load(wire.post(batch, session).getresponse())) == 100
    for logged, line in enumerate(server.process.stderr):
        if "Lost" in line:
            assert f"Lost {batches * 100 - logged:,} log lines" in line
            break
    for _ in range(5):
        assert wire.status(batch, session) == 200
    server.process.terminate()
    assert server.process.wait(10) == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    "signals",
    [
        [signal.SIGTERM],
        pytest.param([signal.SIGINT, signal.SIGINT], marks=pytest.mark.slow),
        pytest.param([signal.SIGHUP], marks=pytest.mark.slow),
    ],
)
def test_a_signal_ends_calls_captures_and_streams_cleanly(start, lab, signals):
    server, wire = start()
    capture = {"name": "start_pcap_capture", "arguments": {"interface": "lan0", "duration": 600}}
    job = json.load(wire.modern("tools/call", capture).getresponse())["result"]["structuredContent"]
    stream = wire.send("GET", "/sse").getresponse()
    wire.post(b"{", {"Content-Length": "100"})  # The rest of this body never comes.
    with probes_at(lab) as probes:
        modern = wire.modern("tools/call", slow_scan(lab))
        legacy = wire.post(request("tools/call", slow_scan(lab, _meta=PROGRESS)), wire.initialize())
        legacy = legacy.getresponse()
        wait_until(lambda: probes.packets >= 20, "the scans")
    for number in signals:
        server.process.send_signal(number)
        time.sleep(0.05)
    assert server.process.wait(10) == 0
    assert "stopping" in json.load(modern.getresponse())["error"]["message"]
    assert "stopping" in list(events(legacy))[-1]
    assert len(list(events(stream))) == 1
    assert {line.split()[1] for line in server.stderr.splitlines()} == {"INFO"}
    assert server.stderr.count("outcome=cancelled") == 2
    saved, at, packets = Path(job["outputFile"]).read_bytes(), 24, 0
    while at < len(saved):
        at, packets = at + 16 + struct.unpack_from("I", saved, at + 8)[0], packets + 1
    assert (at, packets >= 20) == (len(saved), True)


@pytest.mark.slow
def test_a_call_that_is_slow_to_end_is_still_told_that_the_server_stops(start, lab):
    held_up = (
        "import time, netscli.core.run as r; finish = r.Run.finish\n"
        "r.Run.finish = lambda *given, **more: time.sleep(5) or finish(*given, **more)\n"
        "import netscli.__main__ as m; m.main()"
    )
    server, wire = start(command=(sys.executable, "-c", held_up, "serve"))
    with probes_at(lab) as probes:
        call = wire.modern("tools/call", slow_scan(lab))
        wait_until(lambda: probes.packets, "the scan")
    server.process.terminate()
    assert "stopping" in json.load(call.getresponse())["error"]["message"]


def test_stdio_logs_calls_without_importing_the_web_server(serve):
    server = serve(PYTHONPROFILEIMPORTTIME="1", LOG_LEVEL="info")
    assert server.error("ping_host")
    wait_until(lambda: "tool=ping_host target=- outcome=error" in server.stderr, "the log")
    imported = {line.split("|")[-1].strip().split(".")[0] for line in server.stderr.splitlines()}
    assert "msgspec" in imported
    assert not imported & {"starlette", "uvicorn"}


def connect(server, cleanup):
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=20)
    connection.connect()
    return cleanup.enter_context(closing(connection))


def health(connection):
    connection.request("GET", "/healthz")
    with connection.getresponse() as reply:
        return reply.status, reply.read()


def test_idle_connections_at_the_descriptor_limit_bring_503_and_stop_no_scan(start):
    server, _ = start(command=("prlimit", "--nofile=160:160", *SERVE))
    with ExitStack() as cleanup:
        early = connect(server, cleanup)
        with ExitStack() as flood:
            for _ in range(200):
                connect(server, flood)
            late = connect(server, cleanup)
            late.request("POST", "/mcp", bytes(500_000))
            refusal = late.getresponse()
            assert (refusal.status, refusal.headers["Retry-After"]) == (503, "10")
            assert "48 connections" in json.load(refusal)["error"]["message"]
            scan = {"name": "scan_ports", "arguments": {"host": "127.0.0.1", "ports": "1-200"}}
            headers = {"Content-Type": "application/json", "MCP-Protocol-Version": MODERN}
            headers |= {"Mcp-Method": "tools/call", "Mcp-Name": "scan_ports"}
            call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call"}
            body = json.dumps(call | {"params": scan | {"_meta": MODERN_META}})
            early.request("POST", "/mcp", body, headers)
            scanned = json.load(early.getresponse())["result"]["structuredContent"]
            assert (scanned["counts"]["closed"], scanned["warnings"]) == (200, [])
        wait_until(lambda: health(connect(server, cleanup))[0] == 200, "room for a connection")
    assert (server.stderr.count("get 503"), "Traceback" in server.stderr) == (1, False)


def test_a_server_that_has_no_descriptor_left_still_answers(start):
    import resource

    server, _ = start()
    with ExitStack() as cleanup:
        assert health(connect(server, cleanup))[0] == 200
        pid = server.process.pid
        in_use = len(list(Path(f"/proc/{pid}/fd").iterdir()))
        limits = resource.prlimit(pid, resource.RLIMIT_NOFILE)
        resource.prlimit(pid, resource.RLIMIT_NOFILE, (in_use, limits[1]))
        for _ in range(3):
            status, body = health(connect(server, cleanup))
            assert (status, b"file descriptors" in body) == (503, True)
        resource.prlimit(pid, resource.RLIMIT_NOFILE, limits)
        assert health(connect(server, cleanup))[0] == 200
    assert "Traceback" not in server.stderr
