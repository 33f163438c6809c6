"""National identifiers that have check digits, which python-stdnum verifies."""

import re
from collections.abc import Callable
from importlib import import_module
from typing import NamedTuple

from passmuster.checks.privacy.numbers import named_otherwise, stands_alone, within
from passmuster.checks.privacy.sensitive import CONTEXT, Candidate, Detector, Spans

# For each module of stdnum: the layout, the form of it that needs no name beside it, and its names.
# One number in ten passes a check digit by chance, so plain digits always need a name.
_SCHEMES = {
    "au.tfn": ("### ### ###", None, "tfn|tax file"),
    "be.nn": ("## ## ## ### ##", r"\d\d\.\d\d\.\d\d-\d{3}\.\d\d", "niss|insz|rijksregister|registre national"),
    "br.cpf": ("### ### ### ##", r"\d{3}\.\d{3}\.\d{3}-\d\d", "cpf"),
    "ca.sin": ("### ### ###", None, "(?-i:SIN|NAS)|social insurance|assurance sociale"),
    "ch.ssn": ("756 #### #### ##", r"756\.\d{4}\.\d{4}\.\d\d", "ahv|avs"),
    "cl.rut": ("##? ### ### [0-9Kk]", r"\d\d?\.\d{3}\.\d{3}-[0-9Kk]", "rut|(?-i:RUN)"),
    "cn.ric": ("#{17}[0-9Xx]", r"\d{6}(?:19|20)\d{9}[0-9Xx]", "身份证|身份證"),
    "de.idnr": ("## ### ### ###", None, "idnr|steuer[a-z -]*|identifikationsnummer"),
    "es.dni": ("## ### ### [A-Z]", r"\d{8}-?[A-Z]", "dni|nif"),
    "es.nie": ("[XYZ] #{7} [A-Z]", r".*", "nie"),
    "fi.hetu": ("#{6}[-+A-FU-Y]###[0-9A-Y]", r".*[A-Y]", "hetu|henkilötunnus"),
    "fr.nir": ("[12] ## ## #[0-9AB] ### ### ##", r"\d \d\d \d\d .*", "nir|insee|sécurité sociale|sécu"),
    "gb.nhs": ("### ### ####", None, "nhs"),
    "ie.pps": ("#{7}[A-W][A-Z]?", None, "ppsn?"),
    "il.idnr": ("#{8} #", None, "teudat zehut|זהות|ת\\.ז"),
    "in_.aadhaar": ("#### #### ####", None, "aadh?aa?r|uidai|आधार"),
    "it.codicefiscale": ("[A-Z]{6}##[A-Z]##[A-Z]###[A-Z]", r".*", "codice fiscale"),
    "jp.in_": ("#### #### ####", None, "(?-i:My Number)|マイナンバー|個人番号"),
    "kr.rrn": ("#{6} #{7}", r"\d{6}-\d{7}", "rrn|주민"),
    "mx.curp": ("[A-Z]{4}#{6}[A-Z]{6}[0-9A-Z]#", r".*", "curp"),
    "nl.bsn": ("#### ## ###", None, "bsn|burgerservicenummer"),
    "no.fodselsnummer": ("#{6} #{5}", None, "fødselsnummer|personnummer"),
    "pl.pesel": ("#{11}", None, "pesel"),
    "ro.cnp": ("#{13}", None, "cnp"),
    "se.personnummer": ("(?:19|20)?#{6} ####", r"\d+-\d{4}", "personnummer"),
    "tr.tckimlik": ("#{11}", None, "kimlik|tckn"),
    "za.idnr": ("#{6} #### ###", None, "south african? id|sa id"),
}
_IN_ENGLISH = (
    r"(?:national|personal|tax(?:payer)?|citizen|resident)[ _-](?:id|identi(?:ty|fication|fier))|identity number"
)


class _Scheme(NamedTuple):
    layout: re.Pattern[str]
    telling: re.Pattern[str] | None
    names: re.Pattern[str]
    is_valid: Callable[[str], bool]


def _layout(written: str) -> str:
    return written.replace("#", "[0-9]").replace(" ", "[ .-]?")


_KNOWN = [
    _Scheme(
        re.compile(f"(?<![0-9A-Za-z]){_layout(layout)}(?![0-9A-Za-z])"),
        re.compile(telling) if telling else None,
        re.compile(f"(?i)(?<![a-z])(?:{names}|{_IN_ENGLISH})s?(?![a-z])"),
        import_module(f"stdnum.{module}").is_valid,
    )
    for module, (layout, telling, names) in _SCHEMES.items()
]
_ANY_NAME = "|".join([*(names for _, _, names in _SCHEMES.values()), _IN_ENGLISH])


def _identifiers(run: Candidate) -> Spans:
    for scheme in _KNOWN:
        for match in scheme.layout.finditer(run.text.upper()):
            number = within(run, *match.span())
            named = run.headed or run.asked or scheme.names.search(f"{number.before} {number.after[:24]}")
            telling = (
                scheme.telling and scheme.telling.fullmatch(run.text, *match.span()) and not named_otherwise(number)
            )
            if (named or telling) and stands_alone(number) and scheme.is_valid(re.sub(r"[ .]", "", match[0])):
                yield match.span()


NATIONAL_ID = Detector(
    "national_id",
    "a national identifier",
    r"(?:[A-Za-z]+-?)?\d(?:[ .+-]?\d|[A-Za-z]){6,}(?:[ -]?[A-Zkx]\b|-[a-z]\b)?",
    _identifiers,
    24 + 2 * CONTEXT,
    layouts=r"\d[A-Z]|\d-[A-Zk]|[XYZ]-?\d{7}|\d\.\d{3}-\d|\d-\d{3}\.\d|756\.\d{4}\.|\d{6}(?:19|20)\d{9}|\d{6}-\d{4}"
    r"|\b[12] \d\d \d\d \d\d \d{3}",
    cues=f"(?i)(?:^|[^a-z])(?:{_ANY_NAME})",
    heading=rf"(?i)(?:(?m:^)|[^a-z\n])(?:{_ANY_NAME})(?:s|([ _-]?(?:numbers?|nummer|no|nr)))?",
    asked_by=f"(?i)(?:^|[^a-z])(?:{_ANY_NAME})(?:$|[^a-z])",
)
