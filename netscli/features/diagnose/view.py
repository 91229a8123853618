"""A connection's diagnosis as text."""

from netscli.core.results import Outcome
from netscli.features.diagnose.results import Diagnosis, DiagnosisStep
from netscli.features.diagnose.spec import DiagnoseArgs
from netscli.output.cells import Cell, Column
from netscli.output.screen import Screen
from netscli.output.view import FAILED, OK, PARTIAL, View

OUTCOME_STYLES = {"ok": "green", "failed": "bold red", "not tested": "dim"}
CAUSE_STYLES = {"ok": "bold green", "inconclusive": "bold yellow"}
STATUSES = {"ok": OK, "inconclusive": PARTIAL}

Diagnoses = Diagnosis | list[Diagnosis]


class DiagnosisView(View[DiagnoseArgs, Diagnoses]):
    def show(self, screen: Screen, outcome: Outcome[Diagnoses]) -> None:
        if not isinstance(outcome.value, list):
            _show_verdict(screen, outcome.value, heading=None)
            _show_steps(screen, outcome.value.steps)
            return
        for found in outcome.value:
            _show_verdict(screen, found, heading=found.target)
        screen.table(
            [Column("TARGET"), Column("CAUSE"), Column("EVIDENCE", wraps=True)],
            [(found.target, _cause(found), _failures(found)) for found in outcome.value],
        )

    def exit_status(self, outcome: Outcome[Diagnoses]) -> int:
        every = outcome.value if isinstance(outcome.value, list) else [outcome.value]
        statuses = {STATUSES.get(found.cause, FAILED) for found in every}
        return min(statuses, key=(FAILED, PARTIAL, OK).index)


def _cause(found: Diagnosis) -> Cell:
    return found.cause, CAUSE_STYLES.get(found.cause, "bold red")


def _failures(found: Diagnosis) -> str | None:
    failed = [f"{step.step}: {step.evidence}" for step in found.steps if step.outcome == "failed"]
    return "; ".join(failed) or None


def _show_verdict(screen: Screen, found: Diagnosis, heading: str | None) -> None:
    verdict = [("Cause", _cause(found)), ("Why", found.summary), ("Next", found.next_step)]
    screen.facts([("Target", heading and (heading, "cyan")), *verdict])
    screen.line()


def _show_steps(screen: Screen, steps: list[DiagnosisStep]) -> None:
    screen.table(
        [Column("STEP"), Column("OUTCOME"), Column("EVIDENCE", wraps=True)],
        [
            (step.step, (step.outcome, OUTCOME_STYLES[step.outcome]), step.evidence)
            for step in steps
        ],
    )
