"""`guard` and `aguard`."""

import asyncio
import gc
import threading
import time
from itertools import chain, count, repeat

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from passmuster import Client, RequestError, ScorerError, WithheldError
from passmuster.formats.read import read_response
from testbed import bodies
from testbed.guarding import cut_up
from testbed.processes import eventually, free_port

EMAIL = "ann@shop.example.org"
FILLER = "The shop opens at nine, and closes at six. " * 12
BAD = f"{FILLER}We sell black walnut cake."


@pytest.fixture(params=["sync", "async"])
def read(request, judge):
    """Gives the decision, and adds what is delivered to `heard`."""

    def plainly(pieces, heard, **fields):
        stream = judge.guard(pieces, **fields)
        for piece in stream:
            heard.append(piece)
        return stream.decision

    async def in_a_loop(pieces, heard, **fields):
        async def source():
            for piece in pieces:
                yield piece

        stream = judge.aguard(source(), **fields)
        async for piece in stream:
            heard.append(piece)
        return stream.decision

    return plainly if request.param == "sync" else lambda *given, **fields: asyncio.run(in_a_loop(*given, **fields))


@pytest.mark.parametrize(
    ("namespace", "text", "expected", "verdict"),
    [
        ("block", FILLER, FILLER, "allow"),
        ("block", "", "", "allow"),
        ("audit", BAD, BAD, "allow"),
        (
            "mask",
            f"{FILLER}Mail {EMAIL}, “é”\ndata: {{\n{FILLER}",
            f"{FILLER}Mail [EMAIL], “é”\ndata: {{\n{FILLER}",
            "redact",
        ),
        ("mask", EMAIL, "[EMAIL]", "redact"),
        ("fallback", BAD, "Later.", "fallback"),
    ],
    ids=range(6),
)
def test_text_and_bytes_are_delivered_as_the_verdict_says(read, namespace, text, expected, verdict):
    assert read([None, *cut_up(text, [3, 7])], heard := [], namespace=namespace).verdict == verdict
    assert "".join(heard) == expected
    assert read(cut_up(bodies.stream("anthropic", text), [50]), heard := [], namespace=namespace).verdict == verdict
    assert read_response(b"".join(heard)).choices[0].answer == expected


@pytest.mark.parametrize("pieces", [cut_up(BAD, [4]), cut_up(bodies.stream("chat", BAD), [90]), [b"<html>walnut"]])
def test_a_violation_is_never_delivered(read, pieces):
    with pytest.raises(WithheldError) as raised:
        read(pieces, heard := [], namespace="block")
    assert (raised.value.decision.verdict, "black" in str(heard)) == ("block", False)


def test_text_is_released_before_the_stream_ends(judge):
    heard = []

    def source():
        yield from cut_up(FILLER, [5])
        while not heard:
            yield ""

    for piece in judge.guard(source(), namespace="block"):
        heard.append(piece)
    assert "".join(heard) == FILLER


def test_a_prompt_that_fails_stops_the_stream(read):
    with pytest.raises(WithheldError):
        read(cut_up(FILLER, [5]), heard := [], question=BAD, namespace="prompt")
    assert read(cut_up(FILLER, [5]), heard, question=BAD, namespace="fallback").verdict == "fallback"
    assert read(["Hello."], heard, question=EMAIL, namespace="prompt").verdict == "allow"
    assert "".join(heard) == "Later.Hello."


def test_the_sources_error_is_raised_and_no_thread_is_left(read):
    def source():
        yield "We sell black"
        raise ConnectionError

    with pytest.raises(ConnectionError):
        read(source(), heard := [], namespace="block")
    assert heard == []
    eventually(no_call_is_open)


@pytest.mark.parametrize("pieces", [["a", b"b"], [{"choices": []}]])
def test_other_pieces_are_refused(read, pieces):
    with pytest.raises(RequestError, match="all text or all bytes"):
        read(pieces, [], namespace="block")


def test_nothing_is_delivered_without_a_scorer():
    with Client(f"127.0.0.1:{free_port()}") as client, pytest.raises(ScorerError, match="unavailable"):
        next(client.guard([FILLER]))


WORDS = st.sampled_from([" ", "\n", "é", "😀", '"', "\\", FILLER, EMAIL, "4111 1111 1111 1111", "**"])


@settings(max_examples=40)
@given(st.lists(WORDS, max_size=8).map("".join), st.lists(st.integers(1, 40), min_size=1, max_size=4))
def test_a_masked_stream_is_the_masked_whole_however_it_is_cut(scorers, text, sizes):
    whole = scorers["scorer"].score(output=text, namespace="mask")
    if whole.verdict != "block":
        assert "".join(scorers["scorer"].guard(cut_up(text, sizes), namespace="mask")) == (whole.replacement or text)


def no_call_is_open():
    return all(thread.name != "passmuster-guard" for thread in threading.enumerate())


def test_a_stream_that_is_dropped_ends_its_call_without_the_garbage_collector(scorers):
    async def source():
        while True:
            yield await asyncio.sleep(0.01, FILLER)

    async def drop():
        async for _ in scorers["client"].aguard(source(), namespace="block"):
            break
        await asyncio.to_thread(eventually, no_call_is_open)

    gc.disable()
    try:
        for _ in scorers["client"].guard((time.sleep(0.01) or FILLER for _ in count()), namespace="block"):
            break
        eventually(no_call_is_open)
        asyncio.run(drop())
    finally:
        gc.enable()


def test_a_reader_that_is_cancelled_at_once_leaves_no_call_open(scorers, monkeypatch):
    client, begun, cancelled = scorers["client"], threading.Event(), threading.Event()
    begin = client._begin_guard

    def slowly(fields):
        session = begin(fields)
        begun.set()
        cancelled.wait()
        return session

    async def source():
        yield FILLER

    async def cancel():
        reader = asyncio.ensure_future(anext(client.aguard(source(), namespace="block")))
        await asyncio.to_thread(begun.wait)
        reader.cancel()
        await asyncio.wait([reader])
        cancelled.set()

    monkeypatch.setattr(client, "_begin_guard", slowly)
    asyncio.run(cancel())
    eventually(no_call_is_open)


def test_a_character_that_is_split_between_two_pieces_stays_whole(read):
    read(["Enjoy \ud83d", "\ude00 and \ud83c", "\udf70", "! \ud83d"], heard := [], namespace="block")
    assert "".join(heard) == "Enjoy 😀 and 🍰! \ufffd"


@pytest.mark.parametrize("as_bytes", [False, True])
def test_the_source_is_not_read_on_after_a_certain_violation(read, as_bytes):
    def endless():
        for text in chain([BAD], repeat(FILLER)):
            time.sleep(0.001)
            yield bodies.sse({"model": "m", "choices": [{"delta": {"content": text}}]}) if as_bytes else text

    with pytest.raises(WithheldError) as raised:
        read(endless(), heard := [], namespace="block")
    assert (raised.value.decision.reason_code.endswith("below_threshold"), "black" in str(heard)) == (True, False)
