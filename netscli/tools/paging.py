"""Results too large for a model are cut at a row; the rest waits here, without scanning again."""

import os
import threading
import time
from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from netscli.core.errors import InvalidInput
from netscli.core.models import Outcome
from netscli.core.text import quoted

MAX_RESULT_BYTES = 38_000  # With the envelope, about 40 kB: 10,000 tokens or a little more.
KEPT_FOR_S = 3600
MAX_KEPT_RESULTS = 32
MAX_KEPT_ROWS = 300_000
_ROWS_AT_A_TIME = 200


class Envelope(Struct, kw_only=True, omit_defaults=True):
    warnings: list[str]
    notes: list[str]
    counts: dict[str, int]
    partial: bool
    truncated: bool = False
    returned: int | None = None
    total: int | None = None
    result_id: str | None = None
    next_offset: int | None = None
    note: str | None = None


class Rest(Struct):
    """A kept list from some row on: what `get_more_results` hands back to be cut again."""

    result_id: str
    rows: Sequence[Any]
    offset: int


class _Cut(Struct):
    path: str
    rows: Sequence[Any]
    returned: int


class Pages:
    def __init__(self) -> None:
        self._kept: dict[str, tuple[float, Sequence[Any]]] = {}
        self._lock = threading.Lock()

    def rest(self, result_id: str, offset: int) -> Rest:
        kept_at, rows = self._kept.get(result_id := result_id.strip(), (None, ()))
        if kept_at is None or time.monotonic() - kept_at > KEPT_FOR_S:
            raise InvalidInput(
                f"There is no result {quoted(result_id)}. The last {MAX_KEPT_RESULTS} results that "
                "were cut are kept for an hour. Make the original call again."
            )
        if offset > len(rows):
            raise InvalidInput(f"The offset {offset} is past the end: there are {len(rows)} rows.")
        return Rest(result_id, rows, offset)

    def first_page(self, outcome: Outcome[Any]) -> tuple[Any, Envelope]:
        envelope = Envelope(
            warnings=outcome.warnings[:50],
            notes=outcome.notes,
            counts=outcome.counts,
            partial=outcome.partial,
        )
        cuts: list[_Cut] = []
        rest = outcome.value if isinstance(outcome.value, Rest) else None
        if rest:
            value = _fit_rows(rest.rows, rest.offset, MAX_RESULT_BYTES, "results", cuts)
            envelope.returned, envelope.total = len(value), len(rest.rows)
        else:
            value = _fit(outcome.value, MAX_RESULT_BYTES, "results", cuts)
        advice = []
        for cut in cuts:
            continued = rest if rest and cut.rows is rest.rows else None
            result_id = continued.result_id if continued else self._keep(cut.rows)
            next_offset = cut.returned + (continued.offset if continued else 0)
            advice.append(
                f"{cut.path} stops after row {next_offset:,} of {len(cut.rows):,}; for more, call "
                f'get_more_results with result_id "{result_id}" and offset {next_offset}.'
            )
            if not envelope.truncated:
                envelope.truncated, envelope.result_id = True, result_id
                envelope.returned, envelope.total = cut.returned, len(cut.rows)
                envelope.next_offset = next_offset
        envelope.note = " ".join(advice) or None
        return value, envelope

    def _keep(self, rows: Sequence[Any]) -> str:
        result_id = f"result-{os.urandom(12).hex()}"
        with self._lock:
            self._kept[result_id] = (time.monotonic(), rows)
            while len(self._kept) > 1 and (
                len(self._kept) > MAX_KEPT_RESULTS or self._rows_in_memory() > MAX_KEPT_ROWS
            ):
                del self._kept[next(iter(self._kept))]
        return result_id

    def _rows_in_memory(self) -> int:
        return sum(len(rows) for _, rows in self._kept.values() if isinstance(rows, list))


def _size(value: Any) -> float:
    """Bytes as JSON. A list that is read on demand counts as endless."""
    try:
        return len(msgspec.json.encode(value))
    except TypeError:
        return float("inf")


def _is_rows(value: Any) -> bool:
    return isinstance(value, Sequence) and not isinstance(value, str)


def _fit(value: Any, room: float, path: str, cuts: list[_Cut]) -> Any:
    """Cut only lists, so that every other field survives. Outer cuts are recorded first."""
    if _size(value) <= room:
        return value
    if _is_rows(value):
        return _fit_rows(value, 0, room, path, cuts)
    if not isinstance(value, Struct):
        return value
    fields = {name: getattr(value, name) for name in value.__struct_fields__}
    large = [
        name
        for name, each in fields.items()
        if (_is_rows(each) or isinstance(each, Struct)) and _size(each) > room / 8
    ]
    spare = room - sum(_size(each) for name, each in fields.items() if name not in large)
    changes = {}
    for name in large:
        inner = name if path == "results" else f"{path}.{name}"
        changes[name] = _fit(fields[name], spare / len(large), inner, cuts)
        if f"{name}_truncated" in fields:
            changes[f"{name}_truncated"] = len(changes[name]) < len(fields[name])
    return replace(value, **changes)


def _fit_rows(
    rows: Sequence[Any], offset: int, room: float, path: str, cuts: list[_Cut]
) -> list[Any]:
    page: list[Any] = []
    inner_cuts: list[_Cut] = []
    left = room
    for start in range(offset, len(rows), _ROWS_AT_A_TIME):
        for row in rows[start : start + _ROWS_AT_A_TIME]:
            left -= _size(row) + 1
            if left < 0:
                # A page always moves on by a row, even one whose own lists must be cut.
                page = page or [_fit(row, room, f"{path}[{offset}]", inner_cuts)]
                break
            page.append(row)
        if left < 0:
            break
    if offset + len(page) < len(rows):
        cuts.append(_Cut(path, rows, len(page)))
    cuts += inner_cuts
    return page
