"""Loads scapy on first use, and only the modules that we need."""

import logging
import threading
from importlib import import_module
from typing import Any

from netscli.core.errors import CouldNotTest

# scapy's modules import each other in circles, which two threads at once can deadlock on.
_loading = threading.Lock()


def scapy(module: str) -> Any:
    with _loading:
        try:
            conf = import_module("scapy.config").conf
        except ModuleNotFoundError:
            raise CouldNotTest(
                "Filters, and capturing on macOS and Windows, need scapy, which this build of "
                "netscli leaves out. Install netscli with uv, pipx or pip instead."
            ) from None
        logging.getLogger("scapy").setLevel(logging.CRITICAL)
        # Nothing here routes through scapy, and reading a large routing table takes it minutes.
        conf.route_autoload = conf.route6_autoload = False
        return import_module(f"scapy.{module}")
