"""To come."""

from netscli.tools.declare import Toolset

writing = Toolset("netbox")
