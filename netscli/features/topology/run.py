"""How devices are cabled, from their facts or from the history. Nothing is sent."""

from netscli.core.error_messages import user_message
from netscli.core.results import Outcome
from netscli.core.run import Run
from netscli.core.text import capped, counted, host_and_port, some_of
from netscli.features.facts.store import given_facts
from netscli.features.topology.spec import TopologyArgs
from netscli.integrations.facts import DeviceFacts, SiteFacts
from netscli.inventory.cabling import mermaid, store
from netscli.inventory.cabling.links import join
from netscli.inventory.cabling.results import LldpDevice, LldpNeighbour, NetworkTopology
from netscli.runtime import Call, Runtime

PLACEHOLDERS = ("", "unknown", "n/a", "none", "null", "not advertised")


def topology(args: TopologyArgs, call: Call) -> Outcome[NetworkTopology]:
    """With no facts, the links that are kept."""
    run, runtime, longest_diagram = call.run, call.runtime, args.longest_diagram
    if args.forget:
        store.forget(runtime.settings.history_file, args.forget)
    if args.has_facts:
        devices = _lldp_devices(given_facts(args, call), run)
        keep_links(devices, runtime, run)
    else:
        devices = _recall(runtime, run)
    cabling = join(devices)
    for doubt in cabling.doubts:
        run.warn(doubt)
    diagram = "\n".join(lines := mermaid.lines(cabling))
    if len(cabling.links) > mermaid.MOST_EDGES or len(diagram) > mermaid.MOST_CHARACTERS:
        run.note(
            f"Mermaid draws {mermaid.MOST_EDGES} links and {mermaid.MOST_CHARACTERS:,} characters "
            "unless its maxEdges and maxTextSize are raised. `netscli report` draws any number."
        )
    fits = longest_diagram is None or len(diagram) <= longest_diagram
    found = NetworkTopology(
        devices=cabling.nodes,
        links=cabling.links,
        peers=cabling.peers,
        mermaid=diagram if fits else None,
        mermaid_lines=[] if fits else lines,
    )
    return run.finish(
        found,
        collected=len(devices),
        not_collected=len(cabling.nodes) - len(devices),
        links=len(cabling.links),
    )


def _recall(runtime: Runtime, run: Run) -> list[LldpDevice]:
    if not runtime.settings.history:
        run.warn("NETSCLI_HISTORY is off, so new links are not kept.")
    if devices := store.read(runtime.settings.history_file):
        run.note("These links are from the history: each device's, as it last gave them.")
    else:
        run.warn("No links are kept yet. Read a switch over SNMP, or give the facts of devices.")
    return devices


def keep_links(devices: list[LldpDevice], runtime: Runtime, run: Run) -> None:
    if runtime.settings.history and devices:
        try:
            store.save(runtime.settings.history_file, devices)
        except Exception as error:  # Whatever went wrong, the links themselves still stand.
            run.warn(f"These links were not kept. {user_message(error)}")


def _lldp_devices(facts: SiteFacts, run: Run) -> list[LldpDevice]:
    if failed := [_address(failure.host, failure.port) for failure in facts.failures]:
        run.mark_partial(
            f"{counted(len(failed), 'device')} could not be collected, so links may be missing: "
            f"{some_of(failed)}."
        )
    distinct: dict[object, LldpDevice] = {}
    for number, (name, device) in enumerate(facts.devices.items()):
        described = _lldp_device(name, device)
        # A router answers at each of its addresses.
        alike = (described.hostname, described.serial, frozenset(described.heard or ()))
        first = distinct.setdefault(alike if described.serial else number, described)
        if first is not described:
            run.note(f"{described.name} is {first.name} at another address, and is shown once.")
    return list(distinct.values())


def _lldp_device(name: str, device: DeviceFacts) -> LldpDevice:
    identity, neighbours = device.facts, device.lldp_neighbors
    heard = [
        LldpNeighbour(_text(port), _known(peer.hostname) or "", _known(peer.port) or "")
        for port, found in (neighbours or {}).items()
        for peer in found
    ]
    return LldpDevice(
        name=_text(name) or "unnamed",
        hostname=_known(identity.hostname) or _text(name) or "unnamed",
        fqdn=_known(identity.fqdn),
        serial=_known(identity.serial_number),
        address=_address(device.host, device.port) if device.host else None,
        model=_known(identity.model),
        ports={
            _text(port): _known(interface.mac_address)
            for port, interface in (device.interfaces or {}).items()
        },
        heard=None if neighbours is None else heard,
    )


def _address(host: str, port: int | None) -> str:
    host = _text(host)
    return host if port in (None, 22) else host_and_port(host, port)


def _text(text: str) -> str:
    return capped(text.strip().encode(errors="replace").decode())


def _known(text: str | None) -> str | None:
    text = _text(text or "")
    return None if text.lower() in PLACEHOLDERS else text
