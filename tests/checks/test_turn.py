import pytest

from passmuster import PolicyError
from passmuster.text.pattern_width import pattern_width, without_look_around
from testbed.policies import result
from testbed.provider import completion

CITY = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}


def offering(schema=CITY):
    tools = [{"name": "weather", "parameters": schema}, {"name": "clock"}]
    return {"messages": [], "tools": [{"type": "function", "function": tool} for tool in tools]}


def calling(*calls):
    body = completion(None if calls else "Hello.")
    functions = [{"type": "function", "function": {"name": name, "arguments": arguments}} for name, arguments in calls]
    body["choices"][0]["message"]["tool_calls"] = functions
    return body


OSLO = ("weather", '{"city": "Oslo"}')


@pytest.mark.parametrize(
    ("config", "calls", "message"),
    [
        ({}, [], ""),
        ({}, [OSLO, ("clock", "")], ""),
        ({}, [OSLO, ("rm", "{}")], "the call of an unknown tool: the request does not offer the tool"),
        (
            {},
            [("weather", '{"city": 7}')],
            'the call of weather: the arguments do not fit the tool\'s schema: "city" is wrong',
        ),
        ({}, [("weather", '{"city": "Os')], "the call of weather: the arguments are not a JSON object"),
        ({}, [("clock", "[]")], "the call of clock: the arguments are not a JSON object"),
        ({"allowed": ["clock"]}, [OSLO], "the call of weather: the tool is not allowed"),
        ({"allowed": []}, [OSLO], "the call of weather: the tool is not allowed"),
        ({"required": ["weather"]}, [OSLO], ""),
        ({"required": ["weather"]}, [], 'does not call "weather"'),
        ({"required": True}, [OSLO], ""),
        ({"required": True}, [], "calls no tool"),
        ({"required": False}, [], ""),
    ],
)
def test_tool_calls(config, calls, message):
    found = result("tool-calls", config, response=calling(*calls), request=offering())
    assert (found.outcome, found.message) == ("fail" if message else "pass", message)


@pytest.mark.parametrize(
    "schema", [{"type": "string"}, {"type": ["string"], "enum": ["Oslo"]}, {"allOf": [{"type": "string"}]}]
)
def test_nullable_adds_null_and_nothing_else(schema):
    def outcome(nullable, city):
        body = {"type": "message", "content": [{"type": "tool_use", "id": "1", "name": "f", "input": {"city": city}}]}
        tool = {"name": "f", "input_schema": {"properties": {"city": schema | {"nullable": nullable}}}}
        return result("tool-calls", {}, response=body, request={"messages": [], "tools": [tool]}).outcome

    assert [outcome(True, None), outcome(True, "Oslo")] == ["pass", "pass"]
    assert [outcome(False, None), outcome(True, 7)] == ["fail", "fail"]


@pytest.mark.parametrize(
    ("schema", "right", "wrong"),
    [
        ({"type": "array", "items": [{"type": "number"}, {"const": "km"}]}, [1, "km"], [1, "mi"]),
        ({"type": "number", "minimum": 0, "exclusiveMinimum": True}, 1, 0),
        ({"type": "STRING", "nullable": True}, None, 7),
        ({"type": "list", "items": {"type": ["float", "NULL"]}}, [1.5], ["a"]),
        ({"type": "tuple", "items": {"type": "any"}}, [1, "km"], "km"),
        ({"properties": {"a": {"required": True}, "b": {"required": False}}, "required": True}, {"a": 1}, {"b": 1}),
        ({"const": {"type": "STRING"}}, {"type": "STRING"}, {"type": ["string"]}),
    ],
)
def test_a_schema_in_another_dialect_need_not_name_it(schema, right, wrong):
    request = {"messages": [], "tools": [{"name": "f", "input_schema": {"properties": {"x": schema}}}]}
    for value, outcome in ((right, "pass"), (wrong, "fail")):
        body = {"type": "message", "content": [{"type": "tool_use", "id": "1", "name": "f", "input": {"x": value}}]}
        assert result("tool-calls", {}, response=body, request=request).outcome == outcome


def test_anthropic_tool_calls():
    request = {"messages": [], "tools": [{"name": "weather", "input_schema": CITY}]}
    body = {"type": "message", "content": [{"type": "tool_use", "id": "1", "name": "weather", "input": {}}]}
    assert "do not fit" in result("tool-calls", {}, response=body, request=request).message


def test_without_the_request_only_named_tools_can_be_checked():
    assert result("tool-calls", {}, response=calling(OSLO)).outcome == "error"
    assert result("tool-calls", {"allowed": ["weather"]}, response=calling(OSLO)).outcome == "pass"


def doubling(keyword, reference, anchor=lambda n: {}, depth=60):
    levels = {f"d{n}": {keyword: [reference(n + 1)] * 2, **anchor(n)} for n in range(depth)}
    return {"$defs": levels | {f"d{depth}": {"type": "object", **anchor(depth)}}, **reference(0)}


HOSTILE = {
    "doubling": doubling("allOf", lambda n: {"$ref": f"#/$defs/d{n}"}),
    "back-reference": {"properties": {"city": {"pattern": r"(a)\1"}}},
    "huge pattern": {"properties": {"city": {"pattern": "((a{1000}){1000}){1000}"}}},
    "outside": {"$ref": "other.json"},
    "huge": {"enum": list(range(100_000))},
    "nonsense": {"type": 7},
}


@pytest.mark.parametrize("name", HOSTILE)
def test_a_hostile_schema_in_the_request_is_an_error(name):
    found = result("tool-calls", {}, response=calling(OSLO), request=offering(HOSTILE[name]))
    assert found.outcome == "error"
    assert "tool's schema" in found.message


@pytest.mark.timeout(60, method="thread")
def test_references_that_double_by_anchor_or_id_do_not_stall():
    by_anchor = doubling("allOf", lambda n: {"$ref": f"#a{n}"}, lambda n: {"$anchor": f"a{n}"})
    by_id = doubling("oneOf", lambda n: {"$ref": f"urn:a{n}"}, lambda n: {"$id": f"urn:a{n}"})
    for schema, outcome in ((by_anchor, "pass"), (by_id, "fail")):
        assert result("tool-calls", {}, response=calling(OSLO), request=offering(schema)).outcome == outcome


@pytest.mark.parametrize(
    ("pattern", "width"), [("ab+", 2), (r"[a\]{9}]{3}\p{L}", 4), ("(ab{2,10}|c){5}d", 61), (r"\(a{4,}", 5)]
)
def test_the_width_of_a_pattern(pattern, width):
    assert pattern_width(pattern) == width


@pytest.mark.parametrize(
    ("pattern", "linear"),
    [(r"^(?!(a|[)])\))b(?<=b)", "^(?:)b(?:)"), (r"\(?=a[(?!]", r"\(?=a[(?!]"), ("(?<n>a)(?:b)", "(?<n>a)(?:b)")],
)
def test_only_look_around_is_left_out(pattern, linear):
    assert without_look_around(pattern) == linear


def test_all_but_the_look_around_of_a_tools_schema_is_checked():
    request = offering(CITY | {"properties": {"city": {"pattern": r"^(?!\.)(?!.*\.\.)[\w.]+@[\w.]+$"}}})
    right, wrong, absent = (
        result("tool-calls", {}, response=calling(("weather", arguments)), request=request)
        for arguments in ('{"city": "jo@example.com"}', '{"city": "jo"}', "{}")
    )
    assert (right.outcome, wrong.outcome, absent.outcome) == ("pass", "fail", "fail")
    assert "not checked" in right.message


def test_a_wide_pattern_is_not_run_on_long_arguments():
    request = offering({"properties": {"city": {"pattern": "[ab]*a([ab]{999}){20}c"}}})
    bodies = (calling(OSLO), calling(("weather", f'{{"city": "{"ab" * 50_000}"}}')))
    assert [result("tool-calls", {}, response=body, request=request).outcome for body in bodies] == ["fail", "error"]


def test_a_backtracking_pattern_runs_in_linear_time():
    request = offering({"properties": {"city": {"pattern": "^(a+)+$"}}})
    body = calling(("weather", f'{{"city": "{"a" * 5000}!"}}'))
    assert result("tool-calls", {}, response=body, request=request).outcome == "fail"


def anthropic(reason):
    return {"type": "message", "content": [{"type": "text", "text": "Hi"}], "stop_reason": reason}


def responses(status, **more):
    message = {"type": "message", "content": [{"type": "output_text", "text": "Hi"}]}
    return {"object": "response", "status": status, "output": [message], **more}


@pytest.mark.parametrize(
    ("body", "outcome"),
    [
        (completion("Hi"), "pass"),
        (completion("Hi", finish_reason="tool_calls"), "pass"),
        (completion("Hi", finish_reason="length"), "fail"),
        (completion("Hi", finish_reason="content_filter"), "fail"),
        (completion("Hi", finish_reason=None), "error"),
        (anthropic("end_turn"), "pass"),
        (anthropic("stop_sequence"), "pass"),
        (anthropic("max_tokens"), "fail"),
        (anthropic("model_context_window_exceeded"), "fail"),
        (responses("completed"), "pass"),
        (responses("incomplete"), "fail"),
        (responses("incomplete", incomplete_details={"reason": "max_output_tokens"}), "fail"),
    ],
)
def test_finish_reason(body, outcome):
    assert result("finish-reason", {}, response=body).outcome == outcome


def test_an_allowed_reason_holds_in_every_spelling_and_an_unknown_one_is_not_exported():
    assert result("finish-reason", {"allowed": ["length"]}, response=anthropic("max_tokens")).outcome == "pass"
    assert result("finish-reason", {}, response=anthropic("odd")).message == "the turn ended with an unknown reason"


@pytest.mark.parametrize(("latency", "outcome"), [(0, "pass"), (500, "pass"), (500.5, "fail"), (None, "error")])
def test_latency(latency, outcome):
    assert result("latency", {"max_ms": 500}, "Hi", latency_ms=latency).outcome == outcome


PRICES = {"input_price": 1000, "output_price": 4000}


@pytest.mark.parametrize(
    ("config", "given", "outcome"),
    [
        ({"max_usd": 0.03}, {"output": "Hi", "cost_usd": 0.03}, "pass"),
        ({"max_usd": 0.03, **PRICES}, {"response": completion("Hi"), "cost_usd": 0.04}, "fail"),
        ({"max_usd": 0.03, **PRICES}, {"response": completion("Hi")}, "pass"),
        ({"max_usd": 0.029, **PRICES}, {"response": completion("Hi")}, "fail"),
        ({"max_usd": 0.03, **PRICES}, {"output": "Hi"}, "error"),
        ({"max_usd": 0.03}, {"response": completion("Hi")}, "error"),
    ],
)
def test_cost(config, given, outcome):
    assert result("cost", config, **given).outcome == outcome


@pytest.mark.parametrize(("limit", "outcome"), [(0.5, "pass"), (0.49, "fail")])
def test_a_stream_without_token_counts_is_priced_by_its_text(limit, outcome):
    request = {"messages": [{"role": "system", "content": "s" * 200}, {"role": "user", "content": "я" * 100}]}
    chunk = {"object": "chat.completion.chunk", "choices": [{"delta": {"content": "a" * 400}, "finish_reason": "stop"}]}
    found = result("cost", {"max_usd": limit, **PRICES}, request=request, response=[chunk])
    assert found.outcome == outcome
    assert found.message.startswith("about $0.5, estimated")


@pytest.mark.parametrize(
    ("kind", "config", "words"),
    [
        ("tool-calls", {"allowed": ["a"], "required": ["b"]}, "required but not allowed"),
        ("cost", {"max_usd": 1, "input_price": 1}, "set both"),
        ("latency", {}, "required"),
    ],
)
def test_refused_at_load(kind, config, words):
    with pytest.raises(PolicyError, match=words):
        result(kind, config, "Hi")
