"""What the device operations take and return. Nothing here is a credential."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from netscli.core.errors import NetscliError
from netscli.core.text import host_and_port
from netscli.integrations.facts import DeviceFailure

SSH_PORT = 22
TUNNEL_PORTS = "2101-2116"
GETTERS = (
    "facts", "interfaces", "interfaces_ip", "vlans", "lldp_neighbors", "network_instances",
    "environment",
)  # fmt: skip


class DeviceFailed(NetscliError):
    """One device failed. The message does not name it, so that equal failures can be grouped."""


class LoginRefused(DeviceFailed):
    """A secret was offered, and did not get us in."""


class SshDevice(Struct):
    host: Annotated[str, Meta(description="IP address or host name")]
    port: Annotated[int | None, Meta(description="Default: 22")] = None
    device_type: Annotated[
        str | None, Meta(description="Netmiko's name, such as cisco_ios. Default: detect it")
    ] = None


class CollectionSummary(Struct):
    successful: int
    failed: int
    failures: list[DeviceFailure]


class FactsCollection(Struct, omit_defaults=True):
    devices: dict[str, dict[str, Any]]
    collection_summary: CollectionSummary
    facts_id: str | None = None  # None if they could not be kept.
    summarised: bool = False


def endpoint(host: str, port: int) -> str:
    return host if port == SSH_PORT else host_and_port(host, port)
