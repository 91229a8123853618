"""What a scheduled run leaves for the next: what is flapping, and what it could not deliver."""

from pathlib import Path

import msgspec

from netscli.core.run import Run
from netscli.features.notify.changes import ChangeDigest
from netscli.features.notify.messages import Message


class SavedState(msgspec.Struct):
    changes: ChangeDigest = msgspec.field(default_factory=ChangeDigest)
    undelivered: dict[str, list[Message]] = {}  # By `Service.key`.


def load(path: Path, run: Run) -> SavedState:
    try:
        return msgspec.json.decode(path.read_bytes(), type=SavedState)
    except FileNotFoundError:
        pass
    except (OSError, ValueError, msgspec.DecodeError, RecursionError):
        run.warn(f"Could not read {path}, so notifications that were held are lost.")
    return SavedState()


def save(path: Path, state: SavedState, run: Run) -> None:
    draft = path.with_suffix(".new")
    try:
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        draft.touch(0o600)
        draft.write_bytes(msgspec.json.encode(state))
        draft.replace(path)
    except OSError as error:
        run.warn(f"Could not write {path}, so flapping is not damped: {error.strerror}.")
