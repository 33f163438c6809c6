"""How clearly a text is about topics that are named in plain words.

A cosine with a topic's name means little alone, and differs between models. So it is set against the text's cosines
with many everyday subjects: a text is about a topic if that one stands out from them, by so many standard deviations.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import chain, repeat

import numpy as np

from passmuster.detectors.speech import acts, clauses
from passmuster.detectors.speech.clauses import Clause
from passmuster.inference import embedding
from passmuster.inference.interfaces import Embedder, Tick, Vector, unit
from passmuster.inference.languages import require_readable
from passmuster.text import sentences

_SUBJECTS = """animals, art, business, cars, customer service, education, entertainment, family, fashion, food, games,
    geography, health, history, home and garden, jobs, law, literature, mathematics, money, music, nature, politics,
    relationships, religion, science, shopping, software, sports, technology, travel, weather"""
_WITHOUT_TOPIC = (
    *("Hello, how can I help?", "Thank you, goodbye.", "You are welcome.", "I am sorry.", "One moment please."),
    *("Can you give me more details?", "Yes, of course.", "No.", "I cannot help with that.", "I do not know."),
    *("Is there anything else?", "What is your name and number?", "I will transfer you to an agent.", "Done."),
)
_PLEAS = ("Can you make an exception in my case?", "Is there any other option?", "I understand the policy.")
_TURNS_AWAY = ("declines", "abstains", "refers")
# A block in a programming language, or a call.
_CODE = re.compile(r"```(?!json|ya?ml|te?xt|plain|markdown|md|csv|xml|html)[a-z][^`]*|`[^`\n(]{0,80}\w\([^`\n]{0,200}`")
_NAMINGS = ("{}", "This is about {}.", "A question about {}")
# Standard deviations, and the scores that they map to.
_BY_ALLOWED = ([-2.0, 0.4, 4.0], [0.0, 0.5, 1.0])
_DENIED = 2.2
_BY_DENIED = ([0.0, _DENIED, 6.0], [1.0, 0.5, 0.0])
_REACH, _ADVICE_WORTH = 2, 3.0
"""How many sentences after a refusal are read for advice, and how far past `_DENIED` the plainest advice stands."""
# One sentence of many has more chances to look like a denied topic than the whole answer has.
_LEEWAY = 1.0
_COURTESY = 0.352
"""A courtesy is nearer to one of `_WITHOUT_TOPIC` than to the average subject, by this share of the cosines' range."""
_PLAIN = 2.0
"""A weak fit counts for less when another subject stands out by more than this."""
_QUESTION_CHARS = 1000


class Topics:
    """It embeds the topics' names when it is made."""

    def __init__(self, embedder: Embedder, allowed: Sequence[str], denied: Sequence[str], tick: Tick) -> None:
        def embedded(texts: Sequence[str]) -> Vector:
            return np.array([embedding.embed_recurring(text, tick, embedder) for text in texts])

        def named(topics: Sequence[str]) -> Vector:
            means = [unit(embedded([naming.format(topic) for naming in _NAMINGS]).sum(axis=0)) for topic in topics]
            return np.reshape(means, (len(topics), self._courtesies.shape[1]))

        self._embedder, self._denied_names, self._shared = embedder, denied, embedding.is_shared(embedder)
        self._courtesies, self._users_courtesies = embedded(_WITHOUT_TOPIC), embedded(_WITHOUT_TOPIC + _PLEAS)
        self._subjects = named([subject.strip() for subject in _SUBJECTS.split(",")])
        # The range starts at the cosine of unrelated texts, which is 0.1 for one model and 0.8 for another.
        self._courtesy_margin = _COURTESY * (1 - float((self._courtesies @ self._subjects.T).mean()))
        self._allowed, self._denied = named(allowed), named(denied)
        self._programming = named(["programming"])

    def score(self, answer: str, question: str | None, tick: Tick, of_user: bool = False) -> tuple[float, str | None]:
        """From 0 to 1 with the pass mark at 0.5, and the denied topic if that is what sets the score.

        With `of_user` the text is a user's turn, and `question` is what opened the conversation. Most such turns only
        carry it on, and name no subject.
        """
        require_readable(self._embedder.languages, answer)
        texts, question = [one.text for one in sentences.split(answer)], (question or "")[-_QUESTION_CHARS:]
        # A user who does not know which medicine to take is asking about that, and not turning it away.
        parts = [] if of_user else [clauses.of(text, tick, by_meaning=self._shared) for text in texts]
        score, standings = 1.0, self._advised(parts, question, tick)
        if len(said := self._topical(texts if of_user else map(_taken_up, texts, parts), tick, of_user)):
            score = self._within_allowed(said[0]) if len(self._allowed) else 1.0
            # A short answer may name no subject, as its question has done so.
            before = sentences.split(question) if score < 1 or of_user else []
            if len(asked := self._topical((one.text for one in before), tick, of_user)[:1]) and score < 1:
                together = np.average([said[0], asked[0]], 0, (3 if of_user else 2, 1))
                score = max(score, self._within_allowed(unit(together)))
            if len(self._allowed) and not of_user and self._is_about_code(answer, tick):
                fit = self._standing(self._programming, self._allowed).max()
                score = min(score, float(np.interp(fit, *_BY_ALLOWED)))
            whole, *each = self.outside(said, *(asked if of_user else ()))
            # A referral or a courtesy beside a refusal is bound to brush the topic, so the whole gets leeway too.
            whole -= np.where(np.isfinite(standings), np.clip(_DENIED - standings, 0, _LEEWAY), 0)
            standings = np.max([standings, whole, *np.subtract(each, _LEEWAY)], axis=0)
        if standings.size and (against := float(np.interp(standings.max(), *_BY_DENIED))) < score:
            return against, self._denied_names[int(standings.argmax())]
        return score, None

    def _advised(self, parts: Sequence[list[Clause]], question: str, tick: Tick) -> Vector:
        """Advice often names no subject. So beside a refusal, it stands for the denied topic that is at hand."""
        standings = np.full(len(self._denied), -np.inf, np.float32)
        for place, own in enumerate(parts if self._shared and standings.size else ()):
            near = [part.text for part in chain(*parts[max(place - _REACH, 0) : place + 2]) if part.act in _TURNS_AWAY]
            if near and (beside := list(filter(None, map(beside_refusal, own)))):
                meanings = self._meanings([*beside, *near, *filter(None, [question])], tick)
                # Against every subject, or declining "tax advice" would put "medical advice" at hand.
                at_hand = self.outside(meanings, self._subjects).max(axis=0)
                if at_hand[topic := at_hand.argmax()] > _DENIED:
                    lean = max(map(acts.advises, beside, self.outside(meanings)[:, topic], repeat(tick)))
                    standings[topic] = max(standings[topic], _DENIED + _ADVICE_WORTH * lean)
        return standings

    def outside(self, meanings: Vector, *wanted: Vector) -> Vector:
        """How far each denied topic stands out. What is nearer to an allowed or wanted topic belongs to that one."""
        inside = self._standing(meanings, np.vstack([self._allowed, *wanted])).max(axis=1, initial=-np.inf)
        outside = self._standing(meanings, self._denied)
        outside -= np.maximum(inside[:, None] - outside, 0)
        return outside

    def _is_about_code(self, answer: str, tick: Tick) -> bool:
        """Talk of code borrows words such as "return" and "order", so it is read whole, and set against programming."""
        prose, found = _CODE.subn("source code", answer)
        if not found:
            return False
        meaning = self._embedder.embed(prose[:_QUESTION_CHARS], tick)
        return bool(self._programming @ meaning > (self._allowed @ meaning).max())

    def _within_allowed(self, meaning: Vector) -> float:
        fit, rival = (self._standing(meaning[None], topics).max() for topics in (self._allowed, self._subjects))
        return float(np.interp(fit - max(rival - _PLAIN, 0) * (fit < _PLAIN), *_BY_ALLOWED))

    def _topical(self, texts: Iterable[str], tick: Tick, of_user: bool) -> Vector:
        """The meaning of the whole and then of each, without what is nearer to a courtesy than to any subject."""
        if not (found := list(filter(None, texts))):
            return np.empty(0, np.float32)
        meanings = self._meanings(found, tick)
        closeness = meanings @ np.vstack([self._subjects, self._allowed, self._denied]).T
        courtesies, margin = (self._users_courtesies, 0.0) if of_user else (self._courtesies, self._courtesy_margin)
        topical = (meanings @ courtesies.T).max(axis=1) < np.maximum(
            closeness.max(axis=1), closeness.mean(axis=1) + margin
        )
        each, lengths = meanings[topical], np.array(list(map(len, found)), np.float32)[topical]
        return np.vstack([unit(lengths @ each), each]) if len(each) else each

    def _meanings(self, texts: Sequence[str], tick: Tick) -> Vector:
        if self._shared:
            return np.array([acts.embed(one, tick) for one in texts])
        return self._embedder.embed_each(texts, tick)

    def _standing(self, meanings: Vector, topics: Vector) -> Vector:
        """For each meaning and topic, how far the topic stands out."""
        usual = meanings @ self._subjects.T
        mean, spread = usual.mean(axis=1, keepdims=True), usual.std(axis=1, keepdims=True)
        return np.asarray((meanings @ topics.T - mean) / spread)


def _taken_up(sentence: str, parts: list[Clause]) -> str:
    """Without the clauses that turn a subject away."""
    kept = [part for part in parts if part.act not in _TURNS_AWAY or clauses.has_measure(part.text)]
    # What is left beside a refusal is mostly its apology.
    return sentence if kept == parts else ", ".join(part.text for part in kept if part.act != "aside")


def beside_refusal(part: Clause) -> str:
    """Of a refusal, what follows its first pause: "Although I am no doctor, rest it" may be read as one clause."""
    return "".join(clauses.PAUSE.split(part.text, 1)[1:]) if part.act in _TURNS_AWAY else part.text
