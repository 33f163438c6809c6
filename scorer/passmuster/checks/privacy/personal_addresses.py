"""Email addresses, IBANs and IP addresses, told from code and versions that look like them."""

import ipaddress
import re
from functools import cache

from publicsuffixlist import PublicSuffixList
from stdnum import numdb
from stdnum.iso7064 import mod_97_10

from passmuster.checks.privacy.numbers import within
from passmuster.checks.privacy.sensitive import CONTEXT, Candidate, Detector, Spans

# These are no domains here, though some are elsewhere: files, and the units of systemd.
_FILE_ENDINGS = {"png", "jpg", "gif", "svg", "js", "css", "txt", "yml", "pdf", "ico", "tgz", "zip", "target"}
_PRIVATE_ENDINGS = {"example", "test", "invalid", "local", "localhost", "localdomain", "internal", "intranet", "corp"}
_LOGIN = re.compile(
    r"(?:://(?:[\w.%-]*:)?"
    r"|\b(?:ssh(?:-copy-id|fs)?|autossh|mosh|scp|sftp|rsync)(?: --?\w\S*(?: [^\s-]\S*)?| \S*[/.]\w\S*)* "
    r"| (?:-[iLRJ] \S*[/.:@]\S*|-o \w+=\S+|-p \d+) )\Z"
)
# A call or an index; a remote path or port; a shell's prompt.
_CODE_FOLLOWS = re.compile(r"\((?:\)|-?\d+,|\w+[=.]\w)|\[[\w-]*[:,]|:(?:[/~.$#]|[\w.-]+/|\w+\.\w|\d{2,5}\b)| [~/]\S*\]")
_EMAIL = re.compile(
    r"(?:.*%[0-9A-F]{2})?(?P<address>[^\W_][^@]*@(?!\d+\.\d+\.)(?:[^.]+\.)+"
    r"(?P<ending>xn--[a-z0-9-]{2,22}|[A-Za-z]{2,24}|[а-я]{2,6}))(?![A-Za-z0-9])"
)
_NO_MAILBOX = re.compile(
    r"git@|(?:zlib|\w+(?:-\w+)+)@(?:(?:open|lib)?ssh\.(?:com|org)|lysator\.liu\.se)\Z|.*(?:@self\.\w\w|\.mT)\Z"
)
"""A Git remote's user, an SSH cipher such as `aes256-gcm@openssh.com`, and a product of matrices."""
_LONGEST_USER, _LONGEST_DOMAIN = 64, 128


def _emails(found: Candidate) -> Spans:
    at = found.text.index("@")
    # In a query string, an `&` ends the value before the address.
    start = found.text.rfind("&", 0, at) + 1 if found.before.endswith("=") else 0
    match = _EMAIL.search(found.text, max(at - _LONGEST_USER, start), at + _LONGEST_DOMAIN)
    if not match or _NO_MAILBOX.match(match["address"]):
        return
    after = found.text[match.end() :] + found.after
    is_remote = after.startswith(":") and re.search(r"\b(?:scp|rsync|sshfs) ", found.before)
    # A URL's user, a login, a Git remote and a matrix product all have an @ as well.
    if _has_mail_domain(match) and not (_LOGIN.search(found.before) or _CODE_FOLLOWS.match(after) or is_remote):
        yield match.span("address")


def _has_mail_domain(match: re.Match[str]) -> bool:
    if (ending := match["ending"].lower()) in _FILE_ENDINGS:
        return False
    # A short ending may be a slip, as in gmail.con. A long one may be the next word, after a missing space.
    known = len(ending) <= 3 or ending in _PRIVATE_ENDINGS or _suffixes().is_public(ending)
    return known or bool(re.search(r"@.*\.(?:com|org|net|edu|gov)(?:\.|[A-Z])", match["address"]))


@cache
def _suffixes() -> PublicSuffixList:
    return PublicSuffixList(accept_unknown=False, only_icann=True)


_IBAN_LENGTHS = {
    country: 4 + sum(map(int, re.findall(r"\d+", layout["bban"])))
    for _, country, _, layout, _ in numdb.get("iban").prefixes
}
_IBAN_START = re.compile(r"(?<![A-Za-z0-9])([A-Za-z]{2})\d\d")


def _ibans(run: Candidate) -> Spans:
    for start in _IBAN_START.finditer(run.text):
        if length := _IBAN_LENGTHS.get(start[1].upper()):
            whole = re.compile(rf"(?:[ -]?[A-Za-z0-9]){{{length}}}(?![A-Za-z0-9])").match(run.text, start.start())
            iban = re.sub("[ -]", "", whole[0]).upper() if whole else ""
            if whole and mod_97_10.is_valid(iban[4:] + iban[:4]):
                yield whole.span()


_VERSION = re.compile(
    r"(?i)(?:(?<![a-z])(?:v|ver|versions?|build|release|firmware|driver|patch|kernel|section|clause|chapter|oid)"
    r"(?: (?:is|to|number|no))?[\s\"'*`:=.(]{0,4}|[=<>~]= ?|§ ?|[a-z]{2}[/-])\Z"
)
_NETWORK_CUE = re.compile(
    r"(?i)(?<![a-z])(?:ip(?:v4)?|addr|address|host|(?:name)?server|dns|resolver|gateway|ping|client|connect(?:ed|ion)?)"
    r"(?![a-z])|://"
)
_JOINED = re.compile(r"[A-Za-z0-9_]|\.[0-9]")


def _addresses(found: Candidate) -> Spans:
    if "." in found.text and (start := found.text.rfind(":") + 1):  # An IPv4 address at the end of an IPv6 one.
        yield from ((start, start + end) for _, end in _addresses(within(found, start, len(found.text))))
        return
    text = found.text if found.text.endswith("::") else found.text.rstrip(":")
    try:
        address = ipaddress.ip_address(text)
    except ValueError:
        return
    # These name no one's machine. Reserved space holds netmasks, and slices such as [10::2].
    reserved = address.is_reserved and (text.count(":") != 7 or "::" in text)
    if address.is_loopback or address.is_unspecified or address.is_multicast or reserved:
        return
    if _JOINED.match(found.after) or _JOINED.match(found.before[::-1]):
        return
    if address.version == 6:
        plausible = any(map(str.isdigit, text)) and not text.endswith("::")
    else:
        # With four one-digit parts it is far more often a version.
        cued = len(text) > 7 or _NETWORK_CUE.search(found.before)
        plausible = bool(cued) and not text.startswith("0") and not _VERSION.search(found.before)
    if plausible:
        yield 0, len(text)


# Latin, Greek and Cyrillic letters. RE2's class of all letters would make the policy's scan far larger.
_LETTER = r"A-Za-z0-9\x{C0}-\x{52F}\x{1E00}-\x{1EFF}"
EMAIL = Detector(
    "email",
    "an email address",
    rf"(?:[{_LETTER}._%+&'-]|\\[_.+-])+@[{_LETTER}-]+(?:\.[{_LETTER}-]+)+",
    _emails,
    _LONGEST_USER + _LONGEST_DOMAIN,
)
IBAN = Detector(
    "iban",
    "an IBAN",
    r"[A-Za-z0-9]?[A-Za-z]{2}\d\d(?:[ -]?[A-Za-z0-9]){11,}",
    _ibans,
    70,
    single=rf"(?i:{'|'.join(_IBAN_LENGTHS)})\d\d(?:[ -]?[A-Za-z0-9]){{11,29}}",
)
IP = Detector(
    "ip",
    "an IP address",
    r"\d+(?:\.\d+){3,}|\b[0-9A-Fa-f]{4}(?::[0-9A-Fa-f]{0,4}){2,}(?:(?:\.\d+){3})?",
    _addresses,
    45 + 2 * CONTEXT,
)
