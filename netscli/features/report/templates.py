"""Fills the templates, so that text from the network stays text."""

from base64 import b64encode
from datetime import UTC, datetime
from functools import cache
from hashlib import sha256
from importlib.resources import files
from itertools import groupby, islice
from unicodedata import category

from jinja2 import Environment, FunctionLoader, StrictUndefined
from markupsafe import Markup

from netscli.core.text import counted, length_of_time, printable
from netscli.output.cells import duration

MOST_MARKS = 5  # On one letter. A Burmese syllable may have that many.


def fill(name: str, **values: object) -> Markup:
    return Markup(_environment().get_template(name).render(values))


def asset(name: str) -> str:
    return (files("netscli.features.report") / name).read_text(encoding="utf-8")


def minute(time: str) -> str:
    return f"{datetime.fromisoformat(time).astimezone(UTC):%Y-%m-%d %H:%M}"


@cache
def _environment() -> Environment:
    templates = Environment(
        loader=FunctionLoader(asset),
        autoescape=True,
        finalize=_shown,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(counted=counted, minute=minute, second=_second, digest=_digest)
    templates.filters.update(span=length_of_time, duration=duration)
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return templates


def _shown(value: object) -> object:
    """Every value passes here before it is escaped, so no template can forget to clean one."""
    if isinstance(value, str) and not isinstance(value, Markup):
        return _without_towers(printable(value))
    return "" if value is None else value


def _without_towers(text: str) -> str:
    """A long run of combining marks would be drawn over the rows above."""
    if text.isascii():
        return text
    runs = groupby(text, key=lambda char: category(char).startswith("M"))
    return "".join("".join(islice(run, MOST_MARKS if marks else None)) for marks, run in runs)


def _second(time: float) -> str:
    return f"{datetime.fromtimestamp(time, UTC):%Y-%m-%d %H:%M:%S}"


def _digest(source: str) -> Markup:
    """How a content security policy names the one script or style sheet that it allows."""
    return Markup("'sha256-{}'").format(b64encode(sha256(source.encode()).digest()).decode())
