"""The words of a command line as targets, where `nas 22` is one and `nas router` two."""

import re

from netscli.core.errors import UsageError
from netscli.core.identify.port_names import TCP_NAMES
from netscli.core.run import Run
from netscli.core.targets import OneTarget, Targets, listed_targets
from netscli.core.text import quoted
from netscli.features.diagnose.destination import parse_destination

_PORT = re.compile(r"[0-9]{1,9}(?:/(?:tcp|udp))?", re.I)
_NOT_A_LIST = re.compile(r"[/@?]")  # A comma may belong to a URL or to a user's name.


def typed_targets(typed: Targets | None, run: Run) -> list[str]:
    targets: list[str] = []
    host = None  # The last word, or the one before the ports, if it may be given a port.
    for word in _words(typed):
        if not _PORT.fullmatch(word):
            if host and word.lower() in TCP_NAMES.values():
                run.warn(f"Read {word} as another host. For the port, write {host}:{word}.")
            targets.append(word)
            host = _portless_host(word)
        elif not host:
            raise UsageError(f"the port {quoted(word)} must follow a host that has none")
        else:
            if _portless_host(targets[-1]):
                targets.pop()
            targets.append(f"{host}:{word}")
    return targets


def _words(typed: Targets | None) -> list[str]:
    given = () if typed is None else [typed] if isinstance(typed, OneTarget) else typed
    words = []
    for text in map(str, given):
        words += [text.strip()] if _NOT_A_LIST.search(text) else listed_targets(text)
    return words


def _portless_host(word: str) -> str | None:
    destination = parse_destination(word)
    if destination.port:
        return None
    return f"[{destination.host}]" if ":" in destination.host else destination.host
