"""The review page with a million cases: how long each page takes, and how fast cases are taken in.

python -m benchmarks.review [--cases N] [--database sqlite|postgresql]
"""

import argparse
import asyncio
import hashlib
import json
import random
import statistics
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

import aiohttp
import psutil

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from passmuster.review.cases import arrival_of
from passmuster.review.store.database import Database
from passmuster.review.store.reading import CaseReader
from passmuster.review.store.selection import DAY, Selection, position_of
from passmuster.review.store.writing import CaseWriter
from testbed.review import RunningReview, case, postgres

NAMESPACES, ASSERTIONS = 100, ("promises", "pii", "length", "grounded", "tone")
WORDS = "order parcel refund days account status delivery invoice team label store credit carrier delay".split()  # noqa: SIM905
POSTS, SCORERS = 3000, 2
CONNECTIONS = 8
"""What one scorer opens to a sink."""


def made_up(rng):
    """About 2 KB. A few namespaces have most of the cases."""
    turns = [{"role": role, "content": " ".join(rng.choices(WORDS, k=50))} for role in ("system", "user")]
    failed = rng.sample(ASSERTIONS, rng.choices((0, 1, 2), (1, 7, 2))[0])
    namespace = f"team-{int(NAMESPACES * rng.random() ** 3)}"
    return case(" ".join(rng.choices(WORDS, k=100)), failed=failed, namespace=namespace, request={"messages": turns})


def fill(location, count):
    rng, now = random.Random(0), int(time.time())
    kinds = [arrival_of(json.dumps(made_up(rng)).encode()) for _ in range(5000)]
    with closing(Database(location)) as database:
        writer = CaseWriter(database)
        for start in range(0, count, 10_000):
            batch = []
            for number in range(start, min(start + 10_000, count)):
                key, when = hashlib.md5(b"%d" % number).digest(), now - 29 * DAY * (count - number) // count
                batch.append(replace(rng.choice(kinds), key=key, decision_id=key.hex(), time=when))
            writer.add(batch)
        for _ in range(1000):
            stored = CaseReader(database).newest(Selection(None), position_of(now - rng.randrange(28 * DAY)), 1)[0]
            for name in stored.failures or stored.markings:
                writer.mark(None, stored.id, name, "someone", rng.choice(("right", "wrong")), None)
        if not database.is_sqlite:
            with database.writing() as connection:
                connection.exec_driver_sql("ANALYZE")  # As autovacuum would have, over 29 days.
    return stored


class Meter:
    """The CPU time of the review server and of the database's processes."""

    def __init__(self, review):
        self._review = psutil.Process(review.popen.pid)

    def seconds(self):
        servers = [child for child in psutil.Process().children() if child.name() == "postgres"]
        processes = [self._review, *servers, *(one for server in servers for one in server.children())]
        return sum(sum(process.cpu_times()[:4]) for process in processes)


def time_pages(review, stored):
    middle = position_of(int(time.time()) - 15 * DAY)
    pages = {
        "overview, 30 days": "/?period=month",
        "overview, 24 hours": "/?period=day",
        "overview of one namespace": "/?period=month&namespace=team-0",
        "newest cases": "/cases",
        "cases, 15 days back": f"/cases?before={middle}",
        "one assertion in a quiet namespace": "/cases?namespace=team-99&assertion=tone",
        "the few marked wrong": "/cases?mark=wrong",
        "a filter that nothing matches": "/cases?kind=escalated",
        "by decision id": f"/cases?id={stored.decision_id}",
        "one case": f"/cases/{stored.id}",
        "the next to review": f"/next?mark=open&before={middle}",
    }
    meter = Meter(review)
    print("| Page | CPU, ms | Median wall, ms | Worst wall, ms |\n|---|---|---|---|")
    for name, path in pages.items():
        review.web.get(path, follow_redirects=True).raise_for_status()
        before = meter.seconds()
        replies = [review.web.get(path, follow_redirects=True) for _ in range(10)]
        walls = [1000 * sum(one.elapsed.total_seconds() for one in (*reply.history, reply)) for reply in replies]
        print(
            f"| {name} | {100 * (meter.seconds() - before):.0f} | {statistics.median(walls):.0f} | {max(walls):.0f} |"
        )


async def time_intake(review):
    rng, meter = random.Random(1), Meter(review)
    bodies = [json.dumps(made_up(rng)).encode() for _ in range(POSTS)]

    async def connection(session):
        while bodies:
            async with session.post(review.sink, data=bodies.pop()) as reply:
                reply.raise_for_status()

    before, started = meter.seconds(), time.perf_counter()
    async with aiohttp.ClientSession() as session:
        await asyncio.gather(*(connection(session) for _ in range(SCORERS * CONNECTIONS)))
    wall, cpu = time.perf_counter() - started, meter.seconds() - before
    print(f"Taking cases in: {POSTS / wall:,.0f} a second, at {1000 * cpu / POSTS:.2f} ms of CPU each")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=1_000_000)
    parser.add_argument("--database", choices=("sqlite", "postgresql"), action="append")
    arguments = parser.parse_args()
    for kind in arguments.database or ("sqlite", "postgresql"):
        with ExitStack() as stack:
            folder = stack.enter_context(tempfile.TemporaryDirectory())
            location = f"{folder}/review.db" if kind == "sqlite" else stack.enter_context(postgres()).new_database()
            stored = fill(location, arguments.cases)
            load = psutil.getloadavg()[0]
            print(f"\n{kind}, {arguments.cases:,} cases in {NAMESPACES} namespaces, at a load of {load:.0f}\n")
            review = stack.enter_context(RunningReview(f"--database={location}"))
            time_pages(review, stored)
            asyncio.run(time_intake(review))


if __name__ == "__main__":
    main()
