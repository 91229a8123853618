"""How to log in to network devices, and where that is allowed."""

from msgspec import Struct

from netscli.settings.values import Values


class DeviceSettings(Struct, frozen=True, kw_only=True):
    username: str


def read_devices(values: Values) -> DeviceSettings | None:
    username = values.text("NETOPS_USERNAME")
    return DeviceSettings(username=username) if username else None
