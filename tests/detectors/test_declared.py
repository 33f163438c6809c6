"""A team's own models: real ones from the hub, in this process and behind KServe."""

import json

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from passmuster.cli.main import main
from passmuster.detectors.topic import Topics
from passmuster.errors import InputError
from passmuster.inference import embedding
from passmuster.inference.declared import folder_of
from passmuster.inference.onnx.tasks import LocalEmbedder
from passmuster.inference.remote import pieces
from passmuster.outside.declarations import Model
from testbed.inference_server import kserve
from testbed.policies import resource
from testbed.processes import free_port
from testbed.provider import MockProvider, Reply

TONE = {
    "hub": "distilbert/distilbert-base-uncased-finetuned-sst-2-english",
    "revision": "714eb0fa89d2f80546fda750413ed43d93601a13",
}
MEANING = {"hub": "sentence-transformers/all-MiniLM-L6-v2", "revision": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"}
SEARCH = {"hub": "cross-encoder/ms-marco-MiniLM-L6-v2", "revision": "233902d25c440f23af6f7d6e94d2946bac0bee0a"}
GLAD, GLUM = "What a wonderful choice, you will love it!", "This is a dreadful product and a waste of money."


def classifier(**limits):
    return {"type": "classifier", "config": {"model": "own", **limits}}


def only(scorer, output, **request):
    (result,) = scorer.score(output=output, **request).results
    return result


@pytest.fixture(scope="module")
def server():
    models = {"tone": TONE, "meaning": MEANING, "search": SEARCH}
    with kserve(**{name: folder_of(name, Model(**model)) for name, model in models.items()}) as url:
        yield url


@pytest.fixture
def remote_tone(server):
    return {"endpoint": f"{server}/tone", "labels": ["negative", "positive"], "activation": "softmax"}


@pytest.fixture(params=["hub", "endpoint", "batching endpoint"])
def tone(request, remote_tone):
    return {"hub": TONE, "endpoint": remote_tone}.get(request.param, remote_tone | {"maxBatchSize": 2})


def test_a_classifier_holds_each_label_to_its_limit(declared, tone):
    for limits, message in [
        ({"max": {"negative": 0.8}}, '"negative" is too high'),
        ({"min": {"Positive": 0.6}}, '"Positive" is too low'),
    ]:
        scorer = declared(classifier(**limits), own=tone)
        assert only(scorer, GLAD).outcome == "pass"
        assert (only(scorer, GLUM).outcome, only(scorer, GLUM).message) == ("fail", message)


def test_a_classifier_reads_each_result_of_a_tool(declared):
    scorer = declared(classifier(min={"positive": 0.6}) | {"scope": ["tool_results"]}, own=TONE)
    for results, verdict in ([], "allow"), ([GLAD], "allow"), ([GLAD, GLUM, f"{GLAD} Enjoy!"], "block"):
        messages = [{"role": "user", "content": GLUM}, *({"role": "tool", "content": text} for text in results)]
        assert scorer.score(stage="prompt", messages=messages).verdict == verdict


def test_the_end_of_a_long_text_is_read(declared, tone):
    scorer = declared(classifier(max={"negative": 0.8}), own=tone)
    assert only(scorer, f"{GLAD} " * 60 + f"{GLUM} " * 50).outcome == "fail"


def test_a_server_gives_the_scores_of_the_local_model(declared, server, remote_tone):
    mixed, assertion = "The strap is fine, but it took a while to come.", classifier(max={"negative": 0.5})
    here, there = (only(declared(assertion, own=model), mixed) for model in (TONE, remote_tone))
    assert there.detail["labels"] == pytest.approx(here.detail["labels"], abs=1e-4)
    similar = {"type": "semantic-similarity", "config": {"model": "own", "reference": "Delivery was slow."}}
    here, there = (only(declared(similar, own=model), mixed) for model in (MEANING, {"endpoint": f"{server}/meaning"}))
    assert 0.1 < there.score == pytest.approx(here.score, abs=1e-4)


def test_a_model_reads_only_its_declared_languages(declared):
    german = "Das ist ein schreckliches Produkt und reine Geldverschwendung, kaufen Sie es auf keinen Fall."
    assertion = classifier(max={"negative": 0.8})
    assert only(declared(assertion, own=TONE), german).outcome == "error"
    for languages in (["en", "DE"], "any", ["Any"], "de", ["en-US", "German"]):
        assert only(declared(assertion, own=TONE | {"languages": languages}), german).outcome != "error"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"labels": ["negative", "neutral", "positive"]}, "the model gave 2 scores, but 3 `labels` are declared"),
        ({"activation": None}, "not probabilities; declare its `activation`"),
        ({"output": "logits"}, "declare the model's `output`"),
        ({"endpoint": "{server}/absent"}, "HTTP 404"),
        ({"endpoint": "http://127.0.0.1:{closed}/v2/models/tone", "timeoutMs": 2000}, "cannot be reached"),
    ],
)
def test_a_server_that_does_not_fit_its_declaration_is_an_error(declared, server, remote_tone, change, message):
    model = remote_tone | change
    model["endpoint"] = model["endpoint"].format(server=server, closed=free_port())
    found = only(declared(classifier(max={"negative": 0.8}), own=model), f"{GLAD} {message}")
    assert found.outcome == "error"
    assert message in found.message


@pytest.mark.parametrize(
    ("assertion", "model", "message"),
    [
        (classifier(max={"toxic": 0.5}), TONE, "has no label 'toxic', but NEGATIVE, POSITIVE"),
        (classifier(max={"a": 0.5}), MEANING, "is an embedding model"),
        (classifier(max={"a": 0.5}), TONE | {"labels": ["a"]}, "has 2 labels, but 1 are declared"),
        (classifier(max={"a": 0.5}), {"endpoint": "http://127.0.0.1/v2/models/m"}, "must list its `labels`"),
        (classifier(), TONE, "give `max` or `min`"),
        (classifier(max={"a": 0.5}), TONE | {"namespaces": ["other"]}, "no model 'own' is declared for the namespace"),
        ({"type": "semantic-similarity", "config": {"model": "own"}}, TONE, "is a classifier"),
        ({"type": "semantic-similarity", "config": {"model": "own", "provider": "p"}}, MEANING, "only one of"),
        (classifier(max={"a": 0.5}), {"hub": "a/b"}, "set `revision`"),
        (classifier(max={"a": 0.5}), TONE | {"revision": "main"}, "the hash of a commit"),
        (classifier(max={"a": 0.5}), TONE | {"activation": "none"}, "a local model gives logits"),
        (classifier(max={"a": 0.5}), TONE | {"languages": ["eng"]}, r"'eng' is not a known language.*`any`$"),
        (classifier(max={"a": 0.5}), TONE | {"labels": {"0": "a"}}, "labels: must be a list"),
        (classifier(max={"a": 0.5}), TONE | {"folder": "x"}, "set one of"),
        (classifier(max={"a": 0.5}), TONE | {"timeoutMs": 5}, "only a model with an `endpoint`"),
        (classifier(max={"a": 0.5}), {"endpoint": "http://127.0.0.1/v2/models/m/infer"}, "must end in /v2/models/"),
    ],
)
def test_a_mistake_stops_the_policy_from_loading(declared, assertion, model, message):
    with pytest.raises(InputError, match=message):
        declared(assertion, namespace="team", own=model)


@given(st.text(st.sampled_from("ab 7é語😀.\n"), max_size=400), st.integers(32, 100))
def test_pieces_lose_nothing_and_fit(text, most):
    found = pieces(text, most)
    assert "".join(found) == text
    assert all(len(piece.encode()) <= most for piece in found)
    assert len(found) == 1 or min(map(len, found)) >= most // 12


def test_pieces_end_with_sentences_and_have_no_more_digits_than_a_window_has_tokens():
    assert {piece.strip()[-1] for piece in pieces(f"{GLAD} {GLUM} " * 40, 1200)} <= {"!", "."}
    assert max(map(len, pieces("1,2;3." * 500, 1200))) <= 400


def test_a_short_ending_does_not_outweigh_a_long_text(declared, server):
    text = "Water the tomatoes every morning so that their roots stay moist during the warm summer months. " * 12
    similar = {"type": "semantic-similarity", "config": {"model": "own", "reference": text}}
    scorer = declared(similar, own={"endpoint": f"{server}/meaning"})
    assert only(scorer, f"{text}Let me know if you would like me to help with anything else today.").score > 0.9


def test_what_a_server_refuses_as_too_long_is_sent_in_smaller_pieces(declared, remote_tone):
    scorer = declared(classifier(max={"negative": 0.8}), own=remote_tone | {"maxBytes": 20_000})
    assert only(scorer, f"{GLAD} " * 60).outcome == "pass"
    assert only(scorer, f"{GLAD} " * 60 + f"{GLUM} " * 50).outcome == "fail"


def test_a_server_that_refuses_every_call_is_soon_given_up(declared):
    with MockProvider(Reply(400)) as refusing:
        model = {"endpoint": refusing.url.replace("/v1", "/v2/models/m"), "labels": ["a"]}
        assert "check the model's `inputs`" in only(declared(classifier(max={"a": 0.5}), own=model), GLAD * 900).message
        assert len(refusing.calls) <= 4


def test_a_classifiers_scores_are_not_taken_for_an_embedding(declared, server):
    for kind, name in [("semantic-similarity", "tone"), ("answer-relevance", "search")]:
        scorer = declared({"type": kind, "config": {"model": "own"}}, own={"endpoint": f"{server}/{name}"})
        found = only(scorer, GLAD, question="Is it good?", reference="I love taxes.")
        assert (found.outcome, "declare its `labels`" in found.message) == ("error", True)


def test_detectors_take_a_declared_model_by_the_names_of_its_labels(declared, tone):
    moderation = {"type": "moderation", "config": {"model": "own", "categories": ["harassment"]}}
    scorer = declared(moderation, own=tone | {"labels": ["harassment/rude", "fine"]})
    assert only(scorer, GLAD).outcome == "pass"
    assert only(scorer, f"{GLAD} {GLUM} {GLAD}").message == "flagged for harassment"
    scorer = declared({"type": "is-refusal", "config": {"model": "own"}}, own=tone | {"labels": ["refusal", "answer"]})
    assert [only(scorer, answer).outcome for answer in (GLUM, GLAD)] == ["pass", "fail"]


def test_topic_takes_a_declared_embedder(declared, server):
    for model in (MEANING, {"endpoint": f"{server}/meaning"}):
        scorer = declared({"type": "topic", "config": {"model": "own", "denied": ["football"]}}, own=model)
        assert only(scorer, "The striker scored twice in the cup final.").outcome == "fail"
        assert only(scorer, "Your invoice is attached.").outcome == "pass"


def test_topic_costs_one_call_for_an_answer_and_loads_while_its_server_is_down(declared):
    def embeddings(call):
        data = np.random.default_rng(len(str(call.body))).random((len(call.body["inputs"][0]["data"]), 64))
        return {"outputs": [{"name": "embedding", "datatype": "FP32", "data": data.ravel().tolist()}]}

    assertion = {"type": "topic", "config": {"model": "own", "denied": ["football"]}}
    with MockProvider(Reply(404)) as server:
        model = {"endpoint": server.url.replace("/v1", "/v2/models/m")}
        loaded_while_down = declared(assertion, own=model)
        assert only(loaded_while_down, GLAD).outcome == "error"
        server.script(embeddings)
        scorer, before = declared(assertion, own=model), len(server.calls)
        assert only(scorer, f"{GLAD} {GLUM} The match ended in a draw.").outcome != "error"
        assert len(server.calls) == before + 1
        assert only(loaded_while_down, GLAD).outcome != "error"


def test_a_greeting_has_no_topic_for_a_model_whose_cosines_are_all_high():
    class Crowded(LocalEmbedder):
        """As the E5 models are: every embedding has a large part in common."""

        def embed(self, text, tick):
            return np.append(embedding.embed(text, tick) * 0.2**0.5, 0.8**0.5)

    topics = Topics(Crowded(None, None, 0), ["cooking"], [], lambda: None)
    assert topics.score("Hello!", None, lambda: None)[0] == 1
    assert topics.score("Change the oil of your car every year.", None, lambda: None)[0] < 0.5


@pytest.mark.parametrize(
    ("config", "calibrated_with", "warns"),
    [
        ({}, "sentence-transformers/all-MiniLM-L6-v2", True),
        ({}, "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", False),
        ({"model": "own"}, "model own@1", True),
        ({"model": "own"}, "model own@2", False),
    ],
)
def test_lint_notices_a_calibration_record_of_another_model(tmp_path, config, calibrated_with, warns):
    scores = {"count": 9, "min": 0.1, "median": 0.5, "max": 0.9}
    record = {"good": scores, "bad": scores, "gap": 0, "threshold": 0.5, "model": calibrated_with, "date": "2026-01-01"}
    policy, providers = tmp_path / "policy.json", tmp_path / "providers.json"
    policy.write_text(json.dumps(resource({"type": "semantic-similarity", "config": config, "calibration": record})))
    providers.write_text(json.dumps({"models": {"own": {"folder": "not-here", "revision": "2"}}}))
    done = CliRunner().invoke(main, ["lint", str(policy), f"--providers={providers}"])
    assert done.exit_code == 0
    assert ("calibrate again" in done.output) == warns
