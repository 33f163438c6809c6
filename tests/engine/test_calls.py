"""Rules on calls: exceptions for one tool, and what is said of a call."""

import pytest

from passmuster.application.scorer import Scorer
from passmuster.authored.documents import AuthoredDocument
from passmuster.engine.engine import Engine
from passmuster.policy.entries import entry_mistakes
from passmuster.policy.resources import read_resource
from testbed.policies import compiled, exception, scorer
from testbed.turns import request_of, response_of

EMAIL, CARD = "olu@fernmail.net", "4111 1111 1111 1111"


def call(tool, text):
    return {"tool": tool, "arguments": {"text": text}}


def waived(assertion, *calls, text=None, **narrowing):
    waiver = read_resource(AuthoredDocument(exception("pii", tools=["send_*"], **narrowing)))
    return Scorer(Engine([compiled({"type": "pii"} | assertion)], [waiver])).score(response=response_of(calls, text))


@pytest.mark.parametrize(
    ("assertion", "verdict"),
    [({}, "block"), ({"tools": ["*"]}, "block"), ({"action": "drop"}, "redact"), ({"action": "redact"}, "redact")],
)
def test_an_exception_waives_one_tool_and_no_other(assertion, verdict):
    alone = waived(assertion, call("send_receipt", EMAIL))
    assert (alone.verdict, alone.results[0].detail["exceptions"]) == ("allow", ["desk"])
    both = waived(assertion, call("send_receipt", EMAIL), call("web_search", EMAIL))
    assert both.verdict == verdict
    if both.response:
        (kept,) = both.response["choices"][0]["message"]["tool_calls"]
        assert kept == response_of([call("send_receipt", EMAIL)])["choices"][0]["message"]["tool_calls"][0]


def test_an_exception_for_a_tool_leaves_the_answer_and_other_entries_enforced():
    assert waived({}, call("send_receipt", EMAIL), text=f"Sent to {EMAIL}.").verdict == "block"
    assert waived({}, call("send_receipt", EMAIL), entries=["email"]).verdict == "allow"
    assert waived({}, call("send_receipt", CARD), entries=["email"]).verdict == "block"
    assert waived({}, call("web_search", EMAIL), entries=["email"]).verdict == "block"


def test_an_exception_cannot_name_tools_for_a_check_on_the_answer():
    waiver, policy = read_resource(AuthoredDocument(exception("is-json", tools=["a"]))), compiled({"type": "is-json"})
    assert "leave `tools` out" in next(entry_mistakes(waiver.spec, [policy.spec]))


@pytest.mark.parametrize(
    ("name", "offered", "told"),
    [
        ("web_search", None, "web_search"),
        ("web_4111111111111111", None, "an unknown tool"),
        ("web_globex", "web_search", "an unknown tool"),
        ("web_20250305", "web_20250305", "web_20250305"),
    ],
)
def test_a_name_that_the_model_made_up_is_not_exported(name, offered, told):
    request = request_of([{"user": "Hi"}]) | {"tools": [{"name": offered}] if offered else []}
    rule = {"type": "pii", "tools": ["web_*"]}
    (result,) = scorer(rule).score(request=request, response=response_of([call(name, EMAIL)])).results
    assert result.tools == (told,)
    assert result.message.startswith(f"the call of {told}: ")


def test_a_model_that_is_asked_again_sees_its_call_and_what_to_mend():
    schema = {"properties": {"usd": {"maximum": 100}}}
    cap = {
        "type": "json-schema",
        "tools": ["refund"],
        "description": "Refund at most $100.",
        "config": {"schema": schema},
    }
    asked = []

    def ask(messages):
        asked.append(messages)
        return response_of([{"tool": "refund", "arguments": {"usd": 500 if len(asked) == 1 else 50}}])

    assert scorer(cap, failureAction={"action": "retry"}).generate(ask, question="Refund me.").attempts == 2
    _, tried, feedback = asked[1]
    assert tried == {"role": "assistant", "content": '(I tried to call refund with {"usd": 500})'}
    assert all(word in feedback["content"] for word in ("Refund at most $100.", "refund", "usd"))
    assert "500" not in feedback["content"]
