"""`passmuster batch`."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from itertools import chain, islice
from pathlib import Path

import click

from passmuster.application.scorer import Scorer
from passmuster.checks.variables import PLACEHOLDER
from passmuster.cli import options, pages
from passmuster.cli.progress import Progress, interruptible, say_passed_over
from passmuster.errors import InputError
from passmuster.outside.declarations import Declarations, Provider
from passmuster.workbench.data.rows import ANSWER_COLUMNS, PROMPT_COLUMNS, Row, prompt_part, read_rows, variables_of
from passmuster.workbench.data.tables import is_jsonl, open_input
from passmuster.workbench.reports.batch import batch_page
from passmuster.workbench.runs import writers
from passmuster.workbench.runs.batch import Batch
from passmuster.workbench.runs.grader import Grader
from passmuster.workbench.runs.journal import Journal
from passmuster.workbench.runs.manifest import Pin, describe_run, manifest_path, policy_pins
from passmuster.workbench.runs.summary import Summary

_SUFFIXES = (".csv", ".jsonl", ".ndjson", ".html")
_LOOK_AHEAD = 100


@click.command()
@click.argument("data", type=options.FILE)
@options.policy
@options.providers
@click.option(
    "-o",
    "--out",
    "outs",
    type=options.FILE,
    multiple=True,
    required=True,
    help="A .csv, .jsonl or .html file. Repeatable.",
)
@click.option("--prompt", help="Generate the answers from this {{variable}} template, or the one in this file.")
@click.option("--provider", help="The declared provider that generates the answers.")
@click.option("--journal", type=options.FILE, help="Where paid answers are kept.  [default: beside OUT, as .journal]")
@click.option("--no-skip", is_flag=True, help="Run model checks even on answers that are already withheld.")
@click.option("--stage", type=click.Choice(["prompt"]), help="Judge the user's text in each row, and no answer.")
@options.concurrency
@options.timeout
@options.encoding
@options.as_json
def command(
    data: Path,
    policies: tuple[Path, ...],
    providers: Path | None,
    outs: tuple[Path, ...],
    prompt: str | None,
    provider: str | None,
    journal: Path | None,
    no_skip: bool,
    stage: str | None,
    concurrency: int,
    timeout: float,
    encoding: str,
    as_json: bool,
) -> None:
    """Score each row of DATA, a CSV or JSONL file, or an exported log.

    Columns named like the fields of a score request are those fields, and the others are variables.
    Exits with 0 whatever the verdicts, and with 1 if a row could not be scored.
    """
    if (prompt is None) != (provider is None):
        raise click.UsageError("--prompt and --provider go together")
    if stage and provider:
        raise click.UsageError("--stage prompt judges no answer, so it cannot go with --prompt")
    if wrong := [out for out in outs if out.suffix.lower() not in _SUFFIXES]:
        raise click.UsageError(f"{wrong[0]}: the name must end in .csv, .jsonl or .html")
    if data.exists() and not data.is_file():
        raise click.UsageError(f"{data} must be a file, as the manifest pins its hash")
    journal = journal or outs[0].with_suffix(".journal")
    tables = [out for out in outs if out.suffix.lower() != ".html"]
    template, prompt_file = _template(prompt) if prompt is not None else ("", None)
    writers.refuse_to_replace([data, providers, prompt_file, *policies], [*outs, *map(manifest_path, tables), journal])
    declarations = Declarations.from_path(providers)
    generator = _generator(declarations, provider) if provider else None
    data_pin, summary = Pin.of_file(data), Summary()
    grader = Grader(Scorer.from_path(policies, providers=providers, timeout=timeout), skip=not no_skip)
    if stage and not grader.scorer.engine.reads_prompts:
        raise InputError("--stage prompt: no assertion has `prompt` in its `scope`")
    batch = Batch(
        grader, concurrency, identity=([pin.sha256 for pin in policy_pins(grader)], declarations.to_document())
    )

    with interruptible(), ExitStack() as stack:
        if generator or grader.pays:
            batch.journal = stack.enter_context(closing(Journal(journal)))
        stream = stack.enter_context(open_input(data))
        asked = PLACEHOLDER.findall(template)
        judged = PROMPT_COLUMNS if stage else ANSWER_COLUMNS
        expected = list(dict.fromkeys([*asked, "question"])) if generator else judged
        variables = [*variables_of(grader.scorer), *asked]
        rows = read_rows(
            stream, str(data), variables, expected=expected, encoding=encoding, passed_over=summary.passed_over
        )
        if stage:
            rows = (row._replace(fields=prompt_part(row.fields)) for row in rows)
        opening = list(islice(rows, _LOOK_AHEAD))
        writes = [stack.enter_context(_writer(table, grader, opening)) for table in tables]
        rows = chain(opening, rows)
        records = batch.generate_and_score(rows, template, generator) if generator else batch.score(rows)
        stack.callback(records.close)
        progress = stack.enter_context(closing(Progress(data, stream)))
        for record in records:
            for write in writes:
                write(record)
            summary.add(record)
            progress.step(record.line, record.error)
        if summary.rows == summary.errors:
            say_passed_over(summary.passed_over)
            raise InputError(f"{data}: no row could be scored" if summary.rows else f"{data} has no rows")
        if batch.journal and not (summary.errors or summary.check_errors):
            batch.journal.finish()

    prompt_pin = Pin.of_text(str(prompt_file or "--prompt"), template) if generator else None
    manifest = describe_run(grader, data_pin, prompt_pin, summary)
    page = batch_page(summary, grader, manifest)
    for out in outs:
        if out in tables:
            manifest.write_beside(out)
        else:
            pages.write_html(page, out)
    if batch.masked_prompts:
        click.echo(f"{batch.masked_prompts:,} of the prompts were masked before they were sent.", err=True)
    if batch.reused:
        click.echo(f"{batch.reused:,} of the answers came from {journal}; remove it to generate them afresh.", err=True)
    pages.deliver(page, summary.to_dict(), as_json=as_json)
    sys.exit(summary.errors > 0)


def _template(given: str) -> tuple[str, Path | None]:
    if PLACEHOLDER.search(given):
        return given, None
    try:
        template = Path(given).read_text("utf-8-sig")
    except OSError as error:
        raise InputError(f"--prompt has no {{{{variable}}}}, and as a file: {error.strerror}") from None
    except UnicodeError:
        raise InputError(f"{given}: not UTF-8 text; save it as UTF-8") from None
    if not PLACEHOLDER.search(template):
        raise InputError(f"{given} has no {{{{variable}}}}, so every row would get the same prompt")
    return template, Path(given)


def _generator(declarations: Declarations, name: str) -> Provider:
    try:
        return declarations.provider(name)
    except ValueError as error:
        raise InputError(str(error)) from None


@contextmanager
def _writer(path: Path, grader: Grader, opening: Sequence[Row]) -> Iterator[writers.Write]:
    """In a CSV, each text variable of the opening rows gets a column."""
    texts = [name for row in opening for name, value in row.fields.get("vars", {}).items() if isinstance(value, str)]
    with writers.replacing(path) as stream:
        checks = list(grader.names.values())
        yield writers.jsonl_writer(stream) if is_jsonl(path) else writers.csv_writer(stream, checks, texts)
