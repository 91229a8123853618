"""What long work tells its caller while it runs. Fields and kinds are only ever added."""

from collections.abc import Callable

from msgspec import Struct

from netscli.core.results import Host, Ping


class Event(Struct, frozen=True, tag=True, tag_field="event"):
    """The base of all events. A listener ignores the kinds that it does not know."""


class Progress(Event, frozen=True):
    fraction: float  # Of the whole call, from 0 to 1.
    message: str


class PingFinished(Event, frozen=True):
    """One ping was answered, or timed out."""

    ping: Ping
    host: str | None = None  # As it was asked for.


class HostAnswered(Event, frozen=True):
    """A discovery's first answer from an address. It may yet prove to be a proxy's."""

    ip: str
    mac: str | None


class HostsDescribed(Event, frozen=True):
    """A discovery's result, before it waits for the history to record it."""

    hosts: list[Host]


# It is called on the thread that does the work, so it should return quickly.
EventListener = Callable[[Event], None]
