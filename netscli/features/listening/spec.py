from typing import Literal

from netscli.capability import TABULAR, Capability, Command, Effects, Function, Group, Tool
from netscli.capability.common import LocalTableArgs
from netscli.core.results import Row


class ListeningPort(Row, kw_only=True):
    protocol: Literal["tcp", "udp"]
    ip: str
    port: int
    loopback_only: bool
    pid: int | None
    process: str | None
    user: str | None


LISTENING = Capability(
    summary="List this machine's listening ports, with their processes.",
    run="netscli.features.listening.run:listening",
    args=LocalTableArgs,
    result=list[ListeningPort],
    tools=[
        Tool(
            "list_listening_ports",
            "List listening ports",
            ["diagnostics"],
            Effects.READS_THIS_MACHINE,
            "List the TCP and UDP ports that this machine listens on, with the owning process.",
        )
    ],
    command=Command(
        "listening",
        Group.THIS_MACHINE,
        "netscli.features.listening.view:ListeningView",
        TABULAR,
        shows_progress=False,
    ),
    function=Function("listening"),
)
