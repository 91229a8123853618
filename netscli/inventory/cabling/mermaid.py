"""Links as a Mermaid flowchart. Names are only ever labels, and never markup."""

import re

from netscli.core.text import printable
from netscli.inventory.cabling.links import Cabling
from netscli.inventory.cabling.names import short_port

# What Mermaid draws, unless it is configured otherwise.
MOST_EDGES, MOST_CHARACTERS = 500, 50_000
REMARKS = {"not_collected": "not collected", "ambiguous": "ambiguous"}
# Labels are read as Markdown too, where a line may start a list and "www." a link.
_MEANINGFUL = re.compile(r"[^A-Za-z0-9/.-]|^[.-]|(?<=www)\.|\.$", re.IGNORECASE)


def lines(cabling: Cabling) -> list[str]:
    ids = {node.name: f"n{number}" for number, node in enumerate(cabling.nodes)}
    drawn = ["graph LR"]
    for node in cabling.nodes:
        if remark := REMARKS.get(node.status):
            drawn.append(f'  {ids[node.name]}(["{_text(node.name)} ({remark})"])')
        else:
            drawn.append(f'  {ids[node.name]}["{_text(node.name)}"]')
    for link in cabling.links:
        line = "---" if link.both_ends else "-.-"
        ports = f"{_text(short_port(link.port))} to {_text(short_port(link.peer_port))}"
        drawn.append(f'  {ids[link.device]} {line}|"{ports}"| {ids[link.peer]}')
    return drawn


def _text(name: str) -> str:
    return _MEANINGFUL.sub(lambda found: f"#{ord(found[0])};", printable(name) or "?")
