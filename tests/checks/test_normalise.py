import json
import sys
import unicodedata

import re2
from hypothesis import given
from hypothesis import strategies as st

from passmuster.text import normalise as module
from passmuster.text.normalise import normalise, unescape
from passmuster.text.readings import Text
from passmuster.text.scanner import Scanner
from testbed.spans import marked

TRICKY = "ae \u0301\u0323\u200b\u00ad\ufe0f’“…ﬁ①Ａ，ｶﾞ각\u1100\u1161\u11a8ㄱㅏ退й½\u00a0\u2003ǆŉ\u0b47\u0b3e´"
TRICKY += "न\u093c\u094d\u093fا\u0653"
texts = st.text(st.sampled_from(TRICKY) | st.characters(exclude_categories=["Cs"]), max_size=60)


def by_the_book(text):
    composed = unicodedata.normalize("NFKC", module._IGNORABLE.sub("", text))
    return composed.translate(str.maketrans(module._QUOTES))


@given(texts)
def test_the_shortcuts_give_plain_nfkc(text):
    assert normalise(text) == by_the_book(text)


@given(texts)
def test_a_scan_reads_the_same_normal_form(text):
    scanner, scanned = Scanner(), Text(text)
    probe = scanner.add(f"^{re2.escape(by_the_book(text))}$")
    scanner.compile()
    assert probe in scanned.hits(scanner)
    assert scanned.readings()[0] == by_the_book(text).encode()


@given(st.integers(100, 140), texts)
def test_a_slice_never_parts_a_letter_from_its_marks(padding, text):
    text = "x" * padding + "e\u0323\u0301" + "y" * 128 + text[:20]
    assert normalise(text) == by_the_book(text)


def test_characters_that_skip_the_closer_look_never_change_or_join():
    usual = [char for char in map(chr, range(sys.maxunicode + 1)) if not module.UNUSUAL.match(char)]
    assert len(usual) > 30_000
    assert [char for char in usual if module._in_full(char) != char] == []
    # Marks of one combining class keep their order.
    marks = {char for char in usual if module._alone(char) is None}
    assert {unicodedata.name(char).split()[0] for char in marks} == {"DEVANAGARI"}
    assert set(map(unicodedata.combining, marks)) == {0, 9}


def test_every_character_that_composes_backwards_is_known_to_join():
    pairs = (unicodedata.decomposition(chr(code)).split() for code in range(sys.maxunicode + 1))
    seconds = {chr(int(pair[1], 16)) for pair in pairs if len(pair) == 2 and not pair[0].startswith("<")}
    assert [char for char in seconds if module._alone(char) is not None or not module.UNUSUAL.match(char)] == []


def test_invisible_format_characters_are_dropped():
    assert normalise("wal\u200b\u200d\u2060\ufeff\u00ad\U000e0041\u202enut") == "walnut"


def test_a_long_run_of_marks_keeps_what_follows():
    assert normalise("a" + "\u0301\u0323" * 100_000 + " ｗalnut").endswith(" walnut")


@given(texts | st.text('"\\/nu0\n\t'), st.booleans())
def test_unescape_undoes_json_escapes(text, ensure_ascii):
    assert unescape(json.dumps(text, ensure_ascii=ensure_ascii)) == f'"{text}"'


def test_unescape_leaves_what_is_no_escape_and_repairs_half_a_pair():
    assert unescape(r"C:\data\u12 \ud83d!") == "C:\\data\\u12 \ufffd!"


@given(st.text("नर\u093c\u094d\u093f\u0951\u200dا\u0653", max_size=12))
def test_a_hit_after_marks_keeps_its_place(marks):
    assert marked("not-contains", {"value": "walnut"}, f"{marks} walnut!") == f"{marks} «walnut»!"


def test_a_text_with_everyday_marks_is_rewritten_just_when_they_change_it():
    needs_rewriting, marks = re2.compile(module.NEEDS_REWRITING).search, module._EVERYDAY_MARKS
    letters = ["é", *map(chr, [*range(0x620, 0x64B), *range(0x904, 0x93A)])]
    samples = [letter + first + second for letter in letters for first in marks for second in ["", *marks]]
    assert [text for text in samples if bool(needs_rewriting(text)) != (by_the_book(text) != text)] == []
