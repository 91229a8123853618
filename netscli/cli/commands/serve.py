"""The MCP server."""

from netscli.cli.declare import Invocation, command
from netscli.operations.runtime import Runtime


@command(shows_progress=False)
def serve(call: Invocation) -> int:
    """Serve the tools to an AI assistant, over MCP on stdio.
    An MCP client starts this for you: see 'netscli config --help'."""
    from netscli.mcp import stdio
    from netscli.mcp.server import Server

    stdio.serve(Server(Runtime.for_assistant(call.runtime.settings)))
