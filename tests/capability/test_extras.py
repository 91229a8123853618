"""An installation without extras says which one is missing, and never reports a bug."""

import subprocess
import sys

import pytest

WITHOUT_EXTRAS = """
import sys
sys.modules.update(dict.fromkeys(sys.argv[1:]))

from netscli.capability import catalogue
from netscli.capability.declaration import load
from netscli.core.errors import InvalidInput

for command, capability in catalogue.commands():
    try:
        for reference in filter(None, (capability.run, command.run, command.view)):
            load(reference)
    except InvalidInput as error:
        print(command.name, str(error).split("'")[1])
"""
OPTIONAL = (
    *("apprise", "httpx2", "jsonschema", "keyring", "napalm", "netmiko", "paramiko"),
    *("prefect", "snmp", "starlette", "textual", "uvicorn"),
)


@pytest.mark.slow
def test_every_command_loads_or_names_its_extra(sealed):
    said = subprocess.check_output([sys.executable, "-c", WITHOUT_EXTRAS, *OPTIONAL], text=True)
    assert said.splitlines() == ["drift netbox", "facts devices", "netbox netbox", "sync netbox"]
