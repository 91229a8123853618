"""The command line's grammar, built from the commands."""

import sys
from argparse import SUPPRESS, ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from netscli import __version__
from netscli.cli.commands.catalogue import COMMANDS
from netscli.cli.declare import USAGE, Command, whole_number
from netscli.core.text import printable

DESCRIPTION = "Find out what is on your network, and why something does not work."
EXAMPLES = (
    "discover                 # what is on this network?",
    "scan nas -p 1-1024       # which ports are open, and what runs there?",
    "sweep -p 22,80 --csv     # the same for every host, for a spreadsheet",
    "config claude-desktop    # let an AI assistant do all this",
    "scan --help",
)
FORMAT_NAMES = {"json": "JSON", "yaml": "YAML", "csv": "CSV", "md": "a Markdown table"}


class Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(USAGE, f"{self.prog}: {printable(message)}\nSee '{self.prog} --help'.\n")


def build_parser(only: Command | None = None) -> ArgumentParser:
    parser = Parser(
        prog="netscli",
        description=DESCRIPTION,
        epilog=_examples(EXAMPLES),
        formatter_class=RawDescriptionHelpFormatter,
        allow_abbrev=False,  # Or a new flag would break scripts that shortened an old one.
    )
    parser.add_argument("-V", "--version", action="version", version=f"netscli {__version__}")
    _add_global_options(parser, default=None)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", title="commands")
    for command in [only] if only else COMMANDS.values():
        _add_options(
            command,
            commands.add_parser(
                command.name,
                help=command.summary,
                description=command.description,
                epilog=_examples([f"{command.name} {each}" for each in command.examples]),
                formatter_class=RawDescriptionHelpFormatter,
                allow_abbrev=False,
            ),
        )
    return parser


def parse(arguments: Sequence[str]) -> tuple[Command, Namespace]:
    # Building every command's options would add a tenth to the start-up time.
    parser = build_parser(COMMANDS.get(arguments[0]) if arguments else None)
    args, unknown = parser.parse_known_args(arguments)
    # argparse ends a list of targets at the first flag.
    if "targets" in args and not any(word.startswith("-") for word in unknown):
        args.targets += unknown
    elif unknown:
        parser.prog += f" {args.command}" if args.command else ""
        parser.error(f"unrecognised arguments: {' '.join(unknown)}")
    if args.command is None:
        parser.print_help()
        sys.exit()
    return COMMANDS[args.command], args


def _add_options(command: Command, parser: ArgumentParser) -> None:
    for add in command.options:
        add(parser)
    _add_global_options(parser, default=SUPPRESS)
    parser.set_defaults(format=None)
    if command.formats:
        formats = parser.add_argument_group("output").add_mutually_exclusive_group()
        for name in command.formats:
            about = f"print {FORMAT_NAMES[name]}"
            formats.add_argument(
                f"--{name}", dest="format", action="store_const", const=name, help=about
            )


def _add_global_options(parser: ArgumentParser, default: object) -> None:
    """They may come before the command or after it."""
    parser.add_argument(
        "-j",
        "--concurrency",
        type=whole_number(0),
        default=default,
        metavar="N",
        help="probes in flight, up to 1024 (default: 256)",
    )
    parser.add_argument(
        "--env-file", type=Path, default=default, metavar="FILE", help="read settings from here"
    )


def _examples(lines: Sequence[str]) -> str | None:
    return "\n  netscli ".join(["examples:", *map(str.rstrip, lines)]) if lines else None
