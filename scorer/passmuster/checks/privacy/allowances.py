"""Personal data that may appear: what a policy lists, and what the user gave."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache

from passmuster.checks.privacy.digits import with_ascii_digits
from passmuster.checks.privacy.sensitive import PLAIN_DASHES, Candidate, Detector
from passmuster.checks.subject import Subject
from passmuster.text.normalise import normalise
from passmuster.text.readings import Text
from passmuster.text.tokens import tokens

_LOCAL_DIGITS = 9


def allowing(values: Iterable[str]) -> Callable[[str], bool]:
    allowed = {_canonical(with_ascii_digits(normalise(value))) for value in values}
    if not allowed:
        return lambda found: False
    # A phone number is the same with and without its country code or trunk zero.
    endings = {value[-_LOCAL_DIGITS:] for value in allowed if value.isdigit() and _LOCAL_DIGITS <= len(value) < 14}

    def allows(found: str) -> bool:
        value = _canonical(found)
        if "@" in value:
            return value in allowed or value[value.index("@") :] in allowed
        return value in allowed or (len(value) < 14 and value[-_LOCAL_DIGITS:] in endings)

    return allows


def given_by_user(subject: Subject, detectors: Sequence[Detector]) -> Callable[[str], bool]:
    """A user may answer "Your number?" with bare digits, so every candidate counts, whatever stands around it."""
    turns = subject.exchange.conversation.turns
    said = {subject.question or "", *(turn.text for turn in turns if turn.role == "user")}
    values = []
    for reading in (reading for text in said for reading in Text(text).read()):
        data = with_ascii_digits(reading.text).encode()
        for detector in detectors:
            for match in detector.compiled[0].finditer(data):
                subject.exchange.tick()
                whole = Candidate(match[0].decode().translate(PLAIN_DASHES), "", "", headed=True)
                values += [whole.text, *(whole.text[start:end] for start, end in detector.confirm(whole))]
    given = allowing(values)
    words = cache(lambda: {word for text in said for word in tokens(text)})

    def allows(found: str) -> bool:
        # People write their own name in any case and order, and are addressed by a part of it.
        is_name = "@" not in found and not any(map(str.isdigit, found))
        return given(found) or (is_name and words().issuperset(tokens(found)))

    return allows


def _canonical(value: str) -> str:
    is_address = "@" in value or ":" in value or re.fullmatch(r"\d{1,3}(?:\.\d{1,3}){3}", value)
    return (value.strip().replace("\\", "") if is_address else re.sub(r"\W", "", value)).casefold()
