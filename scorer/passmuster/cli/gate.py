"""`passmuster gate`."""

import sys
from pathlib import Path

import click

from passmuster.authored.documents import read_model
from passmuster.cli import options, pages
from passmuster.workbench.release import bundle
from passmuster.workbench.release.gates import STAGE
from passmuster.workbench.release.history import History
from passmuster.workbench.release.limits import ReleaseLimits, ReleaseMetrics
from passmuster.workbench.release.reviews import Reviews, Sampler
from passmuster.workbench.reports.release import release_page
from passmuster.workbench.runs.manifest import Pin
from passmuster.workbench.runs.writers import refuse_to_replace


@click.command()
@click.argument("results", type=options.FILE, required=False)
@click.option("--limits", type=options.FILE, required=True, help="The limits, in YAML or JSON.")
@click.option("--metrics", type=options.FILE, help="Counts from elsewhere, in YAML or JSON, in place of RESULTS.")
@click.option("--baseline", type=options.FILE, help="Results of what is live. Adds the gate that a rollout applies.")
@click.option(
    "--slice", "slices", multiple=True, help="A variable or label to give rates by.  [default: those with few values]"
)
@click.option("--export-sample", type=options.FILE, help="Write cases for people to review, as CSV or JSONL.")
@click.option("--sample-size", type=click.IntRange(1, 100_000), default=50, help="How many cases to export.")
@click.option("--reviews", type=options.FILE, multiple=True, help="A sample with its verdicts filled in. Repeatable.")
@click.option(
    "--history",
    type=options.FILE,
    default=".passmuster/history.jsonl",
    help="Where each use of a test set is recorded.",
)
@options.report
@options.encoding
@options.as_json
def command(
    results: Path | None,
    limits: Path,
    metrics: Path | None,
    baseline: Path | None,
    slices: tuple[str, ...],
    export_sample: Path | None,
    sample_size: int,
    reviews: tuple[Path, ...],
    history: Path,
    report: Path | None,
    encoding: str,
    as_json: bool,
) -> None:
    """Judge a release from the RESULTS of `batch`. Exits with 1 when a gate holds it."""
    refuse_to_replace([results, limits, metrics, baseline, *reviews], [history, report, export_sample])
    bounds = read_model(ReleaseLimits, limits)
    if metrics and not results:
        if baseline or slices or export_sample or reviews:
            raise click.UsageError("--baseline, --slice, --export-sample and --reviews need RESULTS, not --metrics")
        release = bundle.from_metrics(read_model(ReleaseMetrics, metrics), bounds)
    elif results and not metrics:
        uses, sampler = History(history), Sampler(sample_size) if export_sample else None
        verdicts = Reviews(reviews, encoding)
        release = bundle.from_results(
            results, bounds, slices=slices, reviews=verdicts, history=uses, sampler=sampler, baseline=baseline
        )
        if sampler and export_sample:
            click.echo(f"Wrote {sampler.write(export_sample):,} cases to review to {export_sample}.", err=True)
        uses.record(results, release.decision)
    else:
        raise click.UsageError("give either RESULTS or --metrics")
    given: dict[str, tuple[Path | None, ...]] = {
        "metrics": (metrics,),
        "baseline": (baseline,),
        "limits": (limits,),
        "reviews": reviews,
    }
    for role, files in given.items():
        # What came through a pipe cannot be read again to hash it.
        if pins := [Pin.of_file(file) for file in files if file and file.is_file()]:
            release.files[role] = pins
    pages.deliver(release_page(release, str(results or metrics)), release.to_dict(), as_json=as_json, report=report)
    sys.exit(release.decision != STAGE)
