"""Debug lines that cost nothing at start-up. Importing `logging` takes half as long as Python."""

import sys


class DebugLog:
    """Writes to the `logging` logger of the same name."""

    def __init__(self, name: str) -> None:
        self._name = name

    def debug(self, message: str, *values: object, exc_info: BaseException | bool = False) -> None:
        if "logging" in sys.modules:  # Otherwise nobody can have asked for a log.
            import logging

            logging.getLogger(self._name).debug(message, *values, exc_info=exc_info, stacklevel=2)
