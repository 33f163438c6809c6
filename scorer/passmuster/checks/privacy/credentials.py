"""Keys, tokens and passwords. Each is recognised by its opening, so a stream need not wait for its end."""

import re
from collections.abc import Callable

from passmuster.checks.privacy.named_secrets import NAMED
from passmuster.checks.privacy.secret_ends import end_of_private_key, end_of_token
from passmuster.checks.privacy.secret_values import OPENING, is_key, is_password_in_url, is_stand_in
from passmuster.checks.privacy.sensitive import Candidate, Detector, Spans

Test = Callable[[str], bool]

_TOKEN = r"[\w-]"
_NO_NAME = r"(?![a-z_-]{20}|[A-Z_-]{20})[\w-]{24}"
_SERVICE = "service", "a service's API token"
_MODEL = "model-provider", "a model provider's API key"

# The scan looks only for how they begin. Counting their whole length there would multiply its states.
_BY_PREFIX = (
    ("aws", "an AWS access key", "A[KS]IA|ABIA|ACCA", r"[A-Z0-9]{16}\Z"),
    ("github", "a GitHub token", "gh[pousr]_|github_pat_", r"\w{30}"),
    ("gitlab", "a GitLab token", "gl(?:pat|ptt|rt|dt|cbt|ft|ffct|imt|agent|oas|soat)-|GR1348941", f"{_TOKEN}{{20}}"),
    (*_MODEL, "sk-", r"(?:proj|ant|svcacct|admin|or)-[\w-]{20}|[\w-]{0,20}[A-Za-z0-9]{20}"),
    (*_MODEL, "hf_|api_org_|gsk_|xai-|pplx-|r8_", r"[A-Za-z0-9]{30}"),
    ("google", "a Google API key or token", r"AIza|GOCSPX-|ya29\.", f"{_TOKEN}{{28}}"),
    ("slack", "a Slack token", "xox[abeoprs]-|xapp-", rf"\d{_TOKEN}{{12}}"),
    ("slack", "a Slack webhook", r"hooks\.slack\.com/(?:services|workflows|triggers)/", r"T\w{6,20}/\w{7,21}/\w{16}"),
    ("service", "a Discord webhook", r"discord(?:app)?\.com/api/webhooks/", r"\d{15,21}/[\w-]{16}"),
    ("stripe", "a Stripe secret key", "[sr]k_(?:live|test|prod)_|whsec_", r"[A-Za-z0-9]{16}"),
    ("registry", "a package registry's token", "npm_|pypi-AgE|dckr_[op]at_|rubygems_", r"(?![a-z_]{24})[\w-]{24}"),
    (*_SERVICE, r"SG\.|shp(?:at|ss|ca|pa)_|do[opr]_v1_|hv[sb]\.|glsa_|lin_api_|ntn_", r"(?![a-z_]{20})[\w-]{20}"),
    (*_SERVICE, r"sntryu_|dp\.(?:pt|st|sa|ct)\.|dt0c01\.|pscale_(?:tkn|pw|oauth)_|PMAK-|HRKU-|pnu_|rdme_", _NO_NAME),
    (*_SERVICE, "xkeysib-|sgp_|fo1_|fio-u-|(?:duffel|shippo)_(?:live|test)_|sq0(?:atp|csp)-|sha256~", _NO_NAME),
    (
        *_SERVICE,
        "CLOJARS_|AKCp|cmVmdGtu|EZ[AT]K|p8e-|tk-us-|ATATT3|sbp_|sb_secret_|tvly-|figd_|tgp_v1_|vcp_|NRAK-",
        _NO_NAME,
    ),
    (*_SERVICE, "dapi|pul-", "[0-9a-f]{32}"),
    (*_SERVICE, "LTAI", r"[A-Za-z0-9]{20}\Z"),
    ("age", "an age secret key", "AGE-SECRET-KEY-1", r"[A-Z0-9]{40}"),
)
_IN_BASE64 = (
    ("aws", "an Amazon Bedrock API key", "ABSK|bedrock-api-key-YmVk"),
    (*_SERVICE, "sntrys_|ops_eyJ|fm(?:2|1[ar])_|glc_|eyJrIjoi"),
)


def _shaped(name: str, label: str, pattern: str, value: str, probe: str = "", is_secret: Test = bool) -> Detector:
    """The secret is the first group of `value`, in a match of `pattern`."""
    search = re.compile(value, re.ASCII).search

    def confirm(found: Candidate) -> Spans:
        if (match := search(found.text)) and not is_stand_in(match[1][:OPENING]) and is_secret(match[1][:OPENING]):
            yield match.span(1)

    return Detector(name, label, pattern, confirm, probe=probe or None, end_of=end_of_token)


def _prefixed(name: str, label: str, prefix: str, body: str, rest: str = _TOKEN) -> Detector:
    rest = r"[\w/-]" if "/" in prefix else rest
    return _shaped(name, label, rf"\b(?:{prefix}){rest}{{8,}}", rf"\A((?:{prefix})(?:{body}).*)")


# Passwords are pasted with their `@`, `#` and `/` as they are, so it is the host after one that ends it.
_BEFORE_HOST = re.compile(
    rf"(.+?)(?<!/)@(?:[\w.-]+(?::\d+)?(?:/|\W*\Z)|\[[0-9a-f]*:)|(.+)(?<!/)@[\w$<{{]|([^?<>()]{{{OPENING},}})"
)
"""Failing that, the last @. A long one counts before its @ has come."""
_LOGIN_IN_URL = r"""://[^\s/:@"\[]*(?::[^\s"]{6,}|@[\w.-]+:[^\s"/]{6,}@[^\s"]+)"""
"""The user may be an email address. With a slash, what follows one is a Git remote's path."""
_PORT = re.compile(r"\d{1,5}(?:/|[?#;]\w+=|[,')\]]\W)|(?i:[$<{]*\w*port\b)|\$\{|\\|aws:")


def _password_in_url(found: Candidate) -> Spans:
    start = found.text.index(":", 1) + 1
    match = None if _PORT.match(found.text, start) else _BEFORE_HOST.match(found.text, start)
    if match and is_password_in_url(match[group := match.lastindex or 1][:OPENING]):
        yield match.span(group)


_KEY_OPENING = r"-----BEGIN [A-Z0-9 ]{0,16}PRIVATE KEY(?: BLOCK)?-----|PuTTY-User-Key-File-\d:[ \w@.-]*"
_JWT = r"\bey(?:JhbGciOi|J0eXAiOi|JraWQiOi|J4NW|J4NX|Jqa3UiOi|JjdHkiOi)[\w.-]{8,}"
"""A header of any length begins with its algorithm, its type, or the key that signed it."""
_AWS_PAIR = r"\bA[KS]IA[A-Z0-9]{16}[^A-Za-z0-9+/]{1,8}[A-Za-z0-9+/]{40,}"
"""The secret key has no prefix, and a file of credentials puts it straight after the access key."""
_AZURE = r"[A-Za-z0-9]+JQQJ99[A-Za-z0-9]+|[\w~.-]{3}[78]Q~[\w~.-]{8,}"

DETECTORS = (
    Detector("private-key", "a private key", _KEY_OPENING, end_of=end_of_private_key),
    *(_prefixed(*row) for row in _BY_PREFIX),
    *(_prefixed(*row, body=r"(?![a-z_/]{20})[A-Za-z0-9+/]{40}", rest=r"[\w+/=]") for row in _IN_BASE64),
    _shaped(*_SERVICE, r"\w+\.atlasv1\.[\w=-]+", r"\A(\w{14}\.atlasv1\..{40,})", r"\.atlasv1\."),
    _prefixed(*_SERVICE, "A3-", r"\w{6}-\w{6}-?\w{5}(?:-\w{5}){3}", "[A-Z0-9-]"),
    _shaped("aws", "an AWS secret key", _AWS_PAIR, r"[^A-Za-z0-9+/]([A-Za-z0-9+/]{40})\Z", r"\bA[KS]IA", is_key),
    _shaped("jwt", "a JSON Web Token", _JWT, r"(.{40,})"),
    Detector("url-password", "a password in a URL", _LOGIN_IN_URL, _password_in_url),
    _shaped("azure", "an Azure key", _AZURE, r"(.{36,})", "JQQJ99|[78]Q~", is_key),
    *NAMED,
)
