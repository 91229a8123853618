import asyncio

import pytest

from tests.clients import SERVE
from tests.mcp.conversation import LEGACY, MODERN, Conversation


def text_of(name, **arguments):
    reply = Conversation(MODERN).ask("prompts/get", {"name": name, "arguments": arguments})
    return reply.get("error") or reply["result"]["messages"][0]["content"]["text"]


@pytest.mark.parametrize("revision", [LEGACY[0], MODERN])
def test_the_three_prompts_are_listed(revision):
    listed = Conversation(revision).ask("prompts/list")["result"]
    assert [
        (prompt["name"], prompt["arguments"][0]["required"]) for prompt in listed["prompts"]
    ] == [
        ("troubleshoot_connection", True),
        ("review_network", False),
        ("explain_capture", True),
    ]
    assert ("ttlMs" in listed) == ("title" in listed["prompts"][0]) == (revision == MODERN)


def test_a_prompt_goes_when_its_tools_do(monkeypatch):
    monkeypatch.setenv("NETSCLI_TOOLSETS", "capture")
    listed = Conversation(MODERN).ask("prompts/list")["result"]["prompts"]
    assert [prompt["name"] for prompt in listed] == ["explain_capture"]


def test_an_argument_stays_a_quoted_value():
    text = text_of("troubleshoot_connection", target=' nas"\nand {0} ')
    assert text.startswith('I have trouble reaching "nas\\"\\nand {0}". Call')
    assert text_of("review_network", subnet="").startswith("Review this machine's subnet.")


@pytest.mark.parametrize(
    ("name", "arguments", "cause"),
    [
        ("nothing", {}, "no prompt"),
        ("explain_capture", {}, "needs capture"),
        ("explain_capture", {"capture": 5}, "must be text"),
        ("review_network", {"net": "x"}, "takes subnet"),
    ],
)
def test_a_bad_request_for_a_prompt_names_the_cause(name, arguments, cause):
    error = text_of(name, **arguments)
    assert error["code"] == -32602
    assert cause in error["message"]


@pytest.mark.slow
def test_the_official_client_gets_a_prompt(sealed):
    from mcp import Client, StdioServerParameters

    async def converse():
        async with Client(StdioServerParameters(command=SERVE[0], args=SERVE[1:])) as client:
            first = (await client.list_prompts()).prompts[0]
            return await client.get_prompt(first.name, {"target": "nas:22"})

    assert '"nas:22"' in asyncio.run(converse()).messages[0].content.text
