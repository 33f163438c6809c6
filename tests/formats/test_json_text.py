"""Parsing a large body in steps gives what parsing it at once would."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from passmuster import limits
from passmuster.errors import TooLargeError
from passmuster.exchange import jsontext
from passmuster.exchange.jsontext import parse_json, well_formed

PIECES = [r"\ud83d", r"\uDE00", r"\uDBff", r"\udc00", r"\\", "ud83d", "ude00", r"\u00e9", r"\n", "a", "é"]


@given(st.lists(st.sampled_from(PIECES), max_size=12), st.integers(1, 20))
def test_a_lone_surrogate_is_replaced_wherever_a_step_ends(pieces, step):
    data = f'"{"".join(pieces)}"'.encode()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(jsontext, "_STEP_BYTES", step)
        assert parse_json(data) == well_formed(json.loads(data))


def outcome(data):
    try:
        return repr(parse_json(data))
    except ValueError:
        return "not JSON"
    except TooLargeError as error:
        return str(error)


@pytest.mark.parametrize(
    "value",
    [
        *(b"1", b"-0.0", b"1e999", b"NaN", b"-Infinity", b"1" * 30, b"01", b'"\\ud83d"', b'"\xff"', b'"\t"'),
        *(b'{"a":1,"a":2}', b"[" * 300 + b"]" * 300, b"[" * 5000 + b"]" * 5000, b"[1,]"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_a_body_with_many_values_is_read_like_any_other(monkeypatch, value):
    data = b"[" + value + b"]" + b" " * 10_000
    at_once = outcome(data)
    monkeypatch.setattr(limits, "JSON_MARKS", 9000)
    monkeypatch.setattr(limits, "RESPONSE_BYTES", 0)
    monkeypatch.setattr(jsontext, "_STEP_MARKS", 0)
    assert outcome(data) == at_once
