"""The command that says how devices are cabled."""

from netscli.cli.declare import Command

COMMANDS: list[Command] = []
