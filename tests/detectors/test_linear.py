import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression

from passmuster.inference.linear import Features, Linear, fit, grams_of

TEXTS = ["thank you", "thanks a lot", "many thanks", "it is red", "it is blue", "it is late", "谢谢您", "谢谢", "多谢"]
LABELS = [0, 0, 0, 1, 1, 1, 2, 2, 2]


def test_it_finds_what_scikit_learn_does():
    chance = np.random.default_rng(0)
    examples = [Features(grams_of(text), chance.normal(1, 1, 4).astype(np.float32)) for text in TEXTS]
    importance = chance.uniform(1, 3, len(TEXTS))
    model = fit(examples, LABELS, importance)
    table = [np.r_[one.dense, np.isin(model.grams, one.grams) / len(one.grams) ** 0.5] for one in examples]
    peer = LogisticRegression(C=10, tol=1e-8, max_iter=1000).fit(table, LABELS, importance)
    assert np.array([model.chances(one) for one in examples]) == pytest.approx(peer.predict_proba(table), abs=0.005)


@given(st.text(st.characters()))
def test_a_stored_model_gives_the_same_chances_for_any_text(text):
    model, features = fit([Features(grams_of(text)) for text in TEXTS], LABELS), Features(grams_of(text))
    stored = Linear.from_json(json.loads(json.dumps(model.to_json())))
    assert stored.chances(features) == pytest.approx(model.chances(features), abs=0.005)


def test_dense_features_alone_will_do():
    model = fit([Features(dense=np.float32([at])) for at in (-2, -1, 1, 2)], [False, False, True, True])
    assert model.chances(Features(dense=np.float32([3])))[1] > 0.9


def test_the_hashes_that_stored_models_depend_on_do_not_change():
    expected = [10, 32, 97, 774553866, 3321049675, 3337565825, 3892852987, 4024346705, 4077198385]
    assert grams_of("A").tolist() == grams_of(" a\n").tolist() == expected
