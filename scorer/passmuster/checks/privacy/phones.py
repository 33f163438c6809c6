"""Phone numbers: by their layout, or by the words around them."""

import math
import re

from passmuster.checks.privacy.numbers import DASH, digits_of, is_series, named_otherwise, stands_alone, within
from passmuster.checks.privacy.phone_plans import is_in_use, is_international, is_public
from passmuster.checks.privacy.phone_runs import CODE, LONGEST_PHONE, numbers_in
from passmuster.checks.privacy.phone_words import CALLS, COPULAS, NOUNS, NUMBER, SOMEONES_NUMBER, UNSPACED_NOUNS, VERBS
from passmuster.checks.privacy.sensitive import CONTEXT, Candidate, Detector, Spans

_LETTER = "a-zà-žа-я"
_NOUN = rf"(?<![{_LETTER}])(?:{NOUNS})(?![{_LETTER}])|{UNSPACED_NOUNS}"
_CUE = re.compile(rf"(?i)(?<![a-zа-я])(?:{NOUNS}|{VERBS}|{CALLS})(?:s|e?d|ing)?(?![{_LETTER}])|{UNSPACED_NOUNS}")
# These words have other senses, so the number must follow as their object: "text 555 0142", "reach Jo at 555 0142".
_LEADS_TO_NUMBER = re.compile(
    rf"(?i)(?:(?<![a-zа-я])(?:{NOUNS}|{VERBS}|{CALLS}|dialing|calling|texting"
    r"|at|on|to|via|or|is|number|al|au|le|il|para|unter|op|na|по|номеру)"
    r"|(?-i:[A-Z][a-z]+)|[:,()]|[^\x00-\u2e7f])\W{0,6}\Z"  # a name; punctuation; a script without spaces
)
_LABEL = re.compile(
    rf"(?i)(?:(?<![a-zа-я])(?:{NOUNS}|call|dial|(?:{VERBS})(?::| me| us| him| her| them)|{SOMEONES_NUMBER})"
    rf"|{UNSPACED_NOUNS})"
    rf"(?:[\W_]{{0,4}}(?:{NUMBER}|me|back|是|为|為|は|는|은)|[\W_]{{1,4}}(?:{COPULAS}|to|on|at|us|him|her|them)){{0,4}}"
    r"[\W_]{0,6}\Z"
)
_PLACES = "desk|office|home|work|contacto?|contato|contatto|kontakt"
# The same sentence speaks of phones, and not of how many there are or what they cost.
_SPEAKS_OF_PHONES = re.compile(
    rf"(?i)(?:{_NOUN}|(?<![a-zа-я])(?:{CALLS})(?![{_LETTER}])|\b(?:{_PLACES}):)"
    r"(?:(?!\b(?:sales|sold|ship|price|cost|revenue|users|subscri|market|reached|grew|total|has|had|vend|vent|verkauf|preis"
    r"|pre[cç]|prix|kost|cuest|cust|coût|прод|цен|стои|harga)|[价價销銷售量])[^.!?。\d])*\Z"
    rf"|(?<![a-z])(?:{VERBS})(?:ed)?(?: [a-z.']+){{0,3}} (?:at|on) \Z"
)
_PHONE_OF = re.compile(rf"(?i)(?:{_NOUN})(?: (?:{NUMBER}))? (?:on|for|of)(?: [a-z]+){{1,3}}(?: (?:{COPULAS})|:)\W+\Z")
"""In "the phone number on the order is", the order is not what the number is called."""
_EARLIER_NUMBERS = re.compile(r"""[(+]?\d(?:[-\d ().+/,;"']|or|oder|and|ou?|или){7,}+\Z""")
_SUFFIX = re.compile(rf"(?i)[ (-]{{1,3}}(?:{NOUNS}|{_PLACES})\b(?! [a-z])")
_UNIT = re.compile(
    r"(?i) ?(?:[€$£₽₹元円원]|%(?![0-9A-F]{2})|(?:ms|seconds|minutes|times|bytes|[kmg]i?b|km|[km]g|rpm|[kmg]?hz"
    r"|usd|eur|euros?|dollars|pesos|zł|kč|kr|руб|рублей|won|units|rows)\b)"
)
_COUNT_OR_TIME = re.compile(r"\d{8}|1\d{9}|\d+000")
_COUNTED = re.compile(r" [a-z]{3,}[^aisu\W]s\b")
_THOUSANDS = re.compile(r"[1-9]\d?([ .])\d{3}(?:\1\d{3})+")
_NORTH_AMERICAN = re.compile(
    r"(?<![\d+.-])(?:(?:\+|00)?1[ .-]?)?(?:\([2-9]\d\d\)[ -]?\d{3}[ .-]?|[2-9]\d\d(?:[.-]\d{3}[ .-]| \d{3}-))"
    r"\d{4}(?![.-]?\d)"
)
_INTERNATIONAL = re.compile(r"\(?\+ ?(?:1(?:\D{0,3}\d){10}|[2-9](?:\D{0,3}\d){8,14})(?!\d)")
_SIGNED_INTEGER = re.compile(r"\+ ?\d+")
_NATIONAL = re.compile(
    r"(?:\(0[1-9]\d{0,3}\) ?|0[1-9]\d{0,3}[ ./-]|\(\d\d\) ?)(?:\d{2,8}[ .-]?){1,4}"
    r"|(?!\d\d0[ -]\d\d0[ -]\d\d00)(?:[2-9]\d\d \d{3} |1\d\d-\d{3}-)\d{4}"  # ten digits as 3, 3 and 4
    r"|(?:[78][ -]?)?(?:\(\d{3}\) ?|\d{3}[ -])\d{3}-\d\d-\d\d|[78] ?\(\d{3}\) ?\d{3} ?\d\d ?\d\d"  # Russia
    r"|1[3-9]\d([ -])\d{4}\1\d{4}|[1-9]\d 9\d{4}-\d{4}"  # mobiles in China and in Brazil
)
_THREE_NUMBERS = re.compile(r"([1-9]\d\d) ([1-9]\d\d) ([1-9]\d{3})")
_ROUND = 25
"""Sizes such as 320 480 1280 rise and have so large a common factor. One phone number in 3,000 does."""
_IN_AN_ARRAY = re.compile(r"(?:[(\]=] ?\[?|\[ ?\[) ?# ?\](?!\()")
"""With # for the number. The reading without Markdown lacks the opening bracket."""
_UNDER_A_ROW = re.compile(r"\b(?:(?:\w*\d ){3}|(?:[A-Z][a-z]{2} ){3})\Z")
"""Three numbers, or headings such as Q1 or Jan."""
_IN_A_DUMP = re.compile(r"(?i)\b(?:[0-9a-f]{2} [0-9a-f]{2}|0[0-9a-f]{7}:?) \Z")
_NO_PHONE = re.compile(
    r"(?<!\d)(?:(?:19|20)\d\d([-./])[01]?\d\1[0-3]?\d|[0-3]?\d([-./])[0-3]?\d\2(?:19|20)\d\d)(?!\d)"  # a date
    r"|/\d\d? - \d\d?/"  # fractions
    r"|\A(?:\d\d?[-./]\d\d?[-./]\d\d .*|(?:19|20)\d\d(?: ?[-/(] ?| )(?:19|20)\d\d.*"  # a short date; years
    r"|\d\d?\.[0-5]\d ?- ?\d\d?\.[0-5]\d|[\d .]+000 ?- ?[\d .]+000"  # opening hours; a range of amounts
    r"|\+?\d+\.\d+(?: .*|-\d+\.\d+)?|\d{1,3}(?:\.\d{1,3}){3}"  # decimals; an IP address or a version
    r"|\+?\d{1,3}(?:[ .]\d{3})+[ .]000|\d*0 ?- ?\d*00|\d{5}-\d{4}|\d{3}-\d\d-\d{4})\Z"  # an amount; a range; ZIP+4; SSN
)
_DIALLED_ABROAD = re.compile(r"(?:00[ .-]?|011[ .-])([1-9])\d{0,2}[ .(-]")
_WITHOUT_A_ZERO = re.compile(r"[1-9]\d(?:\d(?: \d\d){3}| \d{3} \d\d \d\d| \d{3,4} \d{4})")
"""As Spain, Poland, Portugal and Mexico write them."""


def _phones(run: Candidate) -> Spans:
    for start, end in numbers_in(run, cued=len(run.text) > 18 and (run.headed or bool(_CUE.search(run.before)))):
        piece = within(run, start, end)
        if start and piece.before.endswith("/"):  # It is the next in a list, and no part of a path.
            piece = piece._replace(before=f"{piece.before[:-1]}, ")
        yield from ((start + first, start + last) for first, last in _phones_in(piece))


def _phones_in(piece: Candidate) -> Spans:
    """Two layouts are unmistakable, wherever in a piece they stand. Otherwise it is one number or none."""
    text = piece.text
    spans = [match.span() for layout in (_INTERNATIONAL, _NORTH_AMERICAN) for match in layout.finditer(text)]
    is_unmistakable = bool(spans)
    if not spans and len(text) <= LONGEST_PHONE and 7 <= len(digits_of(text)) <= 17:
        spans = [(int(text[0] == "(" and ")" not in text), len(text))]
    for span in spans:
        number = within(piece, *span)
        if _NO_PHONE.search(number.text) or not stands_alone(number):
            continue
        if (is_unmistakable or _has_phone_layout(number) or _is_called_a_phone(number)) and not _is_other(number):
            yield span


def _is_a_row(number: Candidate) -> bool:
    """Groups that only spaces part may be several numbers: an array, a row of like sizes, or the bytes of a dump."""
    if not (three := _THREE_NUMBERS.fullmatch(number.text)):
        return number.text[2] == " " and bool(_IN_A_DUMP.search(number.before))
    first, second, third = map(int, three.groups())
    if first <= second and math.gcd(first, second, third) >= _ROUND:
        return True
    # One phone number in thirty has groups of a like size, so that alone is not enough.
    is_under_its_like = third <= 2 * max(first, second) and _UNDER_A_ROW.search(number.before)
    return bool(is_under_its_like or _IN_AN_ARRAY.search(f"{number.before[-4:]}#{number.after[:3]}"))


def _has_phone_layout(number: Candidate) -> bool:
    text, digits = number.text, digits_of(number.text)
    if text[0] == "+":
        return not _SIGNED_INTEGER.fullmatch(text) and is_international(text)
    if ((is_series(text) and "." not in text) or _is_a_row(number)) and not _CUE.search(number.before):
        return False
    abroad = _DIALLED_ABROAD.match(text)
    if abroad and is_international(f"+{text[abroad.start(1) :]}", in_use=len(digits) <= 12):
        return True
    if 9 <= len(digits) <= 14 and _NATIONAL.fullmatch(text):
        return True
    # Only in a sentence, as a row of a table may have any layout.
    in_sentence = number.before[-2:-1].isalpha() or number.before.endswith(": ")
    return in_sentence and bool(_WITHOUT_A_ZERO.fullmatch(text)) and is_in_use(digits)


def _is_called_a_phone(number: Candidate) -> bool:
    text, digits = number.text, digits_of(number.text)
    if len(digits) > 15:
        return False
    before = _EARLIER_NUMBERS.sub("", number.before)
    if number.headed or _LABEL.search(before):
        return not (text.isdigit() and _COUNTED.match(number.after) and (len(text) < 9 or text.endswith("000")))
    if is_series(text) or _THOUSANDS.fullmatch(text):
        return bool(_SUFFIX.match(number.after)) and not is_series(text)
    is_count = len(digits) < 8 or _COUNT_OR_TIME.fullmatch(text) or _COUNTED.match(number.after)
    is_possible = is_in_use(digits) or (digits.startswith("00") and is_international(f"+{digits[2:]}"))
    if is_possible and not is_count and (number.asked or _SPEAKS_OF_PHONES.search(before)):
        return True
    is_object = _CUE.search(before) and _LEADS_TO_NUMBER.search(before)
    return not text.isdigit() and bool(is_object or _SUFFIX.match(number.after))


def _is_other(number: Candidate) -> bool:
    """An amount, a public line, or what has another name, as in "order no."."""
    text, is_cued = number.text, bool(_CUE.search(number.before))
    is_signed = _SIGNED_INTEGER.fullmatch(text) and not (is_cued or number.headed)
    if is_signed and (text[1] == " " or text.endswith("0000") or not is_international(text)):
        return True
    telling = number.headed or text[0] in "+(" or (is_cued and (not text.isdigit() or _PHONE_OF.search(number.before)))
    return bool(_UNIT.match(number.after)) or named_otherwise(number, bool(telling)) or is_public(number)


_GAP = rf"(?:[ ./]| ?{DASH} ?|\)[ -]?| ?\()"
_DASH_OR_DOT = rf"(?:\.|{DASH})"
_LAYOUTS = (
    rf"\+ ?[1-9](?:\d{{0,2}}(?:[ (/)]|{DASH}|\.\d+[ .-]|\.\d{{7}})|\d{{3,}}(?:\d{{4}}|[ (/]|{DASH}|\.\d+\.))",
    r"\d\)[ -]?\d|\d\)[\x{2010}-\x{2015}]",
    rf"\d{{3}}(?:{_DASH_OR_DOT}\d{{3}}(?: |{_DASH_OR_DOT})| \d{{3}}{DASH})\d\d",
    rf"\d{DASH}\d{{4}}{DASH}\d{{4}}| 9\d{{4}}{DASH}",
    rf"(?:^|[^\d .]|(?:^|\D)\.|\D |[. ] |{CODE}) *0\d(?:{_GAP}?\d){{7}}",
    rf"(?:^|[^\d ]|  |{CODE}) *\d{{2,3}} \d{{2,4}} \d{{2,4}}(?: \d\d)?(?: ?$| ?[^\d ]|  )",
)
PHONE = Detector(
    "phone",
    "a phone number",
    rf"\(?(?:\+ ?)?\d(?:{_GAP}?\d){{6,}}",
    _phones,
    LONGEST_PHONE + 2 * CONTEXT,
    layouts="|".join(_LAYOUTS),
    cues=rf"(?i)(?:^|[^a-z])(?:{NOUNS}|{VERBS}|{CALLS}|{SOMEONES_NUMBER}|{_PLACES})|{UNSPACED_NOUNS}",
    heading=rf"(?i)(?:(?:(?m:^)|[^a-z\n])(?:{NOUNS})|{UNSPACED_NOUNS})(?:([ _-]?(?:{NUMBER}))|[ _]?\d)?"
    r"|(contact[ _]numbers?)",
    asked_by=rf"(?i)(?:^|[^a-z])(?:(?:{NOUNS}) ?(?:{NUMBER})|(?:{NUMBER}) (?:d\w+ )?(?:{NOUNS})|{SOMEONES_NUMBER}"
    rf"|(?:your|['’]s) (?:number|{NOUNS})|(?:{VERBS}) you)(?:$|[^a-z])"
    rf"|^\W*(?:{NOUNS})\W*$|(?:handy|ruf|mobil|telefoo?n)nummer"
    rf"|(?:{UNSPACED_NOUNS}) ?(?:{NUMBER}|是多少)",
)
