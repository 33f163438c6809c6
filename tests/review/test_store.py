"""The store, on SQLite and on PostgreSQL."""

import json
import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from passmuster.errors import InputError
from passmuster.review.cases import arrival_of
from passmuster.review.store import writing
from passmuster.review.store.database import Database
from passmuster.review.store.reading import CaseReader
from passmuster.review.store.selection import DAY, HOUR, Selection
from passmuster.review.store.sessions import Sessions
from passmuster.review.store.tables import metadata
from passmuster.review.store.writing import CaseWriter
from testbed.review import case

ALL = Selection(None)


@pytest.fixture
def database(location):
    with closing(Database(location)) as opened:
        yield opened


def arrivals(*cases):
    return [arrival_of(json.dumps(one).encode()) for one in cases]


def test_the_migrations_give_the_tables_and_a_later_release_is_refused(database, location):
    with database.writing() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = 'later'")
    with pytest.raises(InputError, match="a later release"):
        Database(location)


def test_lists_and_counts_agree_with_a_plain_list_after_any_changes(database):
    rng, now = random.Random(1), int(time.time())
    reader, writer = CaseReader(database), CaseWriter(database)
    sent = [
        case(
            failed=rng.sample(["a", "b", "c"], rng.randint(0, 2)),
            namespace=f"team-{rng.randrange(12)}",
            time=now - rng.choice([0, 0, HOUR, 3 * DAY, 40 * DAY]),
        )
        for _ in range(300)
    ]
    writer.add(arrivals(*sent[:200]))
    writer.add(arrivals(*sent[100:], *sent[-5:]))
    stored = list(reader.every(ALL))
    assert Counter(one.decision_id for one in stored) == Counter(one["id"] for one in sent)
    for one in rng.choices(stored, k=120):
        name = rng.choice(list(one.failures or one.markings))
        writer.mark(None, one.id, name, "ann", rng.choice(["right", "wrong", "open"]), None)
    for one in stored[:5]:
        assert writer.delete(one.whole.namespace, one.decision_id) == 1
    assert writer.expire(30 * DAY) == sum(one.time < now - 30 * DAY for one in stored) > 0

    left = list(filter(None, (reader.one(None, one.id) for one in stored)))
    assert {one.id for one in left} == {one.id for one in stored[5:] if one.time > now - 30 * DAY}
    every_entry = Counter(marking.bucket for one in left for marking in one.markings.values())
    assert dict(reader.totals(Selection(None, assertion=None), DAY)) == every_entry
    assert sum(reader.over_time(Selection(None, since=now - DAY), HOUR).values()) == sum(
        now - one.time < DAY for one in left
    )
    teams = frozenset({"team-1", "team-2"})
    for selection, wanted in [
        (Selection(teams), lambda one: one.whole.namespace in teams),
        (Selection(None, kind="passed"), lambda one: not one.failures),
        (Selection(None, marks=("open",)), lambda one: any(m.bucket.mark == "open" for m in one.markings.values())),
        (Selection(None, assertion="a", since=now - DAY), lambda one: "a" in one.failures and one.time > now - DAY),
    ]:
        ids = [one.id for one in left if wanted(one)]
        assert [one.id for one in reader.every(selection)] == ids != []
        assert [one.id for one in reader.newest(selection, most=3)] == ids[:3]
        assert reader.next_newer(selection, reader.one(None, ids[2]).position).id == ids[1]


def test_replicas_start_together_and_store_each_case_once(postgres_server):
    url, sent = postgres_server.new_database(), arrivals(*(case(namespace=f"n{n % 7}") for n in range(200)))

    def replica(seed):
        with closing(Database(url)) as database:
            mine = random.Random(seed).sample(sent, len(sent))
            for start in range(0, len(mine), 20):
                CaseWriter(database).add(mine[start : start + 20])

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(replica, range(4)))
    with closing(Database(url)) as database:
        assert (
            sum(count for _, count in CaseReader(database).totals(ALL, DAY))
            == len(list(CaseReader(database).every(ALL)))
            == 200
        )


def test_another_team_can_neither_read_nor_mark_a_case(database):
    reader, writer, others = CaseReader(database), CaseWriter(database), frozenset({"billing"})
    writer.add(arrivals(case(id="same"), case(id="same", namespace="billing")))
    [own] = reader.newest(Selection(frozenset({"support"})))
    assert reader.one(others, own.id) is None
    assert [one.whole.namespace for one in reader.of_decision(others, "same")] == ["billing"]
    assert reader.totals(Selection(others, namespace="support"), DAY) == []
    with pytest.raises(InputError, match="no such case"):
        writer.mark(others, own.id, "ban", "bo", "wrong", None)
    assert writer.delete("billing", "same") == 1
    assert reader.one(None, own.id)


def test_ids_do_not_count_other_teams_cases_and_replicas_may_draw_the_same(database, monkeypatch):
    start = time.time_ns() // 1000
    clock = iter([start, start, start + 500, start + 9000])
    monkeypatch.setattr(writing, "time", SimpleNamespace(time_ns=lambda: next(clock) * 1000))
    for batch in ([case()], [case(namespace="billing") for _ in range(3)], [case()]):
        CaseWriter(database).add(arrivals(*batch))
    assert {one.id for one in CaseReader(database).every(Selection(frozenset({"support"})))} == {start, start + 9000}
    assert len(list(CaseReader(database).every(ALL))) == 5


def test_any_text_is_kept_and_a_clock_that_is_ahead_is_not_believed(database):
    odd = case("a\0b \ud800 😀", id="\0" + "x" * 9000, time=time.time() + 400 * DAY, vars={"n": 2**70})
    CaseWriter(database).add(arrivals(odd))
    [found] = CaseReader(database).of_decision(None, odd["id"])
    assert found.time <= time.time()
    kept = CaseReader(database).one(None, found.id).case().fields
    assert (kept["output"][:4], kept["output"][-1], kept["vars"]) == ("a\0b ", "😀", {"n": 2**70})


def test_a_deleted_text_is_in_no_file(tmp_path):
    with closing(Database(str(tmp_path / "review.db"))) as database:
        CaseWriter(database).add(arrivals(case("a very private answer", id="d1")))
        assert {file.stat().st_mode & 0o777 for file in tmp_path.iterdir()} == {0o600}
        assert b"very private" in b"".join(map(Path.read_bytes, tmp_path.iterdir()))
        CaseWriter(database).delete("support", "d1")
        assert b"very private" not in b"".join(map(Path.read_bytes, tmp_path.iterdir()))


def test_a_session_ends_on_time_or_on_request(database):
    sessions = Sessions(database)
    token = sessions.begin("ann", ["a"], 60)
    assert (sessions.find(token), sessions.find(sessions.begin("bo", [], -1))) == (("ann", ["a"]), None)
    sessions.end(token)
    assert sessions.find(token) is None
