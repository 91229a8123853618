"""This machine's Wi-Fi. A function raises OSError if the system cannot be asked."""

from functools import lru_cache

from netscli.core.debug_log import DebugLog
from netscli.core.system import backend
from netscli.core.system.wlan import WifiLink as WifiLink

log = DebugLog(__name__)


def is_wifi(interface_name: str) -> bool:
    try:
        index = backend.tables.interface_index(interface_name)
    except OSError:  # It is gone, as an unplugged USB adapter is.
        return False
    return _is_wireless(interface_name, index)


def current_link(interface_name: str) -> WifiLink | None:
    """None unless it is a Wi-Fi interface that has joined a network. Nothing is sent."""
    if not is_wifi(interface_name):
        return None
    link = backend.wifi.link(interface_name)
    log.debug("the Wi-Fi link of %s is %r", interface_name, link)
    return link


@lru_cache(maxsize=256)
def _is_wireless(name: str, index: int) -> bool:
    """Kept, since macOS runs a command to tell. A new interface of that name has a new index."""
    return backend.tables.is_wireless(name)
