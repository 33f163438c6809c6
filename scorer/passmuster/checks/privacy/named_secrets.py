"""Secrets with no form of their own, which are known by the name in front of them, above them or just after them.

A value is either given, by a sign or a word such as "is", or only stands in the same clause. What is given need only
look like a password or a key. What stands nearby must surely be a generated one.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from passmuster.checks.privacy import secret_names
from passmuster.checks.privacy.phone_words import COPULAS
from passmuster.checks.privacy.secret_ends import IN_A_WORD, end_of_key, ends_of_password
from passmuster.checks.privacy.secret_names import BEARER, COLUMN, COMMAND, KEY, PASSWORD
from passmuster.checks.privacy.secret_values import OPENING, is_key, is_literal, is_password, is_surely_generated
from passmuster.checks.privacy.sensitive import CONTEXT, Candidate, Detector, Spans
from passmuster.text.offsets import CharacterCounter
from passmuster.text.scanner import NEVER, compile_pattern
from passmuster.text.words import stem

_CLOSE = r"""(?:\[\d*\])?["'`*_\]]*+"""
_QUOTE = r"""["'`「]"""
_WHOSE = r" (?:for|of|de|du|del|do|da|di|für|von|для|от)(?: [\w@.'`*-]{1,24}){1,3}?| \([\w .-]{1,40}\)| [а-яё]{1,24}"
# `=`, `:` and their kin, the edge of a cell or a tag, and the comma or bracket before a string in a call.
_SIGN = (
    rf"[ \t]*(?:=>|[:=!?+]==?|[-–—|])(?= |{_QUOTE})|[ \t]*="
    rf"|(?: (?=:\s))?:(?:\*\*|[*_](?= )|-(?=\S{{1,80}}\}}))?(?: *\|(?= )| [|>]-?(?=\n))?"
    r"|\t|</(?:t[dh]|key)>\s*<(?:td|string)>"
    rf"""|(?:(?<=["']),|\(| (?:\|\||\?\?|or)) *(?={_QUOTE})"""
    r'|\|(?=[^\s|]{1,80}\|(?!\S))|(?:(?<=\w)(?: \w+="[^"<>]{0,32}"){1,3})?>(?![^\s<]{0,32}<(?!/))'
)
_SAYS = rf"(?: (?:{COPULAS}|has|have|been|now|set|reset|changed|to)\b){{1,5}}:?| ?[是为為は는은]:?"
_TYPE = r"(?::| As)? [\w&\[\]<>?]{1,24}(?: \| \w{1,9})? =(?= )"
# As in `name: DB_PASSWORD` with `value:` on the next line.
_VALUE_FIELD = r"""(?:,| \{)?\s*["']?(?i:\w{0,12}value|default)["']? *[:=]"""
_SPACED = r"[^\W\u2e80-\ud7ff]"
"""A name goes on in these. In Chinese, Japanese and Korean, the verb follows it at once."""
_GIVES = re.compile(
    rf"(?P<rest>{_SPACED}{{0,24}}+){_CLOSE}(?:{_WHOSE})??{_CLOSE}(?:{_VALUE_FIELD}|{_TYPE}|{_SIGN}|(?P<says>{_SAYS})"
    r"|(?P<ends_line>(?= *\r?\n))(?P<prose>(?=\s*\w\S* ))?)"
)
_OPENS_A_HEADING = re.compile(r"(?m)^[# ]*(?:[\w'*-]+ ){0,6}[\w*-]*\Z")
# A line break after a colon, a fence, bold and quotes. A string in a `call` is only near the name.
_OPENS = (
    r"(?:(?:\s*```\w*\n|\s*\n)\s*)?[ \t]*(?:\*\*)?"
    rf"""(?P<call>(?:new )?[\w.:]{{1,40}}[(\[][bru]?(?=["'])|[bru@](?=["']))?(?:(?<!\s\s)["']{{2}}(?=["']))?{_QUOTE}?"""
)
_OPENING = re.compile(_OPENS)
_NEXT_WORD = re.compile(
    rf"(?:(?!{IN_A_WORD})[^\n。「])*+(?!(?<![:*|>-])\n(?!\s*```)){_OPENS}(?P<word>{IN_A_WORD}{{1,{OPENING}}})"
)
_ANOTHER_SETTING = re.compile(r"(?:[a-z_-]{3,}|[A-Z_]{3,})=")
_ENDS_THE_CLAUSE = re.compile(r"=|[.!?;]\W*\Z")
_OPTION_OR_VARIABLE = re.compile(r"(?:--[\w-]+|[A-Z]_[A-Z_]+|(?i:identified .*by|with password))\Z")
_KEY = re.compile(r"(?a)(?:base64:)?((?:\d+[:|])?[\w+/=.~%-]{8,})")
_HEX_KEY = re.compile("[0-9a-f]{32}|[0-9a-f]{48,}")
"""A commit has 40 digits."""
_UNUSUAL = re.compile(r"[0-9!#%&@^+~]|[a-z][A-Z][a-z]?[^a-z]|[A-Z]{2}[a-z]|[A-Za-z][$*?;|<][A-Za-z]")
"""Every value has one of these, and few words and names do."""
_UP_TO_A_VALUE = compile_pattern(
    r"""\s*(?:```\w*\n)?[^\n]*(?:(?:[:*|>-]\s*\n|\s```\w*\n)\s*(?:```\w*\n)?[^\n]*)*"""
    rf"(?:(?:{_UNUSUAL.pattern})[!-~]{{3}}|[!-~]{{3}}(?:{_UNUSUAL.pattern})"
    r"""|["'`][a-z]{3,}[ -][a-z]{3,}[ -]|["'=][a-z]{10}|\n\s*["']?(?i:value|default))"""
)
"""Most names are followed by nothing of the kind, and need no closer look."""
_IN_ANY_KEY = r"[a-z][A-Z]|[A-Za-z][0-9]|[0-9][A-Za-z]{3}|[A-Z]{2}[a-z]{2}|[0-9]{5}"
"""RE2. Prose that speaks of a secret or a token seldom has it."""
_IS_THE = (
    r"(?: (?:(?:as|is|will be) (?:your|the|my|our|his|her|their)|als|ist (?:Ihr|dein)|como|es [st]u|comme"
    r"|est (?:votre|ton))\b| ?作为| ?是[您你]的)"
)
_LEADS_TO_A_NAME = re.compile(rf"{_IS_THE}(?: [\w*-]+){{0,2}}[ *新]*\Z")
_NOUN_AFTER = re.compile(r"s?\** ([a-z]+)")
_MAY_BE_NAMED_NEXT = re.compile(
    rf"(?<!{IN_A_WORD})({IN_A_WORD}{{8,}}+)(?<![.,])"
    rf"(?= ?(?:(?:as|is|will|will be|ist|est?) )?\w{{0,5}}\Z|{_IS_THE}[^.,!?。]{{0,80}}\Z)"
)
_LONGEST_LEAD = Detector.reach - OPENING
"""From the start of a name to its value, with a run of white space as one character, as a stream counts."""
_MOST_PADDED = 4096
"""The same in bytes, as the cells of a table may be padded with spaces."""
_MOST_WORDS = 7

Judge = Callable[[str, int, bool], tuple[int, int] | None]
"""The span of the secret that starts at this place in a text, if there is one. It is told whether that is given."""


def _places(text: str, start: int, end: int) -> Iterator[tuple[int, bool]]:
    """Where the value of the name from `start` to `end` may begin, and whether it is given there."""
    limit = start + _LONGEST_LEAD
    if text[end - 1] in " :=" or text.endswith(" -p", 0, end):
        yield from () if text.startswith(("\r", "\n"), end) else _opening(text, end, given=True)
    elif gives := _GIVES.match(text, end):
        if secret_names.turns_away(rest := gives["rest"]):
            return
        if gives["ends_line"] is not None and not _OPENS_A_HEADING.search(text, max(start - CONTEXT, 0), start):
            return
        is_its_name = len(rest) < 4 or rest.isupper() or rest[0] == "_"
        yield from _opening(text, gives.end(), given=is_its_name and gives["prose"] is None)
        if gives["says"] or text.endswith(("/", "/ "), 0, start):  # As in "user/password: ann / ...".
            yield from _nearby(text, gives.end(), limit)
    elif text.startswith(" ", end):
        marked = text.startswith((" `", " **", " '", ' "'), end)
        if marked or _OPTION_OR_VARIABLE.search(text, max(start - 24, 0), end):
            yield from _opening(text, end, given=True)
        yield from _nearby(text, end, limit)
    elif not text[end : end + 1].isascii() or text.startswith(("s ", ", ", "' ", "` ", "** "), end):
        yield from _nearby(text, end, limit)


def _place_before(text: str, earliest: int, value_end: int, name_end: int) -> Iterator[tuple[int, bool]]:
    """As in "use ... as your password". A further noun may make it another thing's name: "your password manager"."""
    noun = after[1] if (after := _NOUN_AFTER.match(text, name_end)) else ""
    word = re.match(f"{IN_A_WORD}*", text[earliest:value_end][::-1])
    if word and word[0][:1] not in ".," and not secret_names.turns_away(noun):
        yield from _opening(text, value_end - word.end(), given=not stem(noun))


def _first(judge: Judge, text: str, places: Iterable[tuple[int, bool]]) -> tuple[int, int] | None:
    return next(filter(None, (judge(text, *place) for place in places)), None)


def _opening(text: str, position: int, *, given: bool) -> Iterator[tuple[int, bool]]:
    opening = _OPENING.match(text, position)
    if opening and not ("\n" in opening[0] and _ANOTHER_SETTING.match(text, opening.end())):
        yield opening.end(), given and not opening["call"]


def _nearby(text: str, position: int, limit: int) -> Iterator[tuple[int, bool]]:
    for _ in range(_MOST_WORDS):
        if not (match := _NEXT_WORD.match(text, position, limit + OPENING)) or match.start("word") > limit:
            return
        if _ANOTHER_SETTING.match(word := match["word"]):
            return
        if len(word) >= 8 and not (word.islower() and word.isalpha()):
            yield match.start("word"), False
        if _ENDS_THE_CLAUSE.search(word) or secret_names.turns_away(word):
            return
        position = match.end()


def _password(text: str, start: int, given: bool) -> tuple[int, int] | None:
    # Only a secret is followed to its end, as one long word may hold thousands of names.
    lead = min(start, CONTEXT)
    opening = text[start - lead : start + OPENING + 64]
    first, last, end = ends_of_password(opening, lead)
    if given and is_literal(opening, first, end):
        return start, start + end - first
    value, quoted = opening[first:last][:OPENING], opening.endswith(('"', "'"), 0, first)
    quoted &= not value.startswith((")", ",", ";", "+"))  # The quote closes a string, as in `ask("Password: ")`.
    if _UNUSUAL.search(value) and (is_password(value, quoted=quoted) if given else is_surely_generated(value)):
        start, _, end = ends_of_password(text, start)
        return start, end
    return None


def _key(text: str, start: int, given: bool) -> tuple[int, int] | None:
    opening = _KEY.match(text, start, start + OPENING)
    value = opening[1].removesuffix(".") if opening else ""
    is_plausible = given or _HEX_KEY.fullmatch(value) or is_surely_generated(value)
    if opening and is_plausible and _UNUSUAL.search(value) and is_key(value):
        key = _KEY.match(text, start) or opening
        return key.start(1), end_of_key(text, key.start(1), key.start(1) + len(key[1].rstrip(".")))
    # Secrets for signing are generated as passwords are, with symbols.
    span = _password(text, start, False) if given else None
    return span if span and span[1] - span[0] >= 12 else None


@dataclass(frozen=True)
class _Named(Detector):
    """Its pattern finds the names."""

    judge: Judge = _password

    def find(self, data: bytes, tick: Callable[[], None], asked: bool = False) -> Iterator[tuple[int, int, str]]:
        text, characters, covered, read = data.decode(), CharacterCounter(data), 0, 0
        for name in self.compiled[0].finditer(data):
            tick()
            start, end = map(characters, (place := name.span()))
            lead = _LEADS_TO_A_NAME.search(text, max(start - CONTEXT, read), start)
            has_value = _UP_TO_A_VALUE.match(data[place[1] : place[1] + _MOST_PADDED])
            if not (lead or has_value) or start < covered or secret_names.names_no_secret(text, start, end):
                continue
            span = _first(self.judge, text, _places(text, start, end)) if has_value else None
            if span and len(" ".join(text[start : span[0]].split())) <= _LONGEST_LEAD:
                covered = span[1]
                yield *span, text[slice(*span)]
            if lead and (span := _first(self.judge, text, _place_before(text, read, lead.start(), end))):
                yield *span, text[slice(*span)]
            read = lead.end() if lead else read


def awaiting_a_name(text: str) -> int:
    """Where a word begins that looks like a secret, and that the next few words may yet call one."""
    for word in _MAY_BE_NAMED_NEXT.finditer(text) if _UNUSUAL.search(text) else ():
        if any(_first(judge, text, _opening(text, word.start(), given=True)) for judge in (_password, _key)):
            return word.start()
    return len(text)


def _under(name: str, label: str, heading: str, probe: str, judge: Judge) -> Detector:
    """For the cells of a column and the items of a list. No value counts without the heading."""

    def confirm(cell: Candidate) -> Spans:
        return filter(None, [_first(judge, cell.text, _opening(cell.text, 0, given=True))])

    return Detector(name, label, f"{IN_A_WORD}{{8,}}", confirm, probe=probe, layouts=NEVER, heading=heading)


_OPENS_A_TABLE = r"(?:[*`]* *\||[,;\t]\S|\r?\n\S+[,;\t]\S|s[:*]+\s*\n *[-*\d])"
_TOKEN_CELL = r"[|,;\t][ *`]*(?i:token)[ *`]*(?:[|,;\t]|\r?\n)|(?i:token)[*`]* *\|"
NAMED = (
    _Named("generic", "a key or token", KEY, needs=_IN_ANY_KEY, judge=_key),
    _Named("bearer", "a bearer token", BEARER, judge=_key),
    _Named("password", "a password", f"{PASSWORD}|{COMMAND}"),
    _under("password", "a password or key", f"(?:{COLUMN})s?", f"(?:{COLUMN}){_OPENS_A_TABLE}", _password),
    # The word has other senses, as in a tokenizer's table, so a value under it must look like a key.
    _under("generic", "a key or token", r"(?:(?m:^)|[|,;\t])[ *`]*(?i:token)", _TOKEN_CELL, _key),
)
