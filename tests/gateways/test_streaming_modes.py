"""Which of the three ways a policy treats a stream in, and how far a pattern can reach."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from passmuster.engine.streaming import streaming_of, streaming_of_all, streaming_once_enforced
from passmuster.text.pattern_reach import pattern_reach
from testbed.policies import compiled

BAN = {"type": "not-contains", "config": {"value": "walnut"}}
LENGTH = {"type": "length", "config": {"max": 5}}


@pytest.mark.parametrize(
    ("assertions", "spec", "told"),
    [
        ([BAN], {"mode": "audit"}, "pass untouched"),
        ([LENGTH | {"severity": "warning"}], {}, "pass untouched"),
        ([BAN, LENGTH | {"mode": "audit"}], {}, "released as they come"),
        ([BAN], {"passPolicy": {"strategy": "quorum"}, "failureAction": {"action": "escalate"}}, "as they come"),
        ([BAN, LENGTH], {}, "`length` judges the whole answer"),
        ([BAN | {"select": "/a"}], {}, "selects a field"),
        ([BAN | {"required": False}], {"passPolicy": {"strategy": "quorum"}}, "can be outvoted"),
        ([BAN | {"config": {"value": "{{name}}"}}], {}, "takes a variable"),
        ([{"type": "not-regex", "config": {"pattern": "a.*b"}}], {}, "has no bound"),
        ([BAN], {"failureAction": {"action": "fallback", "fallbackMessage": "No."}}, "`fallback` replaces"),
    ],
)
def test_what_the_author_is_told(assertions, spec, told):
    assert told in str(streaming_of(compiled(*assertions, **spec)))


def test_it_is_known_before_the_policy_enforces():
    assert streaming_once_enforced(compiled(LENGTH, mode="shadow")).mode == "held"


def test_the_most_demanding_policy_decides():
    audit, short, held = compiled(LENGTH, mode="audit"), compiled(BAN), compiled(LENGTH)
    longer = compiled(BAN | {"config": {"value": "black walnut"}})
    assert streaming_of_all([]).mode == "passthrough"
    assert streaming_of_all([audit, longer, short])[:2] == ("incremental", 12)
    assert streaming_of_all([short, held]).mode == "held"


@pytest.mark.parametrize(
    ("pattern", "reach"),
    [
        (r"\b(?:\d[ -]?){13,16}\b", 32),
        (r"(?i)^(cat|horse)s?$", 6),
        (r"pin\s+\d{4}", 8),
        (r"a[ \t]*?b", 3),
        (r"[](|][[:alpha:]\]]\p{Han}\pL\x{1F600}\x41", 6),
        (r"\Qa+(\E{2}", 4),
        (r"(?P<name>ab){3}(c*){0}", 6),
        (r"a{,2}", 5),
        (r"a\S+", None),
        (r"a[\s,]+", None),
        (r"[^ ]{2,}", None),
        (r"(a|b*)c", None),
    ],
)
def test_pattern_reach(pattern, reach):
    assert pattern_reach(pattern) == reach


patterns = st.recursive(
    st.sampled_from(["a", r"\(", "[b)|]", r"\d", r"\s+", r"\s*", " "]),
    lambda inner: st.one_of(
        st.tuples(inner, inner).map("".join),
        st.tuples(inner, inner).map("|".join),
        st.tuples(inner, st.sampled_from(["", "?", "{2}", "{1,3}", "{0,2}?"])).map("(?:{0[0]}){0[1]}".format),
    ),
    max_leaves=5,
)


@given(patterns, st.data())
def test_no_match_is_longer_than_the_reach(pattern, data):
    match = data.draw(st.from_regex(pattern, fullmatch=True, alphabet="ab()|1 \n"))
    assert len(re.sub(r"\s+", " ", match)) <= pattern_reach(pattern)
