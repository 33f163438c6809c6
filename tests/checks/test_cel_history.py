"""CEL over an agent's earlier calls."""

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from passmuster import PolicyError
from passmuster.checks.subject import UNSEEN_HISTORY
from testbed.policies import result, scorer
from testbed.turns import request_of, response_of

ORDER = {"tool": "get_order", "arguments": {"id": "A1"}, "result": {"total": 40, "lines": [1, 2]}}
REFUND = {"tool": "refund", "arguments": {"id": "A1", "usd": 30}}
WITHIN_TOTAL = (
    'past_calls.exists(p, p.name == "get_order" && p.arguments.id == call.arguments.id'
    " && call.arguments.usd <= p.result.total)"
)


def judged(expression, turns, call=REFUND, **more):
    request, response = request_of(turns) | more, response_of([call])
    return result("cel", {"expression": expression}, beside={"tools": ["*"]}, request=request, response=response)


@pytest.mark.parametrize(
    ("expression", "outcome"),
    [
        ("[0.1, 0.2].sum() <= 0.3 && [1, 2.5].sum() == 3.5 && [].sum() == 0", "pass"),
        ('past_calls.filter(p, p.name == "get_order").map(p, p.result.lines.sum()).sum() == 3', "pass"),
        ('past_calls[1].result == "Dear Ida" && past_calls[1].arguments == {} && !past_calls[1].failed', "pass"),
        ('["1"].sum() == 1', "error"),
        ("[true].sum() == 1", "error"),
    ],
)
def test_results_are_parsed_and_can_be_summed(expression, outcome):
    assert judged(expression, [ORDER, {"tool": "read", "result": "Dear Ida"}]).outcome == outcome


def test_a_failure_names_the_arguments_that_the_rule_reads():
    assert judged(WITHIN_TOTAL, []).message == "the call of refund: the rule on `id` and `usd` does not hold"


def test_call_needs_tools():
    with pytest.raises(PolicyError, match="needs `tools`"):
        scorer({"type": "cel", "config": {"expression": "call.name == 'a'"}})


@pytest.mark.parametrize(
    ("expression", "outcome"),
    [
        (WITHIN_TOTAL, "pass"),
        ('!past_calls.exists(p, p.name == "get_order")', "fail"),
        ('past_calls.all(p, p.name != "get_order")', "fail"),
        ('history.exists(t, t.role == "tool")', "pass"),
        ("call.arguments.usd < 50 || size(past_calls) > 3", "pass"),
        ("size(history) > 3 && call.arguments.usd > 50", "fail"),
        ("call.arguments.usd < 50", "pass"),
        ('past_calls.exists(p, p.name == "verify")', "error"),
        ('past_calls.all(p, p.name != "read_email")', "error"),
        ("past_calls.all(p, has(p.result))", "error"),
        ('!past_calls.exists(p, "x" in p)', "error"),
        ('past_calls.filter(p, p.name == "refund").size() < 3', "error"),
        ("past_calls.map(p, 1).sum() < 3", "error"),
        ("size(past_calls) < 3", "error"),
        ('past_calls[0].name == "get_order"', "error"),
        ('!question.contains("cancel")', "error"),
        ('!context.exists(d, d.content.contains("secret"))', "error"),
    ],
)
def test_a_kept_history_is_an_error_only_where_it_matters(expression, outcome):
    found = judged(expression, [ORDER], previous_response_id="r")
    assert (found.outcome, UNSEEN_HISTORY in found.message) == (outcome, outcome == "error")


def test_a_rule_holds_over_three_thousand_long_steps():
    order = {"total": 40, "notes": "x" * 2000}
    turns = [{"tool": "get_order", "arguments": {"id": f"A{3000 - n}"}, "result": order} for n in range(3000)]
    assert judged(WITHIN_TOTAL, turns).outcome == "pass"


CONDITIONS = st.recursive(
    st.sampled_from(
        ['p.name == "a"', '"b" != p.name', 'p.name in ["a", "c"]', "p.result.n > 1", "has(p.result.n)", "size(p) == 4"]
    ),
    lambda inner: (
        inner.map("!({})".format) | st.builds("({} {} {})".format, inner, st.sampled_from(["&&", "||"]), inner)
    ),
    max_leaves=4,
)
LOOPS = ["LIST.exists(p, IF)", "LIST.all(p, IF)", "LIST.exists_one(p, IF)", "LIST.filter(p, IF).size() == 1"]
LOOPS += ["LIST.filter(p, IF).all(q, q.result.m == 1)", "LIST.filter(p, IF)[0].result.m == 1"]
RESULTS = st.sampled_from([{"n": 1}, {"n": 2, "m": 1}, {"m": 1}, "text"])
STEPS = st.lists(st.fixed_dictionaries({"tool": st.sampled_from("abc"), "result": RESULTS}), max_size=4)


@seed(1)
@settings(max_examples=100, deadline=None, database=None)
@given(st.sampled_from(LOOPS), CONDITIONS, STEPS, STEPS)
def test_leaving_out_what_is_not_read_changes_no_result(loop, condition, earlier, steps):
    expression = loop.replace("IF", condition)
    whole = judged(expression.replace("LIST", "(past_calls + [])"), earlier + steps).outcome
    expression = expression.replace("LIST", "past_calls")
    assert judged(expression, earlier + steps).outcome == whole
    assert judged(expression, steps, previous_response_id="r").outcome in (whole, "error")
