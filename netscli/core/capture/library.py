"""Loads scapy on first use, and only the layers that we need."""

import logging
import threading
from importlib import import_module
from typing import Any

_LAYERS = ("l2", "inet", "inet6", "dns")
# scapy's modules import each other in circles, which two threads at once can deadlock on.
_loading = threading.Lock()


def scapy(module: str) -> Any:
    with _loading:
        conf = import_module("scapy.config").conf
        logging.getLogger("scapy").setLevel(logging.CRITICAL)
        # Nothing here routes through scapy, and reading a large routing table takes it minutes.
        conf.route_autoload = conf.route6_autoload = False
        for layer in _LAYERS:
            import_module(f"scapy.layers.{layer}")
        return import_module(f"scapy.{module}")
