"""What was observed while resolving a name, or trying this machine's DNS servers."""

from ipaddress import ip_address
from typing import Literal

from msgspec import Struct

from netscli.core.system.resolver_settings import ResolverSettings
from netscli.features.diagnose.evidence.path import Reachability

# What a server's extended error, or a second question, shows its failure to be.
Reason = Literal["blocked", "dnssec", "upstream", "prohibited"]
DnsOutcome = Literal[
    "answered",
    "truncated",  # The answer is too long for UDP, and TCP failed.
    "malformed",
    "silent",
    "closed",  # Nothing listens there.
    "rejected",  # By another ICMP error, at once.
    "forbidden",  # By this machine's firewall.
    "unsent",  # This machine could not send the question.
]


class DnsResponse(Struct, frozen=True):
    """One server's response to one question."""

    server: str
    outcome: DnsOutcome
    detail: str  # The outcome in words, such as "NXDOMAIN" or "no reply in 3 s".
    rcode: str | None = None
    answers: tuple[str, ...] = ()  # Of the type asked for, sorted.
    rtt_ms: float | None = None
    authoritative: bool = False
    name: str = ""
    record_type: str = "A"
    alias_of: str | None = None  # Where its CNAME records lead.
    recurses: bool = True
    is_referral: bool = False
    reason: Reason | None = None

    @property
    def answered(self) -> bool:
        return self.outcome == "answered"

    @property
    def is_heard(self) -> bool:
        return self.outcome in ("answered", "truncated", "malformed")

    @property
    def is_final(self) -> bool:
        """Whether the system would take it, and ask no other server."""
        return self.rcode in ("NOERROR", "NXDOMAIN") and not self.is_referral

    @property
    def is_blocked(self) -> bool:
        addresses = self.answers if self.record_type in ("A", "AAAA") else ()
        return self.reason == "blocked" or any(ip_address(ip).is_unspecified for ip in addresses)


class ResolverEvidence(Struct, kw_only=True):
    settings: ResolverSettings
    # To questions about names: in the order of the names, then of the servers.
    responses: list[DnsResponse] = []
    liveness_responses: list[DnsResponse] = []  # To questions whose answers do not matter.
    # If none was heard: those that do answer over TCP, and the way to the first.
    answering_over_tcp: list[str] = []
    server_contact: Reachability | None = None
    first_is_gateway: bool = False

    @property
    def servers(self) -> list[str]:
        return list(dict.fromkeys(response.server for response in self.responses))

    @property
    def heard(self) -> set[str]:
        everything = (*self.responses, *self.liveness_responses)
        return {response.server for response in everything if response.is_heard}


class NameResolution(Struct, kw_only=True):
    addresses: list[str] = []
    ip_version: int | None = None  # If only one was asked for.
    other_version: list[str] = []  # The name's addresses, if it has none of that version.
    took_s: float = 0.0
    gave_up: bool = False  # On the system's lookup. Any addresses are then a DNS server's.
    blocking_addresses: list[str] = []  # What the system gave instead, such as 0.0.0.0.
    hosts_file_line: str | None = None  # Looked for if the address is a blocking or loopback one.
    # The rest is gathered only if the lookup failed or was slow.
    resolvers: ResolverEvidence | None = None
    surplus: list[DnsResponse] = []  # From servers that are listed, but too late to be used.
    unsearched: DnsResponse | None = None  # The name in a local domain that is not searched.
    mdns_addresses: list[str] | None = None  # None if mDNS was not asked.
