"""Completion scripts and the manual page, both made from the parser."""

import re
from argparse import ArgumentParser, HelpFormatter
from collections.abc import Iterator
from functools import partial
from typing import Any

from netscli import __version__
from netscli.cli.declare import FAILED, INTERRUPTED, OK, PARTIAL, USAGE
from netscli.cli.parser import build_parser

UNWRAPPED = 1000  # Columns. `man` does the wrapping.
TEXT_MARK = "\0"  # Stands for roff's \&, whose backslash the library would escape.
EXIT_STATUSES = {
    OK: "Success.",
    FAILED: "A failure, or a value that was refused.",
    USAGE: "A mistake in the command line.",
    PARTIAL: "The result is partial. A warning says what is missing.",
    INTERRUPTED: "Interrupted, with no result.",
}


def completion_script(shell: Any) -> str:
    import shtab

    root = build_parser()
    for parser in _with_commands(root):
        for action in parser._actions:
            if action.metavar == "FILE":
                vars(action)["complete"] = shtab.FILE
            elif not action.option_strings and not action.choices:
                # With nothing to offer for an argument, zsh would offer no flags there either.
                vars(action)["complete"] = {"zsh": "_hosts"}
    return shtab.complete(root, shell)


def manual_page() -> str:
    from argparse_manpage.manpage import Manpage

    root = build_parser()
    summary = "network diagnostics for the terminal and for AI assistants"
    vars(root)["man_short_description"] = summary
    examples = []
    for parser in _with_commands(root):
        examples += (parser.epilog or "").splitlines()[1:]
        parser.epilog = None  # The library would drop a command's, and call the rest "comments".
        parser.formatter_class = partial(_TextFormatter, width=UNWRAPPED)
        # Descriptions and summaries skip the formatter.
        parser.description = _as_text(parser.description or "")
        for action in parser._actions:
            for summary_of in getattr(action, "_choices_actions", ()):
                summary_of.help = _as_text(summary_of.help.replace("\\", r"\e"))
    page = Manpage(root, format="single-commands-section")
    page.source, page.manual = f"netscli {__version__}", "User Commands"
    page.add_section("examples", "=", "\n".join(map(_example, examples)))
    statuses = [f".TP\n.B {status}\n{meaning}" for status, meaning in EXIT_STATUSES.items()]
    page.add_section("exit status", "=", "\n".join(statuses))
    # Left-aligned and never hyphenated, so that a flag reads as it is typed.
    return str(page).replace(".SH NAME", ".ad l\n.nh\n.SH NAME", 1).replace(TEXT_MARK, r"\&")


class _TextFormatter(HelpFormatter):
    def _format_text(self, text: str) -> str:
        return _as_text(super()._format_text(text))


def _as_text(text: str) -> str:
    """roff takes a line that starts with a dot or an apostrophe for a request."""
    return re.sub(r"(?m)^(?=[.'])", TEXT_MARK, text)


def _example(line: str) -> str:
    escaped = line.replace("\\", r"\e").replace("-", r"\-").replace('"', r"\(dq")
    typed, _, comment = map(str.strip, escaped.partition("#"))
    return f".TP\n.B {typed}\n{_as_text(comment)}" if comment else f".PP\n.B {typed}"


def _with_commands(parser: ArgumentParser) -> Iterator[ArgumentParser]:
    yield parser
    for action in parser._actions:
        if isinstance(action.choices, dict):
            yield from action.choices.values()
