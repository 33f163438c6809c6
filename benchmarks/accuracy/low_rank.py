"""Tunes a DeBERTa-v3 classifier by low-rank changes to its weights (LoRA; Hu et al., 2021). It needs torch.

The forward pass is that of `passmuster.inference.onnx.convert`.
"""

import math
import random
from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch.nn import functional
from tqdm import tqdm

from passmuster.inference.onnx.checkpoint import Checkpoint
from passmuster.inference.onnx.convert import distance_embeddings
from passmuster.inference.onnx.graph import Graph

RANK, FIRST_LAYER = 8, 4
BATCH = 16
KIND_RATE, FIRST_SLOPE = 0.02, 0.4


class Labelled(NamedTuple):
    tokens: Sequence[int]
    unsupported: bool
    kind: int


class Adapted:
    def __init__(self, checkpoint: Checkpoint) -> None:
        self._config, tensors = checkpoint.config, checkpoint.tensors()
        self._reach = self._config["max_position_embeddings"]
        distances = distance_embeddings(Graph(tensors, self._config["layer_norm_eps"]), self._reach)
        self._distances = torch.tensor(distances).float()
        self._weights = {name: torch.tensor(tensor).float() for name, tensor in tensors.items()}
        torch.manual_seed(0)
        self.changes: dict[str, Any] = {}
        """A weight's change is its `up` times its `down`."""
        for name, weight in self._weights.items():
            if name.startswith("encoder.layer.") and weight.ndim == 2 and int(name.split(".")[2]) >= FIRST_LAYER:
                outputs, inputs = weight.shape
                self.changes[f"{name}.up"] = torch.zeros(outputs, RANK, requires_grad=True)
                self.changes[f"{name}.down"] = (torch.randn(RANK, inputs) / inputs**0.5).requires_grad_()

    def unproven(self, batch: Sequence[Sequence[int]]) -> Any:
        """The log odds against the first label, for each sequence."""
        ids = torch.nn.utils.rnn.pad_sequence(list(map(torch.tensor, batch)), batch_first=True)
        padding = torch.where(ids == 0, -1e4, 0.0)[:, None, None]
        states = self._norm("embeddings.LayerNorm", self._weights["embeddings.word_embeddings.weight"][ids])
        for layer in (f"encoder.layer.{index}" for index in range(self._config["num_hidden_layers"])):
            attended = self._attention(f"{layer}.attention.self", states, padding)
            attended = self._linear(f"{layer}.attention.output.dense", attended)
            states = self._norm(f"{layer}.attention.output.LayerNorm", states + attended)
            wide = functional.gelu(self._linear(f"{layer}.intermediate.dense", states))
            states = self._norm(f"{layer}.output.LayerNorm", states + self._linear(f"{layer}.output.dense", wide))
        logits = self._linear("classifier", functional.gelu(self._linear("pooler.dense", states[:, 0])))
        return logits[:, 1:].logsumexp(1) - logits[:, 0]

    def _attention(self, name: str, states: Any, padding: Any) -> Any:
        length = states.shape[1]
        near = self._distances[None, self._reach - length : self._reach + length + 1]

        def by_head(part: str, rows: Any) -> Any:
            projected = self._linear(f"{name}.{part}_proj", rows)
            return projected.unflatten(2, (self._config["num_attention_heads"], -1)).transpose(1, 2)

        def against_distance(content: Any, table: Any) -> Any:
            scores = (content @ table[:, :, :-1].mT).flatten(2)[..., length:]
            return scores.unflatten(2, (length, -1))[..., :length]

        query, key, value = (by_head(part, states) for part in ("query", "key", "value"))
        scores = query @ key.mT + against_distance(query, by_head("key", near.flip(1)))
        scores = scores + against_distance(key, by_head("query", near)).mT
        return ((scores / math.sqrt(3 * key.shape[-1]) + padding).softmax(-1) @ value).transpose(1, 2).flatten(2)

    def _linear(self, name: str, rows: Any) -> Any:
        found = functional.linear(rows, self._weights[f"{name}.weight"], self._weights[f"{name}.bias"])
        if (up := self.changes.get(f"{name}.weight.up")) is None:
            return found
        return found + rows @ self.changes[f"{name}.weight.down"].T @ up.T

    def _norm(self, name: str, rows: Any) -> Any:
        weight, bias = self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
        return functional.layer_norm(rows, weight.shape, weight, bias, self._config["layer_norm_eps"])


def tune(model: Adapted, examples: Sequence[Labelled], epochs: int, rate: float) -> None:
    """Each kind of example gets a bias and a slope, so a set that is mostly bad, or noisy, does not bend the others."""
    biases, slopes = (torch.zeros(max(one.kind for one in examples) + 1, requires_grad=True) for _ in range(2))
    groups = [{"params": model.changes.values(), "lr": rate}, {"params": [biases, slopes], "lr": KIND_RATE}]
    optimiser = torch.optim.AdamW(groups)
    chance = random.Random(0)
    batches = [batch for _ in range(epochs) for batch in batches_of(examples, chance)]
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: min((step + 1) / 30, 1 - step / len(batches)))
    for batch in tqdm(batches, disable=None):
        tokens, labels, kinds = map(list, zip(*batch, strict=True))
        logits = model.unproven(tokens) * FIRST_SLOPE * slopes[kinds].exp() + biases[kinds]
        functional.binary_cross_entropy_with_logits(logits, torch.tensor(labels).float()).backward()
        torch.nn.utils.clip_grad_norm_(model.changes.values(), 1)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()


def batches_of(examples: Sequence[Labelled], chance: random.Random) -> list[Sequence[Labelled]]:
    """Of about equal lengths, which spares padding."""
    ordered = sorted(examples, key=lambda one: len(one.tokens) + chance.uniform(0, 8))
    batches = [ordered[start : start + BATCH] for start in range(0, len(ordered), BATCH)]
    return chance.sample(batches, len(batches))
