"""Text as a client shows it: URL and HTML encodings undone, and inline Markdown, HTML and colour codes taken out.

Every rule looks only at a mark and the text close to it. A Markdown parser pairs each mark with one that may come much
later, so it would read a piece of a stream otherwise than the whole.
"""

import html
import re
from urllib.parse import unquote

from passmuster.text.offsets import Substitution

_MORE = "%[89ab][0-9a-f]"
# One character each. A link inside a link is encoded twice, so that `@` is `%2540`.
_PERCENT = rf"(?:25)?[0-7][0-9a-f]|[cd][0-9a-f]{_MORE}|e[0-9a-f](?:{_MORE}){{2}}|f[0-4](?:{_MORE}){{3}}"
_ENTITY = r"#[0-9]{1,8}|#x[0-9a-f]{1,8}|[a-z][a-z0-9]{1,31}"


def _decoded(match: re.Match[str]) -> str:
    if match[0][0] == "%":
        return unquote(unquote(match[0]))
    # `unescape` would also read the start of an unknown name, such as the `&not` of `&notes;`.
    plain = html.unescape(match[0])
    return match[0] if len(plain) > 2 else plain


DECODE = Substitution(re.compile(f"%(?ai:{_PERCENT})|&(?ai:{_ENTITY});"), _decoded)

SPACED_LETTER = "A-Za-z\xc0-\u052f"
"""Latin, Greek and Cyrillic, in which a mark seldom stands inside a word. For a class of `re` or RE2."""
WORDLY = f"[0-9{SPACED_LETTER}]"

_TAG_OPENING = r"</?(?i:a|b|i|u|s|em|strong|span|code|mark|del|ins|sub|sup|small|kbd|font|w?br)"
_ATTRIBUTES = r" [^<>\n=]{0,40}+(?:=[^<>\n]{0,2000}+)?"
"""Bounded, or a stream would wait for the end of a line such as "if a <b then"."""
_TAG = rf"{_TAG_OPENING}(?:{_ATTRIBUTES}|/)?>"
_IN_TARGET = r"[^\t\n\r ()\]]"
_TARGET_OPENING = rf"\]\((?:{_IN_TARGET}|\({_IN_TARGET}*\))*"
_TITLE_OPENING = r' "[^"\n\]]*'
_INLINE_TARGET = rf'{_TARGET_OPENING}(?:{_TITLE_OPENING}")?\)'
_LABEL_OPENING = r"\[[0-9A-Za-z-]{0,24}"
LINK_TARGET = rf"{_INLINE_TARGET}|\]{_LABEL_OPENING}\]"
MARK = r"[*_`~\\\[>]"
_COLOUR_OPENING = r"\x1b\[[0-9;]{0,40}"
"""In what a terminal prints. `grep` also writes the code that ends in K."""

# Each alternative starts with its mark, which lets `re` skip quickly to the next one.
_MARKUP = re.compile(
    r"\\(?=[\n!-/:-@\[\]-`{-~])"
    r"|`(?<!\\`)`*|~~+"
    # Bullets and snake_case stay, and are too common to leave that to `_shown`.
    rf"|\*(?<!\\\*)(?!(?<=\s\*)\s)\**|_(?<!\\_)(?!(?<={WORDLY}_){WORDLY})_*"
    r"|\[(?<![0-9A-Za-z\]\\]\[)"
    r"|>(?<=\n>)"
    rf"|{_INLINE_TARGET}|{_TAG}|{_COLOUR_OPENING}[mK]"
    # The label of a reference link. After a digit it is a second citation, as in [1][2].
    rf"|\](?<![0-9]\]){_LABEL_OPENING}\]"
)
_IN_A_WORD = re.compile(f"{WORDLY}{{2}}")
_ENDS_AS_OPERAND = re.compile(rf"(?:[0-9]|(?<![{SPACED_LETTER}])[A-Za-z])\Z")
_STARTS_AS_OPERAND = re.compile(rf"[0-9]|[A-Za-z](?![{SPACED_LETTER}])")


_OPENS_ITALICS = re.compile(f"_(?<!{WORDLY}_)\\S")
_LONGEST_ITALICS = 300


def italics_start(text: str, position: int) -> int:
    """The first `_` on the line that an `_` at this position could close, or else the position."""
    earliest = max(position - _LONGEST_ITALICS, 0)
    opening = _OPENS_ITALICS.search(text, max(text.rfind("\n", earliest, position), earliest), position + 1)
    return opening.start() if opening else position


def _shown(match: re.Match[str]) -> str:
    mark = match[0]
    if mark[0] not in "*_":
        return " " if mark[0] == "<" and mark[1:3].lower() == "br" else ""
    text, (start, end) = match.string, match.span()
    before, after = text[max(start - 2, 0) : start], text[end : end + 2]
    neighbours = before[-1:] + after[:1]
    if not neighbours.strip():
        return mark  # A bullet, a rule or a product.
    if mark == "_" and before[-1:].isalnum() and not after[:1].isalnum() and italics_start(text, start) == start:
        return mark  # A name such as `class_`.
    if not _IN_A_WORD.match(neighbours):
        return ""
    # These are snake_case, and arithmetic such as 2*3 or x**2.
    return mark if mark[0] == "_" or (_ENDS_AS_OPERAND.search(before) and _STARTS_AS_OPERAND.match(after)) else ""


STRIP = Substitution(_MARKUP, _shown)

_ASCII_TARGET = r"\]\([!-'*-\\^-~]*"
_IN_ASCII_TAG = "[ -;=?-~]*"
INLINE_TAG = rf"{_TAG_OPENING}(?:[ /]{_IN_ASCII_TAG})?>"
_LABEL = r"\]\[[0-9A-Za-z-]*\]"
GAP = rf"(?:{MARK}|{_ASCII_TARGET}\)|{_LABEL}|<{_IN_ASCII_TAG}>)*"
"""RE2 for the everyday markup that may stand between two characters."""

_BEYOND_ASCII = r"[\xc0-\x{52f}]"
_NO_OPERAND = f"(?:[A-Za-z]{{2}}|{_BEYOND_ASCII})"
_OPENS_IN_A_WORD = (
    rf"{WORDLY}[*_]*(?:`|~~|{_ASCII_TARGET}\)|\\?{_LABEL}|[-.\\]?{INLINE_TAG})"
    rf"|{_NO_OPERAND}_*\*|{_BEYOND_ASCII}\[|{WORDLY}[*_]+\["
)
RARE_MARKUP = "|".join(
    (
        r"%[0-9A-Fa-f]{2}|&#?\w+;|\x1b",
        rf"</?(?i:br)|{_TAG_OPENING} {_IN_ASCII_TAG}[^\n -~]",
        rf'{_ASCII_TARGET}(?:[^\t\n\r -~]|\(| ")',
        rf"(?:{_OPENS_IN_A_WORD}){GAP}{WORDLY}",
        rf"{WORDLY}_*\*{GAP}{_NO_OPERAND}",
    )
)
"""RE2. An encoding, a colour, a `<br>`, or markup inside a word: what a pattern `with_gaps` does not see through."""

_UNFINISHED = re.compile(
    rf'(?:{_TARGET_OPENING}(?:\({_IN_TARGET}*| |{_TITLE_OPENING}"?)?'
    rf"|{_TAG_OPENING}(?:{_ATTRIBUTES})?|</?[A-Za-z]{{0,6}}/?|\]{_LABEL_OPENING}|\]|{_COLOUR_OPENING}|\x1b)?"
    r"(?:(?:%[0-9A-Fa-f]{0,2}){1,4}|&#?\w{0,32}|\ufffd?\\(?:u[0-9A-Fa-f]{0,3})?|\ufffd)?"
)
_MAY_OPEN = re.compile(r"[\]<%&\\\ufffd\x1b]")


def finished_length(text: str) -> int:
    """Without an ending that more text may yet turn into markup or an escape."""
    openings = (match.start() for match in _MAY_OPEN.finditer(text))
    return next((start for start in openings if _UNFINISHED.fullmatch(text, start)), len(text))


_PAIRED = re.compile(rf"[*_`~]+|\[|{LINK_TARGET}")
_CLOSING = re.compile(rf"[*_`~]{{1,4}}|{LINK_TARGET}")


def with_partners(text: str, start: int, end: int) -> tuple[int, int]:
    """Widens a span over the marks beside it whose partners are inside, as in `**one** two`."""
    inside = [mark for mark in _PAIRED.finditer(text, start, end) if mark[0][0] not in "*_" or not _shown(mark)]
    if not inside:
        return start, end
    first, last = inside[0][0], inside[-1][0]
    opening = "[" if first[0] == "]" else first[::-1]
    if first != "[" and text.endswith(opening, 0, start):
        start -= len(opening)
    if (closing := _CLOSING.match(text, end)) and last == ("[" if closing[0][0] == "]" else closing[0][::-1]):
        end = closing.end()
    return start, end


_OPENS_OR_CLOSES = re.compile(rf"(?<![*_`~])[*_`~]{{1,4}}(?![*_`~])|\[|{LINK_TARGET}|{_TAG}")


def loose_marks(written: str, shown: str) -> tuple[str, str]:
    """The marks that a piece of text leaves open, and those in it that close something earlier.

    Link targets and attributes are left out, as they may hold anything. A mark that is shown belongs to the value.
    """
    if written == shown or _OPENS_OR_CLOSES.search(shown):
        return "", ""
    opened: list[tuple[str, str]] = []
    closed = ""
    for match in _OPENS_OR_CLOSES.finditer(written):
        mark, (start, end) = match[0], match.span()
        if mark[0] == "<":
            name = re.split("[ />]", mark.lstrip("</").lower())[0]
            if name.endswith("br"):
                continue
            opens, mark, partner = mark[1] != "/", f"</{name}>" if mark[1] == "/" else f"<{name}>", f"</{name}>"
        elif mark[0] in "[]":
            opens, mark, partner = mark == "[", mark[0], "]"
        elif mark in ("```", "~~~"):
            opens, mark, partner = False, f"\n{mark}\n", ""
        else:
            opens = not written[max(start - 1, 0) : start].isalnum() and bool(written[end : end + 1].strip())
            partner = mark[::-1]
        if opened and opened[-1][1] == mark:
            opened.pop()
        elif opens:
            opened.append((mark, partner))
        else:
            closed += mark
    # In `**a b** **c d**`, a mask over `b** **c` leaves one emphasis where there were two.
    opening = "".join(mark for mark, _ in opened)
    return ("", "") if "".join(partner for _, partner in reversed(opened)) == closed else (opening, closed)
