"""Where NetBird is, and which of its tools are offered."""

from msgspec import Struct

from netscli.settings.endpoint import Endpoint, api_url
from netscli.settings.values import Values

CLOUD_URL = "https://api.netbird.io/api"
FLAGS = (
    "PEERS", "PEER_CONTROL", "GROUPS", "POLICIES", "ROUTES", "NETWORKS", "DNS", "SETUP_KEYS",
    "USERS", "ACCOUNTS", "POSTURE_CHECKS", "EVENTS", "REVERSE_PROXY",
)  # fmt: skip


class NetBirdSettings(Struct, frozen=True, kw_only=True):
    endpoint: Endpoint
    read_only: bool
    enabled: frozenset[str]
    allow_account_delete: bool


def read_netbird(values: Values) -> NetBirdSettings | None:
    if not (token := values.secret("NETBIRD_API_TOKEN")):
        return None
    endpoint = Endpoint(
        name="NetBird",
        prefix="NETBIRD_API",
        api_url=api_url(values, "NETBIRD_API_URL") or CLOUD_URL,
        token=token,
        ca_bundle=values.file("NETBIRD_API_CA_BUNDLE"),
        timeout_s=values.number("NETBIRD_TIMEOUT_MS", 30_000, 300_000) / 1000,
    )
    settings = NetBirdSettings(
        endpoint=endpoint,
        read_only=values.boolean("NETBIRD_READ_ONLY", default=True),
        enabled=frozenset(
            flag for flag in FLAGS if values.boolean(f"NETBIRD_ENABLE_{flag}", default=True)
        ),
        allow_account_delete=values.boolean("NETBIRD_ALLOW_ACCOUNT_DELETE"),
    )
    values.refuse_unknown("NETBIRD_")
    return settings
