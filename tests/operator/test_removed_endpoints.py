"""A new scorer whose values no longer declare something that a stored policy names."""

import pytest

from passmuster.outside.declarations import Declarations
from passmuster_operator.admission.fitness import Admission
from testbed.policies import resource

BAN = {"type": "not-contains", "config": {"value": "red"}}
JUDGE = {"type": "llm-match", "config": {"provider": "judge", "reference": "Blue."}}
ENDPOINT = {"endpoint": "http://127.0.0.1:9/"}
BEFORE = Declarations(providers={"judge": ENDPOINT}, sinks={"desk": ENDPOINT})


@pytest.fixture
def after_removal(paper):
    def start(policy):
        paper.admission, paper.scorers = Admission("passmuster-system", BEFORE), []
        paper.start_scorer(BEFORE)
        paper.apply(resource(BAN, namespace="other"))
        paper.apply(policy)
        return paper.start_scorer(Declarations())

    return start


@pytest.mark.parametrize(
    ("policy", "verdict"),
    [
        (resource(JUDGE, namespace="team", mode="audit"), "allow"),
        (resource(BAN, namespace="team", mode="audit", failureAction={"notify": "desk"}), "allow"),
        (resource(BAN, JUDGE | {"mode": "audit"}, namespace="team"), "block"),
        (resource(BAN, namespace="team", judge={"enabled": True, "provider": "judge"}), "block"),
        (resource(BAN, namespace="team", capture={"sink": "desk"}), "block"),
    ],
)
def test_what_only_observes_is_left_out_and_reported(after_removal, policy, verdict):
    scorer = after_removal(policy)

    assert [scorer.score("red", namespace=name).verdict for name in ("other", "team")] == ["block", verdict]
    (problem,) = scorer.loaded.problems.values()
    assert "is declared" in problem


def test_a_scorer_does_not_serve_without_a_check_that_enforces(after_removal):
    assert after_removal(resource(JUDGE, namespace="team")).loaded.engine is None
