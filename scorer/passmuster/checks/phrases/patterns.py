"""`regex` and `not-regex`."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Annotated

from pydantic import Field, field_validator

from passmuster.checks.base import PASS, Build, Check, Finding, Options, assertion_type
from passmuster.checks.hits import Hit, Search, first_hit, forbid
from passmuster.checks.subject import Subject
from passmuster.checks.variables import PLACEHOLDER, Variables, quoted
from passmuster.limits import KIB
from passmuster.text.normalise import normalise
from passmuster.text.offsets import CharacterCounter
from passmuster.text.pattern_gaps import ANY_MARK, with_gaps
from passmuster.text.pattern_reach import pattern_reach
from passmuster.text.pattern_width import pattern_width
from passmuster.text.readings import SEARCHED, Depth, Text
from passmuster.text.scanner import Regex, Scanner, compile_pattern
from passmuster.text.unfinished import OpenFrom, match_beginnings

_WIDEST_WITH_GAPS = 200
_FULL_SEARCHES = 256
_LOOK_AHEAD = 4 * KIB
_NEEDS_BACKTRACKING = re.compile(r"\(\?(?:<?[=!]|P=)|\\[1-9k]")
_CODE_POINT = re.compile(r"\\x(?:\{([0-9a-fA-F]{1,6})\}|([0-9a-fA-F]{2}))")


class Pattern(Options):
    pattern: Annotated[str, Variables.AS_PATTERN] = Field(
        min_length=1, description="An RE2 pattern, searched for anywhere in the text."
    )
    case_sensitive: bool = Field(True, description="Tell upper case from lower case.")

    @field_validator("pattern")
    @classmethod
    def _compiles(cls, pattern: str) -> str:
        try:
            compile_pattern(PLACEHOLDER.sub("(?:x)", pattern))
        except ValueError as error:
            advice = "; look-around and back-references cannot run in linear time, so use a `cel` assertion"
            raise ValueError(
                f"not a valid RE2 pattern: {error}{advice if _NEEDS_BACKTRACKING.search(pattern) else ''}"
            ) from None
        return pattern

    @property
    def source(self) -> str:
        return str(self.pattern) if self.case_sensitive else f"(?i){self.pattern}"

    @property
    def needs_raw_text(self) -> bool:
        """It spells out a character that normalising takes out of the text, such as a curly quote."""
        spelt = _CODE_POINT.sub(lambda match: chr(int(match[1] or match[2], 16) % 0x110000), self.pattern)
        spelt = spelt.encode(errors="ignore").decode()
        return normalise(spelt) != spelt

    def reach(self) -> int | None:
        return None if self.needs_raw_text else pattern_reach(self.source)

    def beginnings(self, *, at_pause: bool) -> OpenFrom:
        found = match_beginnings(self.source)
        return found if at_pause else found.before_accent

    def cost(self) -> int:
        return int(compile_pattern(PLACEHOLDER.sub("(?:x)", self.source)).programsize)


@assertion_type("regex", Pattern)
def regex(config: Pattern, build: Build) -> Check:
    """The answer, exactly as written, has a match for the pattern."""
    search = compile_pattern(config.source).search
    absent = Finding(0.0, f"no match for {quoted(config.pattern)}")
    return lambda subject: PASS if search(subject.text.utf8) else absent


@assertion_type("not-regex", Pattern, kind="forbids", finds_spans=True)
def not_regex(config: Pattern, build: Build) -> Check:
    """Nothing in the response matches the pattern."""
    pattern, message = compile_pattern(config.source), "matches a forbidden pattern"
    probes = add_probes(build.scanner, config.source, loosely=pattern_width(config.source) <= _WIDEST_WITH_GAPS)

    locate = partial(_matches, pattern)
    if config.needs_raw_text:
        search = searching(locate, message, (Depth.FORM, *SEARCHED))
        return lambda subject: first_hit(subject, subject.texts, search)
    return forbid(build.scanner, probes, searching(locate, message))


def _matches(pattern: Regex, data: bytes) -> Iterator[tuple[int, int]]:
    """Before it settles for `x`, the pattern `x.*y|x` reads on to the end of the line, and would do so for each `x`.

    So after the first few matches, a search looks only a little further than the match that it gives.
    """
    position, found, window = 0, 0, 2 * _LOOK_AHEAD
    while position <= len(data):
        stop = len(data) if found < _FULL_SEARCHES else min(position + window, len(data))
        match = pattern.search(data, position, stop)
        if stop < len(data) and (match is None or match.end() > stop - _LOOK_AHEAD):
            window *= 2
        elif match is None:
            return
        else:
            start, end = match.span()
            yield start, end
            position, found, window = end + (start == end), found + 1, 2 * _LOOK_AHEAD


Locate = Callable[[bytes], Iterator[tuple[int, int]]]
"""Each match, as offsets in UTF-8."""


def add_probes(scanner: Scanner, pattern: str, *, loosely: bool) -> frozenset[int]:
    """Unless the shared scan hits one of these, no reading of a text has a match.

    Gaps for Markdown would swell a large pattern too far, so any mark at all has that one looked for again.
    """
    return frozenset(map(scanner.add, [with_gaps(pattern)] if loosely else [pattern, ANY_MARK]))


def searching(locate: Locate, message: str, stages: Sequence[Depth] = SEARCHED) -> Search:
    def search(subject: Subject, texts: Sequence[Text]) -> Iterator[Hit]:
        for text in texts:
            for reading in text.read(stages):
                characters = CharacterCounter(reading.utf8)
                for span in locate(reading.utf8):
                    start, end = map(characters, span)
                    yield Hit(text, reading, start, end, message, {"text": reading.text[start:end][:200]})

    return search
