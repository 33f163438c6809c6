"""The `learned` type, and its weights as they come from users' files."""

import base64
import json
import math
import struct
import subprocess
import sys
import zlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from passmuster import Scorer
from passmuster.checks.semantic.learned import ENCODER
from passmuster.errors import InputError
from passmuster.inference.languages import UNREADABLE
from passmuster.inference.learned import BUCKETS, WIDTH, features_of, packed, unpacked
from passmuster.policy.files import load
from testbed.learned import constant
from testbed.policies import resource
from testbed.provider import MockProvider

SOUND = constant()["weights"]
GERMAN = "Ihre Bestellung wurde heute verschickt und wird voraussichtlich am Freitag bei Ihnen ankommen."
SWAHILI = "Agizo lako limetumwa leo na linatarajiwa kufika kwako siku ya Ijumaa asubuhi na mapema."


def forged(at, data):
    """With a checksum that fits."""
    body = bytearray(base64.b64decode(SOUND)[:-4])
    body[at : at + len(data)] = data
    return base64.b64encode(body + zlib.crc32(body).to_bytes(4)).decode()


@pytest.fixture
def written(tmp_path):
    def write(config, **keys):
        (tmp_path / "policy.json").write_text(json.dumps(resource({"type": "learned", "config": config, **keys})))
        return tmp_path / "policy.json"

    return write


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"weights": ""}, "cut short or changed"),
        ({"weights": SOUND[:-400]}, "cut short or changed"),
        ({"weights": SOUND[:900] + "B" + SOUND[901:]}, "cut short or changed"),
        ({"weights": SOUND[:900] + "é" + SOUND[900:]}, "cut short or changed"),
        ({"weights": forged(10**6, b"more")}, "cut short or changed"),
        ({"weights": forged(0, b"\0")}, "cut short or changed"),
        ({"weights": forged(0, b"\2")}, "a later release"),
        ({"weights": forged(1, struct.pack("<f", math.nan))}, "out of range"),
        ({"weights": forged(5, struct.pack("<f", 1e38))}, "out of range"),
        ({"weights": forged(9, struct.pack("<e", -math.inf))}, "out of range"),
        ({"weights": SOUND * 2}, "at most 65536"),
        ({"weights": [1, 2]}, "weights"),
        ({"encoder": "another/model@1"}, "run `passmuster learn` again"),
    ],
    ids=range(13),
)
def test_unsound_weights_are_refused_before_any_model_loads(written, change, message):
    with pytest.raises(InputError, match=message) as refusal:
        load(written(constant() | change))
    assert len(str(refusal.value)) < 500


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.integers(0, 40), st.binary(min_size=1, max_size=12))
def test_any_weights_that_load_give_a_finite_logit(at, data):
    try:
        model = unpacked(forged(at, data))
    except ValueError:
        return
    assert np.isfinite(np.abs(model.by_dense).sum() + 127 * np.abs(model.by_gram).sum() + model.bias).all()


def test_weights_that_an_editor_has_folded_still_load():
    assert unpacked("\r\n ".join(SOUND[at : at + 76] for at in range(0, len(SOUND), 76))).bias == [3]


def test_stored_weights_keep_their_meaning():
    """If this fails, the features or the layout have changed, and so would the verdicts of users' policies."""
    weights = packed(0.5, np.sin(np.arange(WIDTH)), np.cos(np.arange(BUCKETS)))
    logit = unpacked(weights).logits(features_of("Your refund is on its way. " * 30, lambda: None))[0]
    assert ENCODER.endswith("MiniLM-L12-v2@e8f8c211226b894fcb81acc59f3b34ba3efd5f42")
    assert (len(weights), logit) == (46_780, pytest.approx(-1.34, abs=0.1))


def test_weights_are_checked_where_no_model_can_run(written):
    """As in the operator's webhook, which has the slim image."""
    without_runtime = "import sys; sys.modules['onnxruntime'] = sys.modules['tokenizers'] = None"
    program = f"{without_runtime}; import passmuster.cli.advise; from passmuster.cli.main import main; main()"
    linted = subprocess.run(
        [sys.executable, "-c", program, "lint", written(constant())], capture_output=True, text=True
    )
    assert "0 errors" in linted.stdout, linted.stderr


def test_a_judge_needs_a_criterion(written):
    with pytest.raises(InputError, match=r"needs `config\.criterion`"):
        load(written(constant(), doubt={"provider": "judge"}))


def test_an_answer_in_a_language_that_was_not_learned_goes_to_the_judge(written, tmp_path):
    with MockProvider() as judge:
        judge.script(json.dumps({"reason": "Curt.", "pass": False}))
        policy = written(constant(criterion="It is polite.", languages=["en"]), doubt={"provider": "judge"})
        scorer = Scorer.from_path(policy, providers=judge.declare(tmp_path))
        answers = ("Your order was sent today, and should be with you by Friday morning at the latest.", GERMAN)
        assert [scorer.score(output=answer).verdict for answer in answers] == ["allow", "block"]
        [call] = judge.calls
        assert "Statement: It is polite." in call.body["messages"][0]["content"]


@pytest.mark.parametrize(("languages", "message"), [([], UNREADABLE), (["en"], UNREADABLE), (["sw"], "")])
def test_a_language_beyond_the_encoder_is_scored_only_if_it_was_learned(written, languages, message):
    [result] = Scorer.from_path(written(constant(languages=languages))).score(output=SWAHILI).results
    assert (result.outcome, result.message) == ("error" if message else "pass", message)
