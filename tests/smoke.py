"""`python -m tests.smoke [COMMAND...]`: a real server on any OS, sending only to loopback."""

import json
import shutil
import socket
import subprocess
import sys
from pathlib import Path

LAUNCHER = Path(__file__).parent.parent / "run.py"


def check(command, **options):
    """Start the server with this command, and use it as a client would."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, **pipes, **options) as server:

        def ask(method, **params):
            request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
            server.stdin.write(json.dumps(request).encode() + b"\n")
            server.stdin.flush()
            return json.loads(server.stdout.readline())["result"]

        def call(tool, **arguments):
            result = ask("tools/call", name=tool, arguments=arguments)
            assert not result["isError"], result
            return result["structuredContent"]

        ask("initialize", protocolVersion="2025-11-25", capabilities={})
        assert any(each["is_loopback"] for each in call("list_network_interfaces")["results"])
        assert all(each["mac"] for each in call("get_arp_table")["results"])
        assert call("ping_host", host="127.0.0.1")["received"] == 1
        with socket.create_server(("127.0.0.1", 0)) as spare:
            closed = spare.getsockname()[1]
            listener = socket.create_server(("127.0.0.1", 0))
        with listener:
            expected = {listener.getsockname()[1]: "open", closed: "closed"}
            rows = call("scan_ports", host="127.0.0.1", ports=list(expected), timeout=300)
        assert {row["port"]: row["status"] for row in rows["results"]} == expected, rows
        server.stdin.close()
        assert server.wait(10) == 0


if __name__ == "__main__":
    program, *arguments = sys.argv[1:] or [sys.executable, LAUNCHER, "serve"]
    check([shutil.which(program) or program, *arguments])  # On Windows, npx is npx.cmd.
    print("ok")
