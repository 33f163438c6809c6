"""Reads a Hugging Face checkpoint of any supported architecture as if it were BERT's."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from numpy.typing import NDArray

from passmuster.errors import InputError
from passmuster.inference.onnx.manifest import ModelManifest

WEIGHTS = "model.safetensors"
SMALL_FILES = (
    *("config.json", "tokenizer.json", "tokenizer_config.json", "vocab.txt"),
    *("1_Pooling/config.json", "modules.json", "sentence_bert_config.json"),  # Of a sentence-transformers model.
)

_ROBERTA = ("roberta", "xlm-roberta", "camembert")
_ARCHITECTURES = ("bert", "distilbert", *_ROBERTA, "deberta-v2")
_LONGEST = 512
_PREFIX = re.compile(r"^(?:bert|distilbert|roberta|deberta)\.")
_BERT_NAMES = {
    ".gamma": ".weight",
    ".beta": ".bias",
    "transformer.layer": "encoder.layer",
    "q_lin": "self.query",
    "k_lin": "self.key",
    "v_lin": "self.value",
    "out_lin": "output.dense",
    "sa_layer_norm": "attention.output.LayerNorm",
    "ffn.lin1": "intermediate.dense",
    "ffn.lin2": "output.dense",
    "output_layer_norm": "output.LayerNorm",
    "pre_classifier": "pooler.dense",
    "classifier.dense": "pooler.dense",
    "classifier.out_proj": "classifier",
}
_BERT_SETTINGS = {"n_heads": "num_attention_heads", "n_layers": "num_hidden_layers", "activation": "hidden_act"}
# The converter builds one variant of each architecture. A checkpoint of another would run, and be wrong.
_BUILT = {"hidden_act": "gelu", "position_embedding_type": "absolute"}
_BUILT_DEBERTA = {
    "share_att_key": True,
    "position_biased_input": False,
    "relative_attention": True,
    "conv_kernel_size": 0,
    "type_vocab_size": 0,
    "pooler_hidden_act": "gelu",
}
# What transformers assumes where the file is silent, if that is not what is built.
_DEBERTA_DEFAULTS = {"share_att_key": False, "position_biased_input": True, "relative_attention": False}
_POOLINGS: dict[str, Literal["mean", "first"]] = {
    "mean": "mean",
    "mean_tokens": "mean",
    "cls": "first",
    "cls_token": "first",
}


@dataclass(frozen=True)
class Checkpoint:
    folder: Path
    config: dict[str, Any]
    adapter: Path | None
    """Low-rank changes to its weights: NAME.up times NAME.down is added to the tensor NAME."""

    @classmethod
    def open(cls, folder: Path, adapter: Path | None = None) -> "Checkpoint":
        """Raises InputError for one that cannot be converted."""
        _require(folder / "config.json")
        config = {_BERT_SETTINGS.get(key, key): value for key, value in _json(folder / "config.json").items()}
        advice = "Serve it from an inference server, and declare its `endpoint`"
        if (kind := config.get("model_type")) not in _ARCHITECTURES:
            raise InputError(f"the architecture {kind!r} is not one of {', '.join(_ARCHITECTURES)}. {advice}")
        config = _DEBERTA_DEFAULTS | config if kind == "deberta-v2" else config
        for key, built in (_BUILT | (_BUILT_DEBERTA if kind == "deberta-v2" else {})).items():
            if config.get(key, built) != built:
                raise InputError(f"a model with {key} {config[key]!r} cannot be converted. {advice}")
        return cls(folder, config, adapter)

    @property
    def first_position(self) -> int:
        return int(self.config.get("pad_token_id", 1)) + 1 if self.config["model_type"] in _ROBERTA else 0

    def tensors(self) -> dict[str, NDArray[Any]]:
        import ml_dtypes  # noqa: F401  # Teaches numpy the bfloat16 that many checkpoints are saved in.
        from safetensors.numpy import load_file

        stored = load_file(_require(self.folder / WEIGHTS))
        # RoBERTa's classifier has a dense layer of its own, which takes the place of the pooler's.
        own_pooler = "classifier.dense.weight" in stored
        tensors = {_bert_name(name): tensor for name, tensor in stored.items() if not (own_pooler and "pooler" in name)}
        changes = load_file(self.adapter) if self.adapter else {}
        for name in {key.rpartition(".")[0] for key in changes}:
            tensors[name] = tensors[name] + changes[f"{name}.up"].astype("float32") @ changes[f"{name}.down"]
        return tensors

    def tokenizer(self) -> bytes:
        if (file := self.folder / "tokenizer.json").is_file():
            return file.read_bytes()
        if not (file := self.folder / "vocab.txt").is_file():
            raise InputError("the checkpoint has neither tokenizer.json nor vocab.txt; save its tokenizer beside it")
        pieces = file.read_bytes().decode("utf-8-sig").replace("\r\n", "\n").removesuffix("\n").split("\n")
        return json.dumps(_word_piece(pieces, _json(self.folder / "tokenizer_config.json"))).encode()

    def manifest(self, source: str) -> ModelManifest:
        config = self.config
        trained_on = _json(self.folder / "sentence_bert_config.json").get("max_seq_length") or _LONGEST
        shared: dict[str, Any] = {
            "source": source,
            "max_tokens": min(config["max_position_embeddings"] - self.first_position, trained_on, _LONGEST),
            "separators": 2 if config["model_type"] in _ROBERTA else 1,
        }
        (architecture, *_) = config.get("architectures") or ["Model"]
        if architecture.endswith("ForSequenceClassification"):
            # transformers leaves the labels out of the file when they are its default two.
            names = config.get("id2label") or {0: "LABEL_0", 1: "LABEL_1"}
            labels = tuple(names[index] for index in sorted(names, key=int))
            independent = len(labels) == 1 or config.get("problem_type") == "multi_label_classification"
            return ModelManifest(labels=labels, activation="sigmoid" if independent else "softmax", **shared)
        if not architecture.endswith(("Model", "ForMaskedLM")):
            raise InputError(f"a {architecture} is neither a text classifier nor an embedding model")
        return ModelManifest(pooling=self._pooling(), **shared)

    def _pooling(self) -> Literal["mean", "first"]:
        """sentence-transformers saves a flag for each mode, or else the mode's name."""
        settings = _json(self.folder / "1_Pooling/config.json")
        flagged = [key.removeprefix("pooling_mode_") for key, on in settings.items() if on is True and "mode" in key]
        named = settings.get("pooling_mode") or flagged or "mean"
        mode = named if isinstance(named, str) else "+".join(named)
        modules = [module["type"].rpartition(".")[2] for module in _json(self.folder / "modules.json")]
        if mode not in _POOLINGS or "Dense" in modules:
            raise InputError("only an embedding that is the mean of the tokens, or the first token, can be converted")
        return _POOLINGS[mode]


def _require(file: Path) -> Path:
    if not file.is_file():
        raise InputError(f"the checkpoint has no {file.name}; `save_pretrained` in transformers writes one")
    return file


def _json(file: Path) -> Any:
    try:
        return json.loads(file.read_bytes()) if file.is_file() else {}
    except ValueError:
        raise InputError(f"{file} is not valid JSON") from None


def _bert_name(name: str) -> str:
    name = _PREFIX.sub("", name)
    for own, berts in _BERT_NAMES.items():
        name = name.replace(own, berts)
    return name


def _word_piece(pieces: list[str], settings: dict[str, Any]) -> dict[str, Any]:
    """The tokenizer file for a BERT vocabulary."""
    vocabulary = {piece: index for index, piece in enumerate(pieces)}
    return {
        "version": "1.0",
        "added_tokens": [],
        "normalizer": {
            "type": "BertNormalizer",
            "clean_text": True,
            "handle_chinese_chars": settings.get("tokenize_chinese_chars", True),
            "strip_accents": settings.get("strip_accents"),
            "lowercase": settings.get("do_lower_case", True),
        },
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": {
            "type": "BertProcessing",
            "cls": ["[CLS]", vocabulary["[CLS]"]],
            "sep": ["[SEP]", vocabulary["[SEP]"]],
        },
        "model": {
            "type": "WordPiece",
            "unk_token": "[UNK]",
            "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100,
            "vocab": vocabulary,
        },
    }
