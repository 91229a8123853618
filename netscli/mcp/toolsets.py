"""Which tools a server offers."""

from collections.abc import Iterable, Sequence
from importlib.util import find_spec
from typing import get_args

from netscli.capability import catalogue
from netscli.capability.declaration import Capability, Effects, GeneratedTools, Tool, Toolset, load
from netscli.core.errors import InvalidInput
from netscli.core.text import quoted
from netscli.mcp import spec
from netscli.mcp.tool import ListedTool
from netscli.settings.integrations import Integrations

TOOLSETS: tuple[Toolset, ...] = get_args(Toolset)
ONLY_IF_NAMED = ("listen",)  # Clients cap the number of tools, so the default stays within 32.
DEFAULT = "default"
# Each of these is offered once the integration of the same name is set up.
SETTINGS_NEEDED = {
    "devices": "NETOPS_USERNAME",
    "netbox": "NETBOX_URL and NETBOX_TOKEN",
    "nautobot": "NAUTOBOT_URL and NAUTOBOT_TOKEN",
    "netbird": "NETBIRD_API_TOKEN",
    "snmp": "NETSCLI_SNMP_HOSTS, and NETSCLI_SNMP_COMMUNITY or NETSCLI_SNMP_USER",
}


def select_tools(
    toolsets: Sequence[str], integrations: Integrations | None = None
) -> list[ListedTool]:
    """In a stable order. The default toolsets are those that are installed and set up."""
    integrations = integrations or Integrations()
    chosen = _chosen(toolsets, integrations)
    packages = catalogue.packages_with_tools(chosen)
    declared = _tools_of(catalogue.declared(packages))
    # Most questions start with a probe or a query, so those lead their toolset.
    declared.sort(key=lambda tool: tool.declared.effects is not Effects.SENDS_PROBES)
    for generated in catalogue.declared_as(GeneratedTools, packages):
        if generated.toolset in chosen:
            declared += _tools_of(load(generated.generate)(integrations))
    tools = {
        tool.name: tool
        for toolset in chosen
        for tool in declared
        if _belongs(tool.declared, toolset, integrations)
    }
    has_jobs = any(tool.declared.may_outlast_call for tool in tools.values())
    own = [spec.GET_JOB, spec.CANCEL_JOB] if has_jobs else []
    return [*tools.values(), *_tools_of([*own, spec.GET_MORE_RESULTS])]


def _tools_of(capabilities: Iterable[Capability]) -> list[ListedTool]:
    return [
        ListedTool(tool, capability) for capability in capabilities for tool in capability.tools
    ]


def _belongs(tool: Tool, toolset: Toolset, integrations: Integrations) -> bool:
    is_read_only = getattr(getattr(integrations, toolset, None), "read_only", False)
    # NetBird's routes say for themselves which of them write.
    is_withheld = is_read_only and not tool.effects.is_read_only and not tool.own_schema
    return toolset in tool.toolsets and not is_withheld


def _chosen(asked: Sequence[str], integrations: Integrations) -> list[Toolset]:
    lacking = {
        name: settings
        for name, settings in SETTINGS_NEEDED.items()
        if not getattr(integrations, name)
    }
    if not find_spec("scapy"):  # The standalone build leaves it out, because of its licence.
        lacking["capture"] = (
            "scapy, and this installation lacks it. Install from the wheel or the git URL"
        )
    for name in asked:
        if name in lacking:
            raise InvalidInput(f"NETSCLI_TOOLSETS has {quoted(name)}, which needs {lacking[name]}.")
        if name not in (DEFAULT, *TOOLSETS):
            known = ", ".join((DEFAULT, *TOOLSETS))
            raise InvalidInput(f"NETSCLI_TOOLSETS has {quoted(name)}. Choose from {known}.")
    wanted = set(asked)
    if not asked or DEFAULT in asked:
        wanted |= set(TOOLSETS) - {*ONLY_IF_NAMED, *lacking}
    return [name for name in TOOLSETS if name in wanted]
