"""Finds the declarations: each is a global of some package's `spec` module."""

from collections.abc import Iterable, Iterator, Sequence
from importlib import import_module
from pathlib import Path
from typing import TypeVar

from netscli.capability import index
from netscli.capability.declaration import Capability, Command

T = TypeVar("T")
FEATURES = "netscli.features"
# They declare `serve` and the like.
FRONT_ENDS = ("netscli.cli", "netscli.mcp", "netscli.flows", "netscli.tui")


def feature_packages() -> list[str]:
    """By their folders, since pkgutil would load `inspect`, which is slow."""
    specs = Path(import_module(FEATURES).__path__[0]).glob("*/spec.py")
    return sorted(f"{FEATURES}.{spec.parent.name}" for spec in specs)


def packages_with_tools(toolsets: Sequence[str]) -> list[str]:
    """One that is not in the index yet may have any."""
    offered = {package: index.TOOLSETS.get(package, toolsets) for package in feature_packages()}
    return [package for package, names in offered.items() if set(names) & set(toolsets)]


def declared(packages: Iterable[str]) -> Iterator[Capability]:
    return declared_as(Capability, packages)


def declared_as(kind: type[T], packages: Iterable[str]) -> Iterator[T]:
    for package in packages:
        values = vars(import_module(f"{package}.spec")).values()
        yield from (value for value in values if isinstance(value, kind))


def commands(likely: str = "") -> Iterator[tuple[Command, Capability]]:
    """The package that declares `likely` comes first, so that looking for one loads little."""
    for capability in declared(_packages(first=index.COMMANDS.get(likely))):
        if capability.command:
            yield capability.command, capability


def _packages(first: str | None) -> Iterator[str]:
    if first:
        yield first
    yield from (package for package in (*feature_packages(), *FRONT_ENDS) if package != first)
