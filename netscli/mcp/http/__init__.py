"""The HTTP transports: Streamable HTTP at /mcp, and the older SSE pair. Needs the `http` extra."""
