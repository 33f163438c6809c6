"""What countries' numbering plans say about a number, mostly by way of libphonenumber's data."""

import re
from functools import cache
from pathlib import Path

import phonenumbers
from phonenumbers import PhoneMetadata, PhoneNumber, PhoneNumberType

from passmuster.checks.privacy.numbers import digits_of
from passmuster.checks.privacy.sensitive import Candidate
from passmuster.text.scanner import Regex, compile_pattern

_LARGER_COUNTRIES = """US GB DE FR ES IT PT NL BE CH SE NO DK PL CZ GR TR RU UA IL SA AE EG ZA NG IN PK ID SG TH
    VN PH CN HK JP KR AU BR AR MX CO CL PE""".split()  # noqa: SIM905
_NOT_A_PERSONS = (PhoneNumberType.TOLL_FREE, PhoneNumberType.SHARED_COST, PhoneNumberType.UAN)
_LISTED = re.findall(r"(?m)^(\d+) (\d+) ", Path(__file__).with_name("crisis_lines.txt").read_text("utf-8"))
_PREFIXES = ("", "0", "{}", "{}0", "00{}", "+{}", "+{}0")
_CRISIS_LINES = {prefix.format(country) + number for country, number in _LISTED for prefix in _PREFIXES}
_NORTH_AMERICAN = re.compile(r"[2-9]\d\d\D{1,2}\d{3}\D\d{4}")
_FREE_PHONE = re.compile(
    r"(?!8[3-8]\d \d{3} )(?:1\D{0,2})?8(?:00|([3-8])\1)\D{1,2}\d{3}\D\d{4}"  # North America
    r"|(?:0\D?|8\D{1,2})800\D.*|0800\d{4,7}|1\D?[38]00\D.*|1860\D.*"  # most other countries
    r"|400\D\d{3}\D\d{4}|0120\D\d\d\D?\d\D?\d{3}|[89]00 \d{3} \d{3}"  # China, Japan, and Europe without a zero
    r"|0808\D?80\d\D?\d\d\D?\d\d"  # Britain's range for helplines
)
_FREE_OR_MOBILE = re.compile(r"0808\D|03[0-4]\d\D|8([3-8])\1 ")
"""These are mobiles in Nigeria, Pakistan and India, so they pass only after words that offer a service."""
_OFFERED = re.compile(
    r"(?i)\b(?:(?:call|ring|contact) us|(?:call|for) ?free|freephone|services?|support)\W+(?:(?:on|at|is) )?\Z"
)


def _parsed(number: str) -> PhoneNumber:
    try:
        return phonenumbers.parse(number)
    except phonenumbers.NumberParseException:
        return PhoneNumber(0, 0)


def is_international(number: str, *, in_use: bool = False) -> bool:
    """It has a country code after its `+`, and a length that is possible there."""
    parsed = _parsed(number)
    return phonenumbers.is_valid_number(parsed) if in_use else phonenumbers.is_possible_number_with_reason(parsed) == 0


def is_public(number: Candidate) -> bool:
    """It is there to be handed out. Its digits must show that, as a caller's number may follow "hotline" too."""
    text = number.text.lstrip("(")
    # A line's digits may be someone's number in another country, which a code or a layout points to.
    is_american = _NORTH_AMERICAN.fullmatch(text) and "+" not in number.before[-5:]
    is_listed = ("+1" if is_american else "+" if text[0] == "+" else "") + digits_of(text) in _CRISIS_LINES
    if is_listed or _FREE_PHONE.fullmatch(text) or phonenumbers.number_type(_parsed(text)) in _NOT_A_PERSONS:
        return True
    return bool(_FREE_OR_MOBILE.match(text) and _OFFERED.search(number.before))


def is_in_use(digits: str) -> bool:
    """It is a mobile or a fixed line in one of the larger countries."""
    return _in_use().fullmatch(digits.encode()) is not None


@cache
def _in_use() -> Regex:
    plans = filter(None, map(PhoneMetadata.metadata_for_region, _LARGER_COUNTRIES))
    return compile_pattern(
        "|".join(
            f"(?:{plan.national_prefix or ''})?(?:{kind.national_number_pattern})"
            for plan in plans
            for kind in (plan.mobile, plan.fixed_line)
            if kind
        )
    )
