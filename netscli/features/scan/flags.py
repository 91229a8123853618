"""The flags that the scanning commands share. `command.py` acts on them."""

from typing import Annotated

from netscli.capability.common import Ports
from netscli.capability.parameters import InCommand, Only

FAST_PORTS = 100

PortsOfBothProtocols = Annotated[
    Ports, InCommand(help="Such as ssh,80-90,6000- or T:22,U:53; -p- is all (default: 22,80,443)")
]
TopPorts = Annotated[int | None, "The N likeliest ports", InCommand(minimum=1), Only("command")]
Fast = Annotated[bool, f"The {FAST_PORTS} likeliest ports", InCommand("-F"), Only("command")]
Xml = Annotated[bool, "Print nmap's XML", Only("command")]
XmlFile = Annotated[
    str | None,
    "Also save nmap's XML here; - is --xml",
    InCommand("-oX", metavar="FILE"),
    Only("command"),
]
FailOnChange = Annotated[bool, "Exit with 1 if this differs from the history", Only("command")]
