"""Which models exist, where they are kept, and how they get there."""

import os
import sys
import threading
import zlib
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from passmuster.errors import InputError
from passmuster.inference.onnx.manifest import GRAPH, TOKENIZER

if TYPE_CHECKING:
    from passmuster.inference.onnx.encoder import Encoder

# Part of each folder's name. Raise it with any change to the converted graphs.
FORMAT = 2


class ModelUnavailable(InputError):
    """A model can be neither read nor fetched. The message says how to get it."""


@dataclass(frozen=True)
class HubModel:
    repository: str
    revision: str
    """Pinned, because the detectors' weights are fitted to these very models."""
    download_mb: int
    adapter: Path | None = None
    """Changes to its weights, which are merged when it is converted."""


MODELS = {
    "embedding": HubModel(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", "e8f8c211226b894fcb81acc59f3b34ba3efd5f42", 480
    ),
    "relevance": HubModel("cross-encoder/ms-marco-MiniLM-L6-v2", "233902d25c440f23af6f7d6e94d2946bac0bee0a", 91),
    "entailment": HubModel(
        "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
        "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
        380,
        Path(__file__).with_name("entailment.safetensors"),
    ),
    "moderation": HubModel(
        "MoritzLaurer/deberta-v3-base-zeroshot-v2.0", "8e7e5af5983a0ddb1a5b45a38b129ab69e2258e8", 380
    ),
    "multilingual-entailment": HubModel(
        "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7", "b5113eb38ab63efdd7f280f8c144ea8b13f978ce", 575
    ),
}

_loaded: dict[str, "Encoder"] = {}
_loading = {name: threading.Lock() for name in MODELS}


def root() -> Path:
    if chosen := os.environ.get("PASSMUSTER_MODELS_DIR"):
        return Path(chosen).expanduser()
    return Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache").expanduser() / "passmuster" / "models"


def folder(name: str) -> Path:
    """Where a model is kept. The folder appears whole or not at all."""
    model = MODELS[name]
    tuning = f"-{zlib.crc32(model.adapter.read_bytes()):08x}" if model.adapter else ""
    return root() / f"{name}-{model.revision[:8]}{tuning}-v{FORMAT}"


def hub_folder(repository: str, revision: str) -> Path:
    """The same for a declared model."""
    return root() / f"{repository.replace('/', '--')}--{revision}-v{FORMAT}"


def load(name: str) -> "Encoder":
    """The model, ready to run. It is fetched if need be, and loaded once in a process."""
    with _loading[name]:
        if name not in _loaded:
            _loaded[name] = open_encoder(name, pull(name))
        return _loaded[name]


def open_encoder(name: str, path: Path, separators: int = 1) -> "Encoder":
    require_runtime(name)
    from passmuster.inference.onnx.encoder import Encoder

    try:
        return Encoder(path / GRAPH, path / TOKENIZER, separators)
    except Exception as error:  # ONNX Runtime's errors share no narrower base.
        raise ModelUnavailable(
            f"the model {name!r} in {path} cannot be read ({error}). "
            f"Delete that folder, and fetch or export the model again."
        ) from error


def require_runtime(name: str) -> None:
    if not find_spec("onnxruntime"):
        raise ModelUnavailable(
            f"the model {name!r} is needed, and the slim image runs no local model. Use the image whose tag has no "
            "`-slim`; in the chart, set image.models=true."
        )


def pull(name: str) -> Path:
    model = MODELS[name]
    return fetch(name, model.repository, model.revision, folder(name), model.adapter)


def fetch(name: str, repository: str, revision: str, path: Path, adapter: Path | None = None) -> Path:
    """Download and convert a model unless it is there already, in which case nothing is written."""
    require_runtime(name)
    try:
        if not path.is_dir():
            from filelock import FileLock

            from passmuster.inference.onnx.export import export_hub

            path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(path.with_name(f".{path.name}.lock")):
                if not path.is_dir():
                    print(f"Fetching {repository} into {path}", file=sys.stderr)
                    export_hub(repository, revision, path, adapter)
    except InputError as error:
        raise ModelUnavailable(f"the model {name!r} ({repository}) cannot be used: {error}") from error
    except Exception as error:  # The disk, the hub's client and the checkpoint's parser each have their own.
        cause = str(error).strip().partition("\n")[0]
        command = f"passmuster models pull {name}" + ("" if path.name.startswith(f"{name}-") else " --providers FILE")
        raise ModelUnavailable(
            f"the model {name!r} ({repository}) is not in {path.parent} and could not be fetched "
            f"({cause}). Run `{command}` on a machine that reaches huggingface.co, "
            "and set PASSMUSTER_MODELS_DIR to a copy of the folder that it fills."
        ) from error
    return path
