"""Commands that log in to network devices."""

from netscli.cli.declare import Command

COMMANDS: list[Command] = []
