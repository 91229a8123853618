"""The command that documents devices in a source of truth."""

from netscli.cli.declare import Command

COMMANDS: list[Command] = []
