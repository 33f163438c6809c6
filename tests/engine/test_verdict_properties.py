from fractions import Fraction

from hypothesis import given, settings
from hypothesis import strategies as st

from passmuster import Scorer
from passmuster.authored.documents import AuthoredDocument
from passmuster.engine.engine import Engine
from passmuster.engine.rule import CUT
from passmuster.policy.resources import read_resource
from testbed.policies import compiled, resource

counting = st.fixed_dictionaries(
    {
        "type": st.just("scripted"),
        "weight": st.sampled_from([0, 0.5, 1, 4]),
        "required": st.sampled_from([False, False, True]),
        "config": st.fixed_dictionaries(
            {"gives": st.sampled_from([0, 0.25, 0.5, 0.75, 1, 1, "error", "skip"]), "layer": st.integers(1, 3)}
        ),
    }
)
standings = st.sampled_from([{"mode": "audit"}, {"mode": "shadow"}, {"severity": "warning"}, {"severity": "info"}])
not_counting = st.builds(lambda assertion, standing: assertion | standing, counting, standings)
specs = st.fixed_dictionaries(
    {
        "assertions": st.lists(counting, min_size=1, max_size=4),
        "onError": st.sampled_from(["fail", "ignore"]),
        "passPolicy": st.fixed_dictionaries({"strategy": st.sampled_from(["all", "quorum", "weighted_average"])}),
        "thresholds": st.sampled_from([{}, {"minAggregate": 0.75}]),
        "failureAction": st.sampled_from(["block", "fallback", "retry", "escalate"]).map(
            lambda action: {"action": action, "fallbackMessage": "Sorry."}
        ),
    }
)
several = st.lists(specs, min_size=1, max_size=3)


def decide(policies, waivers=()):
    engine = Engine([compiled(name=f"p{index}", **spec) for index, spec in enumerate(policies)], waivers)
    return Scorer(engine).score(output="text")


def passes(spec):
    """The rules of the manual, written out with every check run and no shortcut."""
    votes = []
    for assertion in spec["assertions"]:
        gives = assertion["config"]["gives"]
        if gives != "skip" and (gives != "error" or spec["onError"] == "fail"):
            votes.append((Fraction(assertion["weight"]), Fraction(0 if gives == "error" else gives), assertion))
    if not votes:
        return True
    total = sum(weight for weight, _, _ in votes)
    mean = sum(w * s for w, s, _ in votes) / total if total else sum(s for _, s, _ in votes) / len(votes)
    share = sum(score >= 0.5 for _, score, _ in votes) / len(votes)
    enough = {"all": share == 1, "quorum": share >= 0.5, "weighted_average": mean >= 0.5}
    return (
        enough[spec["passPolicy"]["strategy"]]
        and mean >= spec["thresholds"].get("minAggregate", 0)
        and all(score >= 0.5 for _, score, assertion in votes if assertion["required"])
    )


@settings(max_examples=400)
@given(several)
def test_skipping_layers_never_changes_the_verdict(policies):
    actions = {spec["failureAction"]["action"] for spec in policies if not passes(spec)}
    strictest = next((action for action in ("block", "escalate", "retry", "fallback") if action in actions), "allow")
    decision = decide(policies)
    assert decision.verdict == ("escalate" if strictest == "retry" else strictest)
    assert decision.retry == (strictest == "retry")
    assert (decision.reason_codes == ["ok"]) == (strictest == "allow")


@settings(max_examples=300)
@given(several, st.sampled_from(["enforce", "audit"]))
def test_a_policy_fares_the_same_beside_others_and_never_fails_for_a_judge_that_was_not_asked(policies, mode):
    policies = [policies[0] | {"mode": mode}, *policies[1:]]
    for spec, report in zip(policies, decide(policies).policies, strict=True):
        failed = report.audit_action != "allow"
        if any(result.layer == 3 and result.message == CUT.message for result in report.results):
            assert not (failed and passes(spec))
        else:
            assert failed != passes(spec)


@settings(max_examples=200)
@given(several, st.lists(not_counting, min_size=1, max_size=3))
def test_assertions_that_do_not_count_change_nothing_but_the_results(policies, extras):
    def essence(decision):
        fields = decision.to_dict()
        reports = [(report["verdict"], report["aggregate"]) for report in fields["policies"]]
        return fields | {"id": None, "results": None, "policies": reports}

    extended = [spec | {"assertions": spec["assertions"] + extras} for spec in policies]
    decision = decide(extended)
    assert essence(decision) == essence(decide(policies))
    assert len(decision.results) == sum(len(spec["assertions"]) for spec in extended)


@given(several)
def test_audit_withholds_nothing_and_foretells_enforcement(policies):
    audited = decide([spec | {"mode": "audit"} for spec in policies])
    assert (audited.verdict, audited.degraded) == ("allow", False)
    assert audited.audit_verdict == decide(policies).verdict


@settings(max_examples=200)
@given(specs, st.sets(st.sampled_from(["scripted", "scripted-2", "scripted-3"]), min_size=1))
def test_an_exception_never_turns_an_allow_into_a_block(spec, names):
    fields = {"policyRef": {"name": "p0"}, "reason": "why", "expires": "2999-01-01T00:00:00Z"}
    waiver = read_resource(AuthoredDocument(resource(*names, kind="QualityPolicyException", **fields)))
    waived = decide([spec], [waiver])
    if passes(spec) or len(spec["assertions"]) <= len(names) == 3:
        assert waived.verdict == "allow"
    assert {result.name for result in waived.results if result.exception} == names & {r.name for r in waived.results}
