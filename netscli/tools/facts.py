"""The two ways to hand a tool the facts of devices."""

from typing import Annotated, Any

from msgspec import Meta

from netscli.tools.declare import Args


class FactsArgs(Args, kw_only=True):
    facts_id: Annotated[str | None, Meta(description="From collect_facts")] = None
    facts_data: Annotated[
        dict[str, Any] | None,
        Meta(description="Instead of facts_id: {devices: {hostname: {facts, interfaces, ...}}}"),
    ] = None
