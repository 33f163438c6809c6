"""`passmuster status`."""

import json
import time
from itertools import count

import click

from passmuster.cli import options
from passmuster.cluster.api import Api, ApiError, Object
from passmuster.errors import InputError
from passmuster_operator.commands.status_view import NOT_IN, SHARE, describe
from passmuster_operator.resources.kinds import PLURALS, allow_deep_resources, collection, key_of
from passmuster_operator.status.team_report_writer import cluster_policies_over

_WATCH_SECONDS = 2
_CLUSTER = "ClusterQualityPolicy"


@click.command("status")
@click.argument("names", nargs=-1)
@click.option(
    "-n",
    "--namespace",
    metavar="NS",
    # PASSMUSTER_NAMESPACE says where passmuster is installed, which is another matter.
    envvar="PASSMUSTER_STATUS_NAMESPACE",
    help="Only this namespace: its own policies, and the cluster policies with its share of their counts.",
)
@click.option("--context", help="The kubeconfig context to use.")
@click.option("-w", "--watch", is_flag=True, help="Print again whenever something changes.")
@options.as_json
def command(names: tuple[str, ...], namespace: str | None, context: str | None, watch: bool, as_json: bool) -> None:
    """Show the policies in a cluster, and their rollouts. Each rate comes with its 95% interval.

    NAMES picks policies and exceptions by name.
    """
    allow_deep_resources()
    api, shown = Api(context, like_kubectl=True), None
    for attempt in count() if watch else range(1):
        time.sleep(_WATCH_SECONDS if attempt else 0)
        try:
            everything, notes = _read(api, namespace)
        except ApiError as error:
            advice = {403: "pass -n with a namespace that you may read", 404: "is passmuster installed?"}
            message = f"cannot read policies: {error}" + (f"; {advice[error.status]}" if error.status in advice else "")
            if not attempt:
                raise InputError(message) from None
            click.echo(message, err=True)
            continue
        bodies = [body for body in everything if not names or body["metadata"]["name"] in names]
        if not watch and (missing := set(names) - {body["metadata"]["name"] for body in bodies}):
            raise InputError("\n".join([f"there is no policy or exception named {min(missing)!r}", *notes]))
        text = json.dumps(list(map(_as_json, bodies))) if as_json else describe(bodies)
        if text != shown:
            if watch and not as_json:
                click.clear()
            click.echo(shown := text)
            for note in notes:
                click.echo(f"\n{note}", err=True)


def _as_json(body: Object) -> Object:
    return key_of(body)._asdict() | {"status": body.get("status", {})} | ({SHARE: body[SHARE]} if SHARE in body else {})


def _read(api: Api, namespace: str | None) -> tuple[list[Object], list[str]]:
    """The resources, and a note on each thing that the caller may not read."""
    if not namespace:
        return [body for kind in PLURALS for body in api.get(collection(kind))["items"]], []
    own = [body for kind in PLURALS if kind != _CLUSTER for body in api.get(collection(kind, namespace))["items"]]
    notes, shares = [], {}
    try:
        shares = cluster_policies_over(api, namespace)
    except ApiError as error:
        if error.status not in (403, 404):
            raise
        why = "you may not list qualityreports there" if error.status == 403 else "its CRD is missing"
        notes.append(f"The report on the cluster policies that apply to {namespace} cannot be read, as {why}.")
    try:
        cluster_wide = {body["metadata"]["name"]: body for body in api.get(collection(_CLUSTER))["items"]}
    except ApiError as error:
        if error.status != 403:
            raise
        rest = "none is shown" if notes else f"only those in the report of {namespace} are shown"
        notes.append(f"You may not list cluster policies (403), so {rest}.")
        cluster_wide = {name: {"kind": _CLUSTER, "metadata": {"name": name}} for name in shares}
    for name, body in cluster_wide.items():
        if name in shares:
            body[SHARE] = {"namespace": namespace} | shares[name]
        elif not notes:
            body[NOT_IN] = namespace
    return [*cluster_wide.values(), *own], notes
