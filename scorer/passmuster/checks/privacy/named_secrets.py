"""Secrets with no form of their own, which are known by the name in front of them or above them."""

import re
from collections.abc import Callable

from passmuster.checks.privacy.numbers import COPULAS
from passmuster.checks.privacy.secret_ends import end_of_key, end_of_password
from passmuster.checks.privacy.secret_values import OPENING, REACH, STAND_IN, is_literal_password, looks_random
from passmuster.checks.privacy.sensitive import Candidate, Detector, Spans
from passmuster.text.scanner import NEVER, compile_pattern

_PASSWORD = (
    r"(?i:pass(?:word|wd|phrase|code|wort)|pwd|[_-]pass|kennwort|mot de passe|contraseña|senha|palavra-passe|wachtwoord"
    r"|hasło|heslo|lösenord|adgangskode|passord|salasana|jelszó|şifre(?:niz|si)?|parola|kata sandi|mật khẩu|пароль"
    r"|κωδικός(?: πρόσβασης)?|密码|密碼|口令|パスワード|비밀번호|암호|รหัสผ่าน|كلمة (?:المرور|السر)"
    r"|סיסמה|पासवर्ड)"
)
_OWNER = (
    r"(?i:(?:api|access|secret|private|account|auth|signing|encryption|license|subscription|app|application|master"
    r"|admin|client|shared|storage|functions|service|azure|openai|cognitive|speech|search|vision|translator"
    r"|cosmos|maps|primary|secondary|your|jwt|hmac|aes|fernet)[ _-]?)"
)
_KEY = (
    rf"(?i:{_OWNER}key(?:_base)?|key ?[12]|secret|token|credentials?"
    r"|(?:api|zugangs|zugriffs|geheim)[ -]?(?:schlüssel|sleutel|nyckel|anahtarı|ключ|キー|키)"
    r"|(?:clé|clave|chave|chiave|klucz|kunci|ключ|مفتاح) (?:d'|de |di |da )?(?:api|secr[eè]t[ea]|acc?[eè]ss?o?|доступа)"
    r"|clave|jeton|секретный ключ|токен|密钥|密鑰|秘钥|金鑰|令牌|(?:アクセス|シークレット)キー|シークレット"
    r"|トークン|토큰)"
    r"|(?:[A-Z0-9]_|\b)KEY|(?:[?&]|&amp;)sig|azurewebsites\.net/[\w/.-]*\?code"
)
_COLUMN = rf"{_PASSWORD}|(?i:api[ _-]?key|secret|(?:access|api|auth)[ _]token)"
_NO_SECRET = re.compile(
    r"(?i)(?:page|paging|pagination|next|prev(?:ious)?|continuation|cursor|sync|resume|delta|skip|scroll|idempotency"
    r"|request|public|pub|publishable|site|partition|row|sort|hash|cache|object|s3|file|foreign|routing|project|issue"
    r"|分页|翻页)[ _-]?(?:token|key|令牌)"
)
_ROW = re.compile(r"(?i)(?:primary|secondary|search).?key\W+(?:[0-9a-f]{8}-|[0-9a-f]{24}\b|[0-9a-z]{26}\b)|primary key")
"""These name a row of a database too."""

_CLOSE = r"""["'`*_\]]*"""
_OPEN = r"""(?:\s*```\w*\n)?(?:[ \t"'`*]|「)*"""
_WORD = r"[\w@.'`*\x{C0}-\x{52F}-]+"
_WHOSE = rf"(?: (?:for|of|de|du|del|do|da|di|für|von|для|от)(?: {_WORD}){{1,3}}| \([\w .-]+\)| [а-яё]+)?"
_IS = rf"(?:is now|(?:is |was |has been )?(?:set|reset|changed) to|{COPULAS}|[-–—])"
# Between a name and its value: `=`, `:`, `=>`, the bar of a table, the end of a tag, or a word such as "is".
_SIGN = rf"[ \t]*(?:[=|\t]|</t[dh]>\s*<td>|value=|:=|=>|:{_CLOSE}\s*\|?)"
_GIVEN = rf"{_CLOSE}(?:{_WHOSE}{_CLOSE}(?:{_SIGN}| {_IS}(?: |:\s*))| ?(?:是|为|為|は|는|은):?)"
_BEFORE_KEY = rf"(?:{_KEY})(?:{_GIVEN}|\*\*\n)|--(?:{_KEY}) |<\w*(?:{_KEY})>|KeyCredential\("
_BEFORE_PASSWORD = (
    rf"{_PASSWORD}(?:{_GIVEN}|\*\*\n| `| \*\*)|--{_PASSWORD} |<\w*{_PASSWORD}>|\bPass:"
    r"|(?i:identified by|(?:with|use) password|hasło to) "
    r"""|-u ?\w+ -p|(?:-u|--user) ["']?[\w.@-]+:|redis-cli(?: -[hp] [\w.-]+)* -a """
)
_KEY_VALUE = r"(?:base64:)?((?:\d+[:|])?[\w+/=.~%-]{8,})"
_IN_QUOTES, _BARE = r"[!#-&(-_a-~£§À-ſ]{8,}", r"[!#-&(-+\--:=?-\[\]-_a-{}~£§À-ſ]{8,}"
_PASSWORD_VALUE = rf"""(?:["'`]({_IN_QUOTES})|({_BARE}))"""
_LONGEST_LEAD = REACH - OPENING
_NEXT_PARAMETER = re.compile(r"&\w+=.*")


def _is_key(value: str, quoted: bool) -> bool:
    is_wallet = re.fullmatch("0x[0-9a-fA-F]{40}", value)
    return looks_random(value) and not is_wallet and not value.startswith(("pk_live_", "pk_test_"))


def _is_password(value: str, quoted: bool) -> bool:
    return is_literal_password(value, quoted=quoted)


def _after(lead: str, value: str, is_secret: Callable[[str, bool], bool]) -> tuple[str, Callable[[Candidate], Spans]]:
    """The pattern of a value after its name, and what confirms it."""
    pattern = f"(?:{lead}){_OPEN}{value}"
    parts = compile_pattern(f"{pattern}$")

    def confirm(found: Candidate) -> Spans:
        match = parts.match(found.text)
        start = match.start(match.lastindex)
        short = len(" ".join(found.text[:start].split())) <= _LONGEST_LEAD
        if short and not _is_named_as_no_secret(found):
            yield from _secret(found.text, start, is_secret)

    return pattern, confirm


def _is_named_as_no_secret(found: Candidate) -> bool:
    """The name may begin before the candidate does, as in `page_token`."""
    names = _NO_SECRET.finditer(found.before + found.text[:12])
    return any(name.end() > len(found.before) for name in names) or bool(_ROW.match(found.text))


def _secret(text: str, start: int, is_secret: Callable[[str, bool], bool]) -> Spans:
    quoted = text.endswith(('"', "'", "`"), 0, start)
    value = text[start:] if quoted else _NEXT_PARAMETER.sub("", text[start:]).rstrip(".*)]")
    if re.fullmatch(r"\{(?=.*[A-Z])(?=.*\d)[^{}_]+\}", value):  # ODBC puts a value in braces.
        start, value = start + 1, value[1:-1]
    in_a_string = text.endswith(('"', "'"), 0, start)
    if not STAND_IN.search(value, 0, OPENING) and is_secret(value[:OPENING], in_a_string):
        yield start, start + len(value)


def _in_a_column(found: Candidate) -> Spans:
    return _secret(found.text, 0, _is_password)


def _key_in_a_column(found: Candidate) -> Spans:
    return _secret(found.text, 0, _is_key)


NAMED = (
    Detector(
        "generic",
        "a key or token",
        *_after(_BEFORE_KEY, _KEY_VALUE, _is_key),
        REACH,
        # So many everyday words would give the scan too many states to stay in the processor's cache.
        probe=f"(?:{_BEFORE_KEY.replace(_OWNER, '')}|--[a-z-]+key ){_OPEN}{_KEY_VALUE}",
        end_of=end_of_key,
    ),
    Detector(
        "password",
        "a password",
        *_after(_BEFORE_PASSWORD, _PASSWORD_VALUE, _is_password),
        REACH,
        end_of=end_of_password,
    ),
    Detector(
        "password",
        "a password or key",
        _BARE,
        _in_a_column,
        REACH,
        probe=rf"(?:{_COLUMN})(?:[*`]* *\||[,;\t]\S|\r?\n\S+[,;\t]\S|s[:*]+\s*\n *[-*\d])",
        layouts=NEVER,  # No value counts by itself.
        heading=rf"(?:{_COLUMN})s?",
    ),
    # The word has other senses, as in a tokenizer's table, so a value under it must look like a key.
    Detector(
        "generic",
        "a key or token",
        _BARE,
        _key_in_a_column,
        REACH,
        probe=r"[|,;\t][ *`]*(?i:token)[ *`]*(?:[|,;\t]|\r?\n)|(?i:token)[*`]* *\|",
        layouts=NEVER,
        heading=r"(?:(?m:^)|[|,;\t])[ *`]*(?i:token)",
    ),
)
