"""`passmuster check`."""

import codecs
import io
import sys
from pathlib import Path
from typing import Any, BinaryIO

import click

from passmuster import limits
from passmuster.application.scorer import Scorer
from passmuster.authored.documents import read_documents
from passmuster.cli import options
from passmuster.cli.show import print_decision, print_json
from passmuster.errors import InputError
from passmuster.policy.cases import offline_exchange


def _pairs(ctx: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    if not all("=" in pair for pair in given):
        raise click.BadParameter("write it as NAME=VALUE")
    return dict(pair.split("=", 1) for pair in given)


@click.command()
@click.argument("text", required=False)
@options.policy
@options.providers
@click.option("--response", type=click.File("rb"), help="A file with a provider's response, as JSON or SSE.")
@click.option("--request", type=click.File("rb"), help="A file with the provider request.")
@click.option(
    "--input", "input_file", type=click.Path(path_type=Path, allow_dash=True), help="A score request in JSON or YAML."
)
@click.option("--question", help="What the user asked.")
@click.option("--context", multiple=True, help="The text of a retrieved document. Repeatable.")
@click.option("--reference", help="An expected answer.")
@click.option("--var", "vars", multiple=True, callback=_pairs, metavar="NAME=VALUE", help="A variable. Repeatable.")
@click.option("--namespace", help="Apply only the policies that match this namespace, the labels and the model.")
@click.option("--label", "labels", multiple=True, callback=_pairs, metavar="NAME=VALUE", help="A label. Repeatable.")
@click.option("--model", help="The model that answered.")
@click.option("--stage", type=click.Choice(["prompt"]), help="Judge the user's text: TEXT, --question or --request.")
@options.as_json
def command(
    text: str | None,
    policies: tuple[Path, ...],
    providers: Path | None,
    response: BinaryIO | None,
    request: BinaryIO | None,
    input_file: Path | None,
    as_json: bool,
    **fields: Any,
) -> None:
    """Judge one response: TEXT, standard input, --response or --input. Exits with 1 unless it is allowed."""
    scorer = Scorer.from_path(policies, providers=providers)
    given = _read_request(input_file) if input_file else {}
    given |= {name: value for name, value in fields.items() if value}
    if request:
        given["request"] = request.read(limits.REQUEST_BYTES + 1).removeprefix(codecs.BOM_UTF8)
    if response:
        given["response"] = response.read(limits.RESPONSE_BYTES + 1)
    judged = "question" if given.get("stage") == "prompt" else "output"
    if text not in (None, "-"):
        given[judged] = text
    elif text == "-" or not (response or input_file or (judged == "question" and given.keys() & {judged, "request"})):
        given[judged] = _read_answer()

    decision = scorer.rehearse(offline_exchange(given))
    if as_json:
        print_json(decision.to_dict())
    else:
        print_decision(decision)
    sys.exit(decision.verdict != "allow")


def _read_request(file: Path) -> dict[str, Any]:
    match [document.data for document in read_documents(file)]:
        case [dict(fields)]:
            return fields
    raise InputError(f"{file} must hold one object, with the fields of a score request")


def _read_answer() -> str:
    if sys.stdin.isatty():
        raise click.UsageError("give the answer as TEXT, on standard input, or with --response or --input")
    try:
        return io.TextIOWrapper(sys.stdin.buffer, "utf-8-sig").read(limits.RESPONSE_BYTES + 2).removesuffix("\n")
    except UnicodeDecodeError:
        raise InputError("standard input is not UTF-8 text") from None
