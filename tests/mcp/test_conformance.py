"""The official conformance suite, at the version in conformance/package.json."""

import json
import re
import subprocess
import sys
from fnmatch import fnmatch

import pytest

from tests.clients import SERVE
from tests.mcp.http_server import HttpServer
from tests.mcp.official_clients import INSTALLED, NODE, require_installed

pytestmark = pytest.mark.slow

SUITE = INSTALLED / "node_modules/.bin/conformance"
WITH_TASK_FIXTURES = (sys.executable, "-m", "tests.mcp.task_fixtures", "serve")

# Each runs at every revision that the suite has it for.
APPLICABLE = {
    "caching": ["2026-07-28"],
    "dns-rebinding-protection": ["2025-11-25", "2026-07-28"],
    "http-header-validation": ["2026-07-28"],
    "input-required-result-unsupported-methods": ["2026-07-28"],
    "ping": ["2025-06-18", "2025-11-25"],
    "prompts-list": ["2025-06-18", "2025-11-25", "2026-07-28"],
    "resources-list": ["2025-06-18", "2025-11-25", "2026-07-28"],
    "sep-2164-resource-not-found": ["2026-07-28"],
    "server-initialize": ["2025-06-18", "2025-11-25"],
    "server-session-lifecycle": ["2025-03-26", "2025-06-18", "2025-11-25"],
    "server-sse-multiple-streams": ["2025-11-25", "2026-07-28"],
    "server-stateless": ["2026-07-28"],
    "tasks-capability-negotiation": ["extension"],
    "tasks-dispatch-and-envelope": ["extension"],
    "tasks-lifecycle": ["extension"],
    "tasks-wire-fields": ["extension"],
    "tools-list": ["2025-06-18", "2025-11-25", "2026-07-28"],
}
NOT_APPLICABLE = {
    "they call the suite's own tools, prompts or resources": [
        "elicitation-*",
        "input-required-result-*",
        "json-schema-2020-12",
        "prompts-get-*",
        "resources-read-*",
        "resources-templates-read",
        "server-sse-polling",
        "tasks-request-headers",
        "tools-call-*",
    ],
    "the server does not declare the capability": [
        "completion-complete",
        "logging-set-level",
        "resources-*subscribe",
    ],
    "the server does not declare the extension": ["sep-2640-skills-*"],
    "no task asks for input, must be a task, or sends notifications": [
        "tasks-mrtr-*",
        "tasks-request-state-removal",
        "tasks-required-task-error",
        "tasks-status-notifications",
    ],
    "no tool has an x-mcp-header argument": ["http-custom-header-server-validation"],
}
# The only checks that may fail, and only for want of these tools of the suite's own.
NEEDS_A_FIXTURE = {
    "server-stateless": {
        "sep-2575-http-server-no-independent-requests-on-stream": "test_streaming_elicitation",
        "sep-2575-missing-capability-http-400": "test_missing_capability",
        "sep-2575-server-no-log-without-loglevel": "test_logging_tool",
        "sep-2575-server-rejects-undeclared-capability": "test_missing_capability",
    },
    "tasks-lifecycle": {"sep-2663-tasks-get-status-failed": "protocol_error_job"},
}


@pytest.fixture
def conformance(sealed):
    require_installed("conformance")
    return lambda *arguments: subprocess.run(
        [NODE, SUITE, *arguments], capture_output=True, text=True, timeout=120
    )


def test_every_scenario_is_run_or_has_a_reason_not_to_be(conformance):
    offered = dict(re.findall(r"- (\S+) \[(.+)\]", conformance("list", "--server").stdout))
    excused = [pattern for patterns in NOT_APPLICABLE.values() for pattern in patterns]
    assert {name: offered[name].split(",") for name in APPLICABLE} == APPLICABLE
    others = offered.keys() - APPLICABLE.keys()
    assert [name for name in others if not any(fnmatch(name, pattern) for pattern in excused)] == []


@pytest.mark.parametrize(
    ("scenario", "revision"),
    [(scenario, revision) for scenario, revisions in APPLICABLE.items() for revision in revisions],
)
def test_the_server_passes_the_scenario(conformance, tmp_path, scenario, revision):
    is_tasks = revision == "extension"
    which = ("--scenario", scenario, *(() if is_tasks else ("--spec-version", revision)))
    with HttpServer(command=WITH_TASK_FIXTURES if is_tasks else SERVE) as server:
        done = conformance("server", "--url", server.url, *which, "--output-dir", tmp_path)
    reports = list(tmp_path.glob("*/checks.json"))
    assert len(reports) == 1, done.stdout + done.stderr
    checks = json.loads(reports[0].read_text())

    # Stricter than the suite's exit status: a warning fails, and so does checking nothing.
    faults = {
        check["id"]: check.get("errorMessage", "")
        for check in checks
        if check["status"] not in ("SUCCESS", "INFO", "SKIPPED")
    }
    expected = NEEDS_A_FIXTURE.get(scenario, {})
    assert faults.keys() == expected.keys(), faults
    for check, tool in expected.items():
        assert re.search(f"(does not list the diagnostic|There is no) tool '{tool}'", faults[check])
    passed = {check["id"] for check in checks if check["status"] == "SUCCESS"}
    assert passed - {"wire-schema-valid"}
