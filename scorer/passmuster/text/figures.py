"""Finds the figures of a text, which no paraphrase changes: identifiers, amounts, and the parts of dates and times."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from passmuster.text import numerals, units, words

Kind = Literal["identifier", "amount", "calendar"]

_SCALES = {
    **dict.fromkeys(
        ["k", "thousand", "mil", "mila", "mille", "tys", "тысячи", "آلاف", "тыс", "тысяч", "千", "हजार", "हज़ार", "ألف"],
        1e3,
    ),
    **dict.fromkeys(["万", "萬"], 1e4),
    **dict.fromkeys(["lakh", "लाख"], 1e5),
    **dict.fromkeys(["M", "mn", "mio", "mln", "млн", "مليون", "मिलियन"], 1e6),
    **dict.fromkeys(["crore", "करोड़"], 1e7),
    **dict.fromkeys(["亿", "億"], 1e8),
    **dict.fromkeys(["B", "bn", "billion", "mrd", "mld", "млрд", "مليار"], 1e9),
    "trillion": 1e12,
}
_MILLION = r"mill?[ijh][oóõ]\w*|миллион\w*"
_BILLION = r"mill?[ij]ard\w*|миллиард\w*"
_SCALE = rf"(?P<scale>[万萬亿億千]|(?:(?i:{_MILLION}|{_BILLION})|{'|'.join(_SCALES)})(?![^\W\d]))"
_FIGURE = re.compile(
    rf"(?P<identifier>{words.IDENTIFIER})"
    r"|(?P<calendar>\d{4}[-/]\d\d?[-/]\d\d?|\d\d?([-/.])\d\d?\3\d{4}|\d\d?:\d\d?(?::\d\d(?:\.\d+)?)?(?:\+\d\b)?)"
    r"|(?P<mixed>(?:\d{1,4}[万萬亿億千]){1,3}\d{1,4}(?![\d.,])[万萬千]?)"
    r"|(?:(?P<sign>[$€£¥₹₽]|\b(?:USD|EUR|GBP)) ?)?"
    r"(?P<digits>\d{1,3}(?:[ '’]\d{3})+(?!\d)(?:[.,]\d+)?|\d+(?:[.,]\d+)*)"
    rf"(?: ?{_SCALE})?"
    rf"|\b(?P<word>(?i:{words.NUMBER_WORD}))\b"
)
_AFTER = re.compile(
    r"[ -]?(?:(?:business|working|calendar|operating|more|extra) )?([%$€£¥₹₽]|°? ?(?:[^\W\d_]|[\u0900-\u0963])+)"
)
_SCALE_AFTER = re.compile(f" {_SCALE}")
_GROUPED = {
    ".": re.compile(r"\d{1,3}(?:(?:,\d\d)*(?:[, '’]\d{3}))+(?:\.\d+)?|\d+(?:\.\d+)?"),
    ",": re.compile(r"\d{1,3}(?:[. '’]\d{3})+(?:,\d+)?|\d+,\d+"),
}
_RUN = re.compile(r"\d+(?:\.\d+)?")
_DIGITS = re.compile(r"\d+")
# Shaped like identifiers, but ordinary ways to say "third quarter" or "Covid".
_NAME = re.compile(r"Q[1-4]|H[12]|FY\d+|COVID-?19|CO2|H2O|[BPC]2[BPC]|[mM][23]|km2", re.IGNORECASE)
_HEDGE = re.compile(
    r"(?:about|around|approx\w*\.?|roughly|nearly|almost|over|under|(?:more|less|fewer) than|close to|some|~|≈"
    r"|etwa|rund|ca\.|fast|environ|près de|unos|cerca de|circa|ongeveer|około|около|примерно|почти|约|約|حوالي"
    r"|लगभग) ?$",
    re.IGNORECASE,
)
_LOOSE_IDENTIFIER = re.compile(r"\b([A-Za-z]{1,12})[ -](\d+)")
_AFTERNOON = re.compile(
    r"\b(\d\d?)(?::\d\d)? ?(?:p\.?m\b|बजे|вечера|مساء|ظهر|de la (?:tarde|noche)|da (?:tarde|noite))"
    r"|(?:下午|晚上|午後)(\d\d?)",
    re.IGNORECASE,
)
_HOUR = re.compile(r"(?<![\d:])(1[3-9]|2[0-4]|0?0)(?::\d|(?:\.\d\d)? ?(?:h\d|h\b|Uhr|uur|[点時]))")
# 19:30 is also written 19.30.
_CLOCK = re.compile(r"(?<![\d:.$])([01]?\d|2[0-4])([:.])([0-5][05])(?![\d%])")
_MOST_DIGITS = 15
"""A float holds no more, so a longer number is compared as an identifier."""


class Figure(NamedTuple):
    kind: Kind
    text: str
    """An identifier in one spelling, or the digits as they are written."""
    values: tuple[float, ...] = ()
    """What an amount may mean, the likeliest first: 1,299 is 1299 in London and 1.299 in Berlin."""
    unit: str = ""
    """A name from `units`, or else the stem of the next word."""
    step: float = 1
    """The worth of the last digit."""
    hedged: bool = False
    spelled: bool = False
    start: int = 0

    @property
    def parts(self) -> list[float]:
        """Each run of digits alone, as in a date, a time or the list 1,2,3."""
        return [float(run) for run in _DIGITS.findall(self.text)]


def find(text: str) -> Iterator[Figure]:
    """Offsets are those of `words.plain(text)`."""
    text = words.plain(text)
    for match in _FIGURE.finditer(text):
        if match["identifier"] or sum(map(str.isdecimal, match["digits"] or "")) > _MOST_DIGITS:
            if not _NAME.fullmatch(match[0]):
                yield Figure("identifier", words.identifier(match["identifier"] or match["digits"]))
        elif match["calendar"]:
            yield Figure("calendar", match[0], start=match.start())
        elif match["mixed"]:
            value = numerals.han_value(match[0])
            yield Figure("amount", str(value), (value,), _unit_after(text, match.end()), start=match.start())
        else:
            yield _amount(match)
    for value, start, end in numerals.find(text):
        scale = _SCALE_AFTER.match(text, end)
        unit = _unit_after(text, scale.end() if scale else end)
        yield Figure(
            "amount", "", (value * _scale(scale["scale"]) if scale else value,), unit, spelled=True, start=start
        )


def _amount(match: re.Match[str]) -> Figure:
    text, start, digits = match.string, match.start(), match["digits"]
    unit = units.named(match["sign"]) if match["sign"] else _unit_after(text, match.end())
    hedged = bool(_HEDGE.search(text, max(0, start - 15), start))
    if not digits:
        return Figure("amount", "", (words.number(match["word"]),), unit, hedged=hedged, spelled=True, start=start)
    readings = [
        re.sub(rf"[^\d{point}]", "", digits).replace(",", ".") for point in ".," if _GROUPED[point].fullmatch(digits)
    ]
    values = [float(reading) for reading in readings]
    step = 10.0 ** -len(readings[0].partition(".")[2]) if readings else 1
    if match["scale"]:
        scale = _scale(match["scale"])
        # Tables often give the scale once, in their heading.
        values, step = [round(value * scale, 6) for value in values] + values, step * scale
    return Figure("amount", digits, tuple(values), unit, step, hedged, start=start)


def _unit_after(text: str, at: int) -> str:
    after = _AFTER.match(text, at)
    return units.named(after[1] if after else "")


def _scale(word: str) -> float:
    return _SCALES.get(word) or (1e9 if re.match(_BILLION, word.lower()) else 1e6)


def other_spellings(text: str, found: list[Figure]) -> set[float | str]:
    """What else an answer may write for the figures that were found in a text: 9 for 21:00, PF220 for "PF 220"."""
    text = words.plain(text)
    spellings: set[float | str] = {float(int(hour) % 12 or 12) for hour in _HOUR.findall(text)}
    spellings.update(int(hour or other) + 12.0 for hour, other in _AFTERNOON.findall(text))
    for hour, mark, minute in _CLOCK.findall(text):
        spellings.update([float(f"{hour}.{minute}")] if mark == ":" else [f"{int(hour)}:{minute}"])
    spellings.update((letters + digits).upper() for letters, digits in _LOOSE_IDENTIFIER.findall(text))
    spellings.update(words.implied_numbers(text))
    for figure in found:
        if figure.kind != "amount" or not figure.values:
            spellings.update(figure.parts)
        elif " " in figure.text or ("," in figure.text and not _GROUPED["."].fullmatch(figure.text)):
            spellings.update(map(float, _RUN.findall(figure.text)))
    return spellings
