from functools import cache
from types import SimpleNamespace

import pytest
import snowballstemmer
from hypothesis import given
from hypothesis import strategies as st
from nltk.translate.gleu_score import sentence_gleu
from nltk.translate.meteor_score import single_meteor_score
from rouge_score.rouge_scorer import RougeScorer
from rouge_score.tokenize import tokenize

from passmuster import PolicyError
from passmuster.text.tokens import tokens
from testbed.policies import result, scorer

METRICS = [
    *({"type": "rouge", "config": {"variant": variant}} for variant in ("rouge-l", "rouge-1", "rouge-2")),
    {"type": "meteor"},
    {"type": "gleu"},
]
WORDS = ["the", "The", "a", "1", "run", "runs", "running", "dying", "die", "skies", "sky", "it's", "3.5", "a_b", "-"]
ASCII = st.text(st.characters(max_codepoint=127))
TEXTS = st.lists(st.sampled_from(WORDS), max_size=80).map(" ".join) | ASCII
SNOWBALL = SimpleNamespace(stem=snowballstemmer.stemmer("english").stemWord)
NO_SYNONYMS = SimpleNamespace(synsets=lambda word: [])


@cache
def all_metrics():
    return scorer(*METRICS)


def scores(output, reference):
    return [one.score for one in all_metrics().score(output=output, reference=reference).results]


@given(TEXTS, TEXTS.filter(tokens))
def test_equal_to_rouge_score_and_nltk(output, reference):
    rouge = RougeScorer(["rougeL", "rouge1", "rouge2"]).score(reference, output)
    answer, wanted = tokenize(output, None), tokenize(reference, None)
    assert scores(output, reference) == pytest.approx(
        [
            *(score.fmeasure for score in rouge.values()),
            single_meteor_score(wanted, answer, stemmer=SNOWBALL, wordnet=NO_SYNONYMS),
            sentence_gleu([wanted], answer),
        ],
        abs=1e-12,
    )


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("退款需要3天。", "退 款 需 要 3 天"),
        ("Возврат — ТРИ дня", "возврат три дня"),
        ("वापसी में तीन दिन।", "वापसी में तीन दिन"),
        ("Cafe\u0301 it’s “ok”", "café it s ok"),
        ("สาม", "ส า ม"),
    ],
)
def test_any_script(text, words):
    assert b" ".join(tokens(text)).decode() == words
    assert min(scores(text, text)) > 0.98
    assert max(scores("совсем другое", text)) == 0


def test_the_assertions_reference_comes_before_the_requests():
    assert result("rouge", {"reference": "one two"}, "one two", reference="three").score == 1


def test_no_reference_is_an_error():
    assert result("gleu", {}, "one").outcome == result("gleu", {}, "one", reference="?").outcome == "error"
    with pytest.raises(PolicyError, match="no words"):
        result("rouge", {"reference": "?!"}, "one")


def test_limits():
    assert "100,000 words" in result("meteor", {}, "a", reference="a " * 100_001).message
    for kind in ("rouge", "meteor", "gleu"):
        assert result(kind, {"reference": "a b"}, "a " * 200_000).outcome == "fail"
    assert "too long together" in result("rouge", {}, "a " * 50_000, reference="a " * 50_000).message
    assert result("meteor", {"reference": "a"}, "y" * 100_000).outcome == "fail"
