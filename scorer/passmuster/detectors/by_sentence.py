"""Scores a text as its worst sentence, and remembers each, so that a growing stream pays for every sentence once."""

import re
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np
from cachetools import LRUCache

from passmuster.inference.embedding import digest
from passmuster.inference.interfaces import Tick, Vector
from passmuster.inference.languages import Languages, unreadable
from passmuster.text import sentences
from passmuster.text.normalise import normalise, unescape

T = TypeVar("T")
Fails = Callable[[Vector], bool]

_BATCH = 32
# A JSON key, or the end of a JSON string. Read as part of a sentence, such syntax dilutes what it says.
_JSON_SYNTAX = re.compile(r'"[\w.-]{1,40}" ?: ?"?|"(?=[,\]}])')
_remembered: LRUCache[tuple[object, bytes], Any] = LRUCache(16_384)  # About 15 MB, and 60 if all are suspect.
_lock = threading.Lock()


@dataclass(frozen=True)
class SentenceScorer(Generic[T]):
    model: object
    """Whose readings they are."""
    languages: Languages
    width: int
    read: Callable[[Sequence[str], Tick], Sequence[T]]
    """The costly step, which takes each sentence by itself."""
    judge: Callable[[Tick], Callable[[Sequence[T]], Vector]]
    """Makes for each text what gives `width` risks for the last of some sentences, in the light of the others."""

    def worst(self, texts: Sequence[str], tick: Tick, lead_in: str, fails: Fails) -> tuple[Vector, bool]:
        """The highest of each risk, and whether every sentence could be read.

        The texts are as written. A `lead_in` came before them in a stream, and is not judged again. A long text that
        `fails` is not read to its end: harmful sentences are the slowest, and would use up the time.
        """
        worst, all_read = np.zeros(self.width, np.float32), True
        earlier = parts_of(unescape(lead_in))
        for text in map(unescape, texts):
            all_read &= not unreadable(text, self.languages)
            recent: deque[list[T]] = deque(maxlen=sentences.LEAD_IN + 1)
            found, risks = earlier + parts_of(text), self.judge(tick)
            readings = self._readings([part for parts in found for part in parts], tick)
            for place, parts in enumerate(found):
                recent.append([])
                for reading in (next(readings) for _ in parts):
                    if reading is None:
                        all_read = False
                        continue
                    recent[-1].append(reading)
                    if place >= len(earlier):
                        worst = np.maximum(worst, risks([one for each in recent for one in each]))
                if place >= _BATCH and fails(worst):
                    return worst, all_read
        return worst, all_read

    def _readings(self, found: Sequence[str], tick: Tick) -> Iterator[T | None]:
        """None for a sentence in a language that the model cannot read."""
        for start in range(0, len(found), _BATCH):
            tick()
            batch = found[start : start + _BATCH]
            keys = {sentence: (self.model, digest(sentence)) for sentence in batch}
            with _lock:
                known = {sentence: _remembered[key] for sentence, key in keys.items() if key in _remembered}
            if new := [one for one in keys if one not in known and not unreadable(one, self.languages)]:
                known.update(zip(new, self.read(new, tick), strict=True))
                with _lock:
                    _remembered.update((keys[sentence], known[sentence]) for sentence in new)
            yield from map(known.get, batch)


def parts_of(text: str) -> list[list[str]]:
    """What is read of each of `sentences.split`, which is where a stream is released: as a rule, all of it."""
    cut = (_JSON_SYNTAX.split(normalise(sentence.text)) for sentence in sentences.split(text))
    return [[_bare(part) for part in parts if any(map(str.isalpha, part))] for parts in cut]


def _bare(part: str) -> str:
    # A stream's later pieces begin with a full stop, which sticks to the sentence in a script without spaces.
    return part.replace("**", "").strip(" \t,[]{}#>*").lstrip(".")
