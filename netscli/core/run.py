"""What a scanner is given for one call: what it may probe, how fast, and for how long."""

from msgspec.structs import replace

from netscli.core.budget import MAX_IN_FLIGHT, Budget
from netscli.core.events import EventListener
from netscli.core.policy import Policy
from netscli.core.ports import HIGHEST_PORT
from netscli.core.run_state import TICK_S as TICK_S
from netscli.core.run_state import RunState
from netscli.core.targets import Targets, listed_targets

DEFAULT_CONCURRENCY = 256


class Run(RunState):
    def __init__(
        self,
        policy: Policy,
        budget: Budget,
        *,
        time_limit_s: float | None = None,
        on_event: EventListener | None = None,
    ) -> None:
        super().__init__(time_limit_s, on_event)
        self.policy = policy
        self.budget = budget
        self.max_concurrency = DEFAULT_CONCURRENCY
        self.timeout_s: float | None = None  # None leaves each probe its own default.
        self.numeric = False  # If so, addresses get no reverse DNS lookup.

    def child(self) -> "Run":
        """For a step whose messages and progress are its own. It stops when this run does."""
        child = Run(self.policy, self.budget)
        child.parent, child.timeout_s, child.numeric = self, self.timeout_s, self.numeric
        return child

    def configure(
        self,
        *,
        timeout_ms: int | None = None,
        concurrency: int | None = None,
        interface: str | None = None,
        exclude: Targets = (),
        ip_version: int | None = None,
        numeric: bool = False,
        max_ports: int | None = None,
    ) -> None:
        """Apply what the caller chose. No tool offers `max_ports`, which alone widens a limit."""
        if timeout_ms is not None:
            self.timeout_s = self.clamp("timeout", timeout_ms, 10, 600_000) / 1000
        if concurrency is not None:
            self.max_concurrency = self.clamp("concurrency", concurrency, 1, MAX_IN_FLIGHT)
        if interface or exclude:
            excluded = listed_targets(exclude or None)
            self.policy = self.policy.narrowed(exclude=excluded, interface=interface)
        if ip_version:
            self.policy = replace(self.policy, ip_version=ip_version)
        self.numeric |= numeric
        if max_ports is not None:
            limit = self.clamp("port limit", max_ports, 1, HIGHEST_PORT)
            self.policy = replace(self.policy, max_ports=limit)
