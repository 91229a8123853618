"""Tools that log in to network devices."""

from netscli.tools.declare import Toolset

devices = Toolset("devices")
