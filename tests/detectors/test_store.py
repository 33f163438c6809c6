"""Fetching, converting and loading the real models."""

import json
import os
import shutil
import subprocess
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from passmuster.inference import declared
from passmuster.inference.onnx import store, vocabulary
from passmuster.outside.declarations import Model
from testbed.policies import resource
from testbed.processes import PASSMUSTER

DEBERTA = {
    "hub": "MoritzLaurer/deberta-v3-xsmall-zeroshot-v1.1-all-33",
    "revision": "262ae02f29173eec1c250f90804dc7edc677dcff",
}
PREMISE = "The valve opens at noon. " * 30 + "The pump is red."


def run(*arguments, folder, **environment):
    environment = {**os.environ, "PASSMUSTER_MODELS_DIR": str(folder), "HF_HUB_CACHE": f"{folder}-hub", **environment}
    return subprocess.Popen(
        [PASSMUSTER, *arguments], env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    )


def check(tmp_path, folder):
    policy = tmp_path / "policy.json"
    similar = {"type": "semantic-similarity", "config": {"reference": "The parcel is late."}}
    policy.write_text(json.dumps(resource(similar)))
    process = run("check", "--policy", policy, "The parcel is late!", folder=folder, HF_HUB_OFFLINE="1")
    _, errors = process.communicate()
    return process.returncode, errors


def test_processes_that_pull_at_once_fetch_once_and_leave_only_the_model(tmp_path):
    processes = [run("models", "pull", "relevance", folder=tmp_path) for _ in range(3)]
    outputs, errors = zip(*(process.communicate() for process in processes), strict=True)
    assert [process.returncode for process in processes] == [0, 0, 0], errors
    assert "".join(errors).count("Fetching cross-encoder/") == 1
    (folder,) = (path for path in tmp_path.iterdir() if path.is_dir())
    assert set(outputs) == {f"{folder}\n"}
    assert sorted(path.name for path in folder.iterdir()) == ["manifest.json", "model.onnx", "tokenizer.json"]
    listed = run("models", "list", folder=tmp_path).communicate()[0]
    assert [line.split()[0] for line in listed.splitlines() if " ready " in line] == ["relevance"]


def test_a_copied_folder_serves_offline_and_is_not_written_to(tmp_path):
    copy = tmp_path / "models" / store.folder("embedding").name
    shutil.copytree(store.pull("embedding"), copy)
    assert check(tmp_path, copy.parent)[0] == 0
    assert list(copy.parent.iterdir()) == [copy]


def test_a_model_that_cannot_be_had_stops_the_policy_and_says_how_to_get_it(tmp_path):
    code, errors = check(tmp_path, tmp_path / "empty")
    assert code == 2
    assert "passmuster models pull embedding" in errors


def test_a_damaged_model_is_named(tmp_path):
    damaged = tmp_path / store.folder("embedding").name
    damaged.mkdir()
    (damaged / "model.onnx").write_text("cut short")
    code, errors = check(tmp_path, tmp_path)
    assert code == 2
    assert f"{damaged} cannot be read" in errors


@pytest.mark.parametrize(
    ("name", "second", "expected"),
    [
        ("deberta", "The pump is red.", [2.06, -1.99]),
        ("deberta", "The valve is red.", [-1.47, 1.35]),
        ("relevance", "It opens at noon.", [9.27]),
    ],
)
def test_converted_models_agree_with_transformers(name, second, expected):
    """The expected logits are from the original checkpoints in 32-bit floats. The premise is long enough
    to reach DeBERTa's logarithmic distances."""
    model = declared.classifier(name, Model(**DEBERTA)).encoder if name == "deberta" else store.load(name)
    assert model.read(model.tokens(PREMISE), model.tokens(second)).logits == pytest.approx(expected, abs=0.75)


def test_a_special_token_in_text_is_text():
    model = store.load("relevance")
    assert model.tokens("[SEP]") == model.tokens("[ sep ]")
    assert store.load("embedding").tokens("<s>a</s>")[-1] != 2


@pytest.fixture(scope="module")
def both_tokenizers():
    return store.load("embedding").tokens, vocabulary._by_tokenizers(store.pull("embedding") / "tokenizer.json").tokens


@given(
    st.lists(
        st.sampled_from(["The", " ", "\n", "größer", "返品は", "возврат", "مرحبا", "नमस्ते", "4.95", "😀", "ﬁ", "!"])
    )
)
def test_sentencepiece_gives_the_ids_that_tokenizers_does(both_tokenizers, parts):
    ours, theirs = both_tokenizers
    assert ours("".join(parts)) == theirs("".join(parts))


def test_reading_on_from_a_glance_is_reading():
    model = store.load("embedding")
    tokens = model.tokens(PREMISE)
    whole, resumed = model.read(tokens), model.read_on(tokens, model.glance(tokens))
    assert (whole.states == resumed.states).all() and (whole.inner == resumed.inner).all()


def test_a_model_that_is_tuned_anew_is_not_read_from_its_old_folder(tmp_path, monkeypatch):
    adapter, before = tmp_path / "adapter", store.folder("entailment")
    shutil.copy(store.MODELS["entailment"].adapter, adapter)
    monkeypatch.setitem(store.MODELS, "entailment", replace(store.MODELS["entailment"], adapter=adapter))
    assert store.folder("entailment") == before
    adapter.write_bytes(adapter.read_bytes()[:-1])
    assert store.folder("entailment") != before
