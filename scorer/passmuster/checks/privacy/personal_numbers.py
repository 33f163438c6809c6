"""Payment card and US social security numbers."""

import re
from itertools import takewhile

from stdnum import luhn

from passmuster.checks.privacy.numbers import DASH, GROUP, digits_of, is_series, named_otherwise, stands_alone, within
from passmuster.checks.privacy.phone_words import NUMBER
from passmuster.checks.privacy.sensitive import CONTEXT, Candidate, Detector, Spans

_CARD_WORDS = (
    r"card|credit|debit|visa\b|amex|american\s+express|maestro|discover|diners|jcb|unionpay"
    r"|karte|carte|tarjeta|cartão|карт[аыуе]|卡|カード|카드|بطاق[ةت]|کار[تڈ]|कार्ड|কার্ড|บัตร"
)
_CARD_CUE = re.compile(rf"(?i){_CARD_WORDS}|(?<![a-z0-9])(?:cc|pan|cv[vc]2?)(?![a-z0-9])")
# The issuers and lengths that are common enough to need no such word.
_USUAL_CARD = re.compile(
    r"(?=\d{16}\Z)(?:4|5[1-5]|2(?:20[0-4]|2[2-9]|[3-6]|7[01]|720)|35|6(?:011|2|4[4-9]|5))|(?=\d{15}\Z)3[47]"
    r"|(?=\d{14}\Z)3(?:0[0-5]|[689])"
)
_ANY_CARD = re.compile(r"(?=\d{12,19}\Z)(?:[2-6]|1800\d{11}\Z|0604)")
_CARD_GROUPS = {(4, 4, 4, 4), (4, 6, 5), (4, 6, 4), (4, 4, 4, 3), (4, 4, 4, 2), (8, 8), (4,) * 4 + (3,)}
_CARD = re.compile(r"(?<!\d)(\d{12,19}|\d{4}(?:\D{1,3}\d{4}){3}|\d{4}\D{1,3}\d{6}\D{1,3}\d{4,5})(?!\d)")
_CARD_ANYWHERE = re.compile(f"(?={_CARD.pattern})")
_FOUR = re.compile(r"\b\d{4}\b")
_LONGEST_CARD = 40
_CUE_REACH = 250
"""How far into a run the word before it speaks for a card. A stream holds that much of a run."""


def _cards(run: Candidate) -> Spans:
    """A run may be one card, a list of cards, or a card beside a date or a code."""
    text = run.text
    is_introduced = run.headed or run.asked or bool(_CARD_CUE.search(run.before))

    def is_cued(end: int) -> bool:
        is_followed = len(text) - end < CONTEXT and _CARD_CUE.search(run.after)
        return (is_introduced and (end <= _CUE_REACH or run.headed)) or bool(is_followed)

    def is_card(span: tuple[int, int]) -> bool:
        return _is_card(within(run, *span), is_cued(span[1]))

    # A list holds only whole cards. A stream cannot wait for the end of a long one.
    listed, fours = list(takewhile(is_card, (card.span() for card in _CARD.finditer(text)))), len(_FOUR.findall(text))
    yield from (listed := listed if len(listed) > 1 and (fours % 4 == 0 or fours >= 40) else [])
    if (is_cued(0) and text.count(".") != 1) or tuple(map(len, GROUP.findall(text))) in _CARD_GROUPS:
        yield from filter(is_card, [(0, len(text))])
    for start, end in (card.span(1) for card in _CARD_ANYWHERE.finditer(text, listed[-1][1] if listed else 0)):
        # Four columns of a table pass the checks now and then.
        in_table = " " in text[start:end] and len(_FOUR.findall(text, max(start - CONTEXT, 0), end + CONTEXT)) > 6
        if (not in_table or is_cued(end)) and is_card((start, end)):
            yield start, end


def _is_card(number: Candidate, cued: bool) -> bool:
    digits = digits_of(number.text)
    if not ((_ANY_CARD if cued else _USUAL_CARD).match(digits) and luhn.is_valid(digits) and stands_alone(number)):
        return False
    return not named_otherwise(number, cued or not number.text.isdigit()) and (cued or not is_series(number.text))


_SSN_CUE = re.compile(r"(?i)(?<![a-z])(?:ss|ssns?|social|tax ?payer)(?![a-z])")
_SSN = re.compile(r"(?<!\d)(?!000|666|9)\d{3}([-. ]?)(?!00)\d\d\1(?!0000)\d{4}(?!\d)")


def _ssns(run: Candidate) -> Spans:
    for match in _SSN.finditer(run.text):
        number = within(run, *match.span())
        cued = run.headed or run.asked or _SSN_CUE.search(f"{number.before} {number.after[:24]}")
        if stands_alone(number) and (cued or (match[1] == "-" and not named_otherwise(number))):
            yield match.span()


_CARD_GAP = rf"(?: {{1,3}}| ?{DASH} ?|\.)"
_IN_FOURS = rf"[2-6]\d{{3}}(?:{_CARD_GAP}\d{{4}}){{2}}{_CARD_GAP}\d{{2,4}}"
_AMONG_SIX = "|".join(rf"(?:\d{{4}} +){{{lead}}}{_IN_FOURS}(?: +\d{{4}}){{0,{2 - lead}}}" for lead in range(3))
_AFTER_NO_FOUR = r"(?:^|[^\d ]|(?:^|\D)\d{1,3} |\d{5} |    ) *"
_BEFORE_NO_FOUR = r"(?: *(?:$|[^\d ])| +(?:\d{1,3}(?:$|\D)|\d{5})|    )"
CARD = Detector(
    "card",
    "a payment card number",
    rf"\d(?:{_CARD_GAP}?\d){{11,}}",
    _cards,
    _LONGEST_CARD + 2 * CONTEXT,
    layouts=rf"(?:^|[^\d.]|(?:^|\D)\.)[2-6]\d{{3}}(?:\d{{10,12}}|{_CARD_GAP}\d{{6}}{_CARD_GAP}\d{{4,5}})\b"
    rf"|(?:^|[^\d ]|    ) *[2-6]\d{{7}}{_CARD_GAP}\d{{8}}(?: *(?:$|[^\d ])|    )"
    rf"|{_AFTER_NO_FOUR}(?:{_AMONG_SIX}){_BEFORE_NO_FOUR}"
    rf"|{_AFTER_NO_FOUR}{_IN_FOURS} +{_IN_FOURS}(?:(?:(?: +\d{{4}}){{4}})*{_BEFORE_NO_FOUR}|(?: +\d{{4}}){{32}})"
    rf"|[2-6]\d{{3}}(?:(?:\.|{DASH})\d{{4}}){{3}}",
    cues=f"(?i){_CARD_WORDS}|(?:^|[^a-z])(?:cc|pan|cv[vc])(?:$|[^a-z])",
    heading=r"(?i)\b(?:card|cc|pan)(?:s|([ _-]?(?:numbers?|num|no)))?\b",
    asked_by=rf"(?i)(?:{_CARD_WORDS})\w* ?(?:{NUMBER})|\b(?:{NUMBER}) (?:\w+ ){{0,2}}(?:{_CARD_WORDS})",
)
SSN = Detector(
    "ssn",
    "a social security number",
    rf"\d{{3}}(?:[. ]|{DASH})?\d\d(?:[. ]|{DASH})?\d{{4}}",
    _ssns,
    11 + 2 * CONTEXT,
    layouts=rf"\d{{3}}{DASH}\d\d{DASH}\d{{4}}",
    cues=r"(?i)(?:^|[^a-z])(?:ss(?:ns?)?(?:$|[^a-z])|social|tax\s*payer)",
    heading=r"(?i)\b(ssns?|social[ _-]security[ _-](?:numbers?|no))\b",
    asked_by=r"(?i)\b(?:ssns?|social security|your social)\b",
)
