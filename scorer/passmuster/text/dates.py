"""Finds the calendar dates of a text."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

# In English, German, Dutch, French, Spanish, Portuguese, Italian, Polish, Russian, Arabic and Hindi.
_MONTHS = (
    "jan january januar jänner januari janvier janv enero ene janeiro gennaio stycznia января يناير जनवरी",
    "feb february februar februari février févr febrero fevereiro fev febbraio lutego февраля فبراير फरवरी फ़रवरी",
    "mar march märz maart mars marzo março marca марта مارس मार्च",
    "apr april avril avr abril abr aprile kwietnia апреля أبريل إبريل अप्रैल",
    "may mai mei mayo maio maggio maja мая مايو मई",
    "jun june juni juin junio junho giugno czerwca июня يونيو जून",
    "jul july juli juillet juil julio julho luglio lipca июля يوليو जुलाई",
    "aug august augustus août agosto ago sierpnia августа أغسطس अगस्त",
    "sep sept september septembre septiembre setembro set settembre września сентября سبتمبر सितंबर सितम्बर",
    "oct okt october oktober octobre octubre outubro out ottobre października октября أكتوبر अक्टूबर अक्तूबर",
    "nov november novembre noviembre novembro listopada ноября نوفمبر नवंबर नवम्बर",
    "dec dez déc dic december dezember décembre diciembre dezembro dicembre grudnia декабря ديسمبر दिसंबर दिसम्बर",
)
_NUMBER_OF = {name: number for number, names in enumerate(_MONTHS, 1) for name in names.split()}
_OTHER_WORDS = ("may", "mar", "mars", "march", "out", "set", "ago", "marca", "mai")
_NAME = r"(?:[^\W\d_]|[\u0900-\u0963]){2,12}+"
_FORMS = [
    re.compile(form, re.IGNORECASE)
    for form in (
        r"(?<!\d)(?P<year>\d{4})[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)",
        r"(?<!\d)(?P<day>\d\d?)[-/.](?P<month>\d\d?)[-/.](?P<year>\d{4})",
        r"(?<!\d)(?P<month>\d\d?)/(?P<day>\d\d?)/(?P<year>\d{4})",
        r"(?:(?P<year>\d{4}) ?年 ?)?(?P<month>\d\d?) ?月 ?(?P<day>\d\d?)",
        rf"\b(?P<month>{_NAME})\.? (?P<day>\d\d?)(?:st|nd|rd|th)?\b(?:,? (?P<year>\d{{4}}))?",
        rf"\b(?P<day>\d\d?)(?:st|nd|rd|th|er|o|\.)? (?:of |de )?(?P<month>{_NAME})(?:,? (?:de )?(?P<year>\d{{4}}))?",
    )
]


class Date(NamedTuple):
    month: int
    day: int
    year: int | None
    start: int
    end: int
    names_month: bool
    """Its month is a word, and not one like "may" that could be another."""

    def in_year(self, default: int) -> date | None:
        """None if there is no such day."""
        try:
            return date(self.year or default, self.month, self.day)
        except ValueError:
            return None


def find(text: str) -> Iterator[Date]:
    """Each reading of each date: 3/4/2025 gives both the third of April and the fourth of March."""
    for form in _FORMS:
        for match in form.finditer(text):
            written = match["month"]
            month = int(written) if written.isdecimal() else _NUMBER_OF.get(written.lower(), 0)
            named = "月" in match[0] or not (written.isdecimal() or written in _OTHER_WORDS)
            found = Date(month, int(match["day"]), int(match["year"] or 0) or None, *match.span(), named)
            if found.in_year(2000):
                yield found
