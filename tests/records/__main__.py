"""Installs NetBox and Nautobot for the tests, and migrates the two side by side."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

from tests.network import seal
from tests.network.hosts import Host
from tests.records.servers import Nautobot, NetBox

missing = [kind for kind in (NetBox, Nautobot) if not kind.dump.exists()]
for kind in missing:
    kind.install()
seal.enter()
with ExitStack() as hosts, ThreadPoolExecutor() as threads:
    servers = [kind(hosts.enter_context(closing(Host(kind.program)))) for kind in missing]
    list(threads.map(lambda server: server.migrate(), servers))
