"""Tools that say why something fails."""

from netscli.tools.declare import Toolset

diagnostics = Toolset("diagnostics")
