"""The events that fill the table."""

import netscli
from netscli.core.events import HostAnswered, HostsDescribed


def test_each_host_is_told_of_once_and_before_the_result(lab):
    events = []
    hosts = netscli.discover(["192.168.50.10-20", "10.60.0.10"], on_event=events.append).value
    *answers, described = (e for e in events if isinstance(e, HostAnswered | HostsDescribed))
    assert sorted((answer.ip, answer.mac) for answer in answers) == [
        ("10.60.0.10", None),
        ("192.168.50.10", "B8:27:EB:50:00:10"),
        ("192.168.50.20", "00:03:93:50:00:20"),
    ]
    assert described == HostsDescribed(hosts)


def test_a_watch_keeps_them_out_of_its_own_events(lab):
    events = []
    netscli.watch("192.168.50.10", count=1, on_event=events.append)
    assert {type(event).__name__ for event in events} - {"Progress"} == {"RoundFinished"}
