"""`passmuster compare`."""

from pathlib import Path

import click

from passmuster.cli import options, pages
from passmuster.workbench.analysis.compare import Comparison
from passmuster.workbench.analysis.pairing import pairs
from passmuster.workbench.reports.compare import compare_page
from passmuster.workbench.runs.writers import refuse_to_replace


@click.command()
@click.argument("old", type=options.FILE)
@click.argument("new", type=options.FILE)
@options.report
@options.as_json
def command(old: Path, new: Path, report: Path | None, as_json: bool) -> None:
    """Compare two results files of `batch`, case by case. Runs on different inputs are refused."""
    refuse_to_replace([old, new], [report])
    comparison = Comparison(pairs(old, new))
    pages.deliver(compare_page(comparison, str(old), str(new)), comparison.to_dict(), as_json=as_json, report=report)
