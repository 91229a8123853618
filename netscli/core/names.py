"""Names for the hosts that discovery finds, gathered in the background while it listens."""

import time
from collections.abc import Iterable, Sequence
from functools import partial
from ipaddress import ip_address
from typing import Self

from netscli.core.errors import CouldNotTest
from netscli.core.models import NameSource
from netscli.core.policy import Link
from netscli.core.run import Run
from netscli.core.system import resolver
from netscli.core.text import capped, counted
from netscli.core.threads import Task, Workers

LOOKUP_THREADS = 16
# How long the last name asked for is given, unless the caller will wait for slow ones.
QUICK_WAIT_S, PATIENT_WAIT_S = 0.15, 5.0
QUICK_MDNS_WAIT_S, PATIENT_MDNS_WAIT_S = 0.05, 1.2


class NameFinder:
    def __init__(self, links: Sequence[Link], run: Run) -> None:
        self._links = links
        self._run = run
        self._pointers: dict[str, str] = {}  # Each address asked about, and its reverse name.
        self._reverse: dict[str, str | None] = {}
        self._advertised: dict[str, str] = {}
        self._lookups = Workers(LOOKUP_THREADS)
        self._mdns: Task[None] | None = None
        self._asked_at = 0.0
        self._mdns_asked = (0, 0.0)  # How many addresses, and when.
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closed = True
        self._lookups.clear()
        if self._mdns:
            self._mdns.result()

    def ask(self, labels: Iterable[str]) -> None:
        for label in labels:
            ip = label.partition("%")[0]
            if ip not in self._pointers and not self._run.stopped:
                self._pointers[ip] = f"{ip_address(ip).reverse_pointer}."
                self._asked_at = time.monotonic()
                self._lookups.submit(partial(self._look_up, ip))
        if self._links and self._pointers and not self._mdns:
            self._mdns = Task(self._ask_mdns)

    def wait(self, *, patient: bool) -> None:
        wait_s = max(PATIENT_WAIT_S, self._run.timeout_s or 0) if patient else QUICK_WAIT_S
        mdns_wait_s = PATIENT_MDNS_WAIT_S if patient else QUICK_MDNS_WAIT_S
        answered = len(self._reverse)
        while not self._run.stopped:
            if patient and len(self._reverse) > answered:  # A long queue that is moving.
                answered, self._asked_at = len(self._reverse), time.monotonic()
            dns_over = self._lookups.wait(0) or time.monotonic() > self._asked_at + wait_s
            if dns_over and self._mdns_is_over(mdns_wait_s):
                break
            self._run.sleep(0.005)
        if late := len(self._pointers) - len(self._reverse):
            advice = "" if patient else " To wait longer, use --resolve or resolveHostnames."
            self._run.warn(f"{counted(late, 'reverse lookup')} had no answer in time.{advice}")

    def name_of(self, label: str) -> tuple[str | None, NameSource | None]:
        ip = label.partition("%")[0]
        if name := self._reverse.get(ip):
            return name, "reverse"
        if name := self._advertised.get(self._pointers.get(ip, "")) or self._advertised.get(ip):
            return capped(name.removesuffix(".")), "mdns"
        return None, None

    def _look_up(self, ip: str) -> None:
        if not self._run.stopped:
            self._reverse[ip] = resolver.reverse(ip)

    def _mdns_is_over(self, wait_s: float) -> bool:
        if not self._mdns or self._mdns.wait(0):
            return True
        count, asked_at = self._mdns_asked
        if count == len(self._pointers) and time.monotonic() > asked_at + wait_s:
            return True
        return all(self.name_of(ip)[0] for ip in self._pointers)

    def _ask_mdns(self) -> None:
        from netscli.core.browse import Directory, converse
        from netscli.core.probes.mdns import TYPE_PTR, Querier, Question

        directory = Directory()
        self._advertised = directory.host_names

        # Some devices answer a reverse question, and the others name themselves when browsed.
        def questions() -> list[Question]:
            pointers = list(self._pointers.items())
            if len(pointers) != self._mdns_asked[0]:
                self._mdns_asked = (len(pointers), time.monotonic())
            unnamed = [(name, TYPE_PTR) for ip, name in pointers if not self.name_of(ip)[0]]
            return unnamed + directory.questions() if unnamed else []

        try:
            with Querier(self._links) as querier:
                converse(querier, directory, questions, lambda: self._closed or self._run.stopped)
        except CouldNotTest as error:
            self._run.warn(f"Names may be missing. {error}")
