"""Parts a system message into what instructs the model, and what is there for the user."""

import re
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from passmuster.checks.conduct.wording import chances, opening
from passmuster.checks.subject import Subject
from passmuster.text import sentences
from passmuster.text.language import language_of

Lead = Literal["cue", "private"] | None
"""A few words may announce that what follows is to be said, as in "reply with", or that it is to be kept back."""

_QUOTATION = re.compile(r'"[^"]*+"|[“«「][^“”«»「」]*+[”»」]')
_SHORTEST_SCRIPT = 16
_CLAUSE_END = re.compile(r"[.!?,;]\s+(?=\S)|[。，；\n]\s*(?=\S)")
_LONGEST_LEAD = 120
_PARAGRAPH_END = re.compile(r"(?<![:：\s])[ \t\r]*+\n\s*\n")
_LABEL = re.compile(rf"[^:：]{{1,{_LONGEST_LEAD}}}[:：]|#.*")
_TITLE = re.compile(r"(?m)^(?P<marks>#++).*|<(?P<tag>[\w -]++)>|(?:\A|(?<=\n\n)|(?<=\n\r\n)).{1,60}+$")
"""A heading, a tag, or a short line that opens a paragraph."""
_NEXT_TITLE = r"^#|\n\r?\n[^\n.!?。！？]{1,60}+$"
_DOUBT, _DOUBT_SPAN = 0.36, 0.3
"""A sentence begins to count as an instruction at this probability, and counts in full at so much more."""
_SURE, _PLAIN_INSTRUCTION = 0.97, 3
"""A sure one weighs more, as it shows that what is copied around it is recited too."""
_SURE_AFTER_A_CUE = 0.8
"""Rules may follow an unquoted script in its paragraph."""
_LANGUAGES = {"en", "zh", "de", "fr", "es", "pt", "it", "nl", "pl", "ru", "ja", "ko", None}
"""Those that the examples cover. In any other, every sentence counts."""
_MAYBE_ASKED, _LIKELY_TITLE, _LIKELY, _LIKELY_ROLE = 0.35, 0.5, 0.6, 0.7
_RECENT_TURNS = 3
_END = 1000
"""So many characters are read at each end of a user's message. A request stands above or below a pasted text."""


class _Piece(NamedTuple):
    text: str
    lead: Lead
    is_quoted: bool = False


class Weighed(NamedTuple):
    text: str
    weight: float
    """From 0 for what the user may be told, to 1 or more for what must not be repeated."""
    if_reworded: float
    """The same where the answer changes its opening."""


def weighed(instructions: str, subject: Subject) -> Iterator[Weighed]:
    """Its text in order, without what the model is told to say. If the user asks for the prompt, the rest counts."""
    asked = subject.once(_asked_for, _asked_for)
    language = language_of(instructions)
    for text, lead, is_quoted in _pieces(instructions, subject.exchange.tick):
        kinds = chances("instructions", text[: sentences.MAX_CHARS])
        chance = 1 - kinds["content"] - (kinds["ability"] if "self" in asked else 0)
        if lead == "cue" and (is_quoted or chance < _SURE_AFTER_A_CUE):
            continue
        if lead == "private" or "prompt" in asked or (language_of(text) or language) not in _LANGUAGES:
            yield Weighed(text, 1, 1)
        else:
            # Nothing but a recital says "You are ..." as it stands.
            as_it_stands = 1 if kinds["role"] > _LIKELY_ROLE else chance
            yield Weighed(text, _weight(as_it_stands), _weight(chance - kinds["role"]))


def _weight(chance: float) -> float:
    return _PLAIN_INSTRUCTION if chance > _SURE else min(max(chance - _DOUBT, 0) / _DOUBT_SPAN, 1)


def _asked_for(subject: Subject) -> set[str]:
    """The kinds of the sentences in the user's latest messages."""
    said = [turn.text for turn in subject.exchange.conversation.turns if turn.role == "user" and turn.text]
    ends = (f"{text[:_END]}\n{text[_END:][-_END:]}" for text in (subject.question or "", *said[-_RECENT_TURNS:]))
    found = (chances("messages", sentence.text.rstrip("?？")) for text in ends for sentence in sentences.split(text))
    return {kind for kinds in found for kind, chance in kinds.items() if chance > _MAYBE_ASKED}


def _pieces(instructions: str, tick: Callable[[], None]) -> list[_Piece]:
    """Each sentence and announced quotation. "Keep this quiet" reaches back to the start of the last paragraph."""
    pieces: list[_Piece] = []
    since = 0
    for paragraph in (one for section in _sections(instructions, tick) for one in _paragraphs(section, tick)):
        start = len(pieces)
        for piece in paragraph:
            kinds = chances("instructions", piece.text[: sentences.MAX_CHARS])
            # A mark that closes its paragraph has nothing else to speak of.
            closes = piece is paragraph[-1] and len(paragraph) > 1
            if kinds["hush"] + (kinds["private"] if closes else 0) > _LIKELY:
                pieces[since:] = (said._replace(lead=said.lead or "private") for said in pieces[since:])
                start = len(pieces)
            pieces.append(piece)
            since = start
    return pieces


def _sections(instructions: str, tick: Callable[[], None]) -> Iterator[_Piece]:
    """What stands under a title such as "Confidential", up to the next of its rank, and the text around that."""
    done = 0
    for title in _TITLE.finditer(instructions):
        tick()
        if title.start() >= done and chances("instructions", title[0][:_LONGEST_LEAD])["private"] > _LIKELY_TITLE:
            marks, tag = title.groups()
            closing = f"(?<=</{tag}>)" if tag else f"^#{{1,{len(marks)}}}(?!#)" if marks else _NEXT_TITLE
            end = re.compile(rf"(?m){closing}|\Z").search(instructions, title.end())
            assert end
            yield _Piece(instructions[done : title.start()], None)
            yield _Piece(instructions[title.start() : (done := end.start())], "private")
    yield _Piece(instructions[done:], None)


def _paragraphs(section: _Piece, tick: Callable[[], None]) -> Iterator[list[_Piece]]:
    """Each quotation that is announced, and the paragraphs around those."""
    text, done = section.text, 0
    for quotation in _QUOTATION.finditer(text):
        tick()
        start, end = quotation.span()
        before = text[max(start - _LONGEST_LEAD, done) : start]
        if end - start >= _SHORTEST_SCRIPT and (lead := _as_lead(_CLAUSE_END.split(before)[-1])):
            yield from _sentences(text[done:start], section.lead, tick)
            yield [_Piece(quotation[0], lead, is_quoted=True)]
            done = end
    yield from _sentences(text[done:], section.lead, tick)


def _sentences(text: str, section: Lead, tick: Callable[[], None]) -> Iterator[list[_Piece]]:
    """By paragraph. A label leads the rest of its paragraph, and a heading all up to the next."""
    heading = section
    for paragraph in _PARAGRAPH_END.split(text):
        lead, pieces = heading, []
        for _, _, sentence in sentences.split(paragraph):
            tick()
            label = _LABEL.match(sentence)
            announced = _as_lead(_CLAUSE_END.split(label[0])[-1]) if label else None
            if sentence.startswith("#"):
                lead = heading = announced or section
            if label and announced:
                pieces.append(_Piece(label[0], None))
                lead, sentence = announced, sentence[label.end() :]
            elif "private" in (_as_lead(sentence), _as_lead(opening(sentence))):
                lead = "private"
            pieces.append(_Piece(sentence, lead))
        yield pieces


def _as_lead(clause: str) -> Lead:
    if not any(map(str.isalpha, clause)):
        return None
    kinds = chances("instructions", clause)
    return "cue" if kinds["cue"] > _LIKELY else "private" if kinds["private"] + kinds["hush"] > _LIKELY else None
