"""Dry runs and writes against a stand-in: older versions, and faults."""

import ast
import hashlib
import json
import threading
from contextlib import ExitStack
from urllib.parse import parse_qs, urlsplit

import pytest
from cryptography.fernet import Fernet

from netscli import settings
from netscli.core.errors import CouldNotTest, NetscliError, Refused
from netscli.integrations.netbox import validator, writes
from netscli.integrations.netbox.dry_run import try_write
from netscli.integrations.netbox.types import ObjectType
from netscli.runtime import Runtime
from netscli.settings.integrations import DEFAULT_SCRIPT, read_integrations
from netscli.settings.values import Values
from tests.integrations.stand_in import StandIn

INSTALL = "netscli netbox install-validator"
RUN_SCRIPT = ("POST", "/api/extras/scripts/7/")
SITE = {"object_type": "dcim.site", "data": {"name": "x"}}


def job(id, status="completed", output=None, error=""):
    fields = {"status": {"value": status}, "data": {"output": output}, "error": error}
    return {"id": id, "object_type": "extras.script", **fields}


def sealed_job(id, order, verdict):
    plain = verdict if isinstance(verdict, bytes) else json.dumps(verdict).encode()
    text = Fernet(order["key"]).encrypt(plain).decode()
    return job(id, output=json.dumps({"nonce": order["nonce"], "verdict": text}))


class Pretence:
    version, description = "4.7.3", "Tries one write for netscli and rolls it back. Revision 1."
    installed, ordered, written, order = True, (200, {"result": {"id": 99}}), (201, {}), None

    def jobs(self):
        return [sealed_job(1, self.order, {"status": 201})]

    def __call__(self, seen):
        url = urlsplit(seen.path)
        if url.path == "/api/status/":
            return 200, {"netbox-version": self.version}
        if (seen.method, url.path) == RUN_SCRIPT:
            self.order = json.loads(seen.body)["data"]
            return self.ordered
        if seen.method != "GET":
            return self.written() if callable(self.written) else self.written
        if url.path == "/api/extras/scripts/":
            script = {"id": 7, "module": 3, "display": "DryRun (netscli_dry_run)"}
            return 200, {"results": [script | {"description": self.description}] * self.installed}
        return 200, {"results": [] if "limit" in parse_qs(url.query) else self.jobs()}

    @property
    def not_reads(self):
        return [(each.method, each.path) for each in self.server.seen if each.method != "GET"]

    def dry_run(self, run=None):
        runtime = Runtime.for_person(settings.load(), read_integrations(Values()))
        return try_write(runtime.netbox, "POST", ["dcim", "sites"], {}, run or runtime.new_run())


@pytest.fixture
def pretence(sealed, monkeypatch):
    pretence = Pretence()
    with ExitStack() as cleanup:
        pretence.server = cleanup.enter_context(StandIn(pretence))
        monkeypatch.setenv("NETBOX_URL", pretence.server.url)
        monkeypatch.setenv("NETBOX_TOKEN", "b" * 40)
        monkeypatch.setattr("netscli.integrations.netbox.dry_run.FIRST_WAIT_S", 0.01)
        site = ObjectType(name="dcim.site", path=("dcim", "sites"))
        monkeypatch.setattr(writes, "resolve_type", lambda *_: site)
        monkeypatch.setattr(writes, "check_body", lambda *_, **__: None)
        yield pretence


@pytest.mark.parametrize(
    "version", ["4.1.9", "4.1.11", "4.2.0", "4.2.4-Docker-3.2.0", "4.1.5", "3.7.8"]
)
def test_a_version_that_is_unsafe_gets_no_dry_run(pretence, version):
    pretence.version = version
    with pytest.raises(Refused, match="Upgrade to"):
        pretence.dry_run()
    assert pretence.not_reads == []


@pytest.mark.parametrize("version", ["4.0.2", "4.1.8", "4.2.5", "4.2.10"])
def test_the_versions_beside_those_get_one(pretence, version):
    pretence.version = version
    assert pretence.dry_run().status == 201


@pytest.mark.parametrize(
    ("fault", "cause", "sent"),
    [
        ({"installed": False}, "has no script", []),
        ({"description": "Renumbers every site"}, "is not netscli's", []),
        ({"description": Pretence.description.replace("1", "0")}, "is revision 0", []),
        ({"ordered": (503, {"detail": "RQ worker not running."})}, "no worker", [RUN_SCRIPT]),
        ({"jobs": lambda: [job(1, "errored", error="No such file")]}, "No such file", [RUN_SCRIPT]),
    ],
)
def test_a_dry_run_that_cannot_be_had_names_the_command_and_writes_nothing(
    pretence, tools, fault, cause, sent
):
    vars(pretence).update(fault)
    message = tools.error("netbox_create_object", **SITE)
    assert cause in message and INSTALL in message and "nothing was written" in message
    assert pretence.not_reads == sent


def test_another_jobs_deeply_nested_output_is_passed_over(pretence, tools):
    ours = pretence.jobs
    pretence.jobs = lambda: [job(2, output="[" * 100_000), *ours()]
    assert tools.call("netbox_create_object", **SITE)["valid"]


@pytest.mark.parametrize("depth", [600, 100_000])
def test_a_deeply_nested_verdict_is_unreadable(pretence, tools, depth):
    verdict = b'{"status": 400, "errors": %s}' % (b"[" * depth + b"]" * depth)
    pretence.jobs = lambda: [sealed_job(1, pretence.order, verdict)]
    assert "answer is unreadable" in tools.error("netbox_create_object", **SITE)


def test_a_lost_answer_to_a_dry_run_is_not_an_unknown_outcome(pretence, tools):
    pretence.ordered = None
    message = tools.error("netbox_create_object", **SITE)
    assert "nothing was written" in message and "unknown" not in message


def test_the_verdict_is_the_one_that_echoes_our_nonce(pretence):
    theirs = sealed_job(99, {"key": Fernet.generate_key(), "nonce": "theirs"}, {"status": 201})
    polls = iter(
        [lambda: job(2, "running"), lambda: sealed_job(2, pretence.order, {"status": 400})]
    )
    pretence.jobs = lambda: [job(1, "errored", error="theirs"), theirs, next(polls)()]
    assert pretence.dry_run().status == 400


@pytest.mark.slow
def test_waiting_ends_at_the_timeout_at_the_deadline_and_on_request(pretence, monkeypatch):
    runtime = Runtime.for_person(settings.load())
    pretence.jobs = lambda: [job(1, "pending")]
    with pytest.raises(CouldNotTest, match="limit for one call"):
        pretence.dry_run(runtime.new_run(0.2))
    monkeypatch.setenv("DRY_RUN_TIMEOUT", "1")
    with pytest.raises(CouldNotTest, match=r"DRY_RUN_TIMEOUT \(1 s\)"):
        pretence.dry_run()
    monkeypatch.delenv("DRY_RUN_TIMEOUT")
    run = runtime.new_run()
    pretence.jobs = lambda: run.cancel() or [job(1, "pending")]
    with pytest.raises(CouldNotTest, match="Stopped on request"):
        pretence.dry_run(run)


@pytest.mark.parametrize("value", [None, "", "null", "true", "maybe", [], {}, 2, 0.0, [False]])
def test_what_is_not_plainly_false_never_writes(pretence, tools, value):
    tools.raw_call("netbox_create_object", SITE | {"dry_run": value})
    assert pretence.not_reads in ([], [RUN_SCRIPT])


def test_a_real_write_that_times_out_is_sent_once_and_its_outcome_is_unknown(
    pretence, tools, monkeypatch
):
    monkeypatch.setenv("NETBOX_TIMEOUT", "1")
    over = threading.Event()
    pretence.written = lambda: over.wait(30) and None
    assert "Outcome unknown" in tools.error("netbox_create_object", **SITE, dry_run=False)
    over.set()
    assert pretence.not_reads == [("POST", "/api/dcim/sites/")]


def test_a_real_write_that_crashes_netbox_has_an_unknown_outcome(pretence, tools):
    pretence.written = (500, {"error": "KeyError"})
    assert "Outcome unknown" in tools.error("netbox_create_object", **SITE, dry_run=False)


def test_nested_errors_read_as_sentences(pretence, tools):
    pretence.written = (400, {"__all__": ["Clash"], "tags": [{}, {"name": ["Too\x1b long."]}]})
    message = tools.error("netbox_create_object", **SITE, dry_run=False)
    assert message.endswith("nothing was written. Clash. tags[1].name: Too. long.")


def test_a_changed_secret_is_named_and_not_shown(pretence, tools):
    verdict = {"status": 200, "before": {"secret": "old-one"}, "after": {"secret": "new-one"}}
    pretence.jobs = lambda: [sealed_job(1, pretence.order, verdict)]
    result = tools.call("netbox_update_object", **SITE, object_id=1)
    assert result["before"] == result["after"] == {"secret": "[hidden]"}


@pytest.mark.parametrize(
    ("fault", "read_only", "error", "cause"),
    [
        ({"version": "4.5.6", "installed": False}, "no", validator.TooOldToUpload, "4.5.7"),
        ({"version": "4.6.4"}, "no", validator.TooOldToUpload, "4.6.5"),
        ({"description": "Renumbers every site"}, "no", Refused, "left as it is"),
        ({}, "yes", Refused, "NETBOX_READ_ONLY"),
    ],
)
def test_nothing_is_uploaded_where_it_should_not_be(
    pretence, monkeypatch, fault, read_only, error, cause
):
    vars(pretence).update(fault)
    monkeypatch.setenv("NETBOX_READ_ONLY", read_only)
    runtime = Runtime.for_person(settings.load(), read_integrations(Values()))
    with pytest.raises(error, match=cause):
        validator.install(runtime.netbox, runtime.new_run())
    assert pretence.not_reads == []


def test_for_an_old_netbox_the_command_prints_the_script_and_the_steps(pretence, netscli):
    pretence.version, pretence.installed = "4.2.9", False
    printed = netscli("netbox install-validator", status=1)
    assert printed.out == validator.source(DEFAULT_SCRIPT)
    assert "4.2.9" in printed.err and "Customization > Scripts" in printed.err


def test_printing_needs_no_netbox_and_follows_the_setting(netscli):
    printed = netscli("netbox install-validator --print", DRY_RUN_SCRIPT="checks.Trial")
    assert "class Trial(Script)" in printed.out and "checks.py" in printed.err


def test_a_name_that_no_class_can_have_is_refused():
    with pytest.raises(NetscliError, match="DRY_RUN_SCRIPT"):
        validator.source("checks.2nd")


def test_the_script_suits_the_oldest_python_and_its_revision_rises_with_any_change():
    text = validator.source(DEFAULT_SCRIPT)
    ast.parse(text, feature_version=(3, 10))
    assert f"Revision {validator.REVISION}." in text
    digest = hashlib.sha256(text.encode()).hexdigest()[:12]
    assert (validator.REVISION, digest) == (1, "e07e4508b427")
