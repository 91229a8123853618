"""Replies that once broke what reads NetBox, Nautobot or NetBird."""

import json

import pytest

from netscli.core.errors import CouldNotTest, InvalidInput
from netscli.integrations.rest import OutcomeUnknown
from tests.fuzz import apis
from tests.fuzz.api_replies import NAUTOBOT_RECORDS, NETBOX_RECORDS, TOOLS, link

pytestmark = pytest.mark.usefixtures("sealed")
UNKNOWN_FORM = "reply is not in the form that we know"
READERS = {
    "netbox": (apis.netbox_records, NETBOX_RECORDS),
    "nautobot": (apis.nautobot_records, NAUTOBOT_RECORDS),
    "tool": (apis.tool_replies, TOOLS),
}


def asked(system, call, path, **changed):
    """Makes the call, with these fields changed in the first row at that path, or in its reply."""
    read, seeds = READERS[system]
    replies = json.loads(json.dumps(next(paths for name, paths in seeds if name == call)))
    replies[path].get("results", [replies[path]])[0].update(changed)
    return json.loads(read(json.dumps({"call": call} | replies).encode()))


@pytest.mark.parametrize(
    ("system", "call", "path", "changed"),
    [
        ("netbox", "search", "dcim/devices", {"status": "active"}),
        ("netbox", "search", "dcim/devices", {"site": {"name": 7}}),
        ("netbox", "sync", "dcim/device-types", {"part_number": None}),
        ("netbox", "drift", "ipam/ip-addresses", {"status": {"value": []}}),
        ("netbox", "range", "dcim/devices", {"site": {"name": 7}}),
        ("netbox", "purge", "ipam/prefixes", {"prefix": "a"}),
        ("nautobot", "sync", "ipam/vrf-device-assignments", {"vrf": 7}),
        ("nautobot", "drift", "dcim/locations", {"name": "Leeds", "location_type": "k"}),
        ("tool", "dry run", "core/jobs", {"status": None}),
    ],
)
def test_a_field_of_another_type_is_an_error_of_ours(system, call, path, changed):
    with pytest.raises(CouldNotTest, match=UNKNOWN_FORM):
        asked(system, call, path, **changed)


def test_a_count_must_be_a_number():
    replies = {"call": "status", "status": {"netbox-version": "4.7"}, "dcim/sites": {"count": "a"}}
    with pytest.raises(CouldNotTest, match=UNKNOWN_FORM):
        apis.netbox_records(json.dumps(replies).encode())


def test_an_unreadable_answer_to_a_write_does_not_say_that_it_failed():
    with pytest.raises(OutcomeUnknown, match=UNKNOWN_FORM):
        asked("tool", "policy", "POST policies", rules=[7])


def test_json_that_decodes_may_still_be_too_deep_to_read():
    assert asked("tool", "plugin", "plugins/a/1", a=json.loads("[" * 99 + "]" * 99))["id"] == 1
    with pytest.raises(CouldNotTest, match="did not answer with JSON"):
        asked("tool", "plugin", "plugins/a/1", a=json.loads("[" * 600 + "]" * 600))


def test_only_the_query_of_a_next_link_need_make_sense():
    pages = iter([b'{"results": [1], "next": "http://[?offset=1"}', b'{"results": [2]}'])
    with apis.served(lambda *_: (200, next(pages), [])) as call:
        assert list(call.runtime.nautobot.rows(["a"], call.run)) == [1, 2]


def test_a_very_long_next_link_is_not_parsed():
    page = b'{"results": [], "next": "?%s"}' % (b"a=b&" * 20_000)
    with apis.served(lambda *_: (200, page, [])) as call, pytest.raises(CouldNotTest, match="link"):
        list(call.runtime.nautobot.rows(["a"], call.run))


def test_an_id_too_long_for_an_address_is_refused():
    with apis.served(None) as call, pytest.raises(InvalidInput, match="too long"):
        call.runtime.nautobot.write("DELETE", ["a" * 70_000], call.run)


def test_a_purge_names_an_interface_that_is_its_own_device():
    result = asked("netbox", "purge", "dcim/interfaces", device=link("dcim/interfaces", 1))
    assert result["value"]["counts"]["devices"] == 1
