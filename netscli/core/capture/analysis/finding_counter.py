"""Counts the packets that show each kind of fault, in bounded memory."""

from bisect import insort
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime
from heapq import nlargest
from typing import get_args

from netscli.core.capture.analysis.wording import WORDING
from netscli.core.capture.headers import Headers
from netscli.core.capture.report import CaptureFinding, CaptureFindingCode
from netscli.core.text import counted, host_and_port, printable

MS, SECOND = 10**6, 10**9  # Times are in nanoseconds.
MAX_FRAMES = 100
MAX_SUBJECTS, SUBJECTS_SHOWN = 2000, 3
# From 1995 to 2200. Any other time is from a clock that was never set, or counts from the start.
REAL_DATES = range(788_918_400 * SECOND, 7_258_118_400 * SECOND)


class FindingCounter:
    def __init__(self) -> None:
        self.now = 0  # The time of the packet that is being judged.
        self.pruned: set[CaptureFindingCode] = set()  # Their rarer subjects were forgotten.
        self._counts: Counter[CaptureFindingCode] = Counter()
        self._frames: defaultdict[CaptureFindingCode, list[int]] = defaultdict(list)
        self._first_times: dict[CaptureFindingCode, int] = {}
        self._subjects: defaultdict[CaptureFindingCode, Counter[str]] = defaultdict(Counter)
        # The longest delay of each subject, with its evidence.
        self._worst: defaultdict[CaptureFindingCode, dict[str, tuple[int, str]]] = defaultdict(dict)

    def add(
        self,
        code: CaptureFindingCode,
        frame: int | None,
        subject: str,
        count: int = 1,
        *,
        time: int | None = None,
    ) -> None:
        """Count packets that show a fault. `frame` is None for those that need not be listed.

        `time` is that frame's, if it is not the one being judged.
        """
        self._counts[code] += count
        frames, subjects = self._frames[code], self._subjects[code]
        if frame and (len(frames) < MAX_FRAMES or frame < frames[-1]) and frame not in frames:
            insort(frames, frame)  # An unanswered request is reported out of order.
            del frames[MAX_FRAMES:]
            if frame == frames[0]:
                self._first_times[code] = self.now if time is None else time
        if len(subjects) >= MAX_SUBJECTS and subject not in subjects:
            kept = dict(self._leading(code, MAX_SUBJECTS // 2))
            subjects = self._subjects[code] = Counter(kept)
            self._worst[code] = {case: by for case, by in self._worst[code].items() if case in kept}
            self.pruned.add(code)
        subjects[subject] += count

    def add_all(
        self, code: CaptureFindingCode, frames: Sequence[int], subject: str, first_time: int
    ) -> None:
        for frame in frames:
            self.add(code, frame, subject, time=first_time)

    def add_delay(
        self,
        code: CaptureFindingCode,
        frame: int,
        subject: str,
        delay: int,
        evidence: str,
        *,
        time: int | None = None,
    ) -> None:
        """Count a delay. The summary gives the evidence of each subject's longest."""
        self.add(code, frame, subject, time=time)
        worst = self._worst[code]
        worst[subject] = max(worst.get(subject, (0, "")), (delay, evidence))

    def findings(self, started_at: int | None) -> list[CaptureFinding]:
        """`started_at` is None for a capture that has no times."""
        codes = [code for code in get_args(CaptureFindingCode) if self._counts[code]]
        return [self._finding(code, started_at) for code in codes]

    def _finding(self, code: CaptureFindingCode, started_at: int | None) -> CaptureFinding:
        time, offset_s, date = self._first_times.get(code, 0), None, None
        if started_at is not None and time >= started_at:
            offset_s = round((time - started_at) / SECOND, 6)
        if time in REAL_DATES:
            date = f"{datetime.fromtimestamp(time // SECOND, UTC):%Y-%m-%dT%H:%M:%SZ}"
        return CaptureFinding(
            code,
            self._summary(code),
            self._counts[code],
            self._frames[code],
            first_at_s=offset_s,
            first_time=date,
            next_step=WORDING[code].next_step,
        )

    def _leading(self, code: CaptureFindingCode, limit: int) -> list[tuple[str, int]]:
        """The subjects with the longest delays, or else the commonest, and their counts."""
        subjects, worst = self._subjects[code], self._worst[code]
        if not worst:
            return subjects.most_common(limit)
        return [(case, subjects[case]) for case in nlargest(limit, worst, worst.__getitem__)]

    def _summary(self, code: CaptureFindingCode) -> str:
        words, total, worst = WORDING[code], self._counts[code], self._worst[code]
        shown, parts = self._leading(code, SUBJECTS_SHOWN), []
        for case, count in shown:
            if worst:
                parts.append(f"{case}, {f'worst of {count:,}: ' * (count > 1)}{worst[case][1]}")
            else:
                parts.append(case if count in (1, total) else f"{case} ({count:,})")
        if rest := total - sum(count for _, count in shown):
            parts.append(f"and {rest:,} more")
        return printable(f"{counted(total, words.noun)} {words.verdict}: {'; '.join(parts)}.")


def duration(time: int) -> str:
    if time >= SECOND:
        return f"{time / SECOND:,.1f} s"
    return f"{time / MS:.{0 if time >= 10 * MS else 2}f} ms"


def sender(packet: Headers) -> str:
    return host_and_port(packet.source, packet.source_port)


def receiver(packet: Headers) -> str:
    return host_and_port(packet.destination, packet.destination_port)
