"""What was observed on the way to a target. Nothing here says what it means."""

from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from netscli.core.diagnose.web import Fetched

if TYPE_CHECKING:
    from netscli.core.diagnose.resolvers import Response


class Question(Struct, frozen=True):
    shown: str  # The target without any password or query.
    host: str
    is_name: bool = False
    port: int | None = None
    scheme: str | None = None  # Of a web URL.
    path: str = "/"
    protocol: str | None = None  # Named by any other URL.


class Knock(Struct, kw_only=True):
    """One ping, or one TCP handshake if it has a port."""

    ip: str
    port: int | None
    sent_s: float = 0.0
    state: Literal["open", "closed", "echoed", "rejected", "unsent", "silent"] = "silent"
    rtt_ms: float | None = None
    reason: str | None = None  # Of the ICMP error that rejected it, and who sent that.
    sender: str | None = None
    errno: int | None = None  # Why this machine did not send it.

    @property
    def answered(self) -> bool:
        return self.state in ("open", "closed", "echoed")


class Way(Struct, kw_only=True):
    """The route that this machine would use."""

    interface: str
    source: str | None = None
    gateway: str | None = None
    is_own: bool = False  # The address is this machine's.
    mtu: int | None = None
    is_tunnel: bool = False
    lan: str | None = None  # Another interface, on whose subnet the address lies.


class NextHop(Struct, kw_only=True):
    """The gateway, or the target itself if it is on the link."""

    ip: str
    # What ARP or NDP gave. "cached" is an answer from before this diagnosis.
    state: Literal["answered", "cached", "unanswered", "unknown"] = "unknown"
    mac: str | None = None
    claimants: dict[str, list[str]] = {}  # For it, and for this machine's own address.
    why_no_claimants: str | None = None
    knocks: list[Knock] = []  # On a gateway.


class Approach(Struct, kw_only=True):
    """The first contact with one address."""

    ip: str
    port: int | None = None
    way: Way | None = None
    why_no_way: str | None = None
    next_hop: NextHop | None = None
    knocks: list[Knock] = []
    # Whether this machine's firewall refused to send each; None if it was not tried.
    syn_forbidden: bool | None = None
    datagram_forbidden: bool | None = None

    @property
    def is_heard(self) -> bool:
        """Whether anything came from the address itself."""
        return any(each.answered or each.sender == self.ip for each in self.knocks)

    @property
    def asked(self) -> list[Knock]:
        return [each for each in self.knocks if self.port in (None, each.port)]

    @property
    def works(self) -> bool:
        return any(each.state == "open" for each in self.asked) if self.port else self.is_heard


class Naming(Struct, kw_only=True):
    addresses: list[str] = []
    took_s: float = 0.0
    # Each resolver's response for each full name that the system may have tried, likeliest first.
    responses: "dict[str, list[Response]]" = {}
    resolver: Approach | None = None  # The way to the first one, if none responded.
    resolver_is_gateway: bool = False


class Quality(Struct, kw_only=True):
    quick: list[Knock]
    # After any loss: a series slow enough to pass a rate limit, and the gateway's beside it.
    slow: list[Knock] = []
    gateway: list[Knock] = []


class Sizes(Struct, kw_only=True):
    """What became of large packets."""

    mtu: int | None = None  # The largest that a probe got through with.
    vanish: bool = False  # Larger probes were dropped without a word.
    signalled_by: str | None = None
    segment_bytes: int | None = None  # A full TCP segment with its headers, if one was sent.
    segment_passed: bool | None = None  # False only if small ones passed where it did not.


class Service(Struct, kw_only=True):
    name: str | None = None  # What it showed itself to be.
    greeting: str | None = None
    expected: str | None = None  # A protocol that should have spoken first, and did not.
    scheme: str | None = None
    fetched: Fetched | None = None
    needs_small_segments: bool = False  # `fetched` worked only so, and twice stalled otherwise.
    why_untested: str | None = None


class Evidence(Struct, kw_only=True):
    question: Question
    platform: str = "linux"
    has_ipv6: bool = False  # Beyond loopback and link-local.
    naming: Naming | None = None
    approach: Approach | None = None
    others: list[Approach] = []  # The name's other addresses.
    ipv6_fetched: Fetched | None = None  # The same page again, once it has come by IPv4.
    hops: list[str | None] | None = None
    witnesses: list[Knock] = []  # On the addresses where the target's own router is likely to be.
    gateway_knocks: list[Knock] = []  # For comparing times, also when the target is on the link.
    quality: Quality | None = None
    sizes: Sizes | None = None
    service: Service | None = None
    stopped: str | None = None
