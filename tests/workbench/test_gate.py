import csv
import hashlib
import json
from pathlib import Path

import pytest

from passmuster.authored.documents import dump_yaml
from testbed.policies import resource
from testbed.provider import Reply, completion

STAGE = "stage:reviewed-bundle"
LIMITS = {
    "minimum_evaluated": 500,
    "schema_failures": 0,
    "unsupported_claims": 0,
    "minimum_abstentions": 20,
    "tool_call_errors": 0,
    "privacy_leaks": 0,
    "errors": 0,
    "p95_latency_ms": 900,
    "mean_cost_usd": 0.01,
}
CLEAN = {
    "evaluated": 500,
    "schema_failures": 0,
    "unsupported_claims": 0,
    "missing_evidence_abstentions": 20,
    "tool_call_errors": 0,
    "privacy_leaks": 0,
    "errors": 0,
    "p95_latency_ms": 900,
    "mean_cost_usd": 0.01,
}
ORDER = ["coverage", "schema", "claims", "abstention", "tool-calls", "privacy", "errors", "latency", "cost"]
JUST_OVER = dict(zip(CLEAN, [499, 1, 1, 19, 1, 1, 1, 901, 0.011], strict=True))

IS_JSON = {"type": "is-json"}
NO_SIXTY = {"type": "not-contains", "name": "facts", "config": {"value": "60"}}
FACTS = {"gate_assertions": {"claims": ["facts"]}}
GROUNDED = {"type": "context-faithfulness", "config": {"provider": "chat"}}


def gate(bench, limits, source="results.jsonl", decision=STAGE):
    bench.write("limits.json", [limits])
    found = bench.json(f"gate {source} --limits limits.json", exits=int(decision != STAGE))
    assert found["decision"] == decision
    return found | {one["gate"]: one for one in found["gates"]}


def on_metrics(bench, metrics, limits, decision=STAGE):
    bench.write("metrics.json", [metrics])
    return gate(bench, limits, "--metrics metrics.json", decision)


def answers(*outputs, **fields):
    return [{"question": f"q{n}", "output": output, **fields} for n, output in enumerate(outputs)]


@pytest.mark.parametrize("first", range(len(ORDER) + 1))
def test_the_first_gate_that_holds_decides(bench, first):
    metrics = CLEAN | dict(list(JUST_OVER.items())[first:])
    found = on_metrics(bench, metrics, LIMITS, f"hold:{ORDER[first]}" if ORDER[first:] else STAGE)
    assert [one["gate"] for one in found["gates"] if one["status"] == "hold"] == ORDER[first:]


def test_a_rate_limit_must_be_cleared_by_the_whole_interval(bench):
    limits = {"unsupported_claims": "1%"}
    found = on_metrics(bench, {"evaluated": 500, "unsupported_claims": 0}, limits)
    assert (found["claims"]["of"], round(found["claims"]["high"], 4)) == (500, 0.0076)
    on_metrics(bench, {"evaluated": 100, "unsupported_claims": 0}, limits, "hold:claims")
    metrics = {"evaluated": 99, "missing_evidence_abstentions": 40, "missing_evidence_cases": 40}
    on_metrics(bench, metrics, {"minimum_abstentions": 0.9})
    on_metrics(bench, metrics, {"minimum_abstentions": "95%"}, "hold:abstention")


@pytest.mark.parametrize(("limit", "name"), list(zip(LIMITS, ORDER, strict=True))[1:])
def test_a_limit_on_what_was_not_measured_holds(bench, limit, name):
    on_metrics(bench, {"evaluated": 500}, {limit: LIMITS[limit]}, f"hold:{name}")


@pytest.mark.parametrize(
    ("limits", "metrics", "cause"),
    [
        ("", "evaluated: 1", "no limit is set"),
        ("schema_failure: 0", "evaluated: 1", "limits.yaml:1: schema_failure: unknown key; did you mean"),
        ("errors: 0%", "evaluated: 1", "write the count 0"),
        ("errors: 1.0", "evaluated: 1", "write 1 or 100%"),
        ("errors: yes", "evaluated: 1", "a count such as 3"),
        ("errors: -1", "evaluated: 1", "a count such as 3"),
        ("errors: 0", "evaluated: true", "a whole number"),
        ("errors: 0", "{evaluated: 9, missing_evidence_abstentions: 2, missing_evidence_cases: 1}", "is more than"),
    ],
)
def test_mistakes_in_limits_and_metrics_are_named(bench, limits, metrics, cause):
    Path("limits.yaml").write_text(limits)
    Path("metrics.yaml").write_text(metrics)
    assert cause in bench.refused("gate --metrics metrics.yaml --limits limits.yaml")


@pytest.mark.parametrize("results", ["results.csv", "results.jsonl"])
def test_rates_come_from_results_overall_and_by_slice(bench, results):
    bench.policy(IS_JSON, {"type": "pii"})
    bench.batch(
        answers("{}", "{}", "{", topic="a") + answers("{}", '"jo.park@mail.org"', topic="b") + answers("1"), results
    )
    found = gate(bench, {"schema_failures": 1}, results, "hold:privacy")
    assert [(found[name]["count"], found[name]["of"]) for name in ("schema", "privacy")] == [(1, 6), (1, 6)]
    by_topic = {topic: (one["schema"]["count"], one["schema"]["of"]) for topic, one in found["slices"]["topic"].items()}
    assert by_topic == {"a": (1, 3), "b": (0, 2), "(empty)": (0, 1)}
    assert "no row has such" in bench.refused(f"gate {results} --limits limits.json --slice team")


def test_a_skipped_check_is_not_clean(bench, provider):
    bench.policy(IS_JSON, GROUNDED)
    rows = answers('"At six."', "At six.", context="We close at six.")
    bench.batch(rows)
    claims = gate(bench, {"schema_failures": 1}, decision="hold:claims")["claims"]
    assert (claims["count"], claims["of"], claims["unchecked"]) == (0, 1, 1)
    bench.batch(rows, flags="--no-skip")
    assert gate(bench, {"schema_failures": 1})["claims"]["of"] == 2


def test_a_check_that_erred_is_not_clean(bench, provider):
    provider.script(Reply(401))
    bench.policy(IS_JSON, GROUNDED)
    bench.batch(answers('"At six."', context="We close at six."))
    assert gate(bench, {"errors": 1}, decision="hold:claims")["claims"]["rate"] is None


def test_abstention_is_counted_on_cases_with_no_evidence(bench):
    bench.policy({"type": "abstains-without-evidence"})
    bench.batch(answers("I don't know.", "At six.") + answers("I don't know.", context="We close at six."))
    found = gate(bench, {"minimum_abstentions": 2}, decision="hold:abstention")["abstention"]
    assert (found["count"], found["of"], found["skipped"]) == (1, 2, 1)


def test_tool_calls_bad_rows_and_missing_measurements(bench):
    call = completion(None, finish_reason="tool_calls")
    call["choices"][0]["message"]["tool_calls"] = [{"type": "function", "function": {"name": "rm", "arguments": "{}"}}]
    bench.policy({"type": "tool-calls", "config": {"allowed": ["search"]}})
    bench.batch([{"response": call, "latency_ms": 5}, {"output": "Hello"}, {"question": "no answer"}], exits=1)
    assert gate(bench, {"minimum_evaluated": 3}, decision="hold:coverage")["coverage"]["count"] == 2
    gate(bench, {"minimum_evaluated": 2}, decision="hold:tool-calls")
    gate(bench, {"tool_call_errors": 1}, decision="hold:errors")
    gate(bench, {"tool_call_errors": 1, "errors": 1, "p95_latency_ms": 9}, decision="hold:latency")


def test_a_baseline_adds_the_gate_of_a_rollout(bench):
    bench.policy({"type": "length", "config": {"max": 2}})
    bench.batch(answers(*["long"] * 20, *["ok"] * 180), "live.jsonl")
    bench.batch(answers(*["long"] * 21, *["ok"] * 179))
    limits = {"max_new_block_rate": "3%"}
    assert gate(bench, limits, "results.jsonl --baseline live.jsonl")["block-rate"]["count"] == 1
    assert gate(bench, limits, decision="hold:block-rate")["block-rate"]["count"] == 21


def test_the_manifest_pins_what_was_judged(bench, provider):
    bench.policy(GROUNDED)
    bench.batch(answers("At six.", context="We close at six.", model="v2"))
    manifest = gate(bench, {"errors": 0})["manifest"]
    assert manifest["data"]["sha256"] == hashlib.sha256(Path("data.jsonl").read_bytes()).hexdigest()
    assert (manifest["answer_models"], manifest["check_models"]) == (["v2"], {"context-faithfulness": ["mock-001"]})
    bench.write("results.jsonl", bench.read("results.jsonl") * 2)
    assert "has changed since" in bench.refused("gate results.jsonl --limits limits.json")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": "passmuster.results/v2"}, "a later release"),
        ({"format": None}, "not a result"),
        ({"results": 1}, "changed"),
    ],
)
def test_results_that_cannot_be_trusted_are_refused(bench, change, cause):
    bench.policy(IS_JSON)
    bench.batch(answers("1"))
    bench.write("other.jsonl", [bench.read("results.jsonl")[0] | change])
    bench.write("limits.json", [{"errors": 0}])
    assert cause in bench.refused("gate other.jsonl --limits limits.json")


def test_a_held_out_set_is_known_again_after_it_is_shuffled_and_cut(bench):
    bench.policy(IS_JSON)
    bench.batch(answers(*"12345678"), "results.jsonl -o results.csv")
    assert gate(bench, {"errors": 0})["earlier_uses"] == []
    assert gate(bench, {"errors": 1}, "results.csv")["earlier_uses"] == []
    bench.batch(answers(*"9999")[::-1], "second.jsonl")
    [use] = gate(bench, {"errors": 0}, "second.jsonl")["earlier_uses"]
    assert (use["results"], use["shared"]) == ("results.jsonl", 0.5)
    assert "has been used before" in bench.run("gate second.jsonl --limits limits.json").stdout
    bench.batch([{"question": "fresh", "output": "1"}])
    assert gate(bench, {"errors": 0})["earlier_uses"] == []


def review(name, verdict_for):
    with Path("sample.csv").open(encoding="utf-8-sig", newline="") as stream:
        rows = list(csv.DictReader(stream))
    with Path(name).open("w", newline="") as stream:
        writer = csv.DictWriter(stream, rows[0], delimiter=";")
        writer.writeheader()
        writer.writerows(row | {"verdict": verdict_for(row["output"])} for row in rows)
    return rows


@pytest.fixture
def sampled(bench):
    bench.policy(NO_SIXTY)
    bench.batch(answers("=60 days", *(f"30 days ({n})" for n in range(40))))
    gate(bench, FACTS, "results.jsonl --export-sample sample.csv --sample-size 4", "hold:claims")
    return bench


def test_a_sample_has_the_rare_failure_but_not_the_graders_verdict(sampled):
    rows = review("copy.csv", lambda output: "")
    assert len(rows) == 4
    assert "'=60 days" in [row["output"] for row in rows]
    assert not {"pass", "fail", "allow", "block"} & {cell for row in rows for cell in row.values()}
    assert "may hold reviews" in sampled.refused("gate results.jsonl --limits limits.json --export-sample sample.csv")
    assert "has no verdicts" in sampled.refused("gate results.jsonl --limits limits.json --reviews copy.csv")


def test_reviewers_overrule_the_grader_both_ways(sampled):
    review("lenient.csv", lambda output: "Pass")
    reviews = gate(sampled, FACTS, "results.jsonl --reviews lenient.csv")["reviews"]
    with_grader = reviews["agreement"]["with_grader"]
    assert (reviews["overruled"], with_grader["count"], with_grader["of"]) == (1, 3, 4)
    review("strict.csv", lambda output: "no" if "30" in output else "")
    found = gate(sampled, FACTS, "results.jsonl --reviews lenient.csv --reviews strict.csv", "hold:claims")
    assert found["claims"]["count"] == 3
    assert found["reviews"]["agreement"]["between_reviewers"]["rate"] == 0


def test_reviews_of_other_answers_or_in_unknown_words_are_refused(sampled):
    command = "gate results.jsonl --limits limits.json --reviews reviews.csv"
    review("reviews.csv", lambda output: "maybe")
    assert "reviews.csv:2: 'maybe' is not a label" in sampled.refused(command)
    review("reviews.csv", lambda output: "pass")
    sampled.batch(answers("=60 weeks"))
    assert "another run" in sampled.refused(command)


def test_limits_that_name_a_missing_assertion_are_refused(sampled):
    Path("limits.json").write_text(json.dumps({"gate_assertions": {"claims": ["fact"]}}))
    assert "did you mean 'facts'" in sampled.refused("gate results.jsonl --limits limits.json")


def test_a_policy_of_the_same_name_elsewhere_does_not_hide_a_leak(bench):
    strict, lax = {"type": "pii", "name": "safe"}, {"type": "is-json", "name": "safe"}
    policies = [resource(strict, namespace="a"), resource(lax, namespace="b")]
    Path("policy-config.yaml").write_text(dump_yaml(policies))
    summary = bench.batch([{"output": '"jo.park@mail.org"'}, {"output": "{}", "namespace": "b"}])
    assert summary["checks"] == {"a/p/safe": {"fail": 1}, "b/p/safe": {"pass": 2}}
    gate(bench, {"errors": 0}, decision="hold:privacy")


def test_more_failures_than_cases_give_a_decision_and_no_rate(bench):
    metrics = {"evaluated": 10, "unsupported_claims": 12}
    on_metrics(bench, metrics, {"minimum_evaluated": 11}, "hold:coverage")
    assert on_metrics(bench, metrics, {"unsupported_claims": 11}, "hold:claims")["claims"]["of"] is None
    on_metrics(bench, metrics, {"unsupported_claims": "99%"}, "hold:claims")
    on_metrics(bench, metrics, {"minimum_evaluated": 10}, "hold:claims")
    on_metrics(bench, metrics, {"unsupported_claims": 12})


def test_answers_that_are_withheld_for_no_gates_concern_are_shown(bench):
    bench.policy(NO_SIXTY)
    bench.batch(answers("60", "60", "30"))
    assert gate(bench, {"errors": 0})["withheld"]["count"] == 2
    assert "the policy withholds: 2 of 3" in bench.run("gate results.jsonl --limits limits.json").stdout
