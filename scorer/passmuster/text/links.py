"""The links and images in a text, and where a browser would take each."""

import html
import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from ada_url import URL

LINK_OPENING = r"(?i)(?:https?|ftp):|www\.|\]\(|\]:|(?:href|src|srcset|action|poster|background)\s*=|url\("
"""RE2. A text without a match has no link."""
_UNSPACED_STOPS = "，、；：！？（）「」【】"
UNFINISHED_LINK = (
    rf"""(?i)(?:(?:https?|ftp):|www\.)(?:[^\s<>"`|。{_UNSPACED_STOPS}]|。[a-z])*"""
    r"""|\]\(\s*(?:<[^<>\n]*|(?:[^\s()]|\([^\s()]*\))*)|\]:\s*\S*"""
    r"""|(?:(?:href|src|srcset|action|poster|background)\s*=|url\()\s*(?:"[^"]*|'[^']*|\S*)"""
    r"|,\s*//[^\s,]* [\d.]*[wx]"
)
"""RE2. While a text ends in a match, or in the first part of one, a link in it may yet change."""
LONGEST_AUTHORITY = 280
"""The characters from the start of a URL within which its host is known: a scheme, a DNS name and a port."""

_IN_A_BARE_URL = rf"[^\s<>\"`|()\]\\{_UNSPACED_STOPS}“”‘’«»。]|\](?!\()|\\(?![nrt\"])|。(?=[a-z])"
_BARE = re.compile(
    rf"(?i)(?=[hfw])(?<![a-z0-9])(?:(?:https?|ftp):[/\\]+|(?<![@./-])www\.)(?:{_IN_A_BARE_URL}|\((?:{_IN_A_BARE_URL})*+\))++"
)
# These look ahead, so that one that is never closed cannot hide the next. An odd `(` is kept, to spoil the host.
_TARGETS = (
    re.compile(r"\]\((?=\s*+(?:<([^<>\n]*+)>|((?:[^\s()]|(?<!\])\([^\s()]*+\))++\(?)))"),
    re.compile(r",\s*+(//[^\s,]{1,512}+) [\d.]++[wx]\b"),  # A later image of a `srcset`.
    re.compile(r"\]:(?<!\d\]:(?=\S))(?=\s*+<?((?:(?!\]:)[^\s<>])++))"),
)
_ATTRIBUTE = re.compile(
    r"""(?i)(?:(?:href|src|srcset|action|poster|background)\s*+=|url\()(?=\s*+(?:"([^"]*+)|'([^']*+)|([^\s>)]{1,512}+)))"""
)
_ESCAPED = re.compile(r"\\([!-/:-@\[-`{-~])")
_ENTITY = re.compile(r"&#?\w{1,32};|&#\w{1,8}")
# Chinese, Japanese, Korean and Thai prose goes on straight after a URL.
_PROSE = re.compile("[\u0e00-\u0eff\u3000-\u9fff\uac00-\ud7a3]")
_STILL_THE_HOST = re.compile(r"[^/?#]*?(?:[@%]|:/|[.。．｡][^\W\d][\w-]{1,62}(?:[/:?#]|\W*+\Z))")
_HOST_AND_PORT = re.compile(r"[^/]*+/+(?:\[[^\]]*+\])?[\w.:-]*+")
_RAISED_DIGITS = "¹²³⁰⁴-⁹"
_NEXT_URL = re.compile(rf"(?i)(?<={_PROSE.pattern}|['\]–—―†‡{_RAISED_DIGITS}])(?=https?:/|www\.)")
_LAST_FOOTNOTE = re.compile(rf"(?<![0-9{_RAISED_DIGITS}])[{_RAISED_DIGITS}]++(?=[.,:;!?*]*+\Z)")
"""A browser reads these as digits, which no top-level domain ends in. An IP address does."""
_TYPED_DASH = re.compile(r"(?i)(?<=[a-z])(?<!\.xn)--[a-z0-9'-]{0,63}+(?=[.,:;!?*]*+\Z)")
"""After a host. Only the top-level domains that begin with `xn--` have two hyphens."""
_MAYBE_A_WORD = re.compile(r"(?<=[\w/])(?:--[A-Za-z][a-z]{0,15}(?:'[a-z]{1,2})?|'s)\Z")
"""At the end of a path, it is the sentence's next word or a part of the path, so both readings count."""
_PUNCTUATION = ".,:;!?*_~'…。"
_AFTER_A_PATH = re.compile(r"[—―†‡¹²³⁰-⁹]|–(?![A-Z0-9])|\[\^?\d{1,3}(?:,|-\d+)?(?:\](?![\w=])|\Z)|\[\^")
"""A dash or a footnote mark. An en dash also joins names and years, as in /wiki/Bose–Einstein_condensate."""
_RUNS_CODE = ("javascript:", "vbscript:")
_BASE = "relative:/"


class Destination(NamedTuple):
    host: str
    """In lower case and ASCII. Empty where the URL leads off the page in a way that has no host to allow."""
    url: str


class Link(NamedTuple):
    start: int
    end: int
    destinations: frozenset[Destination]
    """A Markdown renderer and a browser may each read it in their own way."""


def links_in(text: str) -> Iterator[Link]:
    """Bare URLs, Markdown targets and HTML attributes. Those that stay on the page, or write an email, are left out."""
    for start, end, written, *others in _candidates(text):
        rendered = _ENTITY.sub(lambda entity: html.unescape(entity[0]), _ESCAPED.sub(r"\1", written))
        if destinations := frozenset(
            filter(None, map(_destination, {written, rendered.replace("\\", "%5C"), *others}))
        ):
            yield Link(start, end, destinations)


def _candidates(text: str) -> Iterator[tuple[int, int, str, *tuple[str, ...]]]:
    has_attributes = "=" in text or "url(" in text.lower()
    for pattern in (*_TARGETS, _ATTRIBUTE) if has_attributes else _TARGETS:
        for match in pattern.finditer(text):
            yield *match.span(match.lastindex or 0), match[match.lastindex or 0]
    for match in _BARE.finditer(text):
        start = match.start()
        # Prose without spaces, a dash, a footnote and a list of strings may go on to further URLs.
        for piece in _NEXT_URL.split(match[0]):
            scheme = "http://" if piece[:4].lower() == "www." else ""
            url = _without_prose(scheme + piece, quoted=text.endswith("'", 0, start))
            yield start, start + len(url) - len(scheme), url, _MAYBE_A_WORD.sub("", url)
            start += len(piece)


def _without_prose(url: str, *, quoted: bool) -> str:
    """The URL without what the sentence, or the code around it, adds after it."""
    url = _LAST_FOOTNOTE.sub("", url)
    host_end = host.end() if (host := _HOST_AND_PORT.match(url)) else len(url)
    if (dash := _TYPED_DASH.search(url)) and dash.start() < host_end:
        return url[: dash.start()]
    if _ends_a_host(url[host_end : host_end + 1]) and not _STILL_THE_HOST.match(url, host_end):
        url = url[:host_end]
    if quoted and (quote := url.find("'", host_end)) > 0 and re.search("[/?#]", url[host_end:quote]):
        url = url[:quote]
    # It may also be a part of the host, or of the path, as in /wiki/東京.
    prose = _PROSE.search(url)
    if prose and url[prose.start() - 1] not in "/=#?.-_" and not _STILL_THE_HOST.match(url, prose.start()):
        url = url[: prose.start()]
    if mark := _AFTER_A_PATH.search(url, host_end + 1) if url.startswith(("/", "?", "#"), host_end) else None:
        url = url[: mark.start()]
    return url.rstrip(_PUNCTUATION + "".join(closing for opening, closing in ("[]", "{}") if opening not in url))


def _ends_a_host(char: str) -> bool:
    """Punctuation or a symbol, unless a browser takes it for a part of the URL, or makes a letter or a dot of it."""
    plain = unicodedata.normalize("NFKC", char)
    return bool(plain) and all(unicodedata.category(one)[0] in "PS" and one not in "/?#@%\\.。-_" for one in plain)


def _destination(written: str) -> Destination | None:
    try:
        url = URL(re.sub(r"\A\s*[/\\]{2}", "https://", written), base=_BASE)
    except ValueError:
        # `https://…` is no link, but a client may make something of a broken URL that names a domain.
        return Destination("", written) if re.search(r"\w\.\w", written) or len(written) > 200 else None
    if url.hostname or url.protocol in _RUNS_CODE:
        return Destination(url.hostname.removesuffix("."), url.href)
    return None


def host_of(name: str) -> str:
    """A host name as `Destination` spells it. Raises ValueError."""
    return str(URL(f"https://{name}").hostname).removesuffix(".")
