"""`scope: [tool_results]`, and judging each text of a history once."""

import json
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from passmuster import PolicyError, RequestError, Scorer, limits
from passmuster.engine.engine import Engine
from passmuster.exchange.edit import Replacement
from passmuster.formats.prompts import Prompt
from passmuster.scheduling import recall
from passmuster.score_request import Exchange
from passmuster.text.readings import Text
from testbed.histories import FORMATS, steps
from testbed.policies import compiled, scorer
from testbed.turns import request_of

EMAIL = "ida@fernmail.net"
MASK = {"type": "pii", "action": "redact", "scope": ["tool_results"]}
BAN = {"type": "not-contains", "scope": ["tool_results"], "config": {"value": "black walnut"}}
MASKING, ORDERS = scorer(MASK), scorer(MASK | {"tools": ["get_o*"]})


def sent(policy, request, **more):
    return policy.score(stage="prompt", request=request, **more).request or request


@pytest.mark.parametrize("format", FORMATS)
def test_only_the_results_of_the_named_tools_are_masked(format):
    def step(tool, result):
        return steps(EMAIL, EMAIL, tool, {"by": EMAIL}, result)[format]

    request = step("get_order", f"By {EMAIL}.")
    assert sent(MASKING, request) == sent(ORDERS, request) == step("get_order", "By [EMAIL].")
    assert request == step("get_order", f"By {EMAIL}."), "the caller's request is left as it was"
    assert ORDERS.score(stage="prompt", request=step("get_shop", EMAIL)).verdict == "allow"


def results(record):
    yield {"contents": [{"parts": [{"function_response": {"name": "t", "response": record}}]}]}
    yield {"messages": [{"role": "user", "content": [{"toolResult": {"content": [{"json": record}]}}]}]}
    yield {"messages": [{"role": "tool", "content": record}]}
    yield {"messages": [{"role": "tool", "content": [record]}]}
    yield {"messages": [{"role": "tool", "content": json.dumps(record)}]}
    yield {"input": [{"type": "shell_call_output", "output": [{"stdout": "", "stderr": json.dumps(record)}]}]}
    yield {"events": [{"type": "user.custom_tool_result", "content": [{"type": "text", "text": json.dumps(record)}]}]}


def test_a_result_that_is_json_is_read_with_its_keys_and_stays_json():
    both = scorer(MASK, MASK | {"type": "secrets"})
    record = {"id": EMAIL, "password": "Vk7qZr41mTx9", "card": 4111111111111111, "n": 2**70}
    masked = {"id": "[EMAIL]", "password": "[REDACTED]", "card": "[CARD]", "n": 2**70}
    for request, expected in zip(results(record), results(masked), strict=True):
        assert sent(both, request) == json.loads(sent(both, json.dumps(request).encode())) == expected


def test_media_in_a_result_is_left_alone():
    image = {"type": "image", "source": {"type": "base64", "data": EMAIL}}
    linked = {"type": "input_image", "image_url": f"https://img.example/{EMAIL}"}
    request = {"messages": [{"role": "user", "content": [{"type": "tool_result", "content": [image, linked]}]}]}
    assert MASKING.score(stage="prompt", request=request).verdict == "allow"


def test_a_result_whose_call_is_not_in_the_request_may_be_from_any_tool():
    request = {
        "previous_response_id": "r",
        "input": [{"type": "function_call_output", "call_id": "c", "output": EMAIL}],
    }
    assert sent(ORDERS, request)["input"][0]["output"] == "[EMAIL]"


def test_one_assertion_can_read_what_a_tool_gets_and_gives():
    policy = scorer(BAN | {"scope": ["tool_calls", "tool_results"], "tools": ["search"]})
    found = request_of([{"tool": "search", "result": "black walnut"}])
    assert policy.score(stage="prompt", request=found).verdict == "block"
    assert policy.score(request=found, output="Done.").verdict == "block"
    assert policy.score(question="black walnut", output="black walnut").verdict == "allow"


def test_select_cannot_read_a_result():
    with pytest.raises(PolicyError, match="select"):
        scorer(BAN | {"select": "/a"})


@pytest.fixture
def read(monkeypatch):
    """The texts that checks are shown."""
    texts = []
    monkeypatch.setattr("passmuster.engine.prompt_checks.Text", lambda *given: texts.append(given[0]) or Text(*given))
    return texts


def test_a_text_is_judged_once_for_each_namespace_and_policy(read):
    policy, turns = scorer(MASK), [{"tool": "t", "result": text} for text in ("one", EMAIL, "three")]
    first = policy.score(stage="prompt", request=request_of(turns[:2]))
    later = policy.score(stage="prompt", request=request_of(turns))
    assert (read, later.results, later.request["messages"][:4]) == (
        ["one", EMAIL, "[EMAIL]", "three"],
        first.results,
        first.request["messages"],
    )
    policy.score(stage="prompt", request=request_of(turns[:1]), namespace="other")
    assert read[4:] == ["one"]
    assert (
        scorer(MASK | {"config": {"allow": [EMAIL]}}).score(stage="prompt", request=request_of(turns)).request is None
    )


def test_a_finding_that_depends_on_the_request_is_not_kept():
    policy = scorer(BAN | {"config": {"value": "{{rival}}"}})
    request = request_of([{"tool": "t", "result": "Try Acme."}])
    verdicts = [
        policy.score(stage="prompt", request=request, vars={"rival": one}).verdict for one in ("Zed", "Acme", "Zed")
    ]
    assert verdicts == ["allow", "block", "allow"]


def test_many_short_strings_take_no_more_memory_than_is_charged(monkeypatch):
    monkeypatch.setattr(recall, "_kept", recall._Generations())  # It has a bound of its own.
    messages = [{"role": "user", "content": str(number)} for number in range(6000)]
    messages += [{"role": "user", "content": EMAIL} for _ in range(5000)]
    request = {"messages": messages, "stop": [["a"]] * 20_000}
    policy = Scorer(Engine([compiled(MASK | {"scope": ["prompt"]})]))
    policy.score(stage="prompt", question=EMAIL)
    exchange = Exchange({"stage": "prompt", "request": request})
    tracemalloc.start()
    try:
        assert policy.rehearse(exchange).verdict == "redact"
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < exchange.weigh() - exchange.request_weight


@pytest.mark.parametrize("shape", [lambda texts: texts, lambda texts: [{"role": "user", "content": texts}]])
def test_too_many_texts_are_refused(monkeypatch, shape):
    monkeypatch.setattr(limits, "REQUEST_TEXTS", 3)
    assert MASKING.score(stage="prompt", request={"input": shape(["a"] * 3)}).verdict == "allow"
    with pytest.raises(RequestError, match="more than the limit of 3 texts"):
        MASKING.score(stage="prompt", request={"input": shape(["a"] * 4)})


@given(st.lists(st.text("ab", min_size=1, max_size=3), min_size=1, max_size=4), st.data())
def test_a_replacement_across_parts_takes_out_just_its_own_text(lines, data):
    text = "\n".join(lines)
    start = data.draw(st.integers(0, len(text) - 1))
    end = data.draw(st.integers(start + 1, len(text)))
    request = {"messages": [{"role": "user", "content": [{"text": line} for line in lines]}]}
    edited = Prompt(request, None).edited(lambda origin, joined: [Replacement(start, end, "#")]).request
    parts = [part["text"] for part in edited["messages"][0]["content"]]
    assert "".join(parts) == (text[:start] + "#" + text[end:]).replace("\n", "")
