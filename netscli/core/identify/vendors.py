"""Who made a network card, from the IEEE's 24-, 28- and 36-bit assignments."""

from importlib import import_module


def load() -> None:
    """Read the table ahead of need. It is slow, so callers do it while they wait for replies."""
    import_module("pymanuf")


def vendor_of(mac: str | None) -> str | None:
    if mac is None or is_locally_administered(mac):
        return None
    vendor: str = import_module("pymanuf").lookup(mac)
    return None if vendor == "unknown" else vendor


def is_locally_administered(mac: str) -> bool:
    """Randomised for privacy, or made up by a hypervisor: no maker stands behind it."""
    return bool(int(mac[:2], 16) & 0x02)
