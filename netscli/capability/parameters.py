"""A capability's arguments, and how each front end spells them.

An argument is a field of an `Args` struct. Its annotation holds its help, then whatever differs in
one front end:

    count: Annotated[int, "Pings to send", InTool(default=1), InCommand("-c", "--count")] = 4

A later annotation overrides an earlier one. A field with no help is offered by no front end: a
tool's `fixed` values fill it, or the command line's global option of the same name.
"""

from collections.abc import Callable, Iterator
from types import NoneType, UnionType
from typing import Annotated, Any, ClassVar, Literal, Union, get_args, get_origin

import msgspec
from msgspec import Struct

FrontEnd = Literal["tool", "command", "function"]
REQUIRED: Any = msgspec.NODEFAULT
_UNCHANGED: Any = object()


class Args(Struct, kw_only=True):
    def check_usage(self) -> None:
        """Raise `UsageError` for flags that cannot go together. Only the command line calls it."""


class Only:
    """The other front ends do not offer this argument, and get its default."""

    def __init__(self, *front_ends: FrontEnd) -> None:
        self.front_ends = front_ends


class RunOption:
    """Marks an argument that `Run.configure` takes, so that no feature need pass it on."""


class OneOf:
    """Flags that exclude each other share one of these."""

    def __init__(self, *, required: bool = False) -> None:
        self.required = required


class Spelling:
    front_end: ClassVar[FrontEnd]

    def __init__(
        self,
        *names: str,
        type: Any = _UNCHANGED,
        default: Any = _UNCHANGED,
        help: str = _UNCHANGED,
    ) -> None:
        given = {"names": names or _UNCHANGED, "type": type, "default": default, "help": help}
        self.changes = {key: value for key, value in given.items() if value is not _UNCHANGED}


class InTool(Spelling):
    front_end = "tool"


class InFunction(Spelling):
    front_end = "function"


class InCommand(Spelling):
    """Flags, or the name of a positional argument, such as HOST.

    Without either, a required field is positional and any other is `--field-name`. `read` converts
    each word, and `combine` a list of them. With `sets`, the flags take no value, and exclude each
    other. It holds each one's value and help. Any further keyword goes to argparse.
    """

    front_end = "command"

    def __init__(
        self,
        *names: str,
        default: Any = _UNCHANGED,
        help: str = _UNCHANGED,
        minimum: int = _UNCHANGED,
        read: Callable[[str], Any] = _UNCHANGED,
        combine: Callable[[list[str]], Any] = _UNCHANGED,
        one_of: OneOf = _UNCHANGED,
        sets: dict[Any, str] = _UNCHANGED,
        type: Any = _UNCHANGED,
        **argparse: Any,
    ) -> None:
        super().__init__(*names, type=type, default=default, help=help)
        given = {"minimum": minimum, "read": read, "combine": combine, "one_of": one_of}
        given |= {"sets": sets, "argparse": argparse or _UNCHANGED}
        self.changes |= {key: value for key, value in given.items() if value is not _UNCHANGED}


class Parameter(Struct, frozen=True, kw_only=True):
    """One argument, as one front end offers it."""

    field: str
    names: tuple[str, ...] = ()
    type: Any
    default: Any
    help: str
    # The rest are for the command line.
    minimum: int = 0
    read: Callable[[str], Any] | None = None
    combine: Callable[[list[str]], Any] | None = None
    one_of: OneOf | None = None
    sets: dict[Any, str] = {}
    argparse: dict[str, Any] = {}

    @property
    def name(self) -> str:
        return self.names[0] if self.names else self.field

    @property
    def kinds(self) -> set[Any]:
        """The types that a value may have, other than None."""
        return set(alternatives(self.type)) - {NoneType}

    @property
    def choices(self) -> tuple[str, ...]:
        literals = (kind for kind in self.kinds if get_origin(kind) is Literal)
        return get_args(next(literals, None))


def offered_by(front_end: FrontEnd, args: type[Args]) -> Iterator[Parameter]:
    """A class's own fields come before those that it inherits."""
    fields = {field.name: field for field in msgspec.structs.fields(args)}
    for name in _hints(args):
        field, is_offered = fields[name], True
        default = field.default if field.default_factory is REQUIRED else field.default_factory()
        details = {"field": name, "type": field.type, "default": default}
        for annotation in getattr(field.type, "__metadata__", ()):
            if isinstance(annotation, str):
                details["help"] = annotation
            elif isinstance(annotation, Only):
                is_offered = front_end in annotation.front_ends
            elif isinstance(annotation, Spelling) and annotation.front_end == front_end:
                details |= annotation.changes
        if is_offered and "help" in details:
            yield Parameter(**details)


def run_options(args: Args) -> dict[str, Any]:
    return {
        name: getattr(args, name)
        for name, hint in _hints(type(args)).items()
        if RunOption in getattr(hint, "__metadata__", ())
    }


def alternatives(hint: Any) -> Iterator[Any]:
    """The members of a union, without their annotations."""
    if get_origin(hint) is Annotated:
        yield from alternatives(get_args(hint)[0])
    elif get_origin(hint) in (Union, UnionType):
        for member in get_args(hint):
            yield from alternatives(member)
    else:
        yield hint


def _hints(args: type[Args]) -> dict[str, Any]:
    hints: dict[str, Any] = {}
    for base in args.__mro__[: args.__mro__.index(Args)]:
        hints |= {name: hint for name, hint in base.__annotations__.items() if name not in hints}
    return hints
