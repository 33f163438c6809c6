"""Rebuilding an entry from its resource's status, for when the compiled config was lost with no leader to repair it.

Without this, a finished rollout would start again from audit, and a last good revision would be gone.
"""

import json
import logging
from datetime import datetime

from passmuster.cluster.api import Object
from passmuster.cluster.config import Completed, Entry, Key, Memory, Revision, RolloutProgress
from passmuster.cluster.tally import Tally
from passmuster.errors import PolicyError
from passmuster_operator.admission.fitness import Accepted, Admission

log = logging.getLogger(__name__)


def recover(key: Key, body: Object, admission: Admission) -> Entry | None:
    try:
        return _rebuilt(key, body, admission)
    except (KeyError, ValueError):
        log.warning("the status of %s is damaged, so it starts with no past", key)
        return None


def _rebuilt(key: Key, body: Object, admission: Admission) -> Entry | None:
    status, metadata = body.get("status", {}), body["metadata"]
    if "revision" not in status:
        return None
    # Generation 0 is older than any, so the reconciler goes on to treat the spec as an edit.
    complete = tuple(map(Completed.model_validate, status.get("completeRevisions", [])))
    entry = Entry(key=key, uid=metadata["uid"], generation=0, memory=Memory(complete=complete))
    if "lastGoodSpec" in status:
        last_good = body | {"metadata": metadata | {"generation": 0}, "spec": json.loads(status["lastGoodSpec"])}
        if accepted := _accepted(last_good, admission):
            entry = entry.replacing(stable=accepted.revision)

    current, rollout = _accepted(body, admission), status.get("rollout", {})
    if current and (progress := _progress(rollout, current, entry.stable)):
        entry = entry.replacing(rollout=progress)
        if progress.phase == "Progressing":
            return entry.replacing(candidate=current.revision)
        if progress.phase == "RolledBack" and status["observedGeneration"] == metadata["generation"]:
            entry = entry.replacing(generation=metadata["generation"])
    if current and current.revision.name == status["revision"] and rollout.get("phase") != "Progressing":
        return entry.replacing(stable=current.revision)
    return entry if entry.stable else None


def _accepted(body: Object, admission: Admission) -> Accepted | None:
    try:
        return admission.accept(body)
    except PolicyError:
        return None


def _progress(rollout: Object, current: Accepted, stable: Revision | None) -> RolloutProgress | None:
    """None unless the status is about the rollout that the spec still asks for."""
    if not current.rollout or rollout.get("revision") != current.revision.name:
        return None
    outcome = Tally(
        evaluated=rollout["evaluated"],
        newly_withheld=rollout["newlyWithheld"],
        newly_allowed=rollout["newlyAllowed"],
        errors=rollout["errors"],
        newly_unreadable=rollout.get("unreadable", 0),
        new_verdicts=rollout.get("newVerdicts", {}),
        failures={failure["assertion"]: failure["count"] for failure in rollout.get("failures", [])},
    )
    return RolloutProgress(
        plan=current.rollout.plan,
        revision=rollout["revision"],
        behaviour=current.revision.behaviour,
        paused=current.rollout.paused,
        # One that is still under way can go back only to what was recovered.
        previous=rollout.get("previousRevision") if stable or rollout["phase"] == "Complete" else None,
        phase=rollout["phase"],
        step=sum(percent <= rollout["percent"] for percent in current.rollout.steps[1:]),
        since=datetime.fromisoformat(rollout["since"]).timestamp(),
        outcome=None if rollout["phase"] == "Progressing" else outcome,
    )
