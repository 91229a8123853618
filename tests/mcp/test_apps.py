"""What the server tells a client that declares MCP Apps, and that it tells no other."""

import gzip
import json
import re
from base64 import b64decode
from contextlib import closing
from typing import get_args

import pytest

from netscli import settings
from netscli.capability.declaration import Page
from netscli.features.monitor.results import MonitorReport, Outage, SeriesSummary
from netscli.features.report import components
from netscli.inventory import database, samples
from netscli.inventory.rows import timestamp
from netscli.mcp.apps import page_data
from netscli.mcp.apps.monitored_period import period_of
from tests.inventory.stories import Story
from tests.mcp.conversation import (
    APPS,
    LEGACY,
    MODERN,
    MODERN_META,
    TASKS,
    Conversation,
    declaring,
    request,
)
from tests.mcp.http_server import HttpServer
from tests.mcp.http_wire import Wire

URIS = [f"ui://netscli/{page}" for page in get_args(Page)]
QUESTIONS = [
    ("tools/list", {}),
    ("resources/list", {}),
    ("resources/templates/list", {}),
    ("resources/read", {"uri": URIS[0]}),
    ("tools/call", {"name": "list_devices"}),
]


def remember(count):
    hosts = {f"10.0.{number // 250}.{number % 250 + 1}": None for number in range(count)}
    Story(settings.load().history_file).scan(hosts)


def drawn(result):
    return gzip.decompress(b64decode(result["_meta"]["netscli/page"]["html"])).decode()


@pytest.mark.parametrize("revision", [LEGACY[0], MODERN])
def test_each_page_that_a_tool_names_is_listed_and_loads_nothing(revision):
    client = Conversation(revision, APPS)
    opening = client.ask("server/discover") if revision == MODERN else client.opening
    assert opening["result"]["capabilities"]["extensions"] == APPS
    tools = client.ask("tools/list")["result"]["tools"]
    ui = {tool["name"]: tool.get("_meta", {}).get("ui", {}) for tool in tools}
    assert {name: meta["resourceUri"] for name, meta in ui.items() if "resourceUri" in meta} == {
        **dict.fromkeys(("discover_network", "sweep_network", "list_devices"), URIS[0]),
        "diagnose_connection": URIS[1],
        "monitor_network": URIS[2],
    }
    assert (ui["ping_host"], ui["label_device"]) == ({}, {"visibility": ["model"]})
    assert [page["uri"] for page in client.ask("resources/list")["result"]["resources"]] == URIS
    for uri in URIS:
        (page,) = client.ask("resources/read", {"uri": uri})["result"]["contents"]
        assert (page["uri"], page["mimeType"]) == (uri, "text/html;profile=mcp-app")
        assert page["text"].count("</script>") == 1
        assert not re.search(r"<link|\bsrc=|url\(|@import|fetch\(", page["text"])
    for uri in ("ui://netscli/../page.css", "", None, []):
        assert (
            "See resources/list" in client.ask("resources/read", {"uri": uri})["error"]["message"]
        )


def test_only_the_pages_of_listed_tools_are_offered(monkeypatch):
    monkeypatch.setenv("NETSCLI_TOOLSETS", "history")
    client = Conversation(MODERN, APPS)
    assert [page["uri"] for page in client.ask("resources/list")["result"]["resources"]] == URIS[:1]
    assert client.call("list_devices")["_meta"]["netscli/page"]["tools"] == ["list_devices"]


@pytest.mark.parametrize("declared", [None, [], {}, {"mimeTypes": ["text/uri-list"]}, "yes"])
def test_a_client_that_cannot_show_html_is_offered_nothing(declared):
    client = Conversation(LEGACY[-1], dict.fromkeys(APPS, declared))
    assert client.opening["result"]["capabilities"] == {"tools": {}, "prompts": {}}
    assert client.ask("resources/list")["result"] == {"resources": []}


def test_the_page_gets_the_rows_that_were_cut_and_the_model_nothing_more(monkeypatch):
    remember(300)
    monkeypatch.setattr(page_data, "MAX_DEVICES", 290)
    monkeypatch.setattr("os.urandom", bytes)  # For the same result_id.
    client = Conversation(LEGACY[-1], APPS)
    result = client.call("list_devices", limit=5000)
    assert result["structuredContent"]["returned"] < 290 == drawn(result).count('<tr id="device-')
    assert "first 290 of 300" in result.pop("_meta")["netscli/page"]["warning"]
    assert result == Conversation(LEGACY[-1], server=client.server).call("list_devices", limit=5000)


def test_a_result_stands_even_if_it_cannot_be_drawn(monkeypatch):
    remember(1)
    monkeypatch.setattr(components, "devices_html", None)
    result = Conversation(MODERN, APPS).call("list_devices")
    assert len(result["structuredContent"]["results"]) == 1
    assert "could not be drawn" in result["_meta"]["netscli/page"]["warning"]


def test_a_timeline_has_its_own_runs_samples_and_no_others(tmp_path):
    start, path = 1_800_000_000, tmp_path / "history.db"
    seconds = [-5, 0, 1, 7300, 7301, 7400]  # It slept for two hours.
    with database.writing(path) as db:
        probes = {(name, start + at): samples.SampleBucket(1) for name in "ab" for at in seconds}
        samples.write(db, probes, [])
    none = dict.fromkeys(("min_ms", "p50_ms", "p95_ms", "p99_ms", "max_ms"))
    outage = {"target": "a", "seconds": 1, "where": "path", "placed": False, "summary": "Down."}
    report = MonitorReport(
        start=timestamp(start),
        seconds=7302,
        interval_s=1,
        summary="",
        outages=[Outage(start=timestamp(start + 1), diagnosis="`why` was not run.", **outage)],
        series=[SeriesSummary(name="a", kind="target", sent=4, lost=0, loss_pct=0, **none)],
        **{name: [] for name in ("latency_spikes", "route_changes", "gaps", "roams")},
    )
    period = period_of(report, path)
    sent = {number * period.step_s: bucket.sent for number, bucket in period.series["a"].items()}
    assert (list(period.series), sent) == (["a"], {0: 2, 7293: 2})
    assert period.marks == [samples.Mark("outage", start + 1, "a", 1, "unknown", "Down.")]
    assert period_of(report, None).marks == period.marks


@pytest.mark.slow
def test_other_clients_get_the_same_bytes_whoever_shares_their_server(sealed):
    remember(2)
    with HttpServer(PYTHONPROFILEIMPORTTIME="1") as server, closing(Wire(server)) as wire:

        def transcript(extensions):
            capabilities = {"extensions": extensions} if extensions else {}
            params = {"protocolVersion": LEGACY[-1], "capabilities": capabilities}
            opening = wire.post(request("initialize", params)).getresponse()
            session = {"Mcp-Session-Id": opening.headers["Mcp-Session-Id"]}
            meta = {"_meta": declaring(extensions)} if extensions else {}
            sent = [wire.post(request(*question), session) for question in QUESTIONS]
            modern = [("server/discover", {}), *QUESTIONS]
            sent += [wire.modern(method, params | meta) for method, params in modern]
            return [opening.read(), *(connection.getresponse().read() for connection in sent)]

        alone = transcript(None)
        assert not re.search(r"netscli\.mcp\.(apps|tasks)|jinja2", server.stderr)
        assert "10.0.0.2" in drawn(json.loads(transcript(APPS | TASKS)[-1])["result"])
        assert transcript(None) == alone
    assert not re.search(rb'"ui"|netscli/page|"extensions"|"resources":{', b"".join(alone))


@pytest.mark.slow
def test_on_stdio_a_declaration_counts_only_for_its_own_request(serve):
    remember(2)
    server = serve(PYTHONPROFILEIMPORTTIME="1")

    def transcript(*metas):
        asked = [(method, params | meta) for meta in metas for method, params in QUESTIONS]
        return json.dumps([server.ask(*question) | {"id": 0} for question in asked])

    alone = transcript({}, {"_meta": MODERN_META})
    assert not re.search(r"netscli\.mcp\.(apps|tasks)|jinja2", server.stderr)
    assert "netscli/page" in transcript({"_meta": declaring(APPS | TASKS)})
    assert transcript({}, {"_meta": MODERN_META}) == alone
    assert not re.search(r'"ui"|netscli/page', alone)
