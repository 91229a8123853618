"""The protocol, product and version in what a service says."""

import re

from netscli.core.identify import http
from netscli.core.identify.identity import Identity
from netscli.core.text import remote_text

_SSH = re.compile(r"SSH-[0-9.]+-(?:([A-Za-z][\w.]*?)[_-]v?([0-9][\w.]*))?")
_PRODUCT_TOKEN = re.compile(r"([A-Za-z][\w.-]*)(?:/v?([0-9][\w.]*)|$| \()")


def recognise(reply: bytes) -> Identity:
    if response := http.parse_response(reply):
        server = _PRODUCT_TOKEN.match(http.header(response, "server") or "")
        product, version = server.groups() if server else (None, None)
        return Identity(service="http", product=product, version=version, http=response)
    banner = remote_text(reply)
    if ssh := _SSH.match(banner):
        banner = banner.splitlines()[0]
        return Identity(service="ssh", product=ssh[1], version=ssh[2], banner=banner)
    return Identity(banner=banner or None)
