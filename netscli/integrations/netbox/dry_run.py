"""Has NetBox try a write and roll it back.

Every request is a read, except the one that starts our script. So no failure here can end in
a write.
"""

import json
import secrets
from typing import Any

import msgspec
from cryptography.fernet import Fernet, InvalidToken
from msgspec import Struct

from netscli.core.debug_log import DebugLog
from netscli.core.errors import CouldNotTest, NetscliError, Refused
from netscli.core.run import Run
from netscli.core.text import capped, printable
from netscli.integrations.netbox import validator
from netscli.integrations.netbox.connection import NetBox, Version
from netscli.integrations.reply_checks import decode_json
from netscli.integrations.rest import ApiError, OutcomeUnknown, Path, Query, cause_of

log = DebugLog(__name__)

_FIRES, _CANNOT = "fires webhooks for rolled-back changes", "cannot run our script through its API"
BAD_VERSIONS = (  # The first version, the last, the fault, and the version that fixes it.
    ((0, 0, 0), (4, 0, 1), _CANNOT, "4.0.2"),
    ((4, 1, 5), (4, 1, 6), _CANNOT, "4.1.7"),
    ((4, 1, 9), (4, 2, 4), _FIRES, "4.2.5"),
)
FIRST_WAIT_S, LONGEST_WAIT_S = 0.2, 1.0
JOBS = ("core", "jobs", "")
UNFINISHED = ("pending", "scheduled", "running")


class ObjectsOfType(Struct):
    object_type: str | None  # None for objects that the user may not view.
    count: int
    first: list[dict[str, Any]]


class DryRunVerdict(Struct):
    failure: str | None = None  # Why the script could not try. Nothing else is then set.
    status: int = 0  # What the REST API would answer.
    errors: Any = None
    before: dict[str, Any] | None = None
    after: dict[str, Any] | None = None
    also_deleted: list[ObjectsOfType] = []
    protected_by: list[ObjectsOfType] = []


class _DryRunDeadline(Run):
    """A run that stops when the call does, or at DRY_RUN_TIMEOUT."""

    def __init__(self, call: Run, limit_s: int) -> None:
        super().__init__(call.policy, call.budget, time_limit_s=limit_s)
        self._call = call

    @property
    def stopped(self) -> bool:
        return self._call.stopped or super().stopped

    @property
    def why_stopped(self) -> str:
        if self._call.stopped:
            return self._call.why_stopped
        return f"Reached DRY_RUN_TIMEOUT ({self._time_limit_s} s)"


def try_write(netbox: NetBox, method: str, path: Path, body: Any, run: Run) -> DryRunVerdict:
    run = _DryRunDeadline(run, netbox.settings.dry_run_timeout_s)
    nonce, key = secrets.token_hex(16), Fernet.generate_key().decode()
    write = json.dumps({"method": method, "path": path, "body": body})
    try:
        _require_good_version(netbox.version(run))
        script_id = validator.require(netbox, run).id
        with netbox.rest.reading_fields():
            earlier_id = _newest_job_id(netbox, script_id, run)
        _start(netbox, script_id, {"nonce": nonce, "key": key, "write": write}, run)
        with netbox.rest.reading_fields():
            ciphertext = _await_verdict(netbox, script_id, earlier_id, nonce, run)
        return _decrypt(netbox, ciphertext, key)
    except NetscliError as error:
        kind = Refused if isinstance(error, Refused) else CouldNotTest
        cause = cause_of(error)
        raise kind(f"The dry run gave no verdict, and nothing was written. {cause}") from None


def _require_good_version(version: Version) -> None:
    for first, last, fault, fixed_in in BAD_VERSIONS:
        if first <= version <= last:
            raise Refused(f"NetBox {validator.dotted(version)} {fault}. Upgrade to {fixed_in}.")


def _newest_job_id(netbox: NetBox, script_id: int, run: Run) -> int:
    query: Query = [("object_id", script_id), ("ordering", "-id"), ("limit", 1), ("fields", "id")]
    try:
        newest: int = next(netbox.rest.rows(JOBS, run, query), {"id": 0})["id"]
    except ApiError as error:
        if error.status != 403:
            raise
        raise CouldNotTest("This token's user needs permission to view jobs.") from None
    return newest


def _start(netbox: NetBox, script_id: int, data: dict[str, str], run: Run) -> None:
    request = {"data": data, "commit": False, "notifications": "never"}
    try:
        netbox.rest.write("POST", ("extras", "scripts", script_id, ""), run, json=request)
    except OutcomeUnknown as error:
        raise CouldNotTest(error.cause) from None
    except ApiError as error:
        if error.status == 503:
            raise CouldNotTest(
                "NetBox has no worker running. Start one (the netbox-rq service) to run the "
                f"script from `{validator.INSTALL}`."
            ) from None
        if error.status in (403, 404):
            raise CouldNotTest(
                "It needs a token that may write, and permission to run the script "
                f"{netbox.settings.dry_run_script}. {error}"
            ) from None
        raise


def _await_verdict(netbox: NetBox, script_id: int, earlier_id: int, nonce: str, run: Run) -> str:
    """Polls for the job whose output has our nonce, and returns its encrypted verdict.

    NetBox's reply to the start names the script's newest job, which may be another caller's.
    """
    which: Query = [("object_id", script_id), ("id__gt", earlier_id)]
    wait_s, failure = FIRST_WAIT_S, ""
    while True:
        run.sleep(wait_s)
        query = [*which, ("fields", "id,object_type,status,data,error"), ("ordering", "id")]
        unfinished = []
        try:
            for job in netbox.rest.rows(JOBS, run, query):
                if job["object_type"] != "extras.script":
                    continue
                if job["status"]["value"] in UNFINISHED:
                    unfinished.append(job["id"])
                elif ciphertext := _verdict_in(job, nonce):
                    return ciphertext
                elif job["error"]:
                    failure = f"Job {job['id']} failed with {capped(printable(job['error']))}."
        except CouldNotTest:
            if not run.stopped:
                raise
            raise CouldNotTest(
                f"{run.why_stopped} while waiting for NetBox's worker, which may be busy or down. "
                f"It runs the script from `{validator.INSTALL}`."
            ) from None
        if not unfinished:
            raise CouldNotTest(
                f"{failure} Check that NetBox's worker can read the script from "
                f"`{validator.INSTALL}`."
                if failure
                else "Its job cannot be found. This token's user must be able to view their jobs."
            )
        log.debug("Dry run: waiting for jobs %s", unfinished)
        which = [("id", job_id) for job_id in unfinished]
        wait_s = min(wait_s * 1.3, LONGEST_WAIT_S)


def _verdict_in(job: dict[str, Any], nonce: str) -> str | None:
    try:
        output = json.loads(job["data"]["output"])
        return str(output["verdict"]) if output["nonce"] == nonce else None
    except (KeyError, TypeError, ValueError, RecursionError):
        return None


def _decrypt(netbox: NetBox, ciphertext: str, key: str) -> DryRunVerdict:
    try:
        text = netbox.rest.without_secret(Fernet(key).decrypt(ciphertext))
        verdict = msgspec.convert(decode_json(text), DryRunVerdict)
    except (InvalidToken, ValueError, msgspec.ValidationError):
        verdict = DryRunVerdict()
    if verdict.failure:
        raise CouldNotTest(f"NetBox could not try it: {capped(printable(verdict.failure), 500)}.")
    if not verdict.status:
        raise CouldNotTest(f"The script's answer is unreadable. Run: {validator.INSTALL}.")
    return verdict
