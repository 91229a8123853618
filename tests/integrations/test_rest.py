import logging
import re
import ssl
import threading
from textwrap import indent

import pytest

from netscli.core.budget import Budget
from netscli.core.errors import CouldNotTest, InvalidInput
from netscli.core.policy import Policy
from netscli.core.run import Run
from netscli.integrations import rest
from netscli.integrations.rest import ApiError, NotSent, OutcomeUnknown, RestClient
from netscli.settings.integrations import read_integrations
from netscli.settings.values import Values
from tests.integrations.stand_in import StandIn
from tests.network import daemons

TOKEN = "nbt_identifier.thesecrethalf"
SITES = ("dcim", "sites", "")


def endpoint(url, **more):
    flags = {"NETBOX_URL": url, "NETBOX_TOKEN": TOKEN, **more}
    return read_integrations(Values(flags)).netbox.endpoint


def client(server, **more):
    return RestClient(endpoint(server.url, **more), f"Bearer {TOKEN}")


@pytest.fixture
def run(sealed, monkeypatch):
    monkeypatch.setattr(rest, "RETRY_WAITS_S", (0, 0, 0))
    return Run(Policy(), Budget(1))


@pytest.mark.parametrize("ending", ["", "/", "/api", "/api/"])
@pytest.mark.parametrize("base", ["https://nb.test", "http://api:8080/tools/netbox"])
def test_a_url_may_have_a_prefix_or_a_pasted_api(base, ending):
    assert endpoint(f" {base}{ending} ").api_url == f"{base}/api"


@pytest.mark.parametrize("url", ["nb.test", "ftp://nb.test", "https://me:hunter2@nb.test"])
def test_a_bad_url_names_its_setting_and_not_its_password(url):
    with pytest.raises(InvalidInput, match="NETBOX_URL") as refusal:
        endpoint(url)
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize("fault", [(429, {}), (500, {}), (503, b"<html>"), None])
def test_a_read_is_retried_and_a_write_never(run, fault):
    answers = iter([fault, fault, (200, {"id": 1}), fault])
    with StandIn(lambda seen: next(answers)) as server:
        assert client(server).get(SITES, run) == {"id": 1}
        with pytest.raises(ApiError if fault else OutcomeUnknown):
            client(server).write("POST", SITES, run, json={})
    assert [each.method for each in server.seen] == ["GET", "GET", "GET", "POST"]


def test_each_request_is_logged_without_its_token_query_or_body(run, caplog):
    caplog.set_level(logging.DEBUG)  # Of every library, too.
    answers = iter([(503, {}), (200, {"echo": TOKEN}), None])
    with StandIn(lambda seen: next(answers)) as server:
        client(server).get(SITES, run, [("q", "private")])
        with pytest.raises(OutcomeUnknown):
            client(server).write("POST", SITES, run, json={"password": "hunter2"})
    ours = [record.getMessage() for record in caplog.records if record.name == rest.__name__]
    assert [re.sub(r"\d+ ms", "N ms", line) for line in ours] == [
        "NetBox GET /api/dcim/sites/: 503, 2 bytes in N ms",
        "NetBox GET /api/dcim/sites/: 200, 20 bytes in N ms",
        "NetBox POST /api/dcim/sites/ failed after N ms: NetBox broke off its reply.",
    ]
    assert "thesecrethalf" not in caplog.text and "hunter2" not in caplog.text


def test_a_write_that_never_left_is_known_not_to_have_been_made(run):
    run.cancel()
    with StandIn(lambda seen: (201, {})) as server, pytest.raises(NotSent) as failure:
        client(server).write("POST", SITES, run, json={})
    assert rest.cause_of(failure.value) == "Stopped on request before NetBox was asked."
    assert str(failure.value).endswith("Nothing was written.") and server.seen == []


def test_retries_end_and_a_long_retry_after_is_not_waited_for(run):
    for headers, tries in (({}, 4), ({"Retry-After": 3600}, 1)):
        with StandIn(lambda seen, headers=headers: (429, {}, headers)) as server:
            with pytest.raises(ApiError, match="429"):
                client(server).get(SITES, run)
            assert len(server.seen) == tries


def test_neither_a_redirect_nor_a_next_link_takes_the_token_elsewhere(run):
    with StandIn(lambda seen: (200, {"results": []})) as elsewhere:

        def answer(seen):
            if "moved" in seen.path:
                return 302, b"", {"Location": elsewhere.url}
            last = seen.path.endswith("offset=1")
            link = None if last else f"{elsewhere.url}/other/?offset=1"
            return 200, {"results": [seen.path], "next": link}

        with StandIn(answer) as server:
            rows = list(client(server).rows(SITES, run))
            with pytest.raises(ApiError, match="not followed"):
                client(server).get(("moved", ""), run)
    assert rows == ["/api/dcim/sites/", "/api/dcim/sites/?offset=1"]
    assert elsewhere.seen == []


def test_a_reply_over_the_cap_is_refused(run):
    huge = b'"' + b"x" * rest.MAX_REPLY_BYTES + b'"'
    with StandIn(lambda seen: (200, huge)) as server, pytest.raises(CouldNotTest, match="10 MiB"):
        client(server).get(SITES, run)


def test_a_token_that_is_echoed_is_hidden(run):
    def echo(seen):
        sent = seen.headers["Authorization"]
        return (403 if seen.method == "POST" else 200), {"detail": f"{sent} {sent[-13:]}"}

    with StandIn(echo) as server:
        assert client(server).get(SITES, run) == {"detail": "Bearer [hidden] [hidden]"}
        with pytest.raises(
            ApiError, match=r"403: Bearer \[hidden\] \[hidden\]. Check NETBOX_TOKEN"
        ):
            client(server).write("POST", SITES, run, json={})


@pytest.mark.parametrize("segment", ["..", ".", "", "a/b", "a\\b"])
def test_a_value_cannot_leave_its_path_segment(run, segment):
    with StandIn(lambda seen: (200, seen.path)) as server:
        with pytest.raises(InvalidInput):
            client(server).get(("dcim", segment, ""), run)
        assert client(server).get(("a?b#%2e",), run) == "/api/a%3Fb%23%252e"


def test_a_write_with_no_answer_has_an_unknown_outcome(run):
    released = threading.Event()

    def stall(seen):
        if seen.method == "PATCH":
            run.cancel()
        released.wait(20)

    with StandIn(stall) as server:
        with pytest.raises(OutcomeUnknown, match=r"within 1 s\. Outcome unknown"):
            client(server, NETBOX_TIMEOUT="1").write("POST", SITES, run, json={})
        with pytest.raises(OutcomeUnknown, match="Stopped on request"):
            client(server).write("PATCH", SITES, run, json={})
        with pytest.raises(CouldNotTest, match="Nothing was written"):
            client(server).write("DELETE", SITES, run)
        released.set()
    assert len(server.seen) == 2


def test_a_write_that_never_connected_says_that_nothing_was_written(run):
    with StandIn(None) as server:
        pass
    with pytest.raises(CouldNotTest, match=r"Could not reach NetBox.*Nothing was written"):
        client(server).write("POST", SITES, run, json={})


@pytest.fixture
def private(run, alone):
    """A server, and its self-signed certificate."""
    pem = daemons.certificate(alone, "localhost")
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(pem)
    with StandIn(lambda seen: (200, 1), tls) as server:
        yield server, pem


def test_a_private_certificate_needs_its_bundle_or_verification_off(run, private):
    server, pem = private
    with pytest.raises(CouldNotTest, match="NETBOX_CA_BUNDLE"):
        client(server).get(SITES, run)
    assert client(server, NETBOX_CA_BUNDLE=str(pem)).get(SITES, run) == 1
    assert client(server, VERIFY_SSL="Off").get(SITES, run) == 1


def test_a_bundle_is_read_as_a_ca_file_is(run, alone, private):
    server, pem = private
    other, own = daemons.certificate(alone, "other.test").read_text(), pem.read_text()
    pem.write_text(other + indent(own, "    "))
    assert client(server, NETBOX_CA_BUNDLE=str(pem)).get(SITES, run) == 1
    pem.write_text(other + indent(own, "# "))
    with pytest.raises(CouldNotTest, match="NETBOX_CA_BUNDLE"):
        client(server, NETBOX_CA_BUNDLE=str(pem)).get(SITES, run)
    pem.write_text(other + own[:200])
    with pytest.raises(InvalidInput, match=r"NETBOX_CA_BUNDLE: Certificate 2 of .* is cut short"):
        client(server, NETBOX_CA_BUNDLE=str(pem))


def test_a_bundle_may_say_what_a_certificate_is_trusted_for(run, alone, private):
    server, pem = private

    def get(option):
        bundle = alone.folder / "bundle.pem"
        alone.run("openssl", "x509", "-in", pem, option, "serverAuth", "-out", bundle)
        return client(server, NETBOX_CA_BUNDLE=str(bundle)).get(SITES, run)

    assert get("-addtrust") == 1
    with pytest.raises(CouldNotTest, match="NETBOX_CA_BUNDLE"):
        get("-addreject")
