"""Deletes a site, or everything, from NetBox or Nautobot."""

from collections import Counter
from collections.abc import Sequence

from netscli.core.debug_log import DebugLog
from netscli.core.errors import NetscliError
from netscli.core.results import Outcome
from netscli.core.run import Run
from netscli.core.text import capped, counted
from netscli.features.purge.plan import Node, PurgePlan
from netscli.features.purge.results import PurgeResult
from netscli.features.purge.survey import PurgeSurvey
from netscli.integrations.rest import ApiError, OutcomeUnknown, RestClient
from netscli.integrations.source_of_truth.batches import send_or_bisect, timed_batches
from netscli.integrations.source_of_truth.lookup import find_site
from netscli.settings.integrations import Backend

log = DebugLog(__name__)

FIRST_BATCH, LARGEST_BATCH = 4, 100
# A batch aims to take this much of the timeout, which leaves room for a server that slows down.
SHARE_OF_TIMEOUT = 1 / 8
LONGEST_BATCH_S = 4  # A request to stop waits for the batch under way.
REFUSALS = (400, 404, 409)  # These are about an object, where 401 and 403 are about the token.
AGAIN = "Run the purge again to finish it."


def purge(
    rest: RestClient,
    backend: Backend,
    site_name: str | None,
    run: Run,
    *,
    dry_run: bool,
    timeout_s: float,
) -> Outcome[PurgeResult]:
    """Purges one site, or everything if `site_name` is None."""
    with run.phase(0, 1 if dry_run else 0.2), rest.reading_fields():
        site = None if site_name is None else find_site(rest, backend, site_name, run)
        survey = PurgeSurvey(rest, backend, run)
        plan = survey.of_site(site) if site else survey.of_everything()
    steps = plan.steps()
    planned = {n.key: n for step in steps for node in step for n in plan.with_cascades(node)}
    deletion = _Deletion(rest, plan, run, min(timeout_s * SHARE_OF_TIMEOUT, LONGEST_BATCH_S))
    with run.phase(0.2, 1):
        finished = dry_run or deletion.carry_out(steps, len(planned))
    if plan.held_back:
        run.mark_partial(
            f"{counted(len(plan.held_back), 'object')} cannot be deleted. See what is kept, "
            "and why; remove or move what is in the way, then purge again."
        )
    if site:
        run.note("VRFs, device types, roles and manufacturers are shared, so they stay.")
    complete = finished and not plan.held_back
    result = PurgeResult(
        status="planned" if dry_run else "completed" if complete else "incomplete",
        backend=backend,
        site=site["name"] if site else None,
        dry_run=dry_run,
        counts=dict(Counter(node.group for node in planned.values())),
        deleted=dict(Counter(node.group for node in deletion.gone.values())),
        kept=plan.kept(),
        objects=[plan.row(node) for node in (planned if dry_run else deletion.gone).values()],
    )
    return run.finish(result, **result.counts)


class _Deletion:
    def __init__(self, rest: RestClient, plan: PurgePlan, run: Run, batch_s: float) -> None:
        self._rest, self._plan, self._run, self._batch_s = rest, plan, run, batch_s
        self.gone: dict[str, Node] = {}

    def carry_out(self, steps: Sequence[Sequence[Node]], total: int) -> bool:
        """Returns whether the whole plan was tried."""
        for step in steps:
            log.debug("Deleting %d of %s", len(step), step[0].kind.path)
            doing = f"deleting {step[0].kind.name.replace('_', ' ')}"
            for batch in timed_batches(
                step, first=FIRST_BATCH, largest=LARGEST_BATCH, growth=4, aim_s=self._batch_s
            ):
                self._run.progress(len(self.gone) / total, doing)
                if not self._attempt(batch):
                    return False
        return True

    def _attempt(self, batch: Sequence[Node]) -> bool:
        try:
            send_or_bisect(batch, self._delete, self._on_refused, REFUSALS, self._plan.is_going)
        except OutcomeUnknown as error:
            unknown = f"{len(batch)} more of {batch[0].kind.path}"
            self._run.mark_partial(f"{error} {unknown} may be gone and not counted. {AGAIN}")
        except NetscliError as error:
            self._run.mark_partial(f"{error} The purge stopped at {batch[0].kind.path}. {AGAIN}")
        else:
            return True
        return False

    def _delete(self, batch: Sequence[Node]) -> None:
        if self._run.stopped:
            raise NetscliError(f"{self._run.why_stopped}.")
        path = batch[0].kind.path.split("/")
        # Hanging up on a request would not stop the server, only hide from us what it did.
        unstoppable = Run(self._run.policy, self._run.budget)
        if len(batch) == 1:  # Only the answer for one object says what protects it.
            self._rest.write("DELETE", (*path, batch[0].id, ""), unstoppable)
        else:
            ids = [{"id": node.id} for node in batch]
            self._rest.write("DELETE", (*path, ""), unstoppable, json=ids)
        for node in batch:
            self._mark_gone(node)

    def _on_refused(self, node: Node, error: ApiError) -> None:
        if error.status == 404 and self._is_gone(node):
            self._mark_gone(node)
        else:
            self._plan.refuse(node, capped(str(error), 500))

    def _mark_gone(self, node: Node) -> None:
        self.gone |= {part.key: part for part in self._plan.with_cascades(node)}

    def _is_gone(self, node: Node) -> bool:
        """A 404 is also the answer for an object that the token may see but not delete."""
        try:
            self._rest.get((*node.kind.path.split("/"), node.id, ""), self._run)
        except ApiError as error:
            if error.status != 404:
                raise
            return True
        return False
