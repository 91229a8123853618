"""Runs every comparison. Packets go to loopback only."""

import platform

from msgspec.structs import replace

from netscli import __version__
from netscli.core.debug_log import DebugLog
from netscli.core.errors import CouldNotTest
from netscli.core.results import Outcome
from netscli.core.run import Run
from netscli.features.doctor.self_test import loopback, tables
from netscli.features.doctor.self_test.masking import Mask
from netscli.features.doctor.self_test.results import SelfTest, SystemComparison

log = DebugLog(__name__)


def self_test(run: Run) -> Outcome[SelfTest]:
    # The probes' own warnings are not masked, so they stay out of the result.
    probing, mask = Run(run.policy, run.budget), Mask()
    comparisons = []
    for name, test in (tables.tests(probing) | loopback.tests(probing)).items():
        if run.stopped:
            run.cut_short("some comparisons were not made.")
            break
        comparison = _attempt(name, test)
        comparisons.append(replace(comparison, detail=mask(comparison.detail)))
    report = SelfTest(
        netscli=__version__,
        python=f"{platform.python_implementation()} {platform.python_version()}",
        system=platform.platform(),
        comparisons=comparisons,
    )
    return run.finish(report)


def _attempt(name: str, test: tables.Test) -> SystemComparison:
    try:
        return test()
    except CouldNotTest as error:
        return SystemComparison(name=name, outcome="not tested", against="", detail=str(error))
    except Exception as error:  # Finding these is what the self-test is for.
        log.debug("the comparison %s failed", name, exc_info=True)
        detail = f"netscli failed with {type(error).__name__}: {error}"
        return SystemComparison(name=name, outcome="mismatch", against="", detail=detail)
