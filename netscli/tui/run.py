"""Opens the screen, if there is a terminal for it."""

import gc
import logging
import os
import sys
from importlib.util import find_spec

from netscli.core.errors import InvalidInput, NetscliError, missing_extra
from netscli.core.results import Outcome
from netscli.runtime import Call
from netscli.tui.spec import UiArgs

log = logging.getLogger(__name__)

SWITCH_INTERVAL_S = 0.001  # A key waits this long for a busy scan, each time it needs the GIL.
FRAMES_PER_S = 250  # A key that changes the layout waits for several. An idle screen draws none.
OBJECTS_PER_COLLECTION = 2000  # Frames leave garbage, and many short pauses go unnoticed.


def open_screen(args: UiArgs, call: Call) -> Outcome[None]:
    if not find_spec("textual"):
        raise missing_extra("netscli ui", "ui")
    _require_a_terminal()
    if call.runtime.settings.colour is not False:
        os.environ.pop("NO_COLOR", None)  # Textual would obey even an empty one.
    os.environ.setdefault("TEXTUAL_FPS", str(FRAMES_PER_S))
    from netscli.tui.app import NetscliApp

    # Textual draws on standard error, which is where --debug writes.
    sys.__stderr__ = sys.__stdout__  # type: ignore[misc]
    sys.setswitchinterval(SWITCH_INTERVAL_S)
    gc.freeze()  # Or a key would now and then wait for a walk through all that was imported.
    gc.set_threshold(OBJECTS_PER_COLLECTION)
    app = NetscliApp(args, call)
    try:
        app.run()
    finally:
        app.runner.close()
    if app.return_code:
        raise NetscliError("The screen failed. This is a bug; please report it.")
    return call.run.finish(None)


def _require_a_terminal() -> None:
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        raise InvalidInput(
            "netscli ui needs a terminal. Over SSH, use ssh -t. In a script or a pipe, use "
            "'netscli discover' or 'netscli devices'."
        )
    if os.environ.get("TERM") == "dumb":
        raise InvalidInput(
            "TERM is dumb, so this terminal cannot show netscli ui. Use another, or "
            "'netscli discover' and 'netscli devices'."
        )
    if log.isEnabledFor(logging.DEBUG) and sys.stderr.isatty():
        raise InvalidInput("The log would cover the screen. Run: netscli ui --debug 2> debug.log")
