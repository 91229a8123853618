"""What a scan covered and saw, whichever rows its caller asked to be shown."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from msgspec import Struct

from netscli.core.policy import Prefix, Target
from netscli.core.results import Host, Inspection

if TYPE_CHECKING:  # Discovery alone need not load the port scanner.
    from netscli.core.scanners.port_survey import PortSurvey


class ScanCoverage(Struct):
    """A scanner fills this in as it goes."""

    on_idle: Callable[[], object] = lambda: None  # Called while there is only listening to do.
    searched: Sequence[Target] = ()  # Each was asked, so silence means something.
    prefixes: Sequence[Prefix] = ()
    hosts: Sequence[Host] = ()
    inspection: Inspection | None = None
    surveys: Sequence["PortSurvey"] = ()
    link_failed: bool = False  # This machine's own link did, so none of this is to be remembered.
    is_recorded: bool = False  # The history has compared it with what it knew.

    def add(self, surveys: Sequence["PortSurvey"]) -> None:
        self.surveys = [*self.surveys, *surveys]
        self.link_failed |= any(survey.link_failed for survey in surveys)
