"""What a policy remembers of earlier failures never shows in a later decision."""

from hypothesis import given, settings
from hypothesis import strategies as st

from testbed.policies import scorer

ASSERTIONS = [
    {"type": "not-contains", "config": {"value": "walnut"}},
    {"type": "contains-all", "config": {"values": ["one", "two"]}},
    {"type": "length", "config": {"max": 20}},
    {"type": "not-contains", "name": "audited", "mode": "audit", "config": {"value": "pecan"}},
    {"type": "not-contains", "name": "masked", "action": "redact", "config": {"value": "lemon"}},
]
SEASONED, FORGETFUL = scorer(*ASSERTIONS), scorer(*ASSERTIONS)


@settings(max_examples=300)
@given(st.lists(st.sampled_from(["one", "two", "walnut", "pecan", "lemon"]), max_size=5).map(" ".join))
def test_a_decision_is_the_same_whatever_came_before(text):
    FORGETFUL.engine.policies[0].known_reports.clear()
    seasoned, fresh = (one.score(id="a", output=text) for one in (SEASONED, FORGETFUL))
    assert (seasoned.to_dict(), seasoned.audit_verdict) == (fresh.to_dict(), fresh.audit_verdict)
