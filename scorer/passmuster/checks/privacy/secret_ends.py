"""Where a secret ends. It is recognised by its opening, but a mask has to cover all of it.

No function looks far past what it has taken so far, so a stream gets the same end as the whole text.
"""

import re

from passmuster.checks.privacy.secret_values import is_stand_in
from passmuster.checks.privacy.sensitive import CONTEXT

IN_A_WORD = "[!-~£§À-ſ]"
# A further segment, as in `SG.one.two` or `id:secret`. A plain word there is the next sentence, or a file's ending.
_SEGMENTS = re.compile(r"(?a)(?:[.:|$!*^]{1,3}(?=[\w-]{0,11}\d|[\w-]{12})[\w+/=-]++){0,8}")
_FIELD_NAME = "(?:(?:[A-Za-z][a-z_]{2,24}+){1,5}+|[A-Z_]{3,40}+|db)"
# Escapes have been undone, so a quote with a letter or digit after it is taken for a part of the value.
_QUOTE_ENDS = "(?![A-Za-z0-9])"
# A name of two words, as in `;User Id=`, is told by its first, since a stream waits for one word only.
_NEXT_FIELD = re.compile(rf"[;,&]{_FIELD_NAME}=|,{_FIELD_NAME}:|;[A-Z][a-z]{{2,16}} |</[A-Za-z]++>|<br\b")
_BARE = re.compile(rf"""(?:(?!{_NEXT_FIELD.pattern}|\\[nrt]|\\?["'`]{_QUOTE_ENDS}){IN_A_WORD})*+""")


_IN_QUOTES = {
    quote: re.compile(rf"((?:{inside}{IN_A_WORD}){{0,256}}+)(?:{inside}.){{0,64}}+(?={quote})")
    for quote, inside in ((quote, f"(?!{quote}{_QUOTE_ENDS})") for quote in "\"'`")
}
"""Its group is the first word."""
_PARTNERS = {")": "(", "]": "[", "}": "{", "**": "**", "|": "|"}
_SETTING = re.compile(r"(?:\A|\n)(?:export )?[\w.]+=\Z|\n +\w+: \Z|ENV \w+ \Z")
_IN_BRACES = re.compile(r"(?<==)\{([^{}\s]{8,64})\}(?![^;])")
"""ODBC's way of quoting."""


def end_of_token(text: str, start: int, end: int) -> int:
    return segments.end() if (segments := _SEGMENTS.match(text, end)) else end


def end_of_key(text: str, start: int, end: int) -> int:
    quoted = _quoted(text, start, end)
    return quoted.end() if quoted and quoted.end() == quoted.end(1) else end_of_token(text, start, end)


def ends_of_password(text: str, start: int) -> tuple[int, int, int]:
    """Its start, the end of the part to judge it by, and its end. It may hold any symbol."""
    if enclosed := _IN_BRACES.match(text, start):
        return enclosed.start(1), enclosed.end(1), enclosed.end(1)
    if enclosed := _quoted(text, start, start):
        return start, enclosed.end(1), enclosed.end()
    end = bare.end() if (bare := _BARE.match(text, start)) else start
    if _NEXT_FIELD.match(text, end):
        return start, end, end
    before = text[max(start - CONTEXT, 0) : start]
    judged = start + len(_without_punctuation(text[start:end], before.rpartition("\n")[2]))
    fills_the_line = _SETTING.search(before) and text[end : end + 1] in "\r\n"
    return start, judged, end if fills_the_line else judged


def _quoted(text: str, start: int, position: int) -> re.Match[str] | None:
    """From the position to the closing quote, if the value opens with one."""
    pattern = _IN_QUOTES.get(text[start - 1 : start])
    return pattern.match(text, position) if pattern else None


def _without_punctuation(word: str, before: str) -> str:
    """Without the one mark that ends its clause, and those that close what was opened before it."""
    bare = word[:-1] if word.endswith((".", ",", ";")) else word
    for closing, opening in _PARTNERS.items():
        is_open = before.count(opening) > before.count(closing) if opening != closing else opening in before[-3:]
        if bare.endswith(closing) and (is_open or (closing == "**" and before.count("**") % 2)):
            return bare.removesuffix(closing).removesuffix(".")
    return bare


_BASE64 = "[A-Za-z0-9+/]"
_NO_ARMOUR = "(?!-----(?:BEGIN|END)|PuTTY-User)"
# A key's lines may be quoted, commented out, numbered or joined by `+`.
_BREAK = rf"(?:\s++|\\++[rn]|<br ?/?>|\d{{1,5}}[:|.]|{_NO_ARMOUR}[!-/:-@\[-`{{-~]){{0,40}}+"
_FIELD = r"(?:Proc-Type|DEK-Info|Version|Comment|Encryption|(?:Public|Private|Key|Argon2)-\w+): [^\r\n\"\\]{0,100}"
_KEY_LINE = re.compile(
    rf"{_BREAK}(?:{_FIELD}|{_BASE64}{{16,}}+=*|{_BASE64}++==?(?![\w\"'])|MI[IG]{_BASE64}*+|b3Bl{_BASE64}*+)"
    # Anything at all may stand before a full line, such as the time in a log.
    rf"|(?:{_NO_ARMOUR}(?:\s++|\S)){{1,80}}?(?:{_BASE64}{{40,}}+=*|(?=Proc-|DEK-){_FIELD})"
)
_LAST_LINE = re.compile(rf"(?:{_NO_ARMOUR}(?:\s++|\S)){{0,100}}+-----END [A-Z0-9 ]{{1,40}}-----")


def end_of_private_key(text: str, start: int, end: int) -> int | None:
    """None where no key follows the opening line, as in a sentence about it or above a placeholder."""
    opening = end
    while line := _KEY_LINE.match(text, end):
        end = line.end()
    if end == opening:
        return None if text[end : end + CONTEXT].strip() else end
    if end - opening < 64 and is_stand_in(text[opening:end]):
        return None
    return last.end() if (last := _LAST_LINE.match(text, end)) else end
