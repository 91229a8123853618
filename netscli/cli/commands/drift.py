"""The command that compares the network with its records."""

from netscli.cli.declare import Command

COMMANDS: list[Command] = []
