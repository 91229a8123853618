import signal
import socket
import threading
import time
from contextlib import contextmanager, suppress

import dns.message
import dns.rrset
import pytest

from netscli.core.errors import InvalidInput
from netscli.core.scanners.dns_sd import parse_service_type
from tests import terminal
from tests.network import daemons, seal
from tests.network.hosts import Switch

LASER = "Office Printer._pdl-datastream._tcp.local."


def browse(tools, **arguments):
    result = tools.call("discover_mdns", **{"timeout_ms": 700} | arguments)
    return {service["full_name"]: service for service in result["results"]}


@contextmanager
def terse_responder(host, *records):
    """Answers just what is asked, with none of the additional records that avahi volunteers."""
    rrsets = [dns.rrset.from_text(name, 120, "IN", *rest) for name, *rest in records]
    with host.entered():
        sock = socket.socket(type=socket.SOCK_DGRAM)
    sock.bind(("", 5353))
    group = socket.inet_aton("224.0.0.251") + socket.inet_aton(host.ip)
    sock.setsockopt(socket.IPPROTO_IP, socket.IP_ADD_MEMBERSHIP, group)

    def respond():
        while (received := sock.recvfrom(9000))[1]:
            if received[1][1] != 5353:
                query = dns.message.from_wire(received[0])
                asked = {(question.name, question.rdtype) for question in query.question}
                response = dns.message.make_response(query)
                response.answer = [each for each in rrsets if (each.name, each.rdtype) in asked]
                sock.sendto(response.to_wire(), received[1])

    thread = threading.Thread(target=respond, daemon=True)
    thread.start()
    try:
        yield
    finally:
        with suppress(OSError):
            sock.shutdown(socket.SHUT_RDWR)
        thread.join()
        sock.close()


def web_service(label):
    name = f"{label}._http._tcp.local."
    return [
        ("_http._tcp.local.", "PTR", name),
        (name, "SRV", "0 0 80 gadget.local."),
        (name, "TXT", '"path=/"'),
        ("gadget.local.", "A", "192.168.50.60"),
    ]


def test_with_no_types_and_no_privileges_an_unusual_type_is_found(lab, tools):
    with seal.without_privileges():
        laser = browse(tools)[LASER]
    assert lab.printer.ip in laser.pop("addresses")
    assert laser == {
        "full_name": LASER,
        "hostname": "printer.local.",
        "service_type": "_pdl-datastream._tcp.local.",
        "port": 9100,
        "properties": {"ty": "Laser 100"},
    }


def test_only_the_types_asked_for_are_listed(lab, device, tools):
    with terse_responder(device, *web_service("Gadget")):
        assert list(browse(tools, service_types=["pdl-datastream"])) == [LASER]


@pytest.mark.slow
def test_a_firewall_that_admits_only_the_mdns_port_hides_nothing(lab, tools):
    with lab.scanner.filter("udp sport 5353 udp dport != 5353 drop"):
        assert LASER in browse(tools, timeout_ms=4000)


@pytest.mark.slow
def test_many_services_of_many_types_are_all_found(device, tools):
    services = {f"Thing {n}": (f"_kind{n}._udp", 1000 + n, f"n={n}") for n in range(40)}
    daemons.avahi(device, "hub", services)
    found = browse(tools, timeout_ms=3000).values()
    ports = [each["port"] for each in found if each["hostname"] == "hub.local."]
    assert sorted(ports) == list(range(1000, 1040))


def test_odd_names_are_listed_and_cost_no_other_service(device, tools):
    labels = {
        r"Bell\007\027[2J": "Bell\a\x1b[2J",
        r"Caf\195\169": "Café",
        r"Hub\032v2\.1": "Hub v2.1",
        "Plain": "Plain",
    }
    not_utf8 = r"Latin\233"
    records = [each for label in (not_utf8, *labels) for each in web_service(label)]
    with terse_responder(device, *records):
        result = tools.raw_call("discover_mdns", {"timeout_ms": 700, "service_types": ["http"]})
    services = result["structuredContent"]["results"]
    assert {each["full_name"] for each in services} == {
        f"{name}._http._tcp.local." for name in labels.values()
    }
    assert all(each["addresses"] == [device.ip] for each in services)
    assert all(each["properties"] == {"path": "/"} for each in services)
    assert "gave no host: 'Latin\ufffd" in result["structuredContent"]["warnings"][0]
    assert not any("\x1b" in item["text"] for item in result["content"])


def test_a_service_that_names_no_host_is_mentioned(device, tools):
    with terse_responder(device, web_service("Shy")[0]):
        result = tools.call("discover_mdns", timeout_ms=500, service_types=["http"])
    assert result["results"] == []
    assert "1 service gave no host: 'Shy._http._tcp.local.'" in result["warnings"][0]


def test_a_down_interface_and_no_ipv6_do_not_stop_the_browse(lab, alone, tools):
    lab.switch.plug(alone, "192.168.50.61/24")
    alone.configure("link add off type veth peer name off2", "addr add 10.9.0.1/24 dev off")
    alone.sysctl("ipv6/conf/all/disable_ipv6", 1)
    result = tools.call("discover_mdns", timeout_ms=700)
    assert LASER in [service["full_name"] for service in result["results"]]
    assert not result.get("warnings")


def test_loopback_alone_is_no_usable_interface(alone, tools):
    assert "No usable interface" in tools.error("discover_mdns")


def test_a_firewall_that_stops_the_questions_is_not_an_empty_network(spare, alone, tools):
    spare(Switch).plug(alone, "10.9.0.1/24")
    alone.filter("udp dport 5353 drop", hook="output")
    assert "on eth0, this machine's firewall" in tools.error("discover_mdns")


def test_too_many_types_are_refused(alone, tools):
    types = [f"kind{number}" for number in range(33)]
    assert "the limit is 32" in tools.error("discover_mdns", service_types=types)


@pytest.mark.parametrize("typed", ["ipp", "_ipp", " _IPP._tcp ", "ipp.tcp", "_ipp._tcp.local."])
def test_a_type_is_understood_however_it_is_typed(typed):
    assert parse_service_type(typed) == "_ipp._tcp.local."


@pytest.mark.parametrize("typed", ["", "_ipp._sctp", "two words", "_ipp._tcp.example.com"])
def test_what_is_not_a_type_is_refused(typed):
    with pytest.raises(InvalidInput, match="not a service type"):
        parse_service_type(typed)


def announcement(label, *more):
    message = dns.message.Message(0)
    message.flags = 0x8400
    records = [*web_service(label), *more]
    message.answer = [dns.rrset.from_text(name, 120, "IN", *rest) for name, *rest in records]
    return message.to_wire(want_shuffle=False)


@contextmanager
def first_question(host):
    """Gives a function that waits for a direct question, and returns a way to answer it."""
    with host.entered():
        sock = socket.socket(type=socket.SOCK_DGRAM)
    with sock:
        sock.settimeout(20)
        sock.bind(("", 5353))
        group = socket.inet_aton("224.0.0.251") + socket.inet_aton(host.ip)
        sock.setsockopt(socket.IPPROTO_IP, socket.IP_ADD_MEMBERSHIP, group)

        def wait():
            while (asker := sock.recvfrom(9000)[1])[1] == 5353:
                pass
            return lambda packet: sock.sendto(packet, asker)

        yield wait


def browse_while_paused(device, packets, *, pause_s=0.0):
    with first_question(device) as wait:
        browser = terminal.start("mdns -t http --timeout 500 --json")
        answer = wait()
        browser.send_signal(signal.SIGSTOP)
        for packet in packets:
            answer(packet)
        time.sleep(pause_s)
        browser.send_signal(signal.SIGCONT)
        return terminal.finish(browser)


@pytest.mark.slow
def test_answers_that_came_during_a_pause_are_all_read(device):
    template = announcement("Unit0000")
    packets = [template.replace(b"Unit0000", b"Unit%04d" % number) for number in range(150)]
    done = browse_while_paused(device, packets, pause_s=0.6)
    assert (len(done.json), done.status, done.err) == (150, 0, "")


def test_answers_that_overflowed_the_socket_make_the_result_partial(device):
    done = browse_while_paused(device, [announcement("Loud").ljust(1400, b"\0")] * 8000)
    assert (len(done.json), done.status) == (1, 3)
    assert "This machine dropped" in done.err


def test_a_malformed_answer_is_laid_to_its_sender(device):
    done = browse_while_paused(device, [announcement("Whole"), announcement("Cut")[:40]])
    assert [service["full_name"] for service in done.json] == ["Whole._http._tcp.local."]
    assert f"Answers from {device.ip} were malformed" in done.err


@pytest.mark.slow
def test_hundreds_of_interfaces_hide_no_service(lab, alone, tools):
    for number in range(150):
        alone.configure(
            f"link add d{number} up type veth peer name e{number}",
            f"link set e{number} up",
            f"addr add 172.20.{number}.1/24 dev d{number}",
        )
    lab.switch.plug(alone, "192.168.50.61/24")
    assert LASER in browse(tools)
