"""Every MCP tool, declared once. Handlers import the scanners on use, to keep start-up quick."""
