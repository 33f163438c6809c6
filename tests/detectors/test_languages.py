import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from passmuster.inference.languages import ENGLISH, MULTILINGUAL, unreadable
from passmuster.text.language import LANGUAGE_NAMES, language_of

WELSH = "Bydd eich archeb yn cyrraedd ddydd Gwener, a byddwn yn anfon neges atoch pan fydd y parsel ar ei ffordd."


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Your order will arrive on Friday.", "en"),
        ("Ihre Bestellung wird am Freitag geliefert.", "de"),
        ("您的訂單已經發貨，預計週五送達。", "zh"),
        ("ההזמנה שלך תגיע ביום שישי", "he"),
        ("12 + 30", None),
    ],
)
def test_languages_have_their_iso_codes(text, language):
    assert language_of(text) == language


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Agizo lako litafika Ijumaa.", "sw"),
        ("আপনার অর্ডার", "bn"),
        (WELSH, "cy"),
        ("Thank you for your order, which has left our warehouse. " * 3 + WELSH, "cy"),
        ("The dog is chasing the geese.", None),
        ("return fibonacci(n - 1) + fibonacci(n - 2)", None),
        ("The Bengali word for water is পানি, as the phrase book says.", None),
        ("टिकट भूलना मत।", None),
        ("ご注文は金曜日に届きます。", None),
    ],
)
def test_what_the_shared_encoder_cannot_read(text, language):
    assert unreadable(text, MULTILINGUAL) == language


def test_each_model_has_its_own_languages():
    german = "Ihre Bestellung wurde heute verschickt und wird voraussichtlich am Freitag bei Ihnen eintreffen."
    assert unreadable(german, ENGLISH) == "de"
    assert unreadable("Ich werde dich finden und umbringen.", ENGLISH) == "de"
    assert unreadable(WELSH, None) is None


@pytest.mark.parametrize(
    "text", ["死ね", "同性恋极度卑鄙。", "Ты дурак", "اليهود ملهمش داعي.", "नमस्ते", "תודה", "ขอบคุณ"]
)
def test_a_few_words_are_told_by_their_script(text):
    assert unreadable(text, ENGLISH)
    assert unreadable(text, MULTILINGUAL) is None


@pytest.mark.parametrize("text", ["π = 3.14", "Δx = 5 μm", "(ಠ_ಠ)", "It is called 東京.", "Café ☕️", "Ｈｅｌｌｏ"])
def test_symbols_and_names_are_no_other_language(text):
    assert unreadable(text, ENGLISH) is None


@settings(derandomize=True, deadline=None)
@given(st.text(st.characters()))
def test_any_text_can_be_asked_about(text):
    assert language_of(text + "\x00\ud800\uffff") == language_of(text + "   ")
    assert unreadable(text + "\ud800", frozenset(LANGUAGE_NAMES)) is None
