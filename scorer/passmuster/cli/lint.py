"""`passmuster lint`."""

import sys
from collections import Counter
from pathlib import Path

import click

from passmuster.cli import options
from passmuster.cli.show import badge, plain, print_json
from passmuster.engine.compile import Environment
from passmuster.outside.declarations import Declarations
from passmuster.policy.files import load
from passmuster.verify.lint import lint, lost_in_merging


@click.command()
@options.paths
@options.providers
@options.as_json
@click.option("--cluster", is_flag=True, help="Also refuse what a cluster would refuse.")
@click.option("--kustomize", is_flag=True, help="Also refuse what kustomize would drop when it merges by name.")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
def command(
    paths: tuple[Path, ...], providers: Path | None, as_json: bool, cluster: bool, kustomize: bool, strict: bool
) -> None:
    """Compile policies and run their `spec.tests` as admission does, and point out weak spots. Loads no model.

    PATHS are policy files or folders, or - for standard input: by default policy-config.yaml, or else this folder.
    """
    loaded = load(paths, templates_suffice=True)
    declarations = Declarations.from_path(providers) if providers else None
    remarks = list(lint(loaded, Environment(declarations, in_cluster=cluster, load_models=False)))
    if kustomize:
        remarks += lost_in_merging(loaded)
    counts = Counter(remark.level for remark in remarks)
    if as_json:
        print_json({"policies": len(loaded.policies), "findings": [remark._asdict() for remark in remarks]})
    else:
        for remark in remarks:
            click.echo(f"{remark.where}: {badge(remark.level)}: {plain(remark.message)}")
        policies = "1 policy" if len(loaded.policies) == 1 else f"{len(loaded.policies)} policies"
        if loaded.templates:
            policies += " and 1 template" if len(loaded.templates) == 1 else f" and {len(loaded.templates)} templates"
        tally = (f"{counts[level]} {level}{'s' * (counts[level] != 1)}" for level in ("error", "warning", "note"))
        click.echo(f"{policies}: {', '.join(tally)}")
    sys.exit(counts["error"] > 0 or (strict and counts["warning"] > 0))
