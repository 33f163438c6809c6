"""Each result in a request is paired with its call, whatever the format and the order."""

import json

import pytest

from passmuster.formats.read import read_request

A, B = {"id": "A1"}, {"city": "Oslo"}


def chat_call(id, name, arguments):
    return {"id": id, "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}


def said(role, *content, key="content"):
    return {"role": role, key: list(content)}


REQUESTS = {
    "chat": {
        "messages": [
            {"role": "assistant", "tool_calls": [chat_call("1", "order", A), chat_call("2", "weather", B)]},
            {"role": "tool", "tool_call_id": "2", "content": "rain"},
            {"role": "tool", "tool_call_id": "1", "content": [{"type": "text", "text": "open"}]},
        ]
    },
    "chat, with one id for all": {
        "messages": [
            {"role": "assistant", "tool_calls": [chat_call("0", "order", A), chat_call("0", "weather", B)]},
            {"role": "tool", "tool_call_id": "0", "content": "open"},
            {"role": "tool", "tool_call_id": "0", "content": "rain"},
        ]
    },
    "functions": {
        "messages": [
            {"role": "assistant", "function_call": {"name": "order", "arguments": json.dumps(A)}},
            {"role": "function", "name": "order", "content": "open"},
            {"role": "assistant", "function_call": {"name": "weather", "arguments": json.dumps(B)}},
            {"role": "function", "name": "weather", "content": "rain"},
        ]
    },
    "responses": {
        "input": [
            {"type": "function_call", "id": "f1", "call_id": "1", "name": "order", "arguments": json.dumps(A)},
            {"type": "function_call", "id": "f2", "call_id": "2", "name": "weather", "arguments": json.dumps(B)},
            {"type": "function_call_output", "call_id": "2", "output": "rain"},
            {"type": "function_call_output", "call_id": "1", "output": "open"},
        ]
    },
    "anthropic": {
        "model": "m",
        "messages": [
            said(
                "assistant",
                {"type": "tool_use", "id": "1", "name": "order", "input": A},
                {"type": "tool_use", "id": "2", "name": "weather", "input": B},
            ),
            said(
                "user",
                {"type": "tool_result", "tool_use_id": "2", "content": "rain"},
                {"type": "tool_result", "tool_use_id": "1", "content": "open"},
            ),
        ],
    },
    "gemini": {
        "contents": [
            said(
                "model",
                {"functionCall": {"id": "1", "name": "order", "args": A}},
                {"functionCall": {"name": "weather", "args": B}},
                key="parts",
            ),
            said(
                "user",
                {"functionResponse": {"name": "weather", "response": {"result": "rain"}}},
                {"functionResponse": {"name": "order", "response": {"result": "open"}}},
                key="parts",
            ),
        ]
    },
    "bedrock": {
        "messages": [
            said(
                "assistant",
                {"toolUse": {"toolUseId": "1", "name": "order", "input": A}},
                {"toolUse": {"toolUseId": "2", "name": "weather", "input": B}},
            ),
            said(
                "user",
                {"toolResult": {"toolUseId": "2", "content": [{"text": "rain"}]}},
                {"toolResult": {"toolUseId": "1", "content": [{"text": "open"}]}},
            ),
        ]
    },
    "ollama": {
        "messages": [
            {
                "role": "assistant",
                "tool_calls": [
                    {"function": {"name": "order", "arguments": A}},
                    {"function": {"name": "weather", "arguments": B}},
                ],
            },
            {"role": "tool", "tool_name": "weather", "content": "rain"},
            {"role": "tool", "content": "open"},
        ]
    },
}


@pytest.mark.parametrize("format", REQUESTS)
def test_each_result_is_paired_with_its_call(format):
    read = read_request(REQUESTS[format])
    steps = [(step.call.name, json.loads(step.call.arguments), step.result) for step in read.steps]
    assert steps == [("order", A, "open"), ("weather", B, "rain")]
    results = {turn.call.name: turn.documents[0].content for turn in read.turns if turn.role == "tool"}
    assert results == {"order": "open", "weather": "rain"}
    assert not read.is_partial


@pytest.mark.parametrize("id", [None, "0"])
def test_a_call_that_was_never_answered_does_not_take_a_later_result(id):
    messages = [
        {"role": "assistant", "tool_calls": [chat_call(id, "order", A)]},
        {"role": "user", "content": "Never mind."},
        {"role": "assistant", "tool_calls": [chat_call(id, "weather", B)]},
        {"role": "tool", "tool_call_id": id, "content": "rain"},
    ]
    assert [step.result for step in read_request({"messages": messages}).steps] == [None, "rain"]


def test_the_tools_of_the_provider_are_steps_too():
    items = [
        {"type": "web_search_call", "id": "w", "action": {"query": "rain"}},
        {"type": "mcp_call", "id": "m", "name": "order", "arguments": "{}", "output": "open"},
        {"type": "shell_call", "call_id": "s", "action": {"commands": ["ls"]}},
        {"type": "shell_call_output", "call_id": "s", "output": [{"stdout": "a.txt", "stderr": ""}]},
    ]
    steps = [(step.call.name, step.call.hosted, step.result) for step in read_request({"input": items}).steps]
    assert steps == [("web_search", True, ""), ("order", True, "open"), ("shell", False, "a.txt")]

    use = {"type": "server_tool_use", "id": "1", "name": "web_fetch", "input": {}}
    result = {"type": "web_fetch_tool_result", "tool_use_id": "1", "content": {"url": "https://a.example"}}
    (step,) = read_request({"messages": [said("assistant", use, result)]}).steps
    assert (step.call.name, step.result) == ("web_fetch", '{"url":"https://a.example"}')


@pytest.mark.parametrize(
    "body",
    [
        {"previous_response_id": "r", "input": "Hi"},
        {"conversation": "c", "input": "Hi"},
        {"input": [{"type": "item_reference", "id": "f"}]},
        {"input": [{"type": "compaction", "encrypted_content": "x"}]},
        {"cachedContent": "c", "contents": []},
    ],
)
def test_a_history_that_the_provider_keeps_is_partial(body):
    assert read_request(body).is_partial
