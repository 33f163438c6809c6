import pytest

from passmuster import Scorer
from passmuster.authored.documents import AuthoredDocument
from passmuster.engine import drive
from passmuster.engine.draw import Draw
from passmuster.engine.engine import Canary, Engine
from passmuster.policy.resources import read_resource
from passmuster.score_request import Exchange
from testbed.policies import compiled, resource, scorer


def ban(word):
    return {"type": "not-contains", "name": "ban", "config": {"value": word}}


def expression(operator, *values):
    return {"selector": {"matchExpressions": [{"key": "tier", "operator": operator, "values": list(values)}]}}


@pytest.mark.parametrize(
    ("match", "request_", "fits"),
    [
        ({"models": ["gpt-*"]}, {"model": "gpt-5"}, True),
        ({"models": ["gpt-*"]}, {"model": "my-gpt-5"}, False),
        ({"models": ["gpt-*"]}, {}, False),
        ({"models": ["gpt-*"]}, {"model": "alias", "request": {"model": "gpt-5"}}, True),
        ({"models": ["gpt-*"]}, {"response": {"model": "gpt-5", "choices": [{"message": {"content": "x"}}]}}, True),
        ({"models": ["gpt-*"]}, {"response": "unreadable"}, True),
        ({"selector": {"matchLabels": {"app": "desk"}}}, {"labels": {"app": "desk", "x": "y"}}, True),
        ({"selector": {"matchLabels": {"app": "desk"}}}, {}, False),
        (expression("In", "gold"), {"labels": {"tier": "gold"}}, True),
        (expression("In", "gold"), {}, False),
        (expression("NotIn", "gold"), {}, True),
        (expression("NotIn", "gold"), {"labels": {"tier": "gold"}}, False),
        (expression("Exists"), {"labels": {"tier": ""}}, True),
        (expression("DoesNotExist"), {"labels": {"tier": ""}}, False),
        ({"namespaces": ["team-*"]}, {"namespace": "team-a"}, True),
        ({"namespaces": ["team-*"]}, {}, False),
        ({"excludeNamespaces": ["lab"]}, {"namespace": "lab"}, False),
        ({"excludeNamespaces": ["lab"]}, {"namespace": "lab2"}, True),
    ],
)
def test_match(match, request_, fits):
    request_ = request_ if "response" in request_ else request_ | {"output": "x"}
    decision = scorer(ban("x"), kind="ClusterQualityPolicy", match=match).score(**request_)
    assert (decision.reason_code != "no_policy") == fits


def test_a_namespace_gets_its_own_policies_and_the_cluster_wide_ones_in_order():
    layout = [("first", None), ("a", "a"), ("b", "b"), ("last", None)]
    policies = [compiled(ban("x"), name=name, namespace=namespace) for name, namespace in layout]
    judge = Scorer(Engine([*policies, compiled(ban("x"), name="off", enabled=False)]))

    def names(**request):
        return [report.name for report in judge.score(output="", **request).policies]

    assert names(namespace="a") == ["first", "a", "last"]
    assert names(namespace="c") == names() == ["first", "last"]
    assert [report.name for report in judge.rehearse(Exchange({"output": ""})).policies] == ["first", "a", "b", "last"]


@pytest.mark.parametrize(
    ("lives_in", "expires", "labels", "verdict"),
    [
        ("home", "2999", {"app": "lab"}, "allow"),
        ("home", "2999", {}, "block"),
        ("home", "2001", {"app": "lab"}, "block"),
        ("tenant", "2999", {"app": "lab"}, "block"),
    ],
)
def test_an_exception_to_a_cluster_policy(lives_in, expires, labels, verdict):
    spec = {
        "policyRef": {"kind": "ClusterQualityPolicy", "name": "p"},
        "match": {"selector": {"matchLabels": {"app": "lab"}}},
        "reason": "an experiment",
        "expires": f"{expires}-01-01T00:00:00Z",
    }
    waiver = read_resource(AuthoredDocument(resource("ban", kind="QualityPolicyException", namespace=lives_in, **spec)))
    judge = Scorer(Engine([compiled(ban("x"))], [waiver], home="home"))
    decision = judge.score(output="x", namespace="tenant", labels=labels)
    assert (decision.verdict, decision.results[0].outcome) == (verdict, "fail")


@pytest.mark.parametrize(
    ("percentile", "output", "verdict", "change"),
    [
        (5, "new", "block", "newly_withheld"),
        (50, "new", "allow", "newly_withheld"),
        (5, "old", "allow", "newly_allowed"),
        (50, "old", "block", "newly_allowed"),
        (5, "old new", "block", "same"),
        (50, "fine", "allow", "same"),
    ],
)
@pytest.mark.parametrize("with_model", [False, True])
def test_one_revision_enforces_and_both_are_compared(percentile, output, verdict, change, with_model):
    model = [{"type": "scripted", "config": {"gives": 1, "layer": 2}}] * with_model
    new, old = compiled(ban("new"), *model), compiled(ban("old"), *model)
    engine = Engine([new], canaries={new.key: Canary("step", 10, old)})
    evaluation = engine.evaluate(Exchange({"output": output}), Draw(percentile, 0))
    assert drive.finish(evaluation, 60).verdict == verdict
    assert [found for _, found in evaluation.changes()] == [change]


def test_an_error_is_no_new_block():
    new = compiled(ban("{{absent}}"))
    evaluation = Engine([new], canaries={new.key: Canary("step", 0, None)}).evaluate(Exchange({"output": "x"}))
    assert drive.finish(evaluation, 60).verdict == "allow"
    assert [found for _, found in evaluation.changes()] == ["error"]


OPENINGS = {
    "chat": lambda turns: {"messages": [{"role": "system", "content": f"It is {len(turns)} o'clock."}, *turns]},
    "blocks": lambda turns: {
        "messages": [*turns[:-1], {"role": "user", "content": [{"type": "text", "text": turns[-1]["content"]}]}]
    },
    "responses": lambda turns: {"input": turns if len(turns) > 1 else turns[0]["content"]},
    "gemini": lambda turns: {"contents": [{"role": one["role"], "parts": [{"text": one["content"]}]} for one in turns]},
}


@pytest.mark.parametrize("request_of", OPENINGS.values(), ids=OPENINGS)
def test_a_conversation_stays_on_one_side_of_a_rollout(request_of):
    new = compiled({"type": "pii", "action": "redact"})

    def sides(number):
        turns = [{"role": "user", "content": f"Where is order {number}?"}]
        for _ in range(12):
            replica = Engine([new], canaries={new.key: Canary("step", 30, None)})
            yield replica.evaluate(Exchange({"output": "Here.", "request": request_of(turns)})).runs[0].policy.cohort
            turns = [*turns, {"role": "assistant", "content": "Here."}, {"role": "user", "content": "And now?"}]

    each = [set(sides(number)) for number in range(100)]
    assert all(len(one) == 1 for one in each)
    assert 20 <= each.count({"canary"}) <= 40


def test_callers_who_open_alike_fall_on_different_sides():
    requests = [{"messages": [{"role": "user", "content": "Hi"}], "user": f"u{number}"} for number in range(20)]
    assert len({Draw(0, 0).for_conversation(request).percentile for request in requests}) == 20
    assert Draw(7, 0).for_conversation({"input": "Go on.", "previous_response_id": "resp_1"}) == Draw(7, 0)
