"""What a caller is told about an exception."""

from netscli.core.debug_log import DebugLog
from netscli.core.errors import NetscliError
from netscli.core.system import backend

log = DebugLog(__name__)


def user_message(error: Exception) -> str:
    """An unexpected error's text might hold a secret, so only the debug log gets it."""
    if isinstance(error, NetscliError):
        return str(error)
    log.debug("Unexpected error", exc_info=error)
    if isinstance(error, OSError):
        return f"Could not test: {backend.sockets.explain(error)}."
    place = error.__traceback__
    while place and place.tb_next:
        place = place.tb_next
    where = f" in {place.tb_frame.f_globals['__name__']}, line {place.tb_lineno}" if place else ""
    return (
        f"netscli failed with {type(error).__name__}{where}. This is a bug; please report it, "
        "with what --debug prints."
    )
