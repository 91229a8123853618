"""Whether a source of truth answers, and how much it holds."""

import msgspec

from netscli.core.errors import CouldNotTest
from netscli.core.run import Run
from netscli.core.text import capped
from netscli.integrations.nautobot import OLDEST, release_of, too_old
from netscli.integrations.rest import ApiError, RestClient
from netscli.integrations.source_of_truth.lookup import SITES
from netscli.integrations.source_of_truth.results import BackendConnection, BackendStatus
from netscli.settings.endpoint import Endpoint
from netscli.settings.integrations import Backend

COUNTED = {
    "devices": "dcim/devices",
    "interfaces": "dcim/interfaces",
    "addresses": "ipam/ip-addresses",
    "prefixes": "ipam/prefixes",
    "vlans": "ipam/vlans",
    "vrfs": "ipam/vrfs",
    "device_types": "dcim/device-types",
    "manufacturers": "dcim/manufacturers",
}


def status(rest: RestClient, backend: Backend, endpoint: Endpoint, run: Run) -> BackendStatus:
    about = rest.get(("status", ""), run)
    version = about.get(f"{backend}-version") if isinstance(about, dict) else None
    if not version:
        raise CouldNotTest(
            f"That server states no {endpoint.name} version. Check {endpoint.prefix}_URL."
        )
    if backend == "nautobot" and (release := release_of(version)) and release < OLDEST:
        run.warn(too_old(release))
    statistics = {}
    for name, path in ({"sites": SITES[backend]} | COUNTED).items():
        try:
            page = rest.get((*path.split("/"), ""), run, [("limit", 1)])
            with rest.reading_fields():
                statistics[name] = msgspec.convert(page["count"], int)
        except ApiError as error:
            if error.status != 403:
                raise
            run.mark_partial(
                f"{name} are not counted: {endpoint.prefix}_TOKEN may not view {path}."
            )
    connection = BackendConnection(endpoint.api_url.removesuffix("/api"), capped(str(version), 80))
    return BackendStatus("connected", connection, statistics)
