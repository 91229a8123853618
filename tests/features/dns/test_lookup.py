import ssl

import dns.edns
import dns.message
import dns.name
import dns.rcode
import dns.rdata
import dns.rrset
import pytest
from hypothesis import given
from hypothesis import strategies as st

from netscli import InvalidInput, LookupFailed, dns_lookup
from netscli.core.protocols import dns as dns_probe
from netscli.core.system import resolver_settings
from tests.features.diagnose import name_servers
from tests.network import daemons, seal
from tests.network.lab import PUBLIC_IP

SOA = "ns.shop.test. admin.shop.test. 7 3600 600 86400 60"
LONG_TEXT = [letter * 250 for letter in "abcdef"]


def raw_record(name, kind, text):
    rdata = dns.rdata.from_text("IN", kind, text)
    return f"--dns-rr={name},{int(rdata.rdtype)},{rdata.to_wire().hex()}"


def values(result):
    return [(record["record_type"], record["value"]) for record in result["results"]]


def replying(*records, rcode=dns.rcode.NOERROR):
    def answer(request):
        response = dns.message.make_response(dns.message.from_wire(request))
        response.set_rcode(rcode)
        response.answer += [dns.rrset.from_text(name, 60, "IN", *rest) for name, *rest in records]
        return response.to_wire()

    return answer


@pytest.fixture
def shop(device):
    """The address of a second DNS server, which has a record of every type."""
    daemons.dnsmasq(
        device,
        "--local=/test/",
        "--local-ttl=300",
        "--host-record=shop.test,10.1.2.3,fd01::3",
        "--cname=www.shop.test,shop.test",
        "--mx-host=shop.test,mail.shop.test,10",
        "--txt-record=shop.test,v=spf1 ,-all",
        "--srv-host=shop.test,sip.shop.test,5060,1,2",
        "--ptr-record=shop.test,other.shop.test",
        "--caa-record=shop.test,0,issue,ca.test",
        raw_record("shop.test", "NS", "ns.shop.test."),
        raw_record("shop.test", "SOA", SOA),
        raw_record("nomail.test", "MX", "0 ."),
        f"--txt-record=long.test,{','.join(LONG_TEXT)}",
    )
    return device.ip


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(dns_probe, "DEFAULT_TIMEOUT_S", 0.2)


def test_all_ten_types_are_read_from_the_server_named(shop, tools):
    everything = tools.call("dns_lookup", host="shop.test", server=shop)
    assert values(everything) == [
        ("A", "10.1.2.3"),
        ("AAAA", "fd01::3"),
        ("MX", "10 mail.shop.test"),
        ("NS", "ns.shop.test"),
        ("TXT", "v=spf1 -all"),
        ("SRV", "1 2 5060 sip.shop.test"),
        ("PTR", "other.shop.test"),
        ("SOA", "ns.shop.test admin.shop.test 7 3600 600 86400 60"),
        ("CAA", '0 issue "ca.test"'),
    ]
    for record in everything["results"]:
        assert (record["ttl_seconds"], record["resolver_source"]) == (300, "server")
        kind = record["record_type"].lower()
        one = tools.call("dns_lookup", host="shop.test", server=shop, type=kind)
        assert [found | {"rtt_ms": 0} for found in one["results"]] == [record | {"rtt_ms": 0}]
    alias = tools.call("dns_lookup", host="www.shop.test", server=shop, type="CNAME")
    assert values(alias) == [("CNAME", "shop.test")]
    null_mx = tools.call("dns_lookup", host="nomail.test", server=shop, type="MX")
    assert values(null_mx) == [("MX", "0 .")]


def test_a_truncated_answer_is_fetched_over_tcp_and_its_strings_joined(shop, device, tools):
    connections = device.count("tcp dport 53 tcp flags == syn")
    result = tools.call("dns_lookup", host="long.test", type="TXT", server=shop)
    assert values(result) == [("TXT", "".join(LONG_TEXT))]
    assert connections.packets == 1


def test_a_truncated_answer_with_tcp_blocked_says_so(shop, device, tools, impatient):
    device.filter("tcp dport 53 drop")
    message = tools.error("dns_lookup", host="long.test.", type="TXT", server=shop)
    assert f"no reply from {shop} over TCP" in message


@pytest.mark.parametrize(
    "typed", ["web", " WEB.Office.Test ", "web.office.test.", "https://web.office.test/a?b"]
)
def test_a_name_as_people_type_it_gives_the_name_that_answered(lab, tools, typed):
    (record,) = tools.call("dns_lookup", host=typed, type="A")["results"]
    assert (record["name"], record["value"]) == ("web.office.test", lab.web.ip)
    assert (record["resolver_source"], record["server"]) == ("system", lab.router.ip)


def test_a_domain_line_serves_as_the_search_list(lab, tools):
    with seal.rewritten("/etc/resolv.conf", f"nameserver {lab.router.ip}\ndomain office.test\n"):
        result = tools.call("dns_lookup", host="www", type="CNAME")
    assert values(result) == [("CNAME", "web.office.test")]


def test_a_nameserver_line_that_the_system_ignores_is_ignored(lab, tools):
    with seal.rewritten("/etc/resolv.conf", f"nameserver router\nnameserver {lab.router.ip}\n"):
        result = tools.call("dns_lookup", host="www.office.test", type="CNAME")
    assert values(result) == [("CNAME", "web.office.test")]


def test_the_hosts_file_is_seen_and_its_disagreement_with_dns_is_told(lab, tools):
    with seal.rewritten("/etc/hosts", "10.4.4.4 web.office.test\n"):
        result = tools.call("dns_lookup", host="web.office.test", type="A")
    assert values(result) == [("A", "10.4.4.4"), ("A", lab.web.ip)]
    assert "Programs here get 10.4.4.4" in result["warnings"][0]


def test_an_alias_keeps_its_own_type_and_is_listed_once(lab, tools):
    assert values(tools.call("dns_lookup", host="www")) == [
        ("CNAME", "web.office.test"),
        ("A", lab.web.ip),
        ("AAAA", lab.web.ipv6),
    ]


def test_an_alias_of_a_name_that_does_not_exist_is_flagged(device, tools):
    device.serve_udp(53, replying(("old.test.", "CNAME", "gone.test."), rcode=dns.rcode.NXDOMAIN))
    result = tools.call("dns_lookup", host="old.test", type="A", server=device.ip)
    assert values(result) == [("CNAME", "gone.test")]
    assert f"gone.test, which does not exist: NXDOMAIN from {device.ip}" in result["warnings"][0]


@pytest.mark.parametrize("address", ["192.168.50.10", "fd50::10"])
def test_a_bare_address_gives_its_ptr_record(lab, tools, address):
    assert values(tools.call("dns_lookup", host=address)) == [("PTR", "web.office.test")]
    assert "Ask for PTR" in tools.error("dns_lookup", host=address, type="MX")


@pytest.mark.parametrize(
    ("name", "kind", "cause"),
    [
        ("nobody.office.test", "A", "NXDOMAIN"),
        ("elsewhere.example", "A", "REFUSED"),
        ("web.office.test", "MX", "NOERROR with no answer"),
    ],
)
def test_a_failure_gives_rcode_and_server_and_nobody_else_is_asked(lab, tools, name, kind, cause):
    to_others = f"meta l4proto {{ tcp, udp }} th dport 53 ip daddr != {lab.router.ip}"
    with lab.scanner.count(to_others, hook="output") as elsewhere:
        assert f"{cause} from {lab.router.ip}" in tools.error("dns_lookup", host=name, type=kind)
        assert elsewhere.packets == 0


def test_the_second_resolver_is_asked_when_the_first_is_silent(lab, tools, impatient):
    servers = f"nameserver {lab.phone.ip}\nnameserver {lab.router.ip}\n"
    with seal.rewritten("/etc/resolv.conf", servers):
        (record,) = tools.call("dns_lookup", host="www.office.test", type="CNAME")["results"]
    assert record["server"] == lab.router.ip


def test_types_that_fail_make_the_result_partial(device, tools):
    address, failure = replying(("a.test.", "A", "10.1.1.1")), replying(rcode=dns.rcode.SERVFAIL)
    device.serve_udp(5300, lambda query: (address if b"test\0\0\1" in query else failure)(query))
    result = tools.call("dns_lookup", host="a.test.", server=f"{device.ip}:5300")
    assert (values(result), result["partial"]) == ([("A", "10.1.1.1")], True)
    assert "SERVFAIL" in result["warnings"][-1]


def test_a_public_server_is_refused_and_sent_nothing(lab, tools):
    with lab.far.count(f"ip daddr {PUBLIC_IP}") as arrived:
        assert "not a local address" in tools.error("dns_lookup", host="web", server="public")
        assert arrived.packets == 0


def test_no_configured_resolver_is_said_plainly(alone, tools):
    with seal.rewritten("/etc/resolv.conf", ""):
        assert "no DNS server configured" in tools.error("dns_lookup", host="a.test", type="MX")


@pytest.mark.parametrize(
    "server",
    [
        "tls://IP",
        "HTTPS://me:hunter2@IP/dns-query",
        "quic://IP",
        "IP:853",
        "udp://IP:853",
        "tls://IP,https://IP",
    ],
)
def test_a_server_that_wants_another_transport_is_never_asked_in_plain_dns(device, tools, server):
    arrived = device.count("meta l4proto { tcp, udp } th dport 53")
    message = tools.error("dns_lookup", host="web", server=server.replace("IP", device.ip))
    assert ("hunter2" in message, arrived.packets) == (False, 0)


def test_every_server_named_is_asked_and_a_difference_is_told(lab, device, netscli):
    name_servers.serve(device, {"web.office.test": "10.1.1.1"})
    command = f"dns web --record A --server {lab.router.ip} --server {device.ip}"
    done = netscli(f"{command} --json")
    assert [(record["server"], record["value"]) for record in done.json] == [
        (lab.router.ip, lab.web.ip),
        (device.ip, "10.1.1.1"),
    ]
    assert "differ on A" in done.err
    assert netscli(command).out.split()[0] == "SERVER"


def test_a_named_server_that_fails_or_denies_is_not_dropped_in_silence(lab, device, tools):
    name_servers.serve(device, {})
    servers = f"{lab.router.ip}, {device.ip}, {device.ip}:5300"
    result = tools.call("dns_lookup", host="web.office.test.", type="A", server=servers)
    assert (values(result), result["partial"]) == ([("A", lab.web.ip)], True)
    assert f"{device.ip} port 5300 refused" in str(result["warnings"])
    assert f"{device.ip} gives none" in str(result["warnings"])


def test_one_refused_server_keeps_the_others_from_being_asked(lab, device, tools):
    arrived = device.count("udp dport 53")
    message = tools.error("dns_lookup", host="web", server=f"{device.ip},{PUBLIC_IP}")
    assert ("not a local address" in message, arrived.packets) == (True, 0)


def test_the_search_goes_past_a_name_that_has_no_such_record(device, tools):
    name_servers.serve(device, {"db.prod.a.test": "fd01::1", "db.prod.b.test": "10.1.1.2"})
    settings = f"nameserver {device.ip}\nsearch a.test b.test\noptions ndots:5\n"
    with seal.rewritten("/etc/resolv.conf", settings):
        (record,) = tools.call("dns_lookup", host="db.prod", type="A")["results"][-1:]
    assert (record["name"], record["value"]) == ("db.prod.b.test", "10.1.1.2")


def test_a_failure_comes_with_the_servers_reason(device, tools):
    name_servers.unbound_with_an_expired_zone(device, "10.1.1.1", "ede: yes")
    message = tools.error("dns_lookup", host="wiki.signed.test.", type="A", server=device.ip)
    assert "expired on 2020-01-02" in message


def test_a_blocked_name_is_listed_by_dns_and_explained_by_other_tools(lab, tools):
    with seal.rewritten("/etc/hosts", "0.0.0.0 ads.office.test\n"):
        assert values(tools.call("dns_lookup", host="ads.office.test")) == [("A", "0.0.0.0")]
        assert "blocks a name" in tools.error("ping_host", host="ads.office.test")


def test_a_comparison_marks_what_not_every_source_gives(lab, device, tools):
    def compare(*servers):
        with seal.rewritten("/etc/resolv.conf", "".join(f"nameserver {ip}\n" for ip in servers)):
            found = tools.call("dns_lookup", host="web.office.test", type="A", check="compare")
        return [(row.get("server"), row["value"], row["differs"]) for row in found["results"]]

    router, web = lab.router.ip, lab.web.ip
    device.serve_udp(53, replying(("web.office.test.", "A", web, "10.1.1.1")))
    agreed = [(None, web, False), (router, web, False)]
    assert compare(router) == agreed
    assert set(compare(router, device.ip, web)) == {
        *agreed,
        (device.ip, web, False),
        (device.ip, "10.1.1.1", True),
        (web, "", True),
    }


def test_an_extended_error_is_shown_with_an_answer_or_a_denial(device, tools):
    def blocking(request):
        reply = dns.message.from_wire(replying(("ads.test.", "A", "0.0.0.0"))(request))
        reply.use_edns(options=[dns.edns.EDEOption(15, "list\x1b 7")])
        if b"gone" in request:
            reply.answer.clear()
            reply.set_rcode(dns.rcode.NXDOMAIN)
        return reply.to_wire()

    device.serve_udp(53, blocking)
    (record,) = tools.call("dns_lookup", host="ads.test.", type="A", server=device.ip)["results"]
    assert (record["rcode"], record["extended_errors"]) == ("NOERROR", ["blocked: list. 7"])
    assert "(blocked: list. 7)" in tools.error("dns_lookup", host="gone.test.", server=device.ip)


def test_a_server_that_rejects_edns_is_asked_without(device, tools):
    def old(request):
        if dns.message.from_wire(request).edns < 0:
            return replying(("a.test.", "A", "10.1.1.1"))(request)
        return request[:2] + b"\x81\x01" + bytes(8)

    device.serve_udp(53, old)
    result = tools.call("dns_lookup", host="a.test.", type="A", server=device.ip)
    assert values(result) == [("A", "10.1.1.1")]


@pytest.mark.parametrize("form", ["{}#5353", "udp://{}#5353", "{}:5353#5353"])
def test_a_port_may_follow_a_hash_as_dig_prints_it(device, form):
    device.serve_udp(5353, replying(("a.test.", "A", "10.1.1.1")))
    (record,) = dns_lookup("a.test.", "A", server=form.format(device.ip)).value
    assert (record.value, record.port) == ("10.1.1.1", 5353)


@pytest.mark.parametrize(
    ("form", "cause"),
    [("{}:53#5353", "Ports 53 and 5353"), ("tcp://{}#dns.test", "'#dns.test' is not a port")],
)
def test_what_follows_a_hash_is_never_ignored(device, form, cause):
    with pytest.raises(InvalidInput, match=cause):
        dns_lookup("a.test.", "A", server=form.format(device.ip))


def test_a_failure_is_said_once_and_is_not_called_an_absence(device):
    with pytest.raises(LookupFailed) as refused:
        dns_lookup("shop", "A", server=device.ip)
    assert str(refused.value) == f"Could not look up shop: {device.ip} refused the connection."

    device.serve_udp(53, replying(rcode=dns.rcode.NXDOMAIN))
    denied = f"No A record for shop: NXDOMAIN from {device.ip} for shop.office.test, shop\\."
    with pytest.raises(LookupFailed, match=denied):
        dns_lookup("shop", "A", server=device.ip)


def test_https_falls_back_to_http_1(device):
    pem, context = daemons.certificate(device, "dns.test"), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pem)

    def talk(connection):
        with context.wrap_socket(connection, server_side=True) as secured:
            query = secured.recv(4096).partition(b"\r\n\r\n")[2]
            body = replying(("a.test.", "A", "10.1.1.1"))(query)
            secured.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body))

    device.serve_tcp(8443, talk)
    server = f"https://{device.ip}:8443/dns-query#dns.test"
    (record,) = dns_lookup("a.test.", "A", server=server, ca_file=str(pem)).value
    assert (record.value, record.transport, record.port) == ("10.1.1.1", "https", 8443)


KEYWORDS = st.sampled_from(["nameserver", "search", "domain", "options", "#", " search"])
WORDS = st.sampled_from(["10.0.0.1", "a.test", ".", "a..b", "ndots:99", "x" * 70]) | st.text()


@given(st.lists(st.tuples(KEYWORDS, st.lists(WORDS, max_size=4))), WORDS)
def test_any_resolv_conf_gives_names_that_can_be_asked(lines, variable):
    text = "\n".join(" ".join([keyword, *words]) for keyword, words in lines)
    settings = resolver_settings.parse(text, {"RES_OPTIONS": variable}, variable)
    assert len(settings.nameservers) <= 3
    assert "db.prod" in settings.search_order("db.prod")
    for full in settings.search_order("db.prod"):
        assert dns.name.from_text(full).labels[:2] == (b"db", b"prod")
