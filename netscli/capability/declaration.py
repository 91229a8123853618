"""The parts of a declaration. Code is named as "module:name", and loaded when it is first run."""

import enum
from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import Any, Literal

from msgspec import Struct

from netscli.capability.parameters import Args, FrontEnd, Parameter, offered_by, run_options
from netscli.core.debug_log import DebugLog
from netscli.core.errors import missing_extra
from netscli.core.events import Event
from netscli.core.results import Outcome
from netscli.runtime import Call

log = DebugLog(__name__)

Toolset = Literal[
    "network", "diagnostics", "history", "capture", "devices", "netbox", "nautobot", "netbird",
    "snmp", "listen",
]  # fmt: skip
Page = Literal["devices", "diagnosis", "timeline"]  # Each is a script in `mcp/apps`.
STRUCTURED = ("json", "yaml")
TABULAR = (*STRUCTURED, "csv", "md")

# For each optional library that a feature imports as it loads: what it is for, and its extra.
_EXTRAS = {
    "httpx2": ("NetBox or Nautobot", "netbox"),
    "paramiko": ("Logging in to devices", "devices"),
}


def load(reference: str) -> Any:
    """What "module:name" names."""
    module, _, name = reference.partition(":")
    try:
        return getattr(import_module(module), name)
    except ModuleNotFoundError as error:
        if error.name not in _EXTRAS:
            raise
        raise missing_extra(*_EXTRAS[error.name]) from None


class Effects(enum.Enum):
    """MCP's hints for a tool: (read-only, destructive, idempotent, open-world)."""

    READS_THIS_MACHINE = (True, False, True, False)
    SENDS_PROBES = READS_ANOTHER_SYSTEM = (True, False, True, True)
    # A login is logged, and one that fails counts towards locking the account.
    RECORDS_TRAFFIC = FILLS_A_LINK = ADDS_TO_ANOTHER_SYSTEM = LOGS_IN = (False, False, False, True)
    STOPS_A_JOB = CHANGES_OUR_RECORDS = (False, False, True, False)
    CHANGES_A_DEVICE = (False, False, True, True)
    OVERWRITES_OUR_RECORDS = (False, True, True, False)
    OVERWRITES_IN_ANOTHER_SYSTEM = (False, True, True, True)

    @property
    def is_read_only(self) -> bool:
        return self.value[0]


class Group(enum.Enum):
    """The headings of `netscli --help`, in order."""

    FIND = "See what is on the network"
    DIAGNOSE = "Find out why something fails"
    HISTORY = "Follow what changes"
    THIS_MACHINE = "Look at this machine"
    DEVICES = "Ask switches and routers"
    RECORDS = "Compare with NetBox or Nautobot"
    FLOWS = "Run on a schedule, at many sites"
    ASSISTANTS = "Serve an AI assistant"
    INSTALLATION = "Set up and check this installation"


class Tool(Struct, frozen=True):
    """A capability as an MCP tool."""

    name: str
    title: str
    toolsets: Sequence[Toolset]  # It is listed if any of them is.
    effects: Effects
    description: str = ""  # What the model reads. By default, the capability's summary.
    fixed: Mapping[str, Any] = {}  # Arguments that the caller cannot choose.
    run: str | None = None  # In place of the capability's.
    may_outlast_call: bool = False  # If it does, it goes on as a job.
    # The result's fields sit beside the envelope's, so one with the same name needs another there.
    renamed: Mapping[str, str] = {}
    # A generated tool brings the schema of its arguments, and returns any JSON under one field.
    own_schema: dict[str, Any] | None = None
    result_field: str | None = None
    page: Page | None = None  # What a client with MCP Apps shows beside the result.


class Command(Struct, frozen=True):
    """A capability as a command."""

    name: str
    group: Group
    view: str | None  # A subclass of `output.view.View`.
    formats: Sequence[str] = ()
    details: str = ""  # Follows the summary in its `--help`.
    examples: Sequence[str] = ()
    settings: Sequence[Parameter] = ()  # Flags that override a setting: see `setting_flag`.
    run: str | None = None  # In place of the capability's.
    default_format: str | None = None  # None is text.
    shows_progress: bool = True


class Function(Struct, frozen=True):
    """A capability as a function of the `netscli` package."""

    name: str
    positional: Sequence[str] = ()
    exports: Sequence[type] = ()  # Types to make public, besides its result's and its events'.


class Capability(Struct, frozen=True, kw_only=True):
    summary: str
    run: str  # A function of `args` and a `Call`, which returns an `Outcome` of `result`.
    args: type[Args] = Args
    result: Any
    events: Sequence[type[Event]] = ()  # Besides `Progress`.
    tools: Sequence[Tool] = ()
    command: Command | None = None
    function: Function | None = None

    def parameters(self, front_end: FrontEnd) -> list[Parameter]:
        return list(offered_by(front_end, self.args))

    def perform(self, args: Args, call: Call, instead: str | None = None) -> Outcome[Any]:
        call.run.configure(**run_options(args))
        log.debug("Running %s", instead or self.run)
        outcome: Outcome[Any] = load(instead or self.run)(args, call)
        log.debug("Finished: partial=%s, counts=%s", outcome.partial, outcome.counts)
        return outcome


class GeneratedTools(Struct, frozen=True):
    """Tools that are made from data, and only if their toolset is listed."""

    toolset: Toolset
    generate: str  # A function of the `Integrations`, which returns capabilities.
