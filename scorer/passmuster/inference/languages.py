"""Which languages a model reads, and the error for text in any other."""

import re
import unicodedata
from statistics import mode

from passmuster.errors import CheckError
from passmuster.text.language import languages_in

Languages = frozenset[str] | None
"""ISO 639 codes. None stands for every language."""

UNREADABLE = "the model cannot read the language of the text"
ENGLISH = frozenset({"en"})
# Those that the shared encoder was trained on, and the close kin that the identifier cannot tell from them.
MULTILINGUAL = frozenset(
    """ar bg bs ca cs da de el en es et fa fi fr gl gu he hi hr hu hy id it ja ka ko ku lt lv mk mn mr ms my nl nn no
    pl pt ro ru sk sl sq sr sv th tr uk ur vi zh""".split()  # noqa: SIM905
)

# In fewer bytes than this, the identifier takes names, code and list items for Scots, Latin, Corsican and the like.
_SURE_BYTES = 64
# In a long text, such mistakes add up to about this share.
_STRAY_SHARE = 0.03
# Languages that it does not see where they are not, even in a few words.
_DISTINCT = frozenset("ar be de es eu fr hi ig is it kk nl pl pt ru sw tl tr yo zu".split())  # noqa: SIM905
# Two or more characters that are not Latin. A lone one, such as π, is a symbol.
_LATIN = r"\u0000-\u036f\u1d00-\u2bff\uff00-\uff5e\U0001d400-\U0001faff"
_OTHER_SCRIPT = re.compile(rf"[^\W\d{_LATIN}][^{_LATIN}]+")
_LATIN_LETTER = re.compile("[A-Za-z]")
# The languages of each script that several share, by its name in Unicode. In a few words, one is taken for another.
_SHARED_SCRIPTS = {
    "CYRILLIC": {"ab", "ba", "be", "bg", "kk", "ky", "mk", "mn", "ru", "sr", "tg", "tk", "tt", "uk", "uz"},
    "ARABIC": {"ar", "fa", "ks", "ku", "ps", "sd", "ug", "ur"},
    "DEVANAGARI": {"bh", "hi", "mr", "ne", "sa"},
    "CJK": {"ja", "zh"},
    "HEBREW": {"he", "yi"},
    "BENGALI": {"as", "bn"},
    "ETHIOPIC": {"am", "ti"},
}
_SAMPLE = 40
# With its escape undone, LaTeX's `\begin` is a backspace and "egin", which is a common word of Basque.
_BEGIN = "\begin"


def unreadable(text: str, languages: Languages) -> str | None:
    """A language of the text that is not among these. A foreign name or phrase in a longer text does not count."""
    if languages is None:
        return None
    found = languages_in(text.replace(_BEGIN, " "))
    for place, (code, size) in enumerate(found.items()):
        if code in languages or (code not in _DISTINCT and size < _STRAY_SHARE * sum(found.values())):
            continue
        if size >= _SURE_BYTES or (place == 0 and code in _DISTINCT):
            return code
    return None if text.isascii() else _in_unread_script(text, languages)


def require_readable(languages: Languages, *texts: str) -> None:
    """A model gives a score to any text. For one that it cannot read, that score would mean nothing."""
    for text in texts:
        if unreadable(text, languages):
            raise CheckError(UNREADABLE)


def _in_unread_script(text: str, languages: frozenset[str]) -> str | None:
    """However short the text, its script can show that it is in none of the languages."""
    words = " ".join(_OTHER_SCRIPT.findall(text))
    if len(words.encode(errors="replace")) <= len(_LATIN_LETTER.findall(text)):
        return None
    script = mode(unicodedata.name(letter, "").partition(" ")[0] for letter in words.replace(" ", "")[:_SAMPLE])
    if not languages.isdisjoint(_SHARED_SCRIPTS.get(script, ())):
        return None
    code = next(iter(languages_in(words, guess=True)), None)
    return None if code in languages else code
