"""A declaration names its code as text, so only loading all of it shows that it is there."""

import inspect
import subprocess
import sys
from collections import Counter
from pkgutil import resolve_name

import pytest

from netscli.capability import GeneratedTools, catalogue
from netscli.mcp.tool import ListedTool
from netscli.output.view import View

PACKAGES = [*catalogue.FRONT_ENDS, *catalogue.feature_packages()]
CAPABILITIES = list(catalogue.declared(PACKAGES))
HEAVY = {"scapy", "rich", "dns", "httpx2", "sqlite3", "cryptography", "psutil"}
LOAD_EVERY_SPEC = """
import sys
from netscli.capability import catalogue
list(catalogue.commands())
print(*sys.modules)
"""


@pytest.mark.parametrize("capability", CAPABILITIES, ids=lambda capability: capability.run)
def test_all_that_a_declaration_names_is_there(capability):
    command = capability.command
    replacements = [part.run for part in (*capability.tools, command) if part and part.run]
    for name in (capability.run, *replacements):
        inspect.signature(resolve_name(name)).bind("args", "call")
    if command and command.view:
        assert issubclass(resolve_name(command.view), View)
    for tool in capability.tools:
        listed = ListedTool(tool, capability)
        assert listed.input_schema["type"] == listed.output_schema["type"] == "object"
        assert tool.fixed.keys() <= set(capability.args.__struct_fields__)


def test_every_generator_of_tools_is_there():
    declared = list(catalogue.declared_as(GeneratedTools, PACKAGES))
    assert declared
    for generated in declared:
        inspect.signature(resolve_name(generated.generate)).bind("integrations")


def test_no_two_tools_commands_or_functions_share_a_name():
    uses = Counter(
        (type(part).__name__, part.name)
        for capability in CAPABILITIES
        for part in (*capability.tools, capability.command, capability.function)
        if part
    )
    assert {kind for kind, _ in uses} == {"Tool", "Command", "Function"}
    assert [name for name, count in uses.items() if count > 1] == []


def test_loading_every_declaration_loads_no_heavy_library():
    loaded = subprocess.check_output([sys.executable, "-c", LOAD_EVERY_SPEC], text=True).split()
    assert {f"{package}.spec" for package in PACKAGES} <= set(loaded)
    assert HEAVY.intersection(loaded) == set()
