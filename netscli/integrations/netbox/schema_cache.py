"""Caches a digest of NetBox's schema, which is 15 MB and takes NetBox seconds to build."""

import hashlib
import os
import threading
import time
from contextlib import suppress
from typing import Any

import msgspec
from msgspec import Struct

from netscli import __version__
from netscli.core.debug_log import DebugLog
from netscli.core.errors import CouldNotTest, NetscliError
from netscli.core.run import TICK_S, Run
from netscli.core.system.ownership import give_to_user, make_folder
from netscli.core.threads import Task
from netscli.integrations.netbox.openapi import TypeSchema, read_type_schemas
from netscli.integrations.rest import RestClient
from netscli.settings.integrations import NetBoxSettings

log = DebugLog(__name__)

MAX_SCHEMA_BYTES = 64 * 2**20
SCHEMA_TIMEOUT_S = 300  # A busy NetBox takes far longer over this than over any other request.
KEPT_FOR_S = 24 * 3600
FRESH_FOR_S = 60  # A digest this young is not fetched again to confirm a refusal.
_IDENTIFYING = ("netbox-version", "netbox-full-version", "plugins")


class Digest(Struct):
    installation: str
    fetched_at: float
    types: dict[str, TypeSchema]


class DigestCache:
    def __init__(self, rest: RestClient, settings: NetBoxSettings) -> None:
        self._rest = rest
        self._file = settings.cache_folder / f"netbox-{_hash(settings.endpoint.api_url)}.json"
        self._digest: Digest | None = None
        self._downloads: dict[str, Task[Digest]] = {}  # By installation.
        self._lock = threading.Lock()

    def get(self, status: dict[str, Any], run: Run, max_age_s: float) -> Digest:
        installation = _hash([__version__, *map(status.get, _IDENTIFYING)])

        def usable(digest: Digest | None) -> Digest | None:
            if digest and digest.installation == installation:
                return digest if 0 <= time.time() - digest.fetched_at <= max_age_s else None
            return None

        if digest := usable(self._digest):
            return digest
        with self._lock:
            if digest := usable(self._digest) or usable(self._load()):
                self._digest = digest
                return digest
            download = self._downloads.get(installation)
            if not download or download.wait(0):
                # It has a run of its own, so that the next call finds what this one gave up on.
                own_run = Run(run.policy, run.budget)
                download = Task(lambda: self._fetch(installation, own_run))
                self._downloads = {installation: download}
        run.progress(0, "waiting for NetBox's schema")
        while not download.wait(TICK_S):
            if run.stopped:
                later = "" if run.cancelled else " Its download goes on: try again in a minute."
                raise CouldNotTest(
                    f"{run.why_stopped} while NetBox was building its schema, so the call was "
                    f"not made.{later}"
                )
        return download.result()

    def _load(self) -> Digest | None:
        with suppress(OSError, ValueError, msgspec.DecodeError, RecursionError):
            return msgspec.json.decode(self._file.read_bytes(), type=Digest)
        return None

    def _fetch(self, installation: str, run: Run) -> Digest:
        # NetBox keeps its schema for a day by address, even when a plugin is added meanwhile.
        query = [("format", "json"), ("installation", installation)]
        try:
            schema = self._rest.download(
                ("schema", ""), run, query, max_bytes=MAX_SCHEMA_BYTES, timeout_s=SCHEMA_TIMEOUT_S
            )
            digest = Digest(installation, time.time(), read_type_schemas(schema))
        except NetscliError as error:
            raise CouldNotTest(
                f"Names cannot be checked without NetBox's schema, so the call was not made. "
                f"{error} If NetBox is slow, try again or raise NETBOX_TIMEOUT above "
                f"{SCHEMA_TIMEOUT_S}."
            ) from None
        self._digest = digest
        try:
            make_folder(self._file.parent)
            unfinished = self._file.with_suffix(f".{os.urandom(4).hex()}")
            unfinished.write_bytes(msgspec.json.encode(digest))
            give_to_user(unfinished)
            unfinished.replace(self._file)
        except OSError:  # The next process downloads the schema again.
            log.debug("Could not cache the schema in %s", self._file, exc_info=True)
        return digest


def _hash(value: object) -> str:
    return hashlib.sha256(msgspec.json.encode(value, order="sorted")).hexdigest()[:16]
