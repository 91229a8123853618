"""Collected facts wait on disk under an id, so that nobody need repeat them."""

import os
import re
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from netscli.capability.inputs import read_text
from netscli.core.errors import InvalidInput
from netscli.core.system.ownership import give_to_user, make_folder
from netscli.core.text import quoted
from netscli.features.facts.spec import FactsArgs
from netscli.integrations.devices.results import FactsCollection
from netscli.integrations.facts import SiteFacts, read_facts
from netscli.runtime import Call

KEPT_FOR_H = 24


def save(collected: Any, folder: Path) -> str:
    make_folder(folder)
    for path in folder.glob("facts-*.json"):
        with suppress(FileNotFoundError):  # Another process may tidy up too.
            if _is_expired(path):
                path.unlink()
    facts_id = f"facts-{os.urandom(12).hex()}"
    path = folder / f"{facts_id}.json"
    path.write_bytes(msgspec.json.encode(collected))
    give_to_user(path)
    return facts_id


def load(facts_id: str, folder: Path) -> dict[str, Any]:
    path = folder / f"{facts_id.strip()}.json"
    with suppress(FileNotFoundError, ValueError, msgspec.DecodeError, RecursionError):
        if re.fullmatch(r"facts-[0-9a-f]{24}", facts_id.strip()) and not _is_expired(path):
            return msgspec.json.decode(path.read_bytes(), type=dict[str, Any])
    raise InvalidInput(
        f"There are no facts {quoted(facts_id)}. They are kept for {KEPT_FOR_H} hours. "
        "Collect them again."
    )


def given_facts(args: FactsArgs, call: Call) -> SiteFacts:
    if sum(given is not None for given in (args.facts, args.facts_id, args.facts_data)) != 1:
        raise InvalidInput("Give either facts_id, from collect_facts, or facts_data.")
    if args.facts_id is not None:
        data = load(args.facts_id, call.runtime.settings.facts_folder)
    elif isinstance(args.facts, str | Path):
        data = _from_id_or_file(str(args.facts), call)
    elif isinstance(args.facts, FactsCollection):
        data = msgspec.to_builtins(args.facts)
    else:
        data = args.facts or args.facts_data or {}
    if data.get("summarised"):
        raise InvalidInput("Those facts are only a summary. Give their facts_id.")
    return read_facts(data)


def _from_id_or_file(name: str, call: Call) -> dict[str, Any]:
    if name.startswith("facts-") and not os.path.lexists(name):
        return load(name, call.runtime.settings.facts_folder)
    try:
        return msgspec.json.decode(read_text(name, call.run), type=dict[str, Any])
    except (msgspec.DecodeError, RecursionError) as error:
        raise InvalidInput(f"{name} is not a JSON object of facts: {error}.") from None


def _is_expired(path: Path) -> bool:
    return time.time() - path.stat().st_mtime > KEPT_FOR_H * 3600
