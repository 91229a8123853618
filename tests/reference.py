"""`python -m tests.reference` rewrites docs/tools.md from the tool declarations."""

from itertools import chain
from pathlib import Path

from msgspec.structs import replace

from netscli.integrations.netbird.routes import ROUTES
from netscli.settings.integrations import read_integrations
from netscli.settings.values import Values
from netscli.tools.catalogue import BUILT_IN, always, integrated_toolsets
from netscli.tools.jobs import jobs
from netscli.tools.paging import Envelope
from netscli.tools.schema import input_schema, output_schema

PAGE = Path(__file__).parent.parent / "docs" / "tools.md"
INTRODUCTION = """\
# Tool reference

<!-- Generated from the declarations: python -m tests.reference -->

[MCP](mcp.md) describes what surrounds every result. A field marked `?` is left out when empty.
"""
EVERYTHING = {
    "NETOPS_USERNAME": "nobody",
    "NETBOX_URL": "http://netbox.invalid",
    "NETBOX_TOKEN": "none",
    "NETBOX_READ_ONLY": "false",
    "NAUTOBOT_URL": "http://nautobot.invalid",
    "NAUTOBOT_TOKEN": "none",
    "NAUTOBOT_READ_ONLY": "false",
    "NETBIRD_API_URL": "http://netbird.invalid",
    "NETBIRD_API_TOKEN": "none",
    "NETBIRD_READ_ONLY": "false",
}
HEADINGS = {
    "always": "Always listed",
    "jobs": "Listed beside a tool that may become a job",
    "records": "Toolsets `netbox` and `nautobot`",
}


def tools_by_toolset():
    integrated = integrated_toolsets(read_integrations(Values(EVERYTHING))).values()
    grouped = {}
    for part in dict.fromkeys([*BUILT_IN, always, *chain(*integrated), jobs]):
        grouped.setdefault(part.name, []).extend(part.tools)
    return grouped


def render():
    lines = [INTRODUCTION]
    for name, tools in tools_by_toolset().items():
        lines.append(f"## {HEADINGS.get(name, f'Toolset `{name}`')}\n")
        if name == "netbird":
            lines += _netbird(tools)
            continue
        for tool in tools:
            lines += [f"### {tool.name}\n", f"{tool.description}\n"]
            lines += _arguments(input_schema(tool))
            fields = _result(output_schema(replace(tool, may_outlast_call=False)))
            job = " It may become a [job](mcp.md#jobs)." if tool.may_outlast_call else ""
            lines += [f"Returns {fields}.{job}\n"] if fields else []
    return "\n".join(lines)


def _netbird(tools):
    yield "See [NetBird](netbird.md). Each name starts with `netbird_`, and each returns `data`.\n"
    yield "| Tool | Request | Also takes | Flags |\n|---|---|---|---|"
    for tool in tools:
        route, fields = ROUTES[tool.name.removeprefix("netbird_")], tool.own_schema["properties"]
        takes = ", ".join(f"`{each}`" for each in ("query", "body") if each in fields)
        flags = ", ".join(sorted(route.flags))
        yield f"| `{route.name}` | {route.method} `{route.path}` | {takes} | {flags} |"
    yield ""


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
