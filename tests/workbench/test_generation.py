import hashlib
import json
import signal
import sqlite3
import threading
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest

from passmuster.workbench.runs.generate import fill
from passmuster.workbench.runs.journal import Journal
from testbed.processes import PASSMUSTER, Process, run
from testbed.provider import Reply, agreeable, hang

ECHOED = {"type": "contains", "config": {"value": "You said"}}
JUDGE = {"type": "llm-rubric", "config": {"provider": "chat", "rubric": "Names a next step."}}
GENERATE = "--provider chat --prompt 'Ask {{question}}'"


def questions(count):
    return [{"question": f"q{number}"} for number in range(count)]


def test_values_are_filled_in_once_as_text_and_context_may_be_empty():
    fields = {"question": "{{city}} \\1", "vars": {"city": "Oslo"}}
    assert fill("{{ question }}|{{city}}|{{context}}", fields) == "{{city}} \\1|Oslo|"


def test_answers_are_recorded_with_their_model_latency_and_cost(bench, provider):
    bench.policy(ECHOED)
    Path("prompt.txt").write_text("Ask {{question}}")
    rows = [{"question": "q0", "output": "stale", "cost_usd": 5}, {"topic": "no question"}]
    assert bench.batch(rows, flags="--provider chat --prompt prompt.txt", exits=1)["cost_usd"] == 20
    good, bad = bench.read("results.jsonl")
    assert (good["output"], good["model"], good["cost_usd"]) == ("You said: Ask q0", "mock-001", 20)
    assert good["latency_ms"] > 0
    assert bad["error"] == "the variable 'question' is missing or empty"
    assert len(provider.calls) == 1
    manifest = json.loads(Path("results.jsonl.manifest.json").read_text())
    assert manifest["prompt"]["sha256"] == hashlib.sha256(b"Ask {{question}}").hexdigest()
    assert manifest["answer_models"] == ["mock-001"]


def test_calls_run_side_by_side_within_the_bound_and_rows_keep_their_order(bench, provider):
    together, active, most = threading.Barrier(3, timeout=60), [], []

    def meet(call):
        active.append(call)
        most.append(len(active))
        together.wait()
        active.remove(call)
        return call.prompt

    bench.policy(ECHOED)
    provider.script(meet)
    bench.batch(questions(9), flags=f"{GENERATE} --concurrency 3")
    assert max(most) == 3
    assert [row["output"] for row in bench.read("results.jsonl")] == [f"Ask q{n}" for n in range(9)]


def test_only_new_prompts_are_paid_for_and_a_repeated_row_is_a_new_sample(bench, provider):
    bench.policy(ECHOED)
    bench.batch(questions(2) * 2, flags=GENERATE)
    assert len(provider.calls) == 4
    bench.batch((questions(2) * 2 + questions(3))[::-1], "results.csv", GENERATE)
    assert len(provider.calls) == 7
    bench.batch(questions(1), flags="--provider chat --prompt 'Tell {{question}}'")
    bench.batch(questions(3), flags=GENERATE)
    assert len(provider.calls) == 8


def test_a_failed_call_is_the_only_one_made_again(bench, provider):
    bench.policy(ECHOED, JUDGE)
    provider.script(lambda call: Reply(400) if call.prompt == "Ask q1" else agreeable(call))
    assert bench.batch(questions(3), flags=GENERATE, exits=1)["not_scored"] == 1
    provider.script()
    provider.calls.clear()
    assert bench.batch(questions(3), flags=GENERATE)["verdicts"] == {"allow": 3}
    assert all("q1" in call.prompt for call in provider.calls)


def test_a_provider_that_refuses_everything_stops_the_run(bench, provider):
    bench.policy(ECHOED)
    provider.script(Reply(401))
    bench.write("data.jsonl", questions(1000))
    assert "check its key" in bench.refused(f"batch data.jsonl -o results.csv {GENERATE} --concurrency 1")
    # The calls that were queued by then, and no more.
    assert 20 <= len(provider.calls) < 30


@pytest.mark.parametrize(("stop", "at_once"), [(signal.SIGKILL, 2), (signal.SIGTERM, 2), (signal.SIGTERM, 1)])
def test_an_interrupted_run_resumes_without_paying_twice(bench, provider, stop, at_once):
    released = threading.Event()
    bench.policy(ECHOED, JUDGE)
    bench.write("data.jsonl", questions(6))
    # These take every worker, so they are all asked for only once the rows before them are done.
    reply = hang() if stop == signal.SIGKILL else Reply(200, "You said", after=released)
    held = {f"Ask q{2 + n}": reply for n in range(at_once)}
    provider.script(lambda call: held.get(call.prompt) or agreeable(call))
    flags = ("--provider", "chat", "--prompt", "Ask {{question}}", "--concurrency", str(at_once))
    with Process(PASSMUSTER, "batch", "data.jsonl", "-o", "results.jsonl", *flags) as process:
        process.wait_until(lambda: held.keys() <= {call.prompt for call in provider.calls})
        process.popen.send_signal(stop)
        if stop == signal.SIGTERM:
            released.set()
        process.popen.wait(60)

    provider.script()
    assert bench.batch(questions(6), flags=GENERATE)["verdicts"] == {"allow": 6}
    twice = {prompt for prompt, calls in Counter(call.prompt for call in provider.calls).items() if calls > 1}
    assert twice == (held.keys() if stop == signal.SIGKILL else set())


def test_two_runs_cannot_share_a_journal(bench, provider):
    bench.policy(ECHOED)
    bench.write("data.jsonl", questions(1))
    journal = Journal(Path("results.journal"))
    assert "another run is using it" in bench.refused(f"batch data.jsonl -o results.csv {GENERATE}")
    journal.close()


def test_another_database_is_not_taken_for_a_journal(bench, provider):
    bench.policy(ECHOED)
    bench.write("data.jsonl", questions(1))
    with closing(sqlite3.connect("shop.db")) as other:
        other.execute("CREATE TABLE orders (id)")
    before = Path("shop.db").read_bytes()
    assert "is not a journal" in bench.refused(f"batch data.jsonl -o results.csv {GENERATE} --journal shop.db")
    assert Path("shop.db").read_bytes() == before


def test_a_failed_judge_call_is_the_only_one_made_again(bench, provider):
    bench.policy(JUDGE)
    provider.script(lambda call: Reply(401) if "second" in call.prompt else agreeable(call))
    bench.batch([{"output": "first"}, {"output": "second"}])
    provider.script()
    provider.calls.clear()
    # In a process of its own, which has no cache of judge calls.
    run(PASSMUSTER, "batch", "data.jsonl", "-o", "results.jsonl")
    assert ["second" in call.prompt for call in provider.calls] == [True]
    assert not Path("results.journal").exists()
