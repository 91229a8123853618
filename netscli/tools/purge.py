"""Tools that empty a source of truth."""

from netscli.tools.declare import Toolset

from_netbox, from_nautobot = Toolset("netbox"), Toolset("nautobot")
