"""Reading from a stand-in: older releases, plugins, and faults that a real NetBox will not make."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.parse import urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from netscli import settings
from netscli.core.errors import CouldNotTest, InvalidInput
from netscli.integrations.netbox import field_validation
from netscli.integrations.netbox.filters import filter_query
from netscli.runtime import Runtime
from netscli.settings.integrations import read_integrations
from netscli.settings.values import Values
from tests.clients import InProcess
from tests.integrations.stand_in import StandIn

PAGE = {"count": 1, "next": None, "previous": None, "results": [{"id": 1}]}
BY_NAME = {"object_type": "dcim.site", "filters": {"name": "x"}}
NESTED = b'{"a":' + b"[" * 100_000


class Scripted:
    """A NetBox under the prefix /nb. `replies` holds (status, body) by path."""

    def __init__(self):
        self.status = {"netbox-version": "4.5.0", "plugins": {}}
        self.filters, self.replies, self.asked = ["q", "name"], {}, []

    def build_schema(self):
        """A test replaces this to make it slow."""

    def __call__(self, seen):
        self.asked.append(path := urlsplit(seen.path).path.removeprefix("/nb/api/").strip("/"))
        if path in self.replies:
            return self.replies[path]
        if path == "schema":
            self.build_schema()
            listing = {"get": {"parameters": [{"name": n, "in": "query"} for n in self.filters]}}
            paths = {f"/nb/api/{each}/": listing for each in ("dcim/sites", "dcim/racks")}
            odd = {"/nb/api/plugins/odd/things/": {"get": {"parameters": 3}}}
            return 200, {"paths": paths | odd, "components": {"schemas": {}}}
        return 200, self.status if path == "status" else PAGE


@pytest.fixture
def server(sealed, monkeypatch):
    with StandIn(scripted := Scripted()) as stand_in:
        monkeypatch.setenv("NETBOX_URL", f"{stand_in.url}/nb")
        monkeypatch.setenv("NETBOX_TOKEN", "0123456789abcdef")
        yield scripted


def in_a_new_process(**arguments):
    with closing(InProcess()) as client:
        return client.raw_call("netbox_get_objects", arguments)


@pytest.mark.parametrize(
    ("version", "name", "path"),
    [
        ("4.0.11", "core.objectchange", "extras/object-changes"),
        ("4.1.0", "extras.objectchange", "core/object-changes"),
        ("4.3.7", "core.objecttype", "extras/object-types"),
        ("4.4.0-Docker-3.4", " Core.ObjectType", "core/object-types"),
    ],
)
def test_a_type_that_moved_is_found_where_this_release_has_it(server, tools, version, name, path):
    server.status["netbox-version"] = version
    tools.call("netbox_get_objects", object_type=name)
    assert server.asked[-1] == path


def test_a_type_newer_than_the_server_is_called_that(server, tools):
    server.replies["dcim/mac-addresses"] = 404, b"<html>"
    assert "newer release" in tools.error("netbox_get_objects", object_type="dcim.macaddress")


@pytest.mark.parametrize(
    "name", ["ipaddress", "dcim.ip_address", "ipam/ip-addresses/", "ipam.ipadress"]
)
def test_a_wrong_type_gets_the_nearest_without_asking_netbox(server, tools, name):
    assert "Nearest: ipam.ipaddress" in tools.error("netbox_get_objects", object_type=name)
    assert server.asked == []


def test_plugin_types_are_found_on_our_own_address_and_cannot_break_core(
    server, tools, monkeypatch
):
    assert "ENABLE_PLUGIN_DISCOVERY" in str(in_a_new_process(object_type="dns.zone"))
    monkeypatch.setenv("ENABLE_PLUGIN_DISCOVERY", "true")
    server.replies["core/object-types"] = 403, {"detail": "No"}
    assert "could not be listed" in tools.error("netbox_get_objects", object_type="dns.zone")
    assert tools.call("netbox_get_objects", object_type="dcim.site")["count"] == 1
    zone = {"app_label": "dns", "model": "zone", "rest_api_endpoint": "/nb/api/plugins/dns/zones/"}
    server.replies["core/object-types"] = 200, PAGE | {"results": [zone, {"model": "x"}, 3]}
    tools.call("netbox_get_objects", object_type="dns.zone")
    assert server.asked[-1] == "plugins/dns/zones"
    assert "Nearest: dns.zone" in tools.error("netbox_get_objects", object_type="dns.zones")


def test_a_deeply_nested_cached_schema_is_fetched_again(server):
    in_a_new_process(**BY_NAME)
    (cached,) = read_integrations(Values()).netbox.cache_folder.glob("netbox-*.json")
    cached.write_bytes(NESTED)
    assert not in_a_new_process(**BY_NAME).get("isError")
    assert server.asked.count("schema") == 2


def test_a_schema_that_refers_to_itself_loses_only_that_type(server, tools):
    body = {"content": {"application/json": {"schema": {"$ref": "#/A"}}}}
    listing = {"get": {"parameters": [{"name": "name", "in": "query"}]}}
    paths = {"/api/a/": listing | {"post": {"requestBody": body}}, "/api/dcim/sites/": listing}
    schema = {"paths": paths, "components": {"schemas": {"A": {"$ref": "#/A"}}}}
    server.replies["schema"] = 200, schema
    assert tools.call("netbox_get_objects", **BY_NAME)["count"] == 1


@pytest.mark.parametrize(
    "reply", [(403, {"detail": "No"}), (200, b"<html>"), (200, {"paths": 1}), (200, NESTED)]
)
def test_without_a_schema_no_filter_is_sent(server, tools, reply):
    server.replies["schema"] = reply
    assert "cannot be checked" in tools.error("netbox_get_objects", **BY_NAME)
    assert "dcim/sites" not in server.asked


def test_without_a_view_of_custom_fields_none_is_sent(server, tools):
    server.replies["extras/custom-fields"] = 403, {"detail": "No"}
    refusal = tools.error("netbox_get_objects", object_type="dcim.site", filters={"cf_a": 1})
    assert "extras.customfield" in refusal
    assert "dcim/sites" not in server.asked


def test_racing_calls_and_later_processes_share_one_download(server, tools):
    assert tools.listing
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda _: tools.call("netbox_get_objects", **BY_NAME), range(6)))
    assert not in_a_new_process(**BY_NAME)["isError"]
    assert server.asked.count("schema") == 1


@pytest.mark.parametrize("change", [{"netbox-version": "4.5.1"}, {"plugins": {"dns": "1.0"}}])
def test_an_upgrade_or_a_plugin_ends_the_kept_schema(server, tools, change):
    tools.call("netbox_get_objects", **BY_NAME)
    server.status |= change
    server.filters = ["q"]
    assert "no filter 'name'" in tools.error("netbox_get_objects", **BY_NAME)


def test_an_older_schema_is_fetched_again_before_a_refusal(server, tools, monkeypatch):
    tools.call("netbox_get_objects", **BY_NAME)
    monkeypatch.setattr(field_validation, "FRESH_FOR_S", 0)
    time.sleep(0.02)
    server.filters.append("slug")
    tools.call("netbox_get_objects", object_type="dcim.site", filters={"slug": "x"})
    tools.error("netbox_get_objects", object_type="dcim.site", filters={"nope": "x"})
    assert server.asked.count("schema") == 3


def test_a_damaged_cache_is_replaced(server, tools, tmp_path):
    tools.call("netbox_get_objects", **BY_NAME)
    (kept,) = (tmp_path / "cache").rglob("netbox-*")
    kept.write_bytes(kept.read_bytes()[:40])
    assert not in_a_new_process(**BY_NAME)["isError"]
    assert server.asked.count("schema") == 2


@pytest.mark.parametrize("reply", [(403, {"detail": "No"}), (200, {"detail": "Odd"}), (200, b"")])
def test_a_failed_search_is_an_error_and_never_an_empty_list(server, tools, reply):
    server.replies["dcim/racks"] = reply
    arguments = {"query": "x", "object_types": ["dcim.site", "dcim.rack"]}
    assert "search of dcim.rack failed" in tools.error("netbox_search_objects", **arguments)


@pytest.mark.parametrize("filters", ["name=x", "[1]", '{"name": ', 3, ["name"]])
def test_filters_that_are_no_object_are_refused(server, tools, filters):
    refusal = tools.error("netbox_get_objects", object_type="dcim.site", filters=filters)
    assert "Give a JSON object" in refusal


SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text(" a\t1", max_size=3)
NAMES = st.sampled_from(["id", "q", "up", "limit", "id__in", ""])


@given(st.dictionaries(NAMES, st.recursive(SCALARS, st.lists, max_leaves=3), max_size=2))
def test_each_filter_is_either_sent_with_a_value_or_refused(filters):
    try:
        query = filter_query(filters, {"id": "many", "q": "one", "up": "boolean"}, "dcim.site")
    except InvalidInput:
        return
    assert {name for name, _ in query} == set(filters) <= {"id", "q", "up"}
    assert all(text.strip() for _, text in query)
    assert all(text in ("true", "false") for name, text in query if name == "up")


@pytest.mark.slow
def test_the_schema_may_take_longer_than_other_requests(server, tools, monkeypatch):
    monkeypatch.setenv("NETBOX_TIMEOUT", "1")
    server.build_schema = lambda: time.sleep(1.3)
    assert tools.call("netbox_get_objects", **BY_NAME)["count"] == 1


@pytest.mark.slow
def test_the_schemas_download_outlives_a_call_that_gave_up_on_it(server):
    built = threading.Event()
    server.build_schema = lambda: built.wait(20)
    runtime = Runtime.for_person(settings.load(), read_integrations(Values()))
    runtime.netbox.version(runtime.new_run())
    for _ in range(2):
        with pytest.raises(CouldNotTest, match="download goes on"):
            runtime.netbox.digest(runtime.new_run(0.6), 60)
    built.set()
    assert "dcim/sites" in runtime.netbox.digest(runtime.new_run(), 60).types
    assert server.asked.count("schema") == 1
