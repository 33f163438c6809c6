"""Turns a checkpoint of the BERT family or DeBERTa-v3 into an ONNX model, so that nobody has to install torch.

A model takes `ids` and `segments`. It gives `states` and `inner`, each a vector for each token, and a
classifier also gives `logits`. Any other model stops after a quarter of its layers if `glance` is true,
and goes on from the states that it then gave, which are passed as `glanced`, if `resume` is true.

Sequences are never batched or padded: activations are quantised over the whole input,
so a text's score would depend on its neighbours in the batch.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
import onnx
from numpy.typing import NDArray

from passmuster.inference.onnx.checkpoint import Checkpoint
from passmuster.inference.onnx.graph import Graph

Attention = Callable[[str, str], str]


def convert(checkpoint: Checkpoint) -> onnx.ModelProto:
    config, tensors = checkpoint.config, checkpoint.tensors()
    graph = Graph(tensors, config.get("layer_norm_eps", 1e-12))
    heads = config["num_attention_heads"]
    length = graph.op("Shape", "ids", start=1)
    states = graph.lookup("embeddings.word_embeddings", "ids")
    attention: Attention
    if config["model_type"] != "deberta-v2":
        table = graph.tensor("embeddings.position_embeddings.weight")[checkpoint.first_position :]
        if config["model_type"] != "distilbert":
            kinds = graph.tensor("embeddings.token_type_embeddings.weight")
            # RoBERTa has one kind of token, and marks a pair by its separators alone.
            both = kinds[[0, 0]] if checkpoint.first_position or len(kinds) == 1 else kinds
            states = graph.op("Add", states, graph.op("Gather", both, "segments"))
        states = graph.op("Add", states, graph.op("Slice", table, [0], length))
        attention = partial(_bert_attention, graph, heads)
        pooling = "Relu" if config["model_type"] == "distilbert" else "Tanh"
    else:
        reach = config["max_position_embeddings"]
        attention, pooling = partial(_deberta_attention, graph, heads, reach, length), "Gelu"

    states = graph.norm("embeddings.LayerNorm", states)
    depth = config["num_hidden_layers"]

    def through(first: int, end: int, states: str) -> str:
        for index in range(first, end):
            states = _layer(graph, f"encoder.layer.{index}", states, attention)
        return states

    def start() -> list[str]:
        return [through(0, depth // 4, states)]

    def rest() -> list[str]:
        inner = through(depth // 4, depth * 3 // 4, early)
        return [through(depth * 3 // 4, depth, inner), inner]

    if classifies := "classifier.weight" in tensors:
        (early,) = start()
        states, inner = rest()
    else:
        glanced = graph.optional("glanced", np.zeros((1, 1, 1), np.float32))
        (early,) = graph.unless("resume", [glanced], start)
        states, inner = graph.unless("glance", [early, early], rest)
    outputs = {"states": states, "inner": inner}
    if classifies:
        first = graph.op("Gather", states, 0, axis=1)
        pooled = graph.op(pooling, graph.linear_exact("pooler.dense", first))
        outputs["logits"] = graph.linear_exact("classifier", pooled)
    return graph.finish(["ids", "segments"], outputs)


def _layer(graph: Graph, name: str, states: str, attention: Attention) -> str:
    attended = graph.linear(f"{name}.attention.output.dense", attention(f"{name}.attention.self", states))
    states = graph.norm(f"{name}.attention.output.LayerNorm", graph.op("Add", attended, states))
    wide = graph.op("Gelu", graph.linear(f"{name}.intermediate.dense", states))
    narrow = graph.linear_by_token(f"{name}.output.dense", wide)
    return graph.norm(f"{name}.output.LayerNorm", graph.op("Add", narrow, states))


def _bert_attention(graph: Graph, heads: int, name: str, states: str) -> str:
    query, key, value = (graph.linear(f"{name}.{part}", states) for part in ("query", "key", "value"))
    return graph.op("MultiHeadAttention", query, key, value, num_heads=heads)


def _deberta_attention(graph: Graph, heads: int, reach: int, length: str, name: str, states: str) -> str:
    """Disentangled attention (He et al., 2021): content against content, and each against distance."""
    query, key, value = (graph.linear(f"{name}.{part}_proj", states) for part in ("query", "key", "value"))
    embeddings = distance_embeddings(graph, reach)
    scale = (3 * embeddings.shape[1] / heads) ** -0.5

    def against_distance(content: str, part: str, sign: int) -> str:
        weight, bias = graph.tensor(f"{name}.{part}_proj.weight"), graph.tensor(f"{name}.{part}_proj.bias")
        table = (embeddings[::sign][:-1] @ weight.T + bias) * scale
        by_head = table.reshape(2 * reach, heads, -1).transpose(1, 2, 0)
        near = graph.op("Slice", by_head, graph.op("Sub", [reach], length), graph.op("Add", [reach], length), [2])
        split = graph.op("Reshape", content, [-1, heads, by_head.shape[1]])
        scores = graph.op("MatMul", graph.op("Transpose", split, perm=[1, 0, 2]), near)
        # Reading rows of 2n as rows of 2n - 1 shifts each by one more than the last, which turns
        # (token, distance) into (token, token) without a gather.
        flat = graph.op("Slice", graph.op("Reshape", scores, [heads, -1]), length, [2 * reach * reach], [1])
        skewed = graph.op("Reshape", flat, graph.op("Concat", [1, heads], length, [-1], axis=0))
        return graph.op("Slice", skewed, [0], length, [3])

    from_keys = graph.op("Transpose", against_distance(key, "query", 1), perm=[0, 1, 3, 2])
    bias = graph.op("Add", against_distance(query, "key", -1), from_keys)
    return graph.op("MultiHeadAttention", query, key, value, "", "", bias, num_heads=heads, scale=scale)


def distance_embeddings(graph: Graph, reach: int) -> NDArray[np.float32]:
    """A vector for each distance from -reach to reach. Far distances share logarithmic buckets."""
    table = graph.tensor("encoder.rel_embeddings.weight")
    table = (table - table.mean(1, keepdims=True)) / np.sqrt(table.var(1, keepdims=True) + graph.epsilon)
    table = table * graph.tensor("encoder.LayerNorm.weight") + graph.tensor("encoder.LayerNorm.bias")
    centre, exact = len(table) // 2, len(table) // 4
    distances = np.arange(-reach, reach + 1)
    growth = np.log(np.maximum(np.abs(distances), exact) / exact) / np.log((reach - 1) / exact)
    buckets = np.minimum(np.abs(distances), exact) + np.ceil(growth * (exact - 1)).astype(int)
    rows: NDArray[np.float32] = table[np.clip(centre + np.sign(distances) * buckets, 0, len(table) - 1)]
    return rows
