"""One host as text."""

from netscli.core.results import Inspection, Outcome, Supply
from netscli.features.inspect.spec import InspectArgs
from netscli.features.ping.view import ping_result
from netscli.features.scan.command import ReportView
from netscli.features.scan.view import port_count, port_table
from netscli.output.cells import Cell
from netscli.output.screen import Screen


class InspectView(ReportView[InspectArgs, Inspection]):
    def show_text(self, screen: Screen, outcome: Outcome[Inspection]) -> None:
        host, hint = outcome.value, outcome.value.os_hint
        system = hint.family + (f" ({hint.detail})" if hint.detail else "") if hint else None
        screen.facts(
            [
                ("Address", (host.ip, "bold cyan")),
                ("Name", host.hostname),
                ("Called", host.friendly_name),
                *_clues(host.friendly_name_evidence),
                ("NetBIOS", host.netbios_name),
                ("SSDP", ", ".join(filter(None, (host.ssdp_name, host.ssdp_server)))),
                ("MAC", f"{host.mac} (randomised)" if host.random_mac else host.mac),
                ("Vendor", host.vendor),
                ("Maker", host.maker),
                *_clues(host.maker_evidence),
                ("Model", host.model),
                *_clues(host.model_evidence),
                ("Kind", host.kind),
                *_clues(host.kind_evidence),
                ("Ping", ping_result(host.ping)),
                ("OS hint", system),
                *_clues(hint.evidence if hint else []),
                *(
                    ("" if number else "Supplies", _supply(supply))
                    for number, supply in enumerate(host.supplies)
                ),
            ]
        )
        screen.line()
        port_table(screen, host.ports)
        screen.line(port_count(outcome.counts))


def _clues(evidence: list[str]) -> list[tuple[str, Cell]]:
    return [("", (f"- {clue}", "dim")) for clue in evidence]


def _supply(supply: Supply) -> str:
    if supply.state == "unknown":
        return f"{supply.name}: level unknown"
    amount = "some" if supply.percent is None else f"{supply.percent}%"
    return f"{supply.name}: {amount}{' room' if supply.is_receptacle else ''} left"
