"""The tool that compares the network with its records."""

from netscli.tools.declare import Toolset

drift = Toolset("records")
