"""Where the answers of several sources differ."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from netscli.core.results import DnsRecord
from netscli.core.run import Run
from netscli.core.text import capped, some_of
from netscli.features.dns.answers import TypeAnswer
from netscli.features.dns.records import row

SYSTEM = "the system"


def compared(
    name: str, answers: Sequence[TypeAnswer], system: Mapping[str, list[DnsRecord]]
) -> list[DnsRecord]:
    """A row differs unless every source that answered gives it. A failure always differs."""
    kinds = list(dict.fromkeys(answer.kind for answer in answers))
    found = [
        kind
        for kind in kinds
        if system.get(kind) or any(_values(a.records, kind) for a in answers if a.kind == kind)
    ]
    rows: list[DnsRecord] = []
    for kind in found or kinds[:1]:
        of_kind = [answer for answer in answers if answer.kind == kind]
        views = _views(of_kind, system, kind)
        agreed = set.intersection(*views.values()) if views else set()
        rcodes = {answer.reply.rcode for answer in of_kind if answer.reply and not answer.failed}
        records = [record for answer in of_kind for record in answer.rows()]
        if kind in system:
            records = (system[kind] or [row(name, kind, None, named=False)]) + records
        for record in records:
            if not record.value:
                differs = bool(record.error or any(views.values()) or len(rcodes) > 1)
            elif record.record_type == kind:
                differs = _comparable(record) not in agreed
            elif "CNAME" in found:
                continue  # The alias has rows of its own.
            else:
                differs = any(_lacks(answer, record) for answer in of_kind)
            rows.append(replace(record, differs=differs))
    return rows


def warn_of_differences(
    answers: Sequence[TypeAnswer], system: Mapping[str, list[DnsRecord]], run: Run
) -> None:
    for kind in dict.fromkeys(answer.kind for answer in answers):
        views = _views([answer for answer in answers if answer.kind == kind], system, kind)
        if len(set(map(frozenset, views.values()))) > 1:
            said = (
                f"{who} gives {some_of(sorted(got), 3) or 'none'}" for who, got in views.items()
            )
            run.warn(capped(f"The servers differ on {kind}: {'; '.join(said)}.", 1000))


def _views(
    answers: Sequence[TypeAnswer], system: Mapping[str, list[DnsRecord]], kind: str
) -> dict[str, set[str]]:
    """The values of one type, by each source that answered."""
    views: dict[str, set[str]] = {}
    for answer in answers:
        if answer.reply and not answer.failed:
            label = answer.reply.server.label
            while label in views:  # Two URLs of one host.
                label += " again"
            views[label] = _values(answer.records, kind)
    if kind not in system:
        return views
    given = _values(system[kind], kind)
    if kind == "PTR" and given:  # The system gives only one of an address's names.
        given = next((view for view in views.values() if given <= view), given)
    return {SYSTEM: given} | views


def _lacks(answer: TypeAnswer, record: DnsRecord) -> bool:
    given = _values(answer.records, record.record_type)
    return not answer.failed and _comparable(record) not in given


def _values(records: Sequence[DnsRecord], kind: str) -> set[str]:
    return {_comparable(record) for record in records if record.record_type == kind}


def _comparable(record: DnsRecord) -> str:
    holds_names = record.record_type in ("CNAME", "DNAME", "MX", "NS", "PTR", "SOA", "SRV")
    return record.value.lower() if holds_names else record.value
