"""What calls share. A front end builds one of these; there is no other process-wide state."""

from netscli.core.budget import Budget
from netscli.core.jobs import Jobs
from netscli.core.policy import Policy
from netscli.core.run import ProgressListener, Run
from netscli.core.system import privileges
from netscli.settings import Settings


class Runtime:
    def __init__(self, settings: Settings, policy: Policy) -> None:
        self.settings = settings
        self.policy = policy
        self.budget = Budget(privileges.descriptors_for_probes())
        self.jobs = Jobs()

    @classmethod
    def for_assistant(cls, settings: Settings) -> "Runtime":
        """A model can be talked into things, so it keeps to the targets the operator allows."""
        policy = Policy(
            local_only=not settings.allow_public_targets,
            allow=settings.allow_targets,
            deny=settings.deny_targets,
            max_ports=settings.max_ports,
        )
        return cls(settings, policy)

    @classmethod
    def for_person(cls, settings: Settings) -> "Runtime":
        """A person, or their script, may probe any address. The size limits still bind."""
        return cls(settings, Policy(max_ports=settings.max_ports))

    def new_run(
        self, time_limit_s: float | None = None, on_progress: ProgressListener | None = None
    ) -> Run:
        return Run(self.policy, self.budget, time_limit_s=time_limit_s, on_progress=on_progress)
