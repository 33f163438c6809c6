"""The file that says how to use the model in an exported folder."""

from typing import Literal

from pydantic import Field

from passmuster.authored.strict import StrictModel

MANIFEST = "manifest.json"
GRAPH = "model.onnx"
TOKENIZER = "tokenizer.json"


class ModelManifest(StrictModel):
    format: Literal[1] = 1
    source: str = Field(description="The checkpoint that it was made from.")
    max_tokens: int = Field(ge=16, description="The longest sequence, with the tokens that frame it.")
    separators: int = Field(1, ge=1, le=2, description="How many separator tokens stand between a pair of texts.")
    labels: tuple[str, ...] = Field((), description="A classifier's labels, in order. An embedder has none.")
    activation: Literal["softmax", "sigmoid"] = Field("softmax", description="Turns logits into probabilities.")
    pooling: Literal["mean", "first"] = Field("mean", description="Which tokens' states make an embedding.")
