"""The container's health check. Not urllib, which would go through any proxy."""

import os
import sys
from http.client import HTTPConnection

host = os.environ["MCP_HOST"].strip("[]")
host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
server = HTTPConnection(host, int(os.environ["MCP_PORT"]), timeout=5)
server.request("GET", "/healthz")
sys.exit(server.getresponse().status != 200)
