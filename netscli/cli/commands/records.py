"""Commands that ask, or empty, a source of truth."""

from netscli.cli.declare import Command

COMMANDS: list[Command] = []
