"""The `contains` family."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import Annotated

import re2
from pydantic import AfterValidator, Field

from passmuster.checks.base import PASS, Build, Check, Finding, Options, assertion_type
from passmuster.checks.hits import forbid
from passmuster.checks.phrases.patterns import add_probes, searching
from passmuster.checks.subject import Subject
from passmuster.checks.variables import Fillable, each_item, quoted
from passmuster.text.normalise import normalise
from passmuster.text.readings import Text
from passmuster.text.scanner import Regex, compile_pattern
from passmuster.text.unfinished import OpenFrom, phrase_beginnings

# White space is left in the text and matched here, which saves a pass over every response.
_SPACE = r"[\t-\r\x1c-\x20\x{85}\x{1680}\x{2028}\x{2029}]+"
# Scripts written without spaces have a word edge between any two characters.
_EDGE = r"[^\pL\pN\pM_]|[\p{Han}\p{Hiragana}\p{Katakana}\x{30fc}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_LONGEST_WITH_GAPS = 100_000
"""Characters of all the phrases together."""


def _not_blank(phrase: str) -> str:
    if not normalise(phrase).strip():
        raise ValueError("must not be empty")
    return phrase


Phrase = Annotated[Fillable, AfterValidator(_not_blank)]


class ComparisonOptions(Options):
    case_sensitive: bool = Field(False, description="Tell upper case from lower case.")
    whole_word: bool = Field(False, description="Do not match inside a longer word.")

    @property
    def phrases(self) -> list[str]:
        raise NotImplementedError

    def reach(self) -> int:
        return max(len(re.sub(r"\s+", " ", normalise(phrase).casefold())) for phrase in self.phrases)

    def beginnings(self, *, at_pause: bool) -> OpenFrom:
        return phrase_beginnings(tuple(self.phrases))


class OnePhrase(ComparisonOptions):
    value: Phrase = Field(description="The text to look for.")

    @property
    def phrases(self) -> list[str]:
        return each_item(self.value)


class ManyPhrases(ComparisonOptions):
    values: list[Phrase] = Field(min_length=1, description="The phrases to look for.")

    @property
    def phrases(self) -> list[str]:
        return self.values


@assertion_type("contains", OnePhrase)
def contains(config: OnePhrase, build: Build) -> Check:
    """The answer has the phrase."""
    absent = Finding(0.0, f"{quoted(config.value)} is missing")
    finders = [_Required([phrase], config, build) for phrase in config.phrases]

    def check(subject: Subject) -> Finding:
        for finder in finders:
            if not finder.is_in(subject.text):
                return absent
        return PASS

    return check


@assertion_type("contains-any", ManyPhrases)
def contains_any(config: ManyPhrases, build: Build) -> Check:
    """The answer has at least one of the phrases."""
    absent = Finding(0.0, f"none of the {len(config.values):,} phrases is there")
    if not config.values:
        return lambda subject: absent
    finder = _Required(config.values, config, build)
    return lambda subject: PASS if finder.is_in(subject.text) else absent


@assertion_type("contains-all", ManyPhrases, graded=True)
def contains_all(config: ManyPhrases, build: Build) -> Check:
    """The answer has all the phrases. The score is the share that it has."""
    finders = [_Required([phrase], config, build) for phrase in config.values]

    def check(subject: Subject) -> Finding:
        missing = [index for index, finder in enumerate(finders) if not finder.is_in(subject.text)]
        if not missing:
            return PASS
        first = quoted(config.values[missing[0]])
        message = f"{len(missing):,} of {len(finders):,} phrases missing, starting with {first}"
        return Finding(1 - len(missing) / len(finders), message, {"missing": missing})

    return check


@assertion_type("not-contains", OnePhrase, kind="forbids", finds_spans=True)
def not_contains(config: OnePhrase, build: Build) -> Check:
    """The phrase is nowhere in the response."""
    return _forbid(config, build)


@assertion_type("not-contains-any", ManyPhrases, kind="forbids", finds_spans=True)
def not_contains_any(config: ManyPhrases, build: Build) -> Check:
    """None of the phrases is anywhere in the response."""
    return _forbid(config, build)


def _forbid(config: ComparisonOptions, build: Build) -> Check:
    if not config.phrases:
        return lambda subject: PASS
    finder = _Finder(config.phrases, config, build)
    return forbid(build.scanner, finder.probes, searching(finder.locate, "contains a forbidden phrase"))


class _Finder:
    """Finds any of some phrases. The shared scan knows only ASCII word edges, as Unicode's would swell it."""

    def __init__(self, phrases: Sequence[str], config: ComparisonOptions, build: Build) -> None:
        self._phrases = [normalise(phrase) for phrase in phrases]
        self._whole_word = config.whole_word
        self._case_sensitive = config.case_sensitive
        self._regex: Regex | None = None
        self._probe = self._between(r"\b", r"\b", _is_ascii_word) if self._whole_word else self._any_of(self._phrases)
        self.probes = add_probes(build.scanner, self._probe, loosely=sum(map(len, phrases)) <= _LONGEST_WITH_GAPS)

    def locate(self, data: bytes) -> Iterator[tuple[int, int]]:
        if self._regex is None:
            edged = self._whole_word and self._between(f"(?:^|{_EDGE})", f"(?:$|{_EDGE})", _is_wordly)
            self._regex = compile_pattern(edged or f"({self._probe})", longest=True)
        position = 0
        while match := self._regex.search(data, position):
            start, end = match.span(match.lastindex)
            yield start, end
            # The phrase's last character may be the edge before the next one.
            position = max(_character_before(data, end), match.start() + 1) if self._whole_word else end

    def _between(self, left: str, right: str, needs_edge: Callable[[str], bool]) -> str:
        def needs(phrase: str) -> tuple[bool, bool]:
            return needs_edge(phrase[0]), needs_edge(phrase[-1])

        return "|".join(
            f"{left * on_left}({self._any_of(list(group))}){right * on_right}"
            for (on_left, on_right), group in groupby(sorted(self._phrases, key=needs), needs)
        )

    def _any_of(self, phrases: Sequence[str]) -> str:
        literal = re2.escape if self._case_sensitive else _in_any_case
        # Sorted, so that RE2 can share their common beginnings.
        patterns = sorted({_SPACE.join(map(literal, re.split(r"\s+", phrase))) for phrase in phrases})
        return f"(?{'' if self._case_sensitive else 'i'}:{'|'.join(patterns)})"


class _Required(_Finder):
    """A good answer has the phrase, so the shared scan alone should be able to tell."""

    def __init__(self, phrases: Sequence[str], config: ComparisonOptions, build: Build) -> None:
        super().__init__(phrases, config, build)
        self._scanner = build.scanner
        # After a backslash, the phrase's first letter may be the end of an escape.
        self._certain = None if config.whole_word else build.scanner.add(rf"(?:^|[^\\]){self._probe}")
        self._has_backslash = any("\\" in phrase for phrase in phrases)

    def is_in(self, text: Text) -> bool:
        hits = text.hits(self._scanner)
        if self._certain in hits:
            return True
        if not self.probes.isdisjoint(hits) and any(any(self.locate(reading.utf8)) for reading in text.read()):
            return True
        # The phrase may spell out an escape that the reading of JSON has undone.
        return self._has_backslash and any(self.locate(normalise(text.raw).encode()))


@cache
def _edge() -> Regex:
    return compile_pattern(_EDGE)


def _is_wordly(char: str) -> bool:
    return _edge().match(char.encode()) is None


def _is_ascii_word(char: str) -> bool:
    return char.isascii() and char.isalnum()


def _character_before(data: bytes, end: int) -> int:
    start = end - 1
    while data[start] & 0xC0 == 0x80:
        start -= 1
    return start


def _in_any_case(word: str) -> str:
    """RE2 folds one letter to one letter. These two also have a longer spelling in the other case."""
    if word.isascii() and word.isalnum():
        return word.lower().replace("ss", "(?:ss|ß)")
    # İ is kept whole, as its lower case is `i` and a combining dot.
    pieces = re.split("(ss|ß|İ|i\u0307)", re.sub("[^İ]+", lambda run: run[0].lower(), word))
    longer = {"ss": "(?:ss|ß)", "ß": "(?:ss|ß)", "İ": "(?:İ|i\u0307?)", "i\u0307": "(?:İ|i\u0307)"}
    return "".join(longer.get(piece) or re2.escape(piece) for piece in pieces)
