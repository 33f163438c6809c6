"""A stream is masked as it goes, and ends up as the whole body does, however its bytes are cut."""

import asyncio
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from passmuster.application.scorer import Scorer
from passmuster.call.replies import BreakOff
from passmuster.checks.privacy.pii_and_secrets import Secrets
from passmuster.formats.read import read_response
from testbed import bodies, dialects
from testbed.guarding import Gateway, cut_up, text_in

FILLER = "Nothing is wrong with this sentence, or with the next one. " * 6
EMAIL = "ann@shop.example.org"
PII = {"type": "pii", "action": "redact"}
RIVAL = {"type": "not-contains", "action": "redact", "mask": "a rival", "config": {"value": "black walnut"}}
MASKING = Gateway(PII, RIVAL, {"type": "secrets", "action": "redact"})
SOURCES = {format: lambda *a, format=format, **k: bodies.events(format, *a, **k) for format in bodies.FORMATS}
SOURCES |= {dialects.name_of(dialect): dialect.frames for dialect in dialects.ON_THE_WIRE}

each_source = pytest.mark.parametrize("frames", SOURCES.values(), ids=SOURCES)
hits = [
    EMAIL,
    "4111 1111 1111 1111",
    "**black** walnut",
    "ＢＬＡＣＫ\n\nwal\u200bnut",
    "ghp_" + "Zx9Qw3Er7Ty1Ui5Op2As8Df4Gh6Jk0LmNbVc",
]
others = [FILLER, "black", "ann@", "谢谢", '"', "\\", "4111", "<think>", "</think>"]
texts = st.lists(st.sampled_from(hits + others), min_size=1, max_size=8).map(" ".join)
sizes = st.lists(st.integers(1, 30), min_size=1, max_size=4)


@each_source
@settings(max_examples=15)
@given(text=texts, sizes=sizes, size=st.integers(1, 900), in_call=st.booleans())
def test_a_stream_ends_up_as_the_whole_body_does(frames, text, sizes, size, in_call):
    tool = ("note", cut_up(json.dumps({"text": text}), sizes)) if in_call else None
    stream = b"".join(frames(cut_up(text, sizes), tool=tool))
    scorer = Scorer(MASKING.service.engine)
    whole, plain = scorer.score(response=stream), scorer.score(output=text)
    outcome = asyncio.run(MASKING.stream(cut_up(stream, [size])))
    assert outcome.verdict == whole.verdict == plain.verdict
    assert b"".join(reply.body for reply in outcome.replies) == (whole.response or stream)
    said = read_response({"choices": [{"text": plain.replacement or text}]}).choices[0]
    answer, _, _note = read_response(whole.response or stream).choices[0].answer.partition("A policy stopped the call")
    assert answer in (said.answer, said.answer + "\n\n")


@each_source
async def test_masked_text_flows_before_the_end(frames):
    outcome = await MASKING.stream(frames(f"{FILLER}Ask {EMAIL} for black walnut. {FILLER * 2}"))
    assert text_in(b"".join(outcome.deliveries[:-9])).startswith(f"{FILLER}Ask [EMAIL] for a rival. {FILLER}")


@pytest.mark.parametrize("banned", ["shop.example", "Ask [EMAIL]", "forbidden"])
async def test_a_ban_holds_before_and_after_masking(banned):
    gateway = Gateway(PII, {"type": "not-contains", "config": {"value": banned}})
    outcome = await gateway.stream(bodies.events("chat", f"{FILLER}Ask {EMAIL}, forbidden. {FILLER}"))
    assert (outcome.verdict, BreakOff in map(type, outcome.replies)) == ("block", True)
    safe = {"shop.example": "Ask ", "forbidden": "Ask [EMAIL], "}.get(banned, "")
    assert (FILLER + safe).startswith(text_in(outcome.delivered))


async def test_what_the_user_gave_is_not_masked_in_a_stream():
    gateway = Gateway(PII | {"config": {"allowFromUser": True}})
    events = bodies.events("chat", f"Sent to {EMAIL} and bo@shop.example.org. {FILLER * 2}")
    outcome = await gateway.stream(events, request={"messages": [{"role": "user", "content": f"I am {EMAIL}"}]})
    assert text_in(b"".join(outcome.deliveries[:-9])).startswith(f"Sent to {EMAIL} and [EMAIL]. {FILLER}")


async def test_logprobs_that_run_ahead_of_the_text_do_not_give_a_hit_away():
    def chunk(**fields):
        return bodies.sse({"model": "m", "choices": [{"index": 0, "delta": {}, **fields}]})

    pieces = cut_up(f"{FILLER}{EMAIL} {FILLER}", [5])
    events = [chunk(logprobs={"content": [{"token": piece}]}) for piece in pieces]
    outcome = await MASKING.stream([*events, *(chunk(delta={"content": it}) for it in pieces), b"data: [DONE]\n\n"])
    assert outcome.verdict == "redact"
    assert b"@" not in outcome.delivered


async def test_a_very_long_text_is_masked_to_its_end():
    outcome = await Gateway(RIVAL).stream(bodies.events("chat", [f"black walnut. {FILLER}"] * 400))
    assert read_response(outcome.delivered).choices[0].answer == f"a rival. {FILLER}" * 400


@settings(max_examples=40)
@given(
    value=st.sampled_from(["Vk7qZr41mTx9", "**Summer2024!**", "`VkqZrmTxPwQzJb`", "1Password"]),
    lead=st.sampled_from([" as your ", " is the new Wi-Fi ", " will be your ", " and your ", "作为"]),
    name=st.sampled_from(["password.", "password manager.", "password for now", "password hash", "name."]),
    sizes=sizes,
)
def test_a_secret_waits_for_the_name_after_it(value, lead, name, sizes):
    text = f"{FILLER}Use {value}{lead}{name} {FILLER}"
    outcome = asyncio.run(MASKING.stream(bodies.events("chat", cut_up(text, sizes))))
    whole = Scorer(MASKING.service.engine).score(output=text).replacement or text
    assert read_response(outcome.delivered).choices[0].answer == whole


@pytest.mark.parametrize(
    ("free", "held"),
    [
        ("Use ", "Vk7qZr41mTx9 as your new "),
        ("Use Vk7qZr41mTx9 and go ", "on"),
        ("Use Vk7qZr41mTx9 as your name. ", ""),
        ("Use something as your ", "new"),
        ("JavaScript is the ", "best"),
    ],
)
def test_no_ordinary_word_waits_for_a_name(free, held):
    assert Secrets().beginnings(at_pause=False)(free + held) == len(free)
