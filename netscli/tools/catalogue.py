"""Which tools a server offers."""

from collections.abc import Sequence
from importlib.util import find_spec
from typing import Annotated, Any, cast

from msgspec import Meta

from netscli.core.errors import InvalidInput
from netscli.core.models import Outcome
from netscli.core.text import quoted
from netscli.tools import analysis  # noqa: F401  Adds its tool to `capture`.
from netscli.tools.capture import capture
from netscli.tools.declare import Args, Call, Effects, Tool, Toolset
from netscli.tools.diagnostics import diagnostics
from netscli.tools.history import history
from netscli.tools.network import network

TOOLSETS = {toolset.name: toolset for toolset in (network, diagnostics, history, capture)}
# The standalone build leaves scapy out, because of its licence.
NEEDS_MODULE = {capture.name: "scapy"}
always = Toolset("always")


class MoreArgs(Args):
    result_id: Annotated[str, Meta(description="From the result that was cut")]
    offset: Annotated[int, Meta(ge=0, description="The row to start at: its next_offset")] = 0


@always.tool("Get more results", Effects.READS_THIS_MACHINE)
def get_more_results(args: MoreArgs, call: Call) -> Outcome[list[dict[str, Any]]]:
    """Return the next rows of a result that has truncated=true, without scanning again."""
    rest = call.pages.rest(args.result_id, args.offset)
    return cast("Outcome[list[dict[str, Any]]]", call.run.finish(rest))  # Rows, once it is paged.


def select_tools(toolsets: Sequence[str]) -> list[Tool]:
    """In a stable order. Naming no toolset selects all that this installation can run."""
    missing = {name: module for name, module in NEEDS_MODULE.items() if not find_spec(module)}
    for name in toolsets:
        if name not in TOOLSETS:
            raise InvalidInput(
                f"NETSCLI_TOOLSETS has {quoted(name)}. Choose from {', '.join(TOOLSETS)}."
            )
        if name in missing:
            raise InvalidInput(
                f"NETSCLI_TOOLSETS has {quoted(name)}, which needs {missing[name]}, and this "
                "installation lacks it. Install netscli from its wheel or its git URL."
            )
    wanted = toolsets or TOOLSETS.keys() - missing.keys()
    chosen = [each for each in TOOLSETS.values() if each.name in wanted]
    return [tool for toolset in (*chosen, always) for tool in toolset.tools]
