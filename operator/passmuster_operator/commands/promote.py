"""`passmuster promote`."""

import time
from urllib.parse import quote

import click

from passmuster.cluster.api import Api, ApiError, Object, path_of, tolerating
from passmuster.cluster.config import Key
from passmuster.errors import InputError
from passmuster_operator.resources.kinds import PLURALS, allow_deep_resources, collection
from passmuster_operator.rollout.promotion import ANNOTATION, Promotion

_POLL_SECONDS = 0.2


@click.command("promote")
@click.argument("name")
@click.option(
    "-n",
    "--namespace",
    metavar="NS",
    # PASSMUSTER_NAMESPACE says where passmuster is installed, which is another matter.
    envvar="PASSMUSTER_PROMOTE_NAMESPACE",
    help="The namespace of a QualityPolicy. Without it, NAME is a ClusterQualityPolicy.",
)
@click.option("--full", is_flag=True, help="Skip every step that is left, and not only this one.")
@click.option("--context", help="The kubeconfig context to use.")
@click.option(
    "--wait", type=click.FloatRange(min=1), metavar="SECONDS", default=60, help="How long to wait for the operator."
)
def command(name: str, namespace: str | None, full: bool, context: str | None, wait: float) -> None:
    """End the present step of a policy's rollout, whatever its evidence says.

    It takes the right to edit that policy, and leaves an Event that names you.
    The exit code is 1 when the rollout has not moved on.
    """
    allow_deep_resources()
    key = _named(name, namespace)
    try:
        rollout = _promote(Api(context), key, full, deadline=time.monotonic() + wait)
    except ApiError as error:
        hint = "" if namespace else "; for a QualityPolicy, give its namespace with -n"
        reasons = {403: f"you may not edit {key}{hint}", 404: f"there is no {key}{hint}"}
        raise InputError(reasons.get(error.status or 0, f"cannot promote {key}: {error}")) from None
    place = "is complete" if rollout["phase"] == "Complete" else f"enforces on {rollout['percent']}% of traffic"
    click.echo(f"{key}: revision {rollout['revision']} {place}")


def _named(name: str, namespace: str | None) -> Key:
    """The name may begin with its kind, as kubectl takes and prints it."""
    kind = "QualityPolicy" if namespace else "ClusterQualityPolicy"
    given, _, name = name.rpartition("/")
    if given and given.lower().removesuffix(".passmuster.dev") not in (kind.lower(), PLURALS[kind]):
        raise click.UsageError("write NAME -n NAMESPACE for a QualityPolicy, and NAME alone for a ClusterQualityPolicy")
    return Key(kind, namespace or "", name)


def _promote(api: Api, key: Key, full: bool, deadline: float) -> Object:
    """The rollout's status, once it has moved on."""
    path = f"{collection(key.kind, key.namespace)}/{quote(key.name, safe='')}"
    while not _is_observed(policy := api.get(path)):
        _pause(deadline, f"the operator has not seen the latest edit of {key} yet; nothing was asked of it")
    if (first := policy["status"].get("rollout", {})).get("phase") != "Progressing":
        advice = "; it was rolled back, so mend it or change `rollout`" if first.get("phase") == "RolledBack" else ""
        raise InputError(f"{key} has no rollout under way{advice}")
    me = api.create(path_of("authentication.k8s.io/v1", "selfsubjectreviews"), {})["status"]["userInfo"]["username"]

    rollout = first
    while rollout["phase"] == "Progressing" and (full or rollout["percent"] == first["percent"]):
        # The step may have ended by itself just before the request came. With --full, the next one is then named.
        metadata, request = policy["metadata"], Promotion.of_step(policy, me, full).model_dump_json()
        if (annotations := metadata.get("annotations", {})).get(ANNOTATION) != request:
            with tolerating(409):
                api.patch(
                    path, metadata["resourceVersion"], {"/metadata/annotations": annotations | {ANNOTATION: request}}
                )
        _pause(deadline, f"{key} has not moved yet. The request stands, and is met once every scorer serves this step")
        policy = api.get(path)
        rollout = policy["status"].get("rollout", {})
        if rollout.get("revision") != first["revision"] or rollout["phase"] == "RolledBack":
            raise click.ClickException(f"{key} was edited or rolled back in the meantime; see `passmuster status`")
    return dict(rollout)


def _is_observed(policy: Object) -> bool:
    return bool(policy.get("status", {}).get("observedGeneration") == policy["metadata"]["generation"])


def _pause(deadline: float, otherwise: str) -> None:
    if time.monotonic() > deadline:
        raise click.ClickException(otherwise)
    time.sleep(_POLL_SECONDS)
