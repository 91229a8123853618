"""The name of a site, which flows, NetBox and Nautobot must all agree on."""

from netscli.core.errors import InvalidInput
from netscli.core.text import quoted, trimmed

LONGEST = 100


def parse_site_name(typed: str) -> str:
    name = trimmed(typed).replace("\xa0", " ")
    if not (0 < len(name) <= LONGEST and name.isprintable()):
        raise InvalidInput(
            f"The site's name is {quoted(typed)}. Give 1 to {LONGEST} printable characters."
        )
    return name
