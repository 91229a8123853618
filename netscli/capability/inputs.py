"""Arguments that name a file, or standard input."""

import os
from pathlib import Path

from netscli.capability.common import TargetsArgs
from netscli.core.errors import InvalidInput
from netscli.core.run import TICK_S, Run
from netscli.core.targets import listed_targets
from netscli.core.text import read_saved_text
from netscli.core.threads import Task


def targets_of(args: TargetsArgs, run: Run) -> list[str]:
    """Empty only if the user gave none, since that means this machine's subnet."""
    targets = listed_targets(args.targets)
    for name, like_nmap in ((args.targets_file, False), (args.input_list, True)):
        if name is None:
            continue
        from netscli.core.target_files import read_targets

        # A stray byte in a comment does no harm, and one in a target is refused with its line.
        text = read_text(name, run, errors="replace")
        source = "standard input" if name == "-" else name
        found = read_targets(text, source, args.targets_column, like_nmap=like_nmap)
        for note in found.notes:
            run.note(note)
        for warning in found.warnings:
            run.warn(warning)
        targets += found.targets
    return targets


def read_text(name: str, run: Run, *, errors: str = "strict") -> str:
    """A file, or standard input for "-"."""
    reading = Task(lambda: read_saved_text(None if name == "-" else Path(name), errors=errors))
    while not reading.wait(TICK_S):  # A pipe or a keyboard may never end.
        if run.stopped:
            raise KeyboardInterrupt
    return reading.result()


def path_of(name: str | Path) -> Path:
    if not name:
        raise InvalidInput("The file name is empty.")
    return Path(os.path.expanduser(name))  # noqa: PTH111 (Path's raises on an unknown user.)
