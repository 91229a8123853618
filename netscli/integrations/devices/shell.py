"""A device's command line: past its banners and its console's login, to a prompt."""

import logging
import re
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress

import paramiko

from netscli.core.run import TICK_S, Run
from netscli.core.text import quoted
from netscli.integrations.devices.credentials import Credentials
from netscli.integrations.devices.results import DeviceFailed, LoginRefused

log = logging.getLogger(__name__)

MAX_BYTES = 2**18
SILENCE_S = 1.0  # After this, a console is woken, and a line like a prompt is taken for one.
LONGEST_PROMPT = 200

_DECORATION = re.compile(r"\x1b\[[0-9;?]{0,20}[A-Za-z]|\x1b\][^\x07\n]{0,200}\x07|[\0\x07\x08]")
_PROMPT = re.compile(r"(?![#*=%-]{2})(.*\w.*|[/~] ?)?[#>$%]")
_MORE = re.compile(r"-+ ?\(?more\b|^more: <space>", re.I)
_ANY_KEY = re.compile(r"press (any key|return|enter)\b", re.I)
_USERNAME = re.compile(r"(?<!last )\b(user ?name|login|user) ?:$", re.I)
_QUESTION_ENDS = ("?", ":", "]", ")")  # Return would take its default, as in "[confirm]".
_PASSWORD = re.compile(r"password ?:$", re.I)


def plain_text(data: bytes) -> str:
    text = _DECORATION.sub("", data.decode(errors="replace"))
    # A run of returns is matched whole, or each of them would be tried against all the rest.
    return re.sub(r"\r+\n?|\n\r", lambda end: "\n" * (1 if "\n" in end[0] else len(end[0])), text)


def is_prompt(line: str) -> bool:
    return len(line) <= LONGEST_PROMPT and bool(_PROMPT.fullmatch(line)) and not _MORE.search(line)


def _last_line(text: str) -> str:
    return text.rpartition("\n")[2].strip()[-LONGEST_PROMPT - 1 :]


def _awaits_input(text: str) -> bool:
    line = _last_line(text)
    return is_prompt(line) or bool(_USERNAME.search(line) or _PASSWORD.search(line))


class NoPrompt(DeviceFailed):
    """The device showed no prompt in time."""


class Shell:
    def __init__(
        self,
        device: str,
        channel: paramiko.Channel,
        credentials: Credentials,
        attempt: Callable[[str], AbstractContextManager[None]],
        timeout_s: float,
        run: Run,
    ) -> None:
        self.channel, self.timeout_s, self.run = channel, timeout_s, run
        self.device = device  # Its address, for the log.
        self.banner = self.prompt = ""
        self._credentials, self._attempt = credentials, attempt
        self._undo: str | None = None

    def reach_prompt(self) -> None:
        self.banner = self._read(_awaits_input, wake=True)
        line = _last_line(self.banner)
        if _USERNAME.search(line):
            line = self._log_in_at_console()
        if not is_prompt(line):
            raise DeviceFailed("Its console asks for a password, and has not asked whose.")
        if re.search(r"\(conf[^)]*\)", line) or self.banner.endswith(f"[edit]\n{line} "):
            raise DeviceFailed("Someone has left its console in configuration mode.")
        self.prompt = line
        log.debug("%s: at the prompt %r", self.device, self._credentials.hidden_in(line))

    def ask(self, command: str) -> str:
        """Runs a command, and returns what was printed between its echo and the next prompt."""

        def is_answered(text: str) -> bool:
            return command in text and is_prompt(_last_line(text.partition(command)[2]))

        log.debug("%s: running %r", self.device, command)
        self._type(command)
        return self._read(is_answered).partition(command)[2].rpartition("\n")[0]

    def enable(self) -> None:
        """With no secret the session stays as it is, which is enough for most commands."""
        secret = self._credentials.enable_secret
        if not (secret and self.prompt.endswith(">")):
            return
        log.debug("%s: entering enable mode", self.device)
        with self._attempt("enable secret"):
            self._type("enable")
            line = _last_line(self._read(lambda text: _awaits_input(text.partition("enable")[2])))
            if _PASSWORD.search(line):
                line = self._answer_with(secret)
            if not line.endswith("#"):
                raise LoginRefused("It did not accept the enable secret.")
        self.prompt, self._undo = line, self._undo or "disable"

    def check_alive(self) -> None:
        if self.run.stopped:
            raise DeviceFailed(f"{self.run.why_stopped}.")
        if (self.channel.closed or self.channel.eof_received) and not self.channel.recv_ready():
            raise DeviceFailed("It closed the session.")

    def close(self) -> None:
        """Undoes our login or enable, since a console would keep it for whoever comes next."""
        if self._undo:
            with suppress(DeviceFailed):
                self._type(self._undo)
                self._receive()

    def _log_in_at_console(self) -> str:
        if not (password := self._credentials.password):
            raise DeviceFailed("Its console asks for a login. Set NETOPS_PASSWORD.")
        log.debug("%s: logging in at the console", self.device)
        with self._attempt("console login"):
            self._type(self._credentials.username)
            line = _last_line(self._read(_awaits_input))
            if _PASSWORD.search(line):
                line = self._answer_with(password)
            if not is_prompt(line):
                raise LoginRefused("Its console did not accept the password.")
        self._undo = "exit"
        return line

    def _answer_with(self, secret: str) -> str:
        self._type(secret)
        try:
            return _last_line(self._read(_awaits_input))
        except DeviceFailed:  # Hanging up is one way to refuse.
            if self.run.stopped:
                raise
            return ""

    def _type(self, line: str) -> None:
        self._send(line + "\n")

    def _send(self, keys: str) -> None:
        self.channel.settimeout(self.timeout_s)
        try:
            self.channel.sendall(keys.encode())
        except (OSError, EOFError):
            raise DeviceFailed("It closed the session.") from None

    def _receive(self) -> bytes:
        self.check_alive()
        self.channel.settimeout(TICK_S)
        with suppress(TimeoutError):
            return bytes(self.channel.recv(MAX_BYTES))
        return b""

    def _read(self, is_whole: Callable[[str], bool], *, wake: bool = False) -> str:
        """Reads until `is_whole` accepts the text, and answers any "More" prompt on the way.

        Any line of output may end in #, so a line is a prompt only once nothing follows it.
        """
        data, text, wakings = b"", "", 0
        heard_at = started_at = time.monotonic()
        while time.monotonic() - started_at < self.timeout_s:
            if chunk := self._receive():
                data, heard_at = data + chunk, time.monotonic()
                if len(data) > MAX_BYTES:
                    raise DeviceFailed(f"It printed over {MAX_BYTES:,} bytes and no prompt.")
                continue
            text = plain_text(data)
            line, is_silent = _last_line(text), time.monotonic() - heard_at >= SILENCE_S
            if _MORE.search(line) or (wake and _ANY_KEY.search(line)):
                self._send(" " if _MORE.search(line) else "\n")
                data += b"\n"
            elif is_whole(text):
                if is_silent or line.startswith(self.prompt[:-1]) or _PASSWORD.search(line):
                    return text
            elif wake and is_silent and wakings < 2 and not line.endswith(_QUESTION_ENDS):
                self._type("")
                wakings, heard_at = wakings + 1, time.monotonic() + 2 * SILENCE_S
        said = _last_line(self._credentials.hidden_in(text).rstrip())
        raise NoPrompt(
            f"It showed no prompt in {self.timeout_s:g} s (NETOPS_TIMEOUT)"
            + (f"; its last words were {quoted(said)}." if said else ".")
        )
