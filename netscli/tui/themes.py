"""The views name the terminal's 16 colours. A theme of our own gives them values that suit it."""

from dataclasses import replace

from rich.color import parse_rgb_hex
from rich.terminal_theme import TerminalTheme
from textual.theme import BUILTIN_THEMES, Theme


def _colours(background: str, foreground: str, *red_to_cyan: str) -> TerminalTheme:
    named = [parse_rgb_hex(colour) for colour in ("000000", *red_to_cyan, "ffffff")]
    return TerminalTheme(parse_rgb_hex(background), parse_rgb_hex(foreground), [*named])


def _theme(name: str, colours: TerminalTheme, panel: str, *, dark: bool) -> Theme:
    background, accent = colours.background_color.hex, colours.ansi_colors[6].hex
    return Theme(
        name,
        primary=accent,
        foreground=colours.foreground_color.hex,
        background=background,
        surface=background,
        panel=panel,
        dark=dark,
    )


DARK_COLOURS = _colours(
    "14181f", "dde3ea", "ff7b72", "56d364", "e3b341", "79c0ff", "d2a8ff", "56c8dd"
)
LIGHT_COLOURS = _colours(
    "ffffff", "1f2328", "c01c28", "1a7f37", "8a5a00", "0550ae", "8250df", "0b6a82"
)
THEMES = [
    replace(BUILTIN_THEMES["ansi-dark"], name="terminal", primary="ansi_cyan"),
    _theme("dark", DARK_COLOURS, "#232a35", dark=True),
    _theme("light", LIGHT_COLOURS, "#e8ecf1", dark=False),
]
