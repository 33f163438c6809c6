"""Turns a checkpoint, on disk or on the hub, into a folder that a scorer can load."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from passmuster.errors import InputError
from passmuster.inference.onnx.checkpoint import SMALL_FILES, WEIGHTS, Checkpoint
from passmuster.inference.onnx.convert import convert
from passmuster.inference.onnx.manifest import GRAPH, MANIFEST, TOKENIZER


def export_folder(checkpoint: Path, out: Path) -> None:
    with _staging(out) as staging:
        _write(Checkpoint.open(checkpoint), checkpoint.resolve().name, staging, out)


def export_hub(repository: str, revision: str, out: Path, adapter: Path | None = None) -> None:
    from huggingface_hub import snapshot_download

    with _staging(out) as staging:
        snapshot_download(repository, revision=revision, local_dir=staging, allow_patterns=list(SMALL_FILES))
        checkpoint, source = Checkpoint.open(staging, adapter), f"{repository}@{revision}"
        checkpoint.manifest(source)  # What cannot be converted should cost no long download.
        snapshot_download(repository, revision=revision, local_dir=staging, allow_patterns=WEIGHTS)
        _write(checkpoint, source, staging, out)


@contextmanager
def _staging(out: Path) -> Iterator[Path]:
    """The same folder on every try, so that one that is killed leaves nothing behind after the next."""
    staging = out.with_name(f".{out.name}.partial")
    shutil.rmtree(staging, ignore_errors=True)
    staging.mkdir(parents=True)
    try:
        yield staging
    finally:
        shutil.rmtree(staging)


def _write(checkpoint: Checkpoint, source: str, staging: Path, out: Path) -> None:
    """`out` appears whole or not at all."""
    converted = staging / "converted"
    converted.mkdir()
    try:
        (converted / MANIFEST).write_text(checkpoint.manifest(source).model_dump_json(indent=2) + "\n")
        (converted / TOKENIZER).write_bytes(checkpoint.tokenizer())
        (converted / GRAPH).write_bytes(convert(checkpoint).SerializeToString())
    except KeyError as missing:
        raise InputError(f"the checkpoint has no {missing}, which its architecture needs") from None
    converted.rename(out)
