"""Which tools a server offers."""

from collections.abc import Sequence
from importlib.util import find_spec
from typing import Annotated, Any, cast

from msgspec import Meta

from netscli.core.errors import InvalidInput
from netscli.core.models import Outcome
from netscli.core.text import quoted
from netscli.settings.integrations import Integrations
from netscli.tools import analysis  # noqa: F401  Adds its tool to `capture`.
from netscli.tools.capture import capture
from netscli.tools.declare import Args, Call, Effects, Tool, Toolset
from netscli.tools.diagnostics import diagnostics
from netscli.tools.history import history
from netscli.tools.network import network

BUILT_IN = (network, diagnostics, history, capture)
NEEDS = {
    # The standalone build leaves scapy out, because of its licence.
    "capture": "scapy, and this installation lacks it. Install from the wheel or the git URL",
    "netbox": "NETBOX_URL and NETBOX_TOKEN",
}
always = Toolset("always")


class MoreArgs(Args):
    result_id: Annotated[str, Meta(description="From the result that was cut")]
    offset: Annotated[int, Meta(ge=0, description="The row to start at: its next_offset")] = 0


@always.tool("Get more results", Effects.READS_THIS_MACHINE)
def get_more_results(args: MoreArgs, call: Call) -> Outcome[list[dict[str, Any]]]:
    """Return the next rows of a result that has truncated=true, without scanning again."""
    rest = call.pages.rest(args.result_id, args.offset)
    return cast("Outcome[list[dict[str, Any]]]", call.run.finish(rest))  # Rows, once it is paged.


def select_tools(toolsets: Sequence[str], integrations: Integrations | None = None) -> list[Tool]:
    """In a stable order. Naming no toolset selects all that are installed and set up."""
    netbox = integrations.netbox if integrations else None
    offered = [each for each in BUILT_IN if each is not capture or find_spec("scapy")]
    offered += netbox_toolsets(read_only=netbox.read_only) if netbox else []
    for name in toolsets:
        if all(each.name != name for each in offered):
            known = ", ".join(dict.fromkeys([*(each.name for each in BUILT_IN), *NEEDS]))
            why = f", which needs {NEEDS[name]}" if name in NEEDS else f". Choose from {known}"
            raise InvalidInput(f"NETSCLI_TOOLSETS has {quoted(name)}{why}.")
    chosen = [each for each in offered if each.name in toolsets or not toolsets]
    return [tool for toolset in (*chosen, always) for tool in toolset.tools]


def netbox_toolsets(*, read_only: bool) -> list[Toolset]:
    from netscli.tools.netbox_read import reading
    from netscli.tools.netbox_write import writing

    return [reading] if read_only else [reading, writing]
