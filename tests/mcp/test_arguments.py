import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from netscli.core.errors import InvalidInput
from netscli.mcp.toolsets import select_tools

TOOLS = {tool.name: tool for tool in select_tools(())}
NAMES = [(tool, name) for tool in TOOLS for name in TOOLS[tool].input_schema["properties"]]


def read(tool, /, **given):
    required = dict.fromkeys(TOOLS[tool].input_schema.get("required", ()), "web")
    return TOOLS[tool].read(required | given)


@pytest.mark.parametrize(
    ("tool", "name", "meant", "spellings"),
    [
        ("ping_host", "timeout", 890, ["890", " 890 ", 890.0, "890.0"]),
        ("ping_host", "count", 1, [None, "", " ", "null"]),
        ("scan_ports", "udp", True, ["true", "True", "yes", 1, "1"]),
        ("scan_ports", "udp", False, ["false", "FALSE", 0, None]),
        ("scan_ports", "ports", [22], [22, "22", 22.0, ["22"], [22, 22]]),
        (
            "scan_ports",
            "ports",
            [22, 80, 81],
            ["[22, 80, 81]", "22,80-81", "22 80 - 81", ["80-81", 22], "['22', '80-81']"],
        ),
        ("scan_ports", "ports", [], [[], "[]"]),
        ("scan_ports", "ports", None, [None, "", "null"]),
        ("dns_lookup", "check", "trace", ["TRACE", " Trace "]),
        ("dns_lookup", "host", "null", ["null"]),
        ("discover_mdns", "service_types", ["_a._tcp"], ["_a._tcp", '["_a._tcp"]']),
        ("discover_mdns", "service_types", ["_a._tcp", "_b._udp"], ["_a._tcp, _b._udp"]),
    ],
)
def test_a_loose_spelling_means_the_same_as_the_clean_one(tool, name, meant, spellings):
    (field,) = (parameter.field for parameter in TOOLS[tool].parameters if parameter.name == name)
    for spelling in spellings:
        value = getattr(read(tool, **{name: spelling}), field)
        assert (value, type(value)) == (meant, type(meant)), spelling


@pytest.mark.parametrize(
    ("tool", "given", "message"),
    [
        ("ping_host", {"count": 1.5}, "count cannot be 1.5. Give a whole number from 0 up."),
        ("ping_host", {"count": -1}, "count cannot be -1. Give a whole number from 0 up."),
        ("ping_host", {"count": True}, "count cannot be True."),
        ("ping_host", {"timeout": "5s"}, "timeout cannot be '5s'."),
        ("ping_host", {"host": 167772161}, "host cannot be 167772161. Give a string."),
        ("ping_host", {"host": " "}, "ping_host needs host. IP address or host name."),
        ("scan_ports", {"udp": 2}, "udp cannot be 2. Give true or false."),
        ("scan_ports", {"maxConcurrent": "many"}, "maxConcurrent cannot be 'many'."),
        ("scan_ports", {"ports": [22, None]}, "Give a list, each item a whole number."),
        ("scan_ports", {"ports": [True]}, "'True' is not a port"),
        ("scan_ports", {"ports": [22.5]}, "'22.5' is not a port"),
        ("scan_ports", {"ports": "65536"}, "ports run from 1 to 65535"),
        ("dns_lookup", {"check": "x - at `$.y"}, "Give one of compare, "),
        ("scan_ports", {"port": 22}, "no argument 'port'. Did you mean ports?"),
        ("scan_ports", {"max_concurrent": 1}, "Did you mean maxConcurrent?"),
        ("scan_ports", {"includeClosed": True}, "Did you mean include_closed?"),
        ("get_arp_table", {"all": True}, "no argument 'all'. It takes no arguments."),
    ],
)
def test_a_bad_argument_is_refused_with_what_to_give(tool, given, message):
    with pytest.raises(InvalidInput) as refusal:
        read(tool, **given)
    assert message in str(refusal.value)


awkward = st.sampled_from([10**400, -(10**400), 1e308, "9" * 5000, "[" * 5000, "[1e999]", "\0"])
leaves = (
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=9)
)
leaves |= awkward


@settings(max_examples=300)
@given(
    st.sampled_from(NAMES),
    leaves
    | st.lists(leaves, max_size=3)
    | st.dictionaries(st.text(max_size=3), leaves, max_size=2),
)
def test_any_value_is_read_or_briefly_refused(place, value):
    tool, name = place
    try:
        assert isinstance(read(tool, **{name: value}), TOOLS[tool].capability.args)
    except InvalidInput as refusal:
        assert len(str(refusal)) < 300
