"""Numbers in the digits of other scripts, such as Arabic or Devanagari. Normalising leaves those as they are."""

import re
import unicodedata

_OTHER_DIGIT = r"[^\P{Nd}0-9]"
HAS_OTHER_DIGITS = rf"{_OTHER_DIGIT}[ .-]?{_OTHER_DIGIT}"
"""RE2. Two in a row, as one alone more often numbers the items of a list."""

_SEPARATORS = {"\u066b": ".", "\u066c": ",", "\u060c": ","}
"""Arabic's decimal point, thousands separator and comma."""
_OTHER = re.compile(rf"[^\D0-9]|[{''.join(_SEPARATORS)}]")


def with_ascii_digits(text: str) -> str:
    """Each character keeps its place."""
    for other in () if text.isascii() else set(_OTHER.findall(text)):
        text = text.replace(other, _SEPARATORS.get(other) or str(unicodedata.decimal(other)))
    return text
