# Generated from the declarations: python -m tests.reference

from collections.abc import Iterable
from collections.abc import Sequence
from netscli.core.capture.report import CaptureFinding
from netscli.core.capture.report import CaptureReport
from netscli.core.errors import CouldNotTest
from netscli.core.errors import InvalidInput
from netscli.core.errors import LookupFailed
from netscli.core.errors import NetscliError
from netscli.core.errors import Refused
from netscli.core.events import Event
from netscli.core.events import EventListener
from netscli.core.events import HostAnswered
from netscli.core.events import HostsDescribed
from netscli.core.events import PingFinished
from netscli.core.events import Progress
from netscli.core.outage_events import OutageEnded
from netscli.core.outage_events import OutageStarted
from netscli.core.ports import PortList
from netscli.core.results import ArpEntry
from netscli.core.results import Capture
from netscli.core.results import DnsRecord
from netscli.core.results import Host
from netscli.core.results import Http
from netscli.core.results import Inspection
from netscli.core.results import Interface
from netscli.core.results import MdnsService
from netscli.core.results import Outcome
from netscli.core.results import Packet
from netscli.core.results import Ping
from netscli.core.results import PingSummary
from netscli.core.results import Port
from netscli.core.results import SweptHost
from netscli.core.results import Tls
from netscli.core.scanners.path.results import Hop
from netscli.core.system.route import Route
from netscli.core.system.wlan import WifiLink
from netscli.core.targets import Targets
from netscli.features.check.results import NetworkHealth
from netscli.features.diagnose.results import Diagnosis
from netscli.features.diagnose.results import DiagnosisStep
from netscli.features.doctor.self_test.results import SelfTest
from netscli.features.doctor.spec import InstallationHealth
from netscli.features.drift.results import DriftReport
from netscli.features.history.events import DevicesChanged
from netscli.features.listen.results import DeviceHeard
from netscli.features.listen.results import DhcpServerHeard
from netscli.features.listen.results import ListenReport
from netscli.features.listen.results import ListeningStarted
from netscli.features.listen.results import NeighborHeard
from netscli.features.listen.results import RouterHeard
from netscli.features.listen.results import VlanHeard
from netscli.features.listening.spec import ListeningPort
from netscli.features.locate.results import DeviceLocation
from netscli.features.monitor.events import GapEnded
from netscli.features.monitor.events import LatencySpiked
from netscli.features.monitor.events import MonitorStarted
from netscli.features.monitor.events import OutageDiagnosed
from netscli.features.monitor.events import Roamed
from netscli.features.monitor.events import RouteChanged
from netscli.features.monitor.events import Sampled
from netscli.features.monitor.results import MonitorReport
from netscli.features.notify.events import NotificationFailed
from netscli.features.notify.spec import NotifyResult
from netscli.features.pcap.spec import CaptureStarted
from netscli.features.purge.results import PurgeResult
from netscli.features.report.spec import WrittenReport
from netscli.features.routes.spec import RouteTable
from netscli.features.speed.results import SpeedReport
from netscli.features.switch.results import SwitchReport
from netscli.features.sync.results import SyncResult
from netscli.features.tls.results import ChainCertificate
from netscli.features.tls.results import TlsFinding
from netscli.features.tls.results import TlsReport
from netscli.features.top.results import RatesMeasured
from netscli.features.top.results import TopReport
from netscli.features.trace.spec import Trace
from netscli.features.wake.spec import WakeResult
from netscli.features.watch.spec import RoundFinished
from netscli.features.wifi.spec import WifiFinding
from netscli.features.wifi.spec import WifiNeighbour
from netscli.features.wifi.spec import WifiStatus
from netscli.integrations.devices.results import FactsCollection
from netscli.integrations.devices.results import SshDevice
from netscli.integrations.netbox.results import NetBoxPage
from netscli.integrations.source_of_truth.results import BackendStatus
from netscli.integrations.source_of_truth.results import DocumentedDevice
from netscli.inventory.cabling.results import NetworkTopology
from netscli.inventory.results import ChangeLog
from netscli.inventory.results import InventoryChange
from netscli.inventory.results import KnownDevice
from netscli.inventory.results import SwitchPort
from pathlib import Path
from typing import Any
from typing import Literal

__all__ = [
    "ArpEntry",
    "BackendStatus",
    "Capture",
    "CaptureFinding",
    "CaptureReport",
    "CaptureStarted",
    "ChainCertificate",
    "ChangeLog",
    "CouldNotTest",
    "DeviceHeard",
    "DeviceLocation",
    "DevicesChanged",
    "DhcpServerHeard",
    "Diagnosis",
    "DiagnosisStep",
    "DnsRecord",
    "DocumentedDevice",
    "DriftReport",
    "Event",
    "FactsCollection",
    "GapEnded",
    "Hop",
    "Host",
    "HostAnswered",
    "HostsDescribed",
    "Http",
    "Inspection",
    "InstallationHealth",
    "Interface",
    "InvalidInput",
    "InventoryChange",
    "KnownDevice",
    "LatencySpiked",
    "ListenReport",
    "ListeningPort",
    "ListeningStarted",
    "LookupFailed",
    "MdnsService",
    "MonitorReport",
    "MonitorStarted",
    "NeighborHeard",
    "NetBoxPage",
    "NetscliError",
    "NetworkHealth",
    "NetworkTopology",
    "NotificationFailed",
    "NotifyResult",
    "OutageDiagnosed",
    "OutageEnded",
    "OutageStarted",
    "Outcome",
    "Packet",
    "Ping",
    "PingFinished",
    "PingSummary",
    "Port",
    "Progress",
    "PurgeResult",
    "RatesMeasured",
    "Refused",
    "Roamed",
    "RoundFinished",
    "Route",
    "RouteChanged",
    "RouteTable",
    "RouterHeard",
    "Sampled",
    "SelfTest",
    "SpeedReport",
    "SshDevice",
    "SweptHost",
    "SwitchPort",
    "SwitchReport",
    "SyncResult",
    "Tls",
    "TlsFinding",
    "TlsReport",
    "TopReport",
    "Trace",
    "VlanHeard",
    "WakeResult",
    "WifiFinding",
    "WifiLink",
    "WifiNeighbour",
    "WifiStatus",
    "WrittenReport",
    "__version__",
    "analyze_pcap",
    "arp_table",
    "capture",
    "changes",
    "check",
    "devices",
    "discover",
    "dns_lookup",
    "doctor",
    "drift",
    "facts",
    "inspect",
    "interfaces",
    "label",
    "listen",
    "listening",
    "locate",
    "mdns",
    "monitor",
    "netbird",
    "netbox_create_object",
    "netbox_delete_object",
    "netbox_get_changelogs",
    "netbox_get_object_by_id",
    "netbox_get_objects",
    "netbox_search_objects",
    "netbox_update_object",
    "notify",
    "ping",
    "purge",
    "records_status",
    "report",
    "reverse",
    "routes",
    "scan",
    "search_devices",
    "self_test",
    "speed",
    "ssh_discover",
    "ssh_tunnel",
    "sweep",
    "switch",
    "sync",
    "tls",
    "top",
    "topology",
    "trace",
    "wake",
    "watch",
    "why",
    "wifi",
]
__version__: str

def analyze_pcap(
    file: str | Path,
    *,
    filter: str | None = None,
    offset: int | None = None,
    limit: int | None = None,
    frame: int | None = None,
    follow: str | None = None,
    on_event: EventListener | None = None,
) -> Outcome[CaptureReport]:
    """Find the faults in a capture file and sum up its traffic, or list its packets."""

def arp_table(
    *,
    ip: str | None = None,
    mac: str | None = None,
    interface: str | None = None,
    ip_version: Literal[4, 6] | None = None,
    on_event: EventListener | None = None,
) -> Outcome[list[ArpEntry]]:
    """List the neighbours that this machine knows."""

def capture(
    interface: str,
    filter: str | None = None,
    *,
    duration_s: int | None = None,
    max_packets: int | None = None,
    output: str | Path | None = None,
    force: bool = False,
    on_event: EventListener | None = None,
) -> Outcome[Capture]:
    """Capture packets to a pcap file, and return them decoded."""

def changes(
    since: str | None = None,
    *,
    on_event: EventListener | None = None,
) -> Outcome[ChangeLog]:
    """List what is new, what moved and what is gone."""

def check(
    *,
    interface: str | None = None,
    on_event: EventListener | None = None,
) -> Outcome[NetworkHealth]:
    """Find what is wrong with this network."""

def devices(
    search: str | None = None,
    *,
    limit: int | None = None,
    offset: int = 0,
    on_event: EventListener | None = None,
) -> Outcome[list[KnownDevice]]:
    """List the devices that earlier scans saw."""

def discover(
    targets: Targets | None = None,
    *,
    resolve: bool = False,
    timeout_ms: int | None = None,
    interface: str | None = None,
    ip_version: Literal[4, 6] | None = None,
    numeric: bool = False,
    concurrency: int | None = None,
    max_ports: int | None = None,
    exclude: Targets = (),
    on_event: EventListener | None = None,
) -> Outcome[list[Host]]:
    """Find the hosts on a network, with names and makers."""

def dns_lookup(
    host: str,
    record_type: str | None = None,
    *,
    compare: bool = False,
    trace: bool = False,
    dnssec: bool = False,
    trust_anchor: str | None = None,
    server: str | Sequence[str] | None = None,
    ca_file: str | None = None,
    timeout_ms: int | None = None,
    ip_version: Literal[4, 6] | None = None,
    on_event: EventListener | None = None,
) -> Outcome[list[DnsRecord]]:
    """Look up a name's DNS records."""

def doctor(
    *,
    on_event: EventListener | None = None,
) -> Outcome[InstallationHealth]:
    """Check what works here, and how to fix the rest."""

def drift(
    facts: FactsCollection | dict[str, Any] | str | Path | None = None,
    *,
    subnet: str | None = None,
    site: str | None = None,
    vrf: str | None = None,
    backend: Literal['netbox', 'nautobot'] | None = None,
    exclude: Targets = (),
    interface: str | None = None,
    timeout_ms: int | None = None,
    on_event: EventListener | None = None,
) -> Outcome[DriftReport]:
    """Compare the network with NetBox or Nautobot."""

def facts(
    devices: Sequence[SshDevice | str],
    *,
    device_type: str | None = None,
    on_event: EventListener | None = None,
) -> Outcome[FactsCollection]:
    """Read devices' interfaces, addresses, VLANs and neighbours."""

def inspect(
    host: str,
    ports: PortList | None = None,
    *,
    identify: bool = True,
    include_closed: bool | None = None,
    concurrency: int | None = None,
    timeout_ms: int | None = None,
    interface: str | None = None,
    ip_version: Literal[4, 6] | None = None,
    numeric: bool = False,
    exclude: Targets = (),
    max_ports: int | None = None,
    on_event: EventListener | None = None,
) -> Outcome[Inspection]:
    """Describe one host: name, ping, ports and likely OS."""

def interfaces(
    *,
    on_event: EventListener | None = None,
) -> Outcome[list[Interface]]:
    """List this machine's network interfaces."""

def label(
    device: str,
    label: str,
    *,
    notes: str | None = None,
    on_event: EventListener | None = None,
) -> Outcome[KnownDevice]:
    """Give a device a name of your own."""

def listen(
    interface: str | None = None,
    *,
    duration_s: float = 60,
    on_event: EventListener | None = None,
) -> Outcome[ListenReport]:
    """Hear devices and this machine's switch port, sending nothing."""

def listening(
    *,
    ip_version: Literal[4, 6] | None = None,
    on_event: EventListener | None = None,
) -> Outcome[list[ListeningPort]]:
    """List this machine's listening ports, with their processes."""

def locate(
    device: str,
    *,
    switches: Sequence[str] = (),
    timeout_ms: int | None = None,
    on_event: EventListener | None = None,
) -> Outcome[DeviceLocation]:
    """Find the switch port that a device is plugged into."""

def mdns(
    service_types: str | Iterable[str] = (),
    *,
    timeout_ms: int | None = None,
    interface: str | None = None,
    on_event: EventListener | None = None,
) -> Outcome[list[MdnsService]]:
    """List the services that devices advertise (Bonjour)."""

def monitor(
    targets: str | list[str],
    *,
    duration_s: float | None = 60,
    interval_s: float = 1,
    ip_version: Literal[4, 6] | None = None,
    on_event: EventListener | None = None,
) -> Outcome[MonitorReport]:
    """Watch a connection: when it drops or slows, and where."""

def netbird(
    route: str,
    arguments: dict[str, Any] = {},
    *,
    on_event: EventListener | None = None,
) -> Outcome[Any]:
    """Make one of the NetBird requests that the settings allow."""

def netbox_create_object(
    object_type: str,
    data: dict[str, Any],
    *,
    dry_run: bool = True,
    on_event: EventListener | None = None,
) -> Outcome[dict[str, Any]]:
    """Create one object in NetBox. A dry run, the default, says whether it is valid."""

def netbox_delete_object(
    object_type: str,
    object_id: int,
    *,
    dry_run: bool = True,
    on_event: EventListener | None = None,
) -> Outcome[dict[str, Any]]:
    """Delete one NetBox object and all that depends on it, for good. A dry run, the default, names
    what would go with it, or what protects it."""

def netbox_get_changelogs(
    *,
    filters: dict[str, Any] = {},
    on_event: EventListener | None = None,
) -> Outcome[NetBoxPage]:
    """List who changed what in NetBox, newest first, with the data before and after."""

def netbox_get_object_by_id(
    object_type: str,
    object_id: int,
    *,
    fields: list[str] = [],
    brief: bool = False,
    on_event: EventListener | None = None,
) -> Outcome[dict[str, Any]]:
    """Get one NetBox object by its type and id."""

def netbox_get_objects(
    object_type: str,
    *,
    filters: dict[str, Any] = {},
    fields: list[str] = [],
    brief: bool = False,
    limit: int = 5,
    offset: int = 0,
    ordering: list[str] = [],
    on_event: EventListener | None = None,
) -> Outcome[NetBoxPage]:
    """List NetBox objects of one type. count is the number of all matches; while next is set, raise
    offset by limit. A filter cannot reach through a relation (device__site): look up the related
    object, then filter by its id. Unknown filters are refused, with the nearest names. Finish a
    truncated page with get_more_results first."""

def netbox_search_objects(
    query: str,
    *,
    object_types: list[str] = [],
    fields: list[str] = [],
    limit: int = 5,
    on_event: EventListener | None = None,
) -> Outcome[dict[str, Any]]:
    """Search several NetBox types for a text. Returns a list of matches under each
    app_label.model."""

def netbox_update_object(
    object_type: str,
    object_id: int,
    data: dict[str, Any],
    *,
    dry_run: bool = True,
    on_event: EventListener | None = None,
) -> Outcome[dict[str, Any]]:
    """Change the given fields of one NetBox object. A list, such as tags, is replaced whole. A dry
    run, the default, shows before and after."""

def notify(
    *,
    on_event: EventListener | None = None,
) -> Outcome[list[NotifyResult]]:
    """Send a test message to each notification URL."""

def ping(
    host: str,
    count: int = 4,
    *,
    interval_ms: int = 100,
    size: int | None = None,
    dont_fragment: bool = False,
    timestamps: bool = False,
    timeout_ms: int | None = None,
    interface: str | None = None,
    concurrency: int | None = None,
    exclude: Targets = (),
    ip_version: Literal[4, 6] | None = None,
    numeric: bool = False,
    max_ports: int | None = None,
    on_event: EventListener | None = None,
) -> Outcome[PingSummary]:
    """Measure round-trip time, jitter and loss."""

def purge(
    site: str | None = None,
    *,
    everything: bool = False,
    dry_run: bool = True,
    backend: Literal['netbox', 'nautobot'] | None = None,
    on_event: EventListener | None = None,
) -> Outcome[PurgeResult]:
    """Delete a site from NetBox or Nautobot."""

def records_status(
    backend: Literal['netbox', 'nautobot'] | None = None,
    *,
    on_event: EventListener | None = None,
) -> Outcome[BackendStatus]:
    """Check that NetBox or Nautobot answers, and count its objects."""

def report(
    output: str | Path,
    *,
    since: str = '7d',
    timeline_only: bool = False,
    force: bool = False,
    on_event: EventListener | None = None,
) -> Outcome[WrittenReport]:
    """Write one offline HTML page about the network."""

def reverse(
    ip: str,
    *,
    server: str | Sequence[str] | None = None,
    ca_file: str | None = None,
    timeout_ms: int | None = None,
    ip_version: Literal[4, 6] | None = None,
    on_event: EventListener | None = None,
) -> Outcome[str | None]:
    """Look up an address's name."""

def routes(
    *,
    ip_version: Literal[4, 6] | None = None,
    on_event: EventListener | None = None,
) -> Outcome[RouteTable]:
    """List this machine's routes and DNS resolvers."""

def scan(
    targets: Targets,
    ports: PortList | None = None,
    *,
    udp: bool = False,
    identify: bool = True,
    include_closed: bool | None = None,
    timeout_ms: int | None = None,
    interface: str | None = None,
    ip_version: Literal[4, 6] | None = None,
    numeric: bool = False,
    concurrency: int | None = None,
    max_ports: int | None = None,
    exclude: Targets = (),
    on_event: EventListener | None = None,
) -> Outcome[list[Port]]:
    """Scan ports, and identify what runs on the open ones."""

def search_devices(
    name: str | None = None,
    *,
    site: str | None = None,
    role: str | None = None,
    serial: str | None = None,
    address: str | None = None,
    backend: Literal['netbox', 'nautobot'] | None = None,
    limit: int = 50,
    offset: int = 0,
    on_event: EventListener | None = None,
) -> Outcome[list[DocumentedDevice]]:
    """Find devices in NetBox or Nautobot."""

def self_test(
    *,
    on_event: EventListener | None = None,
) -> Outcome[SelfTest]:
    """Compare netscli with the system's own commands. It sends to loopback only."""

def speed(
    target: str,
    *,
    duration_s: int = 5,
    streams: int = 1,
    max_megabytes: int = 10000,
    interface: str | None = None,
    ip_version: Literal[4, 6] | None = None,
    on_event: EventListener | None = None,
) -> Outcome[SpeedReport]:
    """Measure throughput and delay under load, and name the limit."""

def ssh_discover(
    targets: Targets,
    ports: PortList | None = None,
    *,
    exclude: Targets = (),
    on_event: EventListener | None = None,
) -> Outcome[list[SshDevice]]:
    """Log in to a subnet's SSH servers, and name their platforms."""

def ssh_tunnel(
    host: str,
    ports: PortList | None = None,
    *,
    on_event: EventListener | None = None,
) -> Outcome[list[SshDevice]]:
    """Name the devices behind a console server or forwarded ports."""

def sweep(
    targets: Targets | None = None,
    ports: PortList | None = None,
    *,
    identify: bool = True,
    resolve: bool = False,
    timeout_ms: int | None = None,
    interface: str | None = None,
    ip_version: Literal[4, 6] | None = None,
    numeric: bool = False,
    concurrency: int | None = None,
    max_ports: int | None = None,
    exclude: Targets = (),
    on_event: EventListener | None = None,
) -> Outcome[list[SweptHost]]:
    """Find the hosts on a network, and scan each one."""

def switch(
    host: str,
    *,
    interval: int = 2,
    timeout_ms: int | None = None,
    on_event: EventListener | None = None,
) -> Outcome[SwitchReport]:
    """Read a switch's ports, MACs and neighbours over SNMP."""

def sync(
    facts: FactsCollection | dict[str, Any] | str | Path | None,
    site: str,
    *,
    dry_run: bool = True,
    bulk: bool = True,
    backend: Literal['netbox', 'nautobot'] | None = None,
    on_event: EventListener | None = None,
) -> Outcome[SyncResult]:
    """Document collected devices in NetBox or Nautobot."""

def tls(
    host: str,
    *,
    sni: str | None = None,
    starttls: str | None = None,
    ca_file: str | None = None,
    alpn: str | None = None,
    warn_days: int | None = None,
    with_pem: bool = False,
    all_versions: bool = False,
    timeout_ms: int | None = None,
    interface: str | None = None,
    ip_version: Literal[4, 6] | None = None,
    numeric: bool = False,
    concurrency: int | None = None,
    exclude: Targets = (),
    max_ports: int | None = None,
    on_event: EventListener | None = None,
) -> Outcome[TlsReport]:
    """Show a server's certificates and TLS versions."""

def top(
    interface: str | None = None,
    *,
    duration_s: float | None = None,
    limit: int = 10,
    promiscuous: bool = False,
    switches: bool = True,
    on_event: EventListener | None = None,
) -> Outcome[TopReport]:
    """Show who uses the link now, by host, conversation and process."""

def topology(
    facts: FactsCollection | dict[str, Any] | str | Path | None = None,
    *,
    on_event: EventListener | None = None,
) -> Outcome[NetworkTopology]:
    """Show how devices are cabled, from LLDP."""

def trace(
    host: str,
    *,
    max_hops: int = 30,
    resolve: bool = False,
    protocol: Literal['icmp', 'udp', 'tcp'] | None = None,
    port: int | None = None,
    count: int = 3,
    timeout_ms: int | None = None,
    interface: str | None = None,
    ip_version: Literal[4, 6] | None = None,
    numeric: bool = False,
    on_event: EventListener | None = None,
) -> Outcome[Trace]:
    """Show the routers on the way to a host, and the path MTU."""

def wake(
    device: str,
    *,
    wait_s: int = 60,
    broadcast: str | None = None,
    port: int = 9,
    interface: str | None = None,
    on_event: EventListener | None = None,
) -> Outcome[WakeResult]:
    """Wake a device with Wake-on-LAN, and wait for it."""

def watch(
    targets: Targets | None = None,
    ports: PortList | None = None,
    *,
    interval_s: float = 60,
    count: int | None = None,
    timeout_ms: int | None = None,
    interface: str | None = None,
    ip_version: Literal[4, 6] | None = None,
    numeric: bool = False,
    concurrency: int | None = None,
    max_ports: int | None = None,
    exclude: Targets = (),
    on_event: EventListener | None = None,
) -> Outcome[list[InventoryChange]]:
    """Scan again and again, and report each change."""

def why(
    target: str,
    *,
    resolve: Sequence[str] = (),
    ca_file: str | Path | None = None,
    insecure: bool = False,
    ip_version: Literal[4, 6] | None = None,
    numeric: bool = False,
    on_event: EventListener | None = None,
) -> Outcome[Diagnosis]:
    """Find why a host, port or URL cannot be reached."""

def wifi(
    *,
    scan: bool = False,
    interface: str | None = None,
    on_event: EventListener | None = None,
) -> Outcome[WifiStatus]:
    """Show the Wi-Fi link, and what crowds its channel."""
