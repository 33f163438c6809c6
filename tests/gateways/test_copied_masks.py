"""No tool runs on a mask that the model has copied from a masked prompt, result or answer."""

import json

import pytest

from passmuster.formats.endpoints import endpoint_of
from passmuster.formats.read import read_response
from passmuster.server.service import Envelope
from testbed import calling
from testbed.dialects import name_of
from testbed.guarding import Gateway
from testbed.policies import scorer
from testbed.turns import request_of, response_of

MASK = {"type": "pii", "action": "redact"}
PROMPT, KEYS = MASK | {"scope": ["prompt"]}, {"type": "secrets", "action": "redact", "scope": ["tool_results"]}
RESTORE = PROMPT | {"restore": True}
OWN, MASKED = [{"user": "Mail ida@fernmail.net."}], [{"user": "Mail [EMAIL]."}]
ANSWERED = [{"user": "Who wrote it?"}, {"assistant": "It was [EMAIL]."}, {"user": "Thank them."}]
ENV = [{"user": "Turn debugging off."}, {"tool": "bash", "result": "DB_PASSWORD=Vk7qZr41mTx9\nDEBUG=1"}]
LOOK = ("get_order", {"id": "A1"})
TOOLS = [{"type": "function", "function": {"name": name}} for name in ("send", "get_order")]


def decided(assertions, turns, written, text=None, **spec):
    calls = [{"tool": "send", "arguments": {"to": written}}, {"tool": "get_order"}]
    return scorer(*assertions, **spec).score(request=request_of(turns), response=response_of(calls, text))


def names_in(body):
    return [call.name for call in read_response(body).choices[0].tool_calls if call.name]


@pytest.mark.parametrize(
    ("assertion", "turns", "written"),
    [
        (PROMPT, OWN, "[EMAIL]"),
        (PROMPT, MASKED, "[EMAIL]"),
        (PROMPT | {"mask": "<hidden>"}, OWN, "<hidden>"),
        (KEYS, ENV, "DB_PASSWORD=[REDACTED]\nDEBUG=0"),
        (MASK, ANSWERED, "[EMAIL]"),
        (MASK | {"scope": ["answer"]}, ANSWERED, "[EMAIL]"),
        (RESTORE, OWN, "[EMAIL_2]"),
        (RESTORE, [{"user": "Mail [EMAIL_1]."}], "[EMAIL_1]"),
    ],
)
def test_a_call_with_a_copied_mask_is_dropped(assertion, turns, written):
    decision = decided([assertion], turns, written)
    assert (decision.verdict, names_in(decision.response)) == ("redact", ["get_order"])
    assert decision.replacement.endswith("It held a mask in place of a value that I cannot see.")
    (result,) = decision.results
    assert (result.message, result.tools) == ("the call of send: holds a mask in place of a value", ("send",))


@pytest.mark.parametrize(
    ("assertions", "turns", "written"),
    [
        ([PROMPT], [{"user": "Write a form letter."}], "[EMAIL]"),
        ([PROMPT], OWN, "[PHONE]"),
        ([PROMPT | {"mode": "audit"}], OWN, "[EMAIL]"),
        ([PROMPT | {"scope": ["prompt", "tool_calls"]}], OWN, "[EMAIL]"),
        ([PROMPT, MASK | {"tools": ["send"]}], OWN, "[EMAIL]"),
        ([MASK], [*MASKED, *ANSWERED], "[EMAIL]"),
    ],
)
def test_a_placeholder_of_the_users_own_and_a_mask_that_was_asked_for_pass(assertions, turns, written):
    assert decided(assertions, turns, written).verdict == "allow"


@pytest.mark.parametrize("assertion", [MASK, MASK | {"scope": ["prompt", "answer"]}])
def test_the_answer_is_still_masked(assertion):
    decision = decided([assertion], ANSWERED, "[EMAIL]", "I copy olu@fernmail.net.")
    assert (decision.verdict, names_in(decision.response)) == ("redact", ["get_order"])
    assert decision.replacement.startswith("I copy [EMAIL].")


async def through(assertion, turns, frames, **fields):
    """What the client gets for each frame, from a gateway that sees the request too."""
    request = request_of(turns) | {"stream": True, "tools": TOOLS} | fields
    with Gateway(assertion).service.begin({}, Envelope("test"), endpoint_of("POST", "/v1/chat/completions")) as driver:
        await driver.run(driver.call.request(json.dumps(request).encode(), last=True))
        driver.call.respond()
        replies = [await driver.run(driver.call.response(frame, last=False)) for frame in frames]
        return [reply.body for reply in (*replies, await driver.run(driver.call.response(b"", last=True)))]


@pytest.mark.parametrize("format", calling.CALLING, ids=name_of)
@pytest.mark.parametrize(
    ("assertion", "turns", "written"),
    [(PROMPT, OWN, "[EMAIL]"), (MASK, ANSWERED, "[EMAIL]"), (RESTORE, OWN, "[EMAIL_2]")],
)
async def test_it_is_dropped_from_a_stream_whose_text_flows(format, assertion, turns, written):
    sent = await through(assertion, turns, format.frames("One moment. ", [LOOK, ("send", {"to": written})]))
    assert names_in(b"".join(sent)) == ["get_order"]
    assert b"get_order" in b"".join([body for body in sent if body][:-1])


async def test_a_gateway_that_masked_nothing_leaves_the_stream_alone():
    frames = calling.Chat().frames("", [("send", {"to": "[EMAIL]"})])
    assert await through(PROMPT, MASKED, frames) == [*frames, b""]


@pytest.mark.parametrize("assertion", [PROMPT, RESTORE])
@pytest.mark.parametrize(("value", "names"), [("4111 1111 1111 1111", ["send"]), ("ida@fernmail.net", [])])
async def test_a_typed_placeholder_passes_unless_the_gateway_made_such_a_mask_too(assertion, value, names):
    turns = [{"user": f"Save a form letter to [EMAIL]. Mine is {value}."}]
    for _ in ("new", "recalled"):
        sent = await through(assertion, turns, calling.Chat().frames("", [("send", {"to": "[EMAIL]"})]))
        assert names_in(b"".join(sent)) == names
