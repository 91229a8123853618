import json
import subprocess
import sys
from uuid import uuid4

import pytest

from tests.flows.prefect_server import QUIET
from tests.integrations.stand_in import StandIn

# In a process of its own, since importing Prefect sets up logging.
READ = """
import sys, uuid
from prefect.client.orchestration import SyncPrefectClient
from netscli.flows.artifacts import published_by
with SyncPrefectClient(sys.argv[1]) as client:
    print(published_by(uuid.uuid4(), client).summary)
"""


@pytest.mark.slow
def test_a_deeply_nested_artifact_is_passed_over(sealed, tmp_path):
    stored = ('{"a":' + "[" * 100_000, json.dumps({"summary": "2 hosts", "tables": {}}))
    artifacts = [{"id": str(uuid4()), "type": "result", "data": data} for data in stored]
    settings = (*QUIET, f"PREFECT_HOME={tmp_path}", "PREFECT_CLIENT_CSRF_SUPPORT_ENABLED=false")
    with StandIn(lambda _: (200, artifacts)) as server:
        command = ["env", *settings, sys.executable, "-c", READ, server.url]
        assert subprocess.check_output(command, text=True) == "2 hosts\n"
