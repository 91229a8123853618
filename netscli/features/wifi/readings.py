"""The Wi-Fi link at the start and the end of other work, for `check` and `why`."""

from msgspec import Struct

from netscli.core.debug_log import DebugLog
from netscli.core.system.wifi import WifiLink, current_link, is_wifi
from netscli.features.wifi import rules

log = DebugLog(__name__)


class WifiReadings(Struct):
    interface: str
    links: list[WifiLink] = []
    failure: str | None = None

    def take(self) -> None:
        try:
            if link := current_link(self.interface):
                self.links.append(link)
        except OSError as error:
            log.debug("cannot read the Wi-Fi link of %s", self.interface, exc_info=True)
            self.failure = cannot_read(self.interface, error)

    @property
    def weak_signal(self) -> str | None:
        return next(filter(None, map(rules.signal_problem, reversed(self.links))), None)

    @property
    def roam(self) -> str | None:
        return rules.roam(self.links[0], self.links[-1]) if self.links else None

    @property
    def why_untested(self) -> str | None:
        if not self.links:
            return self.failure or f"{self.interface} has joined no Wi-Fi network."
        if all(link.signal_dbm is None for link in self.links):
            return f"The driver of {self.interface} gives no signal level."
        return None

    @property
    def seen(self) -> str:
        """The last reading, or both if they would be judged differently."""
        verdicts = {bool(rules.signal_problem(link)) for link in self.links}
        shown = self.links if self.roam or len(verdicts) > 1 else self.links[-1:]
        return ", then ".join(map(rules.in_brief, shown))


def first_reading(interface: str) -> WifiReadings | None:
    """None unless the interface is known to be Wi-Fi."""
    try:
        if not is_wifi(interface):
            return None
    except OSError:
        log.debug("cannot tell whether %s is Wi-Fi", interface, exc_info=True)
        return None
    readings = WifiReadings(interface)
    readings.take()
    return readings


def cannot_read(interface: str, error: OSError) -> str:
    return f"The Wi-Fi link of {interface} cannot be read: {error.strerror or error}."
