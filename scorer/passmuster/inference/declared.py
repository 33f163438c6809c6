"""Opens a model that the administrator has declared: from the hub, a folder or an inference server."""

import threading
from pathlib import Path

from cachetools import cached

from passmuster.authored.documents import read_model
from passmuster.errors import InputError
from passmuster.inference.interfaces import Classifier, Embedder
from passmuster.inference.languages import Languages
from passmuster.inference.onnx import store
from passmuster.inference.onnx.manifest import MANIFEST, ModelManifest
from passmuster.inference.onnx.tasks import LocalClassifier, LocalEmbedder
from passmuster.inference.remote import RemoteModel
from passmuster.outside.declarations import ANY_LANGUAGE, Model


def embedder(name: str, declared: Model) -> Embedder:
    """Raises ValueError if the model cannot be had, or is of the other kind."""
    model = _open(name, declared)
    if isinstance(model, LocalClassifier) or declared.labels:
        raise ValueError(f"the model {name!r} is a classifier, and this type needs an embedding model")
    return model


def classifier(name: str, declared: Model) -> Classifier:
    """Raises ValueError if the model cannot be had, or is of the other kind."""
    model = _open(name, declared)
    if isinstance(model, LocalEmbedder):
        raise ValueError(f"the model {name!r} is an embedding model, and this type needs a classifier")
    if not model.labels:
        raise ValueError(f"this type needs a classifier, so the declaration of {name!r} must list its `labels`")
    return model


def is_classifier(name: str, declared: Model) -> bool:
    return bool(getattr(_open(name, declared), "labels", ()))


def folder_of(name: str, declared: Model) -> Path | None:
    """Where a local model is, once it has been fetched."""
    if declared.hub and declared.revision:
        return store.fetch(name, declared.hub, declared.revision, store.hub_folder(declared.hub, declared.revision))
    return Path(declared.folder) if declared.folder else None


@cached({}, condition=threading.Condition())
def _open(name: str, declared: Model) -> LocalEmbedder | LocalClassifier | RemoteModel:
    """Once in a process, however many policies name it."""
    languages: Languages = None if ANY_LANGUAGE in declared.languages else frozenset(declared.languages)
    try:
        if (folder := folder_of(name, declared)) is None:
            return RemoteModel(name, declared, languages)
        if not (folder / MANIFEST).is_file():
            raise ValueError(
                f"the model {name!r} is not in {folder}, which has no {MANIFEST}; "
                "`passmuster models export` turns a checkpoint into such a folder"
            )
        manifest = read_model(ModelManifest, folder / MANIFEST)
        encoder = store.open_encoder(name, folder, manifest.separators)
    except InputError as error:
        raise ValueError(str(error)) from error
    if declared.labels and len(declared.labels) != len(manifest.labels):
        raise ValueError(
            f"the model {name!r} has {len(manifest.labels)} labels, but {len(declared.labels)} are declared"
        )
    if not manifest.labels:
        return LocalEmbedder(encoder, languages, manifest.max_tokens - 2, manifest.pooling == "first")
    window = manifest.max_tokens - 2 - manifest.separators
    labels, activation = declared.labels or manifest.labels, declared.activation or manifest.activation
    return LocalClassifier(encoder, languages, window, labels, activation)
