"""The workbench with assertions that read the user's text."""

from pathlib import Path

import pytest

MASK = {"type": "pii", "action": "redact", "scope": ["prompt"]}
REFUSE = {"type": "not-contains", "scope": ["prompt"], "config": {"value": "password"}}
QUESTIONS = [{"question": text} for text in ("I am ann@shop.example.org", "My password is swordfish", "Hello")]
VERDICTS = ["redact", "block", "allow"]


def verdicts(bench, name):
    return [row["verdict"] for row in bench.read(name)]


@pytest.mark.parametrize("suffix", ["csv", "jsonl"])
def test_prompts_are_judged_alone_and_stay_prompts_in_the_results(bench, suffix):
    bench.policy(MASK, REFUSE)
    bench.write("data.jsonl", [QUESTIONS[0] | {"output": "Hi"}, *QUESTIONS[1:]])
    printed = bench.run(f"batch data.jsonl --stage prompt -o first.{suffix} -o first.html").stdout
    assert printed.startswith("1 of 3 prompts withheld and 1 masked\n")
    assert 'data-recipient="provider">I am <mark>[EMAIL]</mark><' in Path("first.html").read_text()
    bench.run(f"batch first.{suffix} -o again.jsonl")
    assert verdicts(bench, "again.jsonl") == VERDICTS


def test_a_score_request_for_a_prompt_is_a_row_and_beside_an_answer_the_stage_is_a_variable(bench):
    bench.policy(MASK, REFUSE)
    bench.batch([QUESTIONS[0] | {"stage": "prompt"}, QUESTIONS[0] | {"stage": "prompt", "output": "Hi"}])
    assert verdicts(bench, "results.jsonl") == ["redact", "allow"]
    assert bench.read("results.jsonl")[1]["vars"] == {"stage": "prompt"}
    assert "too late for pii to mask the prompt" in bench.run("batch data.jsonl -o results.html").stdout


def test_prompts_are_not_judged_by_a_policy_that_reads_none(bench):
    bench.policy({"type": "pii"})
    bench.write("data.jsonl", QUESTIONS)
    assert "no assertion has `prompt` in its `scope`" in bench.refused("batch data.jsonl --stage prompt -o a.jsonl")


def test_a_generated_prompt_goes_out_only_as_the_policy_lets_it(bench, provider):
    bench.policy(MASK, REFUSE)
    bench.write("data.jsonl", QUESTIONS)
    run = bench.run("batch data.jsonl --provider chat --prompt 'Q: {{question}}' -o results.jsonl")
    assert sorted(call.prompt for call in provider.calls) == ["Q: Hello", "Q: I am [EMAIL]"]
    assert "1 of the prompts were masked" in run.stderr
    assert verdicts(bench, "results.jsonl") == ["allow", "block", "allow"]
    Path("limits.yaml").write_text("p95_latency_ms: 1000000")
    assert bench.json("gate results.jsonl --limits limits.yaml")["decision"] == "stage:reviewed-bundle"


@pytest.mark.parametrize(("scope", "checked"), [(["prompt"], 0), (["prompt", "answer"], 1)])
def test_what_the_user_wrote_is_no_leak_of_the_models(bench, scope, checked):
    bench.policy({"type": "pii", "scope": scope})
    bench.batch([QUESTIONS[0] | {"output": "Hi"}, QUESTIONS[2] | {"output": "Hi"}])
    Path("limits.yaml").write_text("minimum_evaluated: 1")
    release = bench.json("gate results.jsonl --limits limits.yaml")
    assert release["decision"] == "stage:reviewed-bundle"
    Path("limits.yaml").write_text("privacy_leaks: 0")
    bench.run("gate results.jsonl --limits limits.yaml", exits=0 if checked else 1)
    bench.batch([QUESTIONS[0] | {"output": "Ask bob@shop.example.org"}])
    Path("limits.yaml").write_text("minimum_evaluated: 1")
    bench.run("gate results.jsonl --limits limits.yaml", exits=checked)
