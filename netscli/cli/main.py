"""The `netscli` command: run one capability, print its outcome, and choose the exit status."""

import os
import signal
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, NoReturn

from netscli import __version__
from netscli.capability.declaration import Capability, Command, load
from netscli.cli.parser import Parser, arguments_of, parse, settings_of
from netscli.cli.progress import ProgressBar
from netscli.core.debug_log import DebugLog
from netscli.core.error_messages import user_message
from netscli.core.errors import CouldNotTest, InvalidInput, NetscliError, UsageError
from netscli.core.events import Event
from netscli.core.results import Outcome
from netscli.core.run import Run
from netscli.core.system.descriptors import raise_descriptor_limit
from netscli.core.text import printable
from netscli.output import streams
from netscli.output.screen import Screen
from netscli.output.view import FAILED, INTERRUPTED, OK, PARTIAL, View
from netscli.runtime import Call, Runtime
from netscli.settings.values import Values

log = DebugLog(__name__)


def main() -> NoReturn:
    streams.prepare()
    status = OK
    try:
        command, capability, typed = parse(sys.argv[1:])
        status = _execute(command, capability, typed)
        with suppress(BrokenPipeError):
            sys.stdout.flush()
    except UsageError as error:
        Parser(f"netscli {command.name}").error(str(error))
    except SystemExit:  # After --help. Python's own last flush would complain of a closed pipe.
        try:
            sys.stdout.flush()
        except BrokenPipeError:
            os._exit(OK)
        raise
    except BrokenPipeError:  # The reader, such as `head`, has all that it wants.
        pass
    except KeyboardInterrupt:
        status = INTERRUPTED
    except Exception as error:
        with suppress(OSError):
            print(f"netscli: {printable(user_message(error))}", file=sys.stderr)
        status = FAILED
    os._exit(status)  # An ordinary exit would wait on locks that abandoned lookups may hold.


def _execute(command: Command, capability: Capability, typed: Namespace) -> int:
    raise_descriptor_limit()
    if typed.output_format == "json":
        streams.escape_for_a_legacy_code_page("json")
    values = Values(settings_of(command, typed), typed.env_file)
    if typed.debug:
        from netscli.output.log import debug_to_stderr

        debug_to_stderr(values.secrets())
        log.debug("netscli %s, Python %s", __version__, sys.version)
        log.debug("Env file: %s", values.env_file)
    runtime = Runtime.from_values(values)
    args = arguments_of(capability, typed)
    args.check_usage()
    colour = runtime.settings.colour
    view: View[Any, Any] = (load(command.view) if command.view else View)(args, colour)
    live = Screen(sys.stdout, colour, carries_on=view.outlives_reader)
    reader_left = False

    def on_event(event: Event) -> None:
        nonlocal reader_left
        if typed.quiet:
            return
        bar.report(event)
        try:
            view.show_event(live, event)
        except BrokenPipeError:
            reader_left = True
            run.cancel()

    with ProgressBar(colour, wanted=command.shows_progress and not typed.quiet) as bar:
        run = runtime.new_run(on_event=on_event)
        run.configure(concurrency=typed.concurrency)
        _stop_on_interrupt(run)
        with _explaining_a_number_for_an_interface(typed, run):
            outcome = capability.perform(args, Call(run, runtime), command.run)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if not (reader_left or typed.quiet):
        _print(view, outcome, typed.output_format, colour)
    if (status := view.exit_status(outcome)) is not None:
        return status
    return PARTIAL if outcome.partial and not reader_left else OK


@contextmanager
def _explaining_a_number_for_an_interface(typed: Namespace, run: Run) -> Iterator[None]:
    """The system's ping takes `-i` for the interval, and here a number is an interface's index."""
    interface = getattr(typed, "interface", None) or ""
    has_interval = any(name.startswith("interval") for name in vars(typed))
    if not (has_interval and interface.replace(".", "", 1).isdecimal()):
        yield
        return
    hint = f"Here -i names an interface. For the time between probes, use --interval {interface}s."
    run.warn(hint)
    try:
        yield
    except (CouldNotTest, InvalidInput) as error:
        raise type(error)(f"{error} {hint}") from None


def _stop_on_interrupt(run: Run) -> None:
    """The first Ctrl-C ends the run, which returns what it has. The second ends the program."""

    def interrupt(*_: object) -> None:
        if run.cancelled:
            raise KeyboardInterrupt
        run.cancel()

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, interrupt)


def _print(
    view: View[Any, Any], outcome: Outcome[Any], output_format: str | None, colour: bool | None
) -> None:
    """A reader that leaves early changes nothing of what was found, nor the exit status."""
    try:
        if output_format:
            from netscli.output import formats

            rows = view.rows(outcome.value)
            formats.write(output_format, outcome.value, rows, sys.stdout, view.last_columns)
        else:
            view.show(Screen(sys.stdout, colour), outcome)
        sys.stdout.flush()
    except BrokenPipeError:
        pass
    except OSError as error:
        raise NetscliError(f"Could not write the result: {error.strerror}.") from error
    finally:  # A reader that left early has still read something that may need a warning.
        with suppress(OSError):  # It may have been reading these too.
            for note in () if output_format else outcome.notes:
                view.stderr.line(note, "dim")
            for warning in () if view.shows_warnings_itself else outcome.warnings:
                view.stderr.line(f"warning: {warning}", "yellow")
