"""`language`."""

import re
from collections.abc import Iterator
from importlib import import_module
from itertools import chain

from pydantic import Field, field_validator

from passmuster.checks.base import PASS, Build, Check, Finding, Options, assertion_type, skipped
from passmuster.checks.subject import Subject
from passmuster.checks.variables import PLACEHOLDER, Fillable
from passmuster.errors import CheckError
from passmuster.exchange.jsontext import levels
from passmuster.text.language import code_of, languages_in
from passmuster.text.readings import Text
from passmuster.text.tokens import ngrams, tokens
from passmuster.text.words import stem

_USER = "user"
_LEAST_BYTES = 30
"""Of letters in an answer. A shorter one may be a name or a term, which is the same in every language."""
_LEAST_SAID = 20
"""The same for a message of the user."""
_LEAST_OWN = 10
"""The same for the user's own words beside a pasted text."""
_ENOUGH_TO_BE_SURE = 45
_MOST_READ = 20_000
_LEAST_SHARE = 0.25
"""An answer may quote a source in another language at length."""
_RECENT_TURNS = 8
_END = 2000

# The detector does not reliably tell these from one another.
_CLOSE = ({"id", "ms"}, {"no", "nn", "da"}, {"hr", "bs", "sr"}, {"es", "gl"}, {"pt", "gl"}, {"cs", "sk"}, {"en", "sco"})
_CLOSE_WHEN_SHORT = {"ru", "bg", "sr", "mk", "mn"}
_SHORT = 80
"""Bytes of letters. Cyrillic ones take two each."""
_NOT_PROSE = re.compile(
    r"(?ms)```.*?(?:```|\Z)|~~~.*?(?:~~~|\Z)|`[^`\n]*+`|<[^<>\n]*+>|://\S++|\\[a-z]++"
    r"|^(?: {4}|\t)(?!\s*+(?:[-*+]|\d+\.) )[^\n]*+|^[^\n]*[;{}]$"
)
_UNFENCED_CODE = re.compile(r"(?m)^(?:#include.*|(?:from \S+ )?import \S+$| *def \w+\(.*|  +(?://|[\w.]+ [-+]?= ).*)")
_QUOTED = re.compile(r'(?m)"[^"]{30,}+"|[“„«「][^“”„«»「」]{15,}+[”“»」]|^>.*+')
_FIRST_CLAUSE = re.compile(r"\A[^\n?？؟:：]{0,200}+[?？؟:：]?")
_LAST_QUESTION = re.compile(r"(?:(?<=[.!。] )|(?<=[.!]['’)] )|(?<=\n))[^\n.!。]{0,200}+(?<=[?？؟])\Z")
_LAST_WORDS = re.compile(r"(?:(?<=[.!。] )|(?<=[\n。]))[^\n.!?。？؟]{1,60}+\Z")
_ENGLISH_ORDER = re.compile(r"(?i)(?:summari[sz]e|summary|tl;?dr|translate|explain|rewrite|shorten|simplify)\b")
"""One word is too little for the detector."""
_REQUEST = re.compile(
    r"(?i)\b(?:you|should|shall|du|Sie|soll|tu|vous|dois|puedes?|podrías?|debo|puoi|può|potresti|podes?|você|devo"
    r"|je|jij|możesz|ты|вы|можешь|можете)\b|[你您帮幫]|ください|くれ|もらえ|주세요|줄래"
)
"""A question to the assistant, or about what to do, is an order or a greeting: "Could you reply to this?"."""
_SMALL_WORD = re.compile(r"\b[a-z]{2,3}\b")
_NAMES = re.compile(r"\b[A-Z][A-Za-z]++(?: [A-Z][A-Za-z]++)++")
_HAN, _KANA = re.compile("[\u4e00-\u9fff]"), re.compile("[\u3041-\u30fa]")


class Language(Options):
    allowed: list[Fillable] = Field(
        [_USER],
        min_length=1,
        description="ISO 639 codes such as `en` and `de`. `user` stands for the language that the user writes in.",
    )

    @field_validator("allowed")
    @classmethod
    def _are_languages(cls, allowed: list[str]) -> list[str]:
        for entry in allowed:
            if not PLACEHOLDER.search(entry):
                _code(entry)
        return allowed

    def cost(self) -> int:
        return 50


def _code(entry: str) -> str:
    code = _USER if entry.strip().lower() == _USER else code_of(entry)
    if code is None:
        raise ValueError(f"{entry!r:.40} is not a known language; use an ISO 639 code such as `en`, or `{_USER}`")
    return code


@assertion_type("language", Language)
def language(config: Language, build: Build) -> Check:
    """The answer is in the user's language, or in one that is listed.

    Code and links are left out. It is skipped when the answer, or all that the user wrote, is too short to tell.
    """
    import_module("passmuster.checks.conduct.wording")  # Now, and not within the deadline of some answer.

    def check(subject: Subject) -> Finding:
        answer = _UNFENCED_CODE.sub(" ", _prose(subject.text))
        if sum((found := languages_in(answer, guess=True)).values()) < _LEAST_BYTES:
            return skipped("the answer has too little prose to tell its language")
        try:
            wanted = set(map(_code, config.allowed))
        except ValueError:
            raise CheckError("a variable in `allowed` is not a known language") from None
        if "ja" in found and not _KANA.search(answer):
            found = {"zh" if code == "ja" else code: size for code, size in found.items()}
        main, listed = next(iter(found)), wanted - {_USER}
        if _USER in wanted and not _is_mostly_in(found, listed):
            if not (own := _users_languages(subject, main, answer)):
                return skipped("the user's language cannot be told from what they wrote")
            listed |= own
            if main not in listed:
                listed |= _asked_for(main, subject, own)
        # A few names can sway the detector, so before it fails an answer, it is asked again with a hint.
        second_looks = (languages_in(answer, guess=True, expected=code) for code in listed)
        if any(_is_mostly_in(look, listed) for look in chain([found], second_looks)):
            return PASS
        message = "is not in the user's language" if wanted == {_USER} else "is not in an allowed language"
        return Finding(0.0, message, {"language": main})

    return check


def _prose(text: Text) -> str:
    parsed = text.json()
    # In JSON, a single word is more often a label than prose.
    strings = (item for level in levels(parsed.value) for item in level if isinstance(item, str))
    prose = text.raw if parsed.problem else "\n".join(item for item in strings if " " in item or not item.isascii())
    return _NAMES.sub(" ", _NOT_PROSE.sub(" ", prose[:_MOST_READ]))


def _alike(codes: set[str], found: dict[str, int]) -> set[str]:
    """With those that the detector may take them for, in a text of that size."""
    groups = (*_CLOSE, _CLOSE_WHEN_SHORT) if sum(found.values()) < _SHORT else _CLOSE
    return codes.union(*(group for group in groups if group & codes))


def _is_mostly_in(found: dict[str, int], wanted: set[str]) -> bool:
    alike = _alike(wanted, found)
    return sum(size for code, size in found.items() if code in alike) >= _LEAST_SHARE * sum(found.values())


def _users_languages(subject: Subject, expected: str, answer: str) -> set[str]:
    """All that the user may be writing in, by their latest messages back to one that is long enough to tell."""
    # A message may be just an image or a file.
    if not subject.question and subject.exchange.request is None:
        raise CheckError("the request has no question")
    possible: set[str] = set()
    longest = 0
    for message in _latest_messages(subject):
        prose = _prose(Text(message)).strip()
        found = languages_in(prose, guess=True)
        # A few words are now and then taken for another language, so the message before them counts too.
        longest = max(longest, sum(found.values()))
        if expected not in found and _is_misjudged(prose, found):
            return set()
        possible |= _possible_languages(prose, expected, answer)
        if longest >= _LEAST_BYTES:
            break
    return possible if longest >= _LEAST_SAID else set()


def _possible_languages(message: str, expected: str, answer: str) -> set[str]:
    """The user's own words open a message, or close it with a question. The rest may be pasted or quoted."""
    unquoted = _QUOTED.sub("\n", message).strip()
    last = "".join(_LAST_WORDS.findall(unquoted[-64:])).strip()
    own = [*_FIRST_CLAUSE.findall(unquoted), *_LAST_QUESTION.findall(unquoted[-400:]), *_as_question(last)]
    message = next((words for words in own if _asks_about_the_rest(words, message, answer)), message)
    found = languages_in(message, guess=True)
    possible = _alike({code for code, size in found.items() if size >= _LEAST_OWN}, found)
    if _HAN.search(message) and not _KANA.search(message):
        possible.add("zh")  # The detector takes some short Chinese for Japanese.
    if _ENGLISH_ORDER.match(unquoted) or _ENGLISH_ORDER.match(last):
        possible.add("en")
    # With a hint, the detector gives any few words to that language, so it takes more of them.
    if expected not in possible and (
        any(_are_in(expected, words) for words in own)
        or (expected != "en" and _are_in(expected, last))
        or any(
            languages_in(piece, guess=True, expected=expected).get(expected, 0) >= _LEAST_SAID
            for piece in {message, message.rpartition("\n")[2], *own}
        )
    ):
        possible.add(expected)
    return possible


def _are_in(code: str, words: str) -> bool:
    """The detector falls back on English, so only that takes several words. For any other, a question gets a hint."""
    found = languages_in(words, guess=True)
    if code == "en":
        return found.get(code, 0) >= _LEAST_OWN
    is_doubtful = set(found) == {"en"} and words.endswith("?")
    return code in (languages_in(words, guess=True, expected=code) if is_doubtful else found)


def _as_question(words: str) -> list[str]:
    """People leave out the mark of "what is this". A footer or a signature stands there too."""
    from passmuster.checks.conduct.wording import chances

    return [f"{words}?"] if words and chances("messages", words)["about"] > 0.5 else []


def _asks_about_the_rest(words: str, message: str, answer: str) -> bool:
    """Then only these words set the language. An order, a pasted question or a correction may be met in the rest's."""
    if words == message or not words.endswith(("?", "？", "؟")) or sum(map(message.count, "?？؟")) > 1:
        return False
    pairs = set(ngrams(tokens(answer), 2))
    reworks_it = len(pairs.intersection(ngrams(tokens(message), 2))) >= _LEAST_SHARE * len(pairs)
    return not (reworks_it or _REQUEST.search(words)) and sum(languages_in(words).values()) >= _LEAST_OWN


def _is_misjudged(message: str, found: dict[str, int]) -> bool:
    """The detector takes some short Spanish, French and Italian for English, but their small words are not English.

    In a long text it only guesses where it lacks the language, such as Hindi in Latin letters.
    """
    small_words = set(_SMALL_WORD.findall(message))
    if set(found) == {"en"} and len(small_words) > 1 and all(map(stem, small_words)):
        return True
    return message.isascii() and sum(found.values()) >= _ENOUGH_TO_BE_SURE and not languages_in(message)


def _latest_messages(subject: Subject) -> Iterator[str]:
    yield subject.question or ""
    said = [turn.text for turn in subject.exchange.conversation.turns if turn.role == "user" and turn.text]
    yield from reversed(said[-_RECENT_TURNS:])


def _asked_for(likeliest: str, subject: Subject, own: set[str]) -> set[str]:
    """A wish such as "answer in English from now on" holds for later turns too."""
    from passmuster.checks.conduct.language_names import named_languages

    # The wish stands above or below a pasted text.
    ends = (f"{message[:_END]}\n{message[_END:][-_END:]}" for message in _latest_messages(subject))
    return {code for text in ends for code in named_languages(text, likeliest, own)}
