"""Several targets, one version of IP, and the flags that `why` shares with curl."""

import os
import random

import pytest

from netscli.core.address_rules import TargetList
from netscli.core.budget import Budget
from netscli.core.errors import InvalidInput, Refused, UsageError
from netscli.core.policy import Policy
from netscli.core.run import Run
from netscli.features.diagnose.client_options import ClientOptions, GivenAddresses, parse_resolve
from netscli.features.diagnose.diagnosis import diagnose
from netscli.features.diagnose.typed_targets import typed_targets
from tests.network.hosts import require
from tests.network.local_faults import tinyproxy
from tests.network.site import FAR_IP, FAR_IPV6, Authority


def new_run(**policy):
    return Run(Policy(**policy), Budget(256))


@pytest.mark.parametrize(
    ("words", "targets"),
    [
        (["nas", "22"], ["nas:22"]),
        (["nas 22,80", "router", "53/udp"], ["nas:22", "nas:80", "router:53/udp"]),
        (["fd50::10", "22", "me@nas", "22"], ["[fd50::10]:22", "nas:22"]),
        (["nas,router", "http://web/a,b"], ["nas", "router", "http://web/a,b"]),
        (["10.0.0.10,30"], ["10.0.0.10", "10.0.0.30"]),
        (["[fd50::10]:22"], ["[fd50::10]:22"]),
        (["router:53 / udp"], ["router:53 / udp"]),
    ],
)
def test_a_number_is_a_port_of_the_host_before_it(words, targets):
    assert typed_targets(words, new_run()) == targets


@pytest.mark.parametrize("words", [["22", "nas"], ["nas:80", "22"], ["http://nas", "22"]])
def test_a_port_needs_a_host_that_has_none(words):
    with pytest.raises(UsageError, match="must follow a host"):
        typed_targets(words, new_run())


def test_a_host_named_like_a_service_gets_a_warning():
    run = new_run()
    assert typed_targets(["nas", "ssh"], run) == ["nas", "ssh"]
    assert "write nas:ssh" in run.finish(None).warnings[0]


def test_resolve_is_read_as_curl_reads_it():
    given = GivenAddresses("wiki.test", 443, ("10.0.0.5", "fd00::5"))
    assert parse_resolve(" +Wiki.Test.:443:10.0.0.5,[fd00::5]") == given
    assert parse_resolve("*:https:fd00::5") == GivenAddresses("*", 443, ("fd00::5",))
    for wrong in ("wiki:10.0.0.5", "wiki:443:nas", "wiki:0:10.0.0.5", "wiki:443:10.0.0.5:80"):
        with pytest.raises(InvalidInput, match="NAME:PORT:ADDRESS"):
            parse_resolve(wrong)


def test_any_resolve_gives_addresses_or_an_explanation():
    chance, parts = (
        random.Random(19),
        ["a", "*", ":", ":80:", "10.0.0.5", "::1", ",", "[", "]", "%"],
    )
    for _ in range(1000):
        try:
            assert parse_resolve("".join(chance.choices(parts, k=chance.randrange(7)))).addresses
        except InvalidInput as error:
            assert "--resolve takes" in str(error)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "flags", "cause"),
    [
        ("new.test", "", "tls_untrusted"),
        ("new.test", "--cacert {ours}", "ok"),
        ("new.test", "--cacert {another}", "tls_untrusted"),
        ("other.test", "--cacert {ours}", "tls_name_mismatch"),
        ("other.test", "-k", "ok"),
    ],
)
def test_it_is_ok_when_curl_with_the_same_flags_works(site, netscli, tmp_path, name, flags, cause):
    require("curl")
    site.web(port=443, pem=site.authority.issue(site.server, "new.test"))
    (tmp_path / "another").mkdir()
    flags = flags.format(ours=site.authority.path, another=Authority(tmp_path / "another").path)
    if "another" not in flags:  # There, the file must take the place of what is trusted.
        del os.environ["SSL_CERT_FILE"]
    line = f"https://{name}/ --resolve {name}:443:{FAR_IP} {flags}"
    with site.client.entered():
        found = netscli(f"why {line} --json", status=int(cause != "ok")).json
    assert (found["cause"], found["ip"]) == (cause, FAR_IP)
    assert ("was not verified" in found["summary"]) == (flags == "-k")
    assert all(f"Host: {name}\r\n".encode() in request for request in site.requests)
    curl = site.client.run("sh", "-c", f"curl -so /dev/null {line}; echo $?")
    assert (curl.strip() == "0") == (cause == "ok")


@pytest.mark.slow
def test_an_unverified_certificate_is_mentioned_after_a_redirect_to_plain_http(site):
    pem, plain = site.authority.issue(site.server, "app.test", days_left=-1), site.web()
    url = site.web(port=443, pem=pem, status="302 Found", headers=f"Location: {plain}\r\n")
    with site.client.entered():
        found = diagnose(url, new_run(), ClientOptions(insecure=True)).value
    assert found.cause == "ok"
    assert "certificate of app.test was not verified" in found.summary


@pytest.mark.slow
def test_through_a_proxy_k_holds_and_resolve_does_not(site, netscli):
    url = site.web(port=443, pem=site.authority.issue(site.server, "other.test"))
    tinyproxy(site)
    with site.client.entered():
        done = netscli(f"why -k {url} --resolve app.test:443:10.70.2.99 --json")
    assert "certificate of app.test was not verified" in done.json["summary"]
    assert "10.70.2.99 was not used" in done.err


@pytest.mark.slow
def test_a_given_address_goes_through_the_policy(site):
    options = ClientOptions(resolve=[parse_resolve(f"new.test:80:{FAR_IP}")])
    with site.client.entered(), site.server.count("ip saddr 10.70.0.1") as probes:
        for denied in (FAR_IP, "new.test"):
            with pytest.raises(Refused, match="DENY_TARGETS"):
                diagnose("new.test:80", new_run(deny=TargetList.parse([denied])), options)
        assert probes.packets == 0


@pytest.mark.slow
def test_the_worst_of_several_verdicts_sets_the_status(lab, netscli):
    done = netscli(f"why web 80 81 --resolve web:8080:{lab.far.ip} --json", status=1)
    assert [(found["target"], found["cause"]) for found in done.json] == [
        ("web:80", "ok"),
        ("web:81", "port_closed"),
    ]
    assert f"{lab.far.ip} was not used" in done.err
    listed = f"web:ssh\n{lab.web.ipv6}\n".encode()
    shown = netscli("why -4 --targets-file -", typed=listed, status=3).out
    assert "web:22    ok" in shown
    assert "only IPv4 was asked for" in shown


@pytest.mark.slow
def test_a_name_is_judged_by_the_version_that_was_asked_for(site):
    site.dns(site.edge, site.gateway)
    assert site.why("dual.test", policy=Policy(ip_version=6)).ip == FAR_IPV6
    for name in ("wiki.test", "app.test"):  # In DNS, and in the hosts file.
        found = site.why(name, policy=Policy(ip_version=6))
        assert found.cause == "dns_no_such_name"
        assert found.summary == f"{name} has no IPv6 address, only {FAR_IP}."


@pytest.mark.slow
def test_with_n_a_failing_name_brings_no_reverse_question(site, netscli):
    site.dns(site.edge, site.gateway)
    with site.client.entered():
        for flag, asks in (("", True), ("-n", False)):
            assert ("PTR" in netscli(f"why {flag} nowhere --debug", status=1).err) == asks
