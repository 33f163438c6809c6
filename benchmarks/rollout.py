"""How often a rollout decides wrongly, by a seeded simulation: `python -m benchmarks.rollout`.

The operator's own judgement is asked every second of simulated time, as it is in a cluster.
"""

from collections.abc import Iterator
from itertools import count

import numpy as np

from passmuster.cluster.config import RolloutProgress
from passmuster.cluster.tally import Tally
from passmuster.policy.gating import Counts, Limits
from passmuster.policy.rollout import Rollout
from passmuster_operator.rollout.steps import judge, look

RUNS = 400
CALLS_A_SECOND = (1, 10, 100, 1000)
PLANS = {
    "default": Rollout(),
    "hasty": Rollout(min_evaluated=1, min_duration="10s"),
    "strict": Rollout(min_evaluated=100, min_duration="1m", max_new_block_rate=0.005),
}

CLUSTER_PLANS = {"default": Rollout(), "lenient": Rollout(max_new_block_rate=0.05)}
NAMESPACES = 100
SHARES = (weights := 1 / np.arange(1, NAMESPACES + 1)) / weights.sum()
"""By Zipf's law: a few large teams, and many small ones."""
SMALL_TEAM = 5


def traffic(random: np.random.Generator, calls_a_second: float, rate: float) -> Iterator[tuple[int, int]]:
    """The calls and the newly withheld responses of each second."""
    while True:
        calls = random.poisson(calls_a_second, 1024)
        yield from zip(calls.tolist(), random.binomial(calls, rate).tolist(), strict=True)


def step_advances(limits: Limits, seconds: Iterator[tuple[int, int]]) -> bool:
    evaluated = withheld = 0
    for elapsed, (calls, hits) in zip(count(1), seconds):
        evaluated, withheld = evaluated + calls, withheld + hits
        action = look(Counts(evaluated, withheld), limits, elapsed, can_go_back=True).action
        if action != "hold":
            break
    return action == "advance"


def wrong_rates(plan: Rollout, calls_a_second: float, runs: int) -> tuple[float, float]:
    """The share of changes at twice the limit that pass even one step, and at half of it that fail any."""
    random, limits = np.random.default_rng(0), plan.limits
    bad = traffic(random, calls_a_second, limits.max_new_block_rate * 2)
    good = traffic(random, calls_a_second, limits.max_new_block_rate / 2)
    promoted = sum(step_advances(limits, bad) for _ in range(runs))
    rolled_back = sum(not all(step_advances(limits, good) for _ in plan.steps) for _ in range(runs))
    return promoted / runs, rolled_back / runs


def first_ruling(plan: Rollout, random: np.random.Generator, calls_a_second: float, rates: np.ndarray) -> str:
    """For one step of a cluster policy: the reason at the first look at which the total alone would let it advance."""
    progress = RolloutProgress(plan=plan.plan, revision="new", previous=None, since=0)
    calls, hits = np.zeros((2, NAMESPACES), int)
    limits, last = plan.limits, 0
    # Where traffic is thin, a look every second would take hours to simulate. This takes one for each 100 calls.
    for elapsed in count(limits.min_seconds, max(1, 100 / calls_a_second)):
        added, last = random.poisson(SHARES * calls_a_second * (elapsed - last)), elapsed
        calls, hits = calls + added, hits + random.binomial(added, rates)
        total = Tally(evaluated=int(calls.sum()), newly_withheld=int(hits.sum()))
        if (action := look(total.counts, limits, elapsed, can_go_back=True).action) == "go_back":
            break
        if action == "advance":
            total.namespaces = {
                str(team): Tally(evaluated=int(calls[team]), newly_withheld=int(hits[team]))
                for team in calls.nonzero()[0]
            }
            return judge(progress, total, elapsed).reason
    return "hold:block-rate"


def wrong_holds(plan: Rollout, calls_a_second: float, share_of_limit: float, runs: int) -> float:
    """The share of rollouts that a namespace holds at any step, though every one is at this share of the limit."""
    random, rates = np.random.default_rng(0), np.full(NAMESPACES, plan.max_new_block_rate * share_of_limit)
    rollouts = ([first_ruling(plan, random, calls_a_second, rates) for _ in plan.steps] for _ in range(runs))
    return sum("hold:namespace" in reasons for reasons in rollouts) / runs


def outvoted(plan: Rollout, calls_a_second: float, runs: int) -> float:
    """The share of first steps that advance, though every answer of one small team fails."""
    random, rates = np.random.default_rng(0), np.zeros(NAMESPACES)
    rates[SMALL_TEAM] = 1
    return sum(first_ruling(plan, random, calls_a_second, rates) == "ok" for _ in range(runs)) / runs


def main() -> None:
    print("| Plan | Calls a second | Wrong promotions | Wrong rollbacks |\n|---|---:|---:|---:|")
    for name, plan in PLANS.items():
        for calls_a_second in CALLS_A_SECOND:
            promoted, rolled_back = wrong_rates(plan, calls_a_second, RUNS)
            print(f"| {name} | {calls_a_second:,} | {promoted:.2%} | {rolled_back:.2%} |", flush=True)
    print(f"\nWith {NAMESPACES} namespaces; the small team has {SHARES[SMALL_TEAM]:.1%} of the traffic.\n")
    print("| Plan | Calls a second | Wrong holds at 50% of the limit | At 90% | The small team is outvoted |")
    print("|---|---:|---:|---:|---:|")
    for name, plan in CLUSTER_PLANS.items():
        for calls_a_second in CALLS_A_SECOND:
            holds = [wrong_holds(plan, calls_a_second, share, RUNS) for share in (0.5, 0.9)]
            rates = (*holds, outvoted(plan, calls_a_second, RUNS))
            print(f"| {name} | {calls_a_second:,} | " + " | ".join(f"{rate:.2%}" for rate in rates) + " |", flush=True)


if __name__ == "__main__":
    main()
