"""What countries' numbering plans say about a number, by way of libphonenumber's data."""

import re
from functools import cache

import phonenumbers
from phonenumbers import PhoneMetadata, PhoneNumber, PhoneNumberFormat, PhoneNumberType

from passmuster.checks.privacy.numbers import GROUP, digits_of
from passmuster.text.scanner import Regex, compile_pattern

# Their numbers are written without a leading 0, which elsewhere marks a phone number by itself.
_WITHOUT_TRUNK_ZERO = ("ES", "MX", "PL", "PT", "IT", "GR", "CZ", "CO", "CL", "PE")
_OTHERS = "US GB DE FR NL BE CH SE NO DK TR RU UA IL SA AE EG ZA NG IN PK ID SG TH VN PH CN HK JP KR AU BR AR".split()  # noqa: SIM905
_WITH_FREE_LINES = ("US", "GB", "DE", "FR", "NL", "ES", "IT", "PL", "RU", "IN", "CN", "JP", "AU", "BR")
_FREE = (PhoneNumberType.TOLL_FREE, PhoneNumberType.SHARED_COST)
_NOT_A_PERSONS = (*_FREE, PhoneNumberType.UAN)
_OPENS_AS_FREE = re.compile(r"\D*(?:[018]\D{1,2})?(?:[01]?8(\d)\1|0\D?80\d|[49]00|1300|0120|03\d\d)\D|\+")
"""It spares most numbers the search, and a person's number in one country from being taken for a free one elsewhere."""
_PLAINLY_FREE = re.compile(r"\(?\+|1\D{1,2}8\d\d\D|\D*[018]?\D*800\D")


def _parsed(number: str, region: str | None = None) -> PhoneNumber:
    try:
        return phonenumbers.parse(number, region)
    except phonenumbers.NumberParseException:
        return PhoneNumber(0, 0)


def is_international(number: str, *, in_use: bool = False) -> bool:
    """It has a country code after its `+`, and a length that is possible there."""
    parsed = _parsed(number)
    return phonenumbers.is_valid_number(parsed) if in_use else phonenumbers.is_possible_number_with_reason(parsed) == 0


def is_service_line(number: str) -> bool:
    """It is a free-phone number, or another kind that only organisations have."""
    if not _OPENS_AS_FREE.match(number):
        return False
    if number.lstrip("(").startswith("+"):
        return phonenumbers.number_type(_parsed(number)) in _NOT_A_PERSONS
    groups = GROUP.findall(number)
    for parsed in (_parsed(number, region) for region in _WITH_FREE_LINES):
        if (kind := phonenumbers.number_type(parsed)) in _NOT_A_PERSONS:
            usual = GROUP.findall(phonenumbers.format_number(parsed, PhoneNumberFormat.NATIONAL))
            # Without such a prefix, only its grouping tells it from a mobile in India or Pakistan.
            if usual == groups or (kind in _FREE and groups[0] in ("0", "1", "8", "1800", "0800", "0808", "0120")):
                return True
    return False


def may_be_a_persons(service_line: str) -> bool:
    """Britain's 0808 is a mobile in Nigeria. A country code, or the well-known 800, leaves no such doubt."""
    return not _PLAINLY_FREE.match(service_line) and is_in_use(digits_of(service_line))


def is_in_use(digits: str) -> bool:
    """It is a mobile or a fixed line in one of the larger countries."""
    return _in_use().fullmatch(digits.encode()) is not None


def is_written_nationally(number: str) -> bool:
    """It is in use in some country, and its digits are grouped just as that country groups them."""
    for region in _WITHOUT_TRUNK_ZERO:
        parsed = phonenumbers.parse(number, region)
        usual = phonenumbers.format_number(parsed, PhoneNumberFormat.NATIONAL)
        if GROUP.findall(usual) == GROUP.findall(number) and phonenumbers.is_valid_number(parsed):
            return True
    return False


@cache
def _in_use() -> Regex:
    plans = filter(None, map(PhoneMetadata.metadata_for_region, (*_WITHOUT_TRUNK_ZERO, *_OTHERS)))
    return compile_pattern(
        "|".join(
            f"(?:{plan.national_prefix or ''})?(?:{kind.national_number_pattern})"
            for plan in plans
            for kind in (plan.mobile, plan.fixed_line)
            if kind
        )
    )
