"""Payment card and US social security numbers."""

import re

from stdnum import luhn

from passmuster.checks.privacy.numbers import (
    DASH,
    GROUP,
    PLAIN_DASHES,
    digits_of,
    is_series,
    named_otherwise,
    stands_alone,
    within,
)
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
_CARD_IN_TURN = re.compile(r"(?<!\d)(\d{12,19}|\d{4}(?:\D{1,3}\d{4}){3}|\d{4}\D{1,3}\d{6}\D{1,3}\d{4,5})(?!\d)")
_CARD_LAYOUT = re.compile(f"(?={_CARD_IN_TURN.pattern})")
"""Those that overlap too."""


def _cards(run: Candidate) -> Spans:
    groups = tuple(map(len, GROUP.findall(run.text)))
    cued = run.headed or run.asked or bool(_CARD_CUE.search(f"{run.before} {run.after}"))
    # Columns of a long table pass the checks now and then, but not in each of their groups of four.
    in_turn = [match.span() for match in _CARD_IN_TURN.finditer(run.text)]
    if len(in_turn) > 1 and not groups.count(4) % 4 and all(_is_card(within(run, *span), cued) for span in in_turn[:2]):
        spans = in_turn
    else:
        spans = [(0, len(run.text))] if (cued and run.text.count(".") != 1) or groups in _CARD_GROUPS else []
        # Beside a date or a code it is still a card.
        found = (match.span(1) for match in _CARD_LAYOUT.finditer(run.text))
        spans += (span for span in found if cued or groups.count(4) <= 6 or " " not in run.text[slice(*span)])
    return (span for span in dict.fromkeys(spans) if _is_card(within(run, *span), cued))


def _is_card(number: Candidate, cued: bool) -> bool:
    digits = digits_of(number.text)
    if not ((_ANY_CARD if cued else _USUAL_CARD).match(digits) and luhn.is_valid(digits) and stands_alone(number)):
        return False
    return not named_otherwise(number, cued or not number.text.isdigit()) and (cued or not is_series(number.text))


_SSN_CUE = re.compile(r"(?i)(?<![a-z])(?:ss|ssns?|social|tax ?payer)(?![a-z])")
_SSN = re.compile(r"(?<!\d)(?!000|666|9)\d{3}([-. ]?)(?!00)\d\d\1(?!0000)\d{4}(?!\d)")


def _ssns(run: Candidate) -> Spans:
    for match in _SSN.finditer(run.text.translate(PLAIN_DASHES)):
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
    40 + 2 * CONTEXT,
    layouts=rf"(?:^|[^\d.]|(?:^|\D)\.)[2-6]\d{{3}}(?:\d{{10,12}}|{_CARD_GAP}\d{{6}}{_CARD_GAP}\d{{4,5}})\b"
    rf"|(?:^|[^\d ]|    ) *[2-6]\d{{7}}{_CARD_GAP}\d{{8}}(?: *(?:$|[^\d ])|    )"
    rf"|{_AFTER_NO_FOUR}(?:{_AMONG_SIX}){_BEFORE_NO_FOUR}"
    rf"|{_AFTER_NO_FOUR}{_IN_FOURS} +{_IN_FOURS}(?:(?: +\d{{4}}){{4}})*{_BEFORE_NO_FOUR}"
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
