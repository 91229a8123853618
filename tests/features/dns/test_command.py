"""`dns` and `reverse`, as a person or a script meets them."""

import pytest


@pytest.mark.slow
def test_dns_and_reverse(lab, netscli):
    assert netscli("dns www --record a").out.splitlines()[1].split()[1::2] == [
        "CNAME",
        "web.office.test",
    ]
    assert netscli(f"reverse {lab.web.ip}").out == "web.office.test\n"
    assert netscli("reverse 192.168.50.99 --json").json is None
    assert "NXDOMAIN" in netscli("dns nope.office.test.", status=1).err
    assert "no reply" in netscli("reverse 10.0.0.1 --server nas --timeout 20", status=1).err


@pytest.mark.slow
def test_several_names_are_all_tried_and_one_failure_fails_the_command(lab, netscli):
    done = netscli(f"dns web -t a nope +short nas -x {lab.web.ip}", status=1)
    assert done.out.split() == [lab.web.ip, lab.walled.ip, "web.office.test."]
    assert "No A record for nope: NXDOMAIN" in done.err


@pytest.mark.slow
def test_csv_keeps_its_first_columns(lab, netscli):
    released = "record_type,value,name,ttl_seconds,resolver_source,server,"
    assert netscli("dns web A --csv").out.startswith(released)
