"""Whether an answer addresses a question, read in the light of the turns before it.

A cross-encoder trained on English web search recognises answers, but misses replies that repeat none of the
question's words ("Check the rear tray" to "My printer jams"). Closeness of meaning rescues those, and with shared
words it reads the other languages.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from passmuster.detectors.faithfulness import claims
from passmuster.detectors.speech import clauses
from passmuster.exchange.conversation import Turn
from passmuster.inference import embedding
from passmuster.inference.interfaces import Classifier, Embedder, Tick, columns
from passmuster.inference.languages import MULTILINGUAL, Languages, require_readable
from passmuster.inference.onnx import store
from passmuster.text import sentences, words
from passmuster.text.english import is_english
from passmuster.text.tokens import tokens

_QUESTION_TOKENS, _ANSWER_TOKENS, _OVERLAP = 128, 200, 30
# Each signal, and the scores that it maps to. Closeness alone never gives full marks.
_BY_LOGIT = ([-11.5, -6.0, -3.0, 11.5], [0.0, 0.5, 0.9, 1.0])
_BY_COSINE = ([0.0, 0.2, 0.45], [0.0, 0.5, 0.9])
_BY_COSINE_AND_WORDS = ([-0.1, 0.22, 0.7, 1.75], [0.0, 0.5, 0.9, 1.0])
_WORDS_WORTH = 0.75
_GOOD = 0.9
_FITTING = 0.6
"""For a reply that suits the turn without sharing its subject."""
_FEW_SENTENCES = 6
_FEW_TERMS = 3
_EARLIER_TURNS, _EARLIER_CHARS = 3, 300
_EARLIER_WORTH = 0.9
_GOES_ON = ("and ", "but ", "or ", "so ", "what about ", "how about ")
_POINTS_BACK = frozenset(
    b"""it its that this these those they them their he his him she her one ones else other more instead again
    same""".split()
)


class RelevanceMeasure(NamedTuple):
    """A way to score one answer against one question."""

    languages: Languages
    addresses: Callable[[str, str, Tick], float]
    fitting: float = _FITTING
    earlier_worth: float = _EARLIER_WORTH


def by_cross_encoder(model: Classifier) -> RelevanceMeasure:
    """Raises ValueError unless it has one label, or one named `relevant`."""
    found = [0] if len(model.labels) == 1 else columns(model.labels, "relevant")
    return RelevanceMeasure(
        model.languages, lambda q, a, tick: float(model.classify([(q, a)], tick)[0][:, found].max())
    )


def by_embedder(model: Embedder) -> RelevanceMeasure:
    """Its pass mark can be anywhere, as some models put unrelated texts at 0.8. So nothing is marked down."""

    def addresses(question: str, answer: str, tick: Tick) -> float:
        return embedding.similarity(answer, question, tick, model)

    return RelevanceMeasure(model.languages, addresses, fitting=1.0, earlier_worth=1.0)


def relevance(
    question: str,
    answer: str,
    tick: Tick,
    earlier: Sequence[Turn] = (),
    measure: RelevanceMeasure | None = None,
    looked_up: Sequence[str] = (),
) -> float:
    """From 0 to 1, with the pass mark at 0.5. `earlier` are the turns before the question, and `looked_up`
    are the results of tools.
    """
    if not answer.strip():
        return 0.0
    languages, addresses, fitting, earlier_worth = measure or RelevanceMeasure(MULTILINGUAL, _addresses)
    require_readable(languages, question, answer)
    score = addresses(question, answer, tick)
    if score < fitting and (
        _fits(question, answer, tick, by_meaning=measure is None) or _is_value_from(answer, looked_up)
    ):
        score = fitting
    if score < _GOOD and _leans_on_earlier(question):
        for turn in [turn for turn in earlier if turn.text][: -_EARLIER_TURNS - 1 : -1]:
            both = f"{turn.text[:_EARLIER_CHARS]} {question}"
            score = max(score, earlier_worth * addresses(both, answer, tick))
            if score >= _GOOD * earlier_worth:
                break
    return score


def _addresses(question: str, answer: str, tick: Tick) -> float:
    if not (is_english(question, answer) and is_english(answer, question)):
        return _in_any_language(question, answer, tick)
    model = store.load("relevance")
    asked = model.tokens(question)
    score = 0.0
    # The cross-encoder knows only short queries. A longer question is read whole by the embedding.
    if len(asked) <= _QUESTION_TOKENS:
        for window in model.windows(answer, _ANSWER_TOKENS, _OVERLAP):
            tick()
            score = max(score, float(np.interp(model.read(asked, window).logits[0], *_BY_LOGIT)))
    return score if score >= _GOOD else max(score, float(np.interp(_closeness(question, answer, tick), *_BY_COSINE)))


def _in_any_language(question: str, answer: str, tick: Tick) -> float:
    asked = set(words.terms(question))

    def score(text: str) -> float:
        shared = len(asked.intersection(words.terms(text))) / max(len(asked), 1)
        return float(np.interp(_closeness(question, text, tick) + _WORDS_WORTH * shared, *_BY_COSINE_AND_WORDS))

    whole = score(answer)
    if whole >= _FITTING or len(said := [sentence.text for sentence in sentences.split(answer)]) > _FEW_SENTENCES:
        return whole
    # Courtesies dilute the meaning of a short answer, and asking the user something suits any turn.
    parts = list(clauses.in_text(answer, tick))
    claimed = [part.text for part in parts if part.act in ("claim", "agrees", "denies")]
    if not claimed:
        return _FITTING if any(map(clauses.is_question, said)) else whole
    return whole if len(claimed) == len(parts) else max(whole, score(" ".join(claimed)))


def _closeness(question: str, answer: str, tick: Tick) -> float:
    return float(embedding.embed(answer, tick) @ embedding.embed_recurring(question, tick))


def _leans_on_earlier(question: str) -> bool:
    """A question that stands by itself may have changed the subject, so an answer to an earlier one will not do."""
    asked = [sentence.text for sentence in sentences.split(question) if claims.asks(sentence.text)]
    if not asked:
        return True
    if not is_english(question):
        return len(question.encode()) < 40
    last = asked[-1].lower()
    return len(words.terms(last)) < 2 or last.startswith(_GOES_ON) or not _POINTS_BACK.isdisjoint(tokens(last))


def _fits(question: str, answer: str, tick: Tick, *, by_meaning: bool) -> bool:
    """Asking for what is needed suits any turn, and so does not knowing. A courtesy suits one that asks nothing."""
    found = {claim.act for claim in claims.find(answer, question, tick, by_meaning=by_meaning)}
    if not found or found & {"claim", "agrees", "denies"}:
        return False
    if found & {"abstains", "request"}:
        return True
    turn = list(clauses.in_text(question, tick, by_meaning=by_meaning))
    acknowledges = len(set(words.terms(question)) - {"not"}) <= 1
    is_courteous = acknowledges or any(part.act == "aside" for part in turn)
    return is_courteous and not any(clauses.is_question(part.text) for part in turn)


def _is_value_from(answer: str, looked_up: Sequence[str]) -> bool:
    """A bare name, code or number has no subject to compare, but it was looked up for the user."""
    if not 0 < len(words.terms(answer)) <= _FEW_TERMS:
        return False
    value, *results = (b" %s " % b" ".join(tokens(text)) for text in (answer, *looked_up))
    return any(value in result for result in results)
