"""The yardstick for start-up: thirteen tools on the official Python SDK. None is ever called."""

from mcp.server.mcpserver import MCPServer

server = MCPServer("yardstick")

for number in range(13):

    @server.tool(name=f"tool_{number}")
    def scan(host: str, ports: list[int] | None = None, timeout: int = 500) -> list[str]:
        """Scan one host."""
        raise NotImplementedError


server.run()
