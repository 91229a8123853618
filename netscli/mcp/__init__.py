"""JSON-RPC and MCP with no I/O, and the thin transports that feed them."""
