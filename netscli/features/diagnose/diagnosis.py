"""Diagnosing a target as a program would reach it: by its proxy, its hosts line, its redirects."""

from netscli.core.errors import CouldNotTest, InvalidInput, Refused
from netscli.core.results import Outcome
from netscli.core.run import Run
from netscli.features.diagnose.client_options import ClientOptions
from netscli.features.diagnose.destination import Destination, parse_destination
from netscli.features.diagnose.evidence.host import Evidence
from netscli.features.diagnose.gather.access import investigate
from netscli.features.diagnose.gather.investigation import Investigation
from netscli.features.diagnose.results import Diagnosis
from netscli.features.diagnose.rules.http import MAX_REDIRECTS, location_of
from netscli.features.diagnose.rules.verdict import diagnosis_of, unfinished_diagnosis


def diagnose(text: str, run: Run, options: ClientOptions | None = None) -> Outcome[Diagnosis]:
    destination = parse_destination(text)
    try:
        hops = [] if run.stopped else follow_redirects(destination, run, options)
    except CouldNotTest:
        if not run.stopped:
            raise
    if run.stopped:  # Silence that was not waited out proves nothing.
        run.cut_short("the diagnosis is not complete.")
        return run.finish(unfinished_diagnosis(destination, run.why_stopped))
    return run.finish(diagnosis_of(*hops))


def follow_redirects(
    destination: Destination, run: Run, options: ClientOptions | None = None
) -> list[Evidence]:
    """The evidence for the target, and for each URL that it redirects to."""
    investigation = Investigation(run, options=options)
    hops = [investigate(destination, investigation)]
    while (location := location_of(last := hops[-1])) and not run.stopped:
        assert last.service and last.service.session
        if len(hops) > MAX_REDIRECTS:
            break
        try:
            here = last.destination.url_for(last.service.session.protocol)
            if not (url := here.join(location)):
                break
            onward = Destination.for_url(url, is_websocket=destination.is_websocket)
            try:
                hops.append(investigate(onward, investigation))
            except Refused as refusal:
                hops.append(Evidence(destination=onward, refusal=str(refusal)))
        except InvalidInput as error:
            last.bad_redirect = str(error)
            break
    return hops
