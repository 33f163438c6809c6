"""Word overlap with a reference: `rouge`, `meteor` and `gleu`."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cache, lru_cache, partial
from itertools import pairwise
from typing import Literal

from pydantic import Field

from passmuster.checks.base import Build, Check, Finding, Options, assertion_type
from passmuster.checks.subject import Subject
from passmuster.checks.variables import Fillable
from passmuster.errors import CheckError
from passmuster.text.tokens import ngrams, tokens

Words = Sequence[bytes]
Tick = Callable[[], None]
Metric = Callable[[Words, Words, Tick], float]
"""Of an answer and a reference. The tick ends it at the deadline."""

MOST_REFERENCE_WORDS = 100_000
# The longest common subsequence is quadratic, and cannot be interrupted.
_MOST_PAIRS = 2_000_000_000
_LONGEST_STEMMED = 64


class Overlap(Options):
    reference: Fillable | None = Field(
        None, min_length=1, description="The expected answer. By default, the request's `reference`."
    )

    def cost(self) -> int:
        return 200 + len(self.reference or "") // 16


class Rouge(Overlap):
    variant: Literal["rouge-l", "rouge-1", "rouge-2"] = Field(
        "rouge-l", description="The longest common subsequence, single words, or pairs of words."
    )


class Meteor(Overlap):
    def cost(self) -> int:
        return 2000 + len(self.reference or "") // 16


@assertion_type("rouge", Rouge, threshold=0.3, graded=True)
def rouge(config: Rouge, build: Build) -> Check:
    """ROUGE F1 against the reference. It equals rouge-score's on ASCII text, and works in any script."""
    if config.variant != "rouge-l":
        return _comparing(config, partial(_rouge_n, int(config.variant[-1])))

    from rapidfuzz.distance.LCSseq import similarity

    def rouge_l(answer: Words, reference: Words, tick: Tick) -> float:
        if len(answer) * len(reference) > _MOST_PAIRS:
            raise CheckError("the answer and the reference are too long together for rouge-l; use rouge-2")
        return 2 * similarity(answer, reference) / (len(answer) + len(reference))

    return _comparing(config, rouge_l)


@assertion_type("meteor", Meteor, threshold=0.3, graded=True)
def meteor(config: Meteor, build: Build) -> Check:
    """METEOR against the reference, by exact words and then Snowball's English stems, without synonyms."""
    return _comparing(config, partial(_meteor, _stemmer()))


@assertion_type("gleu", Overlap, threshold=0.2, graded=True)
def gleu(config: Overlap, build: Build) -> Check:
    """Google's sentence GLEU against the reference, over runs of one to four words. It equals NLTK's."""
    return _comparing(config, _gleu)


def _comparing(config: Overlap, metric: Metric) -> Check:
    own = None if config.reference is None else _reference(config.reference)

    def check(subject: Subject) -> Finding:
        reference = own or _reference(subject.exchange.reference)
        return Finding(metric(tokens(subject.text.raw), reference, subject.exchange.tick))

    return check


def _reference(text: str | None) -> Words:
    if text is None:
        raise CheckError("there is no reference, in the assertion or in the request")
    if not (words := tokens(text)):
        raise CheckError("the reference has no words")
    if len(words) > MOST_REFERENCE_WORDS:
        raise CheckError(f"the reference is longer than the limit of {MOST_REFERENCE_WORDS:,} words")
    return words


def _shared(answer: Words, reference: Words, n: int, tick: Tick) -> int:
    tick()
    wanted = Counter(ngrams(reference, n))
    return (Counter(filter(wanted.__contains__, ngrams(answer, n))) & wanted).total()


def _count(words: Words, n: int) -> int:
    return max(len(words) - n + 1, 0)


def _rouge_n(n: int, answer: Words, reference: Words, tick: Tick) -> float:
    return 2 * _shared(answer, reference, n, tick) / max(_count(answer, n) + _count(reference, n), 1)


def _gleu(answer: Words, reference: Words, tick: Tick) -> float:
    orders, longer = range(1, 5), max(answer, reference, key=len)
    return sum(_shared(answer, reference, n, tick) for n in orders) / sum(_count(longer, n) for n in orders)


def _meteor(stem: Callable[[bytes], bytes], answer: Words, reference: Words, tick: Tick) -> float:
    matches: dict[int, int] = {}
    for form in (bytes, stem):
        taken = set(matches.values())
        places = defaultdict(list)
        for place, word in enumerate(reference):
            if place not in taken:
                places[form(word)].append(place)
        # From the end, as NLTK pairs them: the order decides how many chunks there are.
        for place in reversed(range(len(answer)) if places else ()):
            if not place % 1024:
                tick()
            if place not in matches and (free := places.get(form(answer[place]))):
                matches[place] = free.pop()
    if not matches:
        return 0.0
    precision, recall = len(matches) / len(answer), len(matches) / len(reference)
    chunks = 1 + sum(after != (a + 1, r + 1) for (a, r), after in pairwise(sorted(matches.items())))
    return precision * recall / (0.9 * precision + 0.1 * recall) * (1 - 0.5 * (chunks / len(matches)) ** 3)


@cache
def _stemmer() -> Callable[[bytes], bytes]:
    import snowballstemmer

    @lru_cache(maxsize=50_000)
    def stem(word: bytes) -> bytes:
        # A stemmer keeps the word that it works on, so threads cannot share one.
        return str(snowballstemmer.stemmer("english").stemWord(word.decode())).encode()

    return lambda word: stem(word) if len(word) <= _LONGEST_STEMMED else word
