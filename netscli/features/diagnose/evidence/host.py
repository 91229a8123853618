"""What was observed on the way to a target. Nothing here says what it means."""

from msgspec import Struct

from netscli.core.system.hosts_file import HostsEntry
from netscli.core.system.proxy import Proxy
from netscli.features.diagnose.destination import Destination
from netscli.features.diagnose.evidence.name import NameResolution, ResolverEvidence
from netscli.features.diagnose.evidence.path import (
    ControlProbes,
    MtuEvidence,
    Probe,
    QualityEvidence,
    Reachability,
)
from netscli.features.diagnose.evidence.service import ServiceAttempt, ServiceEvidence
from netscli.features.wifi.readings import WifiReadings


class Evidence(Struct, kw_only=True):
    destination: Destination
    has_ipv6: bool = False  # Beyond loopback and link-local.
    resolution: NameResolution | None = None
    given_addresses: tuple[str, ...] = ()  # By the user, in place of a resolution.
    reachability: Reachability | None = None
    others: list[Reachability] = []  # The name's other addresses.
    tried_first: set[str] = set()  # Of them, over several lookups, if one of them hangs.
    ipv6_session: ServiceAttempt | None = None  # The same again, once it has worked by IPv4.
    hops: list[str | None] | None = None
    router_probes: list[Probe] = []  # On the addresses where the target's router is likely to be.
    gateway_probes: list[Probe] = []  # For comparing times, also when the target is on the link.
    spaced_handshakes: list[Probe] = []  # After one connection failed and another worked.
    wifi: WifiReadings | None = None  # If the route to the target starts on Wi-Fi.
    controls: ControlProbes | None = None
    quality: QualityEvidence | None = None
    sizes: MtuEvidence | None = None
    service: ServiceEvidence | None = None
    # If the name is in the hosts file: that line, and how the address that DNS gives fares.
    hosts_entry: HostsEntry | None = None
    by_dns: "Evidence | None" = None
    # If a proxy is set: the way to it, and after a failure, how the target fares without it.
    proxy: Proxy | None = None
    to_proxy: "Evidence | None" = None
    direct: "Evidence | None" = None
    is_pinned: bool = False  # The proxy was given the approved address, not the name.
    why_proxy_untested: str | None = None  # Programs may use one that we do not know.
    # If the policy keeps us from the target: why, and this machine's resolvers.
    refusal: str | None = None
    resolvers: ResolverEvidence | None = None
    bad_redirect: str | None = None  # Why the Location that it gave leads nowhere.
