"""Which tools a server offers."""

from collections.abc import Sequence
from typing import Annotated, Any, cast

from msgspec import Meta

from netscli.core.errors import InvalidInput
from netscli.core.models import Outcome
from netscli.core.text import quoted
from netscli.tools.capture import capture
from netscli.tools.declare import Args, Call, Effects, Tool, Toolset
from netscli.tools.network import network

TOOLSETS = {toolset.name: toolset for toolset in (network, capture)}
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
    """In a stable order. Naming no toolset selects them all."""
    for name in toolsets:
        if name not in TOOLSETS:
            raise InvalidInput(
                f"NETSCLI_TOOLSETS has {quoted(name)}. Choose from {', '.join(TOOLSETS)}."
            )
    chosen = [each for each in TOOLSETS.values() if not toolsets or each.name in toolsets]
    return [tool for toolset in (*chosen, always) for tool in toolset.tools]
