"""Where the `netscli` logger writes, if a front end asks for a log."""

import logging
import re
from collections.abc import Iterable

from netscli.core.text import printable

HIDDEN = "[hidden]"
DEBUG_FORMAT = "debug: %(relativeCreated)5d ms %(module)s: %(message)s"
_URL_LOGIN = re.compile(r"(?<=://)[^\s/]*@")
_URL_QUERY = re.compile(r"(://[^\s?]*\?)[^\s'\"]+")


class SafeFormatter(logging.Formatter):
    """Keeps secrets out of debug lines and tracebacks, and control characters out of every line."""

    def __init__(self, line_format: str, secrets: Iterable[str]) -> None:
        super().__init__(line_format, datefmt="%Y-%m-%dT%H:%M:%S%z")
        spellings = {spelt for secret in secrets for spelt in (secret, repr(secret)[1:-1])}
        self._secrets = sorted(spellings, key=len, reverse=True)

    def formatMessage(self, record: logging.LogRecord) -> str:
        if record.levelno <= logging.DEBUG:
            record.message = self._redacted(record.message)
        return printable(super().formatMessage(record))

    def format(self, record: logging.LogRecord) -> str:
        if record.exc_info:  # Another handler may have cached the text, with its secrets.
            lines = self._redacted(self.formatException(record.exc_info)).split("\n")
            record.exc_text = "\n".join(map(printable, lines))
        return super().format(record)

    def _redacted(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, HIDDEN)
        return _URL_QUERY.sub(rf"\1{HIDDEN}", _URL_LOGIN.sub(f"{HIDDEN}@", text))


def log_to(handler: logging.Handler, level: str, line_format: str, secrets: Iterable[str]) -> None:
    """Only our own loggers: a library's debug lines can hold headers and passwords."""
    handler.setFormatter(SafeFormatter(line_format, secrets))
    logger = logging.getLogger("netscli")
    logger.handlers, logger.propagate = [handler], False
    logger.setLevel(level.upper())


def debug_to_stderr(secrets: Iterable[str]) -> None:
    log_to(logging.StreamHandler(), "debug", DEBUG_FORMAT, secrets)
