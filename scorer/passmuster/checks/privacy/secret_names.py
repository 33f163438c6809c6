"""What a secret is called, in prose, in code and on a command line."""

import re

PASSWORD = (
    r"(?i:pass(?:word|wd|phrase|code|wort)|ps{0,2}wd|[_$-](?:pass|pw)\b|\b(?:pass|pw)\"?(?::| ?=)|(?:\b|_)psk\b"
    r"|requirepass|securestring|identified (?:with \w+ )?by"
    r"|kennwort|mot de passe|contraseña|senha|palavra-passe|wachtwoord"
    r"|hasło|heslo|lösenord|adgangskode|passord|salasana|jelszó|şifre(?:niz|si)?|parola|kata sandi|mật khẩu|пароль"
    r"|κωδικός(?: πρόσβασης)?|密码|密碼|口令|パスワード|비밀번호|패스워드|암호|รหัสผ่าน|كلمة (?:المرور|السر)"
    r"|סיסמה|पासवर्ड)"
)
_OWNER = (
    r"(?i:(?:api|access|secret|private|account|auth|signing|encryption|license|subscription|app|application|master"
    r"|admin|client|shared|storage|functions|service|azure|openai|cognitive|speech|search|vision|translator"
    r"|cosmos|maps|primary|secondary|your|jwt|hmac|aes|fernet|wi-?fi)[ _-]?)"
)
KEY = (
    rf"(?i:{_OWNER}key(?:_base)?|key ?[12]|secret|token|credentials?"
    r"|(?:api|zugangs|zugriffs|geheim)[ -]?(?:schlüssel|sleutel|nyckel|anahtarı|ключ|キー|키)"
    r"|(?:clé|clave|chave|chiave|klucz|kunci|ключ|مفتاح) (?:d'|de |di |da )?(?:api|secr[eè]t[ea]|acc?[eè]ss?o?|доступа)"
    r"|clave|jeton|секретный ключ|токен|密钥|密鑰|秘钥|金鑰|令牌|(?:アクセス|シークレット)キー|シークレット"
    r"|トークン|토큰)"
    r"|(?:[A-Z0-9]_|\b)KEY|(?:[?&]|&amp;)sig\b|azurewebsites\.net/[\w/.-]*\?code"
)
BEARER = r"""\b(?:[Bb]earer |Authorization["']?: (?:["']?(?:Basic|Token|Api-?[Kk]ey) )?)|"auth": ?"""
COLUMN = rf"{PASSWORD}|(?i:api[ _-]?key|secret|(?:access|api|auth)[ _]token)"
COMMAND = (
    r"""-u ?["']?[\w.@-]+["']? -p ?|mysql(?:dump)?(?: -[hP] ?[\w.-]+)* -p"""
    r"""|(?:-u|--user) ["']?[\w.@-]+:|redis-cli(?: -[hp] [\w.-]+)* -a |sshpass -p ?"""
    r"""|(?i:auth|login|credential)[ =]*\(["'][^"'\n]*["'], ?"""
)
"""Arguments that a password follows at once."""

_KINDS_OF_KEY = re.compile(
    r"(?i)(?:page|paging|pagination|next|prev(?:ious)?|continuation|cursor|sync|resume|delta|skip|scroll|idempotency"
    r"|request|public|pub|publishable|[cx]srf|分页|翻页)[ _-]?(?:(?:key)?token|key|令牌)\Z"
    r"|(?:site|partition|row|sort|hash|cache|foreign|project|issue)[ _-]?key\Z"
)
_ROW = re.compile(r"(?i)(?:primary|secondary|search).?key\W+(?:[0-9a-f]{8}-|[0-9a-f]{24}\b|[0-9a-z]{26}\b)|primary key")
"""These name a row of a database too."""
turns_away = re.compile(
    r"(?:(?<![A-Za-z])|(?<=[a-z])(?=[A-Z]))"
    r"(?i:ids?|hash(?:e[sd])?|digest|salt|fingerprint|name|file|path|ur[il]|address|arn|version|commit"
    r"|algorithm|checksum|md5|sha\d*|mint|contract)(?![a-z])"
).search
"""Finds a word that makes a name that of something else, as in `token_id` or "the password's hash"."""


def names_no_secret(text: str, start: int, end: int) -> bool:
    """The name that is found may be the end of a longer one, as in `page_token`, or close a tag."""
    is_longer = _KINDS_OF_KEY.search(text, max(start - 16, 0), end)
    return bool(is_longer or _ROW.match(text, start)) or text.endswith("</", 0, start)
