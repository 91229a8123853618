"""What to send to each host, how often, and when to stop."""

from msgspec import Struct

from netscli.core.policy import Target

MAX_COUNT = 100_000
INTERVAL_S = 0.1
LEAST_SIZE = 16  # A reply is known for ours by this many bytes of its data.
LARGEST_PACKET = 65_535


class PingPlan(Struct, frozen=True, kw_only=True):
    count: int | None = 1  # None has no end. With a deadline it counts replies, as in iputils.
    interval_s: float = INTERVAL_S
    deadline_s: float | None = None
    size: int | None = None  # Bytes of data, without the headers.
    dont_fragment: bool = False
    timestamps: bool = False

    @property
    def is_open_ended(self) -> bool:
        return self.count is None or self.deadline_s is not None

    @property
    def needs_icmp(self) -> bool:
        return self.size is not None or self.dont_fragment

    def packet_bytes(self, target: Target) -> int:
        return (self.size or LEAST_SIZE) + header_bytes(target)


def header_bytes(target: Target) -> int:
    """Of IP and ICMP together."""
    return 48 if target.is_ipv6 else 28
