"""What is said of each kind of finding."""

from typing import NamedTuple

from netscli.core.capture.report import CaptureFindingCode


class FindingWords(NamedTuple):
    noun: str  # What is counted.
    verdict: str  # What is true of it.
    next_step: str


# fmt: off
WORDING: dict[CaptureFindingCode, FindingWords] = {
    "arp_conflict": FindingWords(
        "ARP packet", "claimed an address that another MAC was using",
        "Find both MACs in the switch's table, and give one of them another address."),
    "dhcp_multiple_servers": FindingWords(
        "DHCP offer", "contradicted another server's",
        "Find the server that should not be there by its MAC, and turn its DHCP off."),
    "dhcp_refused": FindingWords(
        "DHCP request", "got a NAK",
        "One NAK is normal for a client from another network. If it repeats, check the server's "
        "range and reservations, and the client's VLAN."),
    "dhcp_declined": FindingWords(
        "DHCP lease", "went back, as when the address is already in use",
        "Find the device that has the address, and keep that address out of the server's range."),
    "dhcp_unanswered": FindingWords(
        "DHCP request", "got no answer",
        "Check that the server runs and has free addresses, then the client's VLAN and its relay."),
    "icmp_error": FindingWords(
        "ICMP error", "came back",
        "Check the routes, firewall and MTU of the device that sent the error."),
    "dns_failure": FindingWords(
        "DNS lookup", "failed",
        "Check the name's spelling, then ask another resolver with `netscli dns`."),
    "dns_slow": FindingWords(
        "DNS answer", "came late",
        "If the server was slow, check its forwarders. Otherwise run `netscli trace` to it."),
    "unanswered_syn": FindingWords(
        "SYN", "got no answer, as when a host is down or a firewall drops",
        "Run `netscli why` on that host and port, from the client."),
    "tls_certificate": FindingWords(
        "TLS handshake", "carried a certificate that was not valid at the time",
        "Renew the certificate. If its dates look right, check the capturing machine's clock."),
    "tls_name_mismatch": FindingWords(
        "TLS handshake", "carried a certificate for another name",
        "Add the name to the certificate, or check that DNS leads to the right server."),
    "tls_self_signed": FindingWords(
        "TLS handshake", "carried a self-signed certificate",
        "Unless every client was told to trust it, replace it with one from an authority."),
    "tls_weak_certificate": FindingWords(
        "TLS handshake", "carried a weak certificate",
        "Reissue it with SHA-256, and a 2,048-bit RSA or a P-256 key."),
    "tls_alert": FindingWords(
        "TLS alert", "reported a fault",
        "Read the log of the side that sent the alert, which says what it refused."),
    "http_server_error": FindingWords(
        "HTTP response", "reported a fault in the server",
        "Read the server's error log for that time. For 502 to 504, check the servers behind it."),
    "http_client_error": FindingWords(
        "HTTP response", "refused the request",
        "Check the URL, and the client's login and permissions."),
    "slow_server": FindingWords(
        "request", "waited on the server, not the network",
        "Look at the server's load and logs, and at what it waits for, such as a database."),
    "slow_network": FindingWords(
        "delay", "came from the network",
        "Run `netscli trace` between the two, to find the hop that adds the delay or the loss."),
    "tcp_zero_window": FindingWords(
        "TCP segment", "said that the receiver's buffer was full",
        "Find why the receiving program reads too slowly."),
    "tcp_reset": FindingWords(
        "TCP reset", "ended a connection",
        "If refused, check that the service listens. If aborted, read the sender's log."),
    "tcp_retransmission": FindingWords(
        "TCP segment", "had to be sent again",
        "A few are normal. If there are many, look for loss with `netscli trace`."),
}
# fmt: on
