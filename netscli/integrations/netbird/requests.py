"""Checks and sends the request of any NetBird tool, and reads its reply."""

from collections.abc import Iterator, Mapping
from typing import Any

from netscli.core.errors import CouldNotTest, InvalidInput
from netscli.core.run import Run
from netscli.core.text import quoted, some_of
from netscli.integrations.netbird.catalogue import shapes
from netscli.integrations.netbird.routes import ApiRoute
from netscli.integrations.netbird.validation import checked
from netscli.integrations.rest import OutcomeUnknown, RestClient


def send(route: ApiRoute, given: Mapping[str, Any], rest: RestClient, run: Run) -> Any:
    shape = shapes()[route.name]
    ids = {name: str(given[name]).strip() for name in route.parameters}
    for name, words in shape.reserved.items():
        if ids[name] in words:
            raise InvalidInput(f"{name} is {quoted(ids[name])}, which is not an id.")
    path = [segment.format_map(ids) for segment in route.path.split("/")[1:]]
    if route.writes:
        body = checked("body", given["body"], shape.body) if shape.body else None
        if body and route.name in ("create_policy", "update_policy"):
            _check_policy(body, run)
        reply = rest.write(route.method, path, run, json=body)
        try:
            with rest.reading_fields():
                lost = _lost_ids(body, reply)
        except CouldNotTest as error:
            raise OutcomeUnknown(str(error), "NetBird") from None
        if lost:
            run.mark_partial(f"NetBird saved it without {some_of(lost)}: it knows no such id.")
    else:
        query = checked("query", given.get("query") or {}, shape.query) if shape.query else {}
        reply = rest.get(path, run, [(name, _as_text(value)) for name, value in query.items()])
    if route.secret and route.verb == "create":
        run.note(f"Keep this reply private: it may hold {route.secret}.")
    if reply is None and route.verb == "list":  # Older servers give null for an empty list.
        return []
    if reply is None:
        run.note("NetBird accepted the request, and sent no body.")
    return reply


def _check_policy(policy: dict[str, Any], run: Run) -> None:
    """Catches rules that the server accepts, but that permit more than they appear to."""
    for rule in policy["rules"]:
        has_ports = rule.get("ports") or rule.get("port_ranges")
        is_enabled = policy["enabled"] and rule["enabled"]
        if rule["protocol"] == "netbird-ssh" and is_enabled and not has_ports:
            raise InvalidInput(
                "Nothing was sent. NetBird applies a netbird-ssh rule with no ports to every TCP "
                'port. Give it "ports": ["22"], or use the protocol tcp if you mean them all.'
            )
        is_from_a_peer = rule.get("sourceResource", {}).get("type") == "peer"
        if is_from_a_peer and policy.get("source_posture_checks"):
            run.warn(
                "NetBird applies no posture check to a peer that is given as sourceResource. "
                "To have it checked, put it in a group and give that in sources."
            )


def _as_text(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _lost_ids(body: Any, reply: Any) -> list[str]:
    """NetBird drops a policy's unknown groups and posture checks, and still answers 200."""
    if not (body and "rules" in body and isinstance(reply, dict)):
        return []
    saved = set(_references(reply))
    return [
        f"{field} {quoted(id_)}" for field, id_ in _references(body) if (field, id_) not in saved
    ]


def _references(policy: dict[str, Any]) -> Iterator[tuple[str, str]]:
    for holder in (policy, *(policy.get("rules") or ())):
        for field in ("source_posture_checks", "sources", "destinations"):
            for reference in holder.get(field) or ():
                yield field, reference["id"] if isinstance(reference, dict) else reference
