"""`passmuster playground`."""

import os
from contextlib import suppress
from pathlib import Path

import click

from passmuster.cli import options
from passmuster.workbench.playground.actions import Playground
from passmuster.workbench.playground.server import PlaygroundServer


@click.command()
@click.option(
    "-p",
    "--policy",
    type=options.FILE,
    default=options.DEFAULT_POLICY,
    help="The policy file to open, or to create on saving.",
)
@click.option("--name", help="The policy to open, when the file holds several; or the name of a new one.")
@click.option(
    "--with",
    "further",
    type=click.Path(path_type=Path),
    multiple=True,
    help="A file or folder with templates, exceptions or namespaces that do not lie beside the policy. Repeatable.",
)
@options.providers
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="The port on 127.0.0.1; 0 takes a free one.")
@options.encoding
def command(
    policy: Path, name: str | None, further: tuple[Path, ...], providers: Path | None, port: int, encoding: str
) -> None:
    """Try assertions on a local page. Prints its link, and serves until interrupted."""
    drafts = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache").expanduser() / "passmuster" / "drafts"
    with PlaygroundServer(Playground(policy, name, providers, encoding, further, drafts), port) as server:
        click.echo("Open this link, and keep it to yourself. Ctrl-C stops the playground.", err=True)
        click.echo(server.url)
        with suppress(KeyboardInterrupt):
            server.serve_forever()
