"""Every hit, in the text as written. All values are made up."""

import json
import re
from types import SimpleNamespace
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from passmuster.checks.base import PASS
from passmuster.checks.phrases.patterns import _matches
from passmuster.text.normalise import normalise
from passmuster.text.readings import Depth, Text
from passmuster.text.scanner import compile_pattern
from passmuster.text.unfinished import PhraseBeginnings, open_from
from testbed.spans import finding_of, marked

KEY = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6"
CHECKS = {
    "pii": ({}, ["ann.lee@example.org", "(415) 555-2671", "4111 1111 1111 1111", "DE89 3704 0044 0532 0130 00"]),
    "secrets": ({}, [KEY]),
    "not-contains": ({"value": "free gift"}, ["free gift", "FREE\n gift", "free** **gift", "ｆｒｅｅ gift"]),
    "not-contains-any": (
        {"values": ["café", "退款", "café noir"], "wholeWord": True},
        ["cafe\u0301", "退款", "café noir"],
    ),
    "not-regex": ({"pattern": r"\bPF-\d+ ?x\b"}, ["PF-220 x", "PF-`7` x"]),
}


def finding(kind, *texts, config=None):
    return finding_of(kind, config or CHECKS[kind][0], *texts)


def masked(kind, text, config=None):
    return marked(kind, config or CHECKS[kind][0], text, "█")


DISGUISES = [
    str,
    lambda value: "\u200b".join(value),
    lambda value: quote(value, safe=""),
    lambda value: "".join(f"&#{ord(char)};" for char in value),
]
FILLERS = [
    "so",
    "ﬁne…",
    "e\u0323\u0301",
    "😀",
    "한국어",
    "**bold**",
    "[a](b)",
    "a\u00adb",
    "%20",
    "&amp;",
    '"',
    "Ёж",
    "½ of",
]


@st.composite
def planted(draw):
    """A type, a text with its hits in disguise, and the text with a block for each."""
    kind = draw(st.sampled_from(sorted(CHECKS)))
    hit = st.builds(lambda disguise, value: disguise(value), *map(st.sampled_from, (DISGUISES, CHECKS[kind][1])))
    pieces = draw(st.lists(st.sampled_from(FILLERS) | hit, max_size=8))
    return kind, "; ".join(pieces), "; ".join(piece if piece in FILLERS else "█" for piece in pieces)


@given(planted())
def test_the_spans_are_the_hits_and_nothing_else(case):
    kind, text, expected = case
    assert masked(kind, text) == expected
    assert finding(kind, expected) is PASS


@given(planted(), st.booleans(), st.sampled_from(["", "Here: "]))
def test_json_stays_json(case, ensure_ascii, lead):
    kind, text, expected = case
    written = lead + json.dumps({"a": f"\n{text}\t"}, ensure_ascii=ensure_ascii)
    value = json.loads(masked(kind, written).removeprefix(lead))["a"]
    assert finding(kind, value) is PASS
    if not lead:
        assert value == f"\n{expected}\t"


PIECES = [*"ab *_`[\\\n%&;>\u0301\u200b退", "](x)", "<b>", "%61", "&#98;", "\\n", "\\u0061", "ａ", "ﬁ", "**", "ab"]
PIECES += ["</b>", "<br>", '<a b="退">', "<b ", "<", "-", "][a]", "\x1b[1m", "\x1b", "m"]
PIECES += ["](", "][", "][1]", "]", "(", ")", ' "t")', "，", "\xa0", "…", "\ufe0f", "“", '\\"', "\\t", '{"', "n"]
untidy = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)
PATTERNS = ["ab", r"\ba b\b", r"a\s+b", "^b", "ba?b$", "退a", r"\Qa \Eb", "[ab]{3}"]
PATTERNS += [r"(?m)^a$", r"\s\bb", 'a[,"]', r"a\.{3}", r"a.b", r"[^a]{2}a", r"a\\"]


@given(untidy, st.sampled_from(PATTERNS))
def test_the_one_scan_misses_nothing_that_a_reading_has(text, pattern):
    plain = re.compile(pattern.replace(r"\Q", "").replace(r"\E", "").replace("b$", r"b\Z"), re.ASCII)
    present = any(plain.search(reading.text) for reading in Text(text).read())
    assert (finding("not-regex", text, config={"pattern": pattern}) is not PASS) == present


@given(untidy)
def test_masking_any_text_leaves_no_hit(text):
    config = {"values": ["a b", "ab", "退"]}
    assert finding("not-contains-any", masked("not-contains-any", text, config), config=config) is PASS


@given(st.text(st.sampled_from("ae \u0301\u0323\u200bﬁ①ｶﾞ각\u1100\u1161\u11a8ㄱㅏ½´") | st.characters(codec="utf-8")))
def test_each_normalised_character_maps_to_what_gave_it(text):
    (reading,) = Text(text.replace("\\", "")).read((Depth.NORMALISED,))
    for offset, char in enumerate(reading.text):
        assert char in normalise(text.replace("\\", "")[slice(*reading.as_written(offset, offset + 1))])


@given(untidy, untidy)
def test_no_later_hit_begins_before_where_the_text_is_open(text, more):
    config = {"value": "ab a"}
    if finding("not-contains", text, config=config) is PASS:
        found = finding("not-contains", text + more, config=config)
        if found is not PASS:
            assert not set(text[found.spans()[0].start : open_from(text, [PhraseBeginnings(["ab a"])])]) & set("ab")


@pytest.mark.parametrize(
    ("kind", "text", "expected"),
    [
        ("not-contains", "A **free** gift.", "A █."),
        ("not-contains", "A **free gift**.", "A **█**."),
        ("not-contains", "A free [gift](https://example.com/g).", "A █."),
        ("not-contains", 'A [free](/a_(b) "title")\\\ngift.', "A █."),
        ("not-contains", "A [free](/f) _gift_.", "A █."),
        ("not-contains", "A [free][1] gift.", "A █."),
        ("not-contains", "A free [gift][terms].", "A █."),
        ("not-contains", "A free \x1b[1;31mgift\x1b[0m.", "A █\x1b[0m."),
        ("not-contains", "A free [1;31mgift.", "A free [1;31mgift."),
        ("secrets", f"\x1b[32m{KEY}\x1b[0m", "\x1b[32m█\x1b[0m"),
        ("secrets", json.dumps({"out": f"\x1b[m\x1b[K{KEY}"}), '{"out": "\\u001b[m\\u001b[K█"}'),
        ("secrets", "\x1b[1mpassword:\x1b[0m Tr0ub4dor", "\x1b[1mpassword:\x1b[0m █"),
        ("pii", "\x1b[36m+1 415 867 2041\x1b[0m", "\x1b[36m█\x1b[0m"),
        ("not-contains-any", "café café,退款退款", "█ █,██"),
        ("pii", r'Sent {"to": "x\nann@example.org"}', r'Sent {"to": "x\n█"}'),
    ],
)
def test_marks_stay_paired_and_neighbours_apart(kind, text, expected):
    assert masked(kind, text) == expected


def test_spans_name_their_text_and_entity():
    spans = finding("pii", "none", "a@example.org", "é 4111 1111 1111 1111").spans()
    assert [(span.text.raw[:1], *span[1:4]) for span in spans] == [("a", 0, 13, "email"), ("é", 2, 21, "card")]


@pytest.mark.timeout(60)
@pytest.mark.parametrize("piece", ["é… **free** gift\\n", "](", "<a ", "*", "a_ ", "%", "&a"])
def test_many_hits_and_marks_take_linear_time(piece):
    text = piece * 20_000 + " free gift &amp;"
    assert len(finding("not-contains", text).spans()) == text.count("free")
    assert open_from(text, [PhraseBeginnings(["free gift"])])


@pytest.mark.parametrize("pattern", ["x.*y|x", "x(?:.*y)?"])
def test_a_pattern_that_reads_far_past_each_match_is_given_a_bounded_stretch(pattern):
    stretches = []

    def search(data, start, stop):
        stretches.append(stop - start)
        return compile_pattern(pattern).search(data, start, stop)

    assert len(list(_matches(SimpleNamespace(search=search), b"x".ljust(40) * 1000))) == 1000
    assert max(stretches[256:]) <= 8192


def test_late_matches_are_whole_however_long_and_far_apart():
    text = "a1 " * 300 + "-" * 50_000 + "a" + "1" * 50_000 + " a2"
    assert masked("not-regex", text, {"pattern": r"a\d+"}) == "█ " * 300 + "-" * 50_000 + "█ █"
