"""The history as a user meets it: through the commands and the tools."""

import pytest

RANGE = "192.168.50.56-63"


def test_an_empty_history_is_not_passed_off_as_a_quiet_network(tools):
    for tool in ("network_changes", "list_devices"):
        assert "No scan has been recorded" in tools.call(tool)["warnings"][0]


@pytest.mark.slow
def test_the_commands_and_the_tools_share_one_history(lab, device, spare, tools, netscli):
    netscli(f"discover {RANGE}")
    newcomer = lab.join(spare("newcomer"), 61)
    tools.call("discover_network", subnet=RANGE)
    labelled = tools.call("label_device", device=newcomer.mac.lower(), label="Lab \x1b[2Jbench")
    assert labelled["ip"] == newcomer.ip

    (change,) = tools.call("network_changes")["changes"]
    assert (change["kind"], change["ip"]) == ("new", newcomer.ip)
    assert netscli("changes --since 1h --json").json["changes"] == [change]
    assert netscli("changes --since all").out.endswith(" in the whole history\n")
    shown = netscli("changes").out + netscli("devices bench").out
    assert (shown.count("Lab .[2Jbench"), device.ip in shown) == (2, False)

    page = tools.call("list_devices", limit=1)
    assert ([row["ip"] for row in page["results"]], page["counts"]) == ([device.ip], {"devices": 2})
    assert page["notes"] == ["1 more; they start at offset 1."]
    assert netscli(f"label {newcomer.ip} '' --json").json.get("label") is None


def test_a_host_behind_a_refusing_router_is_not_gone(lab, tools):
    tools.call("discover_network", subnet=lab.far.ip)
    with lab.router.filter("reject with icmpx admin-prohibited", hook="forward"):
        for _ in range(2):
            assert tools.call("discover_network", subnet=lab.far.ip, timeout=100)["results"] == []
    assert tools.call("network_changes")["changes"] == []


def test_the_label_tool_returns_the_notes_and_removes_what_is_empty(tools):
    tools.call("scan_ports", host="127.0.0.1", ports=[9])

    def label(**arguments):
        result = tools.call("label_device", device="127.0.0.1", **arguments)
        return result.get("label"), result.get("device_notes")

    assert label(label="Me", notes="Under the desk") == ("Me", "Under the desk")
    assert label(label="") == (None, "Under the desk")
    assert label(label="Me", notes="") == ("Me", None)
