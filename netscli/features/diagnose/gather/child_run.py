"""A part of a diagnosis that can be called off by itself."""

from netscli.core.policy import Policy
from netscli.core.run import Run


class ChildRun(Run):
    """It also stops with its parent. Its warnings and progress are its own."""

    def __init__(
        self, parent: Run, *, time_limit_s: float | None = None, policy: Policy | None = None
    ) -> None:
        super().__init__(policy or parent.policy, parent.budget, time_limit_s=time_limit_s)
        self.timeout_s, self.numeric = parent.timeout_s, parent.numeric
        self._parent = parent

    @property
    def unfinished_diagnosis(self) -> bool:
        return super().stopped or self._parent.stopped
