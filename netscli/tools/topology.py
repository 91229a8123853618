"""The tool that says how devices are cabled."""

from netscli.tools.declare import Toolset

topology = Toolset("devices")
