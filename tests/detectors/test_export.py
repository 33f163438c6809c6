"""`passmuster models export`, on tiny checkpoints of each architecture."""

import json
from unittest.mock import Mock

import huggingface_hub
import ml_dtypes
import numpy as np
import pytest
from click.testing import CliRunner

from passmuster.cli.main import main
from passmuster.inference import declared as opened
from passmuster.outside.declarations import Model
from testbed.checkpoints import write_checkpoint

# From transformers, in 32-bit floats, for "the pump is red ." alone and paired with "the valve opens".
LOGITS = {
    "bert": [[0.55, -0.47, -0.15], [0.45, -0.52, 0.11]],
    "xlm-roberta": [[0.56, -0.9, -0.06], [0.43, -0.92, -0.19]],
    "distilbert": [[2.61, 0.14, 0.91], [2.54, -0.15, 0.94]],
}


def export(checkpoint, out):
    return CliRunner().invoke(main, ["models", "export", str(checkpoint), str(out)])


def exported(tmp_path, *architecture, **settings):
    done = export(write_checkpoint(tmp_path / "checkpoint", *architecture, **settings), tmp_path / "model")
    assert done.exit_code == 0, done.output
    return tmp_path / "model"


def classify(folder, *passages, **settings):
    return opened.classifier("tiny", Model(folder=str(folder), **settings)).classify(passages, lambda: None)


@pytest.mark.parametrize("architecture", LOGITS)
def test_each_architecture_agrees_with_transformers(tmp_path, architecture):
    passages = "The pump is red.", ("The pump is red.", "the valve opens")
    chances = np.vstack(classify(exported(tmp_path, architecture), *passages, activation="sigmoid"))
    assert np.log(chances / (1 - chances)) == pytest.approx(np.array(LOGITS[architecture]), abs=0.08)


def test_a_checkpoint_in_bfloat16_with_independent_labels(tmp_path):
    folder = exported(tmp_path, dtype=ml_dtypes.bfloat16, problem_type="multi_label_classification")
    (found,) = classify(folder, "The pump is red.")
    assert found[0] == pytest.approx(1 / (1 + np.exp(-np.array(LOGITS["bert"][0]))), abs=0.03)


@pytest.mark.parametrize("architecture", ["bert", "xlm-roberta"])
def test_text_past_the_models_length_is_read_in_windows(tmp_path, architecture):
    folder = exported(tmp_path, architecture)
    for words in range(30, 75):
        long = "red " * words
        for found in classify(folder, long, (long, "the pump"), ("the pump", long), (long, long)):
            assert len(found) >= words / 38
            assert found.sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize(
    ("settings", "removed", "cause"),
    [
        ({"model_type": "modernbert"}, None, "the architecture 'modernbert' is not one of"),
        ({"hidden_act": "relu"}, None, "hidden_act 'relu'"),
        ({"architectures": ["BertForTokenClassification"]}, None, "neither a text classifier nor an embedding"),
        ({"model_type": "deberta-v2"}, None, "share_att_key False"),
        ({"num_hidden_layers": 3}, None, "has no 'encoder.layer.2"),
        ({}, "model.safetensors", "has no model.safetensors"),
        ({}, "vocab.txt", "neither tokenizer.json nor vocab.txt"),
    ],
)
def test_what_cannot_be_converted_is_named_and_leaves_nothing(tmp_path, settings, removed, cause):
    checkpoint = write_checkpoint(tmp_path / "checkpoint", **settings)
    if removed:
        (checkpoint / removed).unlink()
    done = export(checkpoint, tmp_path / "model")
    assert done.exit_code == 2
    assert cause in done.output
    assert list(tmp_path.iterdir()) == [checkpoint]


@pytest.mark.parametrize(
    ("settings", "pooling"),
    [
        ({"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}, "first"),
        ({"pooling_mode_max_tokens": True, "pooling_mode_mean_tokens": True}, None),
        ({"pooling_mode": "cls", "include_prompt": True}, "first"),
        ({"pooling_mode": "mean"}, "mean"),
        ({"pooling_mode": "max"}, None),
        ({"pooling_mode": ["cls", "mean"]}, None),
    ],
)
def test_an_embedding_is_pooled_as_it_was_trained_or_refused(tmp_path, settings, pooling):
    checkpoint = write_checkpoint(tmp_path / "checkpoint", architectures=["BertModel"])
    (checkpoint / "1_Pooling").mkdir()
    (checkpoint / "1_Pooling/config.json").write_text(json.dumps(settings))
    assert (f'"pooling": "{pooling}"' if pooling else "only an embedding") in export(checkpoint, tmp_path / "m").output


def test_a_model_of_the_wrong_kind_is_refused_before_its_weights_are_fetched(tmp_path, monkeypatch):
    monkeypatch.setattr(huggingface_hub, "snapshot_download", download := Mock(wraps=huggingface_hub.snapshot_download))
    assert "BertForTokenClassification is neither" in export("dslim/bert-base-NER", tmp_path / "model").output
    assert download.call_count == 1


def test_a_folder_is_never_overwritten(tmp_path):
    folder = exported(tmp_path)
    assert "exists" in export(tmp_path / "checkpoint", folder).output
    assert json.loads((folder / "manifest.json").read_text())["labels"] == ["a", "b", "c"]


def test_a_folder_is_found_beside_the_file_that_declares_it(tmp_path, declared):
    exported(tmp_path)
    assertion = {"type": "classifier", "config": {"model": "tiny", "max": {"a": 0.99}}}
    assert declared(assertion, tiny={"folder": "model"}).score(output="The pump is red.").verdict == "allow"
    listed = CliRunner().invoke(main, ["models", "list", "--providers", str(tmp_path / "providers.json")]).output
    assert listed.splitlines()[-1].split() == ["tiny", "ready", "-", str(tmp_path / "model")]
    with pytest.raises(Exception, match="`passmuster models export` turns a checkpoint"):
        declared(assertion, tiny={"folder": "checkpoint"})
