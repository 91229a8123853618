"""The scanners. Nothing here knows of MCP, argv, terminals or settings."""
