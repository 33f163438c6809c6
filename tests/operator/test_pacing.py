from collections import Counter

from passmuster_operator.status.writer import Pacer


def writes_in_a_minute(policies, rolling=()):
    """Under traffic that changes every policy's counts all the time."""
    pacer, writes = Pacer(), Counter()
    phases = {key: {"rollout": {"phase": "Progressing" if key in rolling else "Complete"}} for key in range(policies)}
    wanted = {key: status | {"traffic": {"matched": 1}} for key, status in phases.items()}
    for tick in range(240):
        writes.update(pacer.due(wanted, phases, 1000 + tick / 4))
    return writes


def test_counts_are_written_every_five_seconds():
    assert writes_in_a_minute(2) == {0: 12, 1: 12}


def test_many_busy_policies_take_turns_and_a_rollout_comes_first():
    writes = writes_in_a_minute(100, rolling=[99])
    assert len(writes) == 100
    assert writes.total() <= 5 * 61
    assert writes.pop(99) > 2 * max(writes.values())


def test_a_change_of_state_never_waits_and_an_edit_goes_before_a_new_scorer():
    pacer = Pacer()
    written = {key: {"observedGeneration": 1, "scorers": {"total": 2}} for key in range(100)}
    wanted = {key: {"observedGeneration": 2 if key == 50 else 1, "scorers": {"total": 3}} for key in written}
    for _ in range(2):
        due = pacer.due(wanted, written, 1000)
        assert (due[0], len(due)) == (50, 100)
    assert pacer.due(wanted, wanted, 2000) == []


def test_a_status_that_was_refused_rests_and_then_goes_last():
    pacer = Pacer()
    wanted, written = ({key: {"observedGeneration": generation} for key in "ab"} for generation in (2, 1))
    pacer.refused("a", 1000)
    assert [pacer.due(wanted, written, now) for now in (1001, 1005)] == [["b"], ["b", "a"]]
