"""Tools that ask a source of truth what it holds."""

from netscli.tools.declare import Toolset

of_netbox, of_nautobot, of_either = Toolset("netbox"), Toolset("nautobot"), Toolset("records")
