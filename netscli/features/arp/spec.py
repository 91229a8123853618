from typing import Annotated

from msgspec import Struct

from netscli.capability import TABULAR, Capability, Command, Effects, Function, Group, Tool
from netscli.capability.common import InterfaceName, LocalTableArgs
from netscli.capability.parameters import InCommand, OneOf, Only
from netscli.core.errors import UsageError
from netscli.core.results import ArpEntry

Edit = Annotated[bool, InCommand(one_of=OneOf()), Only("command")]
Filter = Annotated[str | None, Only("command", "function")]


class NeighbourEdit(Struct):
    action: str
    ip: str | None
    ok: bool = True  # An edit that fails is an error.


class ArpArgs(LocalTableArgs, kw_only=True):
    add: Annotated[Edit, "Add a permanent entry for --ip and --mac"] = False
    delete: Annotated[Edit, "Delete the entry for --ip"] = False
    clear: Annotated[Edit, "Delete every entry that is not permanent"] = False
    ip: Annotated[Filter, "An IPv4 or IPv6 address"] = None
    mac: Annotated[Filter, "A MAC address"] = None
    interface: InterfaceName = None

    def check_usage(self) -> None:
        given = (self.ip is not None, self.mac is not None)
        if self.add and given != (True, True):
            raise UsageError("--add needs --ip and --mac")
        if self.delete and given != (True, False):
            raise UsageError("--delete needs --ip, and takes no --mac")
        if self.clear and any(given):
            raise UsageError("--clear takes no --ip or --mac; for one entry, use --delete")


ARP = Capability(
    summary="List the neighbours that this machine knows.",
    run="netscli.features.arp.run:arp_table",
    args=ArpArgs,
    result=list[ArpEntry],
    tools=[
        Tool(
            "get_arp_table",
            "Read the neighbour table",
            ["network"],
            Effects.READS_THIS_MACHINE,
            "List this machine's ARP and IPv6 neighbour entries, with vendors. It sends nothing, "
            "so it shows only hosts spoken to lately; discover_network finds them all.",
        )
    ],
    command=Command(
        "arp",
        Group.THIS_MACHINE,
        "netscli.features.arp.view:ArpView",
        TABULAR,
        details="Alone, --ip and --mac filter the list. "
        "Adding or deleting an entry needs root or Administrator.",
        examples=["", "--ip 10.0.0.5", "--add --ip 10.0.0.5 --mac 02:00:5e:10:00:01"],
        run="netscli.features.arp.run:list_or_edit",
        shows_progress=False,
    ),
    function=Function("arp_table"),
)
