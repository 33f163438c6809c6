"""`restore: true`: numbered masks for the provider, and the values for the client."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage

from passmuster import PolicyError, RequestError
from testbed.histories import FORMATS, steps
from testbed.policies import scorer
from testbed.turns import request_of, response_of

IDA, OLU = "ida@fernmail.net", "olu@fernmail.net"
RESTORE = {"type": "pii", "action": "redact", "scope": ["prompt"], "restore": True}
SECRETS = RESTORE | {"type": "secrets", "scope": ["tool_results"]}
RESTORING, KEYS = scorer(RESTORE), scorer(SECRETS)


def sent(request, policy=RESTORING):
    return policy.score(stage="prompt", request=request).request or request


def said(*turns, policy=RESTORING):
    return [message["content"] for message in sent(request_of(turns), policy)["messages"]]


def restored(output, *turns, policy=RESTORING):
    decision = policy.score(request=request_of(turns), output=output)
    assert decision.verdict in ("allow", "redact")
    return decision.replacement or output


@pytest.mark.parametrize("format", FORMATS)
def test_a_value_is_masked_again_wherever_the_next_request_holds_it(format):
    def step(one, other):
        return steps(f"Mail {one}, {other}.", f"I mail {other}.", "send", {"to": [other]}, f"Sent to {one}")[format]

    assert sent(step(IDA, OLU)) == step("[EMAIL_1]", "[EMAIL_2]")


def test_a_value_is_found_again_without_the_words_that_gave_it_away():
    turns = [{"tool": "cat", "result": "DB_PASSWORD=Vk7qZr41mTx9"}, {"assistant": "mysql -pVk7qZr41mTx9"}]
    assert said(*turns, policy=KEYS)[1:] == ["DB_PASSWORD=[REDACTED_1]", "mysql -p[REDACTED_1]"]


def test_a_value_is_not_found_inside_another():
    result = {"tool": "t", "result": json.dumps(f"fr{IDA}\n{IDA}")}
    assert said({"user": IDA}, result)[-1] == json.dumps(f"fr{IDA}\n[EMAIL_1]")


def test_a_value_is_masked_though_the_turn_that_gave_it_was_dropped():
    assert said({"assistant": f"I wrote to {IDA}."}, {"user": "Again."})[0] == "I wrote to [EMAIL_1]."


def test_what_the_provider_was_shown_stays_as_the_model_wrote_it():
    turns = [{"system": f"Our address is {OLU}."}, {"user": IDA}, {"assistant": f"Write to {OLU}."}]
    assert said(*turns) == [f"Our address is {OLU}.", "[EMAIL_1]", f"Write to {OLU}."]


@pytest.mark.parametrize(
    ("turns", "masked", "back"),
    [
        ([{"user": f"{IDA} is not [EMAIL_1]"}], "[EMAIL_2] is not [EMAIL_1]", f"[EMAIL_1] {IDA}"),
        ([{"system": "Masks look like [EMAIL_1]."}, {"user": IDA}], "[EMAIL_2]", f"[EMAIL_1] {IDA}"),
        ([{"user": IDA}, {"user": "[EMAIL_1] is a mask"}], "[EMAIL_2] is a mask", f"{IDA} [EMAIL_1]"),
        ([{"user": IDA}, {"tool": "read", "result": "Post [EMAIL_1]"}], "Post [EMAIL_2]", f"{IDA} [EMAIL_1]"),
    ],
)
def test_a_mask_that_someone_typed_never_turns_into_a_value(turns, masked, back):
    assert (said(*turns)[-1], restored("[EMAIL_1] [EMAIL_2]", *turns)) == (masked, back)


WORDS = st.sampled_from([IDA, OLU, IDA.upper(), "[EMAIL_1]", "[EMAIL_2]", "[CARD_1]", "4111 1111 1111 1111", "é", '"'])
REPLIES = st.sampled_from(["[EMAIL_1]", "[EMAIL_2]", "[EMAIL_3]", "[CARD_1]", "[EMAIL", "{", "[", "Sent"])


@given(
    st.lists(st.tuples(st.lists(WORDS, min_size=1, max_size=4), st.lists(REPLIES, min_size=1, max_size=4)), max_size=4)
)
def test_the_provider_sees_one_history_that_only_grows_and_holds_no_value(exchanges):
    turns, seen = [], []
    for words, reply in exchanges:
        turns.append({"user": " and ".join(words)})
        *earlier, latest = said(*turns)
        assert earlier == seen
        assert restored(latest, *turns) == turns[-1]["user"]
        seen += [latest, " and ".join(reply)]
        turns.append({"assistant": restored(seen[-1], *turns)})
    assert "fernmail" not in str(seen).lower() and "4111" not in str(seen)


def test_a_value_is_escaped_as_its_place_needs():
    key = "-----BEGIN RSA PRIVATE KEY-----\n" + "MIIEowIBAAKCAQEA7x4kP9qLm2Zt8VbN3cRw5YhJ1uGf6DsK0aXe" * 2
    key += "\n-----END RSA PRIVATE KEY-----"
    for result in key, json.dumps({"key": key}):
        turns = [{"tool": "cat", "result": result}]
        response = response_of([{"tool": "write", "arguments": {"text": "[REDACTED_1]"}}], "[REDACTED_1] it is.")
        message = KEYS.score(request=request_of(turns), response=response).response["choices"][0]["message"]
        assert message["content"] == f"{key} it is."
        assert json.loads(message["tool_calls"][0]["function"]["arguments"]) == {"text": key}
        request = request_of(turns)
        request["messages"].append(message)
        assert sent(request, KEYS)["messages"][-1] == response["choices"][0]["message"]


def test_signed_reasoning_goes_back_to_the_provider_as_it_came():
    def blocks(address):
        thinking = {"type": "thinking", "thinking": "They want [EMAIL_1].", "signature": "c2ln"}
        return [{"type": "text", "text": f"{address} or {OLU}?"}, thinking, {"type": "text", "text": address}]

    request = request_of([{"user": IDA}])
    response = {"type": "message", "role": "assistant", "content": blocks("[EMAIL_1]"), "stop_reason": "end_turn"}
    assert RESTORING.score(request=request, response=response).response["content"] == blocks(IDA)
    request["messages"].append({"role": "assistant", "content": blocks(IDA)})
    assert sent(request)["messages"][1]["content"] == blocks("[EMAIL_1]")


def test_the_other_checks_judge_the_restored_text():
    def verdict(assertion, **answer):
        return scorer(RESTORE, assertion).score(request=request_of([{"user": IDA}]), **answer).verdict

    call = response_of([{"tool": "send", "arguments": {"to": "[EMAIL_1]"}}])
    schema = {"type": "json-schema", "tools": ["send"], "config": {"schema": {"properties": {"to": {"pattern": "@"}}}}}
    assert verdict(schema, response=call) == "redact"
    assert verdict({"type": "not-contains", "config": {"value": "fernmail"}}, output="[EMAIL_1]") == "block"
    assert verdict({"type": "not-contains", "config": {"value": "EMAIL"}}, output="[EMAIL_1]") == "redact"


def test_an_assertion_masks_the_answer_but_for_what_it_has_put_back():
    policy = scorer(RESTORE | {"scope": ["prompt", "answer"]})
    assert restored(f"[EMAIL_1] and {OLU}", {"user": IDA}, policy=policy) == f"{IDA} and [EMAIL]"


def test_a_mask_that_is_for_good_is_not_put_back():
    policy = scorer(RESTORE, SECRETS | {"scope": ["prompt"], "restore": False})
    turns = [{"user": f"postgres://app:Vk7qZr41mTx9@db.fernmail.net {IDA}"}]
    assert (
        "Vk7q"
        not in restored("[EMAIL_1] [EMAIL_2] [REDACTED_1]", *turns, policy=policy) + said(*turns, policy=policy)[0]
    )


def test_an_answer_with_no_mask_and_an_audit_change_nothing():
    assert RESTORING.score(question=IDA, output="Sent to [EMAIL_2].").verdict == "allow"
    assert scorer(RESTORE, mode="audit").score(question=IDA, output="[EMAIL_1]").verdict == "allow"


def test_no_result_holds_a_value():
    decision = RESTORING.score(question=IDA, output="[EMAIL_1]").to_dict()
    assert decision.pop("replacement") == IDA and IDA not in str(decision)


def test_a_history_that_the_provider_keeps_gets_no_wrong_value():
    request = {"model": "m", "previous_response_id": "resp_1", "input": OLU}
    mask = sent(request)["input"]
    assert RESTORING.score(request=request, output=f"[EMAIL_1] {mask}").replacement == f"[EMAIL_1] {OLU}"
    for to, is_dropped in (mask, False), ("[EMAIL_1]", True):
        response = response_of([{"tool": "send", "arguments": {"to": to}}])
        message = RESTORING.score(request=request, response=response).response["choices"][0]["message"]
        assert ("tool_calls" not in message, OLU in str(message)) == (is_dropped, not is_dropped)
    assert sent({"model": "m", "conversation": "conv_1", "input": OLU})["input"] == "[EMAIL]"


def test_a_mask_of_ones_own_is_numbered():
    assert said({"user": f"{IDA} {OLU}"}, policy=scorer(RESTORE | {"mask": "[WHO]"})) == ["[WHO_1] [WHO_2]"]


@pytest.mark.parametrize("change", [{"action": None}, {"scope": ["answer"]}, {"mask": "***"}, {"mask": ""}])
def test_a_policy_that_cannot_restore_is_refused(change):
    with pytest.raises(PolicyError, match=r"restore|numbered"):
        scorer(RESTORE | change)


def test_generate_asks_with_masks_and_answers_with_values():
    policy = scorer(RESTORE, {"type": "contains", "config": {"value": "Sent"}}, failureAction={"action": "retry"})
    asked, replies = [], iter(["To [EMAIL_1]?", "Sent to [EMAIL_1]."])
    answer = policy.generate(lambda messages: asked.append(messages) or next(replies), question=f"Mail {IDA}")
    assert (answer.text, answer.attempts) == (f"Sent to {IDA}.", 2)
    assert asked[0][0]["content"] == "Mail [EMAIL_1]" and IDA not in str(asked)


@pytest.mark.parametrize("admitted", [False, True])
def test_guard_puts_back_a_mask_that_comes_in_pieces(admitted):
    messages = [{"role": "user", "content": IDA}]
    masked = RESTORING.admit(messages=messages)
    assert masked == [{"role": "user", "content": "[EMAIL_1]"}]
    pieces = RESTORING.guard(["To [EM", "AIL_", "1]", " [EM"], messages=masked if admitted else messages)
    assert "".join(pieces) == f"To {IDA} [EM"


def test_a_frameworks_own_messages_are_masked_again():
    def history(address):
        call = {"name": "send", "args": {"to": address}, "id": "c1"}
        return [HumanMessage(address), AIMessage("", tool_calls=[call]), ToolMessage(address, tool_call_id="c1")]

    assert RESTORING.admit(messages=history(IDA)) == history("[EMAIL_1]")


def test_admitted_messages_can_grow_but_not_change():
    messages = RESTORING.admit(question=IDA)
    messages.append({"role": "user", "content": OLU})
    assert RESTORING.score(messages=messages, output="[EMAIL_1] [EMAIL_2]").replacement == f"{IDA} {OLU}"
    del messages[0]
    with pytest.raises(RequestError, match="changed since"):
        RESTORING.admit(messages=messages)
