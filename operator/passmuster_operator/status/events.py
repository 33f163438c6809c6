"""Kubernetes Events: a policy goes live, stalls, or takes a step of its rollout."""

import logging
import time
from collections.abc import Iterator, Mapping

from passmuster.cluster.api import Api, ApiError, Object, path_of, timestamp
from passmuster.cluster.config import Entry, Key, RolloutProgress
from passmuster.policy.resources import API_VERSION
from passmuster_operator.rollout.steps import judge
from passmuster_operator.status.conditions import Health

log = logging.getLogger(__name__)

_WARNINGS = ("Stalled", "RolledBack")


def post_health(api: Api, key: Key, uid: str, health: Health, status: Object) -> None:
    if health.condition == "Stalled" and health.reason != "RolledBack":
        _post(api, key, uid, "Stalled", f"{health.reason}: {health.message}")
    elif health.reason == "Expired":
        _post(api, key, uid, "Expired", health.message)
    elif health.condition == "Ready":
        # An edit of a template makes a new revision within one generation.
        revision = f", as revision {status['revision']} with mode {status['mode']}" if "revision" in status else ""
        _post(api, key, uid, "Live", f"every scorer serves generation {status['observedGeneration']}{revision}")


def post_moves(api: Api, before: Mapping[Key, Entry], after: Mapping[Key, Entry]) -> None:
    """For the reconciler to call, as a status may skip a step that passed quickly."""
    for key, entry in after.items():
        if (progress := entry.rollout) and entry is not (old := before.get(key)):
            for reason, news in _news(old.rollout if old else None, progress):
                _post(api, key, entry.uid, reason, f"revision {progress.revision} {news}")


def _news(old: RolloutProgress | None, progress: RolloutProgress) -> Iterator[tuple[str, str]]:
    if old and (old.since, old.step, old.phase) == (progress.since, progress.step, progress.phase):
        if old.paused != progress.paused and progress.phase == "Progressing":
            reason, verb = ("Paused", "stays at") if progress.paused else ("Resumed", "goes on from")
            yield reason, f"{verb} {progress.percent}%"
        return
    if old and progress.promoted_by:
        skipped = "the rest of its rollout" if progress.phase == "Complete" else f"its step at {old.percent}%"
        yield "Promoted", f"skips {skipped}, as {progress.promoted_by} asked"
    if progress.outcome is None:
        yield "RolloutStep", f"enforces on {progress.percent}% of traffic"
    elif progress.phase == "Complete":
        yield "RolloutComplete", "enforces on all traffic" if progress.promoted_by else "has passed every step"
    else:
        percent, why = progress.plan["steps"][progress.step], judge(progress, progress.outcome, progress.since)
        yield "RolledBack", f"gave way to {progress.previous} at {percent}%: {why.message}"


def _post(api: Api, key: Key, uid: str, reason: str, message: str) -> None:
    log.info("%s: %s: %s", key, reason, message)
    now = timestamp(time.time())
    event = {
        "metadata": {"name": f"{key.name[:200].rstrip('.-')}.{time.time_ns():x}"},
        "involvedObject": {"apiVersion": API_VERSION, "uid": uid, **key._asdict()},
        "type": "Warning" if reason in _WARNINGS else "Normal",
        "reason": reason,
        "message": message[:1000],
        "source": {"component": "passmuster-operator"},
        "firstTimestamp": now,
        "lastTimestamp": now,
        "count": 1,
    }
    try:
        api.create(path_of("v1", "events", key.namespace or "default"), event)
    except ApiError as error:  # As when the namespace is being deleted. Status says the same.
        log.warning("cannot post an Event: %s", error)
