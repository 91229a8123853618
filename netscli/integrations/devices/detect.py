"""Names a device's platform as Netmiko does, from one command if that is enough."""

import re
from contextlib import suppress

from netmiko.ssh_autodetect import SSH_MAPPER_DICT, SSHDetect

from netscli.core.debug_log import DebugLog
from netscli.integrations.devices.netmiko_bridge import netmiko_on
from netscli.integrations.devices.results import DeviceFailed
from netscli.integrations.devices.shell import NoPrompt, Shell

log = DebugLog(__name__)

COMMAND = "show version"
_SIGNS = [
    (device_type, re.compile(pattern, re.I))
    for device_type, entry in SSH_MAPPER_DICT.items()
    if entry["cmd"] == COMMAND
    for pattern in entry["search_patterns"]
] + [("arista_eos", re.compile(r"\bcEOS"))]
_OWN_NAME = re.compile(r"^ *(host|device|system) ?name *:.*|^\S+ uptime is", re.I | re.M)
MOST_READ = 8_000


def platform_in(version: str) -> str | None:
    """Returns the platform that the text names first. Later ones may be licences or modules."""
    text = _OWN_NAME.sub("", version[:MOST_READ])
    found = [(match.start(), name) for name, sign in _SIGNS if (match := sign.search(text))]
    return min(found)[1] if found else None


class _Fallback(SSHDetect):  # type: ignore[misc]
    def __init__(self, shell: Shell) -> None:
        """Replaces SSHDetect's constructor, which would log in again."""
        self.connection = netmiko_on(shell, "autodetect")
        self.initial_buffer = shell.banner
        self.potential_matches: dict[str, int] = {}
        self._results_cache: dict[str, str] = {}


def detect(shell: Shell) -> str:
    with suppress(NoPrompt):
        if found := platform_in(shell.ask(COMMAND)):
            log.debug("%s: %r shows that it is %s", shell.device, COMMAND, found)
            return found
    log.debug("%s: %r names no platform; trying Netmiko's detection", shell.device, COMMAND)
    found = _Fallback(shell).autodetect()
    shell.check_alive()  # SSHDetect takes a lost session for an answer that matches nothing.
    if not found:
        raise DeviceFailed("The login worked, but its platform is none that Netmiko recognises.")
    return str(found)
