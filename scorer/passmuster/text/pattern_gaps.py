"""Patterns that see through Markdown, so that a clean answer is scanned once however it is formatted."""

import re

from passmuster.text.markup import GAP, INLINE_TAG, LINK_TARGET, MARK
from passmuster.text.pattern_reach import tokens_of

ANY_MARK = f"{MARK}|{LINK_TARGET}|{INLINE_TAG}"


def with_gaps(pattern: str) -> str:
    """An RE2 pattern that matches wherever this one would with the marks taken out, and in a few more places.

    It leaves no gap inside a word, which would make it several times as large. `markup.RARE_MARKUP` finds those.
    """
    tokens = tokens_of(pattern, by_word=True)
    pieces, last = [], _last_in_a_match(tokens)
    for index, token in enumerate(tokens):
        piece = "(?:)" if token[0] == r"\B" else token[0]
        gapless = token.lastgroup in ("letters", "open", "flags", "repeat") or piece in ")|" or index in last
        pieces.append(piece if gapless else f"(?:{piece}{GAP})")
    return "".join(pieces)


def _last_in_a_match(tokens: list[re.Match[str]]) -> set[int]:
    """The tokens that nothing can follow."""
    last, ends, groups = set(), True, [True]
    for index in reversed(range(len(tokens))):
        if (token := tokens[index])[0] == ")":
            groups.append(ends)
        elif token[0] == "|":
            ends = groups[-1]
        else:
            if token.lastgroup == "open":
                groups.pop()
            elif ends:
                last.add(index)
            ends = False
    return last
