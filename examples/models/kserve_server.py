"""Serves a folder from `passmuster models export` with KServe, taking texts and giving a row of numbers for each.

pip install kserve onnxruntime "tokenizers>=1"
ORT_DISABLE_TELEMETRY=1 python kserve_server.py --model_name tone --folder ./tone
"""

import argparse
import json
from pathlib import Path

import kserve
import numpy as np
import onnxruntime
from tokenizers import Tokenizer


class ExportedModel(kserve.Model):
    def __init__(self, name: str, folder: Path) -> None:
        super().__init__(name)
        self.manifest = json.loads((folder / "manifest.json").read_bytes())
        self.session = onnxruntime.InferenceSession(folder / "model.onnx", providers=["CPUExecutionProvider"])
        tokenizer = Tokenizer.from_file(folder / "tokenizer.json")
        tokenizer.padding = tokenizer.truncation = None
        self.tokenizer = tokenizer.compile()
        self.ready = True

    def predict(self, request: kserve.InferRequest, headers: dict[str, str] | None = None) -> kserve.InferResponse:
        texts = zip(*(tensor.as_numpy().ravel() for tensor in request.inputs), strict=True)
        rows = np.array([self.read(*one_or_two) for one_or_two in texts], np.float32)
        output = kserve.InferOutput("scores", list(rows.shape), "FP32", rows.ravel().tolist())
        return kserve.InferResponse(request.id or "", self.name, [output])

    def read(self, text: str, second: str | None = None) -> np.ndarray:
        """A classifier's logits, or an embedding."""
        ids = list(self.tokenizer.encode(text, encode_special_tokens=True).ids)
        first = len(ids)
        if second is not None:
            ids += ids[-1:] * (self.manifest["separators"] - 1)
            ids += self.tokenizer.encode(second, encode_special_tokens=True).ids[1:]
        if len(ids) > self.manifest["maxTokens"]:
            raise kserve.errors.InvalidInput("the text is too long; lower `maxBytes` in the model's declaration")
        inputs = {"ids": np.array([ids], np.int64), "segments": (np.arange(len(ids))[None] >= first).astype(np.int64)}
        (result,) = self.session.run(["logits" if self.manifest["labels"] else "states"], inputs)[0]
        if self.manifest["labels"]:
            return result
        return result[0] if self.manifest["pooling"] == "first" else result.mean(axis=0)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(parents=[kserve.model_server.parser])
    parser.add_argument("--folder", type=Path, required=True)
    arguments = parser.parse_args()
    kserve.ModelServer().start([ExportedModel(arguments.model_name, arguments.folder)])
