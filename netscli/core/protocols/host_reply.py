"""A reply to an ARP, NDP or ICMP echo request, in the one shape that a host sweep reads."""

from msgspec import Struct


class HostReply(Struct, gc=False):
    label: str  # The target that was asked.
    at: float
    rtt_s: float | None = None
    mac: str | None = None
    ttl: int | None = None
    number: int | None = None  # Which of the socket's requests it answers.
    reason: str | None = None  # The ICMP error that came instead, such as icmp-prohibited.
    sender: str | None = None  # Who sent the echo or the error. None if this machine's ARP failed.
    mtu: int | None = None  # What would fit, if the error is that the request was too big.
    unsent: OSError | None = None  # A send failure that came too late for `send` to raise.

    @property
    def error(self) -> str | None:
        """The ICMP error and its sender, for a person to read."""
        return self.reason and f"{self.reason} from {self.sender or 'this machine'}"
