"""`passmuster calibrate`."""

import sys
from collections import Counter
from contextlib import ExitStack, closing
from itertools import islice
from pathlib import Path

import click

from passmuster.application.scorer import Scorer
from passmuster.cli import options, pages
from passmuster.cli.progress import Progress, interruptible, say_passed_over
from passmuster.errors import InputError
from passmuster.outside.declarations import Declarations
from passmuster.policy.files import data_files
from passmuster.workbench.analysis.calibrate import LABEL, Calibrator
from passmuster.workbench.data.rows import read_rows, variables_of
from passmuster.workbench.data.tables import open_input
from passmuster.workbench.reports.calibrate import calibration_page, records_yaml
from passmuster.workbench.runs.batch import Batch
from passmuster.workbench.runs.journal import Journal
from passmuster.workbench.runs.writers import refuse_to_replace, replacing


@click.command()
@click.argument("data", type=options.FILE)
@options.policy
@options.providers
@click.option("-o", "--out", type=options.FILE, help="Write the records here, as YAML.")
@click.option(
    "--journal", type=options.FILE, default=".passmuster/calibrate.journal", help="Where paid judge calls are kept."
)
@options.report
@options.concurrency
@options.timeout
@options.encoding
@options.as_json
def command(
    data: Path,
    policies: tuple[Path, ...],
    providers: Path | None,
    out: Path | None,
    journal: Path,
    report: Path | None,
    concurrency: int,
    timeout: float,
    encoding: str,
    as_json: bool,
) -> None:
    """Propose a threshold for each graded assertion.

    DATA is a CSV or JSONL file as for `batch`, with a `label` column of good and bad.
    Exits with 1 if a row could not be used.
    """
    if out and out.suffix.lower() not in (".yaml", ".yml"):
        raise click.UsageError(f"{out}: the name must end in .yaml; --report writes HTML")
    refuse_to_replace(
        [data, providers, *(file for path in policies for file in data_files(path))], [out, report, journal]
    )
    scorer = Scorer.from_path(policies, providers=providers, timeout=timeout)
    calibrator = Calibrator(scorer)
    identity = calibrator.identity, Declarations.from_path(providers).to_document()
    batch = Batch(calibrator.grader, concurrency, identity=identity)
    passed_over: Counter[str] = Counter()
    with interruptible(), ExitStack() as stack:
        if calibrator.grader.pays:
            batch.journal = stack.enter_context(closing(Journal(journal)))
        stream = stack.enter_context(open_input(data))
        progress = stack.enter_context(closing(Progress(data, stream)))
        variables = [*variables_of(scorer), *calibrator.label_columns]
        rows = read_rows(stream, str(data), variables, encoding=encoding, passed_over=passed_over)
        for record in stack.enter_context(closing(calibrator.add(rows, batch))):
            progress.step(record.line, record.error)
    say_passed_over(passed_over)
    if batch.journal:
        click.echo(f"The judges' scores are kept in {journal}; remove it to ask them afresh.", err=True)
    scores = calibrator.scores
    if not any(one.good and one.bad for one in scores):
        why = "".join(f"; {one.name}: {message}" for one in scores for message, _ in islice(one.unscored, 1))
        raise InputError(f"{data}: no assertion scored both an answer with the {LABEL} good and one with bad{why}")
    if out:
        with replacing(out) as written:
            written.write(records_yaml(scores).encode())
    figures = {
        "format": "passmuster.calibration/v1",
        "rows": calibrator.rows,
        "passed_over": passed_over,
        "unusable": calibrator.unusable.to_list(),
        "graded": [one.to_dict() for one in scores],
    }
    pages.deliver(calibration_page(calibrator, str(data)), figures, as_json=as_json, report=report)
    sys.exit(calibrator.unusable.count > 0)
