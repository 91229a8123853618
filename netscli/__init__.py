"""Network diagnostics for the terminal and for AI assistants over MCP.

Only the names in `__all__` are public. Every other module is internal.
"""

__version__ = "0.1.0"

__all__ = ["__version__"]
