"""Fuzz the SSE and provider parsers, and the guard that releases a stream, with atheris.

python tests/fuzz/fuzz_responses.py -max_total_time=60
"""

import json
import random
import sys
import tempfile
from pathlib import Path

import atheris

sys.path.insert(0, str(Path(__file__).parents[1]))

with atheris.instrument_imports(include=["passmuster.formats", "passmuster.call"]):
    from passmuster.call.holdback import HoldBack
    from passmuster.checks.subject import texts_of
    from passmuster.errors import UnreadableError
    from passmuster.formats import catalogue
    from passmuster.formats.framing.detect import framing_of
    from passmuster.formats.read import read_request, read_response
    from passmuster.formats.stream import StreamReader

from passmuster.score_request import Exchange
from testbed import bodies, policies

POLICY = policies.compiled({"type": "not-contains", "config": {"value": "walnut"}})
PARTS = {"reasoning": "Hm.", "tool": ("find", '{"q": "é"}')}
REQUEST = {
    "messages": [{"role": "user", "content": [{"type": "tool_result", "content": [{"type": "text", "text": "a"}]}]}],
    "tools": [{"type": "function", "function": {"name": "f", "parameters": {}}}],
    "passmuster": {"context_documents": [{"content": "a"}]},
}
ODD = [None, True, 0, -1, 1.5, "", "walnut", "\ud83d", [], {}, ["walnut"], {"type": "text", "text": "walnut"}]
# Every name that the parsers know, to be put where it does not belong.
WORDS = sorted(
    {
        word
        for source in Path(catalogue.__file__).parent.glob("*.py")
        for word in source.read_text().split('"')
        if word.replace("_", "").replace(".", "").isalpha()
    }
)


def outcome(read):
    """Anything but UnreadableError is a crash, and so is text that checks cannot take."""
    try:
        response = read()
    except UnreadableError:
        return None
    for choice in response.choices:
        texts_of(choice)
    return response


def in_pieces(data):
    reader, holdback, step = (
        StreamReader(framing_of(data)),
        HoldBack([POLICY], len("walnut"), Exchange({"output": ""})),
        len(data) % 97 + 1,
    )
    for start in range(0, len(data), step):
        for event, written in reader.follow(data[start : start + step]):
            holdback.add(len(event), written)
        holdback.release()
    return reader.finish()


def check(data):
    whole = outcome(lambda: read_response(data))
    if framing_of(data):
        assert outcome(lambda: in_pieces(data)) == whole
        return
    try:
        parsed = json.loads(data.decode())
    except (ValueError, RecursionError):
        return
    if isinstance(parsed, dict):
        outcome(lambda: read_response(parsed))
        read_request(parsed)


def mutate(data, most, seed):
    """Mostly changes one JSON value, as changed bytes seldom get past the JSON parser."""
    rng, lines = random.Random(seed), data.split(b"\n")
    index = rng.choice([index for index, line in enumerate(lines) if b"{" in line] or [0])
    prefix, brace, rest = lines[index].partition(b"{")
    try:
        value = json.loads(brace + rest)
    except (ValueError, RecursionError):
        return atheris.Mutate(data, most)
    if rng.random() < 0.15:
        return atheris.Mutate(data, most)
    lines[index] = prefix + json.dumps(changed(value, rng)).encode()
    return b"\n".join(lines)[:most]


def changed(value, rng):
    if isinstance(value, dict) and rng.random() < 0.9:
        key = rng.choice(list(value) if value and rng.random() < 0.7 else WORDS)
        return value | {key: changed(value.get(key), rng)}
    if isinstance(value, list) and value and rng.random() < 0.9:
        return [changed(item, rng) if rng.random() < 0.6 else item for item in value]
    return rng.choice([rng.choice(ODD), rng.choice(WORDS), [value], {rng.choice(WORDS): value}])


if __name__ == "__main__":
    seeds = [json.dumps(REQUEST).encode()]
    for format in bodies.FORMATS:
        seeds += [json.dumps(bodies.body(format, "Hi.", **PARTS)).encode(), bodies.stream(format, "Hi.", **PARTS)]
    with tempfile.TemporaryDirectory() as corpus:
        for number, seed in enumerate(seeds):
            (Path(corpus) / str(number)).write_bytes(seed)
        atheris.Setup([*sys.argv, "-max_len=16384", corpus], check, custom_mutator=mutate)
        atheris.Fuzz()
