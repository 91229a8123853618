"""The three kinds of access that a Linux user may have."""

from contextlib import ExitStack, closing, contextmanager

from tests.network import seal
from tests.network.hosts import Host
from tests.network.lab import Lab

ROOT, PING_SOCKETS, NOTHING = EVERY_ACCESS = ("root", "ping sockets", "nothing")


@contextmanager
def access(place, level):
    """`place` is the lab or the `alone` host. Yields the host that the test then runs on."""
    with ExitStack() as stack:
        host = place.scanner if isinstance(place, Lab) else place
        if level == PING_SOCKETS:
            # A user namespace cannot turn them off again, so the lab's scanner is left alone.
            if isinstance(place, Lab):
                host = place.join(stack.enter_context(closing(Host("user"))), 3)
                stack.enter_context(host.entered())
            host.sysctl("ipv4/ping_group_range", "0 0")
        if level != ROOT:
            stack.enter_context(seal.without_privileges())
        yield host
