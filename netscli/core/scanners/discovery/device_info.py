"""The _device-info TXT records. They cannot be browsed, and name no host."""

from collections.abc import Iterator

from netscli.core.protocols.mdns import DEVICE_INFO, Question
from netscli.core.protocols.mdns_records import TYPE_TXT
from netscli.core.results import MdnsService
from netscli.core.scanners.dns_sd import Directory
from netscli.core.text import capped

# The record is named after the computer, as these services are.
_NAMED_ALIKE = ("_smb.", "_afpovertcp.", "_rfb.", "_ssh.", "_companion-link.")


def questions(directory: Directory) -> list[Question]:
    names = [name.removesuffix(".local.") for name in directory.host_names.values()]
    names += [name for name, kind in directory.instance_names() if kind.startswith(_NAMED_ALIKE)]
    full_names = dict.fromkeys(f"{name}.{DEVICE_INFO}" for name in names)
    return [(name, TYPE_TXT) for name in full_names if not directory.has_text(name)]


def as_services(
    directory: Directory, services: list[MdnsService], senders: dict[str, str]
) -> Iterator[MdnsService]:
    """Each belongs to the host that uses its name, or else to the one that sent it."""
    owners: dict[str, list[str]] = {}
    for ip, host_name in directory.host_names.items():
        owners.setdefault(host_name.lower().removesuffix(".local."), []).append(ip)
    for service in services:
        name = service.full_name.lower().removesuffix(f".{service.service_type}")
        owners.setdefault(name, service.addresses)
    for full_name, sender in senders.items():
        yield MdnsService(
            full_name=capped(full_name),
            hostname="",
            service_type=DEVICE_INFO,
            addresses=owners.get(full_name.lower().removesuffix(f".{DEVICE_INFO}"), [sender]),
            port=0,
            properties=directory.properties_of(full_name),
        )
