"""The table's rows: the history's devices, with a discovery's answers laid over them."""

import re
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import lru_cache
from operator import attrgetter, itemgetter
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import asdict, replace
from rich.cells import cell_len

from netscli.core.events import HostAnswered
from netscli.core.results import Host
from netscli.core.text import printable
from netscli.features.history.view import port_numbers
from netscli.inventory.results import KnownDevice
from netscli.inventory.rows import timestamp
from netscli.inventory.search import Searchable, address_range, matcher, searchable
from netscli.output.cells import brand

HEADINGS = ("ADDRESS", "NAME", "MAC", "DEVICE", "KIND", "SWITCH PORT", "PORTS", "NETWORK", "SEEN")
Presence = Literal["answered", "unconfirmed", "remembered"]
_DEVICE_FIELDS = frozenset(KnownDevice.__struct_fields__)
_NUMBER = re.compile("[0-9]+")


class DeviceRow(Struct, frozen=True, gc=False):
    """All that a search or a sort needs is worked out beforehand, off the screen's thread."""

    device: KnownDevice
    presence: Presence
    searchable: Searchable
    texts: tuple[str, ...]  # By `HEADINGS`, less the last, which depends on the day.
    widths: tuple[int, ...]

    @property
    def position(self) -> bytes:
        return self.searchable.positions[0]


def row_of(device: KnownDevice, presence: Presence = "remembered") -> DeviceRow:
    random = "random MAC" if device.random_mac else None
    made = "this machine" if device.is_self else device.make or random or brand(device.vendor)
    cells = device.ip, device.best_name, device.mac, made, device.kind, device.switch_port
    texts = tuple(
        printable(str(cell or "")) for cell in (*cells, port_numbers(device), device.network)
    )
    return DeviceRow(device, presence, _searchable(device), texts, tuple(map(cell_len, texts)))


def _searchable(device: KnownDevice) -> Searchable:
    """What the history searches, and the switch port, with and without the switch's domain."""
    parts = searchable(device)
    if not (place := device.switch_port):
        return parts
    words = [str(place), f"{place.switch.partition('.')[0]} {place.port}"]
    if address_range(place.switch):  # A search for it means the switch itself.
        words = [place.port]
    return replace(parts, words="\n".join([parts.words, *words]).casefold())


def row_of_answer(host: Host | HostAnswered) -> DeviceRow:
    """It is on no network, until the history has recorded it."""
    now = timestamp(time.time())
    fields: dict[str, Any] = {"hostname": None, "vendor": None, "kind": None}
    fields |= {name: told for name, told in asdict(host).items() if name in _DEVICE_FIELDS}
    if isinstance(host, Host) and host.shares_mac:
        fields |= {"mac": None, "vendor": None, "random_mac": False}
    device = KnownDevice(
        addresses=[host.ip], network="", services=[], first_seen=now, last_seen=now, **fields
    )
    is_doubtful = isinstance(host, Host) and not host.confirmed
    return row_of(device, "unconfirmed" if is_doubtful else "answered")


def likeness(one: KnownDevice, other: KnownDevice) -> tuple[bool, bool, bool, str] | None:
    """How surely they are one device, to be compared. None if they are not."""
    if not (one.mac == other.mac if one.mac and other.mac else one.ip in other.addresses):
        return None
    same_network = one.network == other.network
    if one.network and other.network and not same_network:
        return None
    return one.mac == other.mac, one.ip in other.addresses, same_network, other.last_seen


class DeviceList:
    def __init__(self) -> None:
        self.shown: list[DeviceRow] = []
        self.cursor: int | None = None
        self.search = ""
        self.sorted_by, self.descending = "ADDRESS", False
        self.rows: list[DeviceRow] = []  # In order, whatever the search.
        self.widths: dict[str, int] = {}  # Of each column that has anything in it.
        self.answered = 0
        self._known: list[DeviceRow] = []
        self._known_at: dict[str, list[int]] = {}
        self._answers: dict[str, DeviceRow] = {}
        self._last_selected: KnownDevice | None = None

    @property
    def selected(self) -> KnownDevice | None:
        return None if self.cursor is None else self.shown[self.cursor].device

    def set_known(self, rows: list[DeviceRow]) -> None:
        self._known, self._known_at = rows, defaultdict(list)
        for number, row in enumerate(rows):
            for address in row.device.addresses:
                self._known_at[address].append(number)
        self._merge()

    def add_answers(self, rows: Iterable[DeviceRow]) -> None:
        self._answers |= {row.device.ip: row for row in rows}
        self._merge()

    def set_answers(self, rows: Iterable[DeviceRow]) -> None:
        self._answers = {}
        self.add_answers(rows)

    def set_search(self, search: str) -> None:
        """A new search selects its first match. Clearing it keeps the selection."""
        if (search := search.strip()) != self.search:
            self.search = search
            if search:
                self._last_selected = None
            self._filter()

    def sort(self, heading: str, *, descending: bool) -> None:
        self.sorted_by, self.descending = heading, descending
        self._sort()

    def select(self, number: int) -> None:
        if self.shown:
            self.cursor = max(0, min(number, len(self.shown) - 1))
            self._last_selected = self.selected

    def shares_its_address(self, device: KnownDevice) -> bool:
        return sum(device.ip in row.device.addresses for row in self.rows) > 1

    def _merge(self) -> None:
        self.rows = list(self._known)
        for answer in self._answers.values():
            if (number := self._known_as(answer.device)) is None:
                self.rows.append(answer)
            elif answer.presence == "answered":
                self.rows[number] = _answered(self._known[number], answer.device.last_seen)
        self.answered = sum(row.presence == "answered" for row in self.rows)
        widest = map(max, zip(*(row.widths for row in self.rows), strict=True))
        self.widths = {name: most for name, most in zip(HEADINGS, widest, strict=False) if most}
        if len({row.device.network for row in self._known}) < 2:
            self.widths.pop("NETWORK", None)
        self._sort()

    def _known_as(self, device: KnownDevice) -> int | None:
        holders = self._known_at.get(device.ip, ())
        alike = [(how, n) for n in holders if (how := likeness(device, self._known[n].device))]
        return max(alike)[1] if alike else None

    def _sort(self) -> None:
        """Rows with nothing in that column come last, either way."""
        self.rows.sort(key=attrgetter("position"))
        key = _sort_key(self.sorted_by)
        keyed = [(key(row), row) for row in self.rows]
        filled = [pair for pair in keyed if pair[0]]
        filled.sort(key=itemgetter(0), reverse=self.descending)
        self.rows = [row for _, row in filled] + [row for value, row in keyed if not value]
        self._filter()

    def _filter(self) -> None:
        matches = matcher(self.search)
        self.shown = [row for row in self.rows if not self.search or matches(row.searchable)]
        self.cursor = None
        if not (wanted := self._last_selected):
            self.select(0)
            return
        # If it has left the list, nothing is selected: a key must not act on its neighbour.
        alike = [
            (how, number)
            for number, row in enumerate(self.shown)
            if (how := likeness(wanted, row.device))
        ]
        if alike:
            self.select(max(alike)[1])


def _answered(known: DeviceRow, when: str) -> DeviceRow:
    device = replace(known.device, gone=False, last_seen=max(when, known.device.last_seen))
    return replace(known, device=device, presence="answered")


def _sort_key(heading: str) -> Callable[[DeviceRow], Any]:
    if heading == "ADDRESS":
        return attrgetter("position")
    if heading == "SEEN":
        return attrgetter("device.last_seen")
    if heading == "PORTS":
        return lambda row: [service.port for service in row.device.services]
    column = HEADINGS.index(heading)
    if heading == "MAC":
        return lambda row: row.texts[column]
    return lambda row: _natural(row.texts[column])


@lru_cache(2**16)
def _natural(text: str) -> str:
    """So that Gi1/0/2 comes before Gi1/0/10."""
    return _NUMBER.sub(lambda number: number[0].zfill(12), text.casefold())
