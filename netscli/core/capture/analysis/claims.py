"""The rule for ARP: two machines that use one address, as against an address that moves."""

from msgspec import Struct

from netscli.core.capture.analysis.tally import SECOND, Tally
from netscli.core.capture.headers import Headers

REQUEST_OR_REPLY = (1, 2)
HELD_FOR = 300 * SECOND  # After this much silence, an address may have been leased anew.
DEFENDED_WITHIN = 10 * SECOND  # RFC 5227's DEFEND_INTERVAL.
RIVAL_ANNOUNCEMENT_WITHIN = 2 * SECOND


class Claim(Struct, gc=False):
    mac: str
    time: int
    announced: bool  # By gratuitous ARP.
    taken_from: str | None = None


def conflicts(held: Claim, new: Claim) -> bool:
    """A failover announces itself, and the former holder then stays silent."""
    silence = new.time - held.time
    if not new.announced:
        return silence < HELD_FOR
    if new.mac == held.taken_from:
        return silence < DEFENDED_WITHIN
    return held.announced and silence < RIVAL_ANNOUNCEMENT_WITHIN


class Claims:
    def __init__(self, tally: Tally) -> None:
        self.moved: set[str] = set()
        self.disputed: set[str] = set()
        self._tally = tally
        self._held: dict[object, Claim] = {}

    def see(self, packet: Headers, interface: int, now: int, frame: int) -> None:
        address, mac = packet.source, packet.arp_sender_mac
        if not mac or address == "0.0.0.0" or packet.arp_operation not in REQUEST_OR_REPLY:
            return
        key = interface, packet.interface, packet.vlans, address  # Each link has its own addresses.
        new = Claim(mac, now, address == packet.destination)
        held, self._held[key] = self._held.get(key, new), new
        new.taken_from = held.taken_from if held.mac == mac else held.mac
        if held.mac == mac:
            return
        if conflicts(held, new):
            self.disputed.add(address)
            rivals = " and ".join(sorted((held.mac, mac)))
            self._tally.add("arp_conflict", frame, f"{address} is at {rivals}")
        else:
            self.moved.add(address)
