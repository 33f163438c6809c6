"""A stream that is restored on its way ends as the whole body would."""

import asyncio
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from passmuster import Scorer
from passmuster.formats.read import read_response
from testbed import bodies, dialects
from testbed.guarding import Gateway, cut_up, text_in
from testbed.turns import request_of

IDA, QUOTED = "ida@fernmail.net", 'say "cheese"'
RESTORE = {"type": "pii", "action": "redact", "scope": ["prompt"], "restore": True}
PHRASE = RESTORE | {"type": "not-regex", "config": {"pattern": QUOTED}}
REQUEST = request_of([{"user": IDA}, {"user": f"[EMAIL_1] {QUOTED}"}])
GATEWAYS = [Gateway(RESTORE, PHRASE), Gateway(RESTORE | {"scope": ["prompt", "answer"]}, PHRASE)]
WORDS = ["[EMAIL_1]", "[EMAIL_2]", "[EMAIL_3]", "[REDACTED_1]", "[EM", "[", "olu@fernmail.net", "é", "and"]
TEXTS = st.lists(st.sampled_from(WORDS), min_size=1, max_size=6).map(" ".join)


def streamed(gateway, pieces):
    return asyncio.run(gateway.stream(pieces, request=REQUEST))


@settings(max_examples=10)
@pytest.mark.parametrize("dialect", [*bodies.PATHS, *dialects.ON_THE_WIRE], ids=lambda one: getattr(one, "format", one))
@given(st.sampled_from(GATEWAYS), TEXTS, TEXTS, st.lists(st.integers(40, 900), min_size=1, max_size=4))
def test_the_streamed_result_equals_the_whole_one(dialect, gateway, answer, argument, sizes):
    more = {"reasoning": "To [EMAIL_1]?", "tool": ("send", json.dumps({"to": argument}))}
    body = bodies.stream(dialect, answer, **more) if isinstance(dialect, str) else dialect.stream(answer, **more)
    whole = Scorer(gateway.service.engine).score(request=REQUEST, response=body)
    outcome = streamed(gateway, cut_up(body, sizes))
    assert outcome.verdict == whole.verdict
    if whole.verdict != "block":
        delivered = b"".join(reply.body for reply in outcome.replies)
        assert read_response(delivered).choices == read_response(whole.response or body).choices


def test_only_an_unfinished_mask_waits():
    outcome = streamed(GATEWAYS[0], bodies.events("chat", ["See [1]", " to [EM", "AIL_1", "] now", " [Ex", "it]"]))
    heard = [text for text in map(text_in, outcome.deliveries) if text]
    assert heard == ["See [1]", f" to {IDA} now", " [Ex", "it]"]


def test_a_live_check_reads_the_restored_text():
    gateway = Gateway(RESTORE, {"type": "not-contains", "config": {"value": "to ida"}})
    outcome = streamed(gateway, bodies.events("chat", ["Mail ", "to ", "[EMAIL", "_1]", " now."]))
    assert (outcome.verdict, text_in(outcome.delivered)) == ("block", "Mail ")


def test_a_last_event_with_no_line_break_is_restored():
    body = dialects.OllamaChat().stream("This is sent to")[:-1].replace(b'"content": ""', b'"content": " [EMAIL_1]"')
    assert read_response(streamed(GATEWAYS[0], [body]).delivered).choices[0].answer == f"This is sent to {IDA}"


def test_a_signed_summary_keeps_its_masks():
    """It stands for turns that the client may then drop, and with them the numbering."""
    summary = {"type": "compaction", "content": "They are [EMAIL_1].", "signature": "c2ln"}
    body = bodies.body("anthropic", "To [EMAIL_1].")
    body["content"].insert(0, summary)
    restored = Scorer(GATEWAYS[0].service.engine).score(request=REQUEST, response=body).response["content"]
    assert (restored[0], restored[1]["text"]) == (summary, f"To {IDA}.")
    start, *rest = bodies.events("anthropic", "To [EMAIL_1].")
    block = bodies.sse({"type": "content_block_start", "index": 0, "content_block": summary})
    rest = [event.replace(b'"index": 0', b'"index": 1').replace(b'"index":0', b'"index":1') for event in rest]
    delivered = streamed(GATEWAYS[0], [start, block, *rest]).delivered
    assert block in delivered and read_response(delivered).choices[0].answer == f"To {IDA}."
