"""How to log in to network devices, and where that is allowed."""

from pathlib import Path

from msgspec import Struct

from netscli.core.errors import InvalidInput
from netscli.core.system import backend
from netscli.core.targets import Span
from netscli.settings.values import Values


class DeviceSettings(Struct, frozen=True, kw_only=True):
    username: str
    password: str | None
    key_file: Path | None
    key_passphrase: str | None
    enable_secret: str | None
    subnets: tuple[Span, ...]  # If empty, logins are not limited by subnet.
    timeout_s: int
    max_failed_logins: int
    host_keys_folder: Path

    def __repr__(self) -> str:
        return "DeviceSettings()"


def read_devices(values: Values) -> DeviceSettings | None:
    if not (username := values.text("NETOPS_USERNAME")):
        return None
    settings = DeviceSettings(
        username=username,
        password=values.password("NETOPS_PASSWORD"),
        key_file=values.file("NETOPS_KEY_FILE"),
        key_passphrase=values.password("NETOPS_KEY_PASSPHRASE"),
        enable_secret=values.password("NETOPS_ENABLE_SECRET"),
        subnets=_subnets(values),
        timeout_s=values.number("NETOPS_TIMEOUT", 30, 3600),
        max_failed_logins=values.number("NETOPS_MAX_FAILED_LOGINS", 3, 65_536),
        host_keys_folder=backend.host.user_folder("data") / "host-keys",
    )
    values.refuse_unknown("NETOPS_")
    return settings


def _subnets(values: Values) -> tuple[Span, ...]:
    listed = values.targets(values.restriction("NETOPS_SUBNETS"))
    if listed.names or (values.text("NETOPS_SUBNETS") and not listed.spans):
        raise InvalidInput(
            "NETOPS_SUBNETS takes addresses, ranges and subnets, such as 10.20.0.0/24. "
            "A name could come to mean any address."
        )
    return listed.spans
