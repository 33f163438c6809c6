"""`passmuster models`: fetch, list and export models."""

from pathlib import Path

import click

from passmuster.authored.strict import suggest
from passmuster.cli import options
from passmuster.errors import InputError
from passmuster.inference.onnx import store
from passmuster.inference.onnx.manifest import MANIFEST
from passmuster.outside.declarations import Declarations, Model


@click.group()
def command() -> None:
    """Fetch, list and export models.

    Those from the hub are kept in PASSMUSTER_MODELS_DIR, by default ~/.cache/passmuster/models.
    """


@command.command()
@click.argument("names", nargs=-1)
@options.providers
def pull(names: tuple[str, ...], providers: Path | None) -> None:
    """Fetch the named models, or all, and print the folder of each.

    With --providers, that includes the declared models that are on the hub.
    """
    from passmuster.inference.declared import folder_of

    declared = {name: model for name, model in Declarations.from_path(providers).models.items() if model.hub}
    known = dict.fromkeys([*store.MODELS, *declared])
    for name in names:
        if name not in known:
            raise click.UsageError(f"no model on the hub is named {name!r}; {suggest(name, known)}")
    for name in names or known:
        if name in store.MODELS:
            click.echo(store.pull(name))
        if name in declared:
            click.echo(folder_of(name, declared[name]))


@command.command("list")
@options.providers
def list_models(providers: Path | None) -> None:
    """Show each model, its source and whether it is here."""
    rows = [("NAME", "STATE", "DOWNLOAD", "SOURCE")]
    for name, default in store.MODELS.items():
        source = f"{default.repository}@{default.revision[:8]}"
        rows.append((name, _state(store.folder(name).is_dir()), f"{default.download_mb} MB", source))
    rows += [_declared_row(name, model) for name, model in Declarations.from_path(providers).models.items()]
    width = max(12, *(len(row[0]) + 2 for row in rows))
    for name, state, size, source in rows:
        click.echo(f"{name:<{width}}{state:<9}{size:<10}{source}")


def _declared_row(name: str, model: Model) -> tuple[str, str, str, str]:
    if model.hub and model.revision:
        return name, _state(store.hub_folder(model.hub, model.revision).is_dir()), "-", model.identity(name)
    if model.folder:
        return name, _state(Path(model.folder, MANIFEST).is_file()), "-", model.folder
    return name, "remote", "-", model.endpoint or ""


def _state(present: bool) -> str:
    return "ready" if present else "missing"


@command.command()
@click.argument("checkpoint")
@click.argument("out", type=click.Path(path_type=Path))
@click.option("--revision", help="The commit, for a checkpoint on the hub.  [default: main]")
def export(checkpoint: str, out: Path, revision: str | None) -> None:
    """Turn a checkpoint into the new folder OUT, which can be declared as a model.

    CHECKPOINT is a folder that transformers or sentence-transformers saved, or a name on the hub.
    """
    store.require_runtime(checkpoint)
    from passmuster.inference.onnx.export import export_folder, export_hub

    if out.exists():
        raise InputError(f"{out} exists; name a new folder")
    local = Path(checkpoint).is_dir()
    if local and revision:
        raise click.UsageError(f"{checkpoint} is a folder, so it has no --revision")
    try:
        if local:
            export_folder(Path(checkpoint), out)
        else:
            export_hub(checkpoint, revision or "main", out)
    except Exception as error:  # The disk, the hub's client and the checkpoint's parser each have their own.
        where = "" if local or isinstance(error, InputError) else "it is no folder, and the hub did not give it: "
        raise InputError(f"{checkpoint} cannot be exported: {where}{str(error).strip().splitlines()[0]}") from error
    click.echo((out / MANIFEST).read_text(), nl=False)
