"""To come."""

from netscli.tools.declare import Toolset

reading = Toolset("netbox")
