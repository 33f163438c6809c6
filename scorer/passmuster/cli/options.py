"""Options that several commands share."""

import codecs
from pathlib import Path

import click

DEFAULT_POLICY = "policy-config.yaml"
FILE = click.Path(path_type=Path, dir_okay=False)

policy = click.option(
    "-p",
    "--policy",
    "policies",
    type=click.Path(path_type=Path, allow_dash=True),
    multiple=True,
    default=[DEFAULT_POLICY],
    help="A policy file or a folder of them. Repeatable.",
)
providers = click.option(
    "--providers",
    type=FILE,
    help="The file that declares model providers and review sinks.",
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def _paths_or_default(ctx: click.Context, argument: click.Parameter, given: tuple[Path, ...]) -> tuple[Path, ...]:
    return given or (Path(DEFAULT_POLICY) if Path(DEFAULT_POLICY).exists() else Path(),)


paths = click.argument(
    "paths",
    nargs=-1,
    type=click.Path(path_type=Path, allow_dash=True),
    envvar="PASSMUSTER_POLICY",
    callback=_paths_or_default,
)


def _known_encoding(ctx: click.Context, option: click.Parameter, name: str) -> str:
    try:
        "".encode(name)
    except LookupError:
        raise click.BadParameter(f"{name!r} is not an encoding; try cp1252 or utf-16") from None
    return "utf-8-sig" if codecs.lookup(name).name == "utf-8" else name


def _html_file(ctx: click.Context, option: click.Parameter, path: Path | None) -> Path | None:
    if path and path.suffix.lower() != ".html":
        raise click.BadParameter("the name must end in .html")
    return path


encoding = click.option(
    "--encoding", default="utf-8", callback=_known_encoding, help="Of CSV and JSONL input, such as cp1252 or utf-16."
)
report = click.option("--report", type=FILE, callback=_html_file, help="Also write an HTML report here.")
concurrency = click.option(
    "--concurrency", type=click.IntRange(1, 256), default=8, help="How many rows may wait for models at once."
)
timeout = click.option(
    "--timeout", type=click.FloatRange(0, 86_400, min_open=True), default=60, help="Seconds for a row's model checks."
)
