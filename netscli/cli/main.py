"""The `netscli` command."""

import argparse
import sys

from netscli import __version__, settings
from netscli.core.errors import NetscliError
from netscli.core.system.privileges import raise_descriptor_limit
from netscli.mcp import stdio
from netscli.mcp.server import Server
from netscli.operations.runtime import Runtime


def main() -> None:
    parser = argparse.ArgumentParser(prog="netscli", description="Network diagnostics.")
    parser.add_argument("-V", "--version", action="version", version=f"netscli {__version__}")
    commands = parser.add_subparsers(dest="command")
    commands.add_parser("serve", help="serve the tools to an MCP client on stdio")
    if parser.parse_args().command is None:
        parser.print_help()
        return
    raise_descriptor_limit()
    try:
        server = Server(Runtime.for_assistant(settings.load()))
    except NetscliError as error:
        sys.exit(f"netscli: {error}")
    stdio.serve(server)
