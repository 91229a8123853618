"""Every parser that reads the network or a file, behind its real entry point where possible."""

from netscli.core.errors import CouldNotTest, InvalidInput, NetscliError
from netscli.core.protocols.errors import SessionError
from netscli.features.dns.signatures import NotSecure
from netscli.integrations.netbox.openapi import read_type_schemas
from tests.fuzz import apis, files, history, integrations, names, netlink, packets, services, system
from tests.fuzz.small_readers import small_reader, small_reader_seeds
from tests.fuzz.target import Target

FILE_BYTES = 2**20

TARGETS = {
    "replies": Target(packets.reply, packets.reply_seeds),
    "encapsulations": Target(packets.traffic, packets.encapsulation_seeds),
    "conversations": Target(packets.traffic, packets.conversation_seeds),
    "capture_files": Target(packets.capture_file, packets.capture_file_seeds, InvalidInput),
    "opened_packets": Target(packets.opened_packet, packets.opened_packet_seeds, InvalidInput),
    "announcements": Target(packets.announcements, packets.announcement_seeds),
    "dialogues": Target(services.dialogue, services.dialogue_seeds, (SessionError, InvalidInput)),
    "banners": Target(services.banner, services.banner_seeds),
    "descriptions": Target(services.self_description, services.self_description_seeds),
    "device_names": Target(services.device_names, services.device_name_seeds, largest=1024),
    "certificates": Target(services.certificate_chain, services.certificate_seeds),
    "tls_flights": Target(services.tls_flight, lambda: [services.server_flight()], SessionError),
    "iperf3": Target(services.iperf3_message, services.iperf3_seeds, SessionError),
    "typed_words": Target(files.typed_word, files.typed_word_seeds, InvalidInput),
    "target_files": Target(files.target_file, files.target_file_seeds, InvalidInput),
    "env_files": Target(files.env_file, files.env_file_seeds, InvalidInput),
    "facts_files": Target(files.facts_file, files.facts_seeds, InvalidInput, FILE_BYTES),
    "devices_files": Target(files.devices_file, files.devices_seeds, InvalidInput),
    "stored_state": Target(files.stored_state, files.stored_state_seeds, InvalidInput),
    "json_rpc": Target(files.json_rpc, files.json_rpc_seeds, (), FILE_BYTES),
    "http_headers": Target(files.http_headers, files.http_header_seeds),
    "resolver_files": Target(system.resolver_files, system.resolver_file_seeds),
    "macos_output": Target(system.macos_output, system.macos_output_seeds),
    "windows_proxies": Target(system.windows_proxies, lambda: [b"http=a:81;socks=b\n10.*;<local>"]),
    "windows_tables": Target(system.windows_table, system.windows_table_seeds),
    "socket_options": Target(system.socket_options, lambda: [bytes(range(128))]),
    "beacons": Target(system.beacons, system.beacon_seeds),
    "snmp_tables": Target(integrations.snmp_tables, integrations.snmp_seeds),
    "device_output": Target(
        integrations.device_output, integrations.device_output_seeds, (), 2**18
    ),
    "openapi": Target(read_type_schemas, integrations.openapi_seeds, CouldNotTest),
    "trust_anchors": Target(names.trust_anchors, names.trust_anchor_seeds, InvalidInput),
    "dns": Target(names.dns_reply, names.dns_reply_seeds),
    "dnssec": Target(names.dnssec_reply, names.dnssec_seeds, NotSecure),
    "mdns": Target(names.mdns_reply, names.mdns_seeds),
    "history_files": Target(history.history_file, history.history_file_seeds, quick=10),
    "history_rows": Target(history.history_rows, history.history_row_seeds, quick=10),
    "http_replies": Target(apis.http_reply, apis.http_reply_seeds, (), FILE_BYTES, quick=20),
    "tool_replies": Target(apis.tool_replies, apis.tool_reply_seeds, NetscliError, quick=20),
    "netbox_records": Target(apis.netbox_records, apis.netbox_record_seeds, NetscliError, quick=10),
    "nautobot_records": Target(
        apis.nautobot_records, apis.nautobot_record_seeds, NetscliError, quick=10
    ),
    "netlink": Target(netlink.netlink_replies, netlink.netlink_seeds, quick=50),
    "small_readers": Target(small_reader, small_reader_seeds, InvalidInput),
}
