"""Text from the network or from a caller, made safe to keep and to show."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from netscli.core.errors import InvalidInput

MAX_REMOTE_CHARACTERS = 256
MAX_FILE_BYTES = 16 * 2**20


def capped(text: str, limit: int = MAX_REMOTE_CHARACTERS) -> str:
    return text if len(text) <= limit else f"{text[:limit]}… (truncated)"


def remote_text(data: bytes) -> str:
    return capped(data.decode(errors="replace").strip())


def trimmed(typed: str) -> str:
    """Strip the spaces and byte order marks that come with pasted text."""
    return typed.replace("\ufeff", "").strip()


def printable(text: str) -> str:
    """Replace each control, direction or zero-width character with a dot: they can mislead."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else "." for char in text.replace("\xa0", " "))


def read_saved_text(path: Path | None, *, errors: str, save_as: str = "UTF-8") -> str:
    """A file, or standard input, in UTF-8 or in the UTF-16 that Windows PowerShell writes."""
    import webencodings

    name = path or "standard input"
    try:
        with open(path or 0, "rb", closefd=bool(path)) as file:
            data = file.read(MAX_FILE_BYTES + 1)
        if len(data) > MAX_FILE_BYTES:
            raise InvalidInput(f"{name} is larger than the limit of {MAX_FILE_BYTES:,} bytes.")
        text: str = webencodings.decode(data, "utf-8", errors)[0]
    except OSError as error:
        raise InvalidInput(f"Cannot read {name}: {error.strerror}.") from None
    except UnicodeError:
        text = "\0"
    if "\0" in text:
        raise InvalidInput(f"{name} is not UTF-8 text. Save it as {save_as}.")
    return text


def quoted(value: object) -> str:
    """A caller's value as it appears in a message: short, and with no raw control characters."""
    return capped(repr(value), 80)


def counted(count: int, noun: str) -> str:
    plural = "es" if noun.endswith("s") else "s"
    return f"{count:,} {noun}{'' if count == 1 else plural}"


def some_of(items: Sequence[object], limit: int = 5, *, separator: str = ", ") -> str:
    shown = separator.join(str(item) for item in items[:limit])
    return shown if len(items) <= limit else f"{shown} and {len(items) - limit:,} more"


def host_and_port(host: str, port: int | None) -> str:
    """Such as "nas:445" or "[fd00::1]:445". With no port, the host alone."""
    if port is None:
        return host
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def length_of_time(seconds: float) -> str:
    if seconds < 120:
        return f"{seconds:.1f} s"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min"


def bit_rate(mbps: float) -> str:
    """To three significant digits, such as "34.7 kbit/s" or "2.35 Gbit/s"."""
    bits = float(f"{mbps * 1e6:.3g}")  # Rounded first, so that 999.6 M becomes 1 G.
    for prefix, size in (("G", 1e9), ("M", 1e6), ("k", 1e3)):
        if bits >= size:
            return f"{bits / size:g} {prefix}bit/s"
    return f"{bits:.0f} bit/s"


def as_ranges(numbers: Iterable[int]) -> list[str]:
    """Such as "22" and "80-90"."""
    runs: list[list[int]] = []
    for number in sorted(numbers):
        if runs and number <= runs[-1][1] + 1:
            runs[-1][1] = number
        else:
            runs.append([number, number])
    return [f"{first}-{last}" if last > first else str(first) for first, last in runs]


def parse_boolean(text: str) -> bool | None:
    word = text.strip().lower()
    if word in ("true", "1", "yes", "on"):
        return True
    return False if word in ("false", "0", "no", "off") else None


def nearest(typed: str, names: Iterable[str], *, cutoff: float = 0.6) -> str | None:
    """The name that was probably meant, whatever the case, hyphens and underscores."""
    import difflib

    def plain(name: str) -> str:
        return name[:80].lower().replace("_", "").replace("-", "")

    by_spelling = {plain(name): name for name in names}
    close = difflib.get_close_matches(plain(typed), by_spelling, 1, cutoff)
    return by_spelling[close[0]] if close else None


def make_and_model(maker: str | None, model: str | None) -> str:
    """Without the maker twice, since a model may already name it."""
    maker, model = maker or "", model or ""
    return model if maker.casefold() in model.casefold() else f"{maker} {model}".strip()
