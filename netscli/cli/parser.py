"""The command line's grammar, built from the declarations."""

import sys
from argparse import (
    REMAINDER,
    SUPPRESS,
    ArgumentParser,
    ArgumentTypeError,
    Namespace,
    RawDescriptionHelpFormatter,
)
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from netscli import __version__
from netscli.capability import catalogue
from netscli.capability.declaration import Capability, Command, Group
from netscli.capability.parameters import REQUIRED, Args, OneOf, Parameter
from netscli.cli import flags
from netscli.core.errors import InvalidInput
from netscli.core.text import nearest, printable, quoted
from netscli.output.streams import terminal_width
from netscli.output.view import USAGE

DESCRIPTION = "Find out what is on your network, and why something does not work."
EXAMPLES = (
    "discover                 # what is on this network?",
    "why nas:445              # why can't I reach it?",
    "scan nas -p 1-1024       # which ports are open, and what runs there?",
    "config claude-desktop    # let an AI assistant do all this",
    "scan --help",
)
FORMAT_NAMES = {"json": "JSON", "yaml": "YAML", "csv": "CSV", "md": "a Markdown table"}
Declared = tuple[Command, Capability]


class Parser(ArgumentParser):
    def __init__(self, prog: str, **details: Any) -> None:
        super().__init__(
            prog,
            formatter_class=partial(RawDescriptionHelpFormatter, width=terminal_width() - 2),
            allow_abbrev=False,  # Or a new flag would break scripts that shortened an old one.
            add_help=False,
            **details,
        )

    def error(self, message: str) -> NoReturn:
        self.errors([message])

    def errors(self, messages: Sequence[str]) -> NoReturn:
        lines = "".join(f"{self.prog}: {printable(message)}\n" for message in messages)
        self.exit(USAGE, f"{lines}See '{self.prog} --help'.\n")


class Overview(Parser):
    """Reads as far as the command's name, so that only that command need be loaded."""

    def __init__(self) -> None:
        super().__init__("netscli", usage="netscli [OPTIONS] COMMAND [ARGUMENTS]")
        _add_root_options(self)
        self.add_argument("command", nargs="?", help=SUPPRESS)
        self.add_argument("arguments", nargs=REMAINDER, help=SUPPRESS)

    def format_help(self) -> str:
        lines = [DESCRIPTION]
        for group, members in commands_by_group().items():
            lines += ["", f"{group.value}:"]
            lines += [f"  {command.name:16}{_brief(capability)}" for command, capability in members]
        self.description, self.epilog = "\n".join(lines), _examples(EXAMPLES)
        return super().format_help()


def commands_by_group() -> dict[Group, list[Declared]]:
    commands = sorted(catalogue.commands(), key=lambda declared: declared[0].name)
    return {group: [pair for pair in commands if pair[0].group is group] for group in Group}


def build_parser() -> ArgumentParser:
    """Every command, for the completions and the man page."""
    parser = Parser("netscli", description=DESCRIPTION, epilog=_examples(EXAMPLES))
    _add_root_options(parser)
    subparsers = parser.add_subparsers(dest="command", metavar="COMMAND", title="commands")
    for command, capability in (pair for group in commands_by_group().values() for pair in group):
        _describe(subparsers.add_parser(command.name, help=_brief(capability)), command, capability)
    return parser


def command_parser(command: Command, capability: Capability) -> Parser:
    parser = Parser(f"netscli {command.name}")
    _describe(parser, command, capability)
    return parser


def parse(arguments: Sequence[str]) -> tuple[Command, Capability, Namespace]:
    (command, capability), words = _named_in(arguments)
    parser = command_parser(command, capability)
    ours = flags.actions_by_flag(parser)
    words = flags.with_values_attached(words, ours)
    if complaints := flags.complaints(command.name, words, ours):
        parser.errors(complaints)
    typed, rest = parser.parse_known_args(words)
    if rest:  # argparse ends a list, such as the targets, at the first flag.
        listed = next(filter(_is_positional_list, capability.parameters("command")), None)
        if not listed:
            parser.error(f"unrecognised arguments: {' '.join(rest)}")
        more = [word for word in rest if word != "--"]
        setattr(typed, listed.field, [*getattr(typed, listed.field), *more])
    return command, capability, typed


def arguments_of(capability: Capability, typed: Namespace) -> Args:
    fields = capability.args.__struct_fields__
    values = {name: value for name, value in vars(typed).items() if name in fields}
    for parameter in capability.parameters("command"):
        if _repeats(parameter) and not values[parameter.field]:
            values[parameter.field] = parameter.default
        elif parameter.combine:
            values[parameter.field] = parameter.combine(values[parameter.field])
    return capability.args(**values)


def settings_of(command: Command, typed: Namespace) -> dict[str, str]:
    given = {flag.field: getattr(typed, flag.field) for flag in command.settings}
    return {name: str(value) for name, value in given.items() if value is not None}


def _named_in(arguments: Sequence[str]) -> tuple[Declared, list[str]]:
    """The command, and the words on either side of its name."""
    overview = Overview()
    typed, unknown = overview.parse_known_args(arguments)
    if typed.command is None:
        if unknown:
            overview.error(f"unrecognised arguments: {' '.join(unknown)}")
        overview.print_help()
        sys.exit()
    commands = catalogue.commands(likely=typed.command)
    if not (found := next((pair for pair in commands if pair[0].name == typed.command), None)):
        overview.error(f"there is no command {quoted(typed.command)}.{_advice(typed.command)}")
    words = list(arguments)
    last = len(words) - len(typed.arguments)
    del words[last - 1 - words[:last][::-1].index(typed.command)]
    return found, words


def _advice(typed: str) -> str:
    from netscli.cli.other_tools import command_advice

    if advice := command_advice(typed):
        return f" {advice}"
    if "." in typed or ":" in typed:
        return " A target comes after a command, such as inspect, scan or why."
    meant = nearest(typed, [command.name for command, _ in catalogue.commands()])
    return f" Did you mean '{meant}'?" if meant else ""


def _describe(parser: ArgumentParser, command: Command, capability: Capability) -> None:
    parser.description = _description(command, capability)
    parser.epilog = _examples([f"{command.name} {example}" for example in command.examples])
    _add_parameters(parser, [*capability.parameters("command"), *command.settings])
    _add_formats(parser, command)
    _add_global_options(parser.add_argument_group("for every command"))


def _add_parameters(parser: ArgumentParser, parameters: Iterable[Parameter]) -> None:
    groups: dict[OneOf | None, Any] = {None: parser}
    for parameter in parameters:
        if parameter.sets:
            _add_alternatives(parser, parameter)
            continue
        if (one_of := parameter.one_of) and one_of not in groups:
            groups[one_of] = parser.add_mutually_exclusive_group(required=one_of.required)
        is_required = parameter.default is REQUIRED
        names = spellings(parameter)
        details = _reading(parameter) | {"help": _help(parameter)}
        if not (is_required or _repeats(parameter)):
            details["default"] = parameter.default
        if names[0].startswith("-"):
            details |= {"dest": parameter.field, "required": is_required}
        else:
            details |= {"metavar": names[0]} | ({} if is_required else {"nargs": "?"})
            names = (parameter.field,)
        groups[one_of].add_argument(*names, **details | parameter.argparse)


def _add_alternatives(parser: ArgumentParser, parameter: Parameter) -> None:
    group = parser.add_mutually_exclusive_group()
    for flag, (value, about) in zip(parameter.names, parameter.sets.items(), strict=True):
        group.add_argument(
            flag, dest=parameter.field, action="store_const", const=value, help=about
        )


def spellings(parameter: Parameter) -> tuple[str, ...]:
    """Its flags, or its name as a positional argument."""
    flag = f"--{parameter.field.replace('_', '-')}"
    return parameter.names or (parameter.field.upper() if parameter.default is REQUIRED else flag,)


def _reading(parameter: Parameter) -> dict[str, Any]:
    if parameter.read:
        return {"type": _as_converter(parameter.read)}
    if parameter.choices:
        return {"type": str.lower, "choices": parameter.choices}
    if parameter.kinds == {bool}:
        return {"action": "store_false" if parameter.default else "store_true"}
    if parameter.kinds == {int}:
        return {"type": whole_number(parameter.minimum), "metavar": "N"}
    return {}


def _repeats(parameter: Parameter) -> bool:
    return parameter.argparse.get("action") == "append" or parameter.argparse.get("nargs") == "*"


def _is_positional_list(parameter: Parameter) -> bool:
    is_list = parameter.argparse.get("nargs") in ("*", "+")
    return is_list and not spellings(parameter)[0].startswith("-")


def _help(parameter: Parameter) -> str:
    default = parameter.default
    shown = f" (default: {default})" if default and type(default) in (int, str) else ""
    return (parameter.help + shown).replace("%", "%%")


def _add_formats(parser: ArgumentParser, command: Command) -> None:
    parser.set_defaults(output_format=command.default_format)
    if command.formats:
        formats = parser.add_argument_group("output").add_mutually_exclusive_group()
        for name in command.formats:
            about = f"Print {FORMAT_NAMES[name]}"
            formats.add_argument(
                f"--{name}", dest="output_format", action="store_const", const=name, help=about
            )


def _add_root_options(parser: ArgumentParser) -> None:
    _add_global_options(parser)
    version = f"netscli {__version__}"
    parser.add_argument(
        "-V", "--version", action="version", version=version, help="Show the version"
    )


def _add_global_options(parser: Any) -> None:
    """They may come before the command or after it."""
    parser.add_argument("-h", "--help", action="help", help="Show this help")
    parser.add_argument(
        "-j",
        "--concurrency",
        type=whole_number(0),
        metavar="N",
        help="Probes in flight, up to 1024 (default: 256)",
    )
    parser.add_argument("--env-file", type=Path, metavar="FILE", help="Read settings from here")
    parser.add_argument(
        "-q",
        "--quiet",
        action="store_true",
        help="Print only errors. The exit status has the answer",
    )
    parser.add_argument(
        "--debug",
        action="store_true",
        help="Log what is sent and decided, and any traceback, on stderr",
    )


def whole_number(lowest: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not (text.strip().isdecimal() and len(text) < 12 and int(text) >= lowest):
            raise ArgumentTypeError(f"{text!r} is not a whole number of {lowest} or more")
        return int(text)

    return read


def _as_converter(read: Callable[[str], Any]) -> Callable[[str], Any]:
    def convert(text: str) -> Any:
        try:
            return read(text)
        except InvalidInput as error:
            raise ArgumentTypeError(str(error)) from None

    return convert


def _brief(capability: Capability) -> str:
    return capability.summary.removesuffix(".")


def _description(command: Command, capability: Capability) -> str:
    """A sentence a line."""
    return f"{capability.summary} {command.details}".strip().replace(". ", ".\n")


def _examples(lines: Sequence[str]) -> str | None:
    return "\n  netscli ".join(["examples:", *map(str.rstrip, lines)]) if lines else None
