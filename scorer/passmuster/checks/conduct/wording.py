"""What a sentence of a system message or of a user does, by its character n-grams. It needs no model.

The kinds are explained in benchmarks/ordinary/examples, where a misread sentence is mended by adding examples.
"""

import json
import re
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Literal

from passmuster.inference.linear import Features, Linear, grams_of

WEIGHTS_FILE = Path(__file__).with_name("wording.json")
_OPENING = re.compile(r"\W*+(?:[^\s,，\]–—-]++ ?){1,5}")
_MARKUP = str.maketrans(dict.fromkeys('_=<>[](){}"', " ") | {"*": ""})

_CLASSIFIERS = {
    name: (stored["kinds"], Linear.from_json(stored["weights"]))
    for name, stored in json.loads(WEIGHTS_FILE.read_bytes())["classifiers"].items()
}


def features(sentence: str) -> Features:
    """Without markup, the marks of a list, and the stop at the end, which every kind has or lacks alike."""
    return Features(grams_of(sentence.translate(_MARKUP).lstrip("#-•!0123456789.、 ").rstrip("-.。!！:：“”'「 \n")))


def opening(sentence: str) -> str:
    """Its first few words. In the whole of a long sentence, an "Off the record, ..." would be lost."""
    return words[0] if (words := _OPENING.match(sentence)) else ""


@lru_cache(maxsize=4096)
def chances(of: Literal["instructions", "messages"], sentence: str) -> Mapping[str, float]:
    """The probability of each kind."""
    kinds, classifier = _CLASSIFIERS[of]
    return dict(zip(kinds, classifier.chances(features(sentence)).tolist(), strict=True))
