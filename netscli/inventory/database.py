"""The SQLite file: its schema, its transactions, and what to say when it cannot be used."""

import os
import re
import shlex
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import msgspec

from netscli.core.debug_log import DebugLog
from netscli.core.errors import NetscliError
from netscli.core.system import backend
from netscli.core.system.ownership import give_to_user, make_folder
from netscli.inventory.locking import queued

log = DebugLog(__name__)

APPLICATION_ID = int.from_bytes(b"nets")
# Step N takes a file from version N to N + 1. A step that has been released is never edited.
MIGRATIONS = [
    """
    CREATE TABLE progress (scans INTEGER, last_scan REAL, day INTEGER);
    INSERT INTO progress VALUES (0, NULL, 0);
    CREATE TABLE networks (
        id INTEGER PRIMARY KEY, name TEXT NOT NULL, scan INTEGER NOT NULL, record TEXT NOT NULL);
    CREATE TABLE devices (
        id INTEGER PRIMARY KEY, network INTEGER NOT NULL, position BLOB NOT NULL, ip TEXT NOT NULL,
        mac TEXT, hostname TEXT, vendor TEXT, label TEXT, day INTEGER NOT NULL,
        words TEXT NOT NULL, record TEXT NOT NULL);
    CREATE UNIQUE INDEX devices_by_mac ON devices (mac, network);
    CREATE INDEX devices_in_order ON devices (network, position);
    CREATE TABLE addresses (
        device INTEGER, position BLOB, PRIMARY KEY (device, position)) WITHOUT ROWID;
    CREATE INDEX addresses_in_order ON addresses (position);
    CREATE TABLE changes (
        id INTEGER PRIMARY KEY, time INTEGER NOT NULL, day INTEGER NOT NULL,
        device INTEGER NOT NULL, kind TEXT NOT NULL, port INTEGER, protocol TEXT,
        before TEXT, after TEXT);
    CREATE INDEX changes_by_time ON changes (time);
    CREATE TABLE cabling (id INTEGER PRIMARY KEY, record TEXT NOT NULL)
    """,
    # A device's record also gains its maker and model, which version 1 would drop on saving it.
    """
    CREATE TABLE places (mac TEXT PRIMARY KEY, day INTEGER NOT NULL, record TEXT NOT NULL)
    """,
    """
    CREATE TABLE series (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE);
    CREATE TABLE samples (
        width INTEGER, series INTEGER, start INTEGER, sent INTEGER NOT NULL, lost INTEGER NOT NULL,
        total_us INTEGER NOT NULL, max_us INTEGER NOT NULL, PRIMARY KEY (width, series, start))
        WITHOUT ROWID;
    CREATE TABLE marks (
        kind TEXT, start REAL, target TEXT, seconds REAL NOT NULL, place TEXT, summary TEXT,
        PRIMARY KEY (start, kind, target)) WITHOUT ROWID
    """,
]
BUSY_TIMEOUT_S = 5.0  # How long to wait for another program's lock.
LEAST_BUSY_TIMEOUT_S = 0.25
ALWAYS_CHECKED_BYTES = 2**20  # Checking a larger file before every write would slow scans down.
# SQLite takes a damaged length at its word, and says that it is out of memory.
_BAD_VALUES = (msgspec.DecodeError, ValueError, OverflowError, RecursionError, MemoryError)
_ELSEWHERE = "Move it away, or set NETSCLI_HISTORY_FILE to another file."


class HistoryUnavailable(NetscliError):
    """The history file cannot be used. It was left as it was."""


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection]:
    """One consistent view. A missing or older file is brought up to date in memory only."""
    with (
        _explained(path),
        _turn(path, BUSY_TIMEOUT_S) as busy_timeout_s,
        closing(_connect(path if _size(path) else None, busy_timeout_s)) as db,
    ):
        db.execute("BEGIN")
        if (version := _version(db, path)) == len(MIGRATIONS):
            yield db
            return
        with closing(_connect(None, 0)) as copy:
            if version:
                db.backup(copy)
            _migrate(copy, version)
            yield copy


@contextmanager
def writing(path: Path, busy_timeout_s: float = BUSY_TIMEOUT_S) -> Iterator[sqlite3.Connection]:
    """One transaction: all of it is kept, or none."""
    with _explained(path):
        make_folder(path.parent)
    with _explained(path), _turn(path, busy_timeout_s) as left_s:
        if not (size := _size(path)):
            _create(Path(os.path.realpath(path)))
        with closing(_connect(path, left_s)) as db:
            db.execute("PRAGMA synchronous = NORMAL")
            db.execute("BEGIN IMMEDIATE")
            version = _version(db, path)
            if size <= ALWAYS_CHECKED_BYTES:
                require_sound(db)
            _migrate(db, version)
            yield db
            db.execute("COMMIT")
            log.debug("History: wrote %d rows to %s", db.total_changes, path)


@contextmanager
def _turn(path: Path, busy_timeout_s: float) -> Iterator[float]:
    """Waits in netscli's queue, and yields what is left of the timeout.

    With a full timeout each, all in the queue would wait out one stuck program in turn.
    """
    with queued(path) as waited_s:
        yield max(busy_timeout_s - waited_s, min(busy_timeout_s, LEAST_BUSY_TIMEOUT_S))


def _create(path: Path) -> None:
    """Creates the file before SQLite opens it, since a journal copies the file's owner and mode."""
    path.touch(0o600)
    path.chmod(0o600)
    give_to_user(path)


def require_sound(db: sqlite3.Connection) -> None:
    if db.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
        raise sqlite3.DatabaseError("its pages do not fit together")


def _size(path: Path) -> int:
    if not path.exists():
        return 0
    # SQLite takes a file of one byte for an empty one, and would write over it.
    if not path.is_file() or (size := path.stat().st_size) == 1:
        raise _foreign(path)
    return size


def _connect(path: Path | None, busy_timeout_s: float) -> sqlite3.Connection:
    if path and Path(f"{path}-wal").exists():
        # We keep no such log, and closing a writable connection would fold it into the file.
        # SQLite takes no host in a URI, so a Windows share's server goes in the path.
        uri = re.sub("^file://(?!/)", "file:////", path.absolute().as_uri())
        with closing(sqlite3.connect(f"{uri}?mode=ro", uri=True)) as db:
            _version(db, path)
    name = path.absolute() if path else ":memory:"
    return sqlite3.connect(name, timeout=busy_timeout_s, isolation_level=None)


def _version(db: sqlite3.Connection, path: Path) -> int:
    (owner,) = db.execute("PRAGMA application_id").fetchone()
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    if owner != APPLICATION_ID or version < 0:
        if owner or version or db.execute("SELECT 1 FROM sqlite_master").fetchone():
            raise _foreign(path) if version <= len(MIGRATIONS) else _newer(path, version)
    elif version > len(MIGRATIONS):
        raise _newer(path, version)
    return version


def _migrate(db: sqlite3.Connection, version: int) -> None:
    for number, step in enumerate(MIGRATIONS[version:], version + 1):
        log.debug("History: moving to schema version %d", number)
        for statement in step.split(";"):  # `executescript` would commit halfway.
            db.execute(statement)
        db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        db.execute(f"PRAGMA user_version = {number}")


def _foreign(path: Path) -> HistoryUnavailable:
    return HistoryUnavailable(f"{path} is not a netscli history, and was left alone. {_ELSEWHERE}")


def _newer(path: Path, version: int) -> HistoryUnavailable:
    return HistoryUnavailable(
        f"The history {path} has schema version {version}, newer than this netscli's "
        f"{len(MIGRATIONS)}, and was left alone. Upgrade netscli, or set NETSCLI_HISTORY_FILE."
    )


def _left_by_root(path: Path) -> Path | None:
    """The topmost part of the path that is root's, though it lies in a folder of ours."""
    if uid := backend.host.user_id():
        with suppress(OSError):
            for part in (*reversed(path.absolute().parents), path, Path(f"{path}-journal")):
                if (part.parent.stat().st_uid, part.lstat().st_uid) == (uid, 0):
                    return part
    return None


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, OSError, *_BAD_VALUES) as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            problem = "is locked by another program. Close that program, or try again."
        elif code == sqlite3.SQLITE_FULL:
            problem = "is on a full disk. Free some space."
        elif getattr(error, "errno", None) or code in (  # A bad address is an OSError with none.
            sqlite3.SQLITE_CANTOPEN,
            sqlite3.SQLITE_READONLY,
            sqlite3.SQLITE_IOERR,
            sqlite3.SQLITE_PERM,
        ):
            fix = "Check its permissions and the free space, or set NETSCLI_HISTORY_FILE."
            if part := _left_by_root(path):
                fix = f'{part} belongs to root. Run: sudo chown -R "$USER" {shlex.quote(str(part))}'
            problem = f"cannot be used: {getattr(error, 'strerror', error)}. {fix}"
        else:
            cause = str(error) or "it asks for too much memory"
            problem = f"is damaged ({cause}), and was left alone. {_ELSEWHERE}"
        raise HistoryUnavailable(f"The history {path} {problem}") from error
