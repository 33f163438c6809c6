"""A small builder of ONNX graphs over a checkpoint's tensors, with integer weights."""

from collections.abc import Callable, Mapping
from itertools import count
from typing import Any

import numpy as np
import onnx
from numpy.typing import ArrayLike, NDArray
from onnx import TensorProto, helper, numpy_helper

_FUSED = {"DynamicQuantizeMatMul", "Gelu", "MultiHeadAttention"}
_FUSED_DOMAIN = "com.microsoft"
# Seven bits: with eight, products overflow on x86 processors that lack VNNI, and scores would differ there.
_WEIGHT_STEPS = 63


class Graph:
    """Collects nodes. A value is the name of a node's output; anything else becomes a constant."""

    def __init__(self, tensors: Mapping[str, NDArray[Any]], epsilon: float) -> None:
        self.tensors = tensors
        self.epsilon = epsilon
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []
        self._optional: list[onnx.ValueInfoProto] = []
        self._names = (f"value{number}" for number in count())

    def tensor(self, name: str) -> NDArray[np.float32]:
        return self.tensors[name].astype(np.float32, copy=False)

    def op(self, kind: str, *inputs: ArrayLike, **attributes: Any) -> str:
        output = next(self._names)
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        domain = _FUSED_DOMAIN if kind in _FUSED else ""
        self._nodes.append(helper.make_node(kind, names, [output], domain=domain, **attributes))
        return output

    def lookup(self, table: str, ids: str) -> str:
        rows, scales = _quantise(self.tensor(f"{table}.weight"), 127)
        found = self.op("Cast", self.op("Gather", rows, ids), to=TensorProto.FLOAT)
        return self.op("Mul", found, self.op("Gather", scales[:, None], ids))

    def linear(self, name: str, value: str) -> str:
        rows, scales = _quantise(self.tensor(f"{name}.weight"), _WEIGHT_STEPS)
        return self.op("DynamicQuantizeMatMul", value, rows.T, scales, "", self.tensor(f"{name}.bias"))

    def linear_by_token(self, name: str, value: str) -> str:
        """`linear` with a scale for each token, so that one huge activation cannot flatten the rest."""
        rows, scales = _quantise(self.tensor(f"{name}.weight"), _WEIGHT_STEPS)
        peaks = self.op("ReduceMax", self.op("Abs", value), [-1])
        product = self.op("DynamicQuantizeMatMul", self.op("Div", value, peaks), rows.T, scales)
        return self.op("Add", self.op("Mul", product, peaks), self.tensor(f"{name}.bias"))

    def linear_exact(self, name: str, value: str) -> str:
        return self.op("Gemm", value, self.tensor(f"{name}.weight"), self.tensor(f"{name}.bias"), transB=1)

    def norm(self, name: str, value: str) -> str:
        weight, bias = self.tensor(f"{name}.weight"), self.tensor(f"{name}.bias")
        return self.op("LayerNormalization", value, weight, bias, epsilon=self.epsilon)

    def unless(self, flag: str, otherwise: list[str], build: Callable[[], list[str]]) -> list[str]:
        """The values that `build` adds, or `otherwise` without that work when the optional input `flag` is true."""

        def branch(values: Callable[[], list[str]]) -> onnx.GraphProto:
            start = len(self._nodes)
            outputs = [self.op("Identity", value) for value in values()]
            self._nodes, nodes = self._nodes[:start], self._nodes[start:]
            return helper.make_graph(nodes, f"branch-{outputs[0]}", [], list(map(_floats, outputs)))

        skip, work = branch(lambda: otherwise), branch(build)
        outputs = [next(self._names) for _ in otherwise]
        self._nodes.append(helper.make_node("If", [flag], outputs, then_branch=skip, else_branch=work))
        self.optional(flag, np.array(False))
        return outputs

    def optional(self, name: str, default: NDArray[Any]) -> str:
        """An input of any shape that the caller may leave out."""
        self._constants.append(tensor := numpy_helper.from_array(default, name))
        self._optional.append(helper.make_tensor_value_info(name, tensor.data_type, [None] * default.ndim))
        return name

    def finish(self, inputs: list[str], outputs: Mapping[str, str]) -> onnx.ModelProto:
        """The model, with inputs of one unpadded sequence each and outputs under the given names."""
        renames = [helper.make_node("Identity", [value], [name]) for name, value in outputs.items()]
        required = [helper.make_tensor_value_info(name, TensorProto.INT64, [1, "tokens"]) for name in inputs]
        graph = helper.make_graph(
            self._nodes + renames,
            "encoder",
            required + self._optional,
            list(map(_floats, outputs)),
            self._constants,
        )
        opsets = [helper.make_opsetid("", 18), helper.make_opsetid(_FUSED_DOMAIN, 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=9)

    def _constant(self, value: ArrayLike) -> str:
        array = np.asarray(value)
        name = f"constant{len(self._constants)}"
        self._constants.append(
            numpy_helper.from_array(array.astype(np.float32) if array.dtype.kind == "f" else array, name)
        )
        return name


def _floats(name: str) -> onnx.ValueInfoProto:
    return helper.make_tensor_value_info(name, TensorProto.FLOAT, None)


def _quantise(matrix: NDArray[np.float32], steps: int) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    # Written to make one copy of the matrix, as a multilingual vocabulary's is 400 MB.
    scales = np.maximum(np.maximum(matrix.max(axis=1), -matrix.min(axis=1)), 1e-12) / steps
    scaled = matrix / scales[:, None]
    return np.rint(scaled, out=scaled).astype(np.int8), scales
