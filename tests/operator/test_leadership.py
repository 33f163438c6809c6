"""Who may write, on a clock that the test moves. tests/cluster has the same faults against a real API server."""

import copy
import itertools
import time
from types import SimpleNamespace

import pytest

from passmuster.cluster import config
from passmuster.cluster.api import Api, ApiError, leases, path_of
from passmuster.cluster.reports import Report
from passmuster.outside.declarations import Declarations
from passmuster.policy.resources import API_VERSION
from passmuster_operator import controller, election
from passmuster_operator.admission.fitness import Admission
from passmuster_operator.election import LEASE, Election
from passmuster_operator.resources.kinds import collection
from passmuster_operator.store import Deposed, Store
from testbed.policies import resource

HOME = "passmuster-system"
LEASE_SECONDS = 12


class Objects(Api):
    """The one thing that fencing needs of an API server: it refuses a write at a version that has been outrun."""

    def __init__(self):
        self.stored, self.writes, self._versions = {}, [], itertools.count(1)
        self.after_write = lambda: None

    def _call(self, method, path, body=None, query=None):
        if method == "GET":
            if path in self.stored:
                return copy.deepcopy(self.stored[path])
            if path == f"/apis/{API_VERSION}":
                return {"resources": [{"name": "qualityreports"}]}
            if path.endswith("s"):
                return {"metadata": {}, "items": list(self.listed(path).values())}
            raise ApiError(path, 404)
        if method == "POST":
            path = f"{path}/{body['metadata']['name']}"
        elif method == "PATCH":
            path, (version, status) = path.removesuffix("/status"), (change["value"] for change in body)
            old = self.stored[path]
            body = old | {"metadata": old["metadata"] | {"resourceVersion": version}, "status": status}
        if method == "DELETE":
            del self.stored[path]
        elif body["metadata"].get("resourceVersion") != self._version_at(path):
            raise ApiError(path, 409)
        else:
            version = {"resourceVersion": str(next(self._versions))}
            self.stored[path] = body | {"metadata": body["metadata"] | version}
        self.writes.append(path)
        self.after_write()
        return self.stored.get(path)

    def _version_at(self, path):
        return self.stored[path]["metadata"]["resourceVersion"] if path in self.stored else None

    def listed(self, folder):
        return {
            body["metadata"]["name"]: body for path, body in self.stored.items() if path.rpartition("/")[0] == folder
        }


@pytest.fixture
def api():
    return Objects()


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=1000.0, time=time.time)
    clock.monotonic = lambda: clock.now
    monkeypatch.setattr(election, "time", clock)
    return clock


def candidates(api):
    return (Election(api, HOME, lambda: None) for _ in range(2))


def test_a_lease_is_taken_over_only_once_it_has_expired(api, clock):
    leader, other = candidates(api)
    assert leader.campaign()
    assert api.stored[f"{leases(HOME)}/{LEASE}"]["spec"]["leaseDurationSeconds"] == LEASE_SECONDS
    renewed = clock.now
    for elapsed in (0, 1, 6, 10, LEASE_SECONDS - 0.01):
        clock.now = renewed + elapsed
        assert other.campaign() is None
    assert leader.term is None, "it must have stopped leading before another may begin"
    clock.now = renewed + LEASE_SECONDS
    assert other.campaign()
    assert leader.campaign() is None


def test_a_lease_that_is_renewed_is_never_taken_over(api, clock):
    leader, other = candidates(api)
    for _ in range(20):
        assert (bool(leader.campaign()), other.campaign()) == (True, None)
        clock.now += 8


def test_a_lease_that_is_handed_back_is_taken_at_once(api, clock):
    leader, other = candidates(api)
    leader.campaign()
    leader.resign()
    assert (leader.term, bool(other.campaign()), leader.campaign()) == (None, True, None)


class Replica:
    """An operator whose background steps the test takes by hand."""

    def __init__(self, api):
        self.api, self.admission = api, Admission(HOME, Declarations())
        self.controller = controller.Controller(api, HOME, self.admission)
        self._steps = {loop.name: loop._step for loop in self.controller.loops}

    def hear(self):
        self.controller._resources.list_again()
        self.controller._leases.objects = self.api.listed(leases(HOME))
        self.controller._hear_scorers()

    def writes_when(self, *steps):
        self.hear()
        self.api.writes.clear()
        for step in steps:
            self._steps[step]()
        return list(self.api.writes)


@pytest.fixture
def replica(api, clock, monkeypatch):
    """It leads, and has work waiting for each of its steps."""
    monkeypatch.setattr(controller, "Api", lambda timeout: api)
    replica = Replica(api)
    api.create(path_of("v1", "namespaces"), {"metadata": {"name": "team", "uid": "team"}})
    apply(api, "a", "b")
    replica.writes_when("electing", "reconciling")
    apply(api, "c")
    api.create(leases(HOME), Report(state="closed").to_lease("passmuster-scorer-gone", "pod", None))
    return replica


def apply(api, *names):
    for name in names:
        policy = resource({"type": "is-json"}, name=name, namespace="team")
        policy["metadata"] |= {"uid": name, "generation": 1}
        api.stored[f"{collection('QualityPolicy')}/{name}"] = api.create(collection("QualityPolicy", "team"), policy)


@pytest.mark.parametrize("step", ["reconciling", "writing status", "retiring reports", "writing team reports"])
def test_an_operator_that_no_longer_leads_writes_nothing(replica, clock, step):
    clock.now += LEASE_SECONDS
    assert replica.writes_when(step) == []
    replica.writes_when("electing")
    assert replica.writes_when(step), "there was nothing to write"


def test_a_term_that_lapses_during_a_slow_check_writes_nothing(replica, clock, monkeypatch):
    accept = Admission.accept

    def slowly(admission, body):
        clock.now += LEASE_SECONDS
        return accept(admission, body)

    monkeypatch.setattr(Admission, "accept", slowly)
    assert replica.writes_when("reconciling") == []


def test_a_term_that_lapses_among_statuses_writes_no_more_of_them(replica, api, clock):
    api.after_write = lambda: setattr(clock, "now", clock.now + LEASE_SECONDS)
    assert len(replica.writes_when("writing status")) == 1


def test_a_write_that_was_under_way_cannot_replace_a_new_leaders_config(replica, api, clock):
    entries = replica.controller._term.state.entries
    old_leader, new_leader = candidates(api)
    api.delete(f"{leases(HOME)}/{LEASE}")
    old = Store(api, HOME, old_leader.campaign(), old_leader.campaign)
    old.save(entries, {})

    new_leader.campaign()
    clock.now += LEASE_SECONDS
    Store(api, HOME, term := new_leader.campaign(), new_leader.campaign).save(entries, {})
    with pytest.raises(ApiError):
        old.save({}, {})
    with pytest.raises(Deposed):
        old.save({}, {})
    assert config.read_index(api.listed(path_of("v1", "configmaps", HOME))).leader == term


def test_a_new_leader_remembers_what_was_deleted(replica, api, clock):
    (entry, *_) = replica.controller._term.state.entries.values()
    deleted = {entry.key: config.Deleted(key=entry.key, at=1, memory=config.Memory(complete=[{"revision": "r"}]))}
    Store(api, HOME, "first", lambda: "first").save({}, deleted)
    assert Store(api, HOME, "second", lambda: "second").salvage() == ({}, deleted)
