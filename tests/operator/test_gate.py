import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError
from scipy.stats import binomtest

from benchmarks.rollout import PLANS, wrong_rates
from passmuster.policy.gating import Counts, Limits, gate, wilson
from passmuster.policy.rollout import Rollout, seconds
from passmuster_operator.rollout import steps

samples = st.integers(1, 100_000).flatmap(lambda total: st.tuples(st.integers(0, total), st.just(total)))


@given(samples)
def test_the_interval_is_scipys(sample):
    expected = binomtest(*sample, alternative="two-sided", p=sample[0] / sample[1]).proportion_ci(method="wilson")
    rate, low, high = wilson(*sample)
    assert (low, high) == pytest.approx(tuple(expected), abs=1e-9)
    assert 0 <= low <= rate <= high <= 1


@pytest.mark.parametrize(
    ("counts", "elapsed", "action", "reason"),
    [
        (Counts(), 600, "hold", "hold:coverage"),
        (Counts(499, 499), 600, "hold", "hold:coverage"),
        (Counts(500, 3), 599, "hold", "hold:duration"),
        (Counts(500, 3), 600, "advance", "ok"),
        (Counts(500, 4), 600, "hold", "hold:block-rate"),
        (Counts(500, 16), 600, "hold", "hold:block-rate"),
        (Counts(500, 17), 0, "go_back", "hold:block-rate"),
        (Counts(500, newly_allowed=500), 600, "advance", "ok"),
        (Counts(500, errors=20), 600, "hold", "hold:error-rate"),
        (Counts(0, errors=500), 600, "hold", "hold:error-rate"),
        (Counts(0, errors=499), 600, "hold", "hold:coverage"),
    ],
)
def test_the_gate_under_the_defaults(counts, elapsed, action, reason):
    assert gate(counts, Rollout().limits, elapsed)[:2] == (action, reason)


@given(samples, st.integers(0, 100_000), st.floats(0.001, 1))
def test_errors_only_ever_hold(sample, errors, limit):
    limits = Limits(max_new_block_rate=limit)
    without = gate(Counts(sample[1], sample[0]), limits).action
    with_errors = gate(Counts(sample[1], sample[0], errors=errors), limits).action
    assert with_errors == without or (without, with_errors) == ("advance", "hold")


@given(samples, st.floats(0.001, 1))
def test_one_more_block_never_helps(sample, limit):
    order, (hits, total) = ["go_back", "hold", "advance"], sample
    fewer, more = (gate(Counts(total, min(k, total)), Limits(1, limit)).action for k in (hits, hits + 1))
    assert order.index(more) <= order.index(fewer)


@pytest.mark.parametrize("calls_a_second", [5, 1000])
def test_repeated_looks_seldom_decide_wrongly(calls_a_second):
    assert max(wrong_rates(PLANS["hasty"], calls_a_second, runs=100)) < 0.05


@pytest.mark.parametrize(
    ("counts", "limit", "action"),
    [
        (Counts(3, 3), 0.2, "go_back"),
        (Counts(20, 5), 0.05, "go_back"),
        (Counts(20, 2), 0.02, "hold"),
        (Counts(190, 8), 0.02, "go_back"),
    ],
)
def test_a_handful_of_new_blocks_is_enough_where_chance_cannot_explain_it(counts, limit, action):
    limits = Limits(counts.evaluated, limit)
    assert gate(counts, limits).action == "go_back"
    assert steps.look(counts, limits, 0, can_go_back=True).action == action


def test_going_back_on_any_handful_of_responses_would_be_wrong_too_often(monkeypatch):
    monkeypatch.setattr(steps, "HANDFUL", 0)
    assert wrong_rates(PLANS["hasty"], 5, runs=100)[1] > 0.05


@pytest.mark.parametrize(
    ("plan", "message"),
    [
        ({"maxNewBlockRate": 0}, "can never pass"),
        ({"max_error_rate": 0}, "can never pass"),
        ({"minDuration": "2d"}, "no step can pass within 24h"),
        ({"steps": [0, 50]}, "end at 100"),
        ({"steps": [50, 10, 100]}, "must rise"),
        ({"minDuration": 600}, "duration with a unit"),
        ({"minDuration": "10 minutes"}, "duration with a unit"),
    ],
)
def test_impossible_plans_are_refused(plan, message):
    with pytest.raises(ValidationError, match=message):
        Rollout.model_validate(plan)


def test_durations():
    assert [*map(seconds, ("0s", "500ms", "1h30m", "1.5d"))] == [0, 0.5, 5400, 129600]


def test_the_limit_on_masks_leaves_the_plans_of_release_0_1_0_as_they_were_stored():
    stored = {"steps", "minEvaluated", "minDuration", "maxNewBlockRate", "maxErrorRate", "progressDeadline"}
    assert Rollout().plan.keys() == stored
    assert Rollout.model_validate(Rollout(maxNewMaskRate=0.5).plan).limits.max_new_mask_rate == 0.5
