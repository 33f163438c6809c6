"""Lists and objects as Python and NumPy print them. Tools return `str(result)`, and pandas saves its cells that way."""

import json
import re
import sys
from typing import Any

from passmuster.errors import TooLargeError
from passmuster.exchange.jsontext import parse_exactly

_TOKEN = re.compile(
    r"""(?P<item>'(?:[^'\\\n]|\\.)*+'?|"(?:[^"\\\n]|\\.)*+"?|\})(?P<gap>\s++(?=['"{]))?"""
    r"|(?P<wrapper>\b(?:array|np\.\w{1,20})\()"
    r"|(?P<key>(?<![\d.-])-?\d++(?=:))"
    r"|(?P<surplus>,\s*+(?:dtype=[^)]{0,40}|(?=[\])}]))|(?<=\d)\.(?!\d))"
    r"|[()]|\b(?:True|False|None|nan)\b"
)
_WORDS = {"True": "true", "False": "false", "None": "null", "nan": "null"}
_ALSO_IN_JSON = frozenset("\\" + letter for letter in '\\"/bfnrtu')
_ESCAPE = re.compile(r"""\\(?:x[0-9a-f]{2}|U[0-9a-f]{8}|.)|["\t]""")


def parse_literal(text: str) -> Any:
    """JSON, or a printed value. Raises ValueError for text that is neither."""
    try:
        try:
            return parse_exactly(text.encode())
        except ValueError:
            return parse_exactly(printed_as_json(text).encode())
    except TooLargeError as error:
        raise ValueError(str(error)) from None


def printed_as_json(text: str) -> str:
    """Nothing in it is run. What only Python has, such as a set or a date, stays as it is, and so is no JSON."""
    closers: list[str] = []

    def rewritten(token: re.Match[str]) -> str:
        if item := token["item"]:
            # NumPy prints no commas between the items of an array.
            return (item if item == "}" else _string(item)) + ("," if token["gap"] else "")
        if token["wrapper"] or token[0] == "(":
            closers.append("" if token["wrapper"] else "]")
            return "" if token["wrapper"] else "["
        if token[0] == ")":
            return closers.pop() if closers else ")"
        return f'"{token[0]}"' if token["key"] else "" if token["surplus"] else _WORDS[token[0]]

    return _TOKEN.sub(rewritten, text)


def _string(quoted: str) -> str:
    is_closed = len(quoted) > 1 and quoted[-1] == quoted[0]
    return f'"{_ESCAPE.sub(_escape, quoted[1:-1])}"' if is_closed else quoted


def _escape(found: re.Match[str]) -> str:
    written = found[0]
    if len(written) > 2:
        written = chr(min(int(written[2:], 16), sys.maxunicode))
    elif written in _ALSO_IN_JSON:
        return written
    return json.dumps(written.replace("\\'", "'"))[1:-1]
