"""The real server, with the tools that the conformance suite's task scenarios call."""

import threading
from typing import Annotated

from netscli.capability import Capability, Effects, Tool
from netscli.capability.parameters import Args
from netscli.cli.main import main
from netscli.core.errors import CouldNotTest
from netscli.features.ping import spec

RELEASE = threading.Semaphore(0)


class FixtureArgs(Args):
    name: Annotated[str, "Whom to greet"] = ""
    label: Annotated[str, "Ignored"] = ""
    seconds: Annotated[float, "How long to take"] = 1
    rows: Annotated[int, "How many to return"] = 1
    held: Annotated[bool, "Take until RELEASE, and not that long"] = False


def _wait(args, call):
    if args.held:
        RELEASE.acquire(timeout=30)
    else:
        call.run.sleep(args.seconds)


def greet(args, call):
    return call.run.finish([f"Hello, {args.name}!"])


def slow_compute(args, call):
    call.run.progress(0.25, "computing")
    _wait(args, call)
    return call.run.finish([f"row {number}" for number in range(args.rows)])


def confirm_delete(args, call):
    return slow_compute(args, call)  # It asks nothing, so an answer to it must be ignored.


def failing_job(args, call):
    _wait(args, call)
    raise CouldNotTest("It broke at the end.")


FIXTURES = {
    work.__name__: Capability(
        summary="A fixture.",
        run=f"{__name__}:{work.__name__}",
        args=FixtureArgs,
        result=list[str],
        tools=[
            Tool(
                work.__name__,
                "A fixture",
                ["network"],
                Effects.READS_THIS_MACHINE,
                may_outlast_call=work is not greet,
            )
        ],
    )
    for work in (greet, slow_compute, confirm_delete, failing_job)
}

if __name__ == "__main__":
    vars(spec).update(FIXTURES)
    main()
