"""The replies of NetBox, Nautobot and NetBird, through a transport that opens no socket.

An input is a JSON object. `call` names what to ask, and each other key is a path with its reply.
A key such as `POST dcim/sites 400` is for one method, and may end in a status.
"""

import json
from contextlib import contextmanager, suppress
from functools import partial
from ipaddress import ip_address
from types import SimpleNamespace
from unittest.mock import patch

import httpx2
import msgspec
from cryptography.fernet import Fernet

from netscli.core.errors import NetscliError
from netscli.core.run import Run
from netscli.core.system import interfaces
from netscli.core.targets import parse_target
from netscli.features.drift import addresses, scope, subnet
from netscli.features.drift.run import detect_drift
from netscli.features.drift.spec import DriftArgs
from netscli.features.purge.run import purge
from netscli.features.purge.spec import PurgeArgs
from netscli.features.records import run as records
from netscli.features.records.spec import SearchArgs, StatusArgs
from netscli.features.sync import nautobot
from netscli.features.sync.run import sync
from netscli.features.sync.spec import SyncArgs
from netscli.integrations import rest
from netscli.integrations.netbird import peer_diagnosis, requests
from netscli.integrations.netbird.routes import ROUTES
from netscli.integrations.netbox import reading, schema_cache, validator, writes
from netscli.runtime import Call, Runtime
from netscli.settings.endpoint import Endpoint
from netscli.settings.integrations import (
    DEFAULT_SCRIPT,
    Integrations,
    NautobotSettings,
    NetBoxSettings,
)
from netscli.settings.netbird import NetBirdSettings
from tests.fuzz import api_replies
from tests.fuzz.files import facts_seeds
from tests.fuzz.target import joined, messages, new_run, saved

ENDPOINT = Endpoint(name="It", prefix="IT", api_url="http://api.test/api", token="id.a-long-secret")
KEY, NONCE = Fernet.generate_key(), "0" * 32
MOST_WAITS = 8
FACTS = json.loads(facts_seeds()[0])


class AtOnce:
    """Stands for a `Task`. Threads would take most of the time, and blur the coverage."""

    def __init__(self, function):
        self.result = function

    def wait(self, _=None):
        return True


@contextmanager
def served(answer):
    """Gives a call to systems whose every reply is `answer(method, path)`."""
    waits = iter(range(MOST_WAITS))

    def respond(request):
        status, body, headers = answer(request.method, request.url.path[5:].strip("/"))
        return httpx2.Response(status, headers=headers, stream=httpx2.ByteStream(body))

    def sleep(run, _):
        if next(waits, None) is None:  # As a deadline would.
            run.cancel()

    cache = saved(b"", "no-folder")  # So each input's schema is read afresh.
    systems = Integrations(
        netbox=NetBoxSettings(
            endpoint=ENDPOINT,
            read_only=False,
            plugin_discovery=True,
            dry_run_script=DEFAULT_SCRIPT,
            dry_run_timeout_s=45,
            cache_folder=cache,
        ),
        nautobot=NautobotSettings(endpoint=ENDPOINT, read_only=False),
        netbird=NetBirdSettings(
            endpoint=msgspec.structs.replace(ENDPOINT, name="NetBird"),
            read_only=False,
            enabled=frozenset(),
            allow_account_delete=False,
        ),
    )
    client = partial(httpx2.Client, transport=httpx2.MockTransport(respond))
    with (
        patch.object(httpx2, "Client", client),
        patch.object(rest, "Task", AtOnce),
        patch.object(schema_cache, "Task", AtOnce),
        patch.object(Run, "sleep", sleep),
    ):
        run = new_run()
        yield Call(run, Runtime(None, run.policy, systems))


def http_reply(data):
    """Two bytes of status, then a Retry-After, a Location and a body."""
    retry_after, location, body, *_ = [*messages(data[2:]), b"", b""]
    headers = [(b"retry-after", retry_after), (b"location", location)]
    with served(lambda *_: (int.from_bytes(data[:2]) % 1000, body, headers)) as call:
        client, path = call.runtime.nautobot, ("dcim", "devices", "")
        with suppress(NetscliError):
            client.write("POST", path, new_run())
        try:
            return list(client.rows(path, call.run))
        except NetscliError as error:
            return str(error).encode()


def http_reply_seeds():
    replies = [
        (200, b'{"results": [{"id": 1}], "next": "http://[fd00::1]:81/a?offset=1&b=%20"}'),
        (302, b"<html>"),
        (400, b'{"exclude_m2m": ["Unknown filter"], "nautobot-version": "2.3.1"}'),
        (403, b'{"detail": "id.a-long-secret is wrong."}'),
        (429, b'{"message": "slow down", "code": 429}'),
    ]
    return [code.to_bytes(2) + joined(b"2", b"https://a/b?c", body) for code, body in replies]


def _asked(calls, data):
    try:
        given = msgspec.json.decode(data, type=dict[str, msgspec.Raw])
        ask = calls[json.loads(bytes(given.pop("call")))]
    except (ValueError, msgspec.DecodeError, RecursionError, KeyError, TypeError):
        return None
    replies = {}
    for key, body in given.items():
        has_status = key[-3:].isascii() and key[-3:].isdecimal()
        replies[key[:-4] if has_status else key] = int(key[-3:]) if has_status else 200, bytes(body)

    def answer(method, path):
        if path == "core/jobs" and "verdict" in replies:
            return 200, _with_verdict(replies.get(path, (0, b""))[1], replies["verdict"][1]), []
        unlisted = b'{"count":0,"next":null,"results":[]}' if method == "GET" else b'{"id":9}'
        listed = replies.get(f"{method} {path}") or (method == "GET" and replies.get(path))
        return *(listed or (200, unlisted)), []

    with served(answer) as call:
        return msgspec.json.encode(ask(call))


def _with_verdict(jobs, verdict):
    output = json.dumps({"nonce": NONCE, "verdict": Fernet(KEY).encrypt(verdict).decode()})
    return jobs.replace(b'"OUTPUT"', json.dumps(output).encode())


def _seeds(replies):
    return [json.dumps({"call": name} | paths).encode() for name, paths in replies]


def _in_range(backend, call):
    """`drift` for a subnet, less its scan."""
    everywhere = addresses.read(
        backend, call.runtime.rest(backend), parse_target("10.0.0.0/24"), call.run
    )
    chosen = scope.chosen(everywhere, "Leeds", None, "VRF", call.run)
    return list(subnet.findings([], chosen, everywhere, lambda _: (True, None), call.run))


def _by_graphql(call):
    with patch.object(nautobot, "FEWEST_FOR_GRAPHQL", 1):
        return sync(SyncArgs(facts=FACTS, site_name="Leeds", backend="nautobot"), call)


def _record_calls(backend):
    site = {"site_name": "Leeds", "backend": backend}
    conditions = {"name": "sw", "site": "leeds", "role": "switch", "address": "10.0.0.1"}
    return {
        "status": partial(records.status, StatusArgs(backend=backend)),
        "search": partial(records.search_devices, SearchArgs(backend=backend, **conditions)),
        "sync": partial(sync, SyncArgs(facts=FACTS, dry_run=False, bulk=False, **site)),
        "drift": partial(detect_drift, DriftArgs(facts=FACTS, **site)),
        "range": partial(_in_range, backend),
        "purge": partial(purge, PurgeArgs(dry_run=False, **site)),
    }


netbox_records = partial(_asked, _record_calls("netbox"))
nautobot_records = partial(_asked, _record_calls("nautobot") | {"graphql": _by_graphql})
netbox_record_seeds = partial(_seeds, api_replies.NETBOX_RECORDS)
nautobot_record_seeds = partial(_seeds, api_replies.NAUTOBOT_RECORDS)


def _list(call):
    options = reading.ListOptions(fields=["name"])
    return reading.get_objects(call.runtime.netbox, "dcim.site", {"cf_a": "b"}, options, call.run)


def _update(call, *, dry_run):
    site = {"object_type": "dcim.site", "object_id": 1, "dry_run": dry_run}
    with (
        patch.object(Fernet, "generate_key", lambda: KEY),
        patch("secrets.token_hex", lambda _: NONCE),
    ):
        return writes.write(call.runtime.netbox, "update", call.run, **site)


def _peer(call):
    adapter = SimpleNamespace(addresses=[SimpleNamespace(ip=ip_address("100.64.0.1"))])
    with patch.object(interfaces, "adapters", lambda: [adapter]):
        client = call.runtime.netbird
        return peer_diagnosis.findings("b", 22, client, call.run, may_read_policies=True)


def _policy(call):
    rule = {"name": "a", "enabled": True, "action": "accept", "bidirectional": True}
    rule |= {"protocol": "all", "sources": ["g"], "destinations": ["g"]}
    given = {"body": {"name": "a", "enabled": True, "rules": [rule]}}
    return requests.send(ROUTES["create_policy"], given, call.runtime.netbird, call.run)


tool_replies = partial(
    _asked,
    {
        "list": _list,
        "plugin": lambda call: reading.get_object(call.runtime.netbox, "a.b", 1, [], 0, call.run),
        "update": partial(_update, dry_run=False),
        "dry run": partial(_update, dry_run=True),
        "install": lambda call: validator.install(call.runtime.netbox, call.run),
        "peer": _peer,
        "policy": _policy,
    },
)
tool_reply_seeds = partial(_seeds, api_replies.TOOLS)
