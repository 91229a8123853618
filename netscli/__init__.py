"""Network diagnostics for the terminal, for Python, and for AI assistants over MCP.

Only the names in `__all__` are public. Every other module is internal. The names come from the
declarations in `features/`, on first use; `__init__.pyi` lists them with their types.
"""

__version__ = "0.1.0"


def __getattr__(name: str) -> object:
    from importlib import import_module
    from importlib.util import find_spec

    # `from netscli import settings` asks here first, and must not load every declaration.
    is_module = name.isidentifier() and find_spec(f"netscli.{name}")
    if "__all__" not in globals() and not is_module:
        public = import_module("netscli.api").public_names()
        globals().update(public, __all__=sorted([*public, "__version__"]))
    if name not in globals():
        raise AttributeError(f"module 'netscli' has no attribute {name!r}")
    return globals()[name]


def __dir__() -> object:
    return __getattr__("__all__")
