"""The keys, each with the action of the app that it runs."""

from msgspec import Struct


class Key(Struct, frozen=True):
    names: str  # Textual's, with spaces between.
    action: str
    description: str = ""  # Without one, it is not shown.

    @property
    def shown_as(self) -> str:
        name = self.names.split()[0]
        return {"slash": "/", "escape": "esc"}.get(name, name)


ON_DEVICES = [
    Key("enter", "open", "open"),
    Key("w", "probe('why')", "why"),
    Key("p", "probe('ping')", "ping"),
    Key("t", "probe('trace')", "trace"),
    Key("s", "probe('scan')", "scan"),
    Key("m", "monitor", "monitor"),
    Key("l", "label", "label"),
    Key("u", "wake", "wake up"),
    Key("slash", "type", "search"),
    Key("o", "sort_by_next", "sort"),
    Key("O", "reverse", "reverse"),
    Key("r", "run", "discover"),
]
ON_A_COMMAND = [Key("slash tab shift+tab", "type", "edit"), Key("r", "run", "run again")]
TYPING = [
    Key("enter tab shift+tab", "submit", "accept"),
    Key("escape", "abandon", "cancel"),
    Key("ctrl+c", "quit", "quit"),
]
ARROWS = [
    Key("up", "move(-1)"),
    Key("down", "move(1)"),
    Key("pageup", "turn(-1)"),
    Key("pagedown", "turn(1)"),
]
EVERYWHERE = [
    Key("d", "next_theme", "theme"),
    Key("q Q ctrl+c", "quit", "quit"),
    *ARROWS,
    Key("k", "move(-1)"),
    Key("j", "move(1)"),
    Key("home g", "move(-1_000_000)"),
    Key("end G", "move(1_000_000)"),
    Key("left", "next_tab(-1)"),
    Key("right", "next_tab(1)"),
    *(Key(str(number + 1), f"show_tab({number})") for number in range(5)),
]
