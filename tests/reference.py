"""`python -m tests.reference` rewrites docs/tools.md from the tool declarations."""

from pathlib import Path

from netscli.tools.catalogue import BUILT_IN, always, netbox_toolsets
from netscli.tools.paging import Envelope
from netscli.tools.schema import input_schema, output_schema

PAGE = Path(__file__).parent.parent / "docs" / "tools.md"
INTRODUCTION = """\
# Tool reference

<!-- Generated from the declarations: python -m tests.reference -->

[MCP](mcp.md) describes what surrounds every result. A field marked `?` is left out when empty.
"""


def render():
    lines = [INTRODUCTION]
    for toolset in (*BUILT_IN, always, *netbox_toolsets(read_only=False)):
        heading = "## Always listed\n" if toolset is always else f"## Toolset `{toolset.name}`\n"
        lines += [] if heading in lines else [heading]
        for tool in toolset.tools:
            lines += [f"### {tool.name}\n", f"{tool.description}\n"]
            lines += _arguments(input_schema(tool))
            fields = _result(output_schema(tool))
            lines += [f"Returns {fields}.\n"] if fields else []
    return "\n".join(lines)


def _arguments(schema):
    rows = []
    for name, each in schema["properties"].items():
        kind = f"list of {each['items']['type']}" if "items" in each else each["type"]
        kind += ", required" if name in schema.get("required", ()) else ""
        about = [each["description"]]
        about += [f"One of {', '.join(each['enum'])}"] if "enum" in each else []
        about += [f"Default: {str(each['default']).lower()}"] if "default" in each else []
        rows.append(f"| `{name}` | {kind} | {'. '.join(about)} |")
    return ["| Argument | Type | |", "|---|---|---|", *rows, ""] if rows else []


def _result(schema):
    own = {k: v for k, v in schema["properties"].items() if k not in Envelope.__struct_fields__}
    if "results" in own:
        return f"a list of {_fields(own['results']['items'], {}) or 'rows'}"
    return _fields(schema | {"properties": own}, {})


def _fields(schema, seen):
    """A shape that comes up twice is written out once."""
    parts = []
    for name, each in schema.get("properties", {}).items():
        part = f"`{name}{'' if name in schema['required'] else '?'}`"
        inner = each.get("items", each)
        if names := tuple(inner.get("properties", ())):
            first = seen.setdefault(names, name)
            part += f" ({_fields(inner, seen) if first == name else f'as `{first}`'})"
        parts.append(part)
    return ", ".join(parts)


if __name__ == "__main__":
    PAGE.write_text(render(), encoding="utf-8", newline="\n")
