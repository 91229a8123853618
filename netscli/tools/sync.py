"""Tools that document devices in a source of truth."""

from netscli.tools.declare import Toolset

to_netbox, to_nautobot = Toolset("netbox"), Toolset("nautobot")
