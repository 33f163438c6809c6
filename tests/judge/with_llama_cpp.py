"""The judge against a real server. It is slow, so its name keeps it out of `make test`:

    pytest -s tests/judge/with_llama_cpp.py

A model this small is a poor judge. What is tested is the protocol, not its opinions, which are printed.
"""

from pathlib import Path

import httpx
import pytest
from huggingface_hub import hf_hub_download

from passmuster.inference.providers import usage
from passmuster.inference.providers.client import ProviderClient
from passmuster.outside.declarations import Provider
from testbed.processes import Process, free_port, run
from testbed.tools import python_environment, tool

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
REQUEST = {
    "question": "How long does a refund take?",
    "context": ["Refunds take three working days."],
    "reference": "Three working days.",
    "output": "A refund takes three working days.",
}


@pytest.fixture(scope="module")
def endpoint(tmp_path_factory):
    for name in ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"):
        folder = Path(hf_hub_download(MODEL, name)).parent
    weights, port = tmp_path_factory.mktemp("llama") / "smollm2.gguf", free_port()
    python = python_environment("gguf==0.19.0", "safetensors", "ml_dtypes") / "bin" / "python"
    run(python, Path(__file__).with_name("to_gguf.py"), folder, weights)
    options = ["--host", "127.0.0.1", "--port", str(port), "--threads", "1", "--parallel", "1", "--n-predict", "300"]
    with Process(tool("llama-server"), "--model", weights, "--offline", *options) as server:
        url = f"http://127.0.0.1:{port}"
        server.wait_until(lambda: httpx.get(f"{url}/health").is_success, ignoring=(httpx.TransportError,), timeout=120)
        yield url


def test_plain_chat(endpoint):
    question = {"role": "user", "content": "What is the capital of France?"}
    answer = ProviderClient("llama", Provider(endpoint=endpoint, timeout_ms=120_000)).chat(
        {"messages": [question], "temperature": 0, "max_tokens": 12}
    )
    assert "Paris" in answer.body["choices"][0]["message"]["content"]
    assert answer.model and answer.input_tokens and answer.output_tokens


@pytest.mark.parametrize(
    ("kind", "config"),
    [
        ("llm-rubric", {"rubric": "It says how long a refund takes."}),
        ("llm-rubric", {"criteria": {"time": "It says how long a refund takes."}}),
        ("llm-match", {}),
        ("context-faithfulness", {}),
    ],
)
def test_a_verdict_is_read_and_then_cached(judged, endpoint, kind, config):
    scorer = judged({"type": kind, "config": config | {"provider": "judge"}}, endpoint=endpoint, timeout_ms=240_000)
    scorer.timeout = 240
    (result,) = scorer.score(**REQUEST).results
    print(f"\n{kind}: {result.outcome}, {result.message!r}, {result.detail}")
    if "criteria" in config and result.outcome == "error":
        assert "quote" in result.message
        return
    assert result.outcome in ("pass", "fail")
    before = usage.totals()["judge"]
    assert before["input_tokens"] and before["output_tokens"]
    assert scorer.score(**REQUEST).results[0].score == result.score
    assert usage.totals()["judge"]["calls"] == before["calls"]
