"""`passmuster explain`."""

import codecs
import gzip
import io
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import click

from passmuster.authored.documents import dump_yaml
from passmuster.cli import options
from passmuster.cli.explanation import exceptions_for, explanation
from passmuster.cli.show import plain, print_json
from passmuster.errors import InputError
from passmuster.telemetry.decision_records import DecisionRecord, DropRecord, Record, records_in

Logs = Mapping[str, Callable[[], Iterable[str]]]
"""How to read each log, by what to call it."""


@click.command()
@click.argument("id")
@click.option(
    "-f",
    "--file",
    "files",
    type=click.Path(path_type=Path, dir_okay=False, allow_dash=True, exists=True),
    multiple=True,
    help="Search this saved log, or - for standard input, in place of the cluster. Repeatable.",
)
@click.option("-n", "--namespace", metavar="NS", default="passmuster", help="Where passmuster is installed.")
@click.option("--context", help="The kubeconfig context to use.")
@click.option("--exception", "only_exceptions", is_flag=True, help="Print only the exceptions that would waive it.")
@options.as_json
def command(
    id: str, files: tuple[Path, ...], namespace: str, context: str | None, only_exceptions: bool, as_json: bool
) -> None:
    """Say why a response was withheld, from the scorers' decision logs.

    ID is the decision's id, which the client finds in the error or in the header x-passmuster-decision.
    The exit code is 1 when no log holds it.
    """
    if not (id := id.strip()):
        raise click.UsageError("the ID is empty")
    logs = {str(file): partial(_lines_of, file) for file in files} or _pod_logs(namespace, context)
    records = _search(logs, id)
    found = [(record, where) for record, where in records if isinstance(record, DecisionRecord)]
    if not found:
        dropped = sum(record.count for record, _ in records if isinstance(record, DropRecord))
        click.echo(_not_found(id, len(logs), dropped), err=True)
        sys.exit(1)
    # A caller that chooses its own ids may have used one twice.
    found.sort(key=lambda one: one[0].time)
    if as_json:
        print_json([one.model_dump(exclude_none=True) | {"exceptions": exceptions_for(one)} for one, _ in found])
    elif not only_exceptions:
        click.echo("\n\n".join(explanation(record, where) for record, where in found))
    elif exceptions := exceptions_for(found[-1][0]):
        click.echo(dump_yaml(exceptions), nl=False)
    else:
        raise InputError("no single assertion withheld or masked that response, so there is nothing to waive")


def _search(logs: Logs, id: str) -> list[tuple[Record, str]]:
    """One log that cannot be read must not hide what the others hold."""
    problems: list[str] = []

    def search_one(name: str) -> list[tuple[Record, str]]:
        try:
            return [(record, name) for record in records_in(logs[name](), id)]
        except InputError as error:
            problems.append(f"cannot read {name}: {error}")
            return []

    with ThreadPoolExecutor(8) as threads:
        records = [record for some in threads.map(search_one, logs) for record in some]
    if problems and not any(isinstance(record, DecisionRecord) for record, _ in records):
        others = ["the other logs do not hold the decision"] if len(problems) < len(logs) else []
        raise InputError("\n".join([*map(plain, problems[:5]), *others]))
    return records


def _lines_of(file: Path) -> Iterator[str]:
    opener = gzip.open if file.suffix.lower() == ".gz" else open
    try:
        with io.BufferedReader(sys.stdin.buffer if str(file) == "-" else opener(file, "rb")) as stream:  # type: ignore
            # PowerShell's `>` writes UTF-16.
            wide = stream.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
            yield from io.TextIOWrapper(stream, "utf-16" if wide else "utf-8", errors="replace")
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(str(error)) from None


def _pod_logs(namespace: str, context: str | None) -> Logs:
    from passmuster.cluster.api import Api, ApiError
    from passmuster.cluster.pod_logs import PodLog, scorer_logs

    def reason(error: ApiError) -> InputError:
        needs = f"; it takes the right to list pods and to get pods/log in {namespace}" if error.status == 403 else ""
        return InputError(f"{error}{needs}")

    def lines(log: PodLog) -> Iterator[str]:
        try:
            yield from log.lines(api)
        except ApiError as error:
            raise reason(error) from None

    api = Api(context, timeout=30, like_kubectl=True)
    try:
        logs = scorer_logs(api, namespace)
    except ApiError as error:
        raise reason(error) from None
    if not logs:
        raise InputError(f"no scorer runs in {namespace}; give -n the namespace where passmuster is installed")
    return {str(log): partial(lines, log) for log in logs}


def _not_found(id: str, logs: int, dropped: int) -> str:
    lines = [
        f"The decision {plain(id[:200])} is not in the {'log' if logs == 1 else f'{logs} logs'} searched.",
        "A clean allow is never logged, and a pod's log goes when it is rotated or the pod is deleted.",
        "If you keep logs elsewhere, save the lines that hold the id and pass them with --file.",
    ]
    if dropped:
        lines.insert(1, f"It may be among the {dropped:,} that were dropped, over the limit of --decision-log-rate.")
    return "\n".join(lines)
