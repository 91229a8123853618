"""A connection's diagnosis, with what NetBird knows if the target is one of its peers."""

from msgspec.structs import replace

from netscli.capability.inputs import path_of, targets_of
from netscli.core.errors import CouldNotTest, InvalidInput, Refused
from netscli.core.results import Outcome
from netscli.core.system.trust import read_authorities
from netscli.features.diagnose.client_options import ClientOptions, parse_resolve
from netscli.features.diagnose.destination import parse_destination
from netscli.features.diagnose.diagnosis import diagnose
from netscli.features.diagnose.results import Diagnosis, DiagnosisStep
from netscli.features.diagnose.rules.verdict import untested_diagnosis
from netscli.features.diagnose.spec import DiagnoseArgs
from netscli.features.diagnose.typed_targets import typed_targets
from netscli.runtime import Call, Runtime

NETBIRD_TIMEOUT_S = 4
MAX_TARGETS = 256


def why(args: DiagnoseArgs, call: Call) -> Outcome[Diagnosis]:
    options = _client_options(args)
    found = _diagnose(args.target, options, call)
    _warn_of_unused(options, call)
    return call.run.finish(found)


def why_targets(args: DiagnoseArgs, call: Call) -> Outcome[Diagnosis] | Outcome[list[Diagnosis]]:
    """One after another, since two diagnoses would measure each other's traffic."""
    run = call.run
    targets = typed_targets(args.targets, run) + targets_of(replace(args, targets=None), run)
    if len(targets) == 1 and not args.reads_a_file:
        return why(replace(args, target=targets[0]), call)
    if len(targets := list(dict.fromkeys(targets))) > MAX_TARGETS:
        raise Refused(
            f"{len(targets):,} targets were given; the limit is {MAX_TARGETS}. Nothing was sent. "
            "Give them in parts, or use scan to learn which need a diagnosis."
        )
    options, found = _client_options(args), []
    destinations = [parse_destination(target) for target in targets]  # Before anything is sent.
    for at, (target, destination) in enumerate(zip(targets, destinations, strict=True)):
        try:
            with run.phase(at / len(targets), (at + 1) / len(targets)):
                found.append(_diagnose(target, options, call))
        except (CouldNotTest, InvalidInput, Refused) as error:
            run.mark_partial(f"{destination.label} was not tested. {error}")
            found.append(untested_diagnosis(destination, str(error)))
    _warn_of_unused(options, call)
    return run.finish(found)


def _client_options(args: DiagnoseArgs) -> ClientOptions:
    entries = [args.resolve] if isinstance(args.resolve, str) else args.resolve
    return ClientOptions(
        resolve=[parse_resolve(entry) for entry in entries],
        authorities=None if args.ca_file is None else read_authorities(path_of(args.ca_file)),
        insecure=args.insecure,
    )


def _warn_of_unused(options: ClientOptions, call: Call) -> None:
    """Or the verdict would pass for one about that address."""
    for given in options.resolve:
        if given not in options.used and not call.run.stopped:
            call.run.warn(
                f"--resolve's {given.addresses[0]} was not used: it is for direct connections to "
                f"{given.name}:{given.port}, and none needed it."
            )


def _diagnose(target: str, options: ClientOptions, call: Call) -> Diagnosis:
    try:
        netbird = call.runtime.netbird_settings
    except InvalidInput as error:
        netbird = None
        call.run.warn(f"NetBird was not asked. {error}")
    found = diagnose(target, call.run, options).value
    if netbird and "PEERS" in netbird.enabled and not call.run.stopped:
        return _with_netbird(found, target, call.runtime, "POLICIES" in netbird.enabled)
    return found


def _with_netbird(
    found: Diagnosis, target: str, runtime: Runtime, may_read_policies: bool
) -> Diagnosis:
    from netscli.integrations.netbird import peer_diagnosis

    if not peer_diagnosis.may_be_a_peer(found.ip):
        return found
    destination = parse_destination(target)
    findings = peer_diagnosis.findings(
        found.ip or destination.host,
        None if destination.is_udp else destination.port,
        runtime.netbird,
        runtime.new_run(NETBIRD_TIMEOUT_S),
        may_read_policies=may_read_policies,
    )
    found.steps += [DiagnosisStep("netbird", finding.outcome, finding.text) for finding in findings]
    # What the probes got through to outweighs what the records say of it.
    if found.reachable or found.cause == "port_closed":
        return found
    findings.sort(key=lambda finding: finding.outcome != "failed")
    if not (causes := [finding for finding in findings if finding.next_step]):
        return found
    summary = f"{found.summary} In NetBird, {'; '.join(cause.text for cause in causes)}."
    return replace(found, summary=summary, next_step=causes[0].next_step)
