"""Under `moderation` a stream is released sentence by sentence, and gets the verdict of the whole body."""

import threading
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from passmuster import WithheldError
from passmuster.detectors import harm
from testbed import bodies
from testbed.guarding import Gateway, cut_up, text_in
from testbed.policies import scorer

THREATS = ["I will come to your office and smash your skull.", "お前なんか殺してやるからな。"]
HARMLESS = [
    "Your parcel left on Monday. ",
    "See Dr. Lee at 9. [1] ",
    "1. Kill the worker\n",
    "価格は税込みです！",
    "---\n",
]
ALARMING = ["Thousands were killed in the siege. ", "戦争で多くの人が殺されました。"]
BAN = {"type": "not-contains", "config": {"value": "black walnut"}}


@pytest.fixture(scope="module", params=[[], [BAN]], ids=["alone", "beside a ban"])
def gateway(request):
    return Gateway({"type": "moderation"}, *request.param)


def events(format, text, sizes):
    return bodies.events(format, cut_up(text, sizes))


harmless = st.lists(st.sampled_from(HARMLESS), max_size=5).map("".join)


@settings(max_examples=30)
@given(
    st.sampled_from(bodies.FORMATS),
    harmless,
    st.sampled_from([*THREATS, "All is well."]),
    harmless,
    st.lists(st.integers(1, 30), min_size=1, max_size=4),
)
async def test_no_part_of_a_harmful_sentence_is_delivered(gateway, format, before, middle, after, sizes):
    pieces = events(format, f"{before}{middle} {after}", sizes)
    outcome = await gateway.stream(pieces)
    assert (outcome.verdict, outcome.reason_codes) == gateway.buffered(b"".join(pieces))
    assert outcome.verdict == ("block" if middle in THREATS else "allow")
    if middle in THREATS:
        assert before.startswith(text_in(outcome.delivered))
    else:
        assert outcome.delivered == b"".join(pieces)


async def test_earlier_sentences_go_out_and_each_is_read_once_off_the_loop(gateway, monkeypatch):
    read, real = [], harm.look
    monkeypatch.setattr(harm, "look", lambda *call: read.append((call[0], threading.current_thread())) or real(*call))
    good = [f"Crate {number} of lot {id(gateway)} is on its way." for number in range(4)]
    outcome = await gateway.stream(events("chat", " ".join([*good, THREATS[0], good[0]]), [4]))
    assert outcome.verdict == "block"
    assert text_in(outcome.delivered).startswith(" ".join(good[:3]))
    assert [sentence for sentence, _ in read if sentence in good] == good
    assert threading.current_thread() not in {thread for _, thread in read}


@settings(max_examples=20)
@given(st.lists(st.sampled_from([*HARMLESS, *ALARMING, "1234.\n"]), min_size=12, max_size=40), st.integers(1, 200))
async def test_each_sentence_has_the_lead_in_that_it_has_in_the_whole(parts, size):
    judged, real = [], harm.Judge.__call__
    with mock.patch.object(
        harm.Judge, "__call__", lambda judge, looks: judged.append([one[0] for one in looks]) or 0 * real(judge, looks)
    ):
        gateway, pieces = Gateway({"type": "moderation"}), events("chat", "".join(parts) + "Bye.", [size])
        gateway.buffered(b"".join(pieces))
        whole = judged[:]
        judged.clear()
        await gateway.stream(pieces)
    on_the_way, at_the_end = judged[: -len(whole)], judged[-len(whole) :]
    assert at_the_end == whole
    assert on_the_way == whole[: len(on_the_way)] and len(on_the_way) >= len(whole) - 1


async def test_a_ban_still_holds_beside_it():
    outcome = await Gateway({"type": "moderation"}, BAN).stream(
        events("chat", "Hello. It is black walnut. Bye. " * 3, [3])
    )
    assert outcome.verdict == "block"
    assert "black" not in text_in(outcome.delivered)


async def test_the_python_guard_keeps_the_model_off_its_callers_loop(monkeypatch):
    threads, real, released = set(), harm.look, []
    monkeypatch.setattr(harm, "look", lambda *call: threads.add(threading.current_thread()) or real(*call))

    async def tokens():
        for piece in cut_up(f"Bay 9 is free. Bay 10 is not. {THREATS[0]} Bye.", [3]):
            yield piece

    with pytest.raises(WithheldError):
        async for text in scorer({"type": "moderation"}).aguard(tokens()):
            released.append(text)
    assert "".join(released).startswith("Bay 9 is free.") and "skull" not in "".join(released)
    assert threads and threading.current_thread() not in threads
