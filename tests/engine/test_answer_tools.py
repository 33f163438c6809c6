"""`inputs.answerTools`: the arguments of a call are the answer."""

import json

import pytest

from passmuster.application.scorer import Scorer
from passmuster.engine.engine import Engine
from passmuster.engine.streaming import streaming_of
from passmuster.formats.read import read_response
from testbed import bodies
from testbed.policies import compiled, scorer

INPUTS = {"answerTools": ["final_result"]}
CITES = {"type": "contains", "config": {"value": "Source:"}}
BAN = {"type": "not-contains", "config": {"value": "walnut"}}


def turn(*calls, text=None):
    listed = [
        {"id": f"c{index}", "type": "function", "function": {"name": name, "arguments": json.dumps({"reply": reply})}}
        for index, (name, reply) in enumerate(calls)
    ]
    return {"choices": [{"finish_reason": "tool_calls", "message": {"content": text, "tool_calls": listed}}]}


def outcome(assertion, response):
    (result,) = scorer(assertion, inputs=INPUTS).score(response=response).results
    return result.outcome


@pytest.mark.parametrize("format", bodies.FORMATS)
@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize(("reply", "expected"), [("At six. Source: the sign.", "pass"), ("At six.", "fail")])
def test_the_arguments_are_judged_as_the_answer(format, stream, reply, expected):
    tool = ("final_result", json.dumps({"reply": reply}))
    said = bodies.events(format, "Source: me", tool=tool) if stream else bodies.body(format, "Source: me", tool=tool)
    assert outcome(CITES, b"".join(said) if stream else said) == expected


def test_another_tool_makes_a_tool_turn_unless_the_answer_is_beside_it():
    assert outcome(CITES, turn(("search", "At six."))) == "skipped"
    assert outcome(CITES, turn(("search", "Source:"), ("final_result", "At six."))) == "fail"
    assert outcome(CITES, turn(text="At six.")) == "fail"


def test_a_field_of_the_arguments_can_be_selected():
    short = {"type": "length", "select": "/reply", "config": {"max": 7}}
    assert [outcome(short, turn(("final_result", reply))) for reply in ("At six.", "At seven.")] == ["pass", "fail"]
    assert outcome(short | {"select": "/absent"}, turn(("final_result", "At six."))) == "fail"


@pytest.mark.parametrize(
    ("response", "scopes"),
    [
        (turn(("final_result", "walnut")), {"answer", "tool_calls"}),
        (turn(("final_result", "plum"), ("final_result", "walnut")), {"answer", "tool_calls"}),
        (turn(("final_result", "plum"), text="walnut"), {"answer"}),
        (turn(("final_result", "plum"), ("search", "walnut")), {"tool_calls"}),
    ],
)
def test_no_text_leaves_the_scope_that_it_had(response, scopes):
    failing = {
        part for part in ("answer", "tool_calls", "reasoning") if outcome(BAN | {"scope": [part]}, response) == "fail"
    }
    assert failing == scopes


def test_it_is_still_a_call_that_must_fit_its_schema():
    request = {"tools": [{"name": "final_result", "input_schema": {"required": ["hours"]}}]}
    judge = scorer({"type": "tool-calls"}, inputs=INPUTS)
    assert judge.score(response=turn(("final_result", "At six.")), request=request).verdict == "block"


def test_only_the_policy_that_names_the_tool_is_affected():
    both = Scorer(Engine([compiled(CITES, name="a", inputs=INPUTS), compiled(CITES, name="b")]))
    results = both.score(response=turn(("final_result", "At six."))).results
    assert [result.outcome for result in results] == ["fail", "skipped"]


@pytest.mark.parametrize("where", [{}, {"scope": ["answer"]}, {"select": "/reply"}])
@pytest.mark.parametrize("stream", [False, True])
def test_a_hit_is_masked_in_the_arguments(where, stream):
    tool = ("final_result", '{"reply": "Try the walnut cake."}')
    response = b"".join(bodies.events("chat", "", tool=tool)) if stream else bodies.body("chat", "", tool=tool)
    decision = scorer(BAN | {"action": "redact"} | where, inputs=INPUTS).score(response=response)
    assert decision.verdict == "redact"
    (call,) = read_response(decision.response).choices[0].tool_calls
    assert json.loads(call.arguments) == {"reply": "Try the [REDACTED] cake."}


def test_a_stream_is_held_where_a_ban_reads_the_answer_but_not_every_call():
    assert streaming_of(compiled(BAN, inputs=INPUTS)).mode == "incremental"
    assert streaming_of(compiled(BAN | {"scope": ["answer"]}, inputs=INPUTS)).mode == "held"
