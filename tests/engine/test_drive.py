"""Waiting for a round of checks."""

from passmuster.engine import drive
from testbed.policies import scorer


def test_the_last_check_may_end_while_the_time_left_is_worked_out(script, monkeypatch):
    unfinished, ended = drive._Round.futures.fget, []

    def ending_once_seen(round):
        futures = unfinished(round)
        script.go.set()
        ended.extend(future.result(60) for future in futures)
        return futures

    monkeypatch.setattr(drive._Round, "futures", property(ending_once_seen))
    script.go.clear()
    decision = scorer({"type": "scripted", "config": {"gives": "wait", "layer": 2}}).score(output="Hello.")
    assert ended, "the check was still running when it was first looked at"
    assert decision.results[0].outcome == "pass"
