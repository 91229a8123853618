"""A real Prefect server, with no telemetry, and real workers."""

import json
import sys
import urllib.request

from tests.network.hosts import wait_until
from tests.terminal import NETSCLI

PORT = 4200
QUIET = ("DO_NOT_TRACK=1", "PREFECT_SERVER_ANALYTICS_ENABLED=false", "PREFECT_UI_ENABLED=false")


class Prefect:
    def __init__(self, host, address):
        self.host, self.url, self.home = (
            host,
            f"http://{address}:{PORT}/api",
            host.folder / "prefect",
        )
        start = ("-m", "prefect", "server", "start", "--host", address, "--port", str(PORT))
        scheduler = "PREFECT_SERVER_SERVICES_SCHEDULER_LOOP_SECONDS=5"
        host.start("env", *QUIET, scheduler, f"PREFECT_HOME={self.home}", sys.executable, *start)
        wait_until(lambda: host.run("ss", "-Hlnt", f"sport = :{PORT}"), "Prefect", timeout_s=180)
        self.settings = {"PREFECT_API_URL": self.url, "PREFECT_HOME": str(host.folder / "client")}

    def __call__(self, path, body=None):
        request = urllib.request.Request(
            f"{self.url}/{path}",
            json.dumps(body or {}).encode(),
            {"Content-Type": "application/json"},
        )
        with self.host.entered(), urllib.request.urlopen(request, timeout=60) as reply:
            return json.loads(reply.read() or b"null")

    def page(self, key):
        wanted = {"artifacts": {"key": {"any_": [key]}}, "sort": "CREATED_DESC"}
        return self("artifacts/filter", wanted)[0]["data"]

    def everything_stored(self):
        return b"".join(path.read_bytes() for path in self.home.glob("prefect.db*"))

    def start_worker(self, host, site, **settings):
        """All that it is told is in an env file. Returns its log."""
        settings |= {"PREFECT_API_URL": self.url, "PREFECT_WORKER_QUERY_SECONDS": "1"}
        file = host.write(
            "site.env", "".join(f"{name}={each}\n" for name, each in settings.items())
        )
        own = (f"PREFECT_HOME={host.folder}/worker", f"XDG_DATA_HOME={host.folder}/data")
        log = host.start("env", *own, *NETSCLI, "flows-worker", site, "--env-file", file)
        wait_until(lambda: "started" in log.read_text(), f"the worker of {site}", timeout_s=120)
        return log
