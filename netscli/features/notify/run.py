"""Sends one test message to every service at once, with no retry."""

from datetime import UTC, datetime
from functools import partial

from netscli.capability.parameters import Args
from netscli.core.clock import monotonic
from netscli.core.debug_log import DebugLog
from netscli.core.errors import InvalidInput
from netscli.core.results import Outcome
from netscli.core.run import TICK_S
from netscli.core.threads import Task
from netscli.features.notify.messages import compose, moment
from netscli.features.notify.sending import configured_services
from netscli.features.notify.spec import NotifyResult
from netscli.runtime import Call
from netscli.settings.notify import NAME

log = DebugLog(__name__)

LONGEST_WAIT_S = 30.0


def notify(args: Args, call: Call) -> Outcome[list[NotifyResult]]:
    if not (services := configured_services(call.runtime.settings)):
        raise InvalidInput(
            f"Notifications are not set up. Set {NAME} to one or more apprise URLs, such as "
            "ntfys://ntfy.example.com/network."
        )
    line = f"{moment(datetime.now(UTC).isoformat())}  Changes and outages will be sent here."
    message = compose("test", [line], "info")
    tasks = [Task(partial(service.send, message)) for service in services]
    run, until, deliveries = call.run, monotonic() + LONGEST_WAIT_S, []
    for service, task in zip(services, tasks, strict=True):
        while not (finished := task.wait(TICK_S)) and not run.stopped and monotonic() < until:
            pass
        error: str | None = "it had not answered yet"
        if finished:
            error = failure.reason if (failure := task.result()) else None
        log.debug("Sent a test message to %s; failure: %s", service, error)
        deliveries.append(
            NotifyResult(
                url=service.masked_url, service=service.name, delivered=not error, error=error
            )
        )
    return run.finish(deliveries, delivered=sum(row.delivered for row in deliveries))
