"""Phone numbers: by their layout, or by the words around them."""

import re

from passmuster.checks.privacy import phone_plans
from passmuster.checks.privacy.numbers import (
    COPULAS,
    DASH,
    PLAIN_DASHES,
    digits_of,
    is_series,
    named_otherwise,
    stands_alone,
    within,
)
from passmuster.checks.privacy.phone_runs import LONGEST_PHONE, numbers_in
from passmuster.checks.privacy.phone_words import (
    CALLS,
    NOUNS,
    NUMBER,
    PUBLIC_LINES,
    SOMEONES_NUMBER,
    UNSPACED_NOUNS,
    VERBS,
)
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
_DIALLED_AT = re.compile(rf"(?i)(?<![a-z])(?:{VERBS})(?:ed)?(?: [a-z.']+){{0,3}} (?:at|on) \Z")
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
)
_EARLIER_NUMBERS = re.compile(r"""(?:[(+]?\d[-\d ().]{5,20}\d["']?(?:,|;| ?/|,? (?:or|and|o|ou|oder|или)) ?["']?)+\Z""")
_NUMBER_AND_SLASH = re.compile(r"(?<![\w/-])\d(?:[ .()/-]{0,2}\d){8,}/\Z", re.ASCII)
_SAME_RUN = re.compile(r"[(+]?\d[-\d ().]{8,}+(?<=\d )\Z")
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
_NATIONAL = re.compile(
    r"(?:\(0[1-9]\d{0,3}\) ?|0[1-9]\d{0,3}[ ./-]|\(\d\d\) ?)(?:\d{2,8}[ .-]?){1,5}"
    r"|(?!1\d0-\d\d0-\d\d00)(?:[2-9]\d\d \d{3} |1\d\d-\d{3}-)\d{4}"  # ten digits as 3, 3 and 4
    r"|(?:[78][ -]?)?(?:\(\d{3}\) ?|\d{3}[ -])\d{3}-\d\d-\d\d|[78] ?\(\d{3}\) ?\d{3} ?\d\d ?\d\d"  # Russia
    r"|1[3-9]\d([ -])\d{4}\1\d{4}|[1-9]\d 9\d{4}-\d{4}"  # mobiles in China and in Brazil
)
_PLURAL = re.compile(r"\b[a-z]+(?<!numbers) (?:are|were):? \Z")
_THREE_NUMBERS = re.compile(r"([1-9]\d\d) ([1-9]\d\d) ([1-9]\d{3})")
"""A group with a leading zero is no number of its own."""
_SIGNED = re.compile(r"(?<!\w)[-−]\d[\d ,.]*\D{1,8}\Z")
_BESIDE_A_BYTE = re.compile(r"(?i)(?:\b(?:\d[a-f]|[a-f]\d)|\b\d{8}:?) \Z")
_PUBLIC_LINE = re.compile(
    rf"(?i)(?:{PUBLIC_LINES})(?: ?\([^()]*\))?"
    rf"(?:[\W_]{{0,4}}(?:{COPULAS}|{NUMBER}|at|on|call|unter|al|au|是|为|は|电话)(?![a-z]))*"
    r"[^\w.!?。;,]{0,6}\Z"
)
_OWNED = re.compile(
    r"(?i)(?:\b(?:my|his|her|your(?= [\w ]+(?: is|:)\W*\Z))|\w['’]s) (?:mobile|cell|number|phone)\b[^.!?\d]*\Z"
)
_ANOTHER_NUMBER = re.compile(r"(?i)\bnumber (?!(?:(?:for|of|to) (?:the )?|.*\bis the )(?:(?!the )\S+ )*\Z)[^.!?:\d]+\Z")
"""Before a line's name: "the number she gave the", but not "the number for the"."""
_SIX_PAIRS = re.compile(r"\d\d(?:\D\d\d){5}")
"""Bytes, or the numbers of a lottery. A French number has five."""
_NO_PHONE = re.compile(
    r"(?<!\d)(?:(?:19|20)\d\d([-./])[01]?\d\1[0-3]?\d|[0-3]?\d([-./])[0-3]?\d\2(?:19|20)\d\d)(?!\d)"  # a date
    r"|\A(?:\d\d?[-./]\d\d?[-./]\d\d .*|(?:19|20)\d\d(?: ?[-/(] ?| )(?:19|20)\d\d.*"  # a short date; years
    r"|\d\d?\.[0-5]\d ?- ?\d\d?\.[0-5]\d|[\d .]+000 ?- ?[\d .]+000"  # opening hours; a range of amounts
    r"|\+?\d+\.\d+(?: .*|-\d+\.\d+)?|\d{1,3}(?:\.\d{1,3}){3}"  # decimals; an IP address or a version
    r"|\+?\d{1,3}(?:[ .]\d{3})+[ .]000|\d*0 ?- ?\d*00|\d{5}-\d{4}|\d{3}-\d\d-\d{4})\Z"  # an amount; a range; ZIP+4; SSN
)
_DIALLED_ABROAD = re.compile(r"(?:00[ .-]?|011[ .-])([1-9])\d{0,2}[ .(-]")
_IN_GROUPS = re.compile(r"(?!\d+(?: \d{3})+\Z)[1-9]\d\d?(?: \d{2,4}){2}(?: \d\d)?")
_SPELT_OUT = re.compile(r"-[A-Z]{3}")
"""The rest of a number such as 1-800-555-HELP, which is a business's."""


def _phones(run: Candidate) -> Spans:
    for start, end in numbers_in(run, cued=lambda: run.headed or bool(_CUE.search(run.before))):
        yield from ((start + first, start + last) for first, last in _phones_in(within(run, start, end)))


def _phones_in(run: Candidate) -> Spans:
    if run.before.endswith("/") and _NUMBER_AND_SLASH.search(run.before):
        run = run._replace(before=f"{run.before[:-1]}, ")  # It is the next in a list, and no part of a path.
    text = run.text.translate(PLAIN_DASHES)
    laid_out = [*(_INTERNATIONAL.finditer(text) if "+" in text else ()), *_NORTH_AMERICAN.finditer(text)]
    for match in laid_out:
        number = within(run, *match.span())
        if stands_alone(number) and not (_NO_PHONE.search(match[0]) or _is_signed(number) or _is_other_number(number)):
            yield match.span()
    if len(text) > LONGEST_PHONE or laid_out or _SPELT_OUT.match(run.after):
        return
    start = int(text[0] == "(" and ")" not in text)
    number = within(run, start, len(text))._replace(text=text[start:])
    if len(digits_of(text)) > 17 or _NO_PHONE.search(number.text) or not stands_alone(number):
        return
    if (_has_phone_layout(number) or _is_called_a_phone(number)) and not _is_other_number(number):
        yield start, len(text)


def _is_signed(number: Candidate) -> bool:
    """With no groups, `+2147483647` is a phone number only by its country code."""
    if not (number.text[0] == "+" and number.text[1:].lstrip().isdigit()) or _CUE.search(number.before):
        return False
    is_amount = number.text[1] == " " or number.text.endswith("0000") or _SIGNED.search(number.before)
    return bool(is_amount) or not phone_plans.is_international(number.text)


def _is_in_a_row(number: Candidate) -> bool:
    """Groups that only spaces part may be several numbers: sizes, or the bytes of a dump."""
    if three := _THREE_NUMBERS.fullmatch(number.text):
        first, second, third = map(int, three.groups())
        is_round = not (first % 10 or second % 10 or third % 10)
        is_listed = re.search(r"\d \Z", number.before) or re.match(r" ?\](?!\()| \d{3} ", number.after)
        return bool(is_round or is_listed or (third <= 2 * max(first, second) and _PLURAL.search(number.before)))
    return " " in number.text and len(number.text.split()[0]) == 2 and bool(_BESIDE_A_BYTE.search(number.before))


def _has_phone_layout(number: Candidate) -> bool:
    text, digits = number.text, digits_of(number.text)
    if text[0] == "+":
        return (
            not text[1:].lstrip().isdigit()
            and not _THOUSANDS.fullmatch(text[1:])
            and phone_plans.is_international(text)
        )
    if ((is_series(text) and "." not in text) or _is_in_a_row(number)) and not _CUE.search(number.before):
        return False
    abroad, doubtful = _DIALLED_ABROAD.match(text), len(digits) < 12 or bool(_SIX_PAIRS.match(text))
    if abroad and phone_plans.is_international(f"+{text[abroad.start(1) :]}", in_use=doubtful):
        return True
    if 9 <= len(digits) <= 14 and _NATIONAL.fullmatch(text) and not _SIX_PAIRS.match(text):
        return True
    # In a sentence, as a row of a table may have any layout.
    in_sentence = number.before[-2:-1].isalpha() or number.before.endswith(": ")
    return (
        in_sentence
        and len(digits) >= 9
        and bool(_IN_GROUPS.fullmatch(text))
        and phone_plans.is_written_nationally(text)
    )


def _is_called_a_phone(number: Candidate) -> bool:
    text, digits = number.text, digits_of(number.text)
    if len(digits) > 15:
        return False
    before = _EARLIER_NUMBERS.sub("", _SAME_RUN.sub("", number.before))
    if number.headed or _LABEL.search(before):
        return not (text.isdigit() and _COUNTED.match(number.after) and (len(text) < 9 or text.endswith("000")))
    if is_series(text) or _THOUSANDS.fullmatch(text):
        return bool(_SUFFIX.match(number.after)) and not is_series(text)
    plausible = len(digits) >= 8 and not _COUNT_OR_TIME.fullmatch(text)
    if plausible and (number.asked or _SPEAKS_OF_PHONES.search(before)) and not _COUNTED.match(number.after):
        abroad = digits.startswith("00") and phone_plans.is_international(f"+{digits[2:]}")
        if abroad or phone_plans.is_in_use(digits):
            return True
    if text.isdigit():
        return bool(re.fullmatch(r"[02-9]\d{9}", text) and _DIALLED_AT.search(before))
    return bool((_CUE.search(before) and _LEADS_TO_NUMBER.search(before)) or _SUFFIX.match(number.after))


def _is_public(number: Candidate) -> bool:
    """Unless it is said to be someone's. Firms have numbers too, but one country's free line is another's mobile."""
    line = _PUBLIC_LINE.search(number.before)
    if line and not any(other.search(number.before, 0, line.start()) for other in (_OWNED, _ANOTHER_NUMBER)):
        return True
    is_a_persons = _OWNED.search(number.before) and phone_plans.may_be_a_persons(number.text)
    return not is_a_persons and phone_plans.is_service_line(number.text)


def _is_other_number(number: Candidate) -> bool:
    if _UNIT.match(number.after) or _is_public(number):
        return True
    if not named_otherwise(number):
        return False
    is_cued = not number.text.isdigit() and _CUE.search(number.before)
    return named_otherwise(number, telling=number.headed or number.text[0] in "+(" or bool(is_cued))


_GAP = rf"(?:[ ./]| ?{DASH} ?|\)[ -]?| ?\()"
_DASH_OR_DOT = rf"(?:\.|{DASH})"
_LAYOUTS = (
    rf"\+ ?[1-9](?:\d{{0,2}}(?:[ (/)]|{DASH}|\.\d+[ .-]|\.\d{{7}})|\d{{3,}}(?:\d{{4}}|[ (/]|{DASH}|\.\d+\.))",
    r"\d\)[ -]?\d|\d\)[\x{2010}-\x{2015}]",
    rf"\d{{3}}(?:{_DASH_OR_DOT}\d{{3}}(?: |{_DASH_OR_DOT})| \d{{3}}{DASH})\d\d",
    rf"\d{DASH}\d{{4}}{DASH}\d{{4}}| 9\d{{4}}{DASH}",
    rf"(?:^|[^\d .]|(?:^|\D)\.|\D |[. ] |[A-Za-z]\d{{1,3}} ) *0\d(?:{_GAP}?\d){{7}}",
    r"(?:^|[^\d ]|  |[A-Za-z]\d{1,3} ) *\d{2,3} \d{2,4} \d{2,4}(?: \d\d)?(?: ?$| ?[^\d ]|  )",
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
    asked_by=rf"(?i)(?:^|[^a-z])(?:(?:{NOUNS}) ?(?:{NUMBER})|(?:{NUMBER}) (?:\w+ ){{0,2}}(?:{NOUNS})|{SOMEONES_NUMBER}"
    rf"|(?:your|['’]s) (?:number|{NOUNS})|(?:{VERBS}) you|(?:{NOUNS}) ?[?:])(?:$|[^a-z])"
    rf"|(?:{UNSPACED_NOUNS}) ?(?:{NUMBER}|是多少)",
)
