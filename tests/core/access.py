"""The three kinds of access that a Linux user may have."""

from contextlib import ExitStack, contextmanager

from tests.network import seal
from tests.network.hosts import ping_sockets_allowed

ROOT, PING_SOCKETS, NOTHING = EVERY_ACCESS = ("root", "ping sockets", "nothing")


@contextmanager
def access(host, level):
    with ExitStack() as stack:
        if level == PING_SOCKETS:
            stack.enter_context(ping_sockets_allowed(host))
        if level != ROOT:
            stack.enter_context(seal.without_privileges())
        yield
