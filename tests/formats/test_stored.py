"""What a provider gives back from its store, as the guard sees it."""

import json

import pytest

from passmuster import limits
from passmuster.formats.endpoints import endpoint_of
from testbed import bodies
from testbed.guarding import Gateway, cut_up

BAN = {"type": "not-contains", "config": {"value": "black walnut"}}
BAD = "It has black walnut in it."


async def download(gateway, body, piece_size=1 << 20):
    """The verdict, if there is one, and the bytes that the client gets."""
    data = body if isinstance(body, bytes) else json.dumps(body).encode()
    with await gateway.begin(endpoint_of("GET", "/v1/files/f/content")) as driver:
        call, pieces = driver.call, cut_up(data, [piece_size])
        replies = [await driver.run(call.response(piece, n == len(pieces))) for n, piece in enumerate(pieces, 1)]
    decision = call.decision
    return decision and decision.verdict, b"".join(reply.body for reply in replies)


def completions(*models):
    return {"data": [bodies.body("chat", BAD) | {"model": model} for model in models]}


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        ({"data": [{"role": "assistant", "content": BAD}]}, "block"),
        (BAD.encode(), "block"),
        (completions("strict-1"), "block"),
        (completions("other", "strict-1"), "block"),
        (completions("other", "other"), "allow"),
    ],
    ids=["messages", "file", "its model", "its model among others", "another model"],
)
async def test_a_policy_for_a_model_applies_unless_the_text_is_known_to_be_anothers(body, verdict):
    assert (await download(Gateway(BAN, match={"models": ["strict-*"]}), body))[0] == verdict


async def test_a_json_file_is_read_whatever_its_keys_are_called():
    assert (await download(Gateway(BAN), {"status": BAD}))[0] == "block"


@pytest.mark.parametrize(
    "opening", [b"\x89PNG\r\n\x1a\n", b"\xff\xd8\xff\xe0", b"\0\0\0 ftypisom", b"RIFF\n\1\0\0WEBP", b"GIF89a\x10\0"]
)
async def test_pictures_and_video_pass(opening):
    file = opening + bytes(range(256))
    assert await download(Gateway(BAN), file, 100) == (None, file)


@pytest.mark.parametrize("piece_size", [limits.MIB, limits.STREAM_BYTES], ids=["in pieces", "whole"])
async def test_a_video_may_be_larger_than_a_response(piece_size):
    file = b"\0\0\0 ftypisom" + bytes(limits.RESPONSE_BYTES + limits.MIB)
    verdict, delivered = await download(Gateway(BAN), file, piece_size)
    assert (verdict, len(delivered)) == (None, len(file))


@pytest.mark.parametrize("file", [b"GIF89a is " + BAD.encode(), b"PK\3\4\xff", b"%PDF-1.7\n\xe2\xe3"])
async def test_other_files_do_not_pass_for_pictures(file):
    assert (await download(Gateway(BAN), file))[0] == "block"
