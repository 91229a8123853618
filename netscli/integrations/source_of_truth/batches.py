"""Bulk writes: how large each batch is, and how to find the object that the server refuses."""

import time
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import TypeVar

from netscli.core.debug_log import DebugLog
from netscli.integrations.rest import ApiError

log = DebugLog(__name__)
T = TypeVar("T")


def timed_batches(
    items: Sequence[T], *, first: int, largest: int, growth: int, aim_s: float
) -> Iterator[Sequence[T]]:
    """Sizes each batch to take about `aim_s`, from the time that the caller spent on the last."""
    start, size = 0, first
    while batch := items[start : start + size]:
        started_at = time.monotonic()
        yield batch
        start += len(batch)
        fitting = int(len(batch) * aim_s / max(time.monotonic() - started_at, 0.001))
        size = max(1, min(fitting, size * growth, largest))


def send_or_bisect(
    batch: Sequence[T],
    send: Callable[[Sequence[T]], None],
    on_refused: Callable[[T, ApiError], None],
    statuses: Collection[int],
    is_wanted: Callable[[T], bool] = lambda item: True,
) -> None:
    """Sends a batch. If the server refuses it with one of `statuses`, sends each half in turn.

    Both servers roll a refused batch back whole, so no item is written twice. `is_wanted` is
    asked before every request, since one item's refusal can rule out others.
    """
    if not (batch := list(filter(is_wanted, batch))):
        return
    try:
        send(batch)
    except ApiError as error:
        if error.status not in statuses:
            raise
        if len(batch) == 1:
            on_refused(batch[0], error)
            return
        log.debug("A batch of %d was refused with %d; splitting it", len(batch), error.status)
        for half in (batch[: len(batch) // 2], batch[len(batch) // 2 :]):
            send_or_bisect(half, send, on_refused, statuses, is_wanted)
