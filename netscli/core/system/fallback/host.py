"""The parts of `backend.host` that a library does on every system."""

from pathlib import Path


def user_folder(kind: str) -> Path:
    """Our folder for the user's "config", "data" or "cache"."""
    import platformdirs

    folder: Path = getattr(platformdirs, f"user_{kind}_path")("netscli", appauthor=False)
    return folder
