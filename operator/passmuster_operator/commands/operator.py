"""`passmuster operator`."""

import asyncio
import logging
from pathlib import Path

import click

from passmuster.cli import options
from passmuster.outside.declarations import Declarations
from passmuster.server.settings import Address


@click.command("operator")
@click.option("--namespace", metavar="NS", required=True, help="Where passmuster is installed.")
@click.option(
    "--webhook", type=Address.parse, metavar="ADDR", default="127.0.0.1:9443", help="Where to serve admission."
)
@click.option("--no-webhook", is_flag=True, help="Serve no admission. An invalid policy then shows as Stalled.")
@click.option("--http", type=Address.parse, metavar="ADDR", help="Where to serve /healthz, /readyz and /metrics.")
@options.providers
@click.option("--external-certificates", is_flag=True, help="Leave certificates to cert-manager.")
@click.option("--uninstalled", is_flag=True, help="Only have each policy say that nothing serves it, and exit.")
def command(
    namespace: str,
    webhook: Address,
    no_webhook: bool,
    http: Address | None,
    providers: Path | None,
    external_certificates: bool,
    uninstalled: bool,
) -> None:
    """Run the Kubernetes operator.

    It checks policies at admission, compiles them for the scorers, runs rollouts and writes status.
    It connects as $KUBECONFIG says, or else as its pod.
    """
    from passmuster.cluster.api import Api
    from passmuster_operator.app import Operator
    from passmuster_operator.resources.kinds import allow_deep_resources
    from passmuster_operator.status.uninstalled import mark_uninstalled

    logging.getLogger("passmuster_operator").setLevel(logging.INFO)
    logging.getLogger("kopf").setLevel(logging.CRITICAL)  # It logs each retry of each watch; we log an outage once.
    allow_deep_resources()
    if uninstalled:
        mark_uninstalled(Api(), namespace)
        return
    declarations = Declarations.from_path(providers)
    operator = Operator(namespace, declarations, None if no_webhook else webhook, not external_certificates)
    asyncio.run(operator.run(http))
