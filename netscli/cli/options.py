"""Options that several commands share."""

from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path

from netscli.cli.declare import option, switch, whole_number
from netscli.core.errors import InvalidInput
from netscli.core.policy import MAX_ADDRESSES
from netscli.core.targets import parse_target, split_targets
from netscli.core.text import read_saved_text

HOST = option("host", help="an address, a name or a URL")
TARGETS = (
    option(
        "targets",
        nargs="*",
        metavar="TARGET",
        help="an address, a name, a subnet, or a range such as 10.0.0.5-20",
    ),
    option("--targets-file", metavar="FILE", help="more targets, one a line; - for stdin"),
    option("--exclude", action="append", metavar="TARGETS", help="leave these out"),
)
PORTS = (
    option("-p", "--ports", action="append", help="such as 22,80-90 (default: 22,80,443)"),
    option("--max-ports", type=whole_number(1), metavar="N", help="raise the limit of 4096 ports"),
    switch("--open", help="list only what is open"),
    switch("--no-identify", help="states only: send open ports no bytes"),
)
TIMEOUT = option(
    "--timeout", type=whole_number(0), metavar="MS", help="the most that one probe waits"
)
INTERFACE = option("-i", "--interface", metavar="NAME", help="use only this interface")
RESOLVE = switch("--resolve", help="wait longer for slow names")


def targets_of(args: Namespace) -> list[str]:
    """Empty only if the user gave none, since that means this machine's subnet."""
    typed = each_target(args.targets)
    return typed if args.targets_file is None else typed + _read_targets(args.targets_file)


def each_target(words: Iterable[str]) -> list[str]:
    groups = [split_targets(word) for word in words]
    if not all(groups):  # Such as an unset shell variable.
        raise InvalidInput("A target is empty. Give an address, a name or a range.")
    return [target for group in groups for target in group]


def _read_targets(name: str) -> list[str]:
    # A stray byte in a comment does no harm, and one in a target is refused with its line.
    text = read_saved_text(None if name == "-" else Path(name), errors="replace")
    targets: dict[str, None] = {}
    for number, line in enumerate(text.splitlines(), 1):
        # Files joined with `cat` keep each one's byte order mark.
        for target in split_targets(line.partition("#")[0].replace("\ufeff", "")):
            try:
                parse_target(target)
            except InvalidInput as error:
                raise InvalidInput(f"Line {number} of {name}: {error}") from None
            targets[target] = None
        if len(targets) > MAX_ADDRESSES:
            raise InvalidInput(f"{name} lists more than the limit of {MAX_ADDRESSES:,} targets.")
    if not targets:
        raise InvalidInput(f"{name} lists no targets. Give one a line.")
    return list(targets)
