"""Files that a user or this program wrote, and what a user or an MCP client types."""

import json
from contextlib import suppress
from functools import cache
from types import SimpleNamespace
from unittest.mock import patch

import msgspec

from netscli import settings
from netscli.core import mac_address, ports, targets
from netscli.core.capture.follow.selection import parse_selection
from netscli.core.errors import InvalidInput
from netscli.core.protocols.url import parse_url
from netscli.core.system import proxy
from netscli.core.target_files import read_targets
from netscli.core.text import read_saved_text
from netscli.features.diagnose.destination import parse_destination
from netscli.features.facts import store
from netscli.features.facts.run import _read_devices
from netscli.features.notify import saved_state
from netscli.features.sync.observed import observe
from netscli.inventory.since import parse_since
from netscli.mcp import jsonrpc
from netscli.mcp.http import access, headers
from netscli.mcp.server import Server
from netscli.mcp.session import Session
from netscli.runtime import Runtime
from netscli.settings.integrations import read_integrations
from netscli.settings.serving import Serving, read_serving
from netscli.settings.values import Values
from tests.fuzz.target import new_run, saved, text
from tests.mcp.conversation import (
    APPS,
    MODERN,
    MODERN_META,
    TASKS,
    cancellation,
    declaring,
    request,
)

WORDS = {
    targets.parse_target: ("10.0.0.1-9", "fe80::1%lan0/64", "fd00::1-ff", "bücher.test:80"),
    (lambda word: targets.each_target([word])): ("10.0.1,3.1-9 a", "10.0.0.0 mask 255.0.0.0"),
    ports.parse_ports: ("22,80-90;https",),
    (lambda word: ports.ports_by_protocol(word, "tcp")): ("T:22,U:53-54",),
    mac_address.parse_mac: ("02:0:5e:10:00:01", "0200.5e10.0001"),
    parse_url: ("https://u:p@[fd00::1]:8443/a?b#c",),
    parse_destination: ("postgresql://u@db:5432/a?sslmode=require", "a:53/udp", "wss://a/b"),
    parse_selection: ("tcp.stream eq 1", "[fd00::1]:443,10.0.0.1.80"),
    parse_since: ("1.5h 30m ago", "2026-03-01T09:00+01:00"),
    (lambda word: proxy.parse_proxy("all_proxy", word)): ("socks5://u:p@proxy:1080",),
}


def typed_word(data):
    return list(WORDS)[int.from_bytes(data[:1]) % len(WORDS)](text(data[1:]))


def typed_word_seeds():
    examples = enumerate(WORDS.values())
    return [bytes([number]) + word.encode() for number, words in examples for word in words]


def target_file(data):
    """The first byte chooses the flags."""
    choice = int.from_bytes(data[:1]) % 4
    content = read_saved_text(saved(data[1:]), errors="replace")
    return read_targets(content, "f", (None, None, "ip", "2")[choice], like_nmap=choice == 1)


def target_file_seeds():
    return [
        b"010.0.0.1 # a\nweb.test\n10.0.1.0 255.255.255.0\nfd00::1-9\n",
        b"110.0.1,2.* web\n",
        b'0Name,IP address,Mask\n"a, b",10.0.0.1,24\ntotal,,\n',
        b"2" + "host;ip\na;10.0.0.1\n".encode("utf-16"),
        b"3a\t10.0.0.1\n",
        b'0{"hosts": [{"ip": "10.0.0.1"}, {"addresses": ["fd00::1"]}]}\n["web"]',
        b"0record_type,value\nA,10.0.0.1\n",
    ]


def env_file(data):
    values = Values(env_file=saved(data))
    return settings.read(values), read_integrations(values), read_serving(values)


def env_file_seeds():
    return [
        b"# a\nexport NETSCLI_MAX_PORTS=100 # b\nNETSCLI_MCP_DENY_TARGETS='10.0.0.0/8,\na.test'\n",
        b'NETSCLI_CAPTURE_DIR="~/a"\nNETSCLI_INTERNET_CHECK_URL=http://a.test:81/\n',
        b"NETBOX_URL=https://a.test/api\nNETBOX_TOKEN=a\nNETBOX_CA_BUNDLE=%s\n" % __file__.encode(),
        b"NETSCLI_SNMP_HOSTS=10.0.0.1:161,a.test\nNETSCLI_SNMP_COMMUNITY=a\n",
        b"NETOPS_USERNAME=a\nNETOPS_PASSWORD=b\nNETBIRD_API_TOKEN=c\n",
        b"TRANSPORT=http\nMCP_ALLOWED_HOSTS=a:81\nMCP_ALLOWED_ORIGINS=https://[::1]:81\n",
    ]


def facts_file(data):
    given = SimpleNamespace(facts=saved(data), facts_id=None, facts_data=None)
    return observe(store.given_facts(given, SimpleNamespace(run=new_run())), new_run()).devices


def facts_seeds():
    interface = {"is_enabled": True, "mac_address": "02:00:00:00:00:01", "mtu": 1500, "speed": 1e3}
    instance = {"state": {"route_distinguisher": "1:1"}, "interfaces": {"interface": {"Gi1": {}}}}
    device = {
        "host": "10.0.0.1",
        "facts": {"fqdn": "sw1.test", "vendor": "Cisco", "model": "C9300", "serial_number": "A1"},
        "interfaces": {"GigabitEthernet1": interface | {"description": "uplink"}},
        "interfaces_ip": {"Gi1": {"ipv4": {"10.0.0.1": {"prefix_length": 24}}}},
        "vlans": {"7": {"name": "office"}},
        "network_instances": {"blue": instance | {"type": "L3VRF"}},
    }
    return [json.dumps({"devices": {"sw1": device}}).encode()]


def devices_file(data):
    return _read_devices(str(saved(data)), new_run())


def devices_seeds():
    return [b'[{"host": "sw1", "Port": "22", "device-type": "cisco_ios"}]']


def stored_state(data):
    """What an earlier run left: held notifications, and collected facts."""
    path = saved(data, f"facts-{'0' * 24}.json")
    saved_state.load(path, new_run())
    return store.load(path.stem, path.parent)


def stored_state_seeds():
    return [msgspec.json.encode(saved_state.SavedState(undelivered={"a": []})), *facts_seeds()]


@cache
def _server():
    return Server(Runtime.for_assistant(settings.load(env_file=saved(b"", "empty.env"))))


def json_rpc(data):
    """A session answers a bug with INTERNAL_ERROR. No tool is run: its arguments are only read."""
    server, replies = _server(), []

    def only_read(tool, arguments, *_):
        try:
            tool.read(arguments)
        except InvalidInput as error:
            msgspec.json.encode(str(error))
        return {}

    session = Session(server)
    opening = request("initialize", {"protocolVersion": "2025-03-26"})
    session.exchange(opening, lambda _: None)
    with (
        patch.object(server, "call", only_read),
        patch.object(server, "places", SimpleNamespace(acquire=lambda **_: True, release=bool)),
        patch.object(server.workers, "submit", lambda work: work()),
        patch("netscli.mcp.session.user_message", side_effect=_raise),
    ):
        session.receive(data, replies.append)
    msgspec.json.encode(replies)
    with suppress(jsonrpc.RpcError):
        headers.check_modern(jsonrpc.decode(data), {headers.VERSION_HEADER: MODERN})
    return True


def _raise(error):
    raise error


def json_rpc_seeds():
    def call(name, **arguments):
        meta = MODERN_META | {"progressToken": 1}
        return request("tools/call", {"name": name, "arguments": arguments, "_meta": meta})

    opening = {"protocolVersion": "2025-11-25", "capabilities": {"extensions": APPS}}
    sent = [
        request("initialize", opening),
        [request("ping"), cancellation(1)],
        request("server/discover", {"_meta": declaring(APPS | TASKS)}),
        request("tasks/get", {"taskId": "a", "_meta": declaring(TASKS)}),
        request("resources/read", {"uri": "ui://a", "_meta": declaring(APPS)}),
        *(request("prompts/get", {"name": p.name, "arguments": {}}) for p in _server().prompts),
        call("scan_ports", host="web", ports=[22, "80-90"], timeout="500"),
        call("dns_lookup", host="web", type="mx"),
    ]
    return [json.dumps(message).encode() for message in sent]


def http_headers(data):
    value = data.decode("latin-1")
    serving = Serving(
        over_http=True, log_level=None, allowed_hosts=("a:81",), allowed_origins=("https://a",)
    )
    return (
        access.host_is_allowed(value, "10.0.0.1", serving)
        | access.origin_is_allowed(value, "a", serving)
        | access.token_matches(value, "a")
        | (headers._decoded(value) == "a")
    )


def http_header_seeds():
    return [b"a:81", b"[::1]:8000", b"https://a:443", b"Bearer a", b"=?base64?YQ==?="]
