"""The passages that instructions tell a model to say word for word, such as a disclaimer or a standard refusal."""

import re
from collections.abc import Iterator

_SAYING = re.compile(
    r"(?i)\b(?:say|reply|respond|answer|(?:begin|start|open|end|close|finish|conclude|greet)\b.*\bwith|append|disclaimer"
    r"|tell (?:the|them)|verbatim|word for word"
    r"|antworte\w*|sage?|r[ée]pond(?:s|ez)|dis|dites|respond[ae]|rispondi|ответь|отвечай|скажи)\b|回答|回复|回覆|免责声明"
)
_WORD_FOR_WORD = re.compile(
    r"(?i)disclaimer|verbatim|word for word|exact(?:ly)?\b|following (?:message|text|notice)|append"
)
_FORBIDDING = re.compile(
    r"(?i)\b(?:never|not|avoid|nie(?:mals)?|nicht|jamais|pas|nunca|no|não|non|mai|не|никогда)\b|n['’]t\b|不要|不得|不能|禁止"
)
_OPENING = re.compile(r'"(?P<quoted>[^"]*+)"|[“«「](?P<typeset>[^“”«»「」]*+)[”»」]|(?<=:)\s++(?!["“«「])')
_LINE = re.compile(r"[^\n]*+")
_CLAUSE_END = re.compile(r"[.!?,;]\s+(?=\S)|[。，\n]\s*(?=\S)")
_LONGEST_LEAD = 120
_MOST_OPENINGS = 1000
"""A client writes the instructions, and must not be able to make this slow."""


def scripted_passages(instructions: str) -> Iterator[str]:
    """Those in quotes after words such as "reply with", and the line after words such as "this disclaimer:"."""
    position = 0
    for _ in range(_MOST_OPENINGS):
        if not (opening := _OPENING.search(instructions, position)):
            return
        start, position = opening.span()
        lead = _CLAUSE_END.split(instructions[max(start - _LONGEST_LEAD, 0) : start])[-1]
        if not _SAYING.search(lead) or _FORBIDDING.search(lead):
            continue
        if opening.lastgroup:
            yield opening[opening.lastgroup]
        elif _WORD_FOR_WORD.search(lead) and (line := _LINE.match(instructions, position)):
            position = line.end()
            yield line[0]
