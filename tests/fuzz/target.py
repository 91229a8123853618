"""What a fuzzer needs to know of a parser, and how one input stands for several messages."""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from netscli.core.budget import Budget
from netscli.core.policy import Policy
from netscli.core.run import Run

SEPARATOR = b"\xfe|\xfe"


@dataclass(frozen=True)
class Target:
    parse: Callable[[bytes], object]  # Returns something true if it understood the input.
    seeds: Callable[[], list[bytes]]  # Inputs that it understands.
    error: type[Exception] | tuple[type[Exception], ...] = ()
    largest: int = 2**16  # The most that reaches it at once, or enough to show a slow algorithm.
    quick: int = 100  # How many mutations the everyday suite tries.

    def feed(self, data):
        try:
            return self.parse(data)
        except self.error:
            return None


def joined(*messages):
    return SEPARATOR.join(messages)


def messages(data):
    return data.split(SEPARATOR)


def text(data):
    return data.decode(errors="replace")


def new_run():
    return Run(Policy(), Budget(1))


@cache
def _folder():
    return tempfile.TemporaryDirectory(prefix="netscli-fuzz-")


def saved(data, name="input"):
    path = Path(_folder().name, name)
    path.unlink(missing_ok=True)  # Truncating makes ext4 wait for the disk.
    path.write_bytes(data)
    return path
