"""Where personal data or a secret may have begun in a text that is still being written."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import takewhile

from passmuster.checks.privacy.digits import with_ascii_digits
from passmuster.checks.privacy.headings import LONGEST_HEADING, Headed, headed
from passmuster.checks.privacy.sensitive import CONTEXT, Detector
from passmuster.text.offsets import CharacterCounter
from passmuster.text.readings import Depth, Reading, Text
from passmuster.text.scanner import NEVER, compile_pattern
from passmuster.text.unfinished import MatchBeginnings, OpenFrom

_WORD = r"""(?:[!#-~£§À-ſ]|"[A-Za-z0-9])+|(?:['`]|=\{)[!-~£§À-ſ]*"""
"""Of what a secret can be made. A closing `"` ends it, unless it stands in other quotes or in ODBC's braces."""
_PASSPHRASE = r"""["'`](?:[a-z]{3,12} ){1,8}[a-z]{0,12}"""
_LONGEST_VALUE = 330
"""No address, number or secret takes more characters to be recognised, or to show where it ends."""
_PLAIN_WORDS = re.compile(r"[A-Za-z ,.;!?\n]{0,330}+\Z")
"""Only the last of these can be the beginning of anything."""
_PASSWORD_IN_URL = r"""://[^\s/:@"\[]*:[^\s"]*"""
_PRIVATE_KEY = r"-----BEGIN [A-Z0-9 ]*PRIVATE KEY|PuTTY-User-Key-File-"
_REST_OF_WORD = r"[!#-~]*(?: (?:[~/][!-~]*)?)?"
"""What follows an address shows whether it is a login or a shell's prompt."""
_AFTER_KEY_LINE = 160
"""So many characters after the opening of a private key, or after one of its lines, may still lead to another."""
_IN_QUOTES = re.compile(r"""(?<=["'`])[^\n]{0,200}\Z""")
_LEFT_OFF = re.compile(r"""(?:(?:^|\s)(?:[(*"']*[^\W\d_]+(?:['-][^\W\d_]+)*|[^\s@]*[.!?:])|[。！？：\n])[)*`"'\s]*\Z""")
"""A plain word, or the end of a sentence that is not also the middle of an address."""


class Beginnings:
    """Text is open from where a candidate may be beginning, or from a whole one that what follows may yet confirm."""

    def __init__(self, values: str, undecided: str, context: int, *, endless: str = NEVER, in_words: bool = False):
        """All three are RE2. `undecided` waits for `context` more characters, and `endless` may be of any length.

        With `in_words`, a value may be made of several plain words.
        """
        self._values, self._endless = MatchBeginnings(f"{values}|{endless}"), MatchBeginnings(endless)
        self._undecided, self._context, self._in_words = compile_pattern(undecided).finditer, context, in_words

    def __call__(self, text: str) -> int:
        if _PLAIN_WORDS.match(text) and not self._in_words:
            return max(text.rfind(" "), text.rfind("\n")) + 1
        tail = max(len(text) - _LONGEST_VALUE, 0)
        if tail and (earliest := self._endless(text)) < tail:
            return earliest
        text = with_ascii_digits(text[tail:])
        earliest, data = self._values(text), text.encode()
        for candidate in self._undecided(data):
            if _has_fewer(data[candidate.end() :].decode(), self._context):
                return tail + min(earliest, len(data[: candidate.start()].decode()))
        return tail + earliest

    def at_pause(self, text: str) -> int:
        """Where a hit may have begun once the model has turned to a tool call.

        It is more lenient, or the last word of a remark would hold up the whole call that follows it.
        """
        return len(text) if _LEFT_OFF.search(text, max(len(text) - 100, 0)) else self(text)


@cache
def personal_beginnings(*detectors: Detector) -> Beginnings:
    """The words after a number may say what it is."""
    numbers = "|".join(f"(?:{detector.pattern})" for detector in detectors if detector.cues) or NEVER
    others = [f"(?:{one.single or one.pattern}){_REST_OF_WORD}" for one in detectors if not one.cues]
    has_names = any(detector.name == "name" for detector in detectors)
    return Beginnings("|".join([numbers, *others]), numbers, CONTEXT, in_words=has_names)


@lru_cache(maxsize=1)
def last_run(text: str) -> int:
    """Where the digits and separators that end the text begin. It is asked for each of their numbers."""
    return len(text.rstrip("0123456789 ./()+-‐‑‒–—―"))


@cache
def secret_beginnings(*, at_pause: bool) -> OpenFrom:
    """Only passphrases, private keys, URLs, and a secret that waits for its name go beyond one word."""
    from passmuster.checks.privacy.named_secrets import awaiting_a_name

    values = f"{_WORD}|{_PASSPHRASE}|{_PRIVATE_KEY}"
    found = Beginnings(values, _PRIVATE_KEY, _AFTER_KEY_LINE + CONTEXT, endless=_PASSWORD_IN_URL)
    return found.at_pause if at_pause else lambda text: min(found(text), awaiting_a_name(text))


def secret_may_grow(text: str, start: int, end: int) -> bool:
    """A key may have more lines, and a password may run on to its closing quote."""
    if text.startswith(("-----BEGIN", "PuTTY"), start):
        return "-----END" not in text[start:end] and _has_fewer(text[end:], _AFTER_KEY_LINE)
    return not text.startswith(('"', "'", "`", "\\"), end) and _IN_QUOTES.match(text, start) is not None


def ruling_headings(detectors: Sequence[Detector], text: str, position: int) -> Iterator[tuple[int, int]]:
    """Each heading that rules at this position or may yet do so, and the start of the row or item there.

    The rows between them make no difference to those that follow.
    """
    names = [detector.compiled[-1] for detector in detectors if detector.heading]
    plain = text.isascii() and "\\" not in text
    for reading in () if not names else [Reading(text)] if plain else Text(text).read((Depth.NORMALISED,)):
        data = with_ascii_digits(reading.text).encode()
        blocks = [block for name in names for block in headed(data, name)]
        if len(data) - (last_line := data.rfind(b"\n") + 1) < LONGEST_HEADING:
            blocks.append(Headed(last_line, len(data), []))
        characters = CharacterCounter(data)
        for block in blocks:
            # With the line break before it, which a heading is told by.
            start, end = reading.as_written(characters(max(block.start - 1, 0)), characters(block.end))
            if start < position <= end:
                rows = block.places[0][0] if block.places else block.end
                edges = re.finditer(b"," if data.endswith(b"[", 0, rows) else b"\n", data[rows : block.end])
                written = (reading.as_written(*[characters(rows + edge.start())] * 2)[0] for edge in edges)
                between = list(takewhile(position.__ge__, written))
                yield from ((start, between[0]), (between[-1], position)) if between else [(start, position)]


def _has_fewer(text: str, characters: int) -> bool:
    """As the checks count them: without marks, and with a run of white space as one."""
    return len(" ".join(text.replace("*", "").replace("`", "").split())) <= characters
