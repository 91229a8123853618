"""A site on the server: its own work pool, and a deployment of each flow in it."""

import asyncio
from contextlib import suppress
from datetime import timedelta
from typing import Any

from msgspec import Struct
from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.actions import WorkPoolCreate
from prefect.client.schemas.objects import ConcurrencyLimitConfig, ConcurrencyLimitStrategy
from prefect.exceptions import ObjectAlreadyExists, ObjectNotFound
from prefect.schedules import Cron, Interval, Schedule
from prefect.types.entrypoint import EntrypointType
from prefect.workers.process import ProcessWorker

from netscli.core.durations import parse_seconds
from netscli.core.errors import InvalidInput
from netscli.core.ports import parse_ports
from netscli.core.run import TICK_S, Run
from netscli.core.targets import each_target, parse_target
from netscli.core.text import quoted
from netscli.flows import parent
from netscli.flows import site as flows
from netscli.flows.results import TAG, Registered, key_of, pool_of
from netscli.flows.server import connected
from netscli.integrations.site_names import parse_site_name
from netscli.settings.integrations import Backend

SHORTEST_INTERVAL_S, LONGEST_INTERVAL_S = 60, 366 * 86_400
# After an outage, the runs that were missed are not all made up.
ONE_AT_A_TIME = ConcurrencyLimitConfig(
    limit=1, collision_strategy=ConcurrencyLimitStrategy.CANCEL_NEW
)


class Site(Struct, kw_only=True):
    name: str
    subnet: str | None
    ports: str | None
    devices: str | None
    vrf: str | None
    backend: Backend | None
    schedules: dict[str, str | None]  # For each flow, an interval or a cron line.
    timezone: str
    write: bool


def register(site: Site) -> list[Registered]:
    """Replaces what was registered before. Nothing is, unless all of it is valid."""
    name = parse_site_name(site.name)
    for target in each_target([text for text in (site.subnet, site.devices) if text is not None]):
        parse_target(target)
    if site.ports is not None:
        parse_ports(site.ports)
    records = {"site": name, "devices": site.devices, "backend": site.backend}
    plans: dict[str, tuple[Any, dict[str, Any]]] = {
        "sweep": (flows.sweep, {"site": name, "subnet": site.subnet, "ports": site.ports}),
        "drift": (flows.drift, records | {"subnet": site.subnet, "vrf": site.vrf}),
        "sync": (flows.sync, records),
        "all-sites": (parent.all_sites, {}),
    }
    deployments = [
        flow.to_deployment(
            key_of(name),
            parameters=parameters,
            schedules=_schedules(kind, site),
            work_pool_name=pool_of(name),
            tags=[TAG],
            concurrency_limit=ONE_AT_A_TIME,
            entrypoint_type=EntrypointType.MODULE_PATH,
        )
        for kind, (flow, parameters) in plans.items()
    ]
    with connected() as client:
        _create_pool(name, client)
        for deployment in deployments:
            deployment.apply()
    return [Registered(f"netscli-{kind}/{key_of(name)}", site.schedules[kind]) for kind in plans]


def work(site: str, run: Run) -> None:
    """Until the run is stopped."""
    with connected() as client:
        try:
            client.read_work_pool(pool := pool_of(site))
        except ObjectNotFound:
            raise InvalidInput(
                f"The site {quoted(site)} is not registered. Run `netscli flows-register` first."
            ) from None

    async def until_stopped() -> None:
        working = asyncio.ensure_future(ProcessWorker(pool, create_pool_if_not_found=False).start())
        while not (working.done() or run.stopped):
            await asyncio.sleep(TICK_S)
        working.cancel()
        with suppress(asyncio.CancelledError):
            await working

    asyncio.run(until_stopped())


def _create_pool(site: str, client: SyncPrefectClient) -> None:
    template = ProcessWorker.get_default_base_job_template()
    with suppress(ObjectAlreadyExists):
        client.create_work_pool(
            WorkPoolCreate(name=pool_of(site), type="process", base_job_template=template)
        )


def _schedules(kind: str, site: Site) -> list[Schedule]:
    if not (when := site.schedules[kind]):
        return []
    # On the schedule alone, so that a run started by hand is still dry.
    parameters = {"dry_run": False} if kind == "sync" and site.write else {}
    seconds = parse_seconds(when)
    if seconds is not None and not SHORTEST_INTERVAL_S <= seconds <= LONGEST_INTERVAL_S:
        raise InvalidInput(f"--{kind} is {quoted(when)}. Give from a minute to a year.")
    try:
        if seconds:
            return [Interval(timedelta(seconds=seconds), parameters=parameters)]
        return [Cron(" ".join(when.split()), timezone=site.timezone, parameters=parameters)]
    except ValueError:
        raise InvalidInput(
            f"--{kind} is {quoted(when)}. Give an interval such as 30m, a cron line such as "
            "'0 6 * * *', or off."
        ) from None
